"""Cited code as a document shows it: a bare `path:line` reference, and an excerpt below it."""

from __future__ import annotations

import posixpath
import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from git_knowledge.api import Capture, Evidence, inert_markdown, letters, plain_markdown
from git_knowledge_dex.discovery import OWN_PATHS
from git_knowledge_dex.markup import fence, fenced_lines
from git_knowledge_dex.stamp import Stamp

_MOST_CITATIONS, _MOST_LINES = 3, 15
#: The reference, the two lines of the fence, and a blank line before each.
_FRAME = 5
# Chinese and Japanese put no space before a path, so there it starts at the last change of script.
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"
_REFERENCE = re.compile(
    rf"(?:(?<![\w./:@-])|(?<={_UNSPACED})(?=[A-Za-z]))(?!\w{{0,100}}{_UNSPACED}[A-Za-z])"
    r"((?:[\w.@+-]{1,100}/){0,20}[\w.-]{1,100})(?::|#L)(\d{1,7})(?:[-–]L?(\d{1,7}))?"
)
_COMMENT = re.compile(r"\s*(?://|/\*|\*/|(?:#+:?|\*|--|;+|%+)(?:\s|$))")
_RUN = 4
_FORMATTED = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue", ".css", ".scss", ".json", ".yaml", ".yml")
_LANGUAGES = {"py": "python", "rs": "rust", "rb": "ruby", "md": "markdown", "h": "c", "kt": "kotlin", "txt": "text"}


class Citation(NamedTuple):
    place: str
    code: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return self.place.rpartition(":")[0]

    @property
    def identity(self) -> str:
        """What stays the same when the lines move, or prettier formats the code inside the document."""
        code = "\n".join(self.code)
        return (re.sub("[,;'\"()]", "", code) if self.path.endswith(_FORMATTED) else code) or self.path

    def is_in(self, stamp: Stamp) -> bool:
        """Whether we wrote it. In some stored files, its code was hashed with all its punctuation."""
        return any(stamp.wrote("citation", text) for text in (self.identity, "\n".join(self.code)) if text)

    def lines(self) -> list[str]:
        extension = posixpath.splitext(self.path)[1][1:].lower()
        language = _LANGUAGES.get(extension, extension if extension.isalnum() else "")
        return [inert_markdown(self.place), *(["", *fence(self.code, language)] if self.code else [])]


def cited_code(capture: Capture) -> list[Evidence]:
    return [item for item in capture.evidence if item.path and item.lines and not item.path.startswith(OWN_PATHS)]


def citations_for(capture: Capture, room: int) -> list[Citation]:
    """The capture's first few citations, with as much of their code as fits in `room` lines."""
    chosen = list({item.place: item for item in cited_code(capture)}.values())[:_MOST_CITATIONS]
    found = []
    for number, item in enumerate(chosen, 1):
        kept_back = 2 * (len(chosen) - number)
        excerpt = _excerpt(item.quote, capture.statement, max(min(_MOST_LINES, room - _FRAME - kept_back), 0))
        code = textwrap.dedent("\n".join(excerpt)).strip("\n")
        found.append(Citation(item.place, tuple(code.split("\n")) if code else ()))
        room -= len(found[-1].lines()) + 1
    return found


def _excerpt(quote: str, statement: str, most: int) -> list[str]:
    """The quoted lines that fit, less the comment that the statement repeats. Prose that it repeats gives none."""
    lines = [line.rstrip() for line in quote.split("\n")]
    said = letters(statement)
    if letters(quote) in said and 2 * len(letters(quote)) > len(said):
        return []
    repeating = [line for line in lines if _repeats(line, statement)]
    if any(not _COMMENT.match(line) for line in repeating):
        return []
    return [line for line in lines if not (repeating and _COMMENT.match(line))][:most]


def _repeats(line: str, statement: str) -> bool:
    """Whether a line has several of the statement's words in a row."""
    words, said = line.split(), letters(statement)
    runs = (letters("".join(words[start : start + _RUN])) for start in range(len(words) - _RUN + 1))
    is_whole = bool(said and _COMMENT.match(line)) and said in letters(line)
    return is_whole or any(len(run) > 2 * _RUN and run in said for run in runs)


def read_citations(lines: Sequence[str], start: int, end: int) -> Iterator[tuple[range, Citation]]:
    """Whatever has the shape of a citation among some lines, and where it is."""
    closing = {start + span[0]: start + span[-1] for span in fenced_lines(lines[start:end]).values()}
    number = start
    while number < end:
        after = closing.get(number, number) + 1
        if number not in closing and re.search(r":\d+(?:-\d+)?\s*$", lines[number]):
            place = plain_markdown(lines[number])
            below = next((index for index in range(after, end) if lines[index].strip()), end)
            if below in closing:
                yield range(number, closing[below] + 1), Citation(place, tuple(lines[below + 1 : closing[below]]))
            yield range(number, after), Citation(place)
        number = after


def references(text: str) -> list[Evidence]:
    """Every `path:line` in a text, whether or not there is such a file."""
    found = (
        Evidence(path=posixpath.normpath(match[1]), lines=(int(match[2]), int(match[3] or match[2])))
        for match in _REFERENCE.finditer(text)
        if re.search(r"/|\.[A-Za-z]|file$", match[1])
    )
    return list(dict.fromkeys(found))
