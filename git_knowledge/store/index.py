"""An SQLite cache of the fold, for queries. It can be deleted at any time."""

from __future__ import annotations

import math
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from git_knowledge.git.process import encode
from git_knowledge.model.captures import CHORE
from git_knowledge.store.state import VISIBLE, State
from git_knowledge.store.view import approved_anchors

# Raise it whenever the tables, the fold, the search terms or the way that citations are followed change.
_VERSION = 7
_SCHEMA = (
    "create table meta (name text primary key, value text)",
    # `retirable`: its status may depend on the revision. `varied`: it may depend on whose verdicts are trusted.
    # `arrived`: some verdict on it came from another clone. `rescoped`: its wordings differ in scope.
    # `reproposed`: it has places or commits that its approval does not cover.
    """create table captures (row integer primary key, id text unique, status text, private integer, kind text,
       scope text, score real, proposed_at text, retirable integer, knowledge integer, approved integer,
       varied integer, arrived integer, rescoped integer, reproposed integer, version text)""",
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
    "create table cycles (id text primary key, name text, base text)",
    "create table damage (subject text, file text, problem text)",
    "create index damage_by_subject on damage (subject)",
    # What has been worked out for one revision.
    "create table cache (topic text, revision text, name text, value text, primary key (topic, revision, name))",
    # Where citations stand at HEAD: see citation_cache.py.
    "create table unfollowed (row integer primary key)",
    "create table standing (row integer primary key, citation text, by_tree integer)",
    "create table followed (row integer primary key, value text)",
    "create table places (path blob, row integer, here integer, primary key (path, row)) without rowid",
    "create index places_by_row on places (row)",
)
#: The tables that hold what was found by following a capture's citations.
FOLLOWED_TABLES = ("standing", "followed", "places")
_CAPTURE_TABLES = ("captures", "states", "labels", "unfollowed", *FOLLOWED_TABLES)
SHOWN = f"status in {VISIBLE}"
# Below SQLite's oldest limit on the parameters of one statement.
_BATCH = 500
# A search that matches more captures than this is ranked by their titles alone.
_COMMON = 2_000


def label(kind: str, value: str) -> bytes:
    return encode(kind[0] + value)


def in_own_words(expression: str) -> str:
    """Keeps an FTS5 expression from matching the subjects of a capture's commits."""
    return f"-subjects: ({expression})"


class Index:
    def __init__(self, path: str, *, read_only: bool = False) -> None:
        self._path = path
        self._borrowed = False
        try:
            self.db = self._open_read_only() if read_only else self._open()
        except (sqlite3.Error, OSError):
            # A git directory that we cannot write to still deserves an answer.
            self.db = _prepared(sqlite3.connect(":memory:", isolation_level=None))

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

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction. Where the file may not be written, the index goes on as a copy in memory."""
        if not self._borrowed:
            try:
                self.db.execute("begin immediate")
                self.db.execute("insert or replace into meta values ('writable', '')")
            except sqlite3.OperationalError:
                self.db.rollback()
                self._borrowed = True
        if self._borrowed:
            copy = sqlite3.connect(":memory:", isolation_level=None)
            self.db.backup(copy)
            self.db, self._borrowed = copy, False
            self.db.execute("begin immediate")
        with self.db:
            yield

    def meta(self, name: str) -> str | None:
        return next(iter(self.column("select value from meta where name = ?", name)), None)

    def set_meta(self, name: str, value: str | None) -> None:
        self.db.execute("insert or replace into meta values (?, ?)", (name, value))

    def column(self, query: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.db.execute(query, parameters)]

    def rows_for(self, query: str, values: Collection[object], *before: object) -> Iterator[tuple[Any, ...]]:
        """Runs a query whose `{}` stands for any number of values."""
        listed = list(values)
        for start in range(0, len(listed), _BATCH):
            batch = listed[start : start + _BATCH]
            yield from self.db.execute(query.format(",".join("?" * len(batch))), (*before, *batch)).fetchall()

    def states(self, ids: Collection[str]) -> dict[str, State]:
        rows = self.rows_for("select id, state from captures join states using (row) where id in ({})", ids)
        try:
            return {capture_id: State.load(state) for capture_id, state in rows}
        except (ValueError, TypeError) as error:
            raise sqlite3.DatabaseError(f"a row of the index is damaged: {error}") from None

    def labelled(self, kind: str, values: Iterable[str]) -> list[str]:
        """The captures that have one of these keys, commits, paths or tags."""
        query = "select id from labels join captures using (row) where label in ({})"
        return sorted({row[0] for row in self.rows_for(query, [label(kind, value) for value in values])})

    def has_any(self, status: str | None = None) -> bool:
        if status is None:
            return bool(self.column("select 1 from captures limit 1"))
        return bool(self.column("select 1 from captures where status = ? limit 1", status))

    def having(self, status: str, ids: Collection[str]) -> list[str]:
        """Those of the captures whose folded status is this."""
        query = "select id from captures where +status = ? and id in ({})"
        return [row[0] for row in self.rows_for(query, ids, status)]

    def with_status(self, status: str) -> list[str]:
        return self.column("select id from captures where status = ?", status)

    def with_any_label(self, kind: str, limit: int = -1) -> list[str]:
        query = "select id from labels join captures using (row) where label between ? and ? limit ?"
        return sorted(set(self.column(query, label(kind, ""), label(kind, "") + b"\xff", limit)))

    def public_ids(self) -> list[str]:
        return self.column(f"select id from captures where {SHOWN} and not private")

    def waiting_privately(self) -> int:
        return len(self.column("select 1 from captures where private and status = 'staged'"))

    def cycles(self) -> list[tuple[str, str, str | None]]:
        """The commit, name and base of each."""
        return self.db.execute("select id, name, base from cycles").fetchall()

    def starting_with(self, prefix: str) -> list[str]:
        return self.column("select id from captures where id >= ? and id < ? order by id", prefix, f"{prefix}g")

    def matching(self, terms: Sequence[str], *, joiner: str = "AND", limit: int = -1) -> list[str]:
        """The captures that hold all the terms, or with "OR" any of the rarer ones, the most relevant first."""
        quoted = [in_own_words(f'"{term}"') for term in terms]
        if joiner == "OR":
            # A word that thousands hold adds little to a rank, and scoring them all is most of the cost.
            rare = [term for term in quoted if not self.is_common(term)]
            quoted, joiner = (rare, "OR") if rare else (quoted, "AND")
        return self.ranked(f" {joiner} ".join(quoted), limit) if terms else []

    def is_common(self, expression: str) -> bool:
        return bool(self.column("select rowid from words where words match ? limit 1 offset ?", expression, _COMMON))

    def unranked(self, expression: str, limit: int) -> list[str]:
        """Some captures that match, those that were indexed last first."""
        query = "select id from words cross join captures on row = words.rowid where words match ?"
        return self.column(f"{query} order by words.rowid desc limit ?", expression, limit)

    def ranked(self, expression: str, limit: int, where: str = "", values: Sequence[object] = ()) -> list[str]:
        """The captures that match an FTS5 expression and a condition, the most relevant first."""
        joined = f"cross join captures on row = words.rowid and {where}" if where else ""
        query = f"""select id from (select words.rowid, bm25(words, 3.0, 2.0, 1.0) as rank from words {joined}
                    where words match ? order by 2 limit ?) as found
                    join captures on captures.row = found.rowid order by found.rank"""
        return self.column(query, *values, expression, limit)

    def size(self) -> int:
        """How many captures have words."""
        return int(self.column("select count(*) from words_docsize")[0])

    def prominence(self, term: str, size: int) -> dict[str, float]:
        """For each capture that holds a term, BM25 without the term's rarity: 1 for once in a text of usual length."""
        query = """select id, -bm25(words, 1.0, 2.0, 1.0, 1.0) from words cross join captures on row = words.rowid
                   where words match ?"""
        rows = self.db.execute(query, (term,)).fetchall()
        # As FTS5 reckons it.
        rarity = max(math.log((max(size - len(rows), 0) + 0.5) / (len(rows) + 0.5)), 1e-6)
        return {capture_id: score / rarity for capture_id, score in rows}

    def clear(self) -> None:
        for table in (*_CAPTURE_TABLES, "meta", "words", "cycles", "damage", "cache"):
            self.db.execute(f"delete from {table}")

    def put(self, state: State) -> None:
        for row in self.column("select row from captures where id = ?", state.id):
            self.db.execute("delete from words where rowid = ?", (row,))
            for table in _CAPTURE_TABLES:
                self.db.execute(f"delete from {table} where row = ?", (row,))
        if state.status == "absent":
            return
        wording, facts = state.wordings.get(state.wording, {}), state.facts
        is_knowledge = any(map(_is_knowledge, state.wordings.values() if state.is_varied else [wording]))
        retirable = bool(state.flags or state.successors) or state.differs_by_branch
        rescoped = (retirable or state.is_varied) and len({item.get("scope") for item in state.wordings.values()}) > 1
        row = self.db.execute(
            "insert into captures values (null, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(state.id, state.status, state.private, wording.get("kind"), _storable(wording.get("scope", ""))),
                *(facts.get("score"), facts.get("proposed_at"), retirable, is_knowledge, state.was_approved),
                *(state.is_varied, not all(verdict.own for verdict in state.verdicts), rescoped),
                *(len(approved_anchors(state)) < len(state.anchors), state.version),
            ),
        ).lastrowid
        self.db.execute("insert into states values (?, ?)", (row, state.dump()))
        self.db.execute("insert into unfollowed values (?)", (row,))
        paths = sorted({item["path"] for anchor in state.anchors for item in anchor.evidence if "path" in item})
        labels = {"key": state.keys, "commit": state.commits, "path": paths, "tag": wording.get("tags", ())}
        labels["recite"] = [anchor.commit for anchor in state.anchors if anchor.type == "recite"]
        labels["branch"] = [anchor.branch for anchor in state.anchors if anchor.branch]
        labels["successor"] = list(filter(None, state.successors))
        labels["waiting"] = [anchor.branch for anchor in state.waiting_anchors()]
        rows = {(_storable_label(kind, value), row) for kind, values in labels.items() for value in values}
        self.db.executemany("insert into labels values (?, ?)", rows)
        if wording:
            approved = {verdict.subject for verdict in state.verdicts if verdict.type == "approve"} - {state.wording}
            more = [*paths, *(state.wordings[name or ""]["statement"] for name in approved)]
            cited = (item for anchor in state.anchors for item in anchor.evidence if item.get("commit"))
            self._put_words(row, wording, more, sorted({item.get("source", "") for item in cited}))

    def _put_words(self, row: int | None, wording: dict[str, Any], more: list[str], subjects: list[str]) -> None:
        from git_knowledge.store.terms import terms

        rest = [*wording.get("tags", ()), wording.get("reason", ""), *wording.get("alternatives", ()), *more]
        texts = (wording["title"], wording["statement"], " ".join([*rest, *wording.get("details", {}).values()]))
        self.db.execute(
            "insert into words (rowid, title, statement, rest, subjects) values (?, ?, ?, ?, ?)",
            (row, *(" ".join(terms(text)) for text in (*texts, " ".join(subjects)))),
        )

    def purge_deleted_text(self) -> None:
        """The full-text index only marks words as deleted, until its segments are merged."""
        with self.writing():
            self.db.execute("delete from cache where topic like 'written%'")
            self.db.execute("insert into words (words) values ('optimize')")

    def put_cycle(self, commit: str, event: dict[str, Any] | None) -> None:
        self.db.execute("delete from cycles where id = ?", (commit,))
        if event:
            self.db.execute(
                "insert into cycles values (?, ?, ?)", (commit, _storable(event["name"]), event.get("base"))
            )

    def put_damage(self, subject: str, problems: dict[str, str]) -> None:
        self.db.execute("delete from damage where subject = ?", (subject,))
        rows = [(subject, _storable(file), problem) for file, problem in problems.items()]
        self.db.executemany("insert into damage values (?, ?, ?)", rows)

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


def _is_knowledge(wording: dict[str, Any]) -> bool:
    return wording.get("kind") != "idea" and CHORE not in wording.get("details", ())


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _storable_label(kind: str, value: str) -> bytes:
    try:
        return label(kind, value)
    except UnicodeEncodeError:
        return label(kind, _storable(value))
