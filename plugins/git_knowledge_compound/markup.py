"""Finds the sections, paragraphs and labels of ADRs and of our own files, however people spell them."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, TypeVar

from git_knowledge.api import (
    Heading,
    KnowledgeError,
    MarkdownDocument,
    blocks,
    markdown_prose,
    marker,
    one_line,
)
from git_knowledge_compound.words import LEADS_ON
from git_knowledge_compound.wrapping import unwrap

_NUMBERING = r"^\W*(?:part )?(?:\d+[a-z]?(?:\.\d+)*[.:)]? )?\W*"
# A formatter joins the lines of a record's labels.
_NEXT_BOLD_LABEL = r" \*\*[A-Za-z][A-Za-z ]{1,30}(?::\*\*|\*\*:)"
_UNSEEN = r"(?:\x1b\[[\d;]*m|[\u200b\ufeff])*"
_OUR_COMMENT = r"\s*<!-- (?:git-knowledge|from ADR|from commit): "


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
    """The value of a line such as `**Status:** accepted`. It starts at `column`, once `lines[line:end]` are joined."""

    value: str
    line: int
    end: int
    column: int


_Block = TypeVar("_Block", Heading, Paragraph)


@lru_cache(maxsize=16)
def _paragraphs(text: str) -> list[Paragraph]:
    found: list[Paragraph] = []
    for block in blocks(text):
        if block.kind == "paragraph":
            found.append(Paragraph(one_line(block.text), block.start, block.end, block.depth))
        elif block.kind == "html" and found and found[-1].end == block.start and re.match(_OUR_COMMENT, block.text):
            # A formatter has wrapped the line, and a comment that starts a line ends a paragraph.
            found[-1] = found[-1]._replace(markdown=one_line(f"{found[-1].markdown} {block.text}"), end=block.end)
    return found


def _within(blocks: list[_Block], section: Heading) -> list[_Block]:
    first, last = (bisect_left(blocks, line, key=lambda block: block.start) for line in (section.body, section.end))
    return blocks[first:last]


class LabelledDocument(MarkdownDocument):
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

    def paragraphs(self, section: Heading | None) -> list[Paragraph]:
        return _within(_paragraphs(self.text), section) if section else []

    def label(self, name: str, within: Heading | None = None) -> Label | None:
        """The first `NAME: value`, plain, bold, quoted, listed or as a heading, or one of several on a line."""
        opening = rf"(?:^{_UNSEEN}|[·|]|(?={_NEXT_BOLD_LABEL}))[\s>#*_+-]{{0,20}}"
        pattern = re.compile(rf"{opening}{name}[*_ ]{{0,9}}:[*_]{{0,3}}[ \t]*", re.IGNORECASE)
        for span, line in self.unwrapped(within):
            if match := pattern.search(line := line.replace("\xa0", " ")):
                return Label(_before_next_label(line[match.end() :]), span.start, span.stop, match.end())
        return None

    def unwrapped(self, section: Heading | None = None) -> Iterator[tuple[range, str]]:
        """The visible lines, each with those that its labels were wrapped onto."""
        section, end = section or self.whole, 0
        for number, _ in self.visible(section):
            if number >= end:
                line, end = unwrap(self.lines, number, section.end)
                yield range(number, end), line

    def value(self, name: str, within: Heading | None = None) -> str:
        label = self.label(name, within)
        return label.value if label else ""

    def revalue(self, label: Label, old: str, new: str) -> bool:
        """Replaces the first match for a pattern in a label's value, and tells whether there was one."""
        value, found = re.subn(old, lambda _: new, label.value, count=1, flags=re.IGNORECASE)
        if value != label.value:
            line, _ = unwrap(self.lines, label.line, label.end)
            head, rest = line[: label.column], line[label.column + len(label.value) :]
            head += " " * (not label.value and not head[-1].isspace())
            self.lines[label.line : label.end] = [head + value + " " * rest.startswith("**") + rest]
        return bool(found)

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


def first_labelled(line: str) -> str:
    """A line up to a second label, if that is bold."""
    name, colon, rest = line.partition(":")
    return name + colon + re.split(_NEXT_BOLD_LABEL, rest, maxsplit=1)[0]


def _before_next_label(text: str) -> str:
    return re.split(f" · |{_NEXT_BOLD_LABEL}", f" {text}", maxsplit=1)[0][1:].rstrip()


def with_list(item: Paragraph, paragraphs: Sequence[Paragraph]) -> str:
    """A paragraph's text and, if its sentence goes on in a list, that list's items."""
    if not re.search(LEADS_ON, item.text):
        return item.text
    inside = list(takewhile(lambda other: other.depth > item.depth, paragraphs[paragraphs.index(item) + 1 :]))
    points = [with_list(other, inside).rstrip(".,;") for other in inside if other.depth == item.depth + 1]
    return f"{item.text} {'; '.join(points)}." if points else item.text


def comment(capture_id: str) -> str:
    return f"<!-- {marker(capture_id)} -->"


def commented_id(line: str) -> str | None:
    """The capture whose marker ends a line. One that a statement merely quotes does not."""
    match = re.search(r"<!--\sgit-knowledge:\s([0-9a-f]{12})\b[\w\s]*-->\s*$", line)
    return match[1] if match else None


def table_rows(document: LabelledDocument, section: Heading | None) -> list[list[str]]:
    """The cells of the first table in a section, less its header."""
    rows: list[list[str]] = []
    for _, line in document.visible(section) if section else ():
        if line.lstrip().startswith("|"):
            rows.append([cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))])
        elif rows:
            break
    return rows[2:]
