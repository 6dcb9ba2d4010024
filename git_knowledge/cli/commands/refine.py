"""Have your language model reword what is staged, merge repeats, and set aside what is not worth keeping.

By default it takes every capture that no editor has seen. Marks, private captures, and whatever a person has worded or
judged stay as they are. One `undo` reverses it all.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from git_knowledge.capture.extraction.drafts import judgement_from_json, parse_objects
from git_knowledge.capture.extraction.excerpts import brief_of_cards
from git_knowledge.cli.arguments import read_input
from git_knowledge.cli.selection import named
from git_knowledge.display.outcome import show_refined
from git_knowledge.errors import UsageError
from git_knowledge.git.ranges import list_commits
from git_knowledge.model.captures import Capture
from git_knowledge.model.command import Command
from git_knowledge.review.refining import agent_cards, open_to_editing, refine, take_judgements
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter

_EXAMPLE = '{"ids": ["3fa85f645717"], "title": "...", "statement": "...", "kind": "risk"}'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("which", nargs="*", metavar="ID|RANGE", help="ids or their prefixes, or a range of commits")
    agent = parser.add_argument_group("for an agent, with no model configured").add_mutually_exclusive_group()
    agent.add_argument("--brief", action="store_true", help="print the captures' sources, and how to edit them")
    agent.add_argument("--from", dest="source", metavar="FILE", help="one JSON answer a line; - for standard input")
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would change, and write nothing")


def run(session: Session, args: Namespace) -> int:
    console = session.console
    if args.source:
        if args.which:
            raise UsageError("with --from, each line names its own captures")
        name = "standard input" if args.source == "-" else args.source
        answers = parse_objects(read_input(args.source), name, judgement_from_json, _EXAMPLE)
        result = take_judgements(session, [replace(answer, editor="an agent") for answer in answers])
    elif args.brief:
        brief = brief_of_cards(agent_cards(session, _chosen(session, args.which), again=True).values())
        console.data(brief.to_json())
        console.document(brief.text() if brief.excerpts else "Nothing that is staged is open to editing.\n")
        return 0
    else:
        session.plugins.require("llm", "refine")
        result = refine(session, _chosen(session, args.which))
    show_refined(console, result, dry_run=session.dry_run)
    return int(any(args.source or skip.reason == "model failed" for skip in result.skipped))


def _chosen(session: Session, which: list[str]) -> list[Capture]:
    ranges = [word for word in which if ".." in word or "^" in word]
    given = named(session, [word for word in which if word not in ranges])
    found = open_to_editing(session, given, again=True)
    for capture in given:
        if capture not in found:
            session.console.warn(f"{capture.id} stays as it is: it is private, or a person has worded or judged it")
    if ranges or not which:
        commits = set(list_commits(session.repo, ranges)) if ranges else None
        found += open_to_editing(session, session.catalog.select(Filter(statuses=("staged",), commits=commits)))
    return list({capture.id: capture for capture in found}.values())


COMMAND = Command(name="refine", help=__doc__, run=run, configure=configure)
