"""The half of the gate that weighs candidates against what is known, and stages the new ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from git_knowledge.capture.gate.groups import Group, grouped
from git_knowledge.capture.gate.held import Held
from git_knowledge.capture.gate.lookalikes import related_in_store
from git_knowledge.capture.gate.screen import Candidate
from git_knowledge.model.captures import LINES
from git_knowledge.model.contracts import Skip
from git_knowledge.store.changeset import Changeset, Tie
from git_knowledge.store.state import LIMIT, State, as_wording
from git_knowledge.store.store import Store
from git_knowledge.text.keys import statement_key
from git_knowledge.text.similarity import CONFLICT, DUPLICATE, ShapeIndex

_BARRED = {
    "rejected": "it was rejected as {}",
    "dismissed": "it was rejected as {}",
    "forgotten": "it was forgotten as {}",
    "withheld": "{} needs a newer version of git-knowledge",
}


class Tally:
    """What one command has admitted, over all its batches."""

    def __init__(self, store: Store, held: Held | None = None) -> None:
        """Starts an empty tally. The caller holds the store's lock, and has refreshed the store."""
        self.added: list[str] = []
        self.updated: list[str] = []
        self.skipped: list[Skip] = []
        #: Has an entry for each added capture.
        self.remarks: dict[str, list[str]] = {}
        #: Whether the store was empty, so that there is nothing in it to compare with.
        self.first_use = not store.index.has_any()
        self.held = held or Held()
        #: What was added, which the index may not know yet.
        self.staged: ShapeIndex[str] = ShapeIndex()


@dataclass(frozen=True, kw_only=True)
class Admission:
    """Adds one batch to the store. It runs under the lock, so that two writers cannot both add the same capture."""

    store: Store
    change: Changeset
    tally: Tally
    #: The commit of captures whose evidence names none.
    head: str | None
    cycle: str = ""
    private: bool = False
    #: Where the words belong, if somebody typed them and they do not come from a commit.
    typed: Tie | None = None
    #: Whether marks come on top of the limit and what is over it is kept, since nobody may read this source again.
    sets_rest_aside: bool = False
    #: Whether a hook found them, so that nobody asked for copies of what stands in the tree.
    unasked: bool = False

    def admit(self, candidates: Sequence[Candidate], limit: int | None = None) -> list[Group]:
        """Stages the best candidates up to the limit. Known captures count too, so a second run adds nothing."""
        groups = grouped(candidates)
        taken = 0
        for group in groups:
            best = group.members[0]
            marked = self.sets_rest_aside and best.score >= 1
            is_over = not marked and ((limit is not None and taken >= limit) or (self.unasked and _is_copy(group)))
            if is_over and not self.sets_rest_aside and not best.set_aside:
                self.tally.skipped.append(best.skip("over the limit", f"it is not among the best {limit}"))
                continue
            aside = (best.editor or LIMIT) if best.set_aside else LIMIT if is_over else ""
            self._admit(group, aside)
            taken += group.capture is not None and not marked and not aside
        self._retire(groups)
        return groups

    def _retire(self, groups: Sequence[Group]) -> None:
        """Records the supersessions that the sources themselves state, once: a later approval overrules them."""
        captures = {member.key: group.capture for group in groups for member in group.members}
        for group in groups:
            said = next((item.superseded_by for item in group.members if item.superseded_by is not None), None)
            if said is None or group.capture is None:
                continue
            state = self.change.state(group.capture)
            if state.status not in _BARRED and all(step.type != "supersede" for step in state.history):
                successor = captures.get(statement_key(said))
                self.change.add(state.id, "supersede", private=state.private, successor=successor)
                self._note_update(state.id)

    def _note_update(self, capture_id: str) -> None:
        if capture_id not in self.tally.remarks and capture_id not in self.tally.updated:
            self.tally.updated.append(capture_id)

    def _admit(self, group: Group, aside: str) -> None:
        """`aside` says who keeps it out of the queue, if anyone does."""
        best = group.members[0]
        state = self._same_key(group)
        stored = () if state or self.tally.first_use else related_in_store(self.store.index, best.wording.statement)
        related = [(how, other) for how, other in stored if self._counts(other)]
        state = state or next((other for how, other in related if how == DUPLICATE), None)
        fresh = [] if state else list(self.tally.staged.related(best.shape))
        state = state or next((self.change.state(key) for how, key in fresh if how == DUPLICATE), None)
        if state:
            group.capture = state.id
            self._meet_again(group, state, aside)
            return
        own = {item.path for member in group.members for item in member.evidence}
        in_tree = [
            (how, f"{item.path}:{item.lines[0]}")
            for how, item in self.tally.held.related(best.shape)
            if item.path not in own
        ]
        if place := next((place for how, place in in_tree if how == DUPLICATE), None):
            self.tally.skipped.append(best.skip("already written", f"{place} says this", place))
            return

        group.capture = best.key
        self._propose(best.key, group.members)
        if aside:
            self.change.add(best.key, "set-aside", private=self.private, editor="" if aside == LIMIT else aside)
            self.tally.skipped.append(_set_aside(best, best.key, aside))
            return
        self.tally.added.append(best.key)
        others = [
            *((how, other.id) for how, other in related if other.status != "rejected"),
            *fresh,
            *in_tree,
        ]
        conflicts = dict.fromkeys(f"conflicts with {other}" for how, other in others if how == CONFLICT)
        self.tally.remarks[best.key] = [*best.remarks, *conflicts]
        self.tally.staged.add(best.shape, best.key)

    def _counts(self, state: State) -> bool:
        """Whether a stored capture can be a duplicate. A private one must not block a public proposal."""
        return self.private or not state.private or state.status in _BARRED

    def _same_key(self, group: Group) -> State | None:
        index = self.store.index
        if group.members[0].key in self.tally.remarks:
            return self.change.state(group.members[0].key)
        by_any_key = index.labelled("key", [key for member in group.members for key in member.keys])
        if not by_any_key:
            return None
        for found in (index.labelled("key", [member.key for member in group.members]), by_any_key):
            for _, state in sorted(index.states(found).items()):
                if self._counts(state):
                    return state
        return None

    def _meet_again(self, group: Group, state: State, aside: str) -> None:
        best = group.members[0]
        if state.status == "dismissed" and not self.private:
            # It stays rejected, but with its text here it can be read, and the rejection overruled.
            self._propose(state.id, [best])
        if state.status in _BARRED:
            self.tally.skipped.append(
                best.skip(
                    state.status.replace("dismissed", "rejected"), _BARRED[state.status].format(state.id), state.id
                )
            )
            return
        if state.status == "set-aside" and not state.successors:
            # What an editor passed over comes back only on the word of a person, or of another editor.
            if aside or not (state.set_aside_by == LIMIT or self.typed or best.editor):
                self.tally.skipped.append(_set_aside(best, state.id, state.set_aside_by))
            else:
                self._take_up(state, group)
            return
        if best.editor and state.has_rules_wording and not self.typed:
            self._edit(state, group)
            return
        news = (
            []
            if self.private or (aside and best.set_aside)
            else [member for member in group.members if self._adds_to(state, member)]
        )
        if news:
            self._propose(state.id, news)
            self._offer_scope(state, news[0])
            self._note_update(state.id)
        else:
            known = f"it is already {state.status} as {state.id}"
            if state.successors:
                known = f"it is {state.id}, which was superseded; approving that brings it back"
            self.tally.skipped.append(best.skip("duplicate", known, state.id))

    def _offer_scope(self, state: State, candidate: Candidate) -> None:
        """Offers a wider scope for a point that reviewers made again elsewhere."""
        current, scope = as_wording(state.wordings[state.wording]), candidate.wording.scope
        is_repeat = candidate.evidence[0].address and candidate.wording.statement == current.statement
        if is_repeat and not self.typed and scope not in (LINES, current.scope):
            wording = replace(current, scope=scope)
            self.change.add(state.id, "edit", private=state.private, wording=wording, keys=candidate.keys)

    def _edit(self, state: State, group: Group) -> None:
        """Applies an editor's judgement to a capture that the rules staged earlier."""
        best = group.members[0]
        if best.set_aside:
            self.change.add(state.id, "set-aside", private=state.private, editor=best.editor)
            self.tally.skipped.append(_set_aside(best, state.id, best.editor))
            return
        if news := [member for member in group.members if self._adds_to(state, member)]:
            self._propose(state.id, news)
        # Words from another commit are tied to it, so that they are published only when it is.
        commit = None if best.commit in state.commits else best.commit
        fields: dict[str, Any] = {"wording": best.wording, "keys": best.keys, "editor": best.editor, "commit": commit}
        self.change.add(state.id, "edit", private=state.private, **fields)
        self._note_update(state.id)

    def _take_up(self, state: State, group: Group) -> None:
        best = group.members[0]
        self._propose(state.id, group.members)
        if best.editor:
            self.change.add(
                state.id, "edit", private=self.private, wording=best.wording, keys=best.keys, editor=best.editor
            )
        else:
            self._offer_scope(state, best)
        self.tally.added.append(state.id)
        self.tally.remarks[state.id] = best.remarks

    def _adds_to(self, state: State, candidate: Candidate) -> bool:
        """Whether it cites a new place or review, brings the capture to a branch that lacks it, or names its cycle."""
        if self.cycle and not state.facts.get("cycle"):
            return True
        cited = [item for anchor in state.anchors for item in anchor.items()]
        if any(item.path and not item.inferred and not item.among(cited) for item in candidate.evidence):
            return True
        if {item.address for item in candidate.evidence} - {"", *(item.address for item in cited)}:
            return True
        commit = candidate.commit or self.head
        if self.typed and any(anchor.branch == self.typed.branch for anchor in state.waiting_anchors()):
            return False
        own = {
            anchor.commit for anchor in state.anchors if anchor.commit and (anchor.type == "propose" or anchor.replaces)
        }
        return commit is not None and commit not in own and not self.store.repo.ancestors(own, [commit])

    def _tie(self, commit: str | None, members: Sequence[Candidate]) -> dict[str, Any]:
        """Returns the branch fields of a proposal. One that cites no lines follows its branch, and not HEAD."""
        evidence = [item for member in members for item in member.evidence]
        if not self.typed or not commit or any(item.type in ("message", "note") for item in evidence):
            return {"commit": commit}
        if commit != self.head:
            return {"commit": commit, "typed": True}
        follows = self.typed.base or not any(item.path for item in evidence)
        return self.typed._asdict() | {"typed": True, "branch": self.typed.branch if follows else ""}

    def _propose(self, capture_id: str, members: Sequence[Candidate]) -> None:
        """Adds one event for each commit, so that a commit's words and quotes are published only when it is."""
        by_commit: dict[str | None, list[Candidate]] = {}
        for member in members:
            by_commit.setdefault(None if self.private else member.commit or self.head, []).append(member)
        evidence = list(dict.fromkeys(item for member in members for item in member.evidence))
        for commit, alike in by_commit.items():
            first = alike[0]
            details = {name: text for member in reversed(alike) for name, text in member.wording.details.items()}
            uncommitted = [item for member in alike for item in member.evidence if self.private or not item.commit]
            self.change.add(
                capture_id,
                "propose",
                private=self.private,
                wording=replace(first.wording, details=details),
                evidence=tuple(item for item in evidence if item in uncommitted or (commit and item.commit == commit)),
                **self._tie(commit, alike),
                keys=sorted({key for member in alike for key in member.keys}),
                confidence=first.confidence,
                score=first.score,
                origin=first.origin,
                editor="" if first.set_aside else first.editor,
                verbatim=first.verbatim or None,
                cycle=self.cycle,
            )
        for other in () if self.private else dict.fromkeys(item.commit for item in evidence):
            if other and other not in by_commit:
                there = tuple(item for item in evidence if item.commit == other)
                self.change.add(capture_id, "relink", commit=other, evidence=there)


def _is_copy(group: Group) -> bool:
    """Whether it only repeats what one file says, where that file's readers see it anyway."""
    evidence = [item for member in group.members for item in member.evidence]
    in_one_file = all(item.type == "lines" for item in evidence) and len({item.path for item in evidence}) == 1
    return in_one_file and not any(member.wording.details for member in group.members)


def _set_aside(candidate: Candidate, capture_id: str, by: str) -> Skip:
    why = "it is not among the best few" if by == LIMIT else f"{by} passed over it"
    why = "only one pull request has said it" if by == LIMIT and candidate.set_aside else why
    return candidate.skip("set aside", f"{why}; `git knowledge approve {capture_id}` takes it after all", capture_id)
