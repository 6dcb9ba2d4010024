"""The part of the index that says which captures apply at HEAD, and where their citations stand there.

Following every citation takes seconds, and HEAD moves at each commit. So the answers are carried from one HEAD to the
next, less those that the files and commits between the two could alter.

A capture *rests* if each file that it cites is just as it was cited. It can stand nowhere else, so it need not be
followed, or even folded, until somebody asks about those files.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from git_knowledge.git.process import decode, encode
from git_knowledge.git.repository import Repository
from git_knowledge.store.index import FOLLOWED_TABLES, SHOWN, spans
from git_knowledge.store.rows import cited_version, label
from git_knowledge.store.store import Store

# To follow this many costs less than to list the tree and see which of them rest.
_FEW = 50
_AT_HEAD = "(select value from meta where name = 'standing') = ?"
_MAY_COME_TO_APPLY = """select row from not_applying cross join captures using (row) where approved
    union select row from labels cross join not_applying using (row) where label between ? and ?"""


class Followed(NamedTuple):
    """What was found for a capture that applies."""

    citation: str
    #: The details, or None if they are not to be trusted next time.
    value: str | None
    #: Each file that it cites or has moved to, and whether it stands there now.
    paths: Mapping[str, bool]
    #: Whether it applies only because of what the tree holds or which branch is checked out.
    by_tree: bool


class CitationCache:
    def __init__(self, store: Store, head: str) -> None:
        self._index, self._repo, self.head = store.index, store.repo, head
        # Deepening a shallow clone changes the answers, though HEAD stays.
        depth = os.stat(os.path.join(self._repo.common_dir, "shallow")).st_mtime_ns if self._repo.shallow else 0
        branch = self._repo.branch() if self._index.with_any_label("waiting", 1) else ""
        self._stamp = f"{head} {depth} {branch}"
        if self._index.meta("standing") != self._stamp:
            with self._index.writing():
                self._catch_up()

    def _catch_up(self) -> None:
        earlier = self._index.meta("standing") or ""
        if earlier != self._stamp:
            self._carry(earlier)
            self._index.set_meta("standing", self._stamp)

    def _carry(self, earlier: str) -> None:
        from git_knowledge.git.diffs import commits_apart, differences

        index, git = self._index, self._repo.git
        (old, old_depth, *_), (head, depth, *_) = f"{earlier}  ".split(" "), self._stamp.split(" ")
        if old_depth != depth or not self._repo.present([old]):
            self._drop(index.so_far("select row from captures") if earlier else ())
            index.db.execute("update unfollowed set resting = 0 where resting")
            return
        left, joined = commits_apart(git, old, head)
        (changed,) = differences(git, [(old, head)])
        labels = [label(kind, commit) for commit in (*left, *joined) for kind in ("commit", "recite")]
        labels += [label("path", path) for path in changed]
        rows = {row for (row,) in index.rows_for("select row from labels where label in ({})", labels)}
        index.db.executemany("update unfollowed set resting = 0 where row = ?", [(row,) for row in rows])
        rows.update(
            row for (row,) in index.rows_for("select row from places where path in ({})", [*map(encode, changed)])
        )
        rows.update(index.so_far("select row from standing where by_tree"))
        rows.update(index.so_far(_MAY_COME_TO_APPLY, label("branch", ""), label("branch", "") + b"\xff"))
        if left:
            # On another line of history, what was lost may have gone elsewhere.
            rows.update(index.so_far("select row from standing where citation in ('changed', 'gone')"))
        self._drop(rows)

    def _drop(self, rows: Iterable[int]) -> None:
        listed = [(row,) for row in rows]
        for table in FOLLOWED_TABLES:
            self._index.db.executemany(f"delete from {table} where row = ?", listed)
        self._index.db.executemany("insert or ignore into unfollowed (row) values (?)", listed)

    def unfollowed(self, limit: int = -1) -> list[str]:
        """The captures that have not been followed to this HEAD."""
        return self._index.so_far("select id from unfollowed cross join captures using (row) limit ?", limit)

    def unfollowed_among(self, column: str, values: Collection[object]) -> list[str]:
        """Those of them that have one of these values in a column of the captures table."""
        query = f"select id from captures cross join unfollowed using (row) where {column} in ({{}})"
        return [row[0] for row in self._index.rows_for(query, values)]

    def restless(self) -> list[str]:
        """Those of them that may have left the files that they cite."""
        index, query = self._index, "select id from unfollowed cross join captures using (row) where not resting"
        if len(index.so_far(f"{query} limit {_FEW + 1}")) > _FEW:
            with index.writing():
                self._catch_up()
                rows = index.db.execute("select row, versions from unfollowed join cited using (row) where not resting")
                files = _versions_at(self._repo, self.head)
                resting = [(row,) for row, versions in rows if _rests(versions, files)]
                index.db.executemany("update unfollowed set resting = 1 where row = ?", resting)
                return index.so_far(query)
        return index.so_far(query)

    def found(self, citations: Collection[str]) -> list[str]:
        """The captures whose citation is one of these."""
        query = "select id from standing cross join captures using (row) where citation in ({})"
        return [row[0] for row in self._index.rows_for(query, citations)]

    def not_known_as(self, citations: Collection[str], among: Collection[str]) -> list[str]:
        """Those that are public and have another citation, or none yet, or that may be stale or superseded here."""
        self._index.read(among)
        known = f"select 1 from standing where row = captures.row and citation in ({','.join('?' * len(citations))})"
        query = f"select id from captures where +{SHOWN} and not private and (retirable or not exists ({known}))"
        return [row[0] for row in self._index.rows_for(f"{query} and id in ({{}})", among, *citations)]

    def values(self, ids: Collection[str]) -> dict[str, str]:
        query = f"select id, value from captures cross join followed using (row) where {_AT_HEAD} and id in ({{}})"
        return dict(self._index.rows_for(query, ids, self._stamp))

    def keep(self, outcomes: Mapping[str, Followed | None]) -> None:
        """Saves what was found for each capture. None is for one that does not apply."""
        if not outcomes:
            return
        index = self._index
        with index.writing():
            # A command in another worktree may have carried the answers to its own HEAD meanwhile.
            self._catch_up()
            rows = list(index.rows_for(f"select id, row, {SHOWN} from captures where id in ({{}})", outcomes))
            for table in (*FOLLOWED_TABLES, "unfollowed"):
                index.db.executemany(f"delete from {table} where row = ?", [(row,) for _, row, _ in rows])
            for capture_id, row, shown in rows:
                if shown and (outcome := outcomes[capture_id]):
                    self._put(row, outcome)
                else:
                    index.db.execute("insert into not_applying values (?)", (row,))

    def _put(self, row: int, outcome: Followed) -> None:
        db = self._index.db
        db.execute("insert into standing values (?, ?, ?)", (row, outcome.citation, outcome.by_tree))
        if outcome.value:
            db.execute("insert into followed values (?, ?)", (row, outcome.value))
        places = [(path.encode(errors="surrogateescape"), row, here) for path, here in outcome.paths.items()]
        db.executemany("insert or ignore into places values (?, ?, ?)", places)

    def at(self, paths: Sequence[str], *, here: bool = True) -> set[int]:
        """The rows of the captures that stand in these files or folders or, without `here`, have left them."""
        query = "select row from places where here = ? and path between ? and ?"
        return {row for span in spans(paths) for row in self._index.so_far(query, here, *span)}


def may_stand_in(store: Store, commit: str, paths: Collection[str]) -> list[str]:
    """The captures that cite one of these files, or do not rest at a commit. No other can stand in them there."""
    files = _versions_at(store.repo, commit)
    files -= {version for version in files if decode(version.partition(b" ")[2]) in paths}
    rows = store.index.db.execute("select id, versions from cited cross join captures using (row)")
    return [capture_id for capture_id, versions in rows if not _rests(versions, files)]


def _versions_at(repo: Repository, commit: str) -> set[bytes]:
    from git_knowledge.git.trees import every_node

    nodes = every_node(repo.git, commit).items()
    return {cited_version(path, blob) for path, (mode, blob) in nodes if mode.startswith("100")}


def _rests(versions: bytes, files: set[bytes]) -> bool:
    return not versions or files.issuperset(versions.split(b"\0"))
