"""Takes back verdicts where a revert has taken back what they did to the written files."""

from __future__ import annotations

from collections.abc import Mapping

from git_knowledge.files.views import CommittedFiles
from git_knowledge.git.diffs import differences
from git_knowledge.session.session import Session
from git_knowledge.store.state import State
from git_knowledge.store.trust import Written
from git_knowledge.tracking.rewrites.reverts import Reverts
from git_knowledge.tracking.written import output_paths, read_written


def follow_reverted_files(session: Session, reverts: Reverts) -> list[str]:
    """Where a revert removed a wording from the files, its approvals no longer count. Returns those captures."""
    repo, index = session.repo, session.store.index
    pairs = [(parent, revert) for revert in reverts if (parent := repo.resolve(f"{revert}^"))]
    if not pairs or not (ids := index.column("select id from captures where approved")):
        return []
    ours = tuple(output_paths(session, CommittedFiles(repo, session.head)))
    flagged = []
    for (parent, revert), changed in zip(pairs, differences(repo.git, pairs), strict=True):
        if not any(path.startswith(ours) for path in changed):
            continue
        states = list(index.states(ids).values())
        before, after = (read_written(session, CommittedFiles(repo, side), states)[0] for side in (parent, revert))
        with session.store.change("flag") as change:
            for state in (change.state(key) for key in sorted({*before, *after})):
                verdicts = _taken_back(state, revert, before.get(state.id), after.get(state.id))
                if events := [*verdicts, *_moves_taken_back(state, revert, reverts[revert])]:
                    change.add(state.id, "flag", commit=revert, cause="reverted", events=events)
                    flagged.append(state.id)
    return flagged


def _taken_back(state: State, revert: str, before: Written | None, after: Written | None) -> list[str]:
    """The events whose work on the files the revert undid. A capture that it has flagged already is stale instead."""
    if any(flag.commit == revert for flag in (*state.flags, *state.withdrawals)):
        return []
    if before is None:
        tied = {anchor.event for anchor in state.anchors}
        return [item.event for item in state.verdicts if item.type == "supersede" and item.event in tied]
    gone = (
        set(state.wordings) if after is None else set(before.wordings) - set(after.wordings) if after.wordings else ()
    )
    return [item.event for item in state.verdicts if item.type in ("edit", "approve") and item.subject in gone]


def _moves_taken_back(state: State, revert: str, effect: Mapping[str, int]) -> list[str]:
    """The recites that gave it another file, at commits that the revert takes out."""
    if any(flag.commit == revert for flag in state.withdrawals):
        return []
    paths = {anchor.event: {item.get("path") for item in anchor.evidence} for anchor in state.anchors}
    moves = [
        anchor.event
        for anchor in state.anchors
        if anchor.type == "recite"
        and paths[anchor.event].difference(*(paths.get(name, ()) for name in anchor.replaces))
    ]
    recites = (anchor for anchor in state.with_rewrites(moves) if anchor.type == "recite")
    return [anchor.event for anchor in recites if effect.get(anchor.commit or "", 0) > 0]
