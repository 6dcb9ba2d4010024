"""What changed code means for the queue: approved captures join it, and staged copies of lost text leave it."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.capture.gate.evidence import EvidenceChecker
from git_knowledge.capture.gate.wording import Scrubber
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Capture, Evidence
from git_knowledge.review.verdicts import set_aside, unchanged_state
from git_knowledge.session.default_branch import main_name
from git_knowledge.session.session import Session
from git_knowledge.store.citation_cache import CitationCache
from git_knowledge.store.view import current_anchors
from git_knowledge.tracking.citations.verify import DISTURBED, UNCHANGED, Verified, verify

_RETIRED = ("superseded", "rejected")


def disturbed(session: Session, status: str) -> list[Verified]:
    """The captures of a stored status whose lines are changed or gone. Only those that may be are followed."""
    index = session.store.index
    if not session.head or not index.has_any(status):
        return []
    cache = CitationCache(session.store, session.head)
    doubtful = {*cache.restless(), *cache.found(DISTURBED)}
    wanted = sorted(index.having(status, doubtful))
    captures = [item for item in session.catalog.by_ids(wanted) if item.applies and item.status not in _RETIRED]
    return [found for found in verify(session, captures, fresh=True) if found.citation in DISTURBED]


def newly_stale(session: Session, before: str) -> list[str]:
    """The approved captures whose lines stood at an earlier commit, and are changed or gone at HEAD."""
    ids = [found.capture.id for found in disturbed(session, "approved")]
    earlier = [item for item in session.catalog_at(before).by_ids(ids) if item.applies] if ids else []
    return [found.capture.id for found in verify(session, earlier, before) if found.citation in UNCHANGED]


def outlived(session: Session) -> list[Capture]:
    """The staged copies of text that the tree has lost or reworded. What anyone said or typed is not such a copy."""
    found = [item for item in disturbed(session, "staged") if _only_copies(session, item.capture)]
    if not found:
        return []
    from git_knowledge.tracking.citations.rewording import has_dropped_words

    return [item.capture for item in found if item.citation == "gone" or has_dropped_words(session, item)]


def _only_copies(session: Session, capture: Capture) -> bool:
    if capture.private or capture.origin in ("add", "agent") or any(item.type != "lines" for item in capture.evidence):
        return False
    state = session.catalog.state(capture.id)
    return not state.was_approved and (not state.verdicts or bool(capture.editor))


def clear_outlived(session: Session) -> None:
    """Sets those aside. That holds on every branch, so only the default branch decides it."""
    if session.repo.branch() == main_name(session) and (captures := outlived(session)):
        set_aside(session, captures, "upkeep")


def checked_places(session: Session, capture: Capture, places: Sequence[Evidence]) -> list[Evidence]:
    """Passes typed places through the gate's check of evidence."""
    if places and capture.private:
        raise KnowledgeError(f"{capture.id} comes from a conversation", "approve it first, and then cite lines")
    checker = EvidenceChecker(session.repo)
    checked = [checker.check(item, Scrubber()) for item in places]
    for item in checked:
        if item.type != "lines":
            raise KnowledgeError(f"{item.place} is not committed", "commit it, and then cite it")
    return checked


def cite(session: Session, capture: Capture, places: Sequence[Evidence]) -> None:
    """Gives a capture checked places, instead of any changed or gone. For an approved one that is a proposal."""
    new = tuple(places)
    (found,) = verify(session, [capture])
    kept = tuple(cited for cited, _, citation in found.pieces() if citation not in DISTURBED)
    with session.change("edit") as change:
        state = unchanged_state(session, change, capture)
        if state.was_approved or not capture.applies:
            change.add(capture.id, "relink", commit=session.head, evidence=new)
        else:
            replaces = [anchor.event for anchor in current_anchors(state, session.catalog.viewpoint)]
            change.add(capture.id, "recite", commit=session.head, evidence=(*kept, *new), replaces=replaces)
