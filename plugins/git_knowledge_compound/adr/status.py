"""An ADR's status as people word it, in a label, a table, a badge, a banner or the title."""

from __future__ import annotations

import re
from collections.abc import Iterator

from git_knowledge.api import Heading, front_matter_end, markdown_prose
from git_knowledge_compound.markup import LabelledDocument, first_labelled

# adr-tools spells it with a c.
SUPERSEDED = r"super[sc]ee?ded"
_STATUSES = {
    "proposed": r"proposed|proposal|draft|pending|wip|(?:in|under) (?:review|discussion)"
    r"|(?:not yet|to be) (?:accepted|approved|decided)",
    "deferred": "deferred|postponed|on hold",
    "rejected": "rejected|declined|withdrawn|abandoned|cancell?ed|not (?:accepted|approved|adopted)",
    "deprecated": "deprecated|obsolete|retired|reverted|no longer (?:valid|active|applies|in force)",
    "superseded": f"{SUPERSEDED}|replaced",
    "accepted": "accepted|approved|adopted|agreed|decided|confirmed|ratified|implemented|active|current|final|done"
    "|completed?|amended",
}
STATUS = "|".join(rf"\b(?P<{status}>{words})\b" for status, words in _STATUSES.items())
#: As in "[Superseded] Use tape" and "Use tape (rejected)".
TITLE_MARK = rf"(?:^\W*?(?=[\[(]|\w+:)|\s[\[(]|\s[—–-] )[\[(]?(?:{STATUS})(?: by [^\])]*)?(?:[\])]:?\s*|:\s*|$)"
_BANNER = (
    r"\W*(?:(?:note|warning|important|caution|update)\W+)*(?:[\d-]{10}\W+)?"
    r"(?P<subject>this (?:adr|decision|record|document|proposal)(?: record)? (?:is|was|has been) (?:now |an? )?)?"
    rf"(?:{STATUS})(?(subject)|(?=\s*(?:$|[^\w\s]|\d|(?:by|on|in favou?r)\b)))"
)
_HTML_ROW = r"<t[hd]\b[^>]*>(.*?)</t[hd]>"


def status_in(text: str) -> str:
    """The first status that a text names and does not strike out, or ""."""
    text = re.sub(r"~~.*?~~|<(s|del)>.*?</\1>", "", text)
    ticked = re.search(r"\[x\]([^\[]*)", text, re.IGNORECASE)
    match = re.search(STATUS, ticked[1] if ticked else text, re.IGNORECASE)
    return (match and match.lastgroup) or ""


def table_values(document: LabelledDocument, section: Heading, name: str) -> list[str]:
    """The cells beside a row's name, or below a column's."""
    for rows in _tables(document, section):
        is_named = [[bool(re.fullmatch(rf"\W*{name}\W*", cell, re.IGNORECASE)) for cell in row] for row in rows]
        if any(is_named[0]) and not (is_named[0][0] and status_in("".join(rows[0][1:2]))):
            column = is_named[0].index(True)
            return [cell for row in rows[1:] for cell in row[column : column + 1]]
        if found := [row[1] for row, named in zip(rows, is_named, strict=True) if named[0] and row[1:]]:
            return found
    return []


def _tables(document: LabelledDocument, section: Heading) -> Iterator[list[list[str]]]:
    text = "\n".join(line for _, line in document.visible(section)).replace("\xa0", " ")
    for table in re.findall(r"(?m)(?:^[^|\n]*\|.*\n?){2,}", text):
        lines = [line.strip().removeprefix("|").removesuffix("|") for line in table.strip().split("\n")]
        if rows := [[cell.strip() for cell in line.split("|")] for line in lines if line.strip("|:- ")]:
            yield rows
    cells = (re.findall(_HTML_ROW, row, re.DOTALL) for row in text.split("<tr")[1:])
    if rows := [[_untagged(cell).strip() for cell in row] for row in cells if row]:
        yield rows


def banners(document: LabelledDocument, head: Heading) -> Iterator[tuple[str, str]]:
    """Each status that is announced above a record's parts, with the Markdown that announces it."""
    first = front_matter_end(document.text)
    lines = [first_labelled(line) if span.start >= first else "" for span, line in document.unwrapped(head)]
    for place, line in enumerate(lines):
        # A badge's picture says what its description may not.
        badge = re.search(r"/badge/(?:adr|status)-([a-z_]+)", line, re.IGNORECASE)
        text = badge[1].replace("_", " ") if badge else markdown_prose(re.sub(r"^\W*:\w+:", "", _untagged(line)))
        opens = not place or not re.search(r"[a-z,]$", lines[place - 1].strip()) or lines[place - 1][0] in "#!:"
        match = re.match(_BANNER, text, re.IGNORECASE)
        if match and (opens or match["subject"] or badge) and not re.search(r"~~|\[ \]|\||:\W*(?:n/?a|none)?$", text):
            yield match.lastgroup or "", " ".join(lines[place : place + 2]) if text.endswith(" by") else line


def _untagged(text: str) -> str:
    return re.sub(r"</?(?!s>|del>)[a-z][^<>]*>", "", text)
