"""Reject captures. They stay in the record, so that the same knowledge is not proposed again.

Of an approved capture that was edited, only the new wording is rejected. One that came from another branch stands there
until this one is merged.
At a terminal it asks first, if a range or a filter takes several, and then offers to update the written files.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.cli.retiring import offer_to_write
from git_knowledge.cli.selection import add_choice, chosen
from git_knowledge.display.captures import show_lines
from git_knowledge.display.verdicts import show_verdicts
from git_knowledge.model.command import Command
from git_knowledge.review.verdicts import reject
from git_knowledge.session.session import Session
from git_knowledge.text.plain import count


def configure(parser: ArgumentParser) -> None:
    add_choice(parser)


def run(session: Session, args: Namespace) -> None:
    captures = chosen(session, args)
    if session.console.interactive and len(captures) > max(len(args.which), 1):
        show_lines(session.console, captures)
        session.console.confirm(f"Reject {count(len(captures), 'capture')}?")
    reject(session, captures)
    after = session.catalog.by_ids([capture.id for capture in captures])
    shown = [before if now.approver else now for before, now in zip(captures, after, strict=True)]
    show_verdicts(session.console, "Rejected", shown, {"captures": [capture.to_json() for capture in after]})
    states = session.store.index.states([capture.id for capture in after if not capture.approver]).values()
    if any(state.status != "rejected" for state in states):
        session.console.note("That holds on this branch, and on others once it is merged.")
    for capture in (capture for capture in after if capture.approver):
        session.console.note(f"That was an edit: {capture.id} keeps its approved wording unless you reject it again.")
    offer_to_write(session, [capture for capture in after if not capture.approver])


COMMAND = Command(name="reject", help=__doc__, run=run, configure=configure, confirms=True)
