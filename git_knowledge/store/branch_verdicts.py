"""Decides which of a capture's edits and verdicts count at one revision. It is pure."""

from __future__ import annotations

from dataclasses import replace

from git_knowledge.store.state import State
from git_knowledge.store.verdicts import Verdict, latest, of_type
from git_knowledge.store.view import Viewpoint, current_flags


def as_of(state: State, viewpoint: Viewpoint) -> State:
    """The state without the edits and verdicts that belong to other branches, or that a revert here took back."""
    if not state.differs_by_branch:
        return state
    tied = {anchor.event for anchor in state.anchors if anchor.type == "edit"}
    elsewhere = {event for event in tied if not _is_here(state, event, viewpoint)}
    verdicts = _not_taken_back(state, viewpoint)

    edits = of_type(verdicts, "edit")
    here = [edit for edit in edits if edit.event not in elsewhere or was_written(state, edit, viewpoint)]
    # Of wordings that were given at once, the files keep theirs. So whoever resolves their conflict decides.
    if own := [edit for edit in latest(here) if was_written(state, edit, viewpoint)]:
        here = [
            edit for edit in here if edit.event in own[-1].after or viewpoint.has_written(state, edit.subject or "")
        ]
    known = {state.proposed, *(edit.subject for edit in here)}
    unknown = {edit.subject for edit in edits} - known
    approvals = [item for item in of_type(verdicts, "approve") if item.subject not in unknown]

    kept = []
    for item in verdicts:
        if item.type == "supersede" and item.event in tied - elsewhere:
            # What was retired on a branch is rejected wherever that has arrived, whoever reconfirmed it meanwhile.
            unaware = [approval.event for approval in approvals if item.event not in approval.after]
            kept.append(item._replace(type="reject", after=[*item.after, *unaware]))
        elif (
            item in here or item in approvals or (item.type in ("reject", "supersede") and item.event not in elsewhere)
        ):
            kept.append(item)
    state = _without_redone_reverts(state, viewpoint)
    if not approvals and any(flag.cause == "reverted" for flag in current_flags(state, viewpoint)):
        # A revert that takes out both its work and its files leaves nothing to decide.
        undone = [item for item in of_type(state.verdicts, "approve") if item not in verdicts]
        kept += [item._replace(type="reject") for item in undone[-1:]]
    # Lines that were confirmed for a wording which is not here say nothing of the one that is.
    seen = {name for approval in approvals for name in approval.after}
    anchors = [item for item in state.anchors if not item.wording or item.wording in known or item.event in seen]
    return replace(state, anchors=anchors).judged_by(kept)


def _without_redone_reverts(state: State, viewpoint: Viewpoint) -> State:
    """If a revert removed a capture's files and they are back, its work has landed again, by whatever route."""
    first = {item.event for item in of_type(state.verdicts, "approve")[:1]}
    removing = {flag.commit for flag in state.withdrawals if first.intersection(flag.events)}
    if not any(flag.commit in removing for flag in state.flags) or not viewpoint.is_current(state):
        return state
    return replace(state, flags=[flag for flag in state.flags if flag.commit not in removing])


def _is_here(state: State, event: str, viewpoint: Viewpoint) -> bool:
    """Whether an edit or a retirement that is tied to some work counts.

    If a reset has dropped that work, the files tell whether it was thrown away or is about to be committed again.
    """
    family = state.with_rewrites([event])
    commits = [anchor.commit for anchor in family if anchor.commit]
    if any(map(viewpoint.has_commit, commits)):
        return True
    verdict = next((item for item in state.verdicts if item.event == event), None)
    if verdict is None:
        return False
    if not any(map(viewpoint.in_force, family)):
        may_be_cut_off = viewpoint.is_shallow and verdict.type == "supersede" and bool(state.facts["targets"])
        return may_be_cut_off and not viewpoint.is_current(state)
    is_approved = any(item.subject == verdict.subject for item in of_type(state.verdicts, "approve"))
    if not commits or not state.facts["targets"]:
        return True
    if verdict.type == "edit" and not is_approved:
        return verdict in latest(of_type(state.verdicts, "edit"))
    written = viewpoint.working_tree_has(state)
    return bool(written and verdict.subject in written.wordings) if is_approved else not (written and written.current)


def _not_taken_back(state: State, viewpoint: Viewpoint) -> list[Verdict]:
    """A revert takes back the verdicts whose work on the files it undid, until the files show that work again."""

    def is_shown(verdict: Verdict) -> bool:
        if verdict.type in ("edit", "approve"):
            return viewpoint.has_written(state, verdict.subject or "")
        return not viewpoint.is_current(state)

    reverts = (flag for flag in state.withdrawals if viewpoint.is_shallow or viewpoint.in_force(flag))
    named = {event for flag in reverts for event in flag.events}
    withdrawn = {item.event for item in state.verdicts if item.event in named and not is_shown(item)}
    worded = of_type(state.verdicts, "edit", "approve")
    # The drafts that led up to a wording go with it.
    approved = {item.subject for item in of_type(worded, "approve")}
    before = {name for item in of_type(worded, "edit") if item.event in withdrawn for name in item.after}
    withdrawn |= {item.event for item in worded if item.event in before and item.subject not in approved}
    return [item for item in state.verdicts if item.event not in withdrawn]


def was_written(state: State, edit: Verdict, viewpoint: Viewpoint) -> bool:
    """Whether the files show that an edit was made. They cannot if they would read the same without it."""
    before = {state.proposed, *(item.subject for item in of_type(state.verdicts, "edit") if item.event in edit.after)}
    return viewpoint.has_written(state, edit.subject or "") and not any(
        viewpoint.has_written(state, wording or "") for wording in before - {edit.subject}
    )
