"""Adds lines to a Markdown document, and leaves every line that is there as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from git_knowledge.errors import KnowledgeError
from git_knowledge.text.markdown import Block, Heading, blocks, front_matter_end, headings, list_marker

_BULLETS = ("- ", "* ", "+ ")
#: Opens HTML that blank lines do not end.
_LONG_HTML = r"<!--(?!.*-->)|<\?|<!\[|<(?i:pre|script|style|textarea)\b"
_headings = lru_cache(maxsize=16)(headings)


@lru_cache(maxsize=16)
def _hiding_blocks(text: str) -> dict[int, Block]:
    """The fence or long comment that each line is in. Most files have none, and need no parsing."""
    found = blocks(text) if re.search(f"```|~~~|{_LONG_HTML}", text) else []
    hiding = (
        it for it in found if it.kind == "fence" or (it.kind == "html" and re.match(_LONG_HTML, it.text.lstrip()))
    )
    return {number: block for block in hiding for number in range(block.start, block.end)}


class MarkdownDocument:
    """A document that is read by its structure and edited through `lines`, which count from 0. Errors name `path`."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.removesuffix("\n").split("\n") if text else []
        self._ending = "\n" if text.endswith("\n") or not text else ""
        self._joined = (list(self.lines), text)

    @property
    def text(self) -> str:
        """The lines as one text. They are joined only after a change, since every look at the structure asks for it."""
        if self._joined[0] != self.lines:
            self._joined = (list(self.lines), "\n".join(self.lines) + self._ending if self.lines else "")
        return self._joined[1]

    def outline(self) -> list[Heading]:
        """The headings, in order."""
        try:
            return _headings(self.text)
        except KnowledgeError as error:
            raise KnowledgeError(f"{self.path}: {error}", error.hint) from None

    @property
    def title(self) -> Heading | None:
        """The first heading, if it is of level 1."""
        return next((heading for heading in self.outline()[:1] if heading.level == 1), None)

    @property
    def whole(self) -> Heading:
        """The document as one section."""
        return Heading(level=0, title="", start=0, body=0, end=len(self.lines))

    def opening(self, section: Heading) -> Heading:
        """A section without its subsections."""
        inner = (heading.start for heading in self.outline() if section.body <= heading.start < section.end)
        return replace(section, end=next(inner, section.end))

    def visible(self, section: Heading | None = None) -> Iterator[tuple[int, str]]:
        """The numbered lines that are neither code nor commented out."""
        section, hidden = section or self.whole, _hiding_blocks(self.text)
        return ((n, self.lines[n]) for n in range(section.body, section.end) if n not in hidden)

    def fenced_lines(self) -> dict[int, range]:
        """For each line of a closed code fence, all the lines of that fence."""
        fences = (it for number, it in _hiding_blocks(self.text).items() if number == it.start and it.kind == "fence")
        closed = (range(it.start, it.end) for it in fences if it.text.count("\n") == it.end - it.start - 2)
        return {number: fence for fence in closed for number in fence}

    def item_end(self, start: int) -> int:
        """The line after the text of the list item at `start`, which a formatter may have wrapped."""
        below = (self.lines[number] for number in range(start + 1, len(self.lines)))
        wrapped = takewhile(lambda line: line[:1].isspace() and line.strip() and not list_marker(line), below)
        return start + 1 + len(list(wrapped))

    def append(self, section: Heading, lines: Sequence[str]) -> None:
        """Adds lines after a section's text, but before the blank lines and any rule that end it."""
        place, first = section.end, max(section.body, front_matter_end(self.text))
        while place > first and re.fullmatch(r"|---|_{3,}", last := self.lines[place - 1].strip()):
            if last and any(heading.body == place for heading in self.outline()):
                break  # It underlines a heading.
            place -= 1
        self.insert(place, lines)

    def insert(self, place: int, lines: Sequence[str], *, check: bool = True) -> None:
        """Adds lines above line number `place`, set off by blank lines. List items join a list just above them.

        With `check`, it raises if an unclosed fence or comment would swallow them.
        """
        before = [""] if place and self.lines[place - 1].strip() and not self._joins_list(place, lines) else []
        after = [""] if place < len(self.lines) and self.lines[place].strip() else []
        self.lines[place:place] = [*before, *lines, *after]
        if check and (block := _hiding_blocks(self.text).get(place + len(before))) and block.start < place:
            what = "code fence" if block.kind == "fence" else "comment"
            raise KnowledgeError(f"{self.path}:{block.start + 1} opens a {what} that is never closed", "close it")

    def _joins_list(self, place: int, lines: Sequence[str]) -> bool:
        bullet = lines[0][:2]
        if bullet not in _BULLETS or not all(line.lstrip().startswith(bullet) for line in lines):
            return False
        above = next((line for line in reversed(self.lines[:place]) if not line.startswith(" ")), "")
        return above.startswith(bullet) and place - 1 not in self.fenced_lines()
