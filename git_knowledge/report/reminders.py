"""Finds what reviewers have said before about the area that a branch touches, so that they need not say it again."""

from __future__ import annotations

from collections.abc import Collection

from git_knowledge.lookup.scopes import covers
from git_knowledge.model.captures import LINES, PROJECT, Capture
from git_knowledge.report.span import Span
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter

_MOST = 3


def find_reminders(session: Session, span: Span, changed: Collection[str], shown: Collection[str]) -> list[Capture]:
    """Picks the approved captures from reviews whose glob takes in a changed file, the most often said first."""
    if not span.base:
        return []
    base = span.targets[0] if span.targets else span.base
    catalog = session.catalog_at(base)
    scoped = [
        capture
        for capture in catalog.select(Filter(statuses=("approved",), applying=True), among=catalog.scoped())
        if _threads(capture) and capture.scope not in (LINES, PROJECT) and capture.id not in shown
    ]
    found = [capture for capture in scoped if any(covers(capture.scope, path) for path in changed)]
    return sorted(found, key=lambda capture: (-_threads(capture), -len(capture.scope), capture.id))[:_MOST]


def _threads(capture: Capture) -> int:
    return len({item.address for item in capture.evidence if item.address})
