"""Joins the lines that a formatter, or a person, has wrapped a label over."""

from __future__ import annotations

import re
from collections.abc import Sequence

from git_knowledge.api import list_marker

_QUOTE = re.compile(r"[ \t]*(?:>[ \t]*)*")
_BLOCK = re.compile(r"#|\||<|```|~~~|!\[|[-=_*]{3,}\s*$|\[[^\]]*\]:")
_LABEL = re.compile(r"[^\w—–]*[\w-]+(?: [\w-]+){0,2}[*_ \xa0]*:(?:[*_]|\s|$)")
_FIRST_WORD = re.compile(r"`[^`]*`\S*|\[[^\]]*\]\S*|\S*")
_MOST_LINES = 50


def unwrap(lines: Sequence[str], start: int, stop: int) -> tuple[str, int]:
    """The line at `start` with those before `stop` that it goes on in, and the number of the line after them."""
    text, end = lines[start], start + 1
    if (":" not in text and "**" not in text) or text.lstrip().startswith(("#", "|")):
        return text, end
    while end < min(stop, start + _MOST_LINES) and (more := _continuation(text, lines[end - 1], lines[end])):
        text, end = f"{text.rstrip()} {more}", end + 1
    return text, end


def _continuation(text: str, above: str, line: str) -> str:
    """A line without its margin if it goes on from the text above, or "" if it starts something of its own."""
    more = _QUOTE.sub("", line, count=1)
    is_new_quote = line.lstrip().startswith(">") and not text.lstrip().startswith(">")
    if not more or is_new_quote or list_marker(more) or _BLOCK.match(more) or above.endswith(("  ", "\\", "<br>")):
        return ""
    if text.count("**") % 2 and ":**" in more.replace("**:", ":**"):
        return more
    if _LABEL.match(more):
        return ""
    # A formatter moves a word down only if it does not fit.
    is_full = len(above) + 1 + len(_FIRST_WORD.findall(more)[0]) > len(line)
    return more if is_full or more[0].islower() or text.rstrip("*_ ").endswith(":") else ""
