"""Approving a capture again says that it holds for the code as it is now."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from git_knowledge.model.captures import LINES, Evidence
from git_knowledge.session.session import Session
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.view import Viewpoint, current_anchors, current_flags, view
from git_knowledge.tracking.citations.verify import DISTURBED, UNCHANGED, Verified, viewpoint_of

if TYPE_CHECKING:
    from git_knowledge.store.changeset import Changeset


class Reconfirmation(NamedTuple):
    id: str
    commit: str
    #: As it now stands, without the lines that are gone.
    evidence: tuple[Evidence, ...]
    blobs: dict[str, str]
    viewpoint: Viewpoint

    def record(self, change: Changeset) -> None:
        """Replaces the citations and clears the flags in force here."""
        state = change.state(self.id)
        here = as_of(state, self.viewpoint)
        # The approval will cover the places that were only proposed, too.
        anchors = (
            *current_anchors(here, self.viewpoint),
            *current_anchors(replace(here, approvals=[]), self.viewpoint),
        )
        clears = [flag.event for flag in current_flags(state, self.viewpoint)]
        change.add(
            self.id,
            "recite",
            commit=self.commit,
            evidence=self.evidence,
            replaces=state.lineage(anchors),
            clears=clears,
            blobs=self.blobs,
            wording=here.wording if here.wording != here.proposed else None,
        )


def with_new_places(session: Session, found: Verified) -> Verified:
    """Lets places that were proposed since the approval, if their lines stand, replace those changed or gone."""
    if found.citation not in DISTURBED:
        return found
    viewpoint = viewpoint_of(session, found)
    state = as_of(session.catalog.state(found.capture.id), viewpoint)
    approved = {(item.path, item.quote) for item in view(state, viewpoint).evidence}
    kept = [piece for piece in found.pieces() if piece.citation not in DISTURBED]
    standing = (cited for cited, _, citation in kept if cited.path and not cited.inferred and citation in UNCHANGED)
    if all((item.path, item.quote) in approved for item in standing):
        return found
    cited, now, citations = zip(*kept, strict=True)
    return Verified(replace(found.capture, evidence=now), "moved", "", cited, citations, found.revision)


def obstacle(session: Session, found: Verified) -> str:
    """Why a capture cannot be reconfirmed as it is, or ""."""
    if found.citation not in DISTURBED:
        return ""
    from git_knowledge.tracking.citations.rewording import has_dropped_words

    if found.citation == "gone" and found.capture.scope == LINES:
        return "its lines are gone"
    return "its source no longer says this" if has_dropped_words(session, found) else ""


def reconfirmation(session: Session, verification: Verified) -> Reconfirmation:
    """What to record so that a capture cites the code as a verification at HEAD found it."""
    evidence = tuple(now for _, now, citation in verification.pieces() if citation != "gone")
    # With its lines gone, it holds in its scope, on the word of whoever still vouches for it.
    evidence = evidence or (Evidence(type="person", source=session.repo.identity),)
    # The files that are left say nothing about whether another branch has lost the rest.
    blobs = {} if "gone" in verification.citations else verification.blobs()
    return Reconfirmation(verification.capture.id, verification.revision, evidence, blobs, session.catalog.viewpoint)
