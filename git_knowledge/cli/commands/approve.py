"""Approve captures. It shows one diff of what the output plugins would write, asks, and writes all or nothing."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.cli.arguments import names
from git_knowledge.cli.selection import add_choice, chosen
from git_knowledge.display.captures import show_full
from git_knowledge.display.verdicts import advise_commit, show_verdicts, show_written
from git_knowledge.gate.likeness import CONFLICT
from git_knowledge.gate.lookalikes import lookalikes
from git_knowledge.model import Capture
from git_knowledge.review.approval import Approval, approve
from git_knowledge.session import Session

CONFIRMS = True


def configure(parser: ArgumentParser) -> None:
    add_choice(parser)
    parser.add_argument(
        "--to", action="extend", type=names(), default=[], metavar="PLUGIN,...", help="write with these plugins"
    )
    parser.add_argument("--promote", action="store_true", help="also put a one-line rule in CLAUDE.md or AGENTS.md")
    parser.add_argument("--no-write", action="store_true", help="only record the verdict; `apply` writes later")


def run(session: Session, args: Namespace) -> None:
    session.outputs.require(args.to)
    captures = chosen(session, args)
    for capture in captures:
        if capture.private:
            show_full(session.console, capture)
            session.console.note("Approving makes its wording, but not the quote, part of the team's record.")
        _warn_of_conflicts(session, capture)
    options = {"promote": "yes"} if args.promote else {}
    plan = approve(session, [Approval(capture, args.to, options) for capture in captures], write=not args.no_write)
    show_verdicts(session.console, "Approved", session.catalog.by_ids([item.id for item in captures]), plan.to_json())
    show_written(session, plan.paths)
    advise_commit(session.console, plan.paths)


def _warn_of_conflicts(session: Session, capture: Capture) -> None:
    for other in lookalikes(session, capture):
        if other.relation == CONFLICT:
            session.console.warn(f"{capture.id} conflicts with {other.id} ({other.status}): {other.statement}")
