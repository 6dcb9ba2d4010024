"""Tell coding agents what is approved, before they edit a file."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from git_knowledge.api import Command, Project, Setting, hookimpl
from git_knowledge_agents.settings import AGENT_NAMES, OFFER, SETTINGS

if TYPE_CHECKING:
    from git_knowledge.api import Finding


@hookimpl
def knowledge_settings() -> Iterable[Setting[Any]]:
    return SETTINGS


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    return (
        Command(
            name="mcp",
            help="Run the MCP server, by which an agent looks up and proposes.",
            run="git_knowledge_agents.sdk:serve",
        ),
        Command(
            name="agents install",
            help="Set up a coding agent in this repository. It adds our hooks and, where it can, the MCP server.",
            run="git_knowledge_agents.setup.install:install",
            configure=_agent_argument,
            confirms=True,
        ),
        Command(
            name="agents uninstall",
            help="Take out what `agents install` added.",
            run="git_knowledge_agents.setup.install:uninstall",
            configure=_agent_argument,
            confirms=True,
        ),
        Command(
            name="agents hook",
            help="Answer the agent's event on standard input. The installed hooks run this.",
            run="git_knowledge_agents.hooks.answer:answer",
            configure=_hook_flags,
        ),
    )


@hookimpl
def knowledge_checks(project: Project) -> Iterable[Finding]:
    from git_knowledge_agents.setup.install import findings

    return findings(project)


@hookimpl
def knowledge_init(project: Project) -> None:
    if project.setting(OFFER):
        from git_knowledge_agents.setup.install import offer

        offer(project)


def _agent_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "agent", nargs="?", choices=AGENT_NAMES, help="by default, those that are set up here, or else claude-code"
    )


def _hook_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--key", default="", help="lines by which the hook script will know this event again")
    parser.add_argument("--agent", choices=AGENT_NAMES, default="claude-code", help="the agent that sent the event")
    for action in ("read", "edit"):
        parser.add_argument(
            f"--{action}",
            action="append",
            default=[],
            metavar="FILE",
            help=f"a file that the event's shell command may {action}",
        )
