"""Report and take verdicts on pull requests, from CI.

A forge is a host such as GitHub, GitLab or Gitea. The ready-made workflows run these commands for you.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterable
from typing import Any

from git_knowledge.api import Command, Flag, Project, Proposal, Setting, Skip, Source, hookimpl
from git_knowledge_forge.settings import SETTINGS

_FORGES = ("github", "gitlab", "gitea", "forgejo")
_MOST_PULL_REQUESTS = 5_000


@hookimpl
def knowledge_settings() -> Iterable[Setting[Any]]:
    return SETTINGS


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    return (
        Command(
            name="forge range",
            help="Print the range of a pull request's own commits.",
            run="git_knowledge_forge.commands:show_range",
            configure=_pull_request_flags,
        ),
        Command(
            name="forge extract",
            help="Extract from a pull request, unless it comes from a fork.",
            run="git_knowledge_forge.commands:extract",
            configure=_range_flags,
        ),
        Command(
            name="forge verdicts",
            help="Follow the /knowledge commands in a pull request's comments, and publish the verdicts.",
            run="git_knowledge_forge.commands:verdicts",
            configure=_range_flags,
        ),
        Command(
            name="forge post",
            help="Keep one comment on a pull request up to date, as `report --post` does.",
            run="git_knowledge_forge.commands:post",
            configure=_range_flags,
        ),
        Command(
            name="forge roll",
            help="Keep one pull request open for the branch that `apply --branch` wrote.",
            run="git_knowledge_forge.commands:roll",
            configure=_branch_flags,
        ),
    )


@hookimpl
def knowledge_flags() -> Iterable[Flag]:
    return (
        Flag(command="report", name="post", configure=_posting_flags, run="git_knowledge_forge.commands:post"),
        Flag(
            command="bootstrap",
            name="pull-requests",
            configure=_review_flags,
            run="git_knowledge_forge.commands:bootstrap",
        ),
    )


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterable[Proposal | Skip]:
    # Only in CI, since a person's `git pull` must not wait for a forge.
    if not source.cycle or not any(map(os.environ.get, ("GITLAB_CI", "GITHUB_API_URL"))):
        return ()
    from git_knowledge_forge.threads import propose_from_merge

    return propose_from_merge(project, source, source.cycle.commit)


def _review_flags(parser: ArgumentParser) -> None:
    text = "in place of the tree, read the reviews of the last N merged pull requests"
    parser.add_argument("--pull-requests", type=_how_many, metavar="N", help=text)
    _forge_flags(parser)


def _how_many(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= _MOST_PULL_REQUESTS:
        raise ArgumentTypeError(f"give a number from 1 to {_MOST_PULL_REQUESTS:,}")
    return int(text)


def _posting_flags(parser: ArgumentParser) -> None:
    posting = parser.add_argument_group("posting", "In CI, all but --post is found in the environment.")
    posting.add_argument("--post", action="store_true", help="keep one comment on the pull request up to date")
    posting.add_argument("--forge", choices=_FORGES, help="the kind of forge")
    posting.add_argument("--repo", metavar="OWNER/NAME", help="the repository on the forge")
    posting.add_argument("--pr", metavar="NUMBER", help="the pull request")
    posting.add_argument("--api-url", metavar="URL", help="the address of the forge's API")


def _forge_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--forge", choices=_FORGES, help="the kind of forge")
    parser.add_argument("--repo", metavar="OWNER/NAME", help="the repository on the forge")
    parser.add_argument("--api-url", metavar="URL", help="the address of the forge's API")


def _pull_request_flags(parser: ArgumentParser) -> None:
    _forge_flags(parser)
    parser.add_argument("--pr", metavar="NUMBER", help="the pull request")


def _range_flags(parser: ArgumentParser) -> None:
    parser.add_argument("range", nargs="*", metavar="RANGE", help="its commits; by default, the current branch")
    _pull_request_flags(parser)


def _branch_flags(parser: ArgumentParser) -> None:
    parser.add_argument("branch", metavar="BRANCH", help="the branch, which must have been pushed")
    _forge_flags(parser)
