"""A report for the terminal."""

from __future__ import annotations

from git_knowledge.display.captures import show_command, show_statement
from git_knowledge.display.evidence import changed_lines, clipped, show_changes, show_evidence, worth_quoting
from git_knowledge.display.wrapping import paragraph
from git_knowledge.model.console import Console
from git_knowledge.report import advice
from git_knowledge.report.model import Disturbance, Report

_MOST_QUOTES = 3


def show_report(console: Console, report: Report) -> None:
    if not report:
        is_empty = report.base == report.tip
        console.out("The range has no commits. Give one, such as main..topic." if is_empty else advice.NOTHING)
    sections = (
        (report.teaches, _show_teaching),
        (report.revises, _show_revised),
        (report.disturbs, _show_disturbed),
        (report.undoes, _show_undone),
        (report.reminders, _show_reminders),
    )
    for place, show in enumerate(show for entries, show in sections if entries):
        if place:
            console.out()
        show(console, report)


def _show_revised(console: Console, report: Report) -> None:
    console.out(("bold", advice.revises_heading(report)))
    for item in report.revises:
        console.out()
        show_statement(console, item.shown)
        paragraph(console, advice.what_it_revises(item), indent=4, style="magenta")
        for label, text in advice.earlier_wording(item):
            paragraph(console, f"{label}: {text}", indent=4)


def _show_reminders(console: Console, report: Report) -> None:
    console.out(("bold", advice.REMINDERS))
    for capture in report.reminders:
        console.out()
        show_statement(console, capture)


def _show_undone(console: Console, report: Report) -> None:
    console.out(("bold", advice.undoes_heading(report)))
    for notice in report.undoes:
        console.out()
        paragraph(console, advice.plain_notice(notice), indent=2)
        paragraph(console, f"“{notice.reason}”", indent=4, style="bold")
        show_changes(console, advice.notice_diff(notice), indent=6)
    console.out()
    paragraph(console, advice.IF_MEANT, style="dim")


def _show_teaching(console: Console, report: Report) -> None:
    console.out(("bold", advice.teaches_heading(report)))
    for capture in report.teaches:
        console.out()
        show_statement(console, capture)
        for evidence in worth_quoting(capture)[:_MOST_QUOTES]:
            show_evidence(console, evidence, indent=4, excerpt=True)
    if ids := advice.awaiting_ids(report.teaches):
        console.out()
        console.out("To approve:")
        show_command(console, f"git knowledge extract {advice.commit_range(report)}")
        show_command(console, f"git knowledge approve {' '.join(ids)}")


def _show_disturbed(console: Console, report: Report) -> None:
    console.out(("bold", advice.disturbs_heading(report)))
    for item in report.disturbs:
        console.out()
        _show_disturbance(console, item)
    console.out()
    console.out("On the branch, reconfirm what still holds, or else reword, move or retire it:")
    show_command(console, advice.REVIEW_STALE)


def _show_disturbance(console: Console, item: Disturbance) -> None:
    show_statement(console, item.capture)
    place = (item.after or item.before).place
    paragraph(console, advice.what_became(item, place), indent=4, style="red")
    show_changes(console, clipped(changed_lines(item.before, item.diff)), indent=6)
