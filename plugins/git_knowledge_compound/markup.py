"""A Markdown document that is read by its structure and edited by its lines."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from git_knowledge.api import (
    Heading,
    KnowledgeError,
    blocks,
    headings,
    markdown_prose,
    marker,
    one_line,
)

_NUMBERING = r"^\W*(?:part )?(?:\d+[a-z]?(?:\.\d+)*[.:)]? )?\W*"


class Paragraph(NamedTuple):
    """A paragraph, which may be a list item's text. It is `lines[start:end]`."""

    markdown: str
    start: int
    end: int
    #: How many lists it is inside.
    depth: int

    @property
    def text(self) -> str:
        return markdown_prose(self.markdown)


class Label(NamedTuple):
    """The value of a line such as `**Status:** accepted`, which starts at `column` of line number `line`."""

    value: str
    line: int
    column: int


_Block = TypeVar("_Block", Heading, Paragraph)
_headings = lru_cache(maxsize=16)(headings)


@lru_cache(maxsize=16)
def _paragraphs(text: str) -> list[Paragraph]:
    found = (block for block in blocks(text) if block.kind == "paragraph")
    return [Paragraph(one_line(block.text), block.start, block.end, block.depth) for block in found]


@lru_cache(maxsize=16)
def _hidden(text: str) -> frozenset[int]:
    """The numbers of the lines in fences, and in comments of several lines. Most of our files need no parsing."""
    if not re.search(r"```|~~~|<!--(?!.*-->)", text):
        return frozenset()
    hiding = (
        block
        for block in blocks(text)
        if block.kind == "fence" or (block.kind == "html" and re.match(r" *<!--(?!.*-->)", block.text))
    )
    return frozenset(number for block in hiding for number in range(block.start, block.end))


def _within(blocks: list[_Block], section: Heading) -> list[_Block]:
    first, last = (bisect_left(blocks, line, key=lambda block: block.start) for line in (section.body, section.end))
    return blocks[first:last]


class Document:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.removesuffix("\n").split("\n") if text else []
        self._ending = "\n" if text.endswith("\n") or not text else ""
        self._joined = (list(self.lines), text)

    @property
    def text(self) -> str:
        """Joined only after a change, since every look at the structure asks for it."""
        if self._joined[0] != self.lines:
            self._joined = (list(self.lines), "\n".join(self.lines) + self._ending if self.lines else "")
        return self._joined[1]

    def outline(self) -> list[Heading]:
        try:
            return _headings(self.text)
        except KnowledgeError as error:
            raise KnowledgeError(f"{self.path}: {error}", error.hint) from None

    @property
    def whole(self) -> Heading:
        return Heading(level=0, title="", start=0, body=0, end=len(self.lines))

    def sections(self, name: str = "", within: Heading | None = None) -> list[Heading]:
        """Those whose titles start with a match for the pattern, in any case and after any numbering."""
        return [
            heading
            for heading in _within(self.outline(), within or self.whole)
            if re.match(name, re.sub(_NUMBERING, "", heading.title, flags=re.IGNORECASE), re.IGNORECASE)
        ]

    def section(self, name: str, within: Heading | None = None) -> Heading | None:
        """The first of the highest level. The document's own title does not count."""
        title = self.title
        found = [heading for heading in self.sections(name, within) if heading != title]
        return min(found, key=lambda heading: heading.level, default=None)

    @property
    def title(self) -> Heading | None:
        return next((heading for heading in self.outline()[:1] if heading.level == 1), None)

    def opening(self, section: Heading) -> Heading:
        """A section without its subsections."""
        return replace(section, end=next((inner.start for inner in self.sections(within=section)), section.end))

    def paragraphs(self, section: Heading | None) -> list[Paragraph]:
        return _within(_paragraphs(self.text), section) if section else []

    def visible(self, section: Heading | None = None) -> Iterator[tuple[int, str]]:
        """The numbered lines that are neither code nor commented out."""
        section, hidden = section or self.whole, _hidden(self.text)
        return ((n, self.lines[n]) for n in range(section.body, section.end) if n not in hidden)

    def label(self, name: str, within: Heading | None = None) -> Label | None:
        """The first `NAME: value`, plain, bold, quoted, listed or as a heading, or after a separating dot or bar."""
        pattern = re.compile(rf"(?:^|[·|])[\s>#*_+-]{{0,20}}{name}[*_ ]{{0,9}}:[*_]{{0,3}}[ \t]*", re.IGNORECASE)
        for number, line in self.visible(within):
            if match := pattern.search(line):
                return Label(line[match.end() :].split(" · ")[0].rstrip(), number, match.end())
        return None

    def value(self, name: str, within: Heading | None = None) -> str:
        label = self.label(name, within)
        return label.value if label else ""

    def revalue(self, label: Label, old: str, new: str) -> bool:
        """Replaces the first match for a pattern in a label's value, and tells whether there was one."""
        value, found = re.subn(old, lambda _: new, label.value, count=1, flags=re.IGNORECASE)
        line = self.lines[label.line]
        self.lines[label.line] = line[: label.column] + value + line[label.column + len(label.value) :]
        return bool(found)

    def append(self, section: Heading, lines: Sequence[str]) -> None:
        """Adds lines after a section's text, but before a rule that ends it. One-line items join a list."""
        place = section.end
        while place > section.body and self.lines[place - 1].strip() in ("", "---"):
            place -= 1
        last = self.lines[place - 1] if place else ""
        joins = len(lines) == 1 and lines[0][:2] == last[:2] in ("- ", "* ", "+ ")
        before = [""] if last.strip() and not joins else []
        after = [""] if place < len(self.lines) and self.lines[place].strip() else []
        self._insert(place, [*before, *lines, *after], len(before))

    def extend(self, lines: Sequence[str]) -> None:
        """Adds lines at the very end, after a blank one."""
        before = [""] if self.lines and self.lines[-1].strip() else []
        self._insert(len(self.lines), [*before, *lines], len(before))

    def _insert(self, place: int, lines: Sequence[str], blank: int) -> None:
        self.lines[place:place] = lines
        if place + blank in _hidden(self.text):
            opening = next(block for block in blocks(self.text) if block.start <= place + blank < block.end)
            what = "code fence" if opening.kind == "fence" else "comment"
            raise KnowledgeError(f"{self.path}:{opening.start + 1} opens a {what} that is never closed", "close it")

    def require(self, name: str, title: str, within: Heading | None = None) -> Heading:
        """The section that matches a pattern, which is added with this title if there is none."""
        if found := self.section(name, within):
            return found
        parent = within or self.whole
        lines = [f"{'#' * max(parent.level + 1, 2)} {title}"]
        before = len(self.lines)
        self.append(parent, lines)
        added = self.section(name, replace(parent, end=parent.end + len(self.lines) - before))
        if added is None:
            raise KnowledgeError(f"cannot add the section {title} to {self.path}", "add its heading by hand")
        return added

    def bullet(self, section: Heading) -> str:
        """The list marker that a section uses."""
        return next((line[:2] for _, line in self.visible(section) if line[:2] in ("- ", "* ", "+ ")), "- ")


def comment(capture_id: str) -> str:
    return f"<!-- {marker(capture_id)} -->"


def commented_id(line: str) -> str | None:
    """The capture whose marker ends a line. One that a statement merely quotes does not."""
    match = re.search(r"<!-- git-knowledge: ([0-9a-f]{12})\b[\w ]*-->\s*$", line)
    return match[1] if match else None


def table_rows(document: Document, section: Heading | None) -> list[list[str]]:
    """The cells of the first table in a section, less its header."""
    rows: list[list[str]] = []
    for _, line in document.visible(section) if section else ():
        if line.lstrip().startswith("|"):
            rows.append([cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))])
        elif rows:
            break
    return rows[2:]
