"""Cuts messages and files into passages: the paragraphs that may hold knowledge, each with its surroundings."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from git_knowledge.api import is_ours, lazy_pattern, sentences
from git_knowledge_history.comments import Comment, comments
from git_knowledge_history.definitions import declared_name, defined_name, enclosing_name, guarded_lines, opens_a_branch
from git_knowledge_history.files import FileType
from git_knowledge_history.paragraphs import Listing, Paragraph, joined, paragraphs

_LONGEST_LINE, _NEAR = 3000, 20
# A shorter one can only be a mark, which has a colon.
_SHORTEST_COMMENT = 35
_COMMON_NAMES = ("__init__", "call", "constructor", "index", "init", "lib", "main", "mod", "new", "run", "test")
_TRAILER = lazy_pattern(r"(?:[A-Z]\w*(?:-\w+)+|Fixes|Closes|Refs?|Resolves|Bug|Link|Cc|See|Related|Issue): ")
_TEMPLATE_HEADING = lazy_pattern(
    r"check ?list|type of change|test plan|screenshots?|release notes?|changelog|disclosure"
)
_ALTERNATIVES = lazy_pattern(
    r"(?i)^(?:\w+ ){0,2}(?:alternatives?|considered|rejected|ruled out|not chosen)(?: \w+){0,2}$"
)
# What `git merge --squash` writes: the branch's log, with each message indented. Its subjects become list items.
_SQUASHED = "Squashed commit of the following:"
_SQUASH_HEADER = r"\ncommit [0-9a-f]{40}.*\n(?:\w+: .*\n){1,5}\n"


@dataclass(slots=True, kw_only=True)
class ProsePassage:
    text: str
    #: "message", "prose", or the style of a comment.
    style: str
    #: The role of its file, or "message".
    role: str
    path: str = ""
    #: From its first line to the end of the code that it guards.
    lines: tuple[int, int] = (0, 0)
    #: The heading above it in its document, message or comment.
    heading: str = ""
    #: The name of the function or type that a comment is on or in.
    owner: str = ""
    #: The first line of code that a comment guards.
    code: str = ""
    is_item: bool = False
    lead: str = ""
    listings: tuple[Listing, ...] = ()
    opens_code: bool = False
    #: The paragraph before it in the same message, comment or section of a document.
    previous: str = ""
    #: The first line of the comment that it is part of, else 0.
    comment_start: int = 0
    #: How many paragraphs of the same message or comment come before it, and how many there are in all.
    position: int = 0
    siblings: int = 1
    #: The part of its text that the commit found there and left alone.
    unchanged: str = ""
    #: For a message, its words as they stand there. `text` lacks the numbers of a list that was joined into it.
    quote: str = ""
    #: For a message, the lines that follow it.
    below: Sequence[str] = ()

    @property
    def file_name(self) -> str:
        """With its folder, if many files have that name."""
        *folders, name = self.path.split("/")
        return "/".join((*folders[-1:], name)) if name.partition(".")[0] in _COMMON_NAMES else name

    @property
    def place(self) -> str:
        """Its function or else its file, in backticks. Both, if many functions have that name."""
        if self.owner.strip("_").lower() in _COMMON_NAMES:
            return f"`{self.owner}` of `{self.file_name}`"
        return f"`{self.owner or self.file_name}`"

    @property
    def is_alternative(self) -> bool:
        """Whether it stands under a heading such as "Alternatives considered", and may be what was not done."""
        return bool(self.heading and _ALTERNATIVES.search(self.heading))

    @property
    def documents_owner(self) -> bool:
        """Whether it describes its owner, and is not just inside it."""
        return bool(self.owner) and self.style in ("doc comment", "docstring")


class LineRun(NamedTuple):
    """Consecutive lines of a file: a hunk as the commit left it, or the whole file."""

    path: str
    type: FileType
    lines: Sequence[str]
    start: int = 1
    #: For each line whether it is new. None if they all are.
    added: Sequence[bool] | None = None
    #: The line that starts the enclosing definition, if that is above the excerpt.
    heading: str = ""

    def adds_to(self, first: int, last: int) -> bool:
        return self.added is None or any(self.added[first : last + 1])


def message_passages(message: str) -> Iterator[ProsePassage]:
    """The paragraphs of a commit message, below its subject and without trailers."""
    if message.startswith(_SQUASHED):
        message = re.sub(_SQUASH_HEADER, "\n* ", message.replace("\n    ", "\n"))
    lines = [line for line in message.strip().split("\n")[1:] if len(line) < _LONGEST_LINE]
    prose = (each for each in paragraphs(lines) if not _TRAILER.match(each.text))
    found = joined([each for each in prose if not _TEMPLATE_HEADING.search(each.heading.lower())])
    for position, paragraph in enumerate(found):
        passage = _passage(found, position, "message", "message")
        source = lines[paragraph.first : paragraph.last + 1]
        passage.quote = paragraph.text if paragraph.is_item else " ".join(" ".join(source).split())
        passage.below = lines[paragraph.last + 1 : paragraph.last + _NEAR]
        yield passage


def file_passages(excerpt: LineRun) -> Iterator[ProsePassage]:
    """The paragraphs of a document or of comments that have at least one new line."""
    if excerpt.type.syntax is None:
        yield from _document_passages(excerpt)
        return
    for comment in comments(excerpt.lines, excerpt.type.syntax, from_top=excerpt.start == 1):
        if excerpt.adds_to(comment.first, comment.last):
            yield from _comment_passages(excerpt, comment)


def _passage(found: Sequence[Paragraph], position: int, style: str, role: str) -> ProsePassage:
    paragraph = found[position]
    opens = not position or (style == "prose" and found[position - 1].heading != paragraph.heading)
    return ProsePassage(
        text=paragraph.text,
        style=style,
        role=role,
        heading=paragraph.heading,
        is_item=paragraph.is_item,
        lead=paragraph.lead,
        listings=paragraph.listings,
        opens_code=paragraph.opens_code,
        previous="" if opens else found[position - 1].text,
        position=position,
        siblings=len(found),
    )


def _placed(excerpt: LineRun, found: Sequence[Paragraph], offset: int, style: str) -> Iterator[ProsePassage]:
    for position, paragraph in enumerate(found):
        first, last = offset + paragraph.first, offset + paragraph.last
        # Our marker is on the line of what we wrote, or on the line above or below it.
        if not excerpt.adds_to(first, last) or is_ours(" ".join(excerpt.lines[max(first - 1, 0) : last + 2])):
            continue
        passage = _passage(found, position, style, excerpt.type.role)
        passage.path = excerpt.path
        passage.lines = (excerpt.start + first, excerpt.start + last)
        if excerpt.added:
            old = (excerpt.lines[index] for index in range(first, last + 1) if not excerpt.added[index])
            passage.unchanged = " ".join(old)
        if first == 0 and excerpt.start > 1 and not passage.text[:1].isupper():
            # The hunk begins in the middle of a sentence.
            passage.text = " ".join(sentences(passage.text)[1:])
        if 0 < len(passage.text) < _LONGEST_LINE:
            yield passage


def _document_passages(excerpt: LineRun) -> Iterator[ProsePassage]:
    fenced = excerpt.start > 1 and _starts_in_fence(excerpt.lines)
    # In a document, unlike a message, a block quote is the author's own emphasis.
    lines = [line.removeprefix(">") for line in excerpt.lines]
    yield from _placed(excerpt, paragraphs(lines, fenced=fenced), 0, "prose")


def _starts_in_fence(lines: Sequence[str]) -> bool:
    """Whether a hunk's first fence closes code. One that opens code names a language, or follows a blank line."""
    for index, line in enumerate(lines):
        if line.lstrip().startswith("```"):
            above = lines[index - 1].strip() if index else ""
            below = lines[index + 1].strip() if index + 1 < len(lines) else ""
            return line.strip() == "```" and not below and not above.endswith(":")
    return False


def _comment_passages(excerpt: LineRun, comment: Comment) -> Iterator[ProsePassage]:
    if len(comment.lines) == 1 and len(comment.lines[0]) < _SHORTEST_COMMENT and ":" not in comment.lines[0]:
        return
    found = joined(paragraphs(comment.lines))
    if not found:
        return
    code, last = _guarded_code(excerpt, comment)
    owner = _documented_name(excerpt, comment, code)
    style = "doc comment" if owner and comment.style == "comment" else comment.style
    for passage in _placed(excerpt, found, comment.first, style):
        passage.code, passage.comment_start = code.strip(), excerpt.start + comment.first
        passage.owner = owner = owner or enclosing_name(excerpt.lines, comment.first, excerpt.heading)
        first = passage.lines[0]
        if first == passage.comment_start and comment.style == "comment":
            first -= opens_a_branch(excerpt.lines, comment.first)
        passage.lines = (first, excerpt.start + last)
        yield passage


def _documented_name(excerpt: LineRun, comment: Comment, code: str) -> str:
    """What is declared under a comment, or the attribute above a docstring."""
    if comment.style != "docstring":
        return defined_name(code) or (declared_name(code) if comment.style == "doc comment" else "")
    above = excerpt.lines[comment.first - 1].rstrip() if comment.first else ""
    return "" if above.endswith((":", " do")) else declared_name(above.replace("self.", ""))


def _guarded_code(excerpt: LineRun, comment: Comment) -> tuple[str, int]:
    """The first line of the code that a comment is about, and the index of its last."""
    lines = excerpt.lines
    if comment.style == "trailing comment":
        return lines[comment.first], comment.first
    markers = (*excerpt.type.syntax.line, "/*") if excerpt.type.syntax else ()
    guarded = guarded_lines(lines, comment.first, comment.last, markers)
    code = next((lines[index] for index in guarded if not lines[index].lstrip().startswith(("@", "#["))), "")
    return code, guarded[-1] if guarded else comment.last
