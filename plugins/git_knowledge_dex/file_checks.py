"""Refuses Markdown that would take long to parse, or that would be misread."""

from __future__ import annotations

import re

from git_knowledge.api import Files, KnowledgeError, MarkdownDocument, first_conflict

_MOST_CHARACTERS, _MOST_LINES = 1_000_000, 20_000
#: Only a line that starts so far in can be nested too deep for the parser.
_FAR_IN = re.compile(r"(?m)^[-*+>.)\d \t]{25}")


def read_markdown(files: Files, path: str) -> str:
    """A file's text, or "" if there is no such file."""
    text = files.read(path) or ""
    if len(text) > _MOST_CHARACTERS:
        raise KnowledgeError(f"{path} has more than {_MOST_CHARACTERS:,} characters", "split it")
    if text.count("\n") > _MOST_LINES:
        raise KnowledgeError(f"{path} has more than {_MOST_LINES:,} lines", "split it")
    if _FAR_IN.search(text):
        MarkdownDocument(path, text).outline()
    return text


def require_no_conflict(path: str, text: str) -> None:
    if "<<<<<<<" in text and (line := first_conflict(text, MarkdownDocument(path, text).fenced_lines())) is not None:
        raise KnowledgeError(
            f"{path} has a merge conflict at line {line + 1}",
            "resolve it by hand, and then run `git knowledge apply`",
        )
