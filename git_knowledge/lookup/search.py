"""Finds captures by their words."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from git_knowledge.errors import UsageError
from git_knowledge.model.captures import Capture
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter, conditions
from git_knowledge.store.index import Index
from git_knowledge.store.terms import terms
from git_knowledge.store.word_search import in_own_words, is_common, ranked, unranked

_MOST_WORDS = 50
_MOST_KEYWORDS = 3
# A capture that scores less than this share of the answer's score is left out.
_TAIL = 0.4
_SURE = 1.25
# These say nothing of the subject, and ranking all that holds them is most of a search's cost.
_EMPTY_WORDS = frozenset(
    {
        *("a", "an", "the", "of", "to", "in", "on", "for", "and", "or", "is", "are", "be", "it", "we", "i"),
        *("do", "does", "why", "how", "what", "this", "that", "with"),
    }
)


class Found(NamedTuple):
    captures: list[Capture]
    #: Whether they hold enough of the text that there is no need to look elsewhere.
    sure: bool = False
    #: Whether they hold every word.
    whole: bool = False


def search(session: Session, text: str, wanted: Filter | None = None, limit: int | None = 20) -> Found:
    """The captures that hold every word, the most relevant first. If none does, those that hold enough."""
    if not text.strip():
        raise UsageError("there is nothing to search for", "give one or more words")
    found = _find(session, text, wanted or Filter(), limit)
    if wanted and wanted.for_agents:
        return found._replace(captures=_less_unapproved(session, text, found.captures))
    return found


def _find(session: Session, text: str, wanted: Filter, limit: int | None) -> Found:
    words = [found for word in text.split()[:_MOST_WORDS] if (found := terms(word, query=True)[:_MOST_WORDS])]
    telling = [word for word in words if not _EMPTY_WORDS.issuperset(word)] or words
    if not words:
        return Found([])
    for expression in _every_word(telling):
        if captures := _best(session, expression, wanted, limit):
            return Found(captures, sure=True, whole=True)
    # Whoever types a few keywords chose each one. A sentence also has words that merely carry it.
    if len(words) <= _MOST_KEYWORDS and telling == words:
        return Found(_best(session, _any_word(words), wanted, limit))
    return _answers(session, text, wanted, limit)


def _answers(session: Session, text: str, wanted: Filter, limit: int | None) -> Found:
    """Nothing, unless some capture that the filter passes holds more of the text than chance would give."""
    from git_knowledge.lookup.relevance import matches

    scored = matches(session.store.index, text)
    strong = {match.id: match for match in scored if match.strength >= 1}
    for capture in session.catalog.select(wanted, 1, among=list(strong)):
        best = strong[capture.id]
        ids = [match.id for match in scored if match.score >= _TAIL * best.score]
        return Found(session.catalog.select(wanted, limit, among=ids), sure=best.strength >= _SURE)
    return Found([])


def _less_unapproved(session: Session, text: str, found: list[Capture]) -> list[Capture]:
    """Leaves out those that matched only by a newer wording than the one that an agent is given."""
    newest = {capture.id: capture.statement for capture in session.catalog.by_ids([item.id for item in found])}
    starts = {term[:4] for term in terms(text)} - _EMPTY_WORDS
    return [
        capture
        for capture in found
        if newest[capture.id] == capture.statement or starts & {term[:4] for term in terms(capture.statement)}
    ]


def _all_terms(word: list[str]) -> str:
    """Every term is quoted, so no text is taken for FTS5 syntax."""
    return "(" + " ".join(f'"{term}"' for term in word) + ")"


def _every_word(words: list[list[str]]) -> Iterator[str]:
    """FTS5 queries, the stricter first."""
    whole = list(map(_all_terms, words))
    yield " AND ".join(whole)
    # "sendChunk" also finds "sendchunk", and "sweep" finds "sweeper".
    joined = ["".join(word) for word in words]
    yield " AND ".join(
        f'({group} OR "{word}"{"*" if len(word) > 2 else ""})' for group, word in zip(whole, joined, strict=True)
    )


def _any_word(words: list[list[str]]) -> str:
    # Text without spaces may hold several words.
    pairs = [f'"{term}"' for word in words if len(word) > 2 for term in word if not term.isascii()]
    return " OR ".join([*map(_all_terms, words), *pairs])


def _first(index: Index, expression: str, limit: int) -> list[str]:
    """Returns the best matches. Very common words are ranked by title alone, since scoring every match is slow."""
    if not is_common(index, expression):
        return ranked(index, expression, limit)
    titled = f"title: ({expression})"
    ids = unranked(index, titled, limit) if is_common(index, titled) else ranked(index, titled, limit)
    return list(dict.fromkeys([*ids, *unranked(index, expression, limit)]))[:limit]


def _best(session: Session, expression: str, wanted: Filter, limit: int | None) -> list[Capture]:
    index, catalog = session.store.index, session.catalog
    expression = in_own_words(expression)
    # Filtering inside the query costs a look-up for every match, so it waits until the best few prove too few.
    narrow = wanted.kinds or wanted.tags or wanted.paths
    if limit and not narrow:
        ids = _first(index, expression, 10 * limit)
        found = catalog.select(wanted, limit, among=ids)
        if len(found) == limit or len(ids) < 10 * limit:
            return found
    return catalog.select(wanted, limit, among=ranked(index, expression, -1, *conditions(wanted)))
