"""The `intake` commands and their arguments."""

from __future__ import annotations

from argparse import ArgumentParser

from git_knowledge.api import Command

_DESTINATIONS = ("tracker", "roadmap", "todo", "adr", "backlog", "rule")
_BUCKETS = ("insight", "decision", "feedback", "project", "reference", "idea", "rule")


def _configure_extract(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="a conversation; by default, this repository's latest")
    parser.add_argument(
        "--reread", action="store_true", help="read the conversation from its start, not just what is new"
    )
    parser.add_argument("--llm", action="store_true", help="use the language model that you configured")
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would change, and write nothing")


def _configure_audit(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="items to give a verdict; with none, it asks about each")
    verdicts = parser.add_mutually_exclusive_group()
    verdicts.add_argument("--list", action="store_true", help="only show what is waiting")
    verdicts.add_argument("--accept", action="store_true", help="approve an entry as a capture, or route an idea")
    verdicts.add_argument("--reject", action="store_true", help="move it to the archive, for good")
    verdicts.add_argument("--defer", action="store_true", help="leave it for the next audit")
    verdicts.add_argument("--reclassify", choices=_BUCKETS, metavar="BUCKET", help=f"move it: {', '.join(_BUCKETS)}")
    parser.add_argument("--to", choices=_DESTINATIONS, metavar="PLACE", help=f"for an idea: {', '.join(_DESTINATIONS)}")
    parser.add_argument("--bundle", action="store_true", help="send the related ideas along with it, as one")
    parser.add_argument("--reason", metavar="TEXT", help="why it is rejected")


COMMANDS = (
    Command(
        name="intake init",
        help="Make backlogs in this repository, ignored by git.",
        run="git_knowledge_intake.init:run",
        confirms=True,
    ),
    Command(
        name="intake extract",
        help="Append what is new in a conversation to the backlogs. It asks nothing.",
        run="git_knowledge_intake.extract:run",
        configure=_configure_extract,
    ),
    Command(
        name="intake audit",
        help="Accept, reject, defer or reclassify what waits in the backlogs.",
        run="git_knowledge_intake.audit:run",
        configure=_configure_audit,
        confirms=True,
    ),
)
