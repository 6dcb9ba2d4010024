"""Stage a statement of your own, or many from JSON lines. They pass the same gate as any other capture."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from git_knowledge.capture.extraction.citing import cite_typed
from git_knowledge.capture.extraction.drafts import parse_lines
from git_knowledge.capture.extraction.staging import Batch, stage
from git_knowledge.cli.arguments import read_input
from git_knowledge.cli.wording import add_wording_flags, check_scope
from git_knowledge.display.outcome import show_outcome
from git_knowledge.errors import KnowledgeError, UsageError
from git_knowledge.model.captures import Evidence
from git_knowledge.model.command import Command
from git_knowledge.model.contracts import Proposal
from git_knowledge.session.session import Session

# What the gate says when it turns a proposal away for a fault of its own, and not because it is known.
_FAULTS = ("invalid", "bad evidence", "secret", "off limits", "too long")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("statement", nargs="?", metavar="STATEMENT", help="whole sentences, with the reason")
    parser.add_argument("--cite", action="append", default=[], metavar="PATH:A-B", help="the lines that it is about")
    add_wording_flags(parser)
    parser.add_argument("--from", dest="source", metavar="FILE", help="one JSON capture a line; - for standard input")
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would change, and write nothing")


def run(session: Session, args: Namespace) -> int:
    if (args.statement is None) == (args.source is None):
        raise UsageError("give either a statement or --from FILE", "see `git knowledge add -h`")
    if args.source and any((args.cite, args.kind, args.scope, args.title, args.tag, args.reason)):
        raise UsageError("with --from, each line gives its own fields")
    session.repo.commit("HEAD")
    proposals = _read(args.source) if args.source else [_typed(session, args)]
    batch = Batch([replace(proposal, origin="add") for proposal in proposals], typed=True)
    outcome = stage(session, batch, command="add")
    faults = [skip for skip in outcome.skipped if skip.reason in _FAULTS]
    if faults and not args.source:
        session.console.data(outcome.to_json())
        raise KnowledgeError(faults[0].detail, "nothing was added")
    show_outcome(session.console, outcome, dry_run=session.dry_run, every_skip=True)
    check_scope(session, args.scope)
    if outcome.added and not session.dry_run and not args.json:
        command = "review" if outcome.added[1:] else f"approve {outcome.added[0].id}"
        session.console.note(f"Next: git knowledge {command}")
    return 1 if faults else 0


def _read(source: str) -> list[Proposal]:
    return parse_lines(read_input(source), "standard input" if source == "-" else source)


def _typed(session: Session, args: Namespace) -> Proposal:
    return Proposal(
        statement=args.statement,
        kind=args.kind or "",
        title=args.title or "",
        scope=args.scope or "",
        reason=args.reason or "",
        tags=tuple(args.tag or ()),
        evidence=tuple(cite_typed(session, place) for place in args.cite) or (Evidence(type="person"),),
        score=1.0,
    )


COMMAND = Command(name="add", help=__doc__, run=run, configure=configure)
