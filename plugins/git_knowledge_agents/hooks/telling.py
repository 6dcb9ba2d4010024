"""Chooses what one agent has yet to be told: about the project, some files, a task, or an edit that it made."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from git_knowledge.api import (
    FUNCTION_WORDS,
    LINES,
    PROJECT,
    Evidence,
    KnowledgeError,
    Project,
    Verification,
    Wording,
    decode_text,
    one_line,
    redact,
    stem,
)
from git_knowledge_agents.hooks.loaded import Loaded
from git_knowledge_agents.hooks.told import Told
from git_knowledge_agents.reader import Reader
from git_knowledge_agents.settings import BUDGET

# Claude Code takes 10,000 characters, and a token is reckoned at 3.5 or fewer.
_LARGEST_BUDGET = 2_500
_BYTES_PER_TOKEN = 3
_ALL_RULES = 50_000
# A prompt brings at most so many captures, each of which shares so many of its words.
_MOST_FOR_A_TASK, _SHARED_WORDS, _MOST_WORDS = 3, 2, 40
_STARTED = "started"


class Teller:
    """A method that returns lines of text notes what they hold as told."""

    def __init__(self, project: Project, agent: str, told: Told) -> None:
        self._project, self._agent, self._told = project, agent, told
        self._reader = Reader(project)
        self._room = min(project.setting(BUDGET), _LARGEST_BUDGET)
        self._known: dict[str, list[Verification]] = {}
        self._lines: dict[str, list[str]] = {}

    def rules(self) -> str:
        if _STARTED in self._told:
            return ""
        self._told.add(_STARTED)
        briefing = self._reader.context([], self._room)
        if not all(self._is_new(capture.id) for capture in briefing.captures):
            every = self._reader.context([], _ALL_RULES).captures
            briefing = self._reader.context([], self._room, {item.id for item in every if self._is_new(item.id)})
        return self._spend(briefing.text, [item.id for item in briefing.captures]) + self._from_files([])

    def about(self, paths: Sequence[str], places: Sequence[str]) -> str:
        """What is nearest to the lines at hand goes first, and what they say themselves counts as told."""
        known = (item for path in paths for item in self._why(path))
        new = {item.capture.id for item in known if self._is_new(item.capture.id, warning=_is_doubtful(item))}
        if not new:
            return self._from_files(paths)
        briefing = self._reader.context(places, self._room, new)
        self._told.add(*(f"capture {capture}" for capture in briefing.in_sight))
        return self._spend(briefing.text, [item.id for item in briefing.captures]) + self._from_files(paths)

    def known_about(self, paths: Sequence[str]) -> list[str]:
        """The ids of all that concerns some files, told or not."""
        unfetched = self._project.unfetched(paths) if paths else []
        ids = [item.capture.id for path in paths for item in self._why(path)]
        return ids + [holding.capture or "" for holding in unfetched]

    def unread_rule_files(self, paths: Sequence[str]) -> str:
        """Names the agent's own rule files that it has not loaded, because it never read the file that it edits."""
        unread = [path for path in paths if f"file {path!r}" not in self._told]
        holders = {found.path for found in map(self._loaded.holder, self.known_about(unread)) if found and found.scoped}
        names = sorted(name for name in holders if f"rules {name!r}" not in self._told)
        self._told.add(*(f"rules {name!r}" for name in names))
        return "".join(f"Read {one_line(name)}, which has rules for this file.\n" for name in names)

    def for_task(self, prompt: str) -> str:
        words = _words(prompt)
        if len(words) < _SHARED_WORDS:
            return ""
        found = self._reader.search(" ".join(list(words.values())[:_MOST_WORDS]), (), (), 4 * _MOST_FOR_A_TASK)
        fitting = [
            item
            for item in found
            if item.citation != "gone"
            and self._is_new(item.capture.id)
            and len(words.keys() & _words(item.capture.statement)) >= _SHARED_WORDS
        ]
        lines = {item.capture.id: _verified_line(item) for item in fitting[:_MOST_FOR_A_TASK]}
        return self._within_budget("About this task:", lines)

    def guards_lines(self, paths: Sequence[str]) -> bool:
        return any(place.path == path for path in paths for item in self._why(path) for place in item.present)

    def disturbed(self, paths: Sequence[str]) -> str:
        """The captures whose committed lines the working tree no longer holds."""
        lines = {}
        for path in paths:
            now = ""
            with suppress(KnowledgeError):
                now = _squeezed(self._project.files().read(path) or "")
            before = "".join(self._committed(path))
            for item in self._why(path):
                cited = ("".join(span) for span in self._cited(item, path))
                is_said = f"disturbed {item.capture.id}" in self._told
                if not is_said and any(text and now.count(text) < before.count(text) for text in cited):
                    lines[item.capture.id] = _line(item.capture, [at for at in item.present if at.path == path])
        heading = (
            "Lines that approved knowledge cites have been changed. If it still holds, keep to it. "
            "If not, tell the user, who can retire it:"
        )
        return self._within_budget(heading, lines, "disturbed")

    @cached_property
    def _loaded(self) -> Loaded:
        return Loaded(self._project.files(), self._agent)

    def _is_new(self, capture: str, *, warning: bool = False) -> bool:
        """One that comes with a warning is new even if a rule file has it, since that gives it as true."""
        return f"capture {capture}" not in self._told and (warning or not self._loaded.holder(capture))

    def _why(self, path: str) -> list[Verification]:
        if path not in self._known:
            self._known[path] = self._reader.why(path)
        return self._known[path]

    def _cited(self, item: Verification, path: str) -> list[list[str]]:
        """Each run of committed lines that a capture cites in a file."""
        spans = [place.lines for place in item.present if place.path == path and place.lines]
        return [self._committed(path)[first - 1 : last] for first, last in spans]

    def _committed(self, path: str) -> list[str]:
        if path not in self._lines:
            text = decode_text(self._project.blob(f"HEAD:{path}") or b"")
            self._lines[path] = list(map(_squeezed, text.split("\n")))
        return self._lines[path]

    def _from_files(self, paths: Sequence[str]) -> str:
        held = {holding.capture or "": holding for holding in self._project.unfetched(paths)}
        lines = {key: redact(_line(item, item.evidence)) for key, item in held.items() if self._is_new(key)}
        return self._within_budget("About these paths:" if paths else "Project rules:", lines)

    def _within_budget(self, heading: str, lines: dict[str, str], note: str = "capture") -> str:
        text, ids = f"{heading}\n", []
        for capture, line in lines.items():
            if len(f"{text}{line}".encode()) <= self._room * _BYTES_PER_TOKEN:
                text += line
                ids.append(capture)
        return self._spend(text, ids, note)

    def _spend(self, text: str, ids: Collection[str], note: str = "capture") -> str:
        if not ids:
            return ""
        self._told.add(*(f"{note} {capture}" for capture in ids))
        self._room = max(0, self._room - len(text.encode()) // _BYTES_PER_TOKEN)
        return text


def _squeezed(text: str) -> str:
    """Without spaces, so that indenting or wrapping lines does not count as changing them."""
    return "".join(text.split())


def _words(text: str) -> dict[str, str]:
    """The words that say what a text is about, by their stems."""
    return {stem(word): word for word in re.findall(r"[^\W_]{3,}", text.lower()) if word not in FUNCTION_WORDS}


def _is_doubtful(item: Verification) -> bool:
    return item.citation == "changed" or item.capture.status == "stale"


def _verified_line(item: Verification) -> str:
    return _line(item.capture, item.present, " [may be outdated; check]" if _is_doubtful(item) else "")


def _line(wording: Wording, cited: Iterable[Evidence], warning: str = "") -> str:
    places = [] if wording.scope in ("", LINES, PROJECT) else [wording.scope]
    places += [item.place for item in cited if item.path][:1]
    where = f" ({', '.join(places)})" if places else ""
    return one_line(f"- {wording.kind or 'rule'}{warning}: {wording.statement}{where}") + "\n"
