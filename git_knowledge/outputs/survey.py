"""Compares the written files with the record: what is still to write, and what people changed by hand."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from git_knowledge.capture.gate.wording import Scrubber
from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import Files, WorkingFiles
from git_knowledge.git.contents import lines_ever_added
from git_knowledge.model.captures import STATUSES, Capture, Wording
from git_knowledge.model.contracts import Entry, Holding
from git_knowledge.session.outputs import import_option, link
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter
from git_knowledge.store.journal import Journal, written_key
from git_knowledge.store.state import State, as_wording
from git_knowledge.text.plain import marked_ids
from git_knowledge.tracking.written import agrees


@dataclass(frozen=True)
class Drift:
    """A written capture that somebody edited or, with no holding, deleted."""

    capture: Capture
    plugin: str
    holding: Holding | None

    @property
    def change(self) -> str:
        return "edited" if self.holding else "deleted"

    @property
    def effect(self) -> str:
        """What `apply --adopt` does about it."""
        if self.holding and self.holding.status not in ("approved", self.capture.status):
            return f"records it as {self.holding.status}"
        if self.holding:
            return "approves it as it now reads"
        is_only_output = self.capture.targets == (self.plugin,)
        return "rejects it, for the whole team" if is_only_output else "stops writing it there"

    def describe(self) -> str:
        where = f"in {self.holding.path}" if self.holding else f"from {self.plugin}'s files"
        return f"{self.capture.id} was {self.change} {where}"

    def to_json(self) -> dict[str, Any]:
        path = self.holding.path if self.holding else None
        return {"id": self.capture.id, "plugin": self.plugin, "change": self.change, "path": path}


@dataclass
class Survey:
    #: What each plugin should bring its files into line with.
    entries: dict[str, list[Entry]] = field(default_factory=dict)
    drift: list[Drift] = field(default_factory=list)
    failures: dict[str, KnowledgeError] = field(default_factory=dict)


def survey(session: Session, files: Files) -> Survey:
    outputs, result = session.outputs, Survey()
    wanted = Filter(statuses=("approved", "stale", "superseded", "rejected"), applying=True)
    captures = session.catalog.approved.select(wanted)
    captures = sorted((item for item in captures if item.targets), key=lambda item: (item.approved_at, item.id))
    # History does not yet say what a half-done revert, pick or squash does, so only its conflicts can be settled.
    is_blind = isinstance(files, WorkingFiles) and session.repo.unfinished and not session.repo.stopped_at
    for name in sorted({*outputs.defaults(), *(target for item in captures for target in item.targets)}):
        targeted = [item for item in captures if name in item.targets and not is_blind]
        if not outputs.can_write(name):
            continue
        try:
            _survey_plugin(session, files, name, targeted, result)
        except KnowledgeError as error:
            result.failures[name] = error
    return result


def _survey_plugin(session: Session, files: Files, name: str, captures: Sequence[Capture], result: Survey) -> None:
    held = link(name, session.outputs.holdings(name, files), captures)
    states = session.store.index.states(held.keys())
    unheld = [item for item in captures if item.id not in held and item.status == "approved"]
    deleted = _written_before(session, files, name, unheld)
    if session.outputs.declared[name].removes_retired:
        deleted -= {key for key, state in session.store.index.states(deleted).items() if _was_retired(state)}
    entries = result.entries[name] = []
    # In a stopped rebase, a commit that is still to be replayed may add it, and a file of ours would be in its way.
    # The hook runs when the last one has been.
    may_add = not isinstance(files, WorkingFiles) or session.repo.unfinished != "rebase" or session.command == "hook"
    for capture in captures:
        holding = held.get(capture.id)
        if capture.id in deleted and name in session.outputs.half_read:
            continue
        if capture.id in deleted or (holding and is_edited(holding, capture, states[capture.id])):
            result.drift.append(Drift(capture, name, holding))
        elif holding or (may_add and capture.status == "approved" and session.outputs.accepts(name, capture)):
            entries.append(Entry(capture=capture, holding=holding and _unformatted(holding, capture)))


def _unformatted(holding: Holding, capture: Capture) -> Holding:
    """Hides a formatter's respelling from the plugin, which would otherwise undo it at every `apply`."""
    is_same = holding.statement != capture.statement and agrees(Wording(statement=holding.statement), capture)
    return replace(holding, statement=capture.statement) if is_same and holding.statement else holding


def written_as_worded(session: Session, files: Files) -> dict[str, list[Holding]]:
    captures = {item.id: item for item in session.catalog.select(Filter(statuses=STATUSES)) if item.targets}
    found: dict[str, list[Holding]] = {}
    for name in session.outputs.declared.keys() & {target for item in captures.values() for target in item.targets}:
        for capture_id, holding in link(name, session.outputs.holdings(name, files), captures.values()).items():
            if agrees(holding, captures[capture_id]):
                found.setdefault(capture_id, []).append(holding)
    return found


def files_holding(session: Session, files: Files, capture: Capture) -> list[str]:
    """The files that hold a capture in any wording, and those with a marked line for it, such as a rule."""
    paths = set()
    for name, output in session.outputs.declared.items():
        # A plugin that fails must not keep a secret from being forgotten.
        with suppress(KnowledgeError):
            holdings = session.outputs.holdings(name, files)
            copies = [item for item in holdings if item.capture == capture.id]
            paths |= {files.real_path(item.path) for item in (*link(name, holdings, [capture]).values(), *copies)}
        for path in output.shared:
            with suppress(KnowledgeError):
                if capture.id in marked_ids(files.read(path) or ""):
                    paths.add(files.real_path(path))
    return sorted(paths)


def is_edited(holding: Holding, capture: Capture, state: State) -> bool:
    """Whether the file says something that the record never did."""
    if capture.status not in ("approved", "stale"):
        return False
    if holding.status != "approved" and not _was_retired(state):
        return True
    wordings = [as_wording(wording) for wording in state.wordings.values()]
    if any(agrees(holding, wording) for wording in wordings):
        return False
    scrubbed = Scrubber().wording(holding)
    return not any(agrees(scrubbed, wording) for wording in wordings)


def _was_retired(state: State) -> bool:
    return bool(state.flags) or any(step.type in ("supersede", "reject") for step in state.history)


def _written_before(session: Session, files: Files, name: str, captures: Sequence[Capture]) -> set[str]:
    """Those of the captures, none of which the files hold now, that they once did on this branch."""
    if not captures:
        return set()
    output = session.outputs.declared[name]
    paths = [*output.paths, *output.shared]
    before = {item.id for item in captures if import_option(name) in item.options and _was_here(session, item)}
    if session.head:
        before |= _ever_committed(session, paths, session.head)
    if isinstance(files, WorkingFiles):
        branch, written = session.repo.branch(), Journal(session.repo.git_dir).written()
        if uncommitted := {item.id for item in captures if written_key(branch, name, item.id) in written} - before:
            # Written here and then committed on another branch is not deleted.
            before |= uncommitted - _ever_committed(session, paths, "--branches")
    return before & {item.id for item in captures}


def _was_here(session: Session, capture: Capture) -> bool:
    """Whether an imported holding was in this clone, and not just in somebody else's uncommitted file."""
    return all(item.type != "file" for item in capture.evidence) or capture.approver == session.repo.identity


def _ever_committed(session: Session, paths: Sequence[str], revision: str) -> set[str]:
    """The captures whose markers some commit added to those paths."""
    files = session.files()
    inside = [real for path in paths if (real := _real(files, path))]
    added = lines_ever_added(session.repo.git, revision, inside) if inside else ()
    return {found for line in added for found in marked_ids(line)}


def _real(files: Files, path: str) -> str | None:
    try:
        real = files.real_path(path)
    except KnowledgeError:
        return None
    return None if real.startswith("/") or ":" in real[:2] else real
