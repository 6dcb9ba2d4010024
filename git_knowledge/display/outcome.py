"""The summary of what the gate added, updated and skipped."""

from __future__ import annotations

from collections import Counter

from git_knowledge.display.captures import show_brief
from git_knowledge.display.wrapping import paragraph
from git_knowledge.model.console import Console
from git_knowledge.model.contracts import Outcome, Refined, Skip
from git_knowledge.text.plain import count, shorten

# These need no action, so they are only counted unless the user asks.
_ROUTINE = ("duplicate", "rejected", "forgotten", "over the limit", "set aside", "passed over", "already written")
_MOST_OF_A_SORT = 5


def show_outcome(console: Console, outcome: Outcome, *, dry_run: bool = False, every_skip: bool = False) -> None:
    console.data(outcome.to_json())
    describe_outcome(console, outcome, dry_run=dry_run, every_skip=every_skip)


def describe_outcome(console: Console, outcome: Outcome, *, dry_run: bool, every_skip: bool) -> None:
    """The part that is for people. The JSON of a long range is worth making only if it is printed."""
    for capture in outcome.added:
        show_brief(console, capture, outcome.remarks.get(capture.id, ()))
        console.out()
    for capture in outcome.updated:
        console.out(("yellow", capture.id), " was found again: ", shorten(capture.title, max(console.width - 30, 20)))
    seen: Counter[str] = Counter()
    for skip in outcome.skipped:
        if skip.reason == "nothing found":
            # It names what was searched. Nothing was passed over, so it is not counted.
            paragraph(console, f"Found {skip.detail}")
            continue
        seen[skip.reason] += 1
        if every_skip or (skip.reason not in _ROUTINE and seen[skip.reason] <= _MOST_OF_A_SORT):
            _show_skip(console, skip)
    paragraph(console, _summary(outcome, seen, dry_run))
    if seen["set aside"] and not dry_run:
        console.note("To see what was set aside: git knowledge list --status set-aside")


def show_refined(console: Console, result: Refined, *, dry_run: bool = False) -> None:
    console.data(result.to_json())
    for capture in result.reworded:
        show_brief(console, capture, ())
        console.out()
    for capture in result.set_aside:
        fate = f"repeats {result.merged[capture.id]}" if capture.id in result.merged else "set aside"
        console.out(("yellow", capture.id), f" {fate}: ", shorten(capture.title, max(console.width - 36, 20)))
    for skip in result.skipped:
        _show_skip(console, skip)
    paragraph(console, refined_summary(result, dry_run=dry_run))


def refined_summary(result: Refined, *, dry_run: bool = False) -> str:
    summary = f"{'Would reword' if dry_run else 'Reworded'} {count(len(result.reworded), 'capture')}"
    summary += f" and set aside {len(result.set_aside):,}."
    return summary + " To see those: git knowledge list --status set-aside" * bool(result.set_aside and not dry_run)


def _show_skip(console: Console, skip: Skip) -> None:
    is_commit = len(skip.source) in (40, 64) and skip.source.isalnum()
    source = "" if skip.source in skip.detail else skip.source[:10] if is_commit else skip.source
    paragraph(console, ": ".join(filter(None, (f"Skipped ({skip.reason})", source, skip.detail))), style="dim")
    if skip.statement:
        paragraph(console, shorten(skip.statement, 300), indent=4, style="dim")


def _summary(outcome: Outcome, skipped: Counter[str], dry_run: bool) -> str:
    summary = f"{'Would add' if dry_run else 'Added'} {count(len(outcome.added), 'capture')}"
    summary += f", {'update' if dry_run else 'updated'} {len(outcome.updated)}"
    summary += f", {'skip' if dry_run else 'skipped'} {skipped.total():,}"
    reasons = ", ".join(f"{reason}: {number:,}" for reason, number in skipped.most_common())
    return f"{summary} ({reasons})." if reasons else f"{summary}."
