"""Decides what of a capture an agent is told.

Branch protection does not cover our refs, so anyone who can push can put a verdict there. The files that approval
writes do pass the team's code review. So a verdict counts if it was given in this clone, or if those files bear it out.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple

from git_knowledge.store.state import State
from git_knowledge.store.verdicts import Verdict, of_type

#: "here" is the default. "merged" takes only what the default branch's files hold, and "everyone" any approval.
Trust = Literal["here", "merged", "everyone"]


class Written(NamedTuple):
    """What the files of one commit say of a capture."""

    #: The names of the wordings that they agree with, whether they call it current or retired.
    wordings: list[str]
    #: The approved wording that they hold as current knowledge, or "".
    current: str
    #: The fields of that wording that the files show, as they show them.
    fields: dict[str, object]
    #: The cited files that they vouch for, or None for all.
    paths: list[str] | None
    #: Whether they were edited by hand, and so agree with no approved wording.
    edited: bool = False


def needs_files(state: State, trust: Trust) -> bool:
    """Whether the files have a say, as they do unless it was approved here to be written nowhere."""
    is_own = all(verdict.own and not verdict.targets for verdict in state.verdicts)
    return trust == "merged" or bool(state.retracted) or not is_own


def as_told(state: State, written: Written | None, trust: Trust) -> State:
    """The state by the verdicts that count. Unless its status is then "approved", an agent is told nothing of it."""
    held = written.current if written else ""

    verdicts = [*(state.retracted if trust == "here" else ()), *state.verdicts]
    approvals = [
        item for item in of_type(verdicts, "approve") if item.subject == held or (item.own and trust == "here")
    ]

    def counts(verdict: Verdict) -> bool:
        if verdict.type == "approve":
            return verdict in approvals
        if verdict.type == "edit":
            # It tells which of two concurrent approvals has the newer wording.
            return any(item.subject == verdict.subject and verdict.event in item.after for item in approvals)
        has_successor = verdict.type == "supersede" and verdict.subject is not None
        return verdict.own or not held or has_successor or trust == "merged"

    told = state.judged_by(list(filter(counts, verdicts)))
    is_own = trust == "here" and all(item.own for item in told.approvals)
    if not written or told.wording != held or (is_own and not written.edited):
        return told
    stored = told.wordings[held]
    told.wordings = {
        held: {"title": "", "kind": stored["kind"], "scope": stored.get("scope", "lines"), **written.fields}
    }
    if written.paths is not None:
        allowed = {None, *written.paths}
        told = replace(
            told,
            anchors=[
                anchor._replace(evidence=[item for item in anchor.evidence if item.get("path") in allowed])
                for anchor in told.anchors
            ],
        )
    return told
