"""Takes in what plain git commands have done since our last one. Every command pays for the checks, so they are few."""

from __future__ import annotations

import os

from git_knowledge.session.session import Session
from git_knowledge.store.paths import commit_map
from git_knowledge.store.refs import RECORD_REF

# These search for rewrites themselves, and say what they found.
_SEARCHING = ("hook", "init", "pull", "sync")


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
    # No hook runs in a stopped rebase or merge, nor on a switch or a reset to what was fetched.
    # Yet the files then have what was squashed or reverted.
    if session.command not in _SEARCHING and (session.repo.stopped_at or _may_have_missed_work(session)):
        from git_knowledge.tracking.rewrites.search import follow_rewrites

        follow_rewrites(session, with_head=not session.repo.stopped_at)


def _may_have_missed_work(session: Session) -> bool:
    """Whether there was a fetch since the last search for rewrites, or HEAD has gained a revert."""
    repo, index = session.repo, session.store.index
    when, _, head = (index.meta("caught up") or "").partition(" ")
    if not when or not session.head or session.store.read_only:
        return False
    if repo.last_fetch() > int(when):
        return True
    if head == session.head:
        return False
    from git_knowledge.git.graph import reverts_in

    if reverts_in(repo, [session.head, f"^{head}"], "--ignore-missing", "--max-count=1"):
        return True
    with index.writing():
        index.set_meta("caught up", f"{when} {session.head}")
    return False
