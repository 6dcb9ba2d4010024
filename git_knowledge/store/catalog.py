"""Finds captures, and shows them as they stand at one revision."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from git_knowledge.errors import KnowledgeError, UsageError, require_lists
from git_knowledge.git.process import encode
from git_knowledge.model.captures import KINDS, LINES, PROJECT, STATUSES, Capture
from git_knowledge.store.index import SHOWN
from git_knowledge.store.revision import Lens, Revision
from git_knowledge.store.rows import label
from git_knowledge.store.state import VISIBLE, State
from git_knowledge.store.store import Store
from git_knowledge.store.view import view

#: What `list` shows unless it is told otherwise.
CURRENT = ("staged", "approved", "disputed", "stale")
# The folded statuses that can turn into each status at some revision.
_FOLDED = {"stale": ("approved",), "superseded": ("staged", "approved", "disputed")}
_HIDDEN = {
    "forgotten": ("was forgotten", ""),
    "dismissed": ("was rejected in another clone, before its text was published", ""),
    "withheld": ("has an event that this version does not understand", "upgrade git-knowledge"),
}


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Selects captures. One must meet every condition that is given, by having any one of its values."""

    statuses: Sequence[str] = CURRENT
    kinds: Sequence[str] = ()
    tags: Sequence[str] = ()
    #: Files, or folders, in which its lines were cited or stand at HEAD.
    paths: Sequence[str] = ()
    commits: Collection[str] | None = None
    #: Whether it must apply at the revision.
    applying: bool = False
    #: Whether captures from conversations count.
    private: bool = False
    #: Whether to see each capture as an agent may: in its approved wording, and as staged if that is not trusted.
    for_agents: bool = False

    def __post_init__(self) -> None:
        require_lists(**vars(self))
        for names, known in ((self.statuses, STATUSES), (self.kinds, KINDS)):
            for name in set(names).difference(known):
                raise UsageError(f"{name!r} is not one of {', '.join(known)}")


class Catalog:
    """Reads captures at a revision. `lens` picks the wording: the newest, the last approved, or the one for agents."""

    def __init__(self, store: Store, viewpoint: Revision, lens: Lens = "newest") -> None:
        self._store = store
        self._index = store.index
        self._lens = lens
        self.viewpoint = viewpoint

    @property
    def as_proposed(self) -> Catalog:
        """Shows all the places and branches that were proposed, whether or not an approval has covered them."""
        return Catalog(self._store, self.viewpoint, "proposed")

    @property
    def approved(self) -> Catalog:
        """Shows a capture whose edit awaits a verdict as it was approved. Written files follow this."""
        return Catalog(self._store, self.viewpoint, "approved")

    @property
    def for_agents(self) -> Catalog:
        """Shows as approved only what an agent may be told."""
        return Catalog(self._store, self.viewpoint, "approved" if self.viewpoint.trust == "everyone" else "told")

    def state(self, name: str) -> State:
        """The capture that an id, or any unique prefix of one, names."""
        prefix = name.lower()
        ids = self._index.starting_with(prefix) if re.fullmatch("[0-9a-f]{1,12}", prefix) else []
        states = list(self._index.states(ids).values())
        found = [state for state in states if state.status in VISIBLE]
        if len(found) == 1:
            return found[0]
        if found:
            listed = " ".join(sorted(state.id for state in found)[:4]) + " ..." * (len(found) > 4)
            raise KnowledgeError(f"{name} is ambiguous: it starts {len(found)} ids", f"give more of one: {listed}")
        for state in states:
            cause, hint = _HIDDEN[state.status]
            raise KnowledgeError(f"capture {state.id} {cause}", hint)
        raise KnowledgeError(f"no capture has the id {name}", "`git knowledge list` shows the ids")

    def get(self, name: str) -> Capture:
        return self.views([self.state(name)])[0]

    def by_ids(self, ids: Sequence[str]) -> list[Capture]:
        """Those of the full ids that can be shown, in the order given."""
        states = self._index.states(ids)
        return self.views([states[key] for key in ids if key in states and states[key].status in VISIBLE])

    def views(self, states: Sequence[State]) -> list[Capture]:
        self.viewpoint.reach({commit for state in states for commit in state.mentioned_commits()})
        viewpoint = self.viewpoint.through(self._lens)
        captures = [view(viewpoint.judge(state), viewpoint) for state in states]
        self.viewpoint.remember()
        return captures

    def select(self, wanted: Filter, limit: int | None = None, among: Sequence[str] | None = None) -> list[Capture]:
        """Lists the captures that pass a filter, newest batch and best first. With `among`, in that order."""
        catalog = self.for_agents if wanted.for_agents else self
        return list(islice(catalog._matches(wanted, limit, among), limit))

    def _matches(self, wanted: Filter, limit: int | None, among: Sequence[str] | None) -> Iterator[Capture]:
        if among is None and wanted.commits is not None:
            marked = set(self._index.labelled("commit", wanted.commits))
            ids: Iterator[str] = filter(marked.__contains__, self._candidates(wanted, None))
        else:
            if among is None and wanted.paths and all(wanted.paths):
                self._index.read(self._index.citing(wanted.paths))
            elif among is None:
                self._index.read_all()
            ids = self._candidates(wanted, among)
        # Each batch may cost two git processes, so they grow quickly.
        size = limit or 100_000
        while batch := list(islice(ids, size)):
            size *= 8
            for capture in self.by_ids(batch):
                in_range = wanted.commits is None or any(commit in wanted.commits for commit in capture.commits)
                in_kind = not wanted.kinds or capture.kind in wanted.kinds
                if (
                    capture.status in wanted.statuses
                    and in_range
                    and in_kind
                    and (capture.applies or not wanted.applying)
                ):
                    yield capture

    def _candidates(self, wanted: Filter, among: Sequence[str] | None) -> Iterator[str]:
        where, values = conditions(replace(wanted, for_agents=self._lens != "newest" or wanted.for_agents))
        if among is None:
            query = f"select id from captures indexed by captures_in_order where {where}"
            rows = self._index.db.execute(f"{query} order by proposed_at desc, score desc, id", values)
            yield from (row[0] for row in rows)
            return
        remaining = iter(among)
        while batch := list(islice(remaining, 200)):
            self._index.read(batch)
            query = f"select id from captures where {where} and id in ({{}})"
            passed = {row[0] for row in self._index.rows_for(query, batch, *values)}
            yield from filter(passed.__contains__, batch)

    def scoped(self) -> list[str]:
        """The captures that may have a glob as their scope. None of them is ever left unread."""
        return self._index.so_far("select id from captures where scope not in ('', ?, ?) or rescoped", LINES, PROJECT)

    def counts(self) -> dict[str, int]:
        """How many captures have each status, private ones included."""
        self._index.read_all()
        counts = dict(
            self._index.db.execute(f"select status, count(*) from captures where {SHOWN} and not retirable group by 1")
        )
        for capture in self.by_ids(self._index.column(f"select id from captures where {SHOWN} and retirable")):
            counts[capture.status] = counts.get(capture.status, 0) + 1
        return counts


def conditions(wanted: Filter) -> tuple[str, list[object]]:
    """An SQL condition on the captures table, and its values. It passes all that the filter can, at any revision."""
    folded = sorted({status for name in wanted.statuses for status in _FOLDED.get(name, (name,))})
    may_differ = "retirable or varied" if wanted.for_agents else "retirable"
    clauses = [f"(+status in ({_marks(folded)}) or {may_differ})"]
    values: list[object] = [*folded]
    if set(wanted.statuses) <= _FOLDED.keys():
        clauses.append(f"({may_differ})")
    if not wanted.private:
        clauses.append("not private")
    if wanted.kinds:
        clauses.append(f"(kind in ({_marks(wanted.kinds)}) or {may_differ})")
        values += wanted.kinds
    if wanted.tags:
        clauses.append(f"+row in (select row from labels where label in ({_marks(wanted.tags)}))")
        values += [label("tag", tag) for tag in wanted.tags]
    if wanted.paths and all(wanted.paths):
        below = " or ".join(["label = ? or label between ? and ?"] * len(wanted.paths))
        moved_to = f"select row from places where {below.replace('label', 'path')}"
        clauses.append(f"+row in (select row from labels where {below} union {moved_to})")
        places = [encode(path) + end for path in wanted.paths for end in (b"", b"/", b"/\xff")]
        values += [*(label("path", "") + place for place in places), *places]
    return " and ".join(clauses), values


def _marks(values: Sequence[object]) -> str:
    return ",".join("?" * len(values))
