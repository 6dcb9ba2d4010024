"""Carries a reconfirmation past the squash or rebase that rewrote its commit.

By itself it would then hold only while its files stay exactly as they were. No patch is needed to find where it went:
it is wherever the lines that it confirmed now stand.
"""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.git.contents import last_change
from git_knowledge.session.session import Session
from git_knowledge.store.state import Anchor, State


def loose(session: Session, states: Sequence[State], tip: str) -> list[tuple[State, Anchor]]:
    """The reconfirmations of new lines, of which a tip has neither the commit nor a later one."""
    found = [(state, anchor) for state in states for anchor in state.anchors if _confirms_new_lines(state, anchor)]
    families = [{item.commit for item in state.with_rewrites([anchor.event]) if item.commit} for state, anchor in found]
    inside = session.repo.ancestors(set().union(*families), [tip]) if found else set()
    return [pair for pair, family in zip(found, families, strict=True) if inside.isdisjoint(family)]


def carry(session: Session, found: Sequence[tuple[State, Anchor]], tip: str) -> None:
    """Records each again at the tip's last change to its lines' file, if those lines stand there."""
    if not found:
        return
    from git_knowledge.tracking.citations.follow import follow
    from git_knowledge.tracking.citations.verify import UNCHANGED

    repo = session.repo
    for state, anchor in found:
        cited = [item for item in anchor.items() if item.path]
        commit = last_change(repo.git, tip, cited[0].path or "")
        there = follow(repo, cited, commit) if commit else []
        if there and all(
            now.citation in UNCHANGED and now.evidence.path == item.path for item, now in zip(cited, there, strict=True)
        ):
            evidence = (*(now.evidence for now in there), *(item for item in anchor.items() if not item.path))
            with session.store.change("relink") as change:
                change.add(
                    state.id, "recite", commit=commit, evidence=evidence, replaces=[anchor.event], clears=anchor.clears
                )


def _confirms_new_lines(state: State, anchor: Anchor) -> bool:
    """One that only renumbers lines is not needed elsewhere, since they are followed anyway."""
    if anchor.type != "recite":
        return False
    replaced = (item for item in state.anchors if item.event in anchor.replaces)
    before = {(cited.get("path"), cited.get("quote")) for item in replaced for cited in item.evidence}
    return any("path" in cited and (cited["path"], cited.get("quote")) not in before for cited in anchor.evidence)
