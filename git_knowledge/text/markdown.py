"""What plugins need in order to edit Markdown: its outline, and a way to put text in without it becoming markup."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError
from git_knowledge.text.plain import one_line, plain_spaces, without_colours

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_DEEPEST_LIST = 50
_FRONT_MATTER = r"(?s)\s*---[ \t]*\n(?:(?:#[^\n]*)?\n)*[\w-]+:.*?\n(?:---|\.\.\.)[ \t]*(?=\n|\Z)"
_TASK_BOX = r"\[[ xX]\]\s+"
_LIST_MARKER = re.compile(rf"\s*(?:[-*+]|\d{{1,9}}[.)])\s+(?:{_TASK_BOX})?")
_BLOCK_KINDS = {"paragraph_open": "paragraph", "fence": "fence", "html_block": "html"}


@dataclass(frozen=True, kw_only=True)
class Heading:
    """A section is `text.split("\\n")[start:end]`: its heading, its text from `body` on, and its subsections."""

    level: int
    title: str
    start: int
    body: int
    end: int


@dataclass(frozen=True, kw_only=True)
class Block:
    """A paragraph, code fence or piece of HTML in a document. Its lines are `text.split("\\n")[start:end]`."""

    #: "paragraph", "fence" or "html". Later versions may add others.
    kind: str
    #: Its Markdown, without a task box, or the marks of the lists, quotations or fence around it.
    text: str
    start: int
    end: int
    #: How many lists it is inside.
    depth: int


def front_matter_end(text: str) -> int:
    """How many lines a document's YAML front matter takes, down to its closing `---`, or 0 if it has none."""
    front = re.match(_FRONT_MATTER, text)
    return front[0].count("\n") + 1 if front else 0


def list_marker(line: str) -> str:
    """What opens a list item: its indent, its bullet or number, any task box, and the spaces after. Otherwise ""."""
    return match[0] if (match := _LIST_MARKER.match(line)) else ""


@lru_cache(maxsize=2)
def _tokens(text: str) -> list[Token]:
    # The parser would count a lone carriage return as a line, and take front matter for an underlined heading.
    # Nor would it see a heading or an item whose mark is followed by a no-break space, as some keyboards type it, or
    # follows what came along unseen from a terminal, a web page or another file.
    body = re.sub("(?m)^[\u200b\ufeff]+", "", plain_spaces(without_colours(text.replace("\r", " "))))
    front = front_matter_end(body)
    body = "\n".join([""] * front + body.split("\n")[front:])
    tokens = _parser().parse(f"{body}\n") if body else []
    if any(token.level > 2 * _DEEPEST_LIST for token in tokens if token.type != "inline"):
        # Beyond its limit, the parser would pass over the rest of the document without a word.
        raise KnowledgeError(f"a Markdown list or quotation is nested more than {_DEEPEST_LIST} deep", "flatten it")
    return tokens


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark", {"maxNesting": 2 * _DEEPEST_LIST + 2}).enable("table").disable("inline")


def blocks(text: str) -> list[Block]:
    """What stands under a document's headings, in order. Front matter, tables and indented code are left out."""
    found, depth, tokens = [], 0, _tokens(text)
    for place, token in enumerate(tokens):
        depth += token.nesting if token.tag == "li" else 0
        if token.type in _BLOCK_KINDS and token.map:
            kind, (start, end) = _BLOCK_KINDS[token.type], token.map
            content = tokens[place + 1].content if kind == "paragraph" else token.content
            if kind == "paragraph" and tokens[place - 1].type == "list_item_open":
                content = re.sub(f"^{_TASK_BOX}", "", content)
            found.append(Block(kind=kind, text=content, start=start, end=end, depth=depth))
    return found


def headings(text: str) -> list[Heading]:
    """The headings of a document. Lines in front matter, code, comments, quotes and lists are not headings."""
    lines, tokens = text.removesuffix("\n").split("\n"), _tokens(text)
    found: list[Heading] = []
    ends = [len(lines)] * 7
    for token, title in reversed(list(pairwise(tokens))):
        if token.type == "heading_open" and token.level == 0 and token.map:
            level = int(token.tag[1])
            start, after = token.map
            found.append(Heading(level=level, title=one_line(title.content), start=start, body=after, end=ends[level]))
            ends[level:] = [start] * (7 - level)
    return found[::-1]


# One pass, so that code spans and what is already escaped are recognised as a Markdown parser would.
_CODE_SPAN = r"(?<!`)(`{1,20})(?!`).*?(?<!`)\1(?!`)"
# A formatter would take `__init__.py` for bold text, and write it with stars.
_DUNDER = r"(?<!\w)_(?=_\w{1,80}__)|(?<=(?<!\w)_)_(?=\w{1,80}__)"
_MARKUP = f"{_CODE_SPAN}|{_DUNDER}" + r"|`|\\(?=[!-/:-@\[-`{-~])|<(?=[A-Za-z/!?])|(?<=\])[(\[:]|(?<!\S)@(?=\S)"
# It would take the stars of `src/*/tests/*.py` for emphasis, and write them as underscores.
_GLOB_STAR = r"(?<=/)\*(?!\*)"
_BLOCK_START = r"#{1,6}(?= |$)|[>|]|[-+*](?= |$)|[-=_*][-=_* ]*$|~{3}"


def inert_markdown(text: str) -> str:
    """The text as one line that cannot start a block, or hold HTML, a link, an image or an agent's `@file` import.

    Code spans and emphasis are kept. `plain_markdown` gives the text back.
    """
    pattern = f"{_MARKUP}|{_GLOB_STAR}" if text.replace("**", "").count("*") > 1 else _MARKUP
    line = re.sub(pattern, lambda match: match[0] if match[1] else f"\\{match[0]}", one_line(text))
    if re.match(_BLOCK_START, line):
        return f"\\{line}"
    return re.sub(r"^(\d{1,9})(?=[.)](?: |$))", r"\1\\", line)


def plain_markdown(markdown: str) -> str:
    """The text as one line, without the backslashes that escape punctuation outside code spans."""
    pattern = _CODE_SPAN + r"|\\([!-/:-@\[-`{-~])"
    return re.sub(pattern, lambda match: match[0] if match[1] else match[2], one_line(markdown))


_LINK = r"!?\[([^\[\]]*)\](?:\([^()]*\)|\[[^\W\d][^\[\]]*\])"
_EMPHASIS = r"\*\*|(?<![\w*\\])[*_]{1,2}(\w[^*_]*?)[*_]{1,2}(?![\w*])"
_INLINE = rf"(`+).*?\1|<!--.*?-->|{_LINK}|{_EMPHASIS}"
_LONGEST_PROSE = 8_000


def markdown_prose(markdown: str) -> str:
    """The words of a paragraph, up to 8,000 characters. Code spans stay, but links, emphasis and comments go."""
    return plain_markdown(re.sub(_INLINE, _unmarked, one_line(markdown[:_LONGEST_PROSE])))


def formatted_words(text: str) -> list[str]:
    """The words, as they are both before and after a formatter has wrapped them and respelled emphasis and lists."""
    text = re.sub(r"(?m)^[ \t]*(?:[*+]|\d{1,3}[.)])(?= )", "-", text)
    return re.sub(r"(?<![\w*/])_(?=[^\s_])([^*]{1,300}?)_(?![\w*/])", r"*\1*", text).split()


def _unmarked(match: re.Match[str]) -> str:
    return match[0] if match[1] else re.sub(_INLINE, _unmarked, match[2] or match[3] or "")
