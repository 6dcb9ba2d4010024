"""Records what a verification found: flags for what changed, and new citations for what moved."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from git_knowledge.session.session import Session
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.view import current_anchors, current_flags
from git_knowledge.tracking.citations.verify import DISTURBED, UNCHANGED, Verified, viewpoint_of

if TYPE_CHECKING:
    from git_knowledge.store.changeset import Changeset


def is_restored(session: Session, verification: Verified) -> bool:
    """Whether a capture was marked stale for changed code, and all its lines now say again what was cited."""
    capture = verification.capture
    if capture.flag not in DISTURBED or verification.citation not in UNCHANGED or not verification.present():
        return False
    flags = current_flags(session.catalog.state(capture.id), viewpoint_of(session, verification))
    return all(flag.cause in DISTURBED for flag in flags)


def mark(session: Session, verifications: Sequence[Verified]) -> list[str]:
    """Flags approved captures whose code changed or went, recites what moved or came back. Returns the ids updated."""
    due = [item for item in verifications if item.capture.status in ("approved", "stale")]
    due = [
        item for item in due if item.citation in DISTURBED or "moved" in item.citations or is_restored(session, item)
    ]
    if not due:
        return []
    with session.change("verify --mark") as change:
        return [item.capture.id for item in due if _mark(session, change, item)]


def _mark(session: Session, change: Changeset, verification: Verified) -> bool:
    capture, commit = verification.capture, verification.revision
    viewpoint = viewpoint_of(session, verification)
    state, before = as_of(change.state(capture.id), viewpoint), len(change.events)
    blobs = verification.blobs()
    flags = current_flags(state, viewpoint)
    clears = [flag.event for flag in flags] if is_restored(session, verification) else []
    if clears or "moved" in verification.citations:
        # What changed keeps its old text until somebody reconfirms it.
        evidence = tuple(now if citation == "moved" else cited for cited, now, citation in verification.pieces())
        anchors = current_anchors(state, viewpoint)
        recorded = {(item.place, item.blob) for anchor in anchors for item in anchor.items()}
        if clears or any((item.place, item.blob) not in recorded for item in evidence):
            change.add(
                capture.id,
                "recite",
                commit=commit,
                evidence=evidence,
                replaces=state.lineage(anchors),
                wording=max((anchor.wording for anchor in anchors), default=""),
                clears=clears,
                blobs=blobs,
            )
    causes = {flag.cause for flag in flags}
    if verification.citation in DISTURBED and verification.citation not in causes:
        # The files that did not change say nothing about whether another branch has lost the rest.
        known_by = {} if "gone" in verification.citations else blobs
        change.add(capture.id, "flag", commit=commit, cause=verification.citation, blobs=known_by)
    return len(change.events) > before
