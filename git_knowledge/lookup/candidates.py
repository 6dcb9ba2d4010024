"""Picks from the index the knowledge that applies at HEAD and concerns some paths, without reading its text."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import NamedTuple

from git_knowledge.errors import UsageError
from git_knowledge.lookup.scopes import covers
from git_knowledge.model.captures import LINES, PROJECT, Capture
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter, conditions
from git_knowledge.store.word_search import ranked
from git_knowledge.tracking.citations.verify import citations_at_head, follow_to_head

_SELECT = """select id, score, citation, retirable or varied or rescoped, arrived, version
    from captures cross join standing using (row)"""


class IndexRow(NamedTuple):
    id: str
    score: float
    citation: str
    #: Whether its status, wording or places may turn out otherwise here.
    doubtful: bool
    #: Whether a verdict on it came from another clone, and its `State.version`.
    arrived: bool
    version: str


class Candidates:
    """Finds in the index the captures that may concern a path, except private ones, ideas and chores."""

    def __init__(self, session: Session, head: str, wanted: Filter) -> None:
        self._session, self._index, self._root = session, session.store.index, session.repo.root
        self._standing = citations_at_head(session, head)
        self._any_resting = bool(self._standing.unfollowed(1))
        where, self._values = conditions(wanted)
        self._query = f"{_SELECT} where {where} and knowledge and not private"

    def citing(self, paths: Sequence[str], *, here: bool = True) -> list[IndexRow]:
        """Those whose lines stand in these files or folders or, without `here`, have left them."""
        return self._select("row", sorted(self._rows_at(paths, here=here)))

    def at(self, path: str) -> bool:
        """Whether any capture's lines stand there, whatever its status."""
        return bool(self._rows_at([path]))

    def covering(self, paths: Sequence[str]) -> list[IndexRow]:
        """Those whose glob takes in one of the paths."""
        query = "select distinct scope from captures where scope > ? and scope < ?"
        gaps = (("", LINES), (LINES, PROJECT), (PROJECT, "\U0010ffff"))
        globs = [scope for gap in gaps for scope in self._index.so_far(query, *gap)]
        places = [(path, self.is_folder(path)) for path in paths] if globs else []
        return self._select("scope", [glob for glob in globs if any(covers(glob, p, folder=f) for p, f in places)])

    def project_wide(self) -> list[IndexRow]:
        return self._select("scope", [PROJECT])

    def mentioning(self, words: Sequence[str], limit: int) -> list[IndexRow]:
        """Those that hold some of the words, the best match first."""
        if not words:
            return []
        expression = " OR ".join(f'"{word}"' for word in words)
        ids = ranked(self._index, expression, limit, "approved")
        found = {item.id: item for item in self._select("id", ids)}
        return [found[name] for name in ids if name in found]

    def rescoped(self) -> list[IndexRow]:
        """Those whose scope here may be another than the index has."""
        return self._select("row", self._index.so_far("select row from captures where rescoped"))

    def is_folder(self, path: str) -> bool:
        return not path or bool(self._root and os.path.isdir(os.path.join(self._root, path)))

    def _rows_at(self, paths: Sequence[str], *, here: bool = True) -> set[int]:
        if self._any_resting:
            self._follow("id", self._index.citing(paths))
        return self._standing.at(paths, here=here)

    def _follow(self, column: str, values: Sequence[object]) -> None:
        if ids := self._standing.unfollowed_among(column, values):
            follow_to_head(self._session, self._standing, ids)

    def _select(self, column: str, values: Sequence[object]) -> list[IndexRow]:
        if self._any_resting:
            self._follow(column, values)
        rows = self._index.rows_for(f"{self._query} and {column} in ({{}})", values, *self._values)
        return list(map(IndexRow._make, rows))


def is_covered(capture: Capture, paths: Sequence[str], candidates: Candidates) -> bool:
    """Whether its glob takes in one of the paths."""
    is_glob = capture.scope not in (LINES, PROJECT)
    return is_glob and any(covers(capture.scope, path, folder=candidates.is_folder(path)) for path in paths)


def inside(path: str) -> str:
    """Normalises a path from the top, and raises if it leaves the repository."""
    normal = os.path.normpath(path).replace(os.sep, "/")
    if normal.split("/")[0] == ".." or os.path.isabs(normal):
        raise UsageError(f"{path} is outside the repository", "paths are relative to the current folder")
    return "" if normal == "." else normal


def is_within(path: str | None, place: str) -> bool:
    """Whether a path is the place itself, or lies below it."""
    return path is not None and (not place or f"{path}/".startswith(f"{place}/"))
