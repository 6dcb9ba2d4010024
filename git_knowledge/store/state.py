"""What a capture's events add up to, on all branches at once. `view.py` says how that looks at one revision."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from git_knowledge.model.captures import LINES, Evidence, Wording
from git_knowledge.store.verdicts import Verdict, decide, latest, of_type
from git_knowledge.text.plain import clean, one_line

Json = dict[str, Any]
#: The statuses that the fold gives to what can be shown. The others are "absent", "forgotten", "withheld", and
#: "dismissed": rejected before its text was ever published.
VISIBLE = ("staged", "approved", "rejected", "disputed", "set-aside")
#: Stands for the name of a branch that was deleted. No real one can have it.
DELETED = "~"
LIMIT = "a limit"
_as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Anchor(NamedTuple):
    """What ties a capture to a commit: a propose, relink or recite with its evidence, or an edit made on a branch.

    A retirement on a branch has the type "edit" too.
    """

    event: str
    type: str
    commit: str | None
    evidence: list[Json]
    replaces: list[str]
    clears: list[str]
    blobs: dict[str, str]
    #: In place of a commit, where it was typed on a branch that had none of its own yet: where that branch began.
    base: str | None = None
    #: The branch that it was typed on, if that was in this clone and it is to go wherever that branch goes.
    branch: str = ""
    #: For a relink, whether only the same change or the same text says so.
    guessed: bool = False
    #: For a recite, the wording that it confirmed, unless that was the first.
    wording: str = ""

    def items(self) -> list[Evidence]:
        return [as_evidence(item) for item in self.evidence]

    @property
    def rests_on_commit(self) -> bool:
        """Whether it cites anything in git, and not only somebody's word."""
        return any(item["type"] not in ("person", "conversation", "review") for item in self.evidence)


class Flag(NamedTuple):
    event: str
    commit: str
    cause: str
    blobs: dict[str, str]
    #: The edits and approvals that do not count where it is in force.
    events: Sequence[str] = ()


class Step(NamedTuple):
    """One line of a capture's history."""

    event: str
    type: str
    by: str
    at: str


@dataclass
class State:
    id: str
    status: str = "absent"
    private: bool = False
    shared: bool = False
    #: Who keeps it out of the queue until somebody takes it up again: an editor, "a limit", or "".
    set_aside_by: str = ""
    #: Whether its proposer said that no editor may reword it.
    verbatim: bool = False
    #: The names of the current wording and of the first proposal's, and every wording by name.
    wording: str = ""
    proposed: str = ""
    wordings: dict[str, Json] = field(default_factory=dict)
    #: The wordings that this clone keeps out of its refs.
    at_home: list[str] = field(default_factory=list)
    #: The keys of all its statements, and the fingerprints of its passages.
    keys: list[str] = field(default_factory=list)
    verdicts: list[Verdict] = field(default_factory=list)
    #: The approvals that stand, and those that another clone undid.
    approvals: list[Verdict] = field(default_factory=list)
    retracted: list[Verdict] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    #: The flags that take back edits and approvals, because a revert removed what they wrote.
    withdrawals: list[Flag] = field(default_factory=list)
    successors: list[str | None] = field(default_factory=list)
    #: The patch ids of each traced commit.
    patches: dict[str, list[str]] = field(default_factory=dict)
    #: Where the branch of each traced commit left the default branch.
    bases: dict[str, str] = field(default_factory=dict)
    history: list[Step] = field(default_factory=list)
    #: The fields of a Capture that do not depend on the wording or the evidence.
    facts: Json = field(default_factory=dict)

    @property
    def commits(self) -> list[str]:
        return list(dict.fromkeys(item.commit for item in self.anchors if item.commit and item.type != "recite"))

    @property
    def version(self) -> str:
        """Names it in a cache. Events are only ever added."""
        return f"{self.id} {len(self.history)} {len(self.wordings)}"

    @property
    def was_approved(self) -> bool:
        return bool(self.retracted) or any(verdict.type == "approve" for verdict in self.verdicts)

    @property
    def awaits_a_repeat(self) -> bool:
        """Whether it is a reviewer's remark that the rules set aside until another pull request makes it too."""
        quotes_a_review = any(item["type"] == "review" for anchor in self.anchors for item in anchor.evidence)
        return self.status == "set-aside" and self.set_aside_by == LIMIT and quotes_a_review

    @property
    def is_unedited(self) -> bool:
        """Whether it has the rules' wording, and does not come from a conversation."""
        return self.has_rules_wording and not self.private

    @property
    def has_rules_wording(self) -> bool:
        """Whether it stands as the rules worded it, and neither a person nor an editor has had a say."""
        waits = self.status == "staged" or (self.status == "set-aside" and self.set_aside_by == LIMIT)
        if not waits or self.verdicts or self.shared or self.verbatim or self.facts.get("editor"):
            return False
        is_mark = self.facts.get("score", 0) >= 1 and not self.wordings[self.wording].get("details")
        return not is_mark and self.facts.get("origin") != "add"

    @property
    def is_varied(self) -> bool:
        """Whether its wording or status may depend on the branch, or on whose verdicts are trusted."""
        several = self.was_approved and (len(self.verdicts) > 1 or bool(self.retracted))
        return several or self.differs_by_branch

    @property
    def differs_by_branch(self) -> bool:
        are_rivals = len(self.wordings) > 2 and len(latest(of_type(self.verdicts, "edit"))) > 1
        return (
            are_rivals
            or bool(self.withdrawals)
            or any(anchor.type == "edit" or anchor.wording for anchor in self.anchors)
        )

    def mentioned_commits(self) -> set[str]:
        """Every commit whose ancestry decides how the capture looks."""
        return {item.commit for item in self.anchors if item.commit} | {
            flag.commit for flag in self.flags + self.withdrawals
        }

    def judged_by(self, verdicts: Sequence[Verdict]) -> State:
        """The state if these were all the edits and verdicts that there are."""
        status, wording, approvals, successors, facts = decide(verdicts, self.proposed)
        state = copy(self)
        state.status, state.wording, state.approvals, state.successors = status, wording, approvals, successors
        if self.set_aside_by and status == "staged" and not approvals:
            state.status = "set-aside"
        state.facts, state.verdicts = self.facts | facts, list(verdicts)
        return state

    def with_rewrites(self, events: Collection[str]) -> list[Anchor]:
        """These anchors, and those that replace them, however indirectly."""
        names, found = set(events), []
        for anchor in self.anchors:
            if anchor.event in names or not names.isdisjoint(anchor.replaces):
                names.add(anchor.event)
                found.append(anchor)
        return found

    def replaced_by(self, events: Collection[str]) -> set[str]:
        """The events that these replace, however indirectly."""
        replaced: set[str] = set()
        for anchor in reversed(self.anchors):
            if anchor.event in events or anchor.event in replaced:
                replaced.update(anchor.replaces)
        return replaced

    def lineage(self, anchors: Iterable[Anchor]) -> list[str]:
        """What a recite of these anchors replaces. It names all before them, since one between may stay unpublished."""
        events = {anchor.event for anchor in anchors}
        return sorted(events | self.replaced_by(events))

    def teaching_anchors(self) -> list[Anchor]:
        """The proposals, the places that were added, and their rewrites: not what reworded, moved or retired it."""
        found: dict[str, Anchor] = {}
        for anchor in self.anchors:
            if anchor.type in ("propose", "relink") and (not anchor.replaces or found.keys() & anchor.replaces):
                found[anchor.event] = anchor
        return list(found.values())

    def sure_anchors(self) -> list[Anchor]:
        """Those that rest on no guess. What somebody typed is not published on a guess, so a better link is sought."""
        approved = {name for approval in self.approvals for name in approval.after}
        guesses = self.with_rewrites(
            [item.event for item in self.anchors if item.guessed and item.event not in approved]
        )
        return [anchor for anchor in self.anchors if anchor not in guesses]

    def waiting_anchors(self) -> list[Anchor]:
        """What was typed here on a branch with no commit of its own, and has not been tied to one since."""
        waiting = (anchor for anchor in self.anchors if anchor.branch not in ("", DELETED) and not anchor.commit)
        return [item for item in waiting if all(other.type != "relink" for other in self.with_rewrites([item.event]))]

    def dump(self) -> bytes:
        return _as_json({name: value for name, value in vars(self).items() if value}).encode()

    @classmethod
    def load(cls, dumped: bytes) -> State:
        fields = json.loads(dumped)
        for name in _ROWS.keys() & fields.keys():
            fields[name] = [_ROWS[name](*item) for item in fields[name]]
        return cls(**fields)


_ROWS = {"anchors": Anchor, "flags": Flag, "withdrawals": Flag, "history": Step} | dict.fromkeys(
    ("verdicts", "approvals", "retracted"), Verdict
)


def as_wording(stored: Json) -> Wording:
    return Wording(**wording_fields(stored))


def wording_fields(wording: Json) -> Json:
    """A stored wording as arguments for a Wording. It may come from a remote, so it is cleaned again."""
    return {
        "statement": one_line(wording["statement"]),
        "title": one_line(wording["title"]),
        "kind": wording["kind"],
        "tags": tuple(map(one_line, wording.get("tags", ()))),
        "scope": one_line(wording.get("scope", LINES)),
        "reason": clean(wording.get("reason", "")),
        "alternatives": tuple(map(one_line, wording.get("alternatives", ()))),
        "details": {one_line(name): clean(text) for name, text in wording.get("details", {}).items()},
    }


def as_evidence(item: Json) -> Evidence:
    lines = item.get("lines")
    fields: Json = {**item, "lines": (lines[0], lines[1]) if lines else None, "quote": clean(item.get("quote", ""))}
    fields["source"] = one_line(item.get("source", ""))
    return Evidence(**fields)
