"""Splits a document into the paragraphs and list items that could state something."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt

from git_knowledge.api import headings, is_ours, one_line

_FRONT_MATTER = re.compile(r"---\n[\w-]+:.*?\n---[ \t]*(?=\n)", re.DOTALL)
# Table rows, reStructuredText directives, images, tasks and imports.
_NOT_PROSE = re.compile(r"\||\.\. |:::|!!!|\[?!\[(?!\w+\])|\[[ xX]\] |@\S+$|<")
_MARKUP = re.compile(r"(`+).+?\1|!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\[\]]*\])|\*\*|<!--.*?-->|^\[!\w+\]")
_LONGEST = 5_000


class Passage(NamedTuple):
    text: str
    lines: tuple[int, int]
    #: The titles of the sections that it is in, outermost first.
    headings: tuple[str, ...]
    is_item: bool
    #: For a list item, the line that introduces the list or the item that it is nested in.
    lead_in: str = ""


def passages(document: str) -> Iterator[Passage]:
    # This refuses what is nested so deep that the parser would pass over the rest without a word.
    headings(document)
    # The parser would count a lone carriage return as a line, miss a list item that has a no-break space after its
    # dash, and take front matter for a heading.
    text = re.sub("[\r\xa0]", " ", document)
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    tokens = MarkdownIt("commonmark", {"maxNesting": 200}).enable("table").disable("inline").parse(text)
    titles: dict[int, str] = {}
    lead_ins: list[str] = []
    previous = ""
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            level, previous = int(token.tag[1]), ""
            titles = {depth: title for depth, title in titles.items() if depth < level}
            titles[level] = tokens[place + 1].content
        elif token.type.endswith("_list_open"):
            lead_ins.append(previous)
        elif token.type.endswith("_list_close"):
            previous = ""
            lead_ins.pop()
        elif token.type == "paragraph_open" and token.map:
            raw = tokens[place + 1].content
            previous = _plain(raw[:_LONGEST])
            if len(raw) <= _LONGEST and not is_ours(raw) and not _NOT_PROSE.match(raw):
                lines, lead_in = (token.map[0] + 1, token.map[1]), lead_ins[-1] if lead_ins else ""
                yield Passage(previous, lines, tuple(titles.values()), bool(lead_ins), lead_in)


def _plain(markdown: str) -> str:
    """Without links, bold type and comments. Code spans stay."""
    return one_line(_MARKUP.sub(lambda match: match[0] if match[1] else match[2] or "", one_line(markdown)))
