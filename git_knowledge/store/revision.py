"""Answers, for one real revision, what the view of a capture needs to know."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Literal, Protocol

from git_knowledge.model.captures import Evidence
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.state import VISIBLE, Anchor, Json, State, as_evidence
from git_knowledge.store.store import Store
from git_knowledge.store.trust import Trust, Written, as_told, needs_files
from git_knowledge.store.view import Viewpoint, applies, as_last_approved, current_flags

Lens = Literal["newest", "proposed", "approved", "told"]


class Tree(Protocol):
    """What the files of a commit hold. Finding that out takes plugins and the citation matcher, which lie above us."""

    @property
    def trust(self) -> Trust: ...

    def written(self, versions: Sequence[str], *, trusted: bool = False) -> Mapping[str, Written]:
        """What the files say, by `State.version`. With `trusted`, in the commit whose files agents go by."""

    def uncommitted(self, capture_id: str) -> Written | None:
        """What the working tree's files say."""

    def gained_lines(self, state: State, anchors: Sequence[Anchor]) -> bool:
        """Whether it has lines that the anchors cite, and did not have them before their branch began."""

    def has_lines(self, item: Evidence, blob: str | None) -> bool:
        """Whether cited lines stand in that version of their file or, given none, in the working tree's."""

    def is_on(self, branch: str, commit: str) -> bool: ...


class Revision(Viewpoint):
    def __init__(self, store: Store, commit: str | None, tree: Tree, arriving: tuple[str, Tree] | None = None) -> None:
        """`arriving` is the commit at which a rebase or a merge has stopped, with its tree. Its work counts already."""
        self._repo, self._index = store.repo, store.index
        self.commit, self.is_shallow = commit, bool(store.repo.shallow)
        self._arriving = arriving
        self._tips = list(filter(None, (commit, arriving and arriving[0])))
        self.tree = tree
        #: The captures that were found to apply though none of their commits is an ancestor.
        self.by_tree: set[str] = set()
        self._lens: Lens = "newest"
        self._reached: dict[str, bool] = {}
        self._cited: dict[str, str] = {}
        self._standing: dict[str, str] = {}
        self._is_on = cache(tree.is_on)
        self._blob = cache(self._read_blob_id)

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
        self._index.remember("lines", "", self._standing)
        self._cited.clear()
        self._standing.clear()

    @property
    def _cited_at(self) -> str:
        return f"{self.commit} {self._repo.shallow}"

    def has_commit(self, commit: str) -> bool:
        if commit not in self._reached:
            self.reach([commit])
        return self._reached.get(commit, False)

    def has_blobs(self, blobs: Mapping[str, str]) -> bool:
        return all(self._blob(path) == blob for path, blob in blobs.items())

    def _read_blob_id(self, path: str) -> str | None:
        found = self._repo.read(f"{self.commit}:{path}") if self.commit and path.isprintable() else None
        return found.id if found and found.type == "blob" else None

    def has_lines(self, item: Json) -> bool:
        if self._arriving:
            return self.tree.has_lines(as_evidence(item), None)
        blob = self._blob(item["path"])
        if not blob or blob == item.get("blob"):
            return bool(blob)
        name = f"{item.get('blob')} {item.get('lines')} {item['path']!a}"
        answer = self._standing.get(name) or self._index.cached("lines", "", [name]).get(name, "")
        if not answer.startswith(blob):
            answer = self._standing[name] = f"{blob} {self.tree.has_lines(as_evidence(item), blob)}"
        return answer.endswith("True")

    def is_on(self, branch: str, commit: str) -> bool:
        return self._is_on(branch, commit)

    def has_written(self, state: State, wording: str) -> bool:
        return any(wording in written.wordings for written in self._written(state))

    def is_current(self, state: State) -> bool:
        return any(written.current for written in self._written(state))

    def working_tree_has(self, state: State) -> Written | None:
        return self.tree.uncommitted(state.id)

    def holds(self, state: State, anchors: Sequence[Anchor]) -> bool:
        typed_here = any(self.in_force(anchor) for anchor in anchors if anchor.branch and anchor.type == "propose")
        if typed_here or self._has_cited(state, anchors) or self._written(state):
            self.by_tree.add(state.id)
            return True
        return False

    def _written(self, state: State) -> list[Written]:
        if not state.was_approved:
            return []
        if self._arriving and (resolved := self.tree.uncommitted(state.id)) and resolved.wordings:
            return [resolved]
        trees = [self.tree, *(self._arriving or ())[1:]]
        return [written for tree in trees for written in tree.written([state.version]).values()]

    def _has_cited(self, state: State, anchors: Sequence[Anchor]) -> bool:
        if not any("path" in item for anchor in anchors for item in anchor.evidence):
            return False
        name = f"{state.version} {len(anchors)}"
        if not (answer := self._index.cached("cited", self._cited_at, [name]).get(name)):
            answer = self._cited[name] = "yes" if self.tree.gained_lines(state, anchors) else "no"
        return answer == "yes"

    def has_successor(self, state: State, capture_id: str) -> bool:
        stored = self._index.states([capture_id]).get(capture_id)
        if stored and stored.status in VISIBLE:
            successor, here = self.judge(stored), as_of(stored, self)
            if self._succeeds_itself(stored) or any(flag.cause == "reverted" for flag in current_flags(here, self)):
                return False
            if here.status != "rejected" and (successor.approvals or not state.approvals) and applies(successor, self):
                return True
            if here.status == "rejected" and here.was_approved and applies(here, self) and not self._written(state):
                return True
        # To drop a rule does not bring back the one before it, once the files have let that go.
        return any(not written.current for written in self._written(state))

    def _succeeds_itself(self, state: State) -> bool:
        """Whether its successors lead back to it. Two clones can cause that, and it must not retire both."""
        seen: set[str] = set()
        waiting = [state]
        while ids := {name for item in waiting for name in item.successors if name} - seen:
            seen |= ids
            waiting = list(self._index.states(ids).values())
        return state.id in seen
