"""Do the work of one of our git hooks. Their script runs this, and shows the line that it prints."""

from __future__ import annotations

import os
import signal
import sqlite3
import sys
import threading
import time
from argparse import ArgumentParser, Namespace

from git_knowledge.model.command import Command
from git_knowledge.session.session import Session
from git_knowledge.session.settings import HOOK_SECONDS, HOOK_SWITCHES
from git_knowledge.sharing.githooks.runner import is_outdated
from git_knowledge.sharing.githooks.work import WORK, Done
from git_knowledge.text.plain import one_line, shorten
from git_knowledge.text.secrets.redact import redact

_GRACE_SECONDS = 2
# Not hooks. One puts back a hook that was written over, and the other waits for the outcome of a push.
_MEND, _FOLLOW_UP = "mend", "follow-up"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", choices=[*WORK, _MEND, _FOLLOW_UP], help="the hook")
    parser.add_argument("arguments", nargs="*", metavar="ARGUMENT")
    parser.set_defaults(given=None)


def run(session: Session, args: Namespace) -> int:
    session.stop_journalling()
    # If the index turns out to be damaged, this is called again.
    if args.given is None:
        args.given = sys.stdin.buffer.read().decode(errors="replace")
    if args.name == _FOLLOW_UP:
        from git_knowledge.sharing.githooks.follow_up import await_push

        if not (accepted := await_push(session, args.given)):
            return 0
        args.name, args.arguments = "pre-push", accepted
    try:
        news = _mend(session) if args.name == _MEND or is_outdated(session.repo) else []
        done = Done() if args.name == _MEND else _within_time(session, args)
        done.news[:0] = news
    except sqlite3.DatabaseError:
        raise
    except Exception as error:
        done = Done([f"{args.name} did not finish: {error}"], settled=False)
    if done.news:
        session.console.out(shorten(f"knowledge: {redact(one_line('; '.join(done.news)))}", 300))
    return 0 if done.settled else 1


def _mend(session: Session) -> list[str]:
    from git_knowledge.sharing.githooks.install import mend_hooks

    return mend_hooks(session)


def _within_time(session: Session, args: Namespace) -> Done:
    if not session.settings.get(HOOK_SWITCHES[args.name]):
        return Done(settled=False)
    seconds = session.settings.get(HOOK_SECONDS)
    watchdog = threading.Timer(seconds, _give_up, (args.name, seconds))
    watchdog.daemon = True
    watchdog.start()
    try:
        with session.repo.remembering_refs():
            return WORK[args.name](session, args.arguments, args.given)
    finally:
        watchdog.cancel()


def _give_up(name: str, seconds: int) -> None:
    """Ends a slow hook: first by an interrupt, so that it ends its children, then by force. The store survives both."""
    command = "push" if name == "pre-push" else "extract --merged"
    print(f"knowledge: {name} gave up after {seconds} s (git knowledge {command})", flush=True)
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


COMMAND = Command(name="hook", help=__doc__, run=run, configure=configure)
