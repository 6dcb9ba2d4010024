"""Records it where the tree, and not history, says which of a capture's readings counts: after a squash or a revert.

That gives those lines a commit to be followed from, for when they next move or change.
"""

from __future__ import annotations

from collections.abc import Collection

from git_knowledge.git.contents import last_change
from git_knowledge.session.session import Session
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.state import Anchor, State
from git_knowledge.store.view import Viewpoint, anchors_by_history, current_anchors


def settle(session: Session, ids: Collection[str], tip: str) -> set[str]:
    """Returns the captures that have a reading whose lines are yet to come to the tip."""
    states = [state for state in session.store.index.states(ids).values() if _was_reconfirmed(state)]
    if not states:
        return set()
    viewpoint = session.catalog_at(None if tip == session.head and not session.repo.stopped_at else tip).viewpoint
    viewpoint.reach({commit for state in states for commit in state.mentioned_commits()})
    for state in (as_of(state, viewpoint) for state in states):
        chosen, suggested = current_anchors(state, viewpoint), anchors_by_history(state, viewpoint)
        if chosen != suggested or any(_is_loose(state, anchor, viewpoint) for anchor in chosen):
            _record(session, state, chosen, suggested, tip)
    viewpoint.remember()
    return {state.id for state in states if any(_is_awaited(state, anchor, viewpoint) for anchor in state.anchors)}


def _was_reconfirmed(state: State) -> bool:
    return state.was_approved and not state.private and any(anchor.type == "recite" for anchor in state.anchors)


def _is_loose(state: State, anchor: Anchor, viewpoint: Viewpoint) -> bool:
    """Whether it is a recite of which the tip has neither the commit nor a later one."""
    family = state.with_rewrites([anchor.event])
    return anchor.type == "recite" and not any(viewpoint.has_commit(item.commit) for item in family if item.commit)


def _is_awaited(state: State, anchor: Anchor, viewpoint: Viewpoint) -> bool:
    lines = (item for item in anchor.evidence if "path" in item)
    return _is_loose(state, anchor, viewpoint) and (bool(anchor.clears) or not all(map(viewpoint.has_lines, lines)))


def _record(session: Session, state: State, chosen: list[Anchor], suggested: list[Anchor], tip: str) -> None:
    """Recites the chosen lines at the last change to their files, unless those of history have merely moved."""
    from git_knowledge.tracking.citations.follow import follow
    from git_knowledge.tracking.citations.verify import UNCHANGED

    repo = session.repo
    cited, before = ([item for anchor in anchors for item in anchor.items()] for anchors in (chosen, suggested))
    paths = sorted({item.path for item in (*cited, *before) if item.path})
    commit = last_change(repo.git, tip, *paths) if paths else ""
    if not commit or (chosen != suggested and all(now.citation in UNCHANGED for now in follow(repo, before, commit))):
        return
    there = follow(repo, cited, commit)
    if all(now.citation in UNCHANGED for now in there):
        with session.store.change("relink") as change:
            change.add(
                state.id,
                "recite",
                commit=commit,
                evidence=tuple(dict.fromkeys(now.evidence for now in there)),
                replaces=state.lineage([*chosen, *suggested]),
                wording=max(anchor.wording for anchor in chosen),
                clears=sorted({flag for anchor in chosen for flag in anchor.clears}),
            )
