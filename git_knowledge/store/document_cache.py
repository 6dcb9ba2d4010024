"""An SQLite cache of what each of a plugin's documents holds, by path, capture and word. It can be deleted any time."""

from __future__ import annotations

import json
import os
import sqlite3
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from git_knowledge.model.captures import Evidence
from git_knowledge.model.contracts import Holding

_TABLES = {
    "version": "(version text)",
    # `stamp` is null where the document was read from a commit. Holdings are apart, so that this is quick to scan.
    "documents": "(row integer primary key, path text unique, stamp integer, digest text)",
    "holdings": "(row integer primary key, capture text, holding text)",
    "words": "(word text, row integer, primary key (word, row)) without rowid",
}
_INDEXES = ("holdings_by_capture on holdings (capture)", "words_by_row on words (row)")
_HOLDINGS = "select holding from holdings"


class Reading(NamedTuple):
    """What was found in a document."""

    path: str
    stamp: int | None
    digest: str
    holding: Holding | None
    words: Collection[str]


class DocumentCache:
    """It is emptied if it was made for another `version`. With `read_only` it is a copy in memory."""

    def __init__(self, file: str | None, version: str, *, read_only: bool = False) -> None:
        if file and not read_only:
            os.makedirs(os.path.dirname(file), exist_ok=True)
        self._db = db = sqlite3.connect(file if file and not read_only else ":memory:", isolation_level=None)
        weakref.finalize(self, db.close)
        if file and read_only and os.path.exists(file):
            with closing(sqlite3.connect(f"{Path(file).as_uri()}?mode=ro", uri=True)) as original:
                original.backup(db)
        # It is only a cache, so it need not wait for the disk. Deleted text must not linger in it.
        db.executescript("pragma synchronous = off; pragma secure_delete = on")
        if not self._is_for(version):
            with self._writing():
                for name, columns in _TABLES.items():
                    db.execute(f"drop table if exists {name}")
                    db.execute(f"create table {name} {columns}")
                for index in _INDEXES:
                    db.execute(f"create index {index}")
                db.execute("insert into version values (?)", (version,))

    def _is_for(self, version: str) -> bool:
        has_tables = self._db.execute("select 1 from sqlite_master").fetchone()
        return bool(has_tables) and self._db.execute("select * from version").fetchall() == [(version,)]

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self._db.execute("begin immediate")
        with self._db:
            yield

    def stamps(self) -> dict[str, int | None]:
        return dict(self._db.execute("select path, stamp from documents"))

    def has(self, path: str, digest: str) -> bool:
        return bool(
            self._db.execute("select 1 from documents where path = ? and digest = ?", (path, digest)).fetchone()
        )

    def update(self, readings: Sequence[Reading], restamped: Mapping[str, int], gone: Collection[str]) -> None:
        if not (readings or restamped or gone):
            return
        db = self._db
        with self._writing():
            for path in (*gone, *(reading.path for reading in readings)):
                for row in db.execute("select row from documents where path = ?", (path,)).fetchall():
                    for table in ("documents", "holdings", "words"):
                        db.execute(f"delete from {table} where row = ?", row)
            db.executemany("update documents set stamp = ?2 where path = ?1", restamped.items())
            for path, stamp, digest, holding, words in readings:
                row = db.execute("insert into documents values (null, ?, ?, ?)", (path, stamp, digest)).lastrowid
                if holding:
                    db.execute("insert into holdings values (?, ?, ?)", (row, holding.capture, _encoded(holding)))
                    db.executemany("insert into words values (?, ?)", [(_storable(word), row) for word in words])

    def holdings(self) -> list[Holding]:
        return self._decoded(_HOLDINGS)

    def marked(self, captures: Iterable[str | None]) -> list[Holding]:
        """The holdings with one of these markers, where None stands for no marker."""
        return [item for key in captures for item in self._decoded(f"{_HOLDINGS} where capture is ?", key)]

    def count(self, word: str) -> int:
        return int(self._db.execute("select count(*) from words where word = ?", (_storable(word),)).fetchone()[0])

    def having(self, word: str, most: int) -> list[Holding]:
        """The holdings with a word that were read last."""
        query = f"{_HOLDINGS} where row in (select row from words where word = ? order by row desc limit ?)"
        return self._decoded(query, _storable(word), most)

    def _decoded(self, query: str, *parameters: object) -> list[Holding]:
        try:
            return [_decoded(text) for (text,) in self._db.execute(query, parameters)]
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise sqlite3.DatabaseError(f"a row is damaged: {error}") from None


def _storable(word: str) -> str:
    return word.encode(errors="replace").decode()


def _encoded(holding: Holding) -> str:
    return json.dumps({**vars(holding), "evidence": [vars(item) for item in holding.evidence]})


def _decoded(text: str) -> Holding:
    fields = json.loads(text)
    evidence = tuple(Evidence(**_with_tuples(item)) for item in fields.pop("evidence"))
    return Holding(**_with_tuples(fields), evidence=evidence)


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(item) if isinstance(item, list) else item for name, item in fields.items()}
