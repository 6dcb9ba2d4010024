"""Finds comments and docstrings in source lines, which may be a whole file or only a hunk of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from git_knowledge.api import lazy_pattern
from git_knowledge_history.files import Syntax

_QUOTES = ('"""', "'''")
_DOCSTRING_START = lazy_pattern(r"""(?:@\w*doc )?[rRuU]?("{3}|'{3})""")
_PROSE_LINE = lazy_pattern(r"(?:[A-Za-z][\w'-]*[,.]? ){5}")
_STATEMENT = lazy_pattern(r"(?:def|class|if|elif|for|return|assert|import|from|with|raise) .*[:)\]]$|[\w.]+ = |#")
_DOC_MARKERS = ("///", "//!", "/**", "/*!", "-- |", "#:")


@dataclass(slots=True)
class Comment:
    """A comment's lines without their markers. `first` indexes the lines that were given."""

    first: int
    lines: list[str]
    #: "comment", "doc comment", "docstring" or "trailing comment".
    style: str

    @property
    def last(self) -> int:
        return self.first + len(self.lines) - 1


def comments(lines: Sequence[str], syntax: Syntax, *, from_top: bool) -> Iterator[Comment]:
    """The comments in order. Unless the lines start `from_top` of their file, they may start inside one."""
    openers = tuple(opener for opener, _ in syntax.blocks)
    trailing = f" {syntax.line[0]} " if syntax.line else "\n"
    index = 0
    if lines and not from_top and (opened := _already_open(lines, syntax)):
        yield opened
        index = opened.last + 1
    while index < len(lines):
        line = lines[index].lstrip()
        comment = None
        if line.startswith(openers):
            comment = _block(lines, index, *next(pair for pair in syntax.blocks if line.startswith(pair[0])))
        elif line.startswith(syntax.line):
            comment = _run(lines, index, next(marker for marker in syntax.line if line.startswith(marker)))
        elif syntax.docstrings and ('"""' in line or "'''" in line):
            comment, index = _string(lines, index)
        elif trailing in line:
            comment = _trailing(line, index, trailing)
        if comment:
            yield comment
            index = comment.last
        index += 1


def _run(lines: Sequence[str], first: int, marker: str) -> Comment:
    body = []
    for index in range(first, len(lines)):
        line = lines[index].lstrip()
        if not line.startswith(marker):
            break
        text = line[len(marker) :].lstrip(marker[0] + "!:" if len(marker) < 3 else "")
        body.append("" if line.startswith(("#!", "#[")) else text)
    style = "doc comment" if lines[first].lstrip().startswith(_DOC_MARKERS) else "comment"
    return Comment(first, _dedent(body), style)


def _until(lines: Sequence[str], first: int, opening: str, closer: str) -> list[str]:
    """The text from `opening`, which is the rest of the first line, up to the closer or the last line."""
    body = [opening]
    while closer not in body[-1] and first + len(body) < len(lines):
        body.append(lines[first + len(body)])
    body[-1] = body[-1].partition(closer)[0]
    return body


def _block(lines: Sequence[str], first: int, opener: str, closer: str) -> Comment:
    line = lines[first].lstrip()
    opening, *rest = _until(lines, first, line.removeprefix(opener), closer)
    if all(text.lstrip().startswith("*") for text in rest if text.strip()) or opening.startswith("*"):
        rest = [text.lstrip().lstrip("*") for text in rest]
    style = "doc comment" if line.startswith(_DOC_MARKERS) else "comment"
    return Comment(first, [opening.lstrip("*! \t"), *_dedent(rest)], style)


def _string(lines: Sequence[str], first: int) -> tuple[Comment | None, int]:
    """The docstring that starts on this line, if the string there is one, and the string's last line."""
    line = lines[first].lstrip()
    quote = min((quote for quote in _QUOTES if quote in line), key=line.index)
    opening, *rest = _until(lines, first, line.partition(quote)[2], quote)
    is_argument = first > 0 and lines[first - 1].rstrip().endswith(("(", ",", "[", "\\", "="))
    if is_argument or not _DOCSTRING_START.match(line):
        return None, first + len(rest)
    return Comment(first, [opening.strip(), *_dedent(rest)], "docstring"), first + len(rest)


def _trailing(line: str, index: int, marker: str) -> Comment | None:
    code, _, text = line.partition(marker)
    in_string = any(code.count(quote) % 2 for quote in "\"'`")
    return None if in_string else Comment(index, [text.strip()], "trailing comment")


def _already_open(lines: Sequence[str], syntax: Syntax) -> Comment | None:
    """The rest of a block comment or docstring that was opened above the lines."""
    if syntax.docstrings:
        return _open_docstring(lines)
    if ("/*", "*/") not in syntax.blocks:
        return None
    end = next((index for index, line in enumerate(lines) if "*/" in line or "/*" in line), None)
    if end is None:
        if not all(line.lstrip().startswith("* ") or line.strip() == "*" for line in lines):
            return None
        end = len(lines) - 1
    elif "/*" in lines[end] or not lines[end].rstrip().endswith("*/"):
        return None
    body = [line.partition("*/")[0].lstrip().lstrip("*") for line in lines[: end + 1]]
    return Comment(0, _dedent(body), "doc comment" if lines[0].startswith(" *") else "comment")


def _open_docstring(lines: Sequence[str]) -> Comment | None:
    end = next((index for index, line in enumerate(lines) if '"""' in line), len(lines))
    above = [line.strip() for line in lines[:end] if line.strip()]
    if end < len(lines):
        before, _, after = lines[end].strip().partition('"""')
        if after.strip(",)") or before.endswith(("(", "= ", "=")) or before in ("r", "f", "b"):
            return None
        if not before and not after and above and above[-1].endswith((":", "(", ",")):
            return None
        if after:
            return Comment(0, [""] * (end + 1), "docstring")
    prose = sum(bool(_PROSE_LINE.match(line)) for line in above)
    code = sum(bool(_STATEMENT.match(line)) for line in above)
    if prose <= code and (end == len(lines) or code):
        return None
    return Comment(0, _dedent([line.partition('"""')[0] for line in lines[: end + 1]]), "docstring")


def _dedent(lines: list[str]) -> list[str]:
    margin = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return [line[margin:] for line in lines]
