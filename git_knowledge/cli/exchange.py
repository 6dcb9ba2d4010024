"""What `pull`, `push` and `sync` share: talking to a remote, and telling what came of it."""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from git_knowledge.display.outcome import show_outcome
from git_knowledge.errors import KnowledgeError
from git_knowledge.session.session import Session
from git_knowledge.sharing.githooks.news import Arrivals, take_arrivals
from git_knowledge.sharing.sync.pull import pull
from git_knowledge.sharing.sync.push import push
from git_knowledge.text.plain import count
from git_knowledge.tracking.rewrites.search import in_doubt


def add_remote(parser: ArgumentParser) -> None:
    parser.add_argument(
        "remote", nargs="?", metavar="REMOTE", help="a name or a URL; by default, the one chosen at `init`"
    )


def pull_and_tell(session: Session, args: Namespace) -> dict[str, Any]:
    with _exchange(session, args.remote) as arrivals:
        pulled = pull(session, args.remote)
    if pulled.proposed is None:
        news = arrivals.received()
        pulled.received = sorted({*pulled.received, *news})
        session.console.out(f"Received {count(len(news), 'capture')}." if news else "Nothing new to receive.")
    elif not args.json:
        show_outcome(session.console, pulled.proposed)
    if pulled.relinked:
        session.console.out(f"Followed {count(len(pulled.relinked), 'capture')} to squashed or rebased commits.")
    if reverted := in_doubt(session, pulled.flagged):
        session.console.out(f"Reverted, and flagged for review: {' '.join(reverted)}")
    return pulled.to_json()


def push_and_tell(session: Session, args: Namespace) -> dict[str, Any]:
    with _exchange(session, args.remote):
        pushed = push(session, args.remote)
    nothing = "Published only bookkeeping." if pushed.published else "Nothing new to publish."
    session.console.out(f"Published {count(len(pushed.news), 'capture')}." if pushed.news else nothing)
    if pushed.withheld:
        session.console.note(
            f"Kept here, until the commits are pushed or you `share`: {count(len(pushed.withheld), 'capture')}."
        )
    for remark in pushed.remarks:
        session.console.warn(remark)
    return pushed.to_json()


@contextmanager
def _exchange(session: Session, remote: str | None) -> Iterator[Arrivals]:
    """Names the remotes if the one given is none of them, and afterwards tells of any dispute that came in."""
    arrivals = take_arrivals(session)
    try:
        yield arrivals
    except KnowledgeError as error:
        remotes = session.repo.remotes()
        if remote and remotes and remote not in remotes and ":" not in remote and not os.path.exists(remote):
            error.hint = f"the remotes are: {', '.join(remotes)}"
        raise
    for news in arrivals.disputes():
        session.console.note(news)
