"""Keeps a sentence that leads into a list together with that list."""

from __future__ import annotations

import re
from collections.abc import Sequence

from git_knowledge.api import lazy_pattern, letters, sentences
from git_knowledge_history.markup import plain
from git_knowledge_history.paragraphs import Listing

#: Items are left out of a statement beyond this length.
_LONGEST = 600
#: This much of a lead-in's end, or of an item's start, is enough to know it by.
_TELLING = 25
_PROMISES_SEVERAL = lazy_pattern(r"\b(?:following|these|two|three|four|five|six|several)(?: [\w-]+){0,2} \w+s\b")


def with_lists(text: str, listings: Sequence[Listing]) -> str:
    """Part of a paragraph, with all of the list that it opens. If that is too long, it ends in "…"."""
    for lead, listed in listings:
        head, colon, rest = text.partition(plain(lead)[-_TELLING:])
        items = [said for item in listed if (said := plain(item.text))]
        if colon and not all(letters(item)[:_TELLING] in letters(rest) for item in items):
            return _completed(head + colon, items)
    return text


def _completed(lead: str, items: list[str]) -> str:
    if len(lead) + sum(map(len, items)) > _LONGEST:
        items = [first for item in items for first in sentences(item)[:1]]
    points = [re.sub(r"(?:[,;] (?:and|or)|[.,;:])$", "", item) for item in items]
    while len(points) > 1 and len(lead) + len("; ".join(points)) > _LONGEST:
        points.pop()
    return f"{lead} {'; '.join(points)}{'.' if len(points) == len(items) else '; …'}"


def lead_for_one(lead: str) -> str:
    """A lead-in as it stands before only one of its items."""
    return f"{lead[:-1]}, among them:" if lead.endswith(":") and _PROMISES_SEVERAL.search(lead) else lead
