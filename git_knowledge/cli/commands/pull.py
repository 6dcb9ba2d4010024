"""Fetch the team's knowledge and merge it, then look for commits that were squashed or rebased on the server.

Only the remote chosen at `init` is merged as it is. Captures from any other, such as a fork, are staged afresh.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from git_knowledge.display.outcome import show_outcome
from git_knowledge.errors import KnowledgeError
from git_knowledge.hooks.news import Arrivals
from git_knowledge.session import Session
from git_knowledge.sync.pull import pull
from git_knowledge.text import count


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "remote", nargs="?", metavar="REMOTE", help="a name or a URL; by default the one chosen at `init`"
    )


def run(session: Session, args: Namespace) -> None:
    session.console.data(pull_and_tell(session, args))


@contextmanager
def exchange(session: Session, remote: str | None) -> Iterator[None]:
    """Names the remotes if the one given is none of them, and afterwards tells of any dispute that came in."""
    arrivals = Arrivals(session)
    try:
        yield
    except KnowledgeError as error:
        remotes = session.repo.remotes()
        if remote and remotes and remote not in remotes and ":" not in remote and not os.path.exists(remote):
            error.hint = f"the remotes are: {', '.join(remotes)}"
        raise
    for news in arrivals.disputes():
        session.console.note(news)


def pull_and_tell(session: Session, args: Namespace) -> dict[str, Any]:
    with exchange(session, args.remote):
        pulled = pull(session, args.remote)
    if pulled.proposed is None:
        session.console.out(
            f"Received {count(len(pulled.received), 'capture')}." if pulled.received else "Nothing new to receive."
        )
    elif not args.json:
        show_outcome(session.console, pulled.proposed)
    if pulled.relinked:
        session.console.out(f"Followed {count(len(pulled.relinked), 'capture')} to squashed or rebased commits.")
    if pulled.flagged:
        session.console.out(f"Reverted, and flagged for review: {' '.join(pulled.flagged)}")
    return pulled.to_json()
