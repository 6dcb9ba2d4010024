"""Works out what a range teaches, revises, disturbs and may undo, without writing anything."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from git_knowledge.capture.extraction.extract import extract, range_or_branch, range_source
from git_knowledge.errors import KnowledgeError
from git_knowledge.git.diffs import differences
from git_knowledge.model.captures import Capture
from git_knowledge.report.exposed import exposed
from git_knowledge.report.in_memory import in_memory_session
from git_knowledge.report.model import Disturbance, Report
from git_knowledge.report.notices.find import find_notices
from git_knowledge.report.reminders import find_reminders
from git_knowledge.report.revised import find_revised
from git_knowledge.report.span import Span, find_span
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Catalog, Filter
from git_knowledge.store.citation_cache import CitationCache
from git_knowledge.text.plain import count, still_says
from git_knowledge.tracking.citations.follow import follow
from git_knowledge.tracking.citations.verify import DISTURBED, UNCHANGED, Piece, Verified, verify

# Captures are read and followed this many at a time, which bounds the memory.
_BATCH = 10_000


def build_report(session: Session, revisions: Sequence[str], *, uncommitted: bool = False) -> Report:
    """Builds the report on a range or, with none, on the current branch against the default branch.

    With `uncommitted`, notices cover the working tree too. A report that is posted must leave that out.
    """
    span = find_span(session.repo, range_or_branch(session, revisions))
    report = _from_captures(session, span)
    reported = [item.before for item in report.disturbs]
    return replace(report, undoes=tuple(find_notices(session, span, reported, uncommitted=uncommitted)))


def _from_captures(session: Session, span: Span) -> Report:
    if not span.commits:
        return Report(base=span.base, tip=span.tip)
    if span.base is None and session.repo.shallow:
        # To go on would be to say that nothing is disturbed, without having looked.
        raise KnowledgeError("this shallow clone lacks the start of the branch", "`git fetch --unshallow` brings it")
    with in_memory_session(session) as trial:
        extract(trial, range_source(trial, [span.tip, f"^{span.base}"] if span.base else [span.tip]))
        # Each remembers what its revision's files hold, which is slow to read.
        base, tip = trial.catalog_at(span.base) if span.base else None, trial.catalog_at(span.tip)
        own = _brought_by(trial, span, base, tip)
        teaches = [_as_it_stands(item) for item in own if not _is_unsaid(item)]
        report = Report(base=span.base, tip=span.tip, teaches=tuple(teaches), disturbs=(*_unsaid_since_approval(own),))
        if not span.base or not base:
            return report
        (changed,) = differences(trial.repo.git, [(span.base, span.tip)])
        near = exposed(trial, span.base, changed)
        disturbs = (*_disturbs(trial, span.base, span, near), *report.disturbs)
        revises = tuple(find_revised(trial, span, (base, tip), changed, near))
        reminders = find_reminders(
            trial, span, changed, {item.capture.id for items in (disturbs, revises) for item in items}
        )
        return replace(report, disturbs=disturbs, revises=revises, reminders=tuple(reminders))


def _brought_by(session: Session, span: Span, base: Catalog | None, tip: Catalog) -> list[Verified]:
    captures = tip.select(Filter(commits=set(span.commits)))
    at_base = base.by_ids([capture.id for capture in captures]) if base else []
    known = {capture.id for capture in at_base if capture.applies}
    new = sorted((item for item in captures if item.id not in known), key=lambda item: (-item.score, item.id))
    return verify(session, new, span.tip)


def _is_unsaid(verification: Verified) -> bool:
    """Whether a later commit, such as a fix after review, took back the words that the statement was drawn from."""
    capture = verification.capture
    sources = [piece for piece in verification.pieces() if piece.cited.path and not piece.cited.inferred]
    # A statement of somebody's own, or from a message, was not drawn from the lines that it cites.
    is_drawn = capture.origin != "add" and all(item.path for item in verification.cited)
    return is_drawn and bool(sources) and not any(_says(piece, capture.statement) for piece in sources)


def _says(piece: Piece, statement: str) -> bool:
    if piece.citation == "changed":
        return still_says(statement, piece.cited.quote, piece.now.quote)
    return piece.citation != "gone"


def _unsaid_since_approval(own: Sequence[Verified]) -> Iterator[Disturbance]:
    for found in own:
        is_reworked = found.citation in DISTURBED and any(item.type == "review" for item in found.cited)
        if _is_guarded(found.capture) and (is_reworked or _is_unsaid(found)):
            before, now, citation = next(piece for piece in found.pieces() if piece.citation in DISTURBED)
            after = now if citation == "changed" else None
            capture = _as_it_stands(found)
            yield Disturbance(capture=capture, citation=citation, before=before, after=after, diff=found.diff)


def _as_it_stands(verification: Verified) -> Capture:
    """Updates a capture's line numbers. Lines that changed later stay as cited, since those are its evidence."""
    evidence = tuple(now if citation in UNCHANGED else cited for cited, now, citation in verification.pieces())
    return replace(verification.capture, evidence=evidence)


def _disturbs(session: Session, base: str, span: Span, near: Sequence[str]) -> Iterator[Disturbance]:
    doubted = {capture.id: capture for capture in _in_doubt(session, near, span.tip)}
    approved = _approved(session, list(doubted), [base, *span.targets])
    # What was broken before the branch is not its doing. So only lines that held at the base are followed from there.
    cited = [(key, item) for key in approved for item in approved[key].evidence if item.path and item.lines]
    at_base = follow(session.repo, [item for _, item in cited], base)
    held = {
        (key, found.evidence) for (key, _), found in zip(cited, at_base, strict=True) if found.citation in UNCHANGED
    }
    in_order = sorted(held, key=lambda pair: (pair[1].path, pair[1].lines, pair[0]))
    at_tip = follow(session.repo, [item for _, item in in_order], span.tip)
    for (key, item), found in zip(in_order, at_tip, strict=True):
        if found.citation in DISTURBED:
            now = found.evidence if found.citation == "changed" else None
            yield Disturbance(capture=doubted[key], citation=found.citation, before=item, after=now, diff=found.diff)
    unchecked = sum(found.citation == "unverifiable" for found in (*at_base, *at_tip))
    if unchecked and session.repo.shallow:
        number = count(unchecked, "citation")
        session.console.warn(f"{number} cannot be checked in this shallow clone; try `git fetch --unshallow`")


def _approved(session: Session, ids: Sequence[str], revisions: Sequence[str]) -> dict[str, Capture]:
    """Reads each approved capture at the first revision that has it. A branch can break what main learned later."""
    found: dict[str, Capture] = {}
    wanted = Filter(statuses=("approved", "staged", "disputed"), applying=True)
    for revision in dict.fromkeys(revisions):
        for capture in session.catalog_at(revision).select(wanted, among=ids):
            if _is_guarded(capture):
                found.setdefault(capture.id, capture)
    return found


def _is_guarded(capture: Capture) -> bool:
    """Whether changes to its lines are reported. A pending edit or objection does not stop that once it is written."""
    return capture.status in ("approved", "stale") or (
        capture.status in ("staged", "disputed") and bool(capture.targets)
    )


def _in_doubt(session: Session, near: Sequence[str], tip: str) -> Iterator[Capture]:
    """Picks the captures that may not hold at the tip, except those reconfirmed or superseded on the branch."""
    ids = iter(CitationCache(session.store, tip).not_known_as(UNCHANGED, near))
    catalog = session.catalog_at(tip)
    while batch := list(islice(ids, _BATCH)):
        current = list(filter(_is_guarded, catalog.by_ids(batch)))
        for capture, verification in zip(current, verify(session, current, tip, fresh=True), strict=True):
            if capture.status == "stale" or verification.citation not in UNCHANGED:
                yield capture
