"""Chooses among the versions of a capture's evidence. It is pure.

Each `recite` gives all the evidence anew, so a capture that was reconfirmed has several *readings*: the first, and one
for each recite. History suggests the newest that is in force. But the tree is the authority: where it lacks those lines
and has those of another reading that somebody approved, that one counts. So a reconfirmation needs no commit of its own
to outlive a squash, to win a merge or to be reverted.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from git_knowledge.store.state import Anchor, Json, State
from git_knowledge.store.verdicts import of_type

#: The name of the reading that no recite gave.
FIRST = ""


class Readings:
    def __init__(self, state: State, cited: Sequence[Anchor], in_force: Sequence[Anchor]) -> None:
        """`cited` are the anchors whose evidence may count, and `in_force` those of them that this history has."""
        self._state, self._cited, self._in_force = state, cited, in_force
        self._order = {FIRST: -1} | {anchor.event: place for place, anchor in enumerate(state.anchors)}
        self._names: dict[str, str] = {}
        #: For each anchor, what was first cited of all that it continues.
        self._roots: dict[str, set[object]] = {}
        for anchor in state.anchors:
            earlier = [event for event in anchor.replaces if event in self._names]
            is_new = anchor.type == "recite" and bool(anchor.evidence)
            self._names[anchor.event] = anchor.event if is_new else self._newest(earlier)
            roots = set[object]().union(*map(self._roots.__getitem__, earlier))
            self._roots[anchor.event] = roots or {
                (anchor.commit, item.get("path"), quoted_words(item)) for item in anchor.evidence
            }

    def by_history(self) -> list[Anchor]:
        return self._anchors(self._newest([anchor.event for anchor in self._in_force]))

    def by_tree(self, has_lines: Callable[[Json], bool]) -> list[Anchor]:
        newest = self._newest([anchor.event for anchor in self._in_force])
        readings = [self._anchors(name) for name in (newest, *self._approved_besides(newest))]
        standing = (
            anchors
            for anchors in (readings if len(readings) > 1 else ())
            if anchors and all(has_lines(item) for anchor in anchors for item in anchor.evidence if "path" in item)
        )
        return next(standing, readings[0])

    def _newest(self, events: Sequence[str]) -> str:
        """The newest reading to which any of these events belongs."""
        return max((self._names.get(event, FIRST) for event in events), key=self._order.__getitem__, default=FIRST)

    def _approved_besides(self, name: str) -> list[str]:
        """The other readings, newest first, less those that were replaced before the present wording was approved."""
        state = self._state
        wording = state.approvals[-1].subject if state.approvals else state.wording
        first = next((item for item in of_type(state.verdicts, "approve") if item.subject == wording), None)
        if first is None:
            return []
        approved = self._newest(first.after)
        outdated = {self._names.get(event, FIRST) for event in state.replaced_by({approved})}
        others = {self._names[anchor.event] for anchor in self._cited} - outdated - {name}
        return sorted(others, key=self._order.__getitem__, reverse=True)

    def _anchors(self, name: str) -> list[Anchor]:
        """A reading's recite or its rewrites, and any places that it knew nothing of."""
        own = [anchor for anchor in self._cited if self._names[anchor.event] == name]
        found = [anchor for anchor in own if anchor in self._in_force] or own[: None if name == FIRST else 1]
        if name != FIRST and found:
            first = (anchor for anchor in self._in_force if self._names[anchor.event] == FIRST)
            found += [anchor for anchor in first if not self._roots[anchor.event] <= self._roots[name]]
        replaced = self._state.replaced_by({anchor.event for anchor in found})
        return [anchor for anchor in self._cited if anchor in found and anchor.event not in replaced]


def quoted_words(item: Json) -> str:
    return "".join(item.get("quote", "").split())
