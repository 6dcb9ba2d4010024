"""Plans each agent's rule files."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import partial

from git_knowledge.api import (
    Edit,
    Entry,
    Files,
    Filter,
    KnowledgeError,
    Project,
    count,
    decode_text,
    is_generated,
    marked_ids,
)
from git_knowledge_rules.clients import CODEX, Client, seen, served
from git_knowledge_rules.lines import Rule, rule_for
from git_knowledge_rules.places import area, has_rule
from git_knowledge_rules.reading import is_conflicted, paths_of, read_file
from git_knowledge_rules.rule_file import RuleFile


def plan(project: Project, files: Files, entries: Sequence[Entry]) -> list[Edit]:
    """An agent whose files cannot be used is passed over with a warning, so that the others get their rules."""
    disputed = {capture.id for capture in project.captures(Filter(statuses=("disputed",), applying=True))}
    # Where there is not room for all, what holds everywhere comes first.
    entries = sorted(entries, key=lambda entry: bool(rule_for(entry.capture).places))
    edits: list[Edit] = []
    for client in served(project, files) or seen(files) or [CODEX]:
        try:
            edits += list(_Planner(project, files, client).plan(entries, disputed))
        except KnowledgeError as error:
            project.console.warn(f"no rules are written to {client.home}: {error}")
    return edits


class _Planner:
    def __init__(self, project: Project, files: Files, client: Client) -> None:
        self._project, self._files, self._client = project, files, client
        self._open = {
            path: read_file(client, files, path, partial(self._base, path)) for path in paths_of(client, files)
        }
        self._before = {path: file.rules for path, file in self._open.items()}
        self._left_out: Counter[tuple[str, str]] = Counter()

    def plan(self, entries: Sequence[Entry], disputed: Collection[str]) -> Iterator[Edit]:
        written: dict[str, list[tuple[RuleFile, Rule]]] = {}
        for file in self._open.values():
            for rule in file.rules:
                written.setdefault(rule.capture, []).append((file, rule))
        live = {entry.capture.id: entry for entry in entries if _is_live(entry)}
        for capture_id in {*disputed, *(entry.capture.id for entry in entries)} - live.keys():
            for file, rule in written.get(capture_id, ()):
                file.remove(rule)
        for capture_id, entry in live.items():
            for file, rule in written.get(capture_id, ()):
                self._update(entry, file, rule)
        for capture_id, entry in live.items():
            if capture_id not in written:
                self._add(rule_for(entry.capture))
        for (path, limit), number in self._left_out.items():
            self._project.console.warn(f"{path} has no room for {count(number, 'more rule')}: {limit}")
        return self._edits()

    def _base(self, path: str) -> str:
        """The file that both sides of a conflict started from, which git's index has until that is resolved."""
        return decode_text(self._project.blob(f":1:{self._files.real_path(path)}") or b"")

    def _file_for(self, rule: Rule) -> RuleFile:
        path = self._client.path(area(rule.places))
        if path not in self._open:
            self._open[path] = read_file(self._client, self._files, path)
        return self._open[path]

    def _update(self, entry: Entry, file: RuleFile, old: Rule) -> None:
        new = rule_for(entry.capture)
        is_same = (old.places, old.statement) == (new.places, new.statement)
        if is_same and not old.by_hand:
            return
        is_earlier_wording = (
            entry.holding and not entry.edited and entry.holding.statement == old.statement != new.statement
        )
        if old.by_hand and not is_same and not is_earlier_wording:
            return
        file.remove(old)
        if new not in self._file_for(new).rules:
            self._file_for(new).add(new)

    def _add(self, rule: Rule) -> None:
        file = self._file_for(rule)
        # dex may have promoted it into AGENTS.md.
        if self._client is CODEX and rule.capture in marked_ids(file.text):
            return
        file.add(rule)
        if limit := file.excess():
            file.remove(rule)
            self._left_out[file.path, limit] += 1

    def _edits(self) -> Iterator[Edit]:
        console, changed = self._project.console, []
        for path, file in self._open.items():
            text = self._files.read(path) or ""
            conflicted = is_conflicted(path, text)
            if file.rules == self._before.get(path, []) and not conflicted:
                continue
            if self._client is CODEX and is_generated(text):
                raise KnowledgeError("it says that it is generated, so they would be lost")
            if conflicted:
                console.note(f"`apply` settles the conflict in {path}; then `git add` it.")
            if limit := file.excess():
                console.warn(f"{path} is over its limit: {limit}")
            changed.append(self._files.real_path(path))
            yield Edit(path, None if file.is_empty else file.text)
        if changed and self._project.root and self._project.ignored(changed):
            if self._client is CODEX:
                raise KnowledgeError("git ignores it, so they would be lost")
            console.warn(f"git ignores {self._client.folder}, so nobody else will get these rules")


def _is_live(entry: Entry) -> bool:
    return entry.capture.status == "approved" and has_rule(entry.capture)
