"""Answers, for one real revision, what the view of a capture needs to know."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Literal, Protocol

from git_knowledge.store.state import VISIBLE, Anchor, State
from git_knowledge.store.store import Store
from git_knowledge.store.trust import Trust, Written, as_told, needs_files
from git_knowledge.store.view import Viewpoint, applies, as_last_approved, as_of, current_flags

Lens = Literal["newest", "proposed", "approved", "told"]


class Tree(Protocol):
    """What the files of a commit hold. Finding that out takes plugins and the citation matcher, which lie above us."""

    @property
    def trust(self) -> Trust: ...

    def written(self, versions: Sequence[str], *, trusted: bool = False) -> Mapping[str, Written]:
        """What the files say, by `State.version`. With `trusted`, in the commit whose files agents go by."""

    def gained_lines(self, state: State, anchors: Sequence[Anchor]) -> bool:
        """Whether it has lines that the anchors cite, and did not have them before their branch began."""

    def is_on(self, branch: str, commit: str) -> bool: ...


class Revision(Viewpoint):
    def __init__(self, store: Store, commit: str | None, tree: Tree, arriving: str | None = None) -> None:
        """`arriving` is the commit at which a rebase or a merge has stopped. Its work counts as being here already."""
        self._repo, self._index = store.repo, store.index
        self.commit = commit
        self._tips = list(filter(None, (commit, arriving)))
        self.tree = tree
        #: The captures that were found to apply though none of their commits is an ancestor.
        self.by_tree: set[str] = set()
        self._lens: Lens = "newest"
        self._reached: dict[str, bool] = {}
        self._cited: dict[str, str] = {}
        self._is_on = cache(tree.is_on)

    @property
    def trust(self) -> Trust:
        return self.tree.trust

    def through(self, lens: Lens) -> Revision:
        """Returns this revision with another lens, sharing all that has been found out."""
        other = copy(self)
        other._lens = lens
        return other

    def judge(self, state: State) -> State:
        """The state as it is here."""
        state = as_of(state, self)
        if self._lens == "proposed":
            return replace(state, approvals=[])
        if self._lens != "told":
            return as_last_approved(state) if self._lens == "approved" else state
        asked = [state.version] if state.was_approved and needs_files(state, self.trust) else []
        return as_told(state, self.tree.written(asked, trusted=True).get(state.version), self.trust)

    def reach(self, commits: Iterable[str]) -> None:
        """Finds out, all at once, which of these commits the revision contains."""
        unknown = set(commits).difference(self._reached)
        if not unknown or self.commit is None:
            return
        cached = self._index.cached("ancestor", " ".join(self._tips), unknown)
        unknown -= cached.keys()
        inside = self._repo.ancestors(unknown, self._tips)
        answers = {commit: "yes" if commit in inside else "no" for commit in unknown}
        # Deepening a shallow clone changes the answers.
        if not self._repo.shallow:
            self._index.remember("ancestor", " ".join(self._tips), answers)
        self._reached.update({commit: answer == "yes" for commit, answer in (cached | answers).items()})

    def remember(self) -> None:
        """Caches what was found out about cited lines since the last call."""
        self._index.remember("cited", self._cited_at, self._cited)
        self._cited.clear()

    @property
    def _cited_at(self) -> str:
        return f"{self.commit} {self._repo.shallow}"

    def has_commit(self, commit: str) -> bool:
        if commit not in self._reached:
            self.reach([commit])
        return self._reached.get(commit, False)

    def has_blobs(self, blobs: Mapping[str, str]) -> bool:
        for path, blob in blobs.items():
            found = self._repo.read(f"{self.commit}:{path}") if self.commit and path.isprintable() else None
            if not found or found.id != blob:
                return False
        return True

    def is_on(self, branch: str, commit: str) -> bool:
        return self._is_on(branch, commit)

    def has_written(self, state: State, wording: str) -> bool:
        written = self._written(state)
        return written is not None and wording in written.wordings

    def holds(self, state: State, anchors: Sequence[Anchor]) -> bool:
        typed_here = any(self.in_force(anchor) for anchor in anchors if anchor.branch and anchor.type == "propose")
        if typed_here or self._has_cited(state, anchors) or self._written(state):
            self.by_tree.add(state.id)
            return True
        return False

    def _written(self, state: State) -> Written | None:
        return self.tree.written([state.version]).get(state.version) if state.was_approved else None

    def _has_cited(self, state: State, anchors: Sequence[Anchor]) -> bool:
        if not any("path" in item for anchor in anchors for item in anchor.evidence):
            return False
        name = f"{state.version} {len(anchors)}"
        if not (answer := self._index.cached("cited", self._cited_at, [name]).get(name)):
            answer = self._cited[name] = "yes" if self.tree.gained_lines(state, anchors) else "no"
        return answer == "yes"

    def has_successor(self, capture_id: str, *, approved: bool) -> bool:
        stored = self._index.states([capture_id]).get(capture_id)
        if stored is None or stored.status not in VISIBLE or self._succeeds_itself(stored):
            return False
        state = self.judge(stored)
        if state.status == "rejected" or (approved and not state.approvals):
            return False
        return applies(state, self) and all(flag.cause != "reverted" for flag in current_flags(state, self))

    def _succeeds_itself(self, state: State) -> bool:
        """Whether its successors lead back to it. Two clones can cause that, and it must not retire both."""
        seen: set[str] = set()
        waiting = [state]
        while ids := {name for item in waiting for name in item.successors if name} - seen:
            seen |= ids
            waiting = list(self._index.states(ids).values())
        return state.id in seen
