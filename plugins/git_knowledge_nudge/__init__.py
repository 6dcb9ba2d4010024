"""Offer to write down what a coding agent got wrong.

A nudge is that offer. It appears when the agent stops, once `agents install` has added the hooks.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from git_knowledge.api import Command, Edit, Entry, Files, Holding, Output, Project, Proposal, Skip, Source, hookimpl
from git_knowledge_nudge.overdeck_paths import NOTES_FILES, SKILL


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterable[Proposal | Skip]:
    if source.conversation is None or project.root is None:
        return ()
    from git_knowledge_nudge.finding.proposals import propose

    return propose(project, source.conversation, source.threshold or 0)


@hookimpl
def knowledge_output() -> Output:
    return Output(
        paths=(SKILL,),
        shared=NOTES_FILES,
        accepts=lambda capture: capture.kind != "idea" and not capture.is_chore,
    )


@hookimpl
def knowledge_holdings(files: Files) -> Iterable[Holding | Skip]:
    from git_knowledge_nudge.notes import holdings

    return holdings(files)


@hookimpl
def knowledge_plan(files: Files, entries: Sequence[Entry]) -> Iterable[Edit]:
    from git_knowledge_nudge.writing import plan

    return plan(files, entries)


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    from git_knowledge_nudge.commands import COMMANDS

    return COMMANDS
