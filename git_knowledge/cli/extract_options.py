"""What `extract` and `bootstrap` share: the flags that tune them, and how they end."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from git_knowledge.capture.extraction.cards import edits_unasked
from git_knowledge.cli.arguments import fraction
from git_knowledge.display.outcome import describe_outcome, show_outcome
from git_knowledge.model.contracts import Outcome, Source
from git_knowledge.session.session import Session


def add_extract_options(parser: ArgumentParser) -> None:
    parser.add_argument("--threshold", type=fraction, metavar="P", help="from 0 to 1: higher gives fewer and better")
    parser.add_argument("--explain", action="store_true", help="say why each passage was kept or dropped")
    model = parser.add_mutually_exclusive_group()
    model.add_argument("--llm", action="store_true", help="use the language model that you configured")
    model.add_argument("--no-llm", action="store_true", help="use no language model, even if you have agreed to one")
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would change, and write nothing")


def with_options(session: Session, source: Source, args: Namespace) -> Source:
    if args.llm:
        session.plugins.require("llm", "--llm")
    llm = args.llm or (not args.no_llm and edits_unasked(session))
    return replace(source, limit=args.limit, threshold=args.threshold, explain=args.explain, llm=llm)


def show_extracted(session: Session, outcome: Outcome, args: Namespace) -> None:
    show = show_outcome if args.json else describe_outcome
    show(session.console, outcome, dry_run=session.dry_run, every_skip=args.explain)
    if args.json:
        return
    if args.limit and any(skip.reason == "over the limit" for skip in outcome.skipped):
        taken = "were taken" if outcome.added else "are known already"
        session.console.note(f"The best {args.limit:,} {taken}; --limit {2 * args.limit} gives more.")
    if outcome.added and not session.dry_run:
        session.console.note("Next: git knowledge review")
