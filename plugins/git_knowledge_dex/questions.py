"""The questions that may go unanswered."""

from __future__ import annotations

from git_knowledge.api import Console


def wants(console: Console, question: str, flag: str) -> bool:
    """The answer to an optional question, which is no when nobody is there."""
    return console.interactive and console.choose(question, {"y": "yes", "n": "no"}, flag=flag) == "y"
