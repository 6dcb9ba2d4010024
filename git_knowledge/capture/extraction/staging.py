"""Takes proposals through both halves of the gate."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from git_knowledge.capture.extraction.typed import tie_here
from git_knowledge.capture.gate.admit import Admission, Tally
from git_knowledge.capture.gate.evidence import EvidenceChecker
from git_knowledge.capture.gate.held import Held, held_by_tree
from git_knowledge.capture.gate.screen import Candidate, screen_all
from git_knowledge.model.captures import Capture
from git_knowledge.model.contracts import Cycle, Outcome, Proposal, Skip
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import Changeset
from git_knowledge.workers import in_parallel


class Batch(NamedTuple):
    """The proposals of one source."""

    proposals: Iterable[Proposal | Skip]
    limit: int | None = None
    cycle: Cycle | None = None
    private: bool = False
    #: Whether a person or an agent typed them just now.
    typed: bool = False
    #: Whether what is over the limit is set aside, and not dropped. A cycle's always is.
    sets_rest_aside: bool = False
    #: Whether a hook found them. Copies of one file's comments are then set aside.
    unasked: bool = False


_Screened = tuple[Batch, list[Candidate]]
_MOST_AT_ONCE = 1_000
# Fewer are screened sooner by one process.
_MANY_PROPOSALS = 200


def stage(session: Session, *batches: Batch, command: str, checker: EvidenceChecker | None = None) -> Outcome:
    skipped: list[Skip] = []
    candidates: list[list[Candidate]] = []
    for batch in batches:
        candidates.append([])
        for screened in _screened(session, list(batch.proposals), checker):
            if isinstance(screened, Skip):
                skipped.append(screened)
            else:
                candidates[-1].append(screened)
    held = held_by_tree(session) if any(candidates) else Held()
    reported = {(item.reason, item.source) for item in skipped}
    skipped += [item for item in held.skipped if (item.reason, item.source) not in reported]
    if not any(candidates) and not any(batch.cycle for batch in batches):
        return Outcome(skipped=skipped)

    work = list(zip(batches, candidates, strict=True))
    captures: dict[str, Capture] = {}
    with session.store.lock():
        session.store.refresh()
        tally = Tally(session.store, held)
        for part in [work] if session.dry_run else _transactions(work):
            captures |= {capture.id: capture for capture in _store(session, command, tally, part)}
    added, updated = ([captures[key] for key in keys] for keys in (tally.added, tally.updated))
    return Outcome(added=added, updated=updated, skipped=[*tally.skipped, *skipped], remarks=tally.remarks)


def _screened(
    session: Session, items: list[Proposal | Skip], checker: EvidenceChecker | None
) -> list[Candidate | Skip]:
    pays = checker is None and len(items) >= _MANY_PROPOSALS
    with in_parallel(partial(screen_all, checker or EvidenceChecker(session.repo)), items, pays=pays) as results:
        return list(session.console.progress(results, "Checking evidence", len(items)))


def _store(session: Session, command: str, tally: Tally, part: list[_Screened]) -> list[Capture]:
    """Makes one transaction, and returns the captures that it touched. All else that it held is let go."""
    with session.change(command) as change:
        for batch, found in part:
            _admit(session, change, tally, batch, found)
        states = [change.state(key) for key in dict.fromkeys(key for key, _, _ in change.events)]
    session.store.index.free_memory()
    return session.catalog.views(states)


def _admit(session: Session, change: Changeset, tally: Tally, batch: Batch, found: list[Candidate]) -> None:
    cycle = batch.cycle.name if batch.cycle else ""
    typed = tie_here(session) if batch.typed else None
    for private in (False, True):
        alike = [item for item in found if private == (batch.private or item.private)]
        admission = Admission(
            store=session.store,
            change=change,
            tally=tally,
            head=session.head,
            cycle=cycle,
            private=private,
            typed=typed,
            sets_rest_aside=batch.sets_rest_aside or bool(batch.cycle),
            unasked=batch.unasked,
        )
        admission.admit(alike, batch.limit)
    if batch.cycle:
        change.add_cycle(batch.cycle)


def _transactions(work: list[_Screened]) -> Iterator[list[_Screened]]:
    """Splits a very long range into several transactions, since each holds all that it writes in memory."""
    batch, found = work[0]
    if len(work) > 1 or batch.limit or batch.cycle or len(found) <= _MOST_AT_ONCE:
        yield work
        return
    found.sort(key=lambda item: -item.score)
    while found:
        yield [(batch, found[:_MOST_AT_ONCE])]
        del found[:_MOST_AT_ONCE]
