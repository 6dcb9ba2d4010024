"""Gathers every output plugin's edits into one plan, shows it, and carries it out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from git_knowledge.errors import KnowledgeError
from git_knowledge.files.disk import Write
from git_knowledge.files.pending import PendingEdits, diff
from git_knowledge.files.views import Files
from git_knowledge.model.contracts import Edit, Entry
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import Changeset
from git_knowledge.store.journal import written_key
from git_knowledge.text.plain import count

_MANY = 50


class Plan:
    def __init__(self, session: Session, files: Files) -> None:
        self._session = session
        self.files = files
        self._pending = PendingEdits(files)
        self.writes: list[Write] = []
        #: Each capture that is written for the first time, with the plugin that writes it.
        self.new: list[tuple[str, str]] = []

    def ask(self, plugin: str, entries: Sequence[Entry]) -> None:
        """Adds a plugin's edits. If it fails or one of them is refused, none is added."""
        session = self._session
        edits = session.plugins.call(
            plugin, "knowledge_plan", project=session.project, files=self.files, entries=entries
        )
        if edits:
            self.add(edits)
            self.new += [(plugin, entry.capture.id) for entry in entries if not entry.holding]

    def add(self, edits: Iterable[Edit]) -> None:
        self._pending.add(edits)
        self.writes = self._pending.writes()

    @property
    def paths(self) -> list[str]:
        return [write.path for write in self.writes]

    def to_json(self) -> dict[str, Any]:
        return {"files": self.paths, "diff": diff(self.writes)}

    def show(self) -> None:
        self._session.console.diff(diff(self.writes, self._pending.summaries()))

    def confirm(self) -> None:
        """Shows the diff and asks, if there is anything to write."""
        if self.writes:
            self.show()
            self._session.console.confirm(f"Write {count(len(self.writes), 'file')}?")

    def attach(self, change: Changeset) -> None:
        """Makes the files part of a transaction."""
        if self.writes:
            self._session.repo.working_tree()
            branch = self._session.repo.branch()
            change.writes += self.writes
            change.written += [written_key(branch, plugin, capture_id) for plugin, capture_id in self.new]

    def carry_out(self, command: str) -> None:
        if self.writes:
            with self._session.change(command) as change:
                self.attach(change)
            self.read_back()

    def read_back(self) -> None:
        """Has plugins read the many files that they just wrote, so that the next `add` does not wait for that."""
        session = self._session
        for plugin in {plugin for plugin, _ in self.new} if len(self.writes) >= _MANY and not session.dry_run else ():
            with suppress(KnowledgeError):
                session.plugins.call(plugin, "knowledge_holdings", project=session.project, files=session.files())


def write_edits(session: Session, edits: Iterable[Edit], *, ask: bool = True, show: bool = True) -> list[str]:
    """Writes edits that belong to no capture, all or none, and returns the paths that changed."""
    plan = Plan(session, session.files())
    plan.add(edits)
    if ask:
        plan.confirm()
    elif show and plan.writes:
        plan.show()
    plan.carry_out("write")
    return plan.paths
