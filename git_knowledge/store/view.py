"""How a capture looks at one revision: its wording there, its evidence, its status, and whether it applies."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from git_knowledge.model.captures import Capture, Evidence
from git_knowledge.store.readings import Readings, quoted_words
from git_knowledge.store.state import Anchor, Flag, Json, State, as_evidence, wording_fields
from git_knowledge.store.trust import Written

_MOST_EVIDENCE = 20


class Viewpoint:
    """What the view needs to know about a revision. This one sees every branch at once, as a note must."""

    #: Whether it may have commits that cannot be seen, so that only the files can tell what they did.
    is_shallow = False

    def has_commit(self, commit: str) -> bool:
        return True

    def has_blobs(self, blobs: Mapping[str, str]) -> bool:
        return True

    def has_lines(self, item: Json) -> bool:
        """Whether cited lines stand in their file, unchanged."""
        return True

    def has_successor(self, state: State, capture_id: str) -> bool:
        """Whether another capture has taken this one's place."""
        return True

    def is_on(self, branch: str, commit: str) -> bool:
        """Whether that branch is checked out, and was at that commit once."""
        return True

    def has_written(self, state: State, wording: str) -> bool:
        """Whether a file that we wrote holds the capture in that wording."""
        return True

    def is_current(self, state: State) -> bool:
        """Whether a file that we wrote gives the capture as knowledge that holds."""
        return True

    def working_tree_has(self, state: State) -> Written | None:
        """What the files of the working tree say of a capture."""
        return None

    def holds(self, state: State, anchors: Sequence[Anchor]) -> bool:
        """Whether a capture none of whose commits is an ancestor belongs here all the same."""
        return True

    def in_force(self, item: Anchor | Flag) -> bool:
        if (item.commit and self.has_commit(item.commit)) or (item.blobs and self.has_blobs(item.blobs)):
            return True
        if isinstance(item, Flag):
            return False
        start = item.commit or item.base
        return start is None or (bool(item.branch) and self.is_on(item.branch, start))


EVERYWHERE = Viewpoint()


def as_last_approved(state: State) -> State:
    """The state in the wording that stands approved, if there is one, whatever has been proposed since."""
    if state.status != "staged" or not state.approvals:
        return state
    return state.judged_by([verdict for verdict in state.verdicts if verdict.type != "edit"])


def approved_anchors(state: State) -> list[Anchor]:
    """The anchors that the standing approvals saw, and their rewrites. With no such approval, all of them.

    A rewrite keeps only evidence that continues what was approved: the same words, or the same file.
    """
    seen = {name for approval in state.approvals for name in approval.after}
    if not seen or all(anchor.event in seen for anchor in state.anchors):
        return state.anchors
    paths: set[str] = set()
    quotes: set[str] = set()
    kept = []
    family = state.with_rewrites(seen)
    unapproved = {anchor.event for anchor in state.anchors}.difference(anchor.event for anchor in family)
    at_home = {item.event for item in family if item.event in seen and item.blobs and not item.evidence}
    for anchor in family:
        if anchor.event not in seen:
            files = paths if unapproved.isdisjoint(anchor.replaces) else ()
            items = anchor.evidence
            # Where the approved quotes stayed at home, the rewrite's are all that there is to go by.
            if paths and at_home.isdisjoint(anchor.replaces):
                items = [i for i in items if "path" not in i or i["path"] in files or quoted_words(i) in quotes]
            anchor = anchor._replace(evidence=items)
        paths.update(item["path"] for item in anchor.evidence if "path" in item)
        quotes.update(map(quoted_words, anchor.evidence))
        kept.append(anchor)
    return kept or state.anchors


def anchors_by_history(state: State, viewpoint: Viewpoint) -> list[Anchor]:
    """The anchors whose evidence would count if the tree had no say."""
    return _readings(state, [anchor for anchor in approved_anchors(state) if anchor.evidence], viewpoint).by_history()


def _readings(state: State, cited: Sequence[Anchor], viewpoint: Viewpoint) -> Readings:
    return Readings(state, cited, [anchor for anchor in cited if viewpoint.in_force(anchor)] or cited)


def current_anchors(state: State, viewpoint: Viewpoint) -> list[Anchor]:
    """The anchors whose evidence counts at a revision."""
    return _current(state, approved_anchors(state), viewpoint)


def _current(state: State, anchors: Sequence[Anchor], viewpoint: Viewpoint) -> list[Anchor]:
    cited = [anchor for anchor in anchors if anchor.evidence]
    return _readings(state, cited, viewpoint).by_tree(viewpoint.has_lines) if len(cited) > 1 else cited


def current_flags(state: State, viewpoint: Viewpoint) -> list[Flag]:
    cleared = {
        event for anchor in state.anchors if anchor.clears and viewpoint.in_force(anchor) for event in anchor.clears
    }
    # Another clone's flag for the same revert may arrive later.
    settled = {(flag.commit, flag.cause) for flag in state.flags if flag.event in cleared and flag.cause == "reverted"}
    return [
        flag
        for flag in state.flags
        if flag.event not in cleared and (flag.commit, flag.cause) not in settled and viewpoint.in_force(flag)
    ]


def applies(state: State, viewpoint: Viewpoint) -> bool:
    anchors = approved_anchors(state)
    ties = [anchor for anchor in anchors if anchor.type in ("propose", "relink")]
    if any(viewpoint.has_commit(anchor.commit) for anchor in ties if anchor.commit):
        return True
    return not any(anchor.commit or anchor.base for anchor in ties) or viewpoint.holds(state, anchors)


def status_at(state: State, viewpoint: Viewpoint) -> tuple[str, str | None, str]:
    """Its status, its successor if it has one, and the cause of its latest flag or ""."""
    flags = current_flags(state, viewpoint)
    successors = [other for other in state.successors if other is None or viewpoint.has_successor(state, other)]
    status = state.status
    if successors and status != "rejected":
        status = "superseded"
    elif flags and status == "approved":
        status = "stale"
    return status, successors[-1] if successors else None, flags[-1].cause if flags else ""


def view(state: State, viewpoint: Viewpoint) -> Capture:
    """`state` has been through `as_of`."""
    commits = state.commits
    status, successor, flag = status_at(state, viewpoint)
    anchors = approved_anchors(state)
    evidence = _evidence(state, anchors, viewpoint)
    further = _evidence(state, state.anchors, viewpoint, confirm=False) if anchors is not state.anchors else ()
    return Capture(
        id=state.id,
        status=status,
        evidence=evidence,
        proposed_places=tuple(item for item in further if item.path and not item.inferred and not item.among(evidence)),
        commit=next((commit for commit in commits if viewpoint.has_commit(commit)), commits[-1] if commits else None),
        commits=tuple(commits),
        applies=applies(state, viewpoint),
        private=state.private,
        superseded_by=successor,
        flag=flag,
        **wording_fields(state.wordings[state.wording]),
        **{**state.facts, "targets": tuple(state.facts.get("targets", ()))},
    )


def _evidence(
    state: State, anchors: list[Anchor], viewpoint: Viewpoint, *, confirm: bool = True
) -> tuple[Evidence, ...]:
    stored = [item for anchor in _current(state, anchors, viewpoint) for item in anchor.evidence]
    # A squash may drop the message that the statement rests on, but its quote is still the reason.
    types = {"lines", "file", *(item["type"] for item in stored)}
    stored += [item for anchor in anchors for item in anchor.evidence if item["type"] not in types]
    found: dict[object, Evidence] = {}
    for item in map(as_evidence, stored):
        confirmed = replace(item, inferred=False) if item.inferred and confirm and state.status == "approved" else item
        found.setdefault((item.type, item.path, item.address, item.quote), confirmed)
    return tuple(found.values())[:_MOST_EVIDENCE]
