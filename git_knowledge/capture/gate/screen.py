"""The half of the gate that looks at one proposal alone, and so needs no lock."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from git_knowledge.capture.gate.evidence import EvidenceChecker, earned_confidence
from git_knowledge.capture.gate.wording import LIMITS, Refusal, Scrubber, prepare_wording
from git_knowledge.model.captures import LINES, PROJECT, Evidence, Wording
from git_knowledge.model.contracts import Proposal, Skip
from git_knowledge.text.keys import fingerprint, statement_key
from git_knowledge.text.plain import shorten
from git_knowledge.text.similarity import Shape

_MOST_EVIDENCE = 100


@dataclass
class Candidate:
    """A proposal whose evidence holds and whose text is safe."""

    wording: Wording
    evidence: tuple[Evidence, ...]
    confidence: str
    score: float
    origin: str
    fingerprint: str | None
    remarks: list[str]
    superseded_by: str | None
    editor: str
    set_aside: bool
    verbatim: bool
    former_keys: tuple[str, ...]

    def __post_init__(self) -> None:
        self.key = statement_key(self.wording.statement)
        self.keys = list(dict.fromkeys(filter(None, (self.key, self.fingerprint, *self.former_keys))))
        self.shape = Shape(self.wording.statement)
        #: What rests on a conversation stays out of the record until somebody approves or shares it.
        self.private = any(item.type == "conversation" for item in self.evidence)
        #: The commit that its words come from, if any.
        self.commit = next((item.commit for item in self.evidence if item.commit), None)

    def skip(self, reason: str, detail: str, source: str = "") -> Skip:
        return Skip(reason=reason, detail=detail, statement=self.wording.statement, source=source or self.commit or "")


def screen(proposal: Proposal, checker: EvidenceChecker) -> Candidate | Skip:
    try:
        return _screened(proposal, checker)
    except Refusal as refusal:
        source = next((item.commit or item.place for item in proposal.evidence), "")
        return safe_skip(Skip(reason=refusal.reason, detail=str(refusal), statement=proposal.statement, source=source))


def screen_all(checker: EvidenceChecker, items: Iterable[Proposal | Skip]) -> Iterator[Candidate | Skip]:
    return (safe_skip(item) if isinstance(item, Skip) else screen(item, checker) for item in items)


def safe_skip(skip: Skip) -> Skip:
    """Redacts a skip so that it can be printed. It may have been refused for the very secret that it holds."""
    line = Scrubber().line
    statement = shorten(line(skip.statement[:20_000]), 600)
    return Skip(reason=line(skip.reason), detail=line(skip.detail), statement=statement, source=line(skip.source))


def _screened(proposal: Proposal, checker: EvidenceChecker) -> Candidate:
    if not proposal.evidence:
        raise Refusal("bad evidence", "a capture needs evidence")
    if len(proposal.evidence) > _MOST_EVIDENCE:
        raise Refusal("too long", f"there are more than {_MOST_EVIDENCE} pieces of evidence")
    scrubber = Scrubber()
    # A hash of a passage that holds a weak password could be cracked, so the fingerprint is of the redacted text.
    passage = scrubber.text(proposal.passage)
    scrubber.text(proposal.statement[: LIMITS["statement"]])
    evidence = tuple(dict.fromkeys(checker.check(item, scrubber) for item in proposal.evidence))
    paths = [item.path for item in evidence if item.path]
    said_of_everything = all(item.type in ("person", "conversation", "review") for item in evidence)
    wording = prepare_wording(proposal, scrubber, paths, PROJECT if said_of_everything else LINES)
    remarks = [f"redacted: {', '.join(scrubber.secrets)}"] if scrubber.secrets else []
    if any(item.type == "file" for item in evidence):
        remarks.append("cites uncommitted lines, so it is published only once approved or shared")
    if proposal.explanation:
        remarks.append(scrubber.line(proposal.explanation))
    return Candidate(
        wording,
        evidence,
        earned_confidence(evidence, proposal.confidence),
        round(min(max(0.0, proposal.score), 1.0), 4),
        shorten(scrubber.line(proposal.origin), 60),
        fingerprint(passage) if any(map(str.isalnum, passage)) else None,
        remarks,
        proposal.superseded_by and Scrubber().line(proposal.superseded_by),
        shorten(scrubber.line(proposal.editor), 60),
        proposal.set_aside,
        proposal.verbatim,
        proposal.former_keys,
    )
