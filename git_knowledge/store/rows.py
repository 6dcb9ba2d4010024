"""What the index holds of one capture."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from git_knowledge.git.process import encode
from git_knowledge.model.captures import CHORE
from git_knowledge.store.state import State
from git_knowledge.store.view import approved_anchors

#: A title, a statement, the rest of a capture, and the subjects of its commits.
Texts = tuple[str, str, str, str]


class Sketch(NamedTuple):
    """A capture that has not been folded."""

    id: str
    #: Its folder in the record.
    tree: str
    labels: Collection[bytes]
    #: Each as `cited_version` gives it.
    cited: Collection[bytes]
    #: What `searchable` gives, in UTF-8.
    texts: Sequence[bytes]
    #: Those of its commits that were not rewritten as another, with spaces between them.
    last_commits: str


def label(kind: str, value: str) -> bytes:
    return encode(kind[0] + value)


def cited_version(path: str, blob: str | None) -> bytes:
    return encode(f"{blob} {path}")


def columns(state: State) -> tuple[object, ...]:
    """Its line of the captures table, after the row's number."""
    wording, facts = state.wordings.get(state.wording, {}), state.facts
    is_knowledge = any(map(_is_knowledge, state.wordings.values() if state.is_varied else [wording]))
    retirable = bool(state.flags or state.successors) or state.differs_by_branch
    rescoped = (retirable or state.is_varied) and len({item.get("scope") for item in state.wordings.values()}) > 1
    return (
        *(state.id, state.status, state.private, wording.get("kind"), storable(wording.get("scope", ""))),
        *(facts.get("score"), facts.get("proposed_at"), retirable, is_knowledge, state.was_approved),
        *(state.is_varied, not all(verdict.own for verdict in state.verdicts), rescoped),
        *(len(approved_anchors(state)) < len(state.anchors), state.version),
    )


def labels(state: State) -> set[bytes]:
    found = {
        "key": state.keys,
        "commit": state.commits,
        "path": [item["path"] for item in _evidence(state) if "path" in item],
        "tag": state.wordings.get(state.wording, {}).get("tags", ()),
        "recite": [anchor.commit for anchor in state.anchors if anchor.type == "recite"],
        "branch": [anchor.branch for anchor in state.anchors if anchor.branch],
        "successor": list(filter(None, state.successors)),
        "waiting": [anchor.branch for anchor in state.waiting_anchors()],
    }
    return {_storable_label(kind, value) for kind, values in found.items() for value in values}


def cited(state: State) -> set[bytes]:
    return {cited_version(item["path"], item.get("blob")) for item in _evidence(state) if "path" in item}


def texts(state: State) -> Texts:
    approved = {verdict.subject for verdict in state.verdicts if verdict.type == "approve"} - {state.wording}
    earlier = [state.wordings[name or ""]["statement"] for name in approved]
    return searchable(state.wordings[state.wording], list(_evidence(state)), earlier)


def searchable(wording: dict[str, Any], evidence: Sequence[dict[str, Any]], earlier: Iterable[str] = ()) -> Texts:
    """The texts by which a capture is found. `earlier` are other statements of it that were approved."""
    paths = sorted({item["path"] for item in evidence if "path" in item})
    rest = [*wording.get("tags", ()), wording.get("reason", ""), *wording.get("alternatives", ()), *paths]
    rest += [*earlier, *wording.get("details", {}).values()]
    subjects = sorted({item.get("source", "") for item in evidence if item.get("commit")})
    return wording["title"], wording["statement"], " ".join(rest), " ".join(subjects)


def _evidence(state: State) -> Iterator[dict[str, Any]]:
    return (item for anchor in state.anchors for item in anchor.evidence)


def _is_knowledge(wording: dict[str, Any]) -> bool:
    return wording.get("kind") != "idea" and CHORE not in wording.get("details", ())


def storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _storable_label(kind: str, value: str) -> bytes:
    try:
        return label(kind, value)
    except UnicodeEncodeError:
        return label(kind, storable(value))
