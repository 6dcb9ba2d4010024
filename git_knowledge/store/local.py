"""This clone's own copy of the record's files. It is in no ref and no object, so no push or filter can reach it.

It holds what the refs must not: text that stays at home, and which events were made here. And it is what the record
is restored from after a tool such as `git filter-repo` has rewritten it.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from git_knowledge.errors import KnowledgeError
from git_knowledge.store.index import insert_rows, scratch_database

_SCHEMA = """
create table if not exists files (subject text, name text, content blob, primary key (subject, name));
create table if not exists own (subject text, event text, branch blob, primary key (subject, event)) without rowid;
create table if not exists facts (topic text, name text, value text, primary key (topic, name)) without rowid;
"""
#: Topics of facts: names of merged branches that were never pushed, by the cycle's public name; texts that a filter
#: altered; forgotten captures whose text the remote's history may still hold; steps that are taken only once; and
#: the events that the first release made here and did not publish.
BRANCH_NAMES, FILTERED, TO_PURGE, DONE, INHERITED = "branch names", "filtered", "to purge", "done", "inherited"


class LocalCopy:
    """This clone's own database of events and texts. If it may not be written, changes go to a scratch copy."""

    def __init__(self, path: str, *, read_only: bool = False) -> None:
        folder = os.path.dirname(path)
        self._borrowed = read_only or not os.access(path if os.path.exists(path) else folder, os.W_OK)
        try:
            if not self._borrowed:
                self._db = sqlite3.connect(path, timeout=120, isolation_level=None)
                self._db.executescript(f"pragma secure_delete = on; {_SCHEMA}")
            elif os.path.exists(path):
                self._db = sqlite3.connect(path, timeout=120, isolation_level=None)
            else:
                self._db, self._borrowed = scratch_database(), False
                self._db.executescript(_SCHEMA)
        except sqlite3.DatabaseError as error:
            raise KnowledgeError(f"cannot open {path}: {error}", "repair it, or move it away") from None

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Opens one database transaction."""
        if self._borrowed:
            copy = scratch_database()
            self._db.backup(copy)
            self._db, self._borrowed = copy, False
        self._db.execute("begin immediate")
        with self._db:
            yield

    def has_any(self) -> bool:
        return self._db.execute("select 1 from files limit 1").fetchone() is not None

    def subjects(self) -> list[str]:
        """The captures and cycles that have events."""
        return [row[0] for row in self._db.execute("select distinct subject from files where name like '%.event'")]

    def files(self, subject: str, ending: str = "") -> dict[str, bytes]:
        query = "select name, content from files where subject = ? and name like ?"
        return dict(self._db.execute(query, (subject, f"%{ending}")))

    def add(self, files: Iterable[tuple[str, str, bytes]]) -> None:
        """Each file is given as its capture or cycle, its name and its content."""
        insert_rows(self._db, "or ignore into files", files)

    def drop(self, subject: str, names: Iterable[str]) -> None:
        self._db.executemany("delete from files where subject = ? and name = ?", [(subject, name) for name in names])

    def drop_texts(self, subject: str) -> None:
        self._db.execute("delete from files where subject = ? and name not like '%.event'", (subject,))

    def own(self, subject: str) -> dict[str, str]:
        """The capture's events that were made here, each with the branch that it follows, or ""."""
        rows = self._db.execute("select event, branch from own where subject = ?", (subject,))
        return {event: os.fsdecode(branch) for event, branch in rows}

    def following_branches(self) -> list[str]:
        """The captures with an event that follows a branch."""
        return [row[0] for row in self._db.execute("select subject from own where length(branch)")]

    def add_own(self, events: Iterable[tuple[str, str, str]]) -> None:
        """Marks events as made in this clone. Each is given as its capture, its name and its branch."""
        rows = ((subject, event, os.fsencode(branch)) for subject, event, branch in events)
        insert_rows(self._db, "or replace into own", rows)

    def facts(self, topic: str) -> dict[str, str]:
        return dict(self._db.execute("select name, value from facts where topic = ?", (topic,)))

    def fact(self, topic: str, name: str) -> str | None:
        row = self._db.execute("select value from facts where topic = ? and name = ?", (topic, name)).fetchone()
        return row[0] if row else None

    def note(self, topic: str, facts: Mapping[str, str]) -> None:
        insert_rows(self._db, "or replace into facts", ((topic, *fact) for fact in facts.items()))

    def drop_facts(self, topic: str, names: Collection[str]) -> None:
        self._db.executemany("delete from facts where topic = ? and name = ?", [(topic, name) for name in names])
