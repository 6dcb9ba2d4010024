"""Reads, appends to and removes from aria's backlogs. Lines that are not the entry concerned stay as they are."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from git_knowledge.api import MarkdownDocument, front_matter_end, inert_markdown, one_line
from git_knowledge_intake.aria import NO_PROJECT
from git_knowledge_intake.items import KINDS, Item, day_in

# mdformat writes a rule with underscores.
_RULE = re.compile(r"(?:---|___+)\s*")
_HEADING = re.compile(r"(#{1,3}) (?P<bold>\*\*(?=[^*]+\*\*$))?(?P<words>.*?)(?(bold)\*\*|(?: #+)?)")
_COMMENT = re.compile(r"(?ms)^<!--(?:(?!<!--).)*?-->")
_DASH = " — "


class Backlog(NamedTuple):
    name: str
    title: str
    placeholder: str


_EXTRACTION = Backlog("extraction-backlog.md", "Extraction Backlog", "(No pending items)")
BACKLOGS = {
    "insight": Backlog("insights-backlog.md", "Insights Backlog", "(No pending insights)"),
    "decision": Backlog("decisions-backlog.md", "Decisions Backlog", "(No pending decisions)"),
    "feedback": _EXTRACTION,
    "project": _EXTRACTION,
    "reference": _EXTRACTION,
    "rule": Backlog("rules-backlog.md", "Rules Backlog", "(No pending rules)"),
}


def empty_backlog(backlog: Backlog) -> str:
    return f"# {backlog.title}\n\nEntries wait here for `git knowledge intake audit`.\n\n---\n\n{backlog.placeholder}\n"


def entries_in(text: str, path: str, bucket: str) -> list[Item]:
    """`bucket` is that of the entries whose headings do not name one of the file's."""
    lines = text.removesuffix("\n").split("\n")
    headings = _entry_headings(text, path)
    entries = []
    for start, end in pairwise([*headings, len(lines)]):
        words = headings[start]
        parts = re.split(_DASH if _DASH in words else " (?:–|--?) ", words, maxsplit=3)
        day = day_in(parts[0])
        *labels, title = parts[1:] if day and len(parts) > 1 else parts
        kind = labels.pop().lower() if labels and _is_kind(labels, bucket) else bucket
        entries.append(
            Item(
                bucket=kind if BACKLOGS.get(kind) == BACKLOGS[bucket] else bucket,
                day=day,
                project=labels[0].strip("[]") if labels else NO_PROJECT,
                title=_DASH.join([*labels[1:], title]),
                body="\n".join(lines[start + 1 : end]).strip("\n"),
                path=path,
                span=(start, end),
            )
        )
    return entries


def _entry_headings(text: str, path: str) -> dict[int, str]:
    """The words that head each entry, by line.

    Aria takes every heading of level 3 below the first rule. A date shows that one typed elsewhere is an entry too.
    """
    lines, first, found = (
        _COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text).split("\n"),
        _after_rule(text),
        {},
    )
    examples = MarkdownDocument(path, "\n".join(lines[:first])).fenced_lines()
    for place, line in enumerate(lines):
        match = _heading_in(line)
        if match and place not in examples and ((match[1] == "###" and place >= first) or day_in(match["words"])):
            found[place] = match["words"]
    return found


def _heading_in(line: str) -> re.Match[str] | None:
    return _HEADING.fullmatch(one_line(line)) if "#" in line and not line.startswith(("    ", "\t")) else None


def _is_kind(labels: list[str], bucket: str) -> bool:
    return labels[-1].lower() in KINDS and (len(labels) > 1 or BACKLOGS[bucket] == _EXTRACTION)


def heading_for(item: Item) -> str:
    project = inert_markdown(item.project)
    if item.bucket == "rule":
        labels = []
    elif BACKLOGS[item.bucket] == _EXTRACTION:
        labels = [item.bucket] if item.project == NO_PROJECT else [project, item.bucket]
    else:
        labels = [f"[{project}]" if item.project == NO_PROJECT else project]
    return heading(item, labels)


def heading(item: Item, labels: Iterable[str] = ()) -> str:
    parts = [str(item.day)] if item.day else []
    return "### " + _DASH.join(part.replace(_DASH, " - ") for part in (*parts, *labels, item.title))


def nested(body: str) -> str:
    """A body in which no line would count as a new entry."""
    return "\n".join(f"#### {match['words']}" if (match := _heading_in(line)) else line for line in body.split("\n"))


def with_entry(text: str, item: Item) -> str:
    lines = text.split("\n")
    start, first = _after_rule(text), min(_entry_headings(text, item.path), default=len(lines))
    kept = [line for place, line in enumerate(lines) if not (place < first and _is_placeholder(line))]
    # Aria counts only what follows the rule, and older entries would drop out of its count if one were added now.
    rule = "\n\n---" if not start and first == len(lines) else ""
    return appended("\n".join(kept).rstrip("\n") + rule, f"{heading_for(item)}\n{nested(item.body)}")


def without_entry(text: str, item: Item) -> str:
    lines = text.removesuffix("\n").split("\n")
    del lines[slice(*item.span)]
    rest = "\n".join(lines).rstrip("\n") + "\n"
    is_empty = not entries_in(rest, item.path, item.bucket) and not any(map(_is_placeholder, lines))
    return appended(rest, BACKLOGS[item.bucket].placeholder) if is_empty else rest


def appended(text: str, block: str) -> str:
    """Adds a block at the end. These files are read by their lines, so an unclosed fence hides nothing."""
    document = MarkdownDocument("", text.strip("\n"))
    document.insert(len(document.lines), block.split("\n"), check=False)
    return document.text.removesuffix("\n") + "\n"


def _after_rule(text: str) -> int:
    lines = text.split("\n")
    return next((place + 1 for place in range(front_matter_end(text), len(lines)) if _RULE.fullmatch(lines[place])), 0)


def _is_placeholder(line: str) -> bool:
    return bool(re.fullmatch(r"[*_]?\(No pending [^)]*\)[*_]?", line.strip(), re.IGNORECASE))
