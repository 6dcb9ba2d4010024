"""Gotchas, as YAML list items in a skill's file or in CONTEXT.md."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from git_knowledge.api import Capture, Heading, Holding, contradictions, is_variant, list_marker
from git_knowledge_compound.dates import first_date
from git_knowledge_compound.markup import LabelledDocument
from git_knowledge_compound.words import overlap, topic
from git_knowledge_compound.writing.gotcha_fields import NOT_STATED, fields_for
from git_knowledge_compound.writing.values import quoted, read_fields, unjoined, write_field

SECTION = r"(?:domain )?gotchas"
_OLD_FORM = r"\[(\d{4}-\d\d(?:-\d\d)?)\](.*)"
_MARKER_KEY = "git-knowledge"
_KEYS = (
    "date|status|source|evidence|scope|applies_when|avoid_when|last_seen|retire_if|claim|root_cause|do_instead|original"
    f"|{_MARKER_KEY}"
)
_STATUS_OF = {"approved": "ACTIVE", "stale": "WATCH"}
_MEANING_OF = {"WATCH": "stale", "INACTIVE": "superseded", "RETIRED": "superseded"}
_SAME_GOTCHA = 0.6
_REPETITION = topic("once again still yet second time")
_AGAIN = r"(?i)\b(?:again|still|once more|second time)\b"
# These change what is claimed, and are no part of a topic.
_QUALIFIER = (
    r"\b(?:all|any|some\w*|every\w*|each|few|many|most|only|always|often|never|not?|none|without|unless|until|before"
    r"|after|can|could|may|might|must|should|one|two|\d)\b|n't"
)


class Gotcha(NamedTuple):
    """A list item, at `lines[start:end]`. One in a free form has no fields. `text` lacks its bullet."""

    start: int
    end: int
    fields: dict[str, str]
    text: str

    @property
    def capture(self) -> str | None:
        return self.fields.get(_MARKER_KEY) or None

    @property
    def is_old_form(self) -> bool:
        return bool(re.match(_OLD_FORM, self.text))

    def covers(self, remark: str) -> bool:
        """Whether a remark only tells of this gotcha once more. One that adds to it is worth a gotcha of its own."""
        claim, told = self.fields.get("claim", ""), topic(remark) - _REPETITION
        known = " ".join(self.fields.get(key, "") for key in ("claim", "root_cause", "do_instead"))
        is_known = len(told & topic(claim)) > 2 and told <= topic(known) and _qualifiers(remark) <= _qualifiers(known)
        # Who says that it happened again need not repeat all of it.
        is_same = bool(re.search(_AGAIN, remark)) or not is_variant(remark, claim)
        return is_known and is_same and not contradictions([remark], [claim])


def _qualifiers(text: str) -> set[str]:
    return set(re.findall(_QUALIFIER, text.lower()))


def gotchas(document: LabelledDocument) -> list[Gotcha]:
    sections = [section for section in document.sections(SECTION) if section != document.title]
    return sorted({item.start: item for section in sections for item in _items(document, section)}.values())


def live_gotchas(document: LabelledDocument) -> list[Gotcha]:
    return [item for item in gotchas(document) if item.fields.get("status", "").upper() in ("ACTIVE", "WATCH")]


def _items(document: LabelledDocument, section: Heading) -> Iterator[Gotcha]:
    lines, end = document.lines, 0
    for start, line in document.visible(section):
        if start >= end and (bullet := list_marker(line)) and (indent := re.match(r" {0,3}(?=\S)", line)):
            inside = (f"{indent[0]} ", "\t")
            end = start + 1
            while end < section.end and lines[end].startswith(inside) and lines[end].strip():
                end += 1
            fields = read_fields(unjoined(lines[start:end], _KEYS))
            text = " ".join(map(str.strip, [line.removeprefix(bullet), *lines[start + 1 : end]]))
            has_schema = bool(fields.keys() & {"claim", "status", _MARKER_KEY})
            yield Gotcha(start, end, fields if has_schema else {}, text)


def holdings(document: LabelledDocument) -> Iterator[Holding]:
    """Free-form gotchas are left out, so that the gate lets a repeat through and they gain their fields."""
    for item in gotchas(document):
        if item.fields:
            yield Holding(
                statement=item.fields.get("claim", ""),
                kind="lesson",
                path=document.path,
                lines=(item.start + 1, item.end),
                capture=item.capture,
                status=_MEANING_OF.get(item.fields.get("status", "").upper(), "approved"),
            )


def older_form_of(document: LabelledDocument, capture: Capture) -> Gotcha | None:
    """The free-form gotcha that says the same."""
    claims = [(re.sub(r"^\W*\[[\d-]+\]|^\W+", "", item.text).split("|")[0], item) for item in gotchas(document)]
    likeness = [
        (overlap(claim, capture.statement), -item.start, item)
        for claim, item in claims
        if not item.fields and not is_variant(claim, capture.statement)
    ]
    return max(likeness)[2] if likeness and max(likeness)[0] >= _SAME_GOTCHA else None


def add(document: LabelledDocument, title: str, capture: Capture, scope: str, subject: str) -> None:
    """`subject` is what it concerns, such as a skill. `title` is for the section, if there is none yet."""
    fields = fields_for(capture, scope, subject)
    if older := older_form_of(document, capture):
        bullet = list_marker(document.lines[older.start])
        document.lines[older.start : older.end] = _lines(_upgraded(fields, older), capture, bullet)
    else:
        section = document.opening(document.require(SECTION, title))
        document.append(section, _lines(fields, capture, "- "))


def update(document: LabelledDocument, capture: Capture, holding: Holding, *, reword: bool) -> None:
    """A copy whose words differ from the holding's was edited by hand, and keeps them."""
    for item in reversed(gotchas(document)):
        if item.capture == capture.id:
            is_reworded = reword and item.fields.get("claim") == holding.statement
            changes = _reworded_fields(item, capture) if is_reworded else {}
            status = _STATUS_OF.get(capture.status, "RETIRED")
            if holding.status != _MEANING_OF.get(status, "approved"):
                changes["status"] = status
            _change(document, item, changes)


def _change(document: LabelledDocument, item: Gotcha, fields: dict[str, str]) -> None:
    if fields:
        lines = unjoined(document.lines[item.start : item.end], _KEYS)
        for key, value in fields.items():
            write_field(lines, key, value)
        document.lines[item.start : item.end] = lines


def _reworded_fields(item: Gotcha, capture: Capture) -> dict[str, str]:
    """The claim, and each field that was drawn from the old one and has not been edited since."""
    claim, fields = item.fields["claim"], item.fields
    was, now = (fields_for(replace(capture, statement=text), "", "") for text in (claim, capture.statement))
    changed = {key: now[key] for key in fields if was.get(key) == quoted(fields[key]) != now[key]}
    return changed | {key: now["claim"] for key in ("claim", "do_instead") if fields.get(key) == claim}


def refresh(document: LabelledDocument, capture_id: str, claim: str, day: str) -> None:
    """Moves a gotcha's `last_seen` forward. One that was written by hand has no id, and is known by its claim."""
    found = [item for item in gotchas(document) if item.capture == capture_id or item.fields.get("claim") == claim]
    for item in reversed(found):
        if str(first_date(item.fields.get("last_seen", "")) or "") < day:
            _change(document, item, {"last_seen": day})


def _lines(fields: dict[str, str], capture: Capture, bullet: str) -> list[str]:
    keys = [f"{key}: {value}" for key, value in {**fields, _MARKER_KEY: quoted(capture.id)}.items()]
    return [bullet + keys[0], *(" " * len(bullet) + key for key in keys[1:])]


def _upgraded(fields: dict[str, str], older: Gotcha) -> dict[str, str]:
    """The old text is kept whole, and its cause and remedy fill what the new one does not say."""
    upgraded = {**fields, "original": quoted(older.text)}
    if match := re.match(_OLD_FORM, older.text):
        upgraded["date"] = match[1]
        for key, part in zip(("root_cause", "do_instead"), match[2].split("|")[1:], strict=False):
            if fields[key] == quoted(NOT_STATED):
                upgraded[key] = quoted(part)
    return upgraded
