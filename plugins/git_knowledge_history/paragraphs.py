"""Finds the running prose in Markdown, reStructuredText, commit messages and the bodies of comments.

It goes line by line, not through a Markdown parser, because a hunk starts anywhere and most comments are no format.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from git_knowledge.api import FUNCTION_WORDS, lazy_pattern

# A colon starts the definition of the term above it.
_BULLET = lazy_pattern(r"(?:[-*+•:]|\(?\d{1,2}[.)]|\([a-z]\)) +")
_OPENING_NAME = lazy_pattern(r"`[^`]{1,60}`|\*\*[^*]{1,60}\*\*")
_HEADINGS = (
    r"#{1,6} +(.*)|={1,5} +(\w.*)",
    r"\*\*([^*]{1,60})\*\*:?$",
    r"([A-Z][\w']*(?: [\w']+){0,2}) ?:$|(\S+|[-*_`].{1,80})::$",
    r"[-=─]{2,5} (.{1,100}) [-=─]{2,}$",
)
_HEADING = lazy_pattern("|".join(_HEADINGS))
_RULE = lazy_pattern(r"[-=~^*_#+/─━═ ]{3,}$")
# Directives, markup, link targets, shell prompts, quotations, check boxes and the fields of API docs.
_NOT_PROSE = lazy_pattern(
    r"[|$>{}]|\.\. |:::|!!!|</?[a-zA-Z][\w-]*(?: [^<>]*)?/?>$|!?\[[^\]]{1,80}\]: |\[?!\[|:\w[\w -]{0,40}:(?: |$)"
    r"|[@\\][a-zA-Z][a-z]+\b|[-*] \[[ xX]\]|\[!\w+\]"
)
_ADMONITIONS = (".. note", ".. warning", ".. caution", ".. important", ".. attention", ".. danger", "!!!")
_TOOL_DIRECTIVES = (
    *("eslint-", "prettier-", "biome-ignore", "pylint:", "type: ignore", "noqa", "nolint", "NOLINT", "go:", "rubocop:"),
    *("shellcheck ", "dependency-name:", "clang-format o", "fmt: o", "pragma: no", "frozen_string_literal:"),
)
# What follows one of these, up to a blank line, describes a parameter or belongs in a changelog.
_FIELDS = (":", "@", "\\", "-", "*", ".. version", ".. deprecated")
_FENCES = ("```", "~~~")
_LABEL = lazy_pattern(r"(?:[A-Z][\w-]{2,20}|[a-z]+\([^)]{0,60}\)): ")
_NEW_SENTENCE = lazy_pattern(
    r"(?:If|The|This|These|That|We|See|Note|NOTE|TODO|FIXME|HACK|XXX|It|When|Otherwise|Use|Do|Don't|Since|Without|There|For|In|So"
    r"|Only|Must|Also|But|However|To|Needed|An?|Because|Keep|https?|As|Make|Add|Set|Check|Skip|Remove|Ensure|Avoid|Never"
    r"|Always|Call|Return|Try|Some|All|Any|Each|Its|They|You|On|Once|Then|Now|Refs?|(?!String|Spring)[A-Z][a-z]{2,15}ing)\b"
    r"|[A-Z][a-z]+ (?:the|an?|any|all|off|out|up|whether|we) "
)
_CONJUNCTION = lazy_pattern(r"\b(?:but|because|since|although|whereas|unless|so that|and|or):?$")
#: About how many characters a reader takes in at a glance.
GLANCE = 520
_CODE_INDENT = 4
# A list starts at most this many lines below its lead-in.
_NEAR = 3
# Wrapped lines differ in length by about this much, and are seldom wider than that.
_RAGGED, _WIDEST = 8, 72
_SUBJECTS = ("we", "this", "it", "don't")
# A list item or table cell that is shorter than this needs its neighbours.
_STANDS_ALONE = 90


@dataclass(slots=True)
class Paragraph:
    """Lines of prose that belong together. `first` and `last` index the lines that were given."""

    first: int
    last: int
    text: str
    heading: str = ""
    is_item: bool = False
    #: For a list item, the text that introduces the list. For a table's cell, the name of its row.
    lead: str = ""
    #: The lists that it opens with a colon.
    listings: tuple[Listing, ...] = ()
    #: Whether a block of code comes next.
    opens_code: bool = False


class Listing(NamedTuple):
    lead: str
    items: list[Paragraph]


def paragraphs(lines: Sequence[str], *, fenced: bool = False) -> list[Paragraph]:
    """The paragraphs, list items and long table cells, without code. `fenced` says that the lines start in code."""
    scanner = _Scanner(_FENCES if fenced else ())
    for index, line in enumerate(lines):
        scanner.read(index, line.replace("\xa0", " ").replace("\u202f", " "))
    return scanner.found


class _Scanner:
    def __init__(self, closers: tuple[str, ...]) -> None:
        self.found: list[Paragraph] = []
        #: What ends the block of code or HTML that is being passed over.
        self._closers = closers
        self._open: Paragraph | None = None
        self._heading = self._lead = ""
        #: How far prose may be indented here without being code.
        self._margin = self._item_indent = 0
        #: Whether the lines up to the next blank one continue something that is not prose.
        self._in_field = False
        #: The length of the line above.
        self._width = 0
        #: The paragraph whose sentence runs on into the list being read, and the least indent of that list's items.
        self._unfinished: tuple[Paragraph, int] | None = None
        #: The items of each list that a colon opened and that is still being read, by their indent.
        self._lists: dict[int, list[Paragraph]] = {}

    def read(self, index: int, raw: str) -> None:
        line = raw.strip()
        if self._closers:
            if any(closer in line for closer in self._closers):
                self._closers = ()
        elif line in ("", "+", "--"):
            # AsciiDoc has those signs where Markdown has a blank line.
            self._open, self._in_field = None, False
        elif (line[0] in "#-=─" or (not self._open and line[-1] in ":*")) and (title := _HEADING.match(line)):
            self._open, self._heading, self._lead, self._margin = None, title[title.lastindex or 0].strip("*: "), "", 0
            self._lists = {}
        elif line.startswith(_TOOL_DIRECTIVES):
            self._open = None
        elif line[0].isalpha() or not self._read_markup(index, raw, line):
            self._read_prose(index, raw, line)
        self._width = len(line)

    def _read_markup(self, index: int, raw: str, line: str) -> bool:
        """Handles a line that starts with a sign. False if it is prose after all."""
        above, self._open = self._open, None
        if line.startswith((*_FENCES, "<!--", "<pre")):
            closer = {"<!-": "-->", "<pr": "</pre>"}.get(line[:3], line[:3])
            self._closers = () if closer in line[3:] else (closer,)
            if closer != "-->":
                self._note_code(index)
        elif _RULE.match(line):
            if above and above.first == above.last and len(line) >= len(above.text) - 2:
                self._heading = self.found.pop().text
        elif line.startswith("| "):
            self._read_row(index, line)
        elif _NOT_PROSE.match(line) and (above is None or line[0] in "|@:-*$>"):
            self._in_field = line.startswith(_FIELDS) and not line.startswith(":::")
            if line.startswith(_ADMONITIONS):
                self._margin = _indent(raw) + _CODE_INDENT
        elif bullet := _BULLET.match(line):
            self._read_item(index, _indent(raw), bullet[0], line[bullet.end() :])
        else:
            self._open = above
            return False
        return True

    def _read_item(self, index: int, indent: int, bullet: str, text: str) -> None:
        above = self.found[-1] if self.found else None
        if above and index - above.last <= 2 and self._finishes(above, indent, text):
            self._open, self._margin, above.last = above, indent + len(bullet), index
            return
        if above and bullet[0] == ":":
            self._lead = f"{above.text}:"
        elif above and not above.is_item:
            self._lead = above.text if above.text.endswith(":") else ""
        elif above and indent >= self._margin > 0 and (name := _OPENING_NAME.match(above.text)):
            self._lead = f"{name[0].rstrip(':')}:"
        elif indent < self._item_indent:
            self._lead = ""
        self._start(Paragraph(index, index, text, self._heading, is_item=True, lead=self._lead))
        self._lists = {depth: items for depth, items in self._lists.items() if depth <= indent}
        is_near = above and above.text.endswith(":") and index - above.last <= _NEAR and bullet[0] != ":"
        if above and is_near and (not above.is_item or indent > self._item_indent):
            self._lists[indent] = []
            above.listings = (Listing(above.text, self._lists[indent]),)
        self._lists.get(indent, []).append(self.found[-1])
        self._margin, self._item_indent = indent + len(bullet), indent

    def _finishes(self, above: Paragraph, indent: int, text: str) -> bool:
        """Adds an item to the sentence above, if that stopped at a conjunction to open the item's list."""
        if self._unfinished and self._unfinished[0] is above:
            if indent < self._unfinished[1] or len(above.text) + len(text) > GLANCE:
                return False
        elif _CONJUNCTION.search(above.text[-12:]) and (not above.is_item or indent > self._item_indent):
            self._unfinished = (above, indent)
        else:
            return False
        joint = " " if _CONJUNCTION.search(above.text[-12:]) else "; "
        above.text = above.text.rstrip(".,;") + joint + text
        return True

    def _read_row(self, index: int, line: str) -> None:
        cells = [cell.strip() for cell in line.strip("|").split(" | ")]
        name = next((cell for cell in cells if any(map(str.isalpha, cell))), "")
        longest = max(cells, key=len)
        if len(longest) >= _STANDS_ALONE:
            self.found.append(Paragraph(index, index, longest, self._heading, True, f"{name}:" * (name != longest)))

    def _read_prose(self, index: int, raw: str, line: str) -> None:
        if self._open and not _starts_anew(line, self._open):
            self._open.text += _joint(self._open.text, line, self._width) + line
            self._open.last = index
        elif self._is_code(_indent(raw)):
            self._note_code(index)
        elif not self._in_field:
            self._start(Paragraph(index, index, line, self._heading))
            self._margin = min(self._margin, _indent(raw))
            self._lists = {depth: items for depth, items in self._lists.items() if depth < _indent(raw)}

    def _start(self, paragraph: Paragraph) -> None:
        self._open, self._in_field = paragraph, False
        self.found.append(paragraph)

    def _note_code(self, index: int) -> None:
        if self.found and index - self.found[-1].last <= 2:
            self.found[-1].opens_code = True

    def _is_code(self, indent: int) -> bool:
        introduced = bool(self.found) and self.found[-1].text.endswith(":")
        return indent - self._margin >= (2 if introduced else _CODE_INDENT)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(_CODE_INDENT))


def _starts_anew(line: str, above: Paragraph) -> bool:
    """Whether a line opens a paragraph, as "Note: " may, or is so far down that the text can be no paragraph."""
    if above.last - above.first > 60:
        return True
    label = _LABEL.match(line) if ":" in line else None
    return bool(label and (above.text.endswith((".", ")")) or "-" in label[0] or _LABEL.match(above.text)))


def _joint(above: str, line: str, width: int) -> str:
    """What joins a line to the text above, whose last line is `width` long.

    People often end a comment's sentence with the line, and leave out the full stop. It shows in how the next line
    starts, or in that its first word would have fitted above.
    """
    if above[-1] == "-" and above[-2:-1].isalpha() and line[0].islower() and not line.startswith(("and ", "or ")):
        return ""
    if above.startswith("**") and above.endswith("**") and above[-3].isalnum() and line[0].isupper():
        return ": "
    if not (above[-1].isalnum() or above[-1] in "`)"):
        return " "
    word = line.partition(" ")[0]
    ends_early = width + len(word) + _RAGGED < min(len(line), _WIDEST) and word[0] not in "(-—"
    if not (_NEW_SENTENCE.match(line) or (ends_early and (word not in FUNCTION_WORDS or word in _SUBJECTS))):
        return " "
    last_word = above[above.rfind(" ") + 1 :].lower()
    is_link = line.startswith("http") and (" " in line or last_word in ("see", "ref"))
    return " " if last_word in FUNCTION_WORDS or is_link else ". "


def joined(found: Sequence[Paragraph]) -> list[Paragraph]:
    """Joins short neighbouring paragraphs, since a cause and its remedy often get one each."""
    merged: list[Paragraph] = []
    for paragraph in found:
        if merged and _continues(merged[-1], paragraph):
            above = merged[-1]
            joint = " " if above.text[-1] in ":.,;!?。" else "; " if paragraph.is_item else ". "
            above.text, above.last = above.text + joint + paragraph.text, paragraph.last
            above.listings, above.opens_code = above.listings + paragraph.listings, paragraph.opens_code
        else:
            merged.append(paragraph)
    return merged


def _continues(above: Paragraph, below: Paragraph) -> bool:
    if above.is_item or above.heading != below.heading or below.first - above.last > 2:
        return False
    if len(above.text) + len(below.text) > GLANCE or _LABEL.match(above.text) or _LABEL.match(below.text):
        return False
    if below.is_item:
        return bool(below.lead) and len(below.text) < _STANDS_ALONE
    return not above.text.endswith(":")
