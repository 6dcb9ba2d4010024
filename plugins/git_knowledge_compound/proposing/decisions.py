"""An ADR's decision, and the general rules that it lays down on the way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from git_knowledge.api import (
    LINES,
    PROJECT,
    Capture,
    Proposal,
    Skip,
    capitalised,
    contradictions,
    sentences,
    standing_alone,
    title_for,
)
from git_knowledge_compound.adr.decision import Decision, alternatives_of, decision_of
from git_knowledge_compound.adr.record import CONTEXT, Record
from git_knowledge_compound.markup import Paragraph, with_list
from git_knowledge_compound.proposing.changed_record import ChangedRecord
from git_knowledge_compound.roles import ADR, is_general, is_local
from git_knowledge_compound.words import abridged, full_stop, says, topic

_REPORT_OF_WORK = r"^(?:we (?:have )?)?(?:implemented|completed|fixed|shipped|landed)\b"
_WHY_NONE = {
    "rejected": "{} was rejected",
    "proposed": "{} is only proposed, and is read once it is accepted",
    "deferred": "{} is deferred, and is read once it is accepted",
    "unknown": "{} has the status {!r}, and is read once that says accepted",
}
_SAME_DECISION = 0.7


def decisions(reading: ChangedRecord, others: Sequence[Record], known: Sequence[Capture]) -> Iterator[Proposal | Skip]:
    """`others` are the records that may supersede it, and `known` the decisions that are captures already."""
    record = reading.record
    decision = decision_of(record)
    if not decision.statement or (record.status in _WHY_NONE and not reading.is_retired):
        if reading.has_new_status:
            why = _WHY_NONE.get(record.status, "no sentence under the Decision of {} states one")
            detail = why.format(record.name, "".join(record.status_texts[:1])[:60])
            yield Skip(reason="no decision", detail=detail, source=record.document.path)
        return
    proposals = list(_proposals(reading, decision))
    if not proposals or not (reading.is_retired or any(other.retires(record) for other in others)):
        yield from proposals
        return
    # What the record said before it was reworded is retired with it.
    said = {item.statement for item in proposals}
    former = [item for item in known if item.details.get(ADR) == record.name and item.statement not in said]
    proposals += [replace(proposals[0], statement=item.statement, passage="") for item in former]
    successor = next((decision_of(other).statement for other in others if other.replaces(record)), "")
    yield from (replace(item, superseded_by=successor) for item in proposals)


def _proposals(reading: ChangedRecord, decision: Decision) -> Iterator[Proposal]:
    record, (statement, cited) = reading.record, decision
    details = {ADR: record.name} | ({} if record.status == "accepted" else {"adr status": record.status})
    is_broad = is_general(statement) if record.is_per_cycle else not is_local(statement)
    is_report = record.is_per_cycle and says(_REPORT_OF_WORK, statement)
    reason = next((abridged(item.text) for item in record.paragraphs(CONTEXT) if item.text.endswith(".")), "")
    if not is_report and _is_new(reading, decision):
        yield Proposal(
            statement=statement,
            title=record.headline,
            kind="decision",
            scope=PROJECT if is_broad else LINES,
            reason=reason,
            alternatives=alternatives_of(record, statement),
            details=details,
            evidence=(reading.cite(cited[0], cited[-1]),),
            confidence="high",
            score=1.0,
            passage=f"{record.title}\n{cited[0].text}",
            explanation=f"the decision of an ADR that is {record.status}",
        )
    for rule, paragraph in _general_rules(record, statement):
        if reading.has_new_status or reading.is_new(paragraph):
            yield Proposal(
                statement=rule,
                title=title_for(rule),
                reason=reason,
                kind="decision",
                scope=PROJECT,
                details=details,
                evidence=(reading.cite(paragraph),),
                score=1.0,
                explanation="a general rule in an ADR's decision",
            )


def _is_new(reading: ChangedRecord, decision: Decision) -> bool:
    """Not if it was only reworded. Where that changes the cited lines, `verify` asks for another look."""
    if reading.earlier is None or reading.has_new_status:
        return True
    before = decision_of(reading.earlier).statement
    old, new = topic(before), topic(decision.statement)
    is_reworded = len(old & new) >= _SAME_DECISION * len(new) and not contradictions([decision.statement], [before])
    return any(map(reading.is_new, decision.cited)) and not is_reworded


def _general_rules(record: Record, decision: str) -> Iterator[tuple[str, Paragraph]]:
    paragraphs = record.decision_paragraphs if record.is_per_cycle else []
    for paragraph in paragraphs:
        for sentence in sentences(standing_alone(with_list(paragraph, paragraphs))):
            if is_general(sentence) and sentence.rstrip(".,;:") not in decision:
                yield full_stop(capitalised(sentence)), paragraph
