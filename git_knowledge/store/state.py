"""What a capture's events add up to, and how that looks at one revision."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from git_knowledge.model import LINES, Capture, Evidence, Wording
from git_knowledge.text import clean, one_line

Json = dict[str, Any]
#: The statuses that the fold gives to what can be shown. The others are "absent", "forgotten" and "withheld".
VISIBLE = ("staged", "approved", "rejected", "disputed")
_MOST_EVIDENCE = 20


class Anchor(NamedTuple):
    """A propose, relink or recite: evidence as it stood at one commit."""

    event: str
    type: str
    commit: str | None
    evidence: list[Json]
    replaces: list[str]
    clears: list[str]
    blobs: dict[str, str]

    def items(self) -> list[Evidence]:
        return [as_evidence(item) for item in self.evidence]


class Flag(NamedTuple):
    event: str
    commit: str
    cause: str
    blobs: dict[str, str]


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
    #: The name of the current wording, and every wording by name.
    wording: str = ""
    wordings: dict[str, Json] = field(default_factory=dict)
    #: The keys of all its statements, and the fingerprints of its passages.
    keys: list[str] = field(default_factory=list)
    anchors: list[Anchor] = field(default_factory=list)
    flags: list[Flag] = field(default_factory=list)
    successors: list[str | None] = field(default_factory=list)
    #: The patch ids of each traced commit.
    patches: dict[str, list[str]] = field(default_factory=dict)
    #: Where the branch of each traced commit left the default branch.
    bases: dict[str, str] = field(default_factory=dict)
    history: list[Step] = field(default_factory=list)
    #: The fields of a Capture that do not depend on the revision or the wording.
    facts: Json = field(default_factory=dict)

    @property
    def commits(self) -> list[str]:
        return list(dict.fromkeys(item.commit for item in self.anchors if item.commit and item.type != "recite"))

    def mentioned_commits(self) -> set[str]:
        """Every commit whose ancestry decides how the capture looks."""
        return {item.commit for item in self.anchors if item.commit} | {flag.commit for flag in self.flags}

    def dump(self) -> bytes:
        return json.dumps(vars(self), separators=(",", ":")).encode()

    @classmethod
    def load(cls, dumped: bytes) -> State:
        state = cls(**json.loads(dumped))
        state.anchors = [Anchor(*item) for item in state.anchors]
        state.flags = [Flag(*item) for item in state.flags]
        state.history = [Step(*item) for item in state.history]
        return state


class Viewpoint(NamedTuple):
    """What the view needs to know about a revision."""

    has_commit: Callable[[str], bool]
    has_blobs: Callable[[Mapping[str, str]], bool]
    #: Whether another capture applies.
    has_capture: Callable[[str], bool]

    def in_force(self, item: Anchor | Flag) -> bool:
        return item.commit is None or self.has_commit(item.commit) or (bool(item.blobs) and self.has_blobs(item.blobs))


#: Sees every branch at once, as a note must.
EVERYWHERE = Viewpoint(lambda commit: True, lambda blobs: True, lambda capture: True)


def current_anchors(state: State, viewpoint: Viewpoint) -> list[Anchor]:
    """The anchors whose evidence counts at a revision."""
    cited = [anchor for anchor in state.anchors if anchor.evidence]
    in_force = [anchor for anchor in cited if viewpoint.in_force(anchor)] or cited
    replaces = {anchor.event: anchor.replaces for anchor in state.anchors}
    replaced: set[str] = set()
    waiting = [event for anchor in in_force for event in anchor.replaces]
    while waiting:
        if (event := waiting.pop()) not in replaced:
            replaced.add(event)
            waiting += replaces.get(event, ())
    return [anchor for anchor in in_force if anchor.event not in replaced]


def current_flags(state: State, viewpoint: Viewpoint) -> list[Flag]:
    cleared = {
        event for anchor in state.anchors if anchor.clears and viewpoint.in_force(anchor) for event in anchor.clears
    }
    return [flag for flag in state.flags if flag.event not in cleared and viewpoint.in_force(flag)]


def view(state: State, viewpoint: Viewpoint) -> Capture:
    commits = state.commits
    here = [commit for commit in commits if viewpoint.has_commit(commit)]
    flags = current_flags(state, viewpoint)
    successors = [other for other in state.successors if other is None or viewpoint.has_capture(other)]
    status = state.status
    if successors and status != "rejected":
        status = "superseded"
    elif flags and status == "approved":
        status = "stale"
    evidence = [item for anchor in current_anchors(state, viewpoint) for item in anchor.evidence]
    # A squash may drop the message that the statement rests on, but its quote is still the reason.
    types = {"lines", "file", *(item["type"] for item in evidence)}
    evidence += [item for anchor in state.anchors for item in anchor.evidence if item["type"] not in types]
    return Capture(
        id=state.id,
        status=status,
        evidence=_distinct(evidence, confirmed=state.status == "approved"),
        commit=next(iter(here or commits[-1:]), None),
        commits=tuple(commits),
        applies=bool(here) or not commits,
        private=state.private,
        superseded_by=successors[-1] if successors else None,
        flag=flags[-1].cause if flags else "",
        **_wording_fields(state.wordings[state.wording]),
        **{**state.facts, "targets": tuple(state.facts.get("targets", ()))},
    )


def as_wording(stored: Json) -> Wording:
    return Wording(**_wording_fields(stored))


def _wording_fields(wording: Json) -> Json:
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
    return Evidence(**fields)


def _distinct(evidence: Iterable[Json], *, confirmed: bool) -> tuple[Evidence, ...]:
    found: dict[object, Evidence] = {}
    for stored in evidence:
        item = as_evidence({**stored, "inferred": False} if confirmed else stored)
        found.setdefault((item.type, item.path, item.quote), item)
    return tuple(found.values())[:_MOST_EVIDENCE]
