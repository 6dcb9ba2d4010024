"""Sort what a conversation taught into private backlogs.

You go through them later, in an audit. The files are those of aria, a plugin for Claude Code that you do not need.
"""

from __future__ import annotations

from collections.abc import Iterable

from git_knowledge.api import Command, Finding, Project, Proposal, Skip, Source, hookimpl


@hookimpl
def knowledge_propose(source: Source) -> Iterable[Proposal | Skip] | None:
    if source.conversation is None:
        return None
    from git_knowledge_intake.findings import proposals_from

    return proposals_from(source.conversation, source.threshold or 0)


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    from git_knowledge_intake.commands import COMMANDS

    return COMMANDS


@hookimpl
def knowledge_checks(project: Project) -> Iterable[Finding]:
    from git_knowledge_intake.folder import problems

    return problems(project)
