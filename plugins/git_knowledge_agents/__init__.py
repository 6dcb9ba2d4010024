"""Serves approved knowledge to coding agents over MCP and through their hooks, and takes their proposals."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Iterable
from typing import Any

from git_knowledge.api import Command, Finding, Project, Setting, hookimpl
from git_knowledge_agents.settings import SETTINGS


@hookimpl
def knowledge_settings() -> Iterable[Setting[Any]]:
    return SETTINGS


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    return (
        Command(
            name="mcp", help="Serve approved knowledge to an agent, over stdio", run="git_knowledge_agents.sdk:serve"
        ),
        Command(
            name="agents install",
            help="Add the server, a skill, hooks and rules to an agent's settings in this repository",
            run="git_knowledge_agents.claude.install:install",
            configure=_agent_argument,
            confirms=True,
        ),
        Command(
            name="agents uninstall",
            help="Take out what `agents install` added",
            run="git_knowledge_agents.claude.install:uninstall",
            configure=_agent_argument,
            confirms=True,
        ),
        Command(
            name="agents hook",
            help="Answer the Claude Code event on standard input. The installed hooks run this",
            run="git_knowledge_agents.claude.hooks:answer",
            configure=_hook_flags,
        ),
    )


@hookimpl
def knowledge_checks(project: Project) -> Iterable[Finding]:
    from git_knowledge_agents.claude.install import findings

    return findings(project)


def _agent_argument(parser: ArgumentParser) -> None:
    parser.add_argument("agent", nargs="?", choices=("claude-code",), default="claude-code", help="the agent")


def _hook_flags(parser: ArgumentParser) -> None:
    parser.add_argument("--key", default="", help="a line by which the hook script will know this edit again")
