"""compound-wiki.md: one entry for each cycle.

It is read by its lines, because to a Markdown parser an entry's front matter is an underlined heading.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from git_knowledge.api import Holding, list_marker, markdown_prose, one_line
from git_knowledge_compound.cycles import cycle_slug
from git_knowledge_compound.markup import LabelledDocument, commented_id
from git_knowledge_compound.roles import Role
from git_knowledge_compound.writing.values import scalar

OPENING = "# Compound wiki\n\nWhat each merged branch taught us, oldest first.\n"
#: Ends the line of a gotcha that was known already.
SEEN_AGAIN = "→ seen again, `last_seen` refreshed ✅"
_NOTHING = ["### Nothing extracted", "", "This cycle produced no new knowledge."]
_CYCLE = r"(?i)## [*_]*Cycle[*_]*:[*_ ]*(\S.*)"
_ORDER = [role.value for role in Role]


class WikiEntry(NamedTuple):
    """It is `lines[start:end]`, and its heading and sections are `lines[heading:close]`."""

    slug: str
    start: int
    heading: int
    close: int
    end: int


class FrontMatter(NamedTuple):
    date: str
    sprint: str
    adr: str
    modules: Sequence[str]


def entries(wiki: LabelledDocument) -> list[WikiEntry]:
    lines, found = wiki.lines, list[WikiEntry]()
    for number, _ in wiki.visible():
        if match := re.match(_CYCLE, _heading_at(lines, number)):
            later = range(number + 1, len(lines))
            close = next(
                (n for n in later if lines[n].rstrip() == "---" or _heading_at(lines, n)[:3] == "## "), len(lines)
            )
            # A rule with a key right below it opens the next entry.
            is_closed = (
                close < len(lines) and lines[close].rstrip() == "---" and not _has_key(lines[close + 1 : close + 2])
            )
            start = _front_matter_start(lines, number, found[-1].end if found else 0)
            found.append(WikiEntry(cycle_slug(match[1]), start, number, close, close + is_closed))
    return found


def _heading(line: str) -> str:
    """A heading with single spaces and nothing unseen, or "" for any other line."""
    return text if "#" in line and line[:4] != "    " and re.match("#+ ", text := one_line(line)) else ""


def _heading_at(lines: Sequence[str], number: int) -> str:
    """The same, though a cycle's heading be underlined. Three dashes are a rule here."""
    is_underlined = lines[number].startswith("Cycle:") and "".join(lines[number + 1 : number + 2]).startswith("----")
    return _heading("## " * is_underlined + lines[number])


def _has_key(lines: Sequence[str]) -> bool:
    return any(re.match(r"\w+:", line) for line in lines)


def _front_matter_start(lines: Sequence[str], heading: int, earliest: int) -> int:
    rules = [number for number in range(earliest, heading) if lines[number].rstrip() == "---"][-2:]
    is_front = len(rules) == 2 and _has_key(lines[rules[0] : rules[1]])
    return rules[0] if is_front and not "".join(lines[rules[1] + 1 : heading]).strip() else heading


def find(wiki: LabelledDocument, slug: str) -> WikiEntry | None:
    return next((entry for entry in entries(wiki) if entry.slug == slug), None)


def add_entry(wiki: LabelledDocument, slug: str, front: FrontMatter) -> None:
    """The entry says "Nothing extracted" until it is given a line."""
    keys = [
        f"date: {front.date}",
        f"sprint: {scalar(front.sprint)}",
        f"adr: {scalar(front.adr) if front.adr else 'null'}",
        f"modules: [{', '.join(map(scalar, front.modules))}]",
    ]
    wiki.insert(len(wiki.lines), ["---", *keys, "---", "", f"## Cycle: {slug}", "", *_NOTHING, "", "---"])


def add_line(wiki: LabelledDocument, slug: str, role: Role, line: str) -> None:
    entry = find(wiki, slug)
    assert entry is not None
    wiki.lines[entry.heading : entry.close] = _with_line(wiki.lines[entry.heading : entry.close], role.value, line)


def _with_line(lines: list[str], title: str, line: str) -> list[str]:
    body = LabelledDocument("the wiki", "\n".join(lines).replace("\n".join(["", "", *_NOTHING]), "") + "\n")
    if not body.section(re.escape(title)):
        later = _ORDER[_ORDER.index(title) + 1 :] if title in _ORDER else []
        end = min((found.start for name in later if (found := body.section(re.escape(name)))), default=len(body.lines))
        body.append(replace(body.whole, end=end), [f"### {title}"])
    body.append(body.require(re.escape(title), title), [line])
    return "\n".join(body.lines).split("\n")


def joined(ours: list[str], theirs: list[str]) -> list[str]:
    """One entry from two people's entries for the same cycle."""
    mine, other = LabelledDocument("", "\n".join(ours)), LabelledDocument("", "\n".join(theirs))
    entry, their_entry = entries(mine)[0], entries(other)[0]
    body, title = ours[entry.heading : entry.close], "Notes"
    known = {*_NOTHING, *(commented_id(text) or one_line(text) for _, text in _pieces(mine, entry))}
    for _, text in _pieces(other, their_entry):
        if _heading(text).startswith("### "):
            title = _heading(text).removeprefix("### ")
        elif (commented_id(text) or one_line(text)) not in known:
            body = _with_line(body, title, text)
    return [*ours[: entry.heading], *body, *ours[entry.close :]]


def _pieces(wiki: LabelledDocument, entry: WikiEntry) -> Iterator[tuple[int, str]]:
    """The numbered lines below an entry's heading. An item that was wrapped is one piece."""
    start = entry.heading + 1
    while start < entry.close:
        end = wiki.item_end(start) if list_marker(wiki.lines[start]) else start + 1
        yield start, "\n".join(wiki.lines[start:end])
        start = end


def logged(wiki: LabelledDocument) -> set[str]:
    """The captures that have a line."""
    return {found for line in wiki.lines if (found := commented_id(line))}


def _items(wiki: LabelledDocument, role: Role) -> Iterator[tuple[str, tuple[int, int], str]]:
    """The cycle, the first and last line, and the text of each item of one section, in all entries."""
    for entry in entries(wiki):
        inside = False
        for start, text in _pieces(wiki, entry):
            if heading := _heading(text):
                inside = heading.lstrip("#*_ ").lower().startswith(role.value.lower())
            elif inside and (bullet := list_marker(text))[:1].strip():
                yield entry.slug, (start + 1, start + 1 + text.count("\n")), one_line(text.removeprefix(bullet))


def patterns_seen(wiki: LabelledDocument, other_than: str) -> Iterator[str]:
    """The patterns in entries that were written by hand. The record knows of the others."""
    for slug, _, text in _items(wiki, Role.PATTERN):
        name, colon, _ = markdown_prose(text).partition(":")
        if slug != other_than and colon and not commented_id(text):
            yield name.strip("*`[] ").removeprefix("PATTERN-DEBT-")


def holdings(wiki: LabelledDocument) -> Iterator[Holding]:
    """A sighting or a change to the spec is done once the log has it. The log is history, so no wording is compared."""
    for role in (Role.PATTERN, Role.GOTCHA, Role.SPEC):
        for _, lines, line in _items(wiki, role):
            if (role is not Role.GOTCHA or f"{SEEN_AGAIN} <!--" in line) and (capture := commented_id(line)):
                yield Holding(statement="", path=wiki.path, lines=lines, capture=capture)
