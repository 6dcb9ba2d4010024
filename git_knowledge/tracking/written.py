"""Reads what written files vouch for: which wording of each capture, which of its fields, and which places."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from git_knowledge.capture.gate.wording import Scrubber
from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import Files
from git_knowledge.model.captures import Wording
from git_knowledge.model.contracts import Holding
from git_knowledge.session.outputs import link
from git_knowledge.session.session import Session
from git_knowledge.session.settings import TEAM_FILE
from git_knowledge.store.state import VISIBLE, State, as_wording
from git_knowledge.store.trust import Written
from git_knowledge.store.verdicts import of_type
from git_knowledge.store.view import EVERYWHERE, approved_anchors, view
from git_knowledge.text.markdown import formatted_words

COMPARED = ("statement", "title", "tags", "reason", "alternatives")


def output_paths(session: Session, files: Files) -> list[str]:
    """The files and folders on which the holdings of a tree depend."""
    paths = {
        path.rstrip("/") for output in session.outputs.declared.values() for path in (*output.paths, *output.shared)
    }
    for path in list(paths):
        with suppress(KnowledgeError):
            paths.add(files.real_path(path))
    return sorted({TEAM_FILE, *filter(str.isprintable, paths)})


def holdings_of(session: Session, files: Files, states: Iterable[State]) -> tuple[dict[str, list[Holding]], bool]:
    """Where the files hold each capture, and whether every plugin could answer."""
    held, complete = _held(session, files, states)
    return {state.id: holdings for state, holdings in held}, complete


def read_written(session: Session, files: Files, states: Iterable[State]) -> tuple[dict[str, Written], bool]:
    """By id, for the captures that the files hold, and whether every plugin could answer."""
    held, complete = _held(session, files, states)
    return {state.id: _written(files, state, holdings) for state, holdings in held}, complete


def _held(session: Session, files: Files, states: Iterable[State]) -> tuple[list[tuple[State, list[Holding]]], bool]:
    """Reads the files first, so that only the captures which they may hold are kept in memory."""
    by_output: dict[str, list[Holding]] = {}
    complete = not session.plugins.broken
    for name in session.outputs.declared:
        try:
            found = session.plugins.call(name, "knowledge_holdings", project=session.project, files=files) or ()
        except KnowledgeError:
            complete = False
            continue
        by_output[name] = [item for item in found if isinstance(item, Holding)]
    marked = {holding.capture for holdings in by_output.values() for holding in holdings}
    # One that was imported has no marker, and its approval has an option that says where from.
    likely = (state for state in (states if marked else ()) if state.id in marked or state.facts.get("options"))
    kept = [state for state in likely if state.status in VISIBLE]
    captures = [view(state, EVERYWHERE) for state in kept]
    held: dict[str, list[Holding]] = {}
    for name, holdings in by_output.items():
        for capture_id, holding in link(name, holdings, captures).items():
            held.setdefault(capture_id, []).append(holding)
    return [(state, held[state.id]) for state in kept if state.id in held], complete


def _written(files: Files, state: State, holdings: list[Holding]) -> Written:
    wordings = {name: as_wording(stored) for name, stored in state.wordings.items()}
    worded = [holding for holding in holdings if holding.statement]
    agreeing = [name for name, wording in wordings.items() if any(agrees(holding, wording) for holding in worded)]
    agreeing = [name for name in agreeing if any(item.scope == wordings[name].scope for item in worded)] or agreeing
    current = [holding for holding in worded if holding.status in ("approved", "stale")]
    approvals = [*state.retracted, *of_type(state.verdicts, "approve")]
    if not current or not approvals:
        return Written(agreeing, "", {}, None)

    def doubt(place: int) -> tuple[object, ...]:
        """The record alone can change a kind or a scope. Unless the files settle it, ours or the first wins."""
        approval = approvals[place]
        wording = wordings[approval.subject or ""]
        differs = not any(agrees(holding, wording) for holding in current)
        unstated = all(holding.scope != wording.scope for holding in current)
        return differs, unstated, not approval.own, -place if approval.own else place

    name = approvals[min(range(len(approvals)), key=doubt)].subject or ""
    same = [holding for holding in current if agrees(holding, wordings[name])]
    # A file that was edited by hand has passed the same review, so it is told as it reads.
    source = wordings[name] if same else Scrubber().wording(current[0])
    shown = [field for field in COMPARED if any(getattr(holding, field) for holding in same or current[:1])]
    fields = {field: getattr(source, field) for field in shown}
    return Written(agreeing, name, fields, _named_paths(files, state, current) if approvals[1:] else None, not same)


def _named_paths(files: Files, state: State, holdings: list[Holding]) -> list[str]:
    """A later approval may add places. Those count that the files name or, if they name none, the first approval's."""
    text = "\n".join(files.read(holding.path) or "" for holding in holdings)
    cited = [item for anchor in state.anchors for item in anchor.evidence if "path" in item]
    if not (named := [item for item in cited if f"{item['path']}:" in text or f"{item['path']}`" in text]):
        first = state.judged_by([*state.retracted, *of_type(state.verdicts, "approve")][:1])
        named = [item for anchor in approved_anchors(first) for item in anchor.evidence if "path" in item]
    # A file that was renamed keeps its quote.
    quotes = {item.get("quote") for item in named}
    recited = (item for anchor in state.anchors if anchor.replaces for item in anchor.evidence if "path" in item)
    return sorted({item["path"] for item in (*named, *(item for item in recited if item.get("quote") in quotes))})


def agrees(written: Wording, wording: Wording) -> bool:
    """Whether each field that a file shows has the words of the same field of a wording."""
    pairs = [(getattr(written, name), getattr(wording, name)) for name in COMPARED]
    pairs += [(text, wording.details.get(name, "")) for name, text in written.details.items()]
    return all(_words(ours) == _words(theirs) for ours, theirs in pairs if ours)


def _words(value: str | tuple[str, ...]) -> list[str]:
    return formatted_words(value if isinstance(value, str) else " ".join(value))
