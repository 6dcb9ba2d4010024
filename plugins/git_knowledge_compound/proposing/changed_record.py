"""An ADR as one source brought it: what is new in it, and how to cite that."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from git_knowledge.api import Evidence, capitalised, standing_alone
from git_knowledge_compound.adr.record import RETROSPECTIVE, Record
from git_knowledge_compound.markup import Paragraph, with_list
from git_knowledge_compound.words import LEADS_ON, abridged, is_blank, says

_LABELS = (
    r"surpris|differently|gotcha|lesson|learn|next time|went (?:well|wrong)|worked|bug|pattern|debt|signal|spec\b"
    r"|assum|(?:will.)?drift|constraint|insight"
)
# "The bug is resolved: ..." says something before its colon too.
_NEWS = r"(?:is|are|resolved|closed|eliminated)\b"
_LONGEST_LABEL = 8
# The lesson often comes in the last sentence, so a point is seldom cut.
_LONGEST_REMARK = 750
_MOST_PARAGRAPHS = 100


class Remark(NamedTuple):
    """One point of a retrospective."""

    #: What it is filed under, as in "Surprise: ...", or a heading above it.
    label: str
    text: str
    paragraph: Paragraph

    def says(self, pattern: str) -> bool:
        return says(pattern, f"{self.label}: {self.text}")


@dataclass(frozen=True)
class ChangedRecord:
    record: Record
    commit: str
    #: The same record before the source changed it.
    earlier: Record | None = None

    @property
    def has_new_status(self) -> bool:
        return self.earlier is None or self.earlier.status != self.record.status

    @property
    def is_retired(self) -> bool:
        """Rejecting a record that had been accepted retires it too."""
        was_accepted = self.earlier is not None and self.earlier.status == "accepted"
        return self.record.is_retired or (was_accepted and self.record.status == "rejected")

    @property
    def is_news(self) -> bool:
        """Whether the whole record counts as new, as it does when it has just been accepted."""
        return self.earlier is None or (self.has_new_status and self.record.status == "accepted")

    def is_new(self, paragraph: Paragraph) -> bool:
        if self.earlier is None or self.is_news:
            return True
        return all(paragraph.markdown != old.markdown for old in self.earlier.document.paragraphs(self.earlier.section))

    def new(self, *parts: str) -> list[Paragraph]:
        return [item for item in self.record.paragraphs(*parts) if self.is_new(item)]

    def cite(self, first: Paragraph, last: Paragraph | None = None) -> Evidence:
        lines = (first.start + 1, (last or first).end)
        return Evidence(commit=self.commit, path=self.record.document.path, lines=lines)

    def remarks(self) -> list[Remark]:
        """The new points of the retrospective."""
        record, found, lead_in = self.record, [], ""
        part = record.part(RETROSPECTIVE)
        subsections = record.document.sections(within=part) if part else []
        lead_depth = 0
        paragraphs = record.paragraphs(RETROSPECTIVE)[:_MOST_PARAGRAPHS]
        joined_depth: int | None = None
        for place, paragraph in enumerate(paragraphs):
            if joined_depth is not None and paragraph.depth > joined_depth:
                continue
            if paragraph.depth <= lead_depth:
                lead_in = ""
            if _heads_points(paragraph, paragraphs[place + 1 : place + 2]):
                lead_in, lead_depth, joined_depth = paragraph.text, paragraph.depth, None
                continue
            heading = next((item.title for item in reversed(subsections) if item.start < paragraph.start), "")
            whole = with_list(paragraph, paragraphs)
            joined_depth = None if whole == paragraph.text else paragraph.depth
            label, text = split_label(re.sub(":$", ".", standing_alone(whole)))
            if self.is_new(paragraph) and not is_blank(text):
                found.append(
                    Remark(label or lead_in or heading, abridged(capitalised(text), _LONGEST_REMARK), paragraph)
                )
        return found


def _heads_points(paragraph: Paragraph, following: Sequence[Paragraph]) -> bool:
    """Whether it only says what sort of points follow, and is not a sentence that goes on in a list."""
    text = paragraph.text
    if not text.endswith((":", "?")):
        return False
    is_short, is_label = len(text.split()) <= _LONGEST_LABEL, says(_LABELS, text)
    first = next((item.text for item in following if item.depth > paragraph.depth), "")
    if text.endswith(":") and first and (first[0].islower() or re.search(LEADS_ON, text[:-1])):
        return is_short and is_label and not re.search(LEADS_ON, text[:-1])
    return is_short or (is_label and bool(first) and not paragraph.depth)


def split_label(text: str) -> tuple[str, str]:
    """A label that only says what sort of point follows, and the point."""
    if question := re.fullmatch(r"((?:what|which|how)\b[^?.]{1,120})\?:? (.+)", text, re.IGNORECASE):
        return question[1], question[2]
    match = re.fullmatch(r"([\w' /-]+?)(?:[:?]| [—–-]) (.+)", text)
    if match and len(match[1].split()) <= _LONGEST_LABEL and says(_LABELS, match[1]):
        # "We assumed one region: there are three" is a sentence.
        is_sentence = re.match(r"(?:we|i|the|a|an|our|it)\b", match[1], re.IGNORECASE) and len(match[1].split()) > 2
        is_sentence = is_sentence or says(_NEWS, match[1])
        if not is_sentence or says(r"differently|surprised us|^what", match[1]):
            return match[1], match[2]
    return "", text
