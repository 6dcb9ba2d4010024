"""The `nudge` commands and their arguments."""

from __future__ import annotations

from argparse import ArgumentParser

from git_knowledge.api import Command
from git_knowledge_nudge.answers import ANSWERS
from git_knowledge_nudge.config import MODES


def _pending(parser: ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", default="", help="the agent's session")
    parser.add_argument("--transcript", metavar="FILE", help="its conversation, to learn whether it should propose")


def _session(parser: ArgumentParser) -> None:
    parser.add_argument("--session", metavar="ID", help="the agent's session; by default, that of the last nudge")


def _respond(parser: ArgumentParser) -> None:
    answers = f"one of {', '.join(ANSWERS)}; without it, you are asked"
    parser.add_argument("answer", nargs="?", choices=ANSWERS, metavar="ANSWER", help=answers)
    parser.add_argument("--id", metavar="ID", help="the capture; by default, the one shown last")
    _session(parser)


def _mode(parser: ArgumentParser) -> None:
    parser.add_argument("mode", choices=MODES, metavar="MODE", help=f"one of {', '.join(MODES)}")
    parser.add_argument("--cooldown", type=int, metavar="MINUTES", help="the least time between two nudges")


def _unskip(parser: ArgumentParser) -> None:
    parser.add_argument("category", metavar="CATEGORY", help="a category on your skip list")


COMMANDS = (
    Command(
        name="nudge pending",
        help="Show a nudge, if one is due. The installed hooks run this.",
        run="git_knowledge_nudge.asking:pending",
        configure=_pending,
    ),
    Command(
        name="nudge respond",
        help="Answer a nudge.",
        run="git_knowledge_nudge.asking:respond",
        configure=_respond,
        confirms=True,
    ),
    Command(
        name="nudge status",
        help="Show the mode, and what is waiting.",
        run="git_knowledge_nudge.switches:status",
        configure=_session,
    ),
    Command(
        name="nudge mode",
        help="Choose how often to be asked.",
        run="git_knowledge_nudge.switches:mode",
        configure=_mode,
    ),
    Command(
        name="nudge unskip",
        help="Be asked about a skipped category again.",
        run="git_knowledge_nudge.switches:unskip",
        configure=_unskip,
    ),
    Command(
        name="nudge enable",
        help="Turn nudges on again, and end the wait between two.",
        run="git_knowledge_nudge.switches:enable",
    ),
    Command(
        name="nudge reset",
        help="Go back to the default settings. Captures and your skip list stay.",
        run="git_knowledge_nudge.switches:reset",
        confirms=True,
    ),
)
