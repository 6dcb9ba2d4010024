"""Go through stale, staged and disputed captures, with one key each.

Each verdict is recorded as you give it. One diff and one confirmation come at the end, and one `undo` reverses it all.
With --json it asks nothing, and prints what it would go through.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from git_knowledge.capture.extraction.cards import edits_unasked
from git_knowledge.cli.selection import add_filters, filter_from
from git_knowledge.display.outcome import refined_summary
from git_knowledge.display.verdicts import advise_commit, show_written
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Capture
from git_knowledge.model.command import Command
from git_knowledge.review.interactive.queue import PATIENCE_DAYS, best_first, mine, recent
from git_knowledge.review.interactive.walk import review
from git_knowledge.review.refining import open_to_editing, refine
from git_knowledge.review.upkeep import clear_outlived, disturbed, outlived
from git_knowledge.session.session import Session
from git_knowledge.text.plain import count


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("range", nargs="*", metavar="RANGE", help="only the captures of these commits")
    parser.add_argument("--mine", action="store_true", help="only those from your own commits and conversations")
    parser.add_argument("--all", action="store_true", help=f"also those that have waited over {PATIENCE_DAYS} days")
    parser.add_argument("--no-llm", action="store_true", help="use no language model, even if you have agreed to one")
    add_filters(parser)


def run(session: Session, args: Namespace) -> None:
    console = session.console
    if console.interactive and not args.json:
        clear_outlived(session)
    captures = _queue(session, args)
    if args.json:
        console.data({"captures": [capture.to_json() for capture in captures]})
        return
    if console.interactive and not args.no_llm:
        captures = _refined(session, captures)
    if not captures:
        console.note("Nothing to review.")
        return
    if not console.interactive:
        raise KnowledgeError(
            f"there is no terminal on which to review {count(len(captures), 'capture')}",
            "see them with `git knowledge list`, and answer with `approve --yes` or `reject`",
        )
    result = review(session, captures)
    show_written(session, result.files)
    console.out(f"Approved {len(result.approved):,}, rejected {len(result.rejected):,}, left {len(result.left):,}.")
    advise_commit(console, result.files)


def _refined(session: Session, captures: list[Capture]) -> list[Capture]:
    """The queue after the user's model, if they have agreed to one, has edited what no editor has seen."""
    unseen = open_to_editing(session, captures)
    if not unseen or not edits_unasked(session):
        return captures
    result = refine(session, unseen)
    session.console.note(refined_summary(result))
    aside = {capture.id for capture in result.set_aside}
    return session.catalog.by_ids([capture.id for capture in captures if capture.id not in aside])


def _queue(session: Session, args: Namespace) -> list[Capture]:
    chosen = filter_from(session, args, args.range, ("staged", "disputed", "stale"))
    found = session.catalog.select(chosen)
    if "stale" in chosen.statuses and "approved" not in chosen.statuses:
        ids = [item.capture.id for item in disturbed(session, "approved")]
        found += session.catalog.select(replace(chosen, statuses=("approved",)), among=ids)
    if "stale" in chosen.statuses and "staged" not in chosen.statuses:
        # A rewording that waits for its verdict does not make changed lines any less so.
        ids = [item.capture.id for item in disturbed(session, "staged") if item.capture.targets]
        found += session.catalog.select(replace(chosen, statuses=("staged",)), among=ids)
    if args.mine:
        found = mine(session, found)
    stale = [item for item in found if item.status in ("approved", "stale")]
    left_out = {item.id for item in (*stale, *(() if args.status else outlived(session)))}
    waiting = [item for item in found if item.id not in left_out]
    wanted = waiting if args.all else recent(session, waiting)
    if old := len(waiting) - len(wanted):
        session.console.note(f"Leaving out {count(old, 'capture')} older than {PATIENCE_DAYS} days; --all takes them.")
    return [*best_first(stale), *best_first(wanted)][: args.limit]


COMMAND = Command(name="review", help=__doc__, run=run, configure=configure)
