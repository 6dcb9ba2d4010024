"""Takes back verdicts where a revert has taken back what they did to the written files."""

from __future__ import annotations

from collections.abc import Mapping

from git_knowledge.files.views import CommittedFiles
from git_knowledge.git.diffs import differences
from git_knowledge.session.session import Session
from git_knowledge.store.state import State
from git_knowledge.store.trust import Written
from git_knowledge.store.verdicts import of_type
from git_knowledge.tracking.rewrites.reverts import Reverts
from git_knowledge.tracking.written import output_paths, read_written


def follow_reverted_files(session: Session, reverts: Reverts) -> list[str]:
    """Where a revert removed a wording from the files, its approvals no longer count. Returns those captures."""
    repo, index = session.repo, session.store.index
    pairs = [(parent, revert) for revert in reverts if (parent := repo.resolve(f"{revert}^"))]
    if not pairs or not index.has_any():
        return []
    ours = tuple(output_paths(session, CommittedFiles(repo, session.head)))
    flagged = []
    for (parent, revert), changed in zip(pairs, differences(repo.git, pairs), strict=True):
        if not any(path.startswith(ours) for path in changed):
            continue
        states = list(index.states(index.column("select id from captures where approved")).values())
        before, after = (read_written(session, CommittedFiles(repo, side), states)[0] for side in (parent, revert))
        with session.store.change("flag") as change:
            for state in (change.state(key) for key in sorted({*before, *after})):
                if events := _taken_back(state, revert, reverts[revert], before.get(state.id), after.get(state.id)):
                    change.add(state.id, "flag", commit=revert, cause="reverted", events=events)
                    flagged.append(state.id)
    return flagged


def _taken_back(
    state: State, revert: str, effect: Mapping[str, int], before: Written | None, after: Written | None
) -> list[str]:
    """The events whose work on the files the revert undid. A capture that it has flagged already is stale instead."""
    if any(flag.commit == revert for flag in (*state.flags, *state.withdrawals)):
        return []
    if earlier := [flag.event for flag in state.withdrawals if effect.get(flag.commit, 0) > 0]:
        return earlier
    tied = {anchor.event for anchor in state.anchors}
    retirements = [item for item in of_type(state.verdicts, "supersede") if before is None and item.event in tied]
    if after is None:
        gone = set(state.wordings)
    else:
        # If it had been retired, the files held no wording, but that was one of those which the retirement had seen.
        seen = {item.subject or "" for item in state.verdicts if any(item.event in last.after for last in retirements)}
        gone = set(before.wordings if before else seen).difference(after.wordings) if after.wordings else set()
    worded = (item for item in of_type(state.verdicts, "edit", "approve") if item.subject in gone)
    return [item.event for item in (*retirements, *worded)]
