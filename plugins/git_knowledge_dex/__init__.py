"""Keep approved captures as short documents for coding agents.

Approval writes them with no set-up. The files are those of dex, a plugin for Claude Code that you do not need.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from git_knowledge.api import (
    Command,
    Edit,
    Entry,
    Files,
    Finding,
    Flag,
    Holding,
    Output,
    Project,
    Proposal,
    Skip,
    Source,
    hookimpl,
)
from git_knowledge_dex.discovery import AGENTS_DOCS, CLAUDE_DOCS, INSTRUCTION_FILES, OWN_PATHS
from git_knowledge_dex.formats import FORMAT_OF_KIND


@hookimpl
def knowledge_output() -> Output:
    return Output(
        paths=OWN_PATHS,
        shared=INSTRUCTION_FILES,
        default=True,
        accepts=lambda capture: capture.kind in FORMAT_OF_KIND and not capture.is_chore,
    )


@hookimpl
def knowledge_holdings(project: Project, files: Files) -> Iterable[Holding | Skip]:
    if not any(map(files.exists, (CLAUDE_DOCS, AGENTS_DOCS))):
        return ()
    from git_knowledge_dex.document_set import DocumentSet

    return DocumentSet(files).holdings(project)


@hookimpl
def knowledge_plan(project: Project, files: Files, entries: Sequence[Entry]) -> Iterable[Edit]:
    from git_knowledge_dex.planning import Planner

    return Planner(project, files, entries).plan()


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterable[Proposal | Skip]:
    if not source.conversation or project.root is None:
        return ()
    from git_knowledge_dex.sharpen.proposals import UNFIT, propose

    found = propose(project.files(), source.conversation)
    return [item for item in found if source.explain or isinstance(item, Proposal) or item.reason != UNFIT]


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    from git_knowledge_dex.commands import commands

    return commands()


@hookimpl
def knowledge_flags() -> Iterable[Flag]:
    yield Flag(
        command="approve",
        name="promote",
        help="also put a one-line rule in CLAUDE.md or AGENTS.md",
        offer="promote it: approve it, and add a one-line rule for agents",
        effect="adds a rule to",
    )


@hookimpl
def knowledge_checks(project: Project) -> Iterable[Finding]:
    from git_knowledge_dex.health import findings

    return findings(project)
