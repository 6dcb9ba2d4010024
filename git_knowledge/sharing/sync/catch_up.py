"""Takes in what plain git commands have done since our last one. Every command pays for the checks, so they are few."""

from __future__ import annotations

import os

from git_knowledge.session.session import Session
from git_knowledge.store.paths import commit_map
from git_knowledge.store.refs import RECORD_REF


def catch_up(session: Session) -> None:
    """Recovers from a filter, merges what a fetch brought, and ties what was typed to its branch's first commit."""
    if session.dry_run:
        return
    if os.path.exists(commit_map(session.repo)):
        from git_knowledge.tracking.rewrites.filtered import recover_from_filter

        recover_from_filter(session)
    store = session.store
    fetched = " ".join(target for ref, target in store.refs_at_opening.items() if ref != RECORD_REF)
    if fetched and not store.has_merged(fetched):
        from git_knowledge.sharing.sync.merge import merge_after_plain_fetch

        merge_after_plain_fetch(session, fetched)
    if store.index.with_any_label("waiting", 1):
        from git_knowledge.tracking.rewrites.following import follow_first_commits

        follow_first_commits(session)
    # No hook runs in a stopped rebase or merge, nor when a branch starts from what was fetched, or is reset to it.
    # Yet the files then have what was squashed or reverted on the default branch.
    if session.command != "hook" and (session.repo.stopped_at or _has_fetched_since_search(session)):
        from git_knowledge.tracking.rewrites.search import follow_rewrites

        follow_rewrites(session, with_head=not session.repo.stopped_at)


def _has_fetched_since_search(session: Session) -> bool:
    searched = session.store.index.meta("searched after fetch")
    return searched is not None and not session.store.read_only and session.repo.last_fetch() > int(searched)
