"""Refuses Markdown that would take long to parse, or that would be misread."""

from __future__ import annotations

import re

from git_knowledge.api import Files, KnowledgeError
from git_knowledge_dex.markup import fenced_lines

_MOST_CHARACTERS, _MOST_LINES = 1_000_000, 20_000
#: The parser gives up below this depth, and sees no heading from there on.
_DEEPEST = 9
_CONTAINER = re.compile(r"[ \t]*(>|(?:[-*+]|\d{1,9}[.)])(?= ))")
_FAR_IN = re.compile(rf"(?m)^[-*+>.)\d \t]{{{_DEEPEST}}}")


def read_markdown(files: Files, path: str) -> str:
    """A file's text, or "" if there is no such file."""
    text = files.read(path) or ""
    if len(text) > _MOST_CHARACTERS:
        raise KnowledgeError(f"{path} has more than {_MOST_CHARACTERS:,} characters", "split it")
    if text.count("\n") > _MOST_LINES:
        raise KnowledgeError(f"{path} has more than {_MOST_LINES:,} lines", "split it")
    if _FAR_IN.search(text) and (number := _too_deep_at(text.split("\n"))):
        raise KnowledgeError(f"{path}:{number} nests lists or quotes more than {_DEEPEST} deep", "flatten them")
    return text


def require_no_conflict(path: str, text: str) -> None:
    lines = text.split("\n") if "<<<<<<< " in text else []
    code = fenced_lines(lines)
    for number, line in enumerate(lines):
        if line.startswith("<<<<<<< ") and number not in code:
            raise KnowledgeError(f"{path} has a merge conflict at line {number + 1}", "resolve it first")


def _too_deep_at(lines: list[str]) -> int | None:
    code = fenced_lines(lines)
    columns: list[int] = []
    for number, line in enumerate(lines):
        # A line of nothing but hyphens or stars is a ruler.
        rest = "" if number in code or not line.strip("-* ") else line.expandtabs(4)
        at = 0
        while mark := _CONTAINER.match(rest, at):
            columns = [*(column for column in columns if column < mark.start(1)), mark.start(1)]
            if len(columns) > _DEEPEST:
                return number + 1
            at = mark.end()
    return None
