"""What a watcher reports, and what it may know of the project."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from git_knowledge.api import Files, KnowledgeError, ToolCall, Turn, is_off_limits
from git_knowledge_dex.discovery import discover
from git_knowledge_dex.document_set import DocumentSet

WRONG_TOOL = "wrong tool usage"
DISCOVERY = "inefficient discovery"
SHORTCUT = "missed shortcut"
REDISCOVERY = "rediscovering known info"
ASSUMPTION = "incorrect assumption"
CONFIRMATION = "unnecessary confirmation loop"
BROAD_SCOPE = "over-broad scope"

MISSING_RULE = "missing rule"
MISSING_KNOWLEDGE = "missing knowledge"
MISSING_APPROACH = "missing approach"
SKILL_GAP = "skill gap"

_COSTLY_CALLS, _COSTLY_SECONDS = 2, 180
Event = Turn | ToolCall


@dataclass(frozen=True, kw_only=True)
class Waste:
    category: str
    root_cause: str
    #: What should have happened, as a directive.
    fix: str
    happened: str
    why: str
    #: The event that ended it.
    event: Event
    #: What the user said, or the command that worked. The gate merges other plugins' view of it by this.
    passage: str = ""


class Watcher(Protocol):
    def see(self, event: Event) -> Iterator[Waste]:
        """Takes the next event, and reports any waste that is costly, likely to recur, and ends with it."""


def is_costly(wasted: Sequence[Event], end: Event) -> bool:
    if len(wasted) >= _COSTLY_CALLS:
        return True
    start = wasted[0].time if wasted else None
    return bool(start and end.time and (end.time - start).total_seconds() >= _COSTLY_SECONDS)


class Surroundings:
    """The project as it is now. A fix that names a file which is no longer there would not be needed again."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files = files
        self._folder = folder.replace("\\", "/").rstrip("/")

    def relative(self, path: str) -> str | None:
        """A path from the conversation as one from the top of the project, or None if it lies outside."""
        path = posixpath.normpath(path.replace("\\", "/").removeprefix(f"{self._folder}/" if self._folder else ""))
        if path == self._folder:
            return "."
        return None if path.startswith(("/", "..", "~", "$")) or ":" in path else path

    def exists(self, path: str) -> bool:
        return self._files.exists(path)

    def text(self, path: str) -> str:
        try:
            return "" if is_off_limits(path) else self._files.read(path) or ""
        except KnowledgeError:
            return ""

    def documented(self, command: str) -> str | None:
        """The instructions file or the document that gives a command."""
        return next((path for path, text in self._knowledge.items() if command in text), None)

    @cached_property
    def _knowledge(self) -> dict[str, str]:
        instructions = discover(self._files).instructions
        written = DocumentSet(self._files).texts
        return {instructions: self.text(instructions), **written}
