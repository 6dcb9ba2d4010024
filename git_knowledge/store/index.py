"""An SQLite cache of the fold, for queries. It can be deleted at any time.

A new index has most captures only as sketches: a row with the status "unread", and labels. A query by id or by label
folds those that it finds, and so does the search for look-alikes. Any other query that they could alter folds them all
first, so no answer depends on how much has been read.
"""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, count, islice
from typing import Any

from git_knowledge.git.process import encode
from git_knowledge.store.rows import Sketch, cited, columns, label, labels, storable, texts
from git_knowledge.store.state import VISIBLE, State

# Raise it whenever the tables, the fold, the search terms or the way that citations are followed change.
_VERSION = 12
_SCHEMA = (
    "create table meta (name text primary key, value text)",
    # `retirable`: its status may depend on the revision. `varied`: it may depend on whose verdicts are trusted.
    # `arrived`: some verdict on it came from another clone. `rescoped`: its wordings differ in scope.
    # `reproposed`: it has places or commits that its approval does not cover.
    # An unread one has its tree as `version`, and only it has `last_commits`.
    """create table captures (row integer primary key, id text unique, status text, private integer, kind text,
       scope text, score real, proposed_at text, retirable integer, knowledge integer, approved integer,
       varied integer, arrived integer, rescoped integer, reproposed integer, version text, last_commits text)""",
    # States are large, and kept apart so that a scan of the captures reads few pages.
    "create table states (row integer primary key, state blob)",
    "create index captures_in_order on captures (proposed_at desc, score desc, id)",
    "create index captures_by_scope on captures (scope, status)",
    "create index captures_by_status on captures (status, private, retirable)",
    "create index rescoped_captures on captures (rescoped) where rescoped",
    # A label is a key, a commit, the commit of a recite, a cited path, a tag, a successor, a branch that the
    # capture follows or one whose first commit it waits for, after a letter that says which.
    "create table labels (label blob, row integer, primary key (label, row)) without rowid",
    "create index labels_by_row on labels (row)",
    # `subjects`: those of the cited commits, which often say in an asker's words what a capture is about.
    """create virtual table words using fts5 (title, statement, rest, subjects,
       tokenize='porter unicode61 remove_diacritics 2')""",
    # The same texts of the unread captures, until a search needs their words.
    "create table unsearched (row integer primary key, title blob, statement blob, rest blob, subjects blob)",
    "create table cycles (id text primary key, name text, base text)",
    # What has been worked out for one revision.
    "create table cache (topic text, revision text, name text, value text, primary key (topic, revision, name))",
    # Where citations stand at HEAD: see citation_cache.py.
    "create table cited (row integer primary key, versions blob)",
    "create table unfollowed (row integer primary key, resting integer default 0)",
    "create index unfollowed_and_restless on unfollowed (row) where not resting",
    "create table standing (row integer primary key, citation text, by_tree integer)",
    "create table not_applying (row integer primary key)",
    "create table followed (row integer primary key, value text)",
    "create table places (path blob, row integer, here integer, primary key (path, row)) without rowid",
    "create index places_by_row on places (row)",
)
#: The tables that hold what was found by following a capture's citations.
FOLLOWED_TABLES = ("standing", "not_applying", "followed", "places")
_CAPTURE_TABLES = ("captures", "states", "labels", "cited", "unfollowed", "unsearched", *FOLLOWED_TABLES)
SHOWN = f"status in {VISIBLE}"
# Below SQLite's oldest limit on the parameters of one statement.
_BATCH, _ROWS_AT_ONCE = 500, 100
# The labels that an unread capture lacks until it is folded. It has its keys, commits and paths, and gets no others.
_UNSKETCHED = ("tag",)
# The statuses that an unread capture may turn out to have: see sketch.py.
_OF_UNREAD = ("staged", "approved", "rejected")
_STATES_AT_ONCE = 1_000
_FOLDED_AT_ONCE = 10_000
# Each search may start a git process to fold what it finds, so after this many it is quicker to fold everything.
_MOST_LAZY_SEARCHES = 100


def spans(paths: Iterable[str]) -> list[tuple[bytes, bytes]]:
    """The bounds of each path itself and of all below it. The top has no name, and everything is below it."""
    ends = {True: ((b"", b""), (b"/", b"/\xff")), False: ((b"", b"\xff"),)}
    return [(encode(path) + low, encode(path) + high) for path in paths for low, high in ends[bool(path)]]


class Index:
    """`fold` gives the state of each of some unread captures, from its id and its tree."""

    def __init__(
        self, path: str, fold: Callable[[list[tuple[str, str]]], Iterable[State]], *, read_only: bool = False
    ) -> None:
        self._path, self._fold = path, fold
        self._borrowed = False
        self._searches = 0
        try:
            #: The tables as they are, with unread rows. `column` sees them whole.
            self.db = self._open_read_only() if read_only else self._open()
        except (sqlite3.Error, OSError):
            # A git directory that we cannot write to still deserves an answer.
            self.db = _prepared(scratch_database())

    def _open(self) -> sqlite3.Connection:
        os.makedirs(os.path.dirname(self._path), exist_ok=True)
        try:
            return _prepared(sqlite3.connect(self._path, timeout=120, isolation_level=None))
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            delete_index(self._path)
            return _prepared(sqlite3.connect(self._path, timeout=120, isolation_level=None))

    def _open_read_only(self) -> sqlite3.Connection:
        from pathlib import Path

        db = sqlite3.connect(f"{Path(self._path).as_uri()}?mode=ro", uri=True, timeout=120, isolation_level=None)
        if db.execute("pragma user_version").fetchone() != (_VERSION,):
            db.close()
            raise sqlite3.DatabaseError("the index is from another version")
        self._borrowed = True
        return db

    def close(self) -> None:
        self.db.close()

    def free_memory(self) -> None:
        """Lets go of the pages that have been read and written."""
        self.db.execute("pragma shrink_memory")

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. Where the file may not be written, the index goes on as a scratch copy."""
        if self.db.in_transaction:
            yield
            return
        if not self._borrowed:
            try:
                self.db.execute("begin immediate")
                self.db.execute("insert or replace into meta values ('writable', '')")
            except sqlite3.OperationalError:
                self.db.rollback()
                self._borrowed = True
        if self._borrowed:
            copy = scratch_database()
            self.db.backup(copy)
            self.db, self._borrowed = copy, False
            self.db.execute("begin immediate")
        # Labels go in at random places, which with the usual 2 MB costs a read and a write each.
        self.db.execute("pragma cache_size = -12000")
        with self.db:
            yield

    def meta(self, name: str) -> str | None:
        return next(iter(self.so_far("select value from meta where name = ?", name)), None)

    def set_meta(self, name: str, value: str | None) -> None:
        self.db.execute("insert or replace into meta values (?, ?)", (name, value))

    def column(self, query: str, *parameters: object) -> list[Any]:
        self.read_all()
        return self.so_far(query, *parameters)

    def so_far(self, query: str, *parameters: object) -> list[Any]:
        """Like `column`, for a query whose answer no unread capture can alter."""
        return [row[0] for row in self.db.execute(query, parameters)]

    def rows_for(self, query: str, values: Collection[object], *before: object) -> Iterator[tuple[Any, ...]]:
        """Runs a query whose `{}` stands for any number of values. It folds nothing."""
        listed = list(values)
        for start in range(0, len(listed), _BATCH):
            batch = listed[start : start + _BATCH]
            yield from self.db.execute(query.format(",".join("?" * len(batch))), (*before, *batch)).fetchall()

    def read(self, ids: Collection[str]) -> bool:
        """Folds those of the captures that are unread, and says whether there were any."""
        query = "select id, version from captures where +status = 'unread' and id in ({})"
        unread = sorted({capture_id for capture_id, _ in self.rows_for(query, ids)}) if self._has_unread() else []
        # A hook may be ended for taking too long, and the next one should find part of the work done.
        for start in range(0, len(unread), _FOLDED_AT_ONCE):
            with self.writing():
                self.put(self._fold(sorted(self.rows_for(query, unread[start : start + _FOLDED_AT_ONCE]))))
        return bool(unread)

    def read_all(self) -> None:
        self.read(self.so_far("select id from captures where status = 'unread'"))

    def _has_unread(self) -> bool:
        return bool(self.so_far("select 1 from captures where status = 'unread' limit 1"))

    def states(self, ids: Collection[str]) -> dict[str, State]:
        self.read(ids)
        rows = self.rows_for("select id, state from captures join states using (row) where id in ({})", ids)
        try:
            return {capture_id: State.load(state) for capture_id, state in rows}
        except (ValueError, TypeError) as error:
            raise sqlite3.DatabaseError(f"a row of the index is damaged: {error}") from None

    def each_state(self, ids: Sequence[str]) -> Iterator[State]:
        """Like `states`, with few in memory at a time."""
        for start in range(0, len(ids), _STATES_AT_ONCE):
            yield from self.states(ids[start : start + _STATES_AT_ONCE]).values()

    def labelled(self, kind: str, values: Iterable[str]) -> list[str]:
        """The captures that have one of these keys, commits, paths or tags."""
        query = "select id, status from labels join captures using (row) where label in ({})"
        wanted = [label(kind, value) for value in values]
        if kind in _UNSKETCHED:
            self.read_all()
        found = dict(self.rows_for(query, wanted))
        if "unread" in found.values():
            self.read(found)
            found = dict(self.rows_for(query, wanted))
        return sorted(found)

    def citing(self, paths: Iterable[str]) -> list[str]:
        """The captures that may cite these files, or any in these folders. It folds nothing."""
        query = "select id from labels join captures using (row) where label between ? and ?"
        start = label("path", "")
        return sorted({key for low, high in spans(paths) for key in self.so_far(query, start + low, start + high)})

    def has_any(self, status: str | None = None) -> bool:
        if status is None:
            return bool(self.so_far("select 1 from captures limit 1"))
        query = "select 1 from captures where status = ? limit 1"
        while not (found := self.so_far(query, status)) and status in _OF_UNREAD and self._has_unread():
            self.read(self.so_far("select id from captures where status = 'unread' limit 100"))
        return bool(found)

    def having(self, status: str, ids: Collection[str]) -> list[str]:
        """Those of the captures whose folded status is this."""
        if status in _OF_UNREAD:
            self.read(ids)
        query = "select id from captures where +status = ? and id in ({})"
        return [row[0] for row in self.rows_for(query, ids, status)]

    def with_status(self, status: str) -> list[str]:
        column = self.column if status in _OF_UNREAD else self.so_far
        return column("select id from captures where status = ?", status)

    def with_any_label(self, kind: str, limit: int = -1) -> list[str]:
        query = "select id from labels join captures using (row) where label between ? and ? limit ?"
        column = self.column if kind in _UNSKETCHED else self.so_far
        return sorted(set(column(query, label(kind, ""), label(kind, "") + b"\xff", limit)))

    def last_commits(self) -> set[str]:
        """The commits of the unread captures, but for those that were rewritten as others."""
        return set(" ".join(self.so_far("select distinct last_commits from captures where status = 'unread'")).split())

    def public_ids(self, *, landed: set[str]) -> list[str]:
        """All, less the unread ones whose last commits are among these. Nothing about them is left to settle."""
        unread = self.db.execute("select id, last_commits from captures where status = 'unread'")
        self.read([capture_id for capture_id, commits in unread if not landed.issuperset(commits.split())])
        return self.so_far(f"select id from captures where {SHOWN} and not private")

    def waiting_privately(self) -> int:
        return len(self.column("select 1 from captures where private and status = 'staged'"))

    def cycles(self) -> list[tuple[str, str, str | None]]:
        """The commit, name and base of each."""
        return self.db.execute("select id, name, base from cycles").fetchall()

    def starting_with(self, prefix: str) -> list[str]:
        query = "select id from captures where id >= ? and id < ? order by id"
        self.read(self.so_far(query, prefix, f"{prefix}g"))
        return self.so_far(query, prefix, f"{prefix}g")

    def make_searchable(self) -> None:
        """Gives the unread captures their words, which takes a sixth of the time of folding them."""
        self._searches += 1
        if self._searches > _MOST_LAZY_SEARCHES:
            self.read_all()
        elif self.so_far("select 1 from unsearched limit 1"):
            with self.writing():
                rows = self.db.execute("select * from unsearched")
                self._put_words((row, map(bytes.decode, found)) for row, *found in rows)
                self.db.execute("delete from unsearched")

    def clear(self) -> None:
        for table in (*_CAPTURE_TABLES, "meta", "words", "cycles", "cache"):
            self.db.execute(f"delete from {table}")

    @contextmanager
    def filling(self) -> Iterator[None]:
        """For putting many captures in an empty index, within `writing`. Sorting once, at the end, halves the time."""
        lookups = self.db.execute(
            "select name, sql from sqlite_master where type = 'index' and sql not null"
        ).fetchall()
        for name, _ in lookups:
            self.db.execute(f"drop index {name}")
        # Rows are only appended meanwhile, so a small cache does.
        self.db.execute("pragma cache_size = -2000")
        # It hides the real table.
        self.db.execute("create temp table labels (label, row)")
        yield
        self.db.execute("insert into main.labels select * from temp.labels order by label, row")
        self.db.execute("drop table temp.labels")
        for _, statement in lookups:
            self.db.execute(statement)

    def put_sketches(self, sketches: Sequence[Sketch]) -> None:
        """Adds captures that the index does not have."""
        rows = list(enumerate(sketches, self._next_row()))
        insert = partial(insert_rows, self.db)
        unread = [(row, item.id, "unread", item.tree, item.last_commits) for row, item in rows]
        insert("into captures (row, id, status, version, last_commits)", unread)
        insert("into labels", [(name, row) for row, item in rows for name in item.labels])
        insert("into cited", [(row, b"\0".join(item.cited)) for row, item in rows])
        insert("into unfollowed (row)", [(row,) for row, _ in rows])
        insert("into unsearched", [(row, *item.texts) for row, item in rows])

    def _next_row(self) -> int:
        return int(self.so_far("select coalesce(max(row), 0) + 1 from captures")[0])

    def put(self, states: Iterable[State]) -> None:
        """Adds or replaces captures, each at most once."""
        remaining = iter(states)
        while batch := list(islice(remaining, _STATES_AT_ONCE)):
            self._put_batch(batch)

    def _put_batch(self, states: list[State]) -> None:
        write = self.db.executemany
        query = "select id, row, status = 'unread' from captures where id in ({})"
        known = list(self.rows_for(query, [state.id for state in states]))
        # One that was unread keeps its row, so that ties fall the same way in whichever order they were folded.
        kept = {capture_id: row for capture_id, row, unread in known if unread}
        # The full-text index starts a new segment whenever a row comes out of order.
        write("delete from words where rowid = ?", sorted((row,) for _, row, _ in known))
        fresh = count(self._next_row())
        for table in _CAPTURE_TABLES:
            list(self.rows_for(f"delete from {table} where row in ({{}})", [row for _, row, _ in known]))
        rows = [(kept.get(state.id) or next(fresh), state) for state in states if state.status != "absent"]
        write(f"insert into captures values ({'?, ' * 16} null)", [(row, *columns(state)) for row, state in rows])
        write("insert into states values (?, ?)", [(row, state.dump()) for row, state in rows])
        write("insert into labels values (?, ?)", [(name, row) for row, state in rows for name in labels(state)])
        write("insert into cited values (?, ?)", [(row, b"\0".join(cited(state))) for row, state in rows])
        write("insert into unfollowed (row) values (?)", [(row,) for row, _ in rows])
        self._put_words((row, texts(state)) for row, state in rows if state.wordings.get(state.wording))

    def _put_words(self, rows: Iterable[tuple[int, Iterable[str]]]) -> None:
        from git_knowledge.store.terms import terms

        query = "insert into words (rowid, title, statement, rest, subjects) values (?, ?, ?, ?, ?)"
        self.db.executemany(query, ((row, *map(" ".join, map(terms, found))) for row, found in rows))

    def purge_deleted_text(self) -> None:
        """The full-text index only marks words as deleted, until its segments are merged."""
        with self.writing():
            self.db.execute("delete from cache where topic like 'written%'")
            self.db.execute("insert into words (words) values ('optimize')")

    def put_cycle(self, commit: str, event: dict[str, Any] | None) -> None:
        self.db.execute("delete from cycles where id = ?", (commit,))
        if event:
            self.db.execute("insert into cycles values (?, ?, ?)", (commit, storable(event["name"]), event.get("base")))

    def cached(self, topic: str, revision: str, names: Collection[str]) -> dict[str, str]:
        query = "select name, value from cache where topic = ? and revision = ? and name in ({})"
        return dict(self.rows_for(query, names, topic, revision))

    def remember(self, topic: str, revision: str, values: dict[str, str]) -> None:
        """Caches what was worked out for a revision, in place of the same for any other."""
        if values and not self._borrowed:
            with self.writing():
                self.db.execute("delete from cache where topic = ? and revision != ?", (topic, revision))
                rows = [(topic, revision, name, value) for name, value in values.items()]
                self.db.executemany("insert or replace into cache values (?, ?, ?, ?)", rows)


def insert_rows(db: sqlite3.Connection, target: str, rows: Iterable[Sequence[object]]) -> None:
    """Puts many rows in each statement, which takes half the time of `executemany`."""
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        values = ",".join([f"({','.join('?' * len(batch[0]))})"] * len(batch))
        db.execute(f"insert {target} values {values}", list(chain.from_iterable(batch)))


def scratch_database() -> sqlite3.Connection:
    """One that ends with the command. It is in memory, but for what exceeds its cache: that goes to a nameless file."""
    return sqlite3.connect("", isolation_level=None)


def delete_index(path: str) -> None:
    for file in (path, f"{path}-journal"):
        with suppress(FileNotFoundError):
            os.remove(file)


def _prepared(db: sqlite3.Connection) -> sqlite3.Connection:
    try:
        # It is only a cache, so it need not wait for the disk. Forgotten text must not linger in it.
        db.executescript("pragma synchronous = off; pragma secure_delete = on")
        if db.execute("pragma user_version").fetchone() != (_VERSION,):
            db.execute("begin immediate")
            with db:
                _create(db)
    except sqlite3.Error:
        db.close()
        raise
    return db


def _create(db: sqlite3.Connection) -> None:
    (version,) = db.execute("pragma user_version").fetchone()
    if version == 0:
        for statement in (*_SCHEMA, f"pragma user_version = {_VERSION}"):
            db.execute(statement)
    elif version != _VERSION:
        raise sqlite3.DatabaseError("the index is from another version")
