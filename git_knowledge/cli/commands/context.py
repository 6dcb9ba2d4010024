"""Print the approved knowledge that an agent needs before some work, nearest first, with the project's rules first.

Its output is empty when nothing applies.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace

from git_knowledge.cli.arguments import positive
from git_knowledge.lookup.context import DEFAULT_BUDGET, context
from git_knowledge.lookup.places import read_place
from git_knowledge.model.command import Command
from git_knowledge.session.remotes import never_fetched
from git_knowledge.session.session import Session


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="may end in :LINE, :A-B or :FUNCTION; by default, this branch's changes",
    )
    parser.add_argument("--task", default="", metavar="TEXT", help="what the work is, in words")
    parser.add_argument(
        "--budget",
        type=positive,
        default=DEFAULT_BUDGET,
        metavar="TOKENS",
        help=f"the most to print; by default, {DEFAULT_BUDGET}",
    )


def run(session: Session, args: Namespace) -> None:
    repo = session.repo
    places = named = [read_place(repo, repo.from_top(path)) for path in args.paths]
    if not named:
        from git_knowledge.lookup.branch import changed_places

        places = changed_places(session)
    briefing = context(session, places, args.budget, task=args.task)
    if not briefing.text and never_fetched(session):
        from git_knowledge.lookup.from_files import briefing_from_files

        briefing = briefing_from_files(session, [place.path for place in places], args.budget)
    captures = [capture.to_json() for capture in briefing.captures]
    session.console.data({"captures": captures, "omitted": briefing.omitted, "text": briefing.text})
    if briefing.text:
        session.console.out(briefing.text.removesuffix("\n"))
    elif briefing.omitted:
        session.console.note(f"{briefing.omitted:,} omitted: nothing fits in this --budget.")
    elif session.console.interactive:
        session.console.note("No approved knowledge applies. `git knowledge why PATH` also shows what is staged.")
    for typed, place in zip(args.paths, named, strict=True):
        # It is no error, since an agent may be about to make the file.
        if repo.root and not os.path.lexists(os.path.join(repo.root, place.path)):
            session.console.note(f"There is no file or folder named {typed}.")


COMMAND = Command(name="context", help=__doc__, run=run, configure=configure)
