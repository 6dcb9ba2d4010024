"""Find knowledge in the comments of code review."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable, Iterator

from git_knowledge.api import Flag, Project, Proposal, Skip, Source, hookimpl


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterator[Proposal | Skip]:
    if source.threads:
        from git_knowledge_reviews.proposals import propose

        yield from propose(project, source)


@hookimpl
def knowledge_flags() -> Iterable[Flag]:
    return (Flag(command="extract", name="reviews", configure=_flag, source="git_knowledge_reviews.github:source"),)


def _flag(parser: ArgumentParser) -> None:
    parser.add_argument("--reviews", metavar="FILE", help="GitHub's JSON list of review comments; - for standard input")
