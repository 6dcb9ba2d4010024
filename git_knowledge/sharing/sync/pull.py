"""Fetches knowledge. The trusted remote's is merged as it is, and anybody else's is proposed afresh."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from git_knowledge.capture.extraction.staging import Batch, stage
from git_knowledge.capture.gate.evidence import EvidenceChecker
from git_knowledge.git.transport import Transport
from git_knowledge.model.contracts import Outcome, Proposal, Skip
from git_knowledge.review.verdicts import wording_of
from git_knowledge.session.remotes import Remote, find_remote
from git_knowledge.session.session import Session
from git_knowledge.sharing.sync.fetch import drop_tracking, fetch
from git_knowledge.sharing.sync.merge import merge_fetched
from git_knowledge.store.events import decode, is_capture_id
from git_knowledge.store.fold import fold
from git_knowledge.store.record import readable_record
from git_knowledge.store.state import VISIBLE
from git_knowledge.store.view import EVERYWHERE, view
from git_knowledge.tracking.rewrites.search import follow_rewrites


@dataclass
class Pulled:
    #: The captures that are new here, or have new events.
    received: list[str] = field(default_factory=list)
    #: What is wrong with each file that was set aside, by its path.
    damaged: dict[str, str] = field(default_factory=dict)
    #: The captures whose commits were found rewritten, and those whose commits were found reverted.
    relinked: list[str] = field(default_factory=list)
    flagged: list[str] = field(default_factory=list)
    #: What the gate made of the captures of a remote that is not trusted.
    proposed: Outcome | None = None

    def to_json(self) -> dict[str, Any]:
        return {
            **{name: value for name, value in vars(self).items() if name != "proposed"},
            **(self.proposed or Outcome()).to_json(),
        }


def pull(session: Session, remote: str | None = None, *, unattended: bool = False) -> Pulled:
    source = find_remote(session, remote)
    fetch(session, source, Transport(session.repo, source.given, unattended=unattended))
    if source.trusted:
        merged = merge_fetched(session, source)
        return Pulled(merged.received, merged.damaged, *follow_rewrites(session))
    if source.displaced:
        session.console.warn(f"{source.given} has a new address, so its verdicts do not count until you run init again")
    try:
        outcome = stage(session, Batch(_proposals(session, source)), command="pull")
    finally:
        drop_tracking(session, source)
    return Pulled([capture.id for capture in outcome.added], proposed=outcome)


def _proposals(session: Session, remote: Remote) -> Iterator[Proposal | Skip]:
    """Offers an untrusted remote's captures as proposals, except those that it rejected. Its approvals are ignored."""
    store, checker = session.store, EvidenceChecker(session.repo)
    theirs = readable_record(
        store.objects, session.repo.resolve(remote.tracking[0]), f"the knowledge on {remote.address}"
    )
    for subject, folder in theirs.changed_since(store.objects.tree_of(store.tips()[0])):
        decoded = decode(subject, theirs.read(theirs.nodes_in(folder)))
        for name, problem in decoded.damaged.items():
            yield Skip(reason="damaged", detail=f"{name}: {problem}", source=subject)
        if not is_capture_id(subject) or (state := fold(subject, decoded)).status not in VISIBLE:
            continue
        capture = view(state, EVERYWHERE)
        if capture.status not in ("rejected", "superseded"):
            # If none of its evidence holds here, the gate says why.
            evidence = tuple(filter(checker.holds, capture.evidence)) or capture.evidence
            fields = vars(wording_of(capture))
            yield Proposal(
                **fields, evidence=evidence, confidence=capture.confidence, score=min(capture.score, 0.9), origin="pull"
            )
