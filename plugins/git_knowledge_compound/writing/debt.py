"""pattern-debt.md: entries are added or change their status, and are never deleted."""

from __future__ import annotations

import re
from typing import NamedTuple

from git_knowledge.api import Capture, slug
from git_knowledge_compound import roles
from git_knowledge_compound.markup import LabelledDocument
from git_knowledge_compound.words import says
from git_knowledge_compound.writing.values import quoted, read_fields, scalar, unjoined, write_field

OPENING = "# Pattern debt\n\nClasses of bug that more than one cycle has met.\n"
_OUTCOMES = ("INCIDENT", "NEAR_MISS", "NO_IMPACT")
_NAME = r"(?i)PATTERN-DEBT-(\w[\w.-]*):(?:\s*$|\s+(?=pattern:))"
_KEYS = (
    "pattern|grep_cmd|found|fixed_now|remaining|priority|owner|created_date|created_sprint|review_interval"
    "|resolution_trigger|status|resolved_date|actual_outcome|evidence|git-knowledge"
)
_SERIOUS = r"incident|outage|data loss|security|corrupt|injection|traversal"


class Debt(NamedTuple):
    """Its name is on line `start`, its keys end at `end`, and `rule` is the line of the rule above it, if any."""

    name: str
    rule: int
    start: int
    end: int
    fields: dict[str, str]

    @property
    def is_open(self) -> bool:
        return not self.fields.get("status", "").upper().startswith("RESOLVED")


def entries(debts: LabelledDocument) -> list[Debt]:
    """Some people put each in a fence, so those count too."""
    lines, found = debts.lines, []
    for start, line in enumerate(lines):
        if match := re.match(_NAME, line):
            end = _end(lines, start)
            above = next((n for n in range(start - 1, -1, -1) if lines[n].strip()), start)
            fields = read_fields(_keys(lines[start:end]))
            found.append(Debt(match[1], above if lines[above].rstrip() == "---" else start, start, end, fields))
    return found


def _end(lines: list[str], start: int) -> int:
    """An entry goes on while it is indented or, as a formatter leaves it, to the end of its paragraph."""
    end = start + 1
    for number in range(end, len(lines)):
        line = lines[number]
        if line[:1].strip() and (number > end or re.match(r"---|```|~~~|#|[<=>|]{7}", line) or re.match(_NAME, line)):
            break
        end = number + 1 if line.strip() else end
    return end


def _keys(entry: list[str]) -> list[str]:
    """The lines below an entry's name."""
    beside = entry[0].partition(":")[2].strip()
    return unjoined([f"  {beside}", *entry[1:]] if beside else entry[1:], _KEYS)


def record(debts: LabelledDocument, capture: Capture, known: Debt | None, sprint: str) -> None:
    """Opens, counts or resolves the debt for a sighting after the first."""
    sighting, day = capture.details[roles.SIGHTING], capture.approved_at[:10]
    if known is None:
        debts.insert(len(debts.lines), _entry(capture, sprint))
        known, changes = entries(debts)[-1], {}
    else:
        changes = _seen_again(known) if sighting == roles.AGAIN else {}
    if sighting == roles.RESOLVED:
        changes = {"remaining": "0", "status": "RESOLVED", "resolved_date": day}
        if (outcome := capture.details.get(roles.OUTCOME)) in _OUTCOMES:
            changes["actual_outcome"] = str(outcome)
    keys = _keys(debts.lines[known.start : known.end])
    for key, value in changes.items():
        write_field(keys, key, value)
    name, _, rest = debts.lines[known.start].partition(":")
    debts.lines[known.start : known.end] = [f"{name}:{'' if rest.strip() else rest}", *keys]


def _seen_again(known: Debt) -> dict[str, str]:
    found = known.fields.get("found", "")
    changes = {"found": str(int(found) + 1)} if re.fullmatch(r"[0-9]{1,9}", found) else {}
    return changes if known.is_open else {**changes, "remaining": "null", "status": "OPEN", "resolved_date": "null"}


def _entry(capture: Capture, sprint: str) -> list[str]:
    """`found` counts cycles. Nobody has searched the code yet, so the command and what remains are null."""
    details = capture.details
    fields = {
        "pattern": quoted(capture.statement),
        "grep_cmd": "null",
        "found": "2",
        "fixed_now": "[]",
        "remaining": "null",
        "priority": "HIGH" if says(_SERIOUS, capture.statement) else "MEDIUM",
        "owner": scalar(details.get(roles.OWNER) or roles.approver_of(capture)),
        "created_date": capture.approved_at[:10],
        "created_sprint": scalar(sprint),
        "review_interval": '"monthly"',
        "resolution_trigger": quoted(details.get(roles.TRIGGER) or "When a third cycle meets this pattern"),
        "status": "OPEN",
        "resolved_date": "null",
        "actual_outcome": "UNKNOWN",
        "evidence": quoted(capture.place),
        "git-knowledge": quoted(capture.id),
    }
    name = slug(details[roles.PATTERN], 50) or capture.id
    return ["---", "", f"PATTERN-DEBT-{name}:", *(f"  {key}: {value}" for key, value in fields.items())]
