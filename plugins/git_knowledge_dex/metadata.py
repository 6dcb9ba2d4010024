"""Reads and rewrites a labelled value, such as `Tags: a, b`, in the style that its document has it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from git_knowledge.api import blocks, plain_markdown, yaml_string, yaml_text

METADATA = ("date", "tags", "scope", "environment", "status", "moved")
LABEL = re.compile(r"(?:[-*>] +)?[*_]{0,2}([A-Za-z][A-Za-z -]{1,24}?)[*_]{0,2} ?:[*_]{0,2}(?:[ \t]+|$)")
_JOINED = re.compile(rf"\S +[*_]{{0,2}}(?:{'|'.join(map(str.capitalize, METADATA))})[*_]{{0,2}}:")
_NEXT_LABEL = re.compile(r" +(?=(?:[A-Z][a-z]+:|(?:\*\*|__)[A-Z][\w -]{1,24}(?::[*_]{2}|[*_]{2}:))(?: |$))")
_ITEM = re.compile(r"[ \t]*[-*+] +")
_NEEDS_QUOTES = re.compile(r": | #|:$|^[^\w(]")


class Field(NamedTuple):
    #: What stands before the value, such as "**Tags:** ".
    label: str
    first: str
    #: The lines that the value goes on in.
    more: tuple[str, ...]
    is_yaml: bool

    @property
    def value(self) -> str:
        if self._bullet:
            return ", ".join(plain_markdown(_ITEM.sub("", line, 1)) for line in self.more)
        text = plain_markdown(" ".join([self.first, *self.more]))
        return yaml_text(text) if self.is_yaml else text

    def rewritten(self, markdown: str) -> list[str]:
        if self._bullet:
            return [self.label, *(f"{self._bullet}{item}" for item in markdown.split(", "))]
        if self.is_yaml and self.value.startswith("["):
            markdown = f"[{markdown}]"
        elif self.is_yaml and _NEEDS_QUOTES.search(markdown):
            markdown = yaml_string(markdown, quote="'")
        return [f"{self.label}{' ' * (not self.label[-1].isspace())}{markdown}"]

    @property
    def _bullet(self) -> str:
        """What starts each item, if the value is a list below the label."""
        item = _ITEM.match(self.more[0]) if self.more and not self.first else None
        return item[0] if item else ""


def read_field(lines: Sequence[str], number: int, *, is_yaml: bool) -> tuple[str, Field] | None:
    """The metadata that starts at a line, and its name."""
    label = LABEL.match(lines[number])
    if not label or (name := label[1].lower()) not in METADATA or (is_yaml and not label[0][0].isalpha()):
        return None
    first, below = lines[number][label.end() :], (lines[at] for at in range(number + 1, len(lines)))
    if is_yaml:
        more = tuple(takewhile(lambda line: line.strip() and line.startswith((" ", "- ", "]")), below))
    elif name == "tags" and not first:
        more = tuple(takewhile(lambda line: _ITEM.match(line) and not LABEL.match(line), below))
    else:
        more = ()
    return name, Field(label[0], first, more, is_yaml)


def unjoined(text: str) -> tuple[list[str], range]:
    """A document's lines with one for each label, and the lines of the text in which a formatter had joined those."""
    lines = text.split("\n")
    head = text.partition("\n## ")[0]
    for block in blocks(head) if _JOINED.search(head) else ():
        first, joined = lines[block.start], " ".join(block.text.split("\n"))
        if block.kind == "paragraph" and not block.depth and LABEL.match(first) and _JOINED.search(block.text):
            quote = "> " * first.startswith(">")
            lines[block.start : block.end] = [quote + line for line in _NEXT_LABEL.split(joined)]
            return lines, range(block.start, block.end)
    return lines, range(0)
