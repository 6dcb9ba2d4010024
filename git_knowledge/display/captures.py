"""Captures in brief and in full."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from git_knowledge.display.provenance import provenance
from git_knowledge.display.wrapping import defused, paragraph
from git_knowledge.model.captures import LINES, Capture
from git_knowledge.model.console import Console, Span
from git_knowledge.text.plain import one_line

if TYPE_CHECKING:
    from git_knowledge.capture.gate.lookalikes import Lookalike
    from git_knowledge.model.contracts import Holding

STATUS_STYLES = {"staged": "cyan", "approved": "green", "disputed": "magenta", "stale": "red"}
LABEL_WIDTH = 11


def headline(capture: Capture) -> list[Span]:
    status = (STATUS_STYLES.get(capture.status, "dim"), capture.status)
    extras = [defused(provenance(capture)), "private" if capture.private else "", capture.flag]
    return [("yellow", capture.id), " ", status, f" {capture.kind}", ("dim", f" ({', '.join(filter(None, extras))})")]


def show_statement(console: Console, capture: Capture) -> None:
    console.out(*headline(capture))
    paragraph(console, capture.statement, indent=4)


def show_holding(console: Console, holding: Holding) -> None:
    """Prints a capture that only a written file tells of."""
    console.out(("yellow", holding.capture or ""), " ", ("dim", defused(f"written in {one_line(holding.path)}")))
    paragraph(console, holding.statement, indent=4)


def show_command(console: Console, command: str) -> None:
    """Prints a command on one line however long, so that it can be copied."""
    console.out("  ", ("bold", command))


def show_brief(console: Console, capture: Capture, remarks: Iterable[str] = ()) -> None:
    """Prints enough of a capture to judge it by: what it says, and where."""
    show_statement(console, capture)
    if spans := _whereabouts(capture):
        console.out("    ", *spans)
    for remark in remarks:
        paragraph(console, remark, indent=4, style="magenta")


def _whereabouts(capture: Capture) -> list[Span]:
    places = list(dict.fromkeys(item.place for item in capture.evidence if item.path))
    where = next(iter(places), "" if capture.scope == LINES else f"scope: {capture.scope}")
    extras = [
        f"and {len(places) - 1} more" if len(places) > 1 else "",
        "" if capture.applies else "not on this branch",
    ]
    spans: list[Span] = [("blue", defused(one_line(where)))] if where else []
    if any(extras):
        spans.append(("dim", f"{' ' if where else ''}({', '.join(filter(None, extras))})"))
    return spans


def show_list(console: Console, captures: Sequence[Capture]) -> None:
    for place, capture in enumerate(captures):
        if place:
            console.out()
        show_brief(console, capture)


def show_lines(console: Console, captures: Sequence[Capture]) -> None:
    for capture in captures:
        status = (STATUS_STYLES.get(capture.status, "dim"), capture.status)
        console.out(("yellow", capture.id), " ", status, " ", defused(one_line(capture.title)))


def show_full(console: Console, capture: Capture) -> None:
    from git_knowledge.display.evidence import show_evidence, worth_quoting

    console.out(*headline(capture))
    paragraph(console, capture.title, style="bold")
    console.out()
    if capture.title.rstrip(".") != capture.statement.rstrip("."):
        paragraph(console, capture.statement, indent=4)
        console.out()
    for label, text in (*wording_facts(capture), *record_facts(capture)):
        show_fact(console, label, text)
    for evidence in worth_quoting(capture):
        console.out()
        show_evidence(console, evidence)


def show_fact(console: Console, label: str, text: str, style: str = "") -> None:
    paragraph(console, text, indent=max(LABEL_WIDTH, len(label) + 2), lead=f"{label}:", style=style)


def show_lookalikes(console: Console, related: Iterable[Lookalike]) -> None:
    for item in related:
        style = "red" if item.relation == "conflict" else "magenta"
        show_fact(console, item.relation.capitalize(), f"{item.id} ({item.status}) {item.statement}", style)


def wording_facts(capture: Capture) -> list[tuple[str, str]]:
    """Lists what a capture says besides its statement, each part with a label."""
    said = capture.reason.lower().rstrip(".") in capture.statement.lower()
    facts = [
        ("Reason", "" if said else capture.reason),
        *(("Ruled out", alternative) for alternative in capture.alternatives),
        *((name.capitalize(), text) for name, text in capture.details.items()),
    ]
    return [(label, text) for label, text in facts if text]


def record_facts(capture: Capture) -> list[tuple[str, str]]:
    """Lists how a capture is filed, and who proposed and approved it."""
    commits = " ".join(commit[:10] for commit in capture.commits)
    approval = f"{capture.approved_at[:10]} by {capture.approver}, for {', '.join(capture.targets) or 'no plugin'}"
    facts = [
        ("Tags", ", ".join(capture.tags)),
        ("Scope", "" if capture.scope == LINES else capture.scope),
        ("Commits", commits + ("" if capture.applies else " (not on this branch)")),
        ("Cycle", capture.cycle),
        ("Proposed", f"{capture.proposed_at[:10]} by {capture.proposer}, through {capture.origin}"),
        ("Approved", approval if capture.approver else ""),
        ("Proposed", ", ".join(f"also for {item.place}" for item in capture.proposed_places)),
        ("Successor", capture.superseded_by or ""),
    ]
    return [(label, text) for label, text in facts if text]
