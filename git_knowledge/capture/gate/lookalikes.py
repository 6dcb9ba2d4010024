"""Finds the stored captures that are like a statement."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from git_knowledge.model.captures import Capture
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import CURRENT
from git_knowledge.store.index import Index
from git_knowledge.store.state import State
from git_knowledge.store.terms import terms
from git_knowledge.store.word_search import matching
from git_knowledge.text.similarity import DUPLICATE, Shape, relation


class Lookalike(NamedTuple):
    #: "duplicate", "conflict" or "similar".
    relation: str
    id: str
    status: str
    statement: str


def related_in_store(index: Index, statement: str) -> Iterator[tuple[str, State]]:
    """Stored captures that duplicate, contradict or resemble a statement. Past wordings count as duplicates only."""
    shape = Shape(statement)
    longest = sorted(set(terms(statement, query=True)), key=lambda term: (-len(term), term))[:6]
    candidates = matching(index, longest, limit=8)
    states = index.states(candidates)
    for state in (states[key] for key in candidates):
        found = {name: relation(shape, Shape(wording["statement"])) for name, wording in state.wordings.items()}
        if how := DUPLICATE if DUPLICATE in found.values() else found[state.wording]:
            yield how, state


def lookalikes(session: Session, capture: Capture) -> list[Lookalike]:
    """What a reviewer should see beside a capture, conflicts first."""
    related = {state.id: how for how, state in related_in_store(session.store.index, capture.statement)}
    return sorted(
        Lookalike(related[other.id], other.id, other.status, other.statement)
        for other in session.catalog.by_ids(list(related))
        if other.id != capture.id and other.status in CURRENT and (capture.private or not other.private)
    )
