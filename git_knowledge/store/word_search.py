"""Finds captures by their words, in the index's full-text table."""

from __future__ import annotations

import math
from collections.abc import Sequence

from git_knowledge.store.index import Index

# A search that matches more captures than this is ranked by their titles alone.
_COMMON = 2_000


def in_own_words(expression: str) -> str:
    """Keeps an FTS5 expression from matching the subjects of a capture's commits."""
    return f"-subjects: ({expression})"


def matching(index: Index, terms: Sequence[str], limit: int = -1) -> list[str]:
    """The captures that hold any of the rarer terms, the most relevant first. It folds only those that it finds."""
    if not terms:
        return []
    index.make_searchable()
    quoted = [in_own_words(f'"{term}"') for term in terms]
    # A word that thousands hold adds little to a rank, and scoring them all is most of the cost.
    expression = " OR ".join(term for term in quoted if not _is_common(index, term)) or " AND ".join(quoted)
    found = _ranked(index, expression, limit)
    # The fold may show that one is damaged, and another then takes its place.
    while index.read(found):
        found = _ranked(index, expression, limit)
    return found


def is_common(index: Index, expression: str) -> bool:
    index.read_all()
    return _is_common(index, expression)


def _is_common(index: Index, expression: str) -> bool:
    return bool(index.so_far("select rowid from words where words match ? limit 1 offset ?", expression, _COMMON))


def unranked(index: Index, expression: str, limit: int) -> list[str]:
    """Some captures that match, those that were indexed last first."""
    query = "select id from words cross join captures on row = words.rowid where words match ?"
    return index.column(f"{query} order by words.rowid desc limit ?", expression, limit)


def ranked(index: Index, expression: str, limit: int, where: str = "", values: Sequence[object] = ()) -> list[str]:
    """The captures that match an FTS5 expression and a condition, the most relevant first."""
    index.read_all()
    return _ranked(index, expression, limit, where, values)


def _ranked(index: Index, expression: str, limit: int, where: str = "", values: Sequence[object] = ()) -> list[str]:
    joined = f"cross join captures on row = words.rowid and {where}" if where else ""
    query = f"""select id from (select words.rowid, bm25(words, 3.0, 2.0, 1.0) as rank from words {joined}
                where words match ? order by 2 limit ?) as found
                join captures on captures.row = found.rowid order by found.rank"""
    return index.so_far(query, *values, expression, limit)


def searchable_count(index: Index) -> int:
    """How many captures have words."""
    return int(index.column("select count(*) from words_docsize")[0])


def prominences(index: Index, term: str, size: int) -> dict[str, float]:
    """For each capture that holds a term, BM25 without the term's rarity: 1 for once in a text of usual length."""
    index.read_all()
    query = """select id, -bm25(words, 1.0, 2.0, 1.0, 1.0) from words cross join captures on row = words.rowid
               where words match ?"""
    rows = index.db.execute(query, (term,)).fetchall()
    # As FTS5 reckons it.
    rarity = max(math.log((max(size - len(rows), 0) + 0.5) / (len(rows) + 0.5)), 1e-6)
    return {capture_id: score / rarity for capture_id, score in rows}
