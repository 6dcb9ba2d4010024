"""What a pull or a push brought that the user should act on. Where that is nothing, finding out costs little."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

from git_knowledge.git.contents import lines_holding
from git_knowledge.git.ranges import list_commits
from git_knowledge.model.captures import Capture
from git_knowledge.session.default_branch import trunk
from git_knowledge.session.session import Session
from git_knowledge.sharing.sync.catch_up import catch_up
from git_knowledge.store.record import Record
from git_knowledge.store.refs import RECORD_REF
from git_knowledge.text.plain import count, marked_ids, marker


def take_arrivals(session: Session) -> Arrivals:
    """Catches up with what git has fetched, in such a way that it counts among the arrivals."""
    arrivals = Arrivals(session)
    catch_up(session)
    return arrivals


class Arrivals:
    """Compares the record with how it was when this was made. All answers but one are lists of clauses."""

    def __init__(self, session: Session) -> None:
        self._session = session
        found = session.repo.read(RECORD_REF)
        self._before = found.id if found else None

    @cached_property
    def _changed(self) -> set[str]:
        """The ids whose record changed. Computed once, so that what a hook stages later is not looked through."""
        store = self._session.store
        now = store.index.meta("record")
        if not now or now == self._before:
            return set()
        earlier = Record(store.objects, self._before).tree
        return {subject for subject, _ in Record(store.objects, now).changed_since(earlier)}

    def received(self) -> list[str]:
        """The ids to count as received, whether this command fetched them or a plain `git fetch` did."""
        from git_knowledge.sharing.sync.outgoing import is_news

        store = self._session.store
        if self._before is None:
            # All is new to this clone, so none need be folded.
            return sorted(
                store.index.so_far("select id from captures where status != 'set-aside' and private is not 1")
            )
        before, now = Record(store.objects, self._before), Record(store.objects, store.index.meta("record"))

        def arrived(key: str) -> set[str]:
            return now.nodes_in(now.folder(key)).keys() - before.nodes_in(before.folder(key)).keys()

        return [
            state.id for state in store.index.each_state(sorted(self._changed)) if is_news(state, arrived(state.id))
        ]

    def disputes(self) -> list[str]:
        ids = self._session.store.index.having("disputed", self._changed)
        # One of the two verdicts may belong to another branch.
        disputed = [item for item in self._session.catalog.by_ids(ids) if item.status == "disputed"] if ids else []
        return [f"{count(len(disputed), 'capture')} now disputed (git knowledge review)"] if disputed else []

    def stale(self) -> list[str]:
        """Tells of approved captures whose lines a merge or a rebase has just changed or removed."""
        session = self._session
        before = session.repo.resolve("ORIG_HEAD") if session.store.index.has_any("approved") else None
        if not before or before == session.head:
            return []
        from git_knowledge.review.upkeep import newly_stale

        ids = newly_stale(session, before)
        return [f"{count(len(ids), 'approved capture')} now stale (git knowledge review)"] if ids else []

    def unwritten(self) -> list[str]:
        """Tells of approved captures that a merge or a rebase brought, and that are not yet written."""
        session = self._session
        index = session.store.index
        if not index.has_any("approved"):
            return []
        commits = list_commits(session.repo, ["ORIG_HEAD..HEAD"]) if session.repo.read("ORIG_HEAD") else []
        ids = index.having("approved", {*self._changed, *index.labelled("commit", commits)})
        here = [item for item in session.catalog.by_ids(ids) if item.applies and item.targets]
        due = _to_write(session, here) if here else 0
        return [f"{count(due, 'approved capture')} to write (git knowledge apply)"] if due else []


class Staging:
    """Tells what a hook has staged since this was made, and what it had no room for."""

    def __init__(self, session: Session) -> None:
        self._index = session.store.index
        self._aside = set(self._index.with_status("set-aside"))

    def news(self, added: int) -> list[str]:
        states = self._index.states(set(self._index.with_status("set-aside")) - self._aside).values()
        # Copies of comments are always set aside, and lose nothing by it.
        aside = sum(
            any(item["type"] != "lines" for anchor in state.anchors for item in anchor.evidence) for state in states
        )
        others = "git knowledge review --status set-aside"
        if added and aside:
            return [f"staged {added:,} of {added + aside:,} captures (git knowledge review; for the rest, {others})"]
        if aside:
            return [f"set aside {count(aside, 'capture')}, since this branch has had its best few ({others})"]
        return [f"staged {count(added, 'capture')} (git knowledge review)"] if added else []


def _to_write(session: Session, captures: Sequence[Capture]) -> int:
    # Most were committed with their approval. Finding their markers is far quicker than reading every document.
    paths = [path for output in session.outputs.declared.values() for path in (*output.paths, *output.shared)]
    if not paths:
        return 0
    found = lines_holding(session.repo.git, marker(""), paths)
    unmarked = {capture.id for capture in captures}.difference(marked_ids(found))
    if not unmarked:
        return 0
    from git_knowledge.outputs.branch import team_writes_by_branch
    from git_knowledge.outputs.survey import survey

    if team_writes_by_branch(session):
        return 0
    if (main := trunk(session)) and not session.repo.ancestors([main], [session.head or main]):
        # This branch will get by a merge what is written there.
        versions = {state.version: key for key, state in session.store.index.states(unmarked).items()}
        unmarked -= {versions[name] for name in session.catalog_at(main).viewpoint.tree.written(list(versions))}
    entries = survey(session, session.files()).entries.values()
    return len(unmarked & {entry.capture.id for planned in entries for entry in planned if not entry.holding})
