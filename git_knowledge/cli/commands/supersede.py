"""Retire a capture in favour of another, on the branches where the new one applies.

An approved capture stands until its successor is approved too.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.cli.retiring import offer_to_write
from git_knowledge.model.command import Command
from git_knowledge.review.verdicts import supersede
from git_knowledge.session.session import Session


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the capture that no longer holds")
    parser.add_argument("new", metavar="NEW", help="the capture that takes its place")


def run(session: Session, args: Namespace) -> None:
    old, new = session.catalog.get(args.old), session.catalog.get(args.new)
    supersede(session, old, new)
    session.console.data({"captures": [capture.to_json() for capture in session.catalog.by_ids([old.id, new.id])]})
    where = "" if new.applies else ", on branches that have its commit"
    waits = session.catalog.approved.get(old.id).approver and not session.catalog.approved.get(new.id).approver
    session.console.out(
        ("yellow", old.id), " will be" if waits else " is", " superseded by ", ("yellow", new.id), f"{where}."
    )
    if waits:
        session.console.note(f"It stands until you run `git knowledge approve {new.id}`.")
    elif new.applies:
        offer_to_write(session, session.catalog.approved.by_ids([old.id]))


COMMAND = Command(name="supersede", help=__doc__, run=run, configure=configure, confirms=True)
