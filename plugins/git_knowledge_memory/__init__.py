"""Keep approved captures in one YAML file, and read documents.

The file is under knowject/, in the format of knowject, a set of skills for coding agents that you do not need.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from git_knowledge.api import (
    Capture,
    Command,
    Edit,
    Entry,
    Files,
    Finding,
    Holding,
    Output,
    Project,
    Proposal,
    Skip,
    Source,
    hookimpl,
)
from git_knowledge_memory.knowject_paths import CONTEXT, FOLDER, MEMORY

if TYPE_CHECKING:
    from argparse import ArgumentParser


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterable[Proposal | Skip]:
    if source.kind not in ("files", "scan", "summary"):
        return ()
    from git_knowledge_memory.proposing import propose

    return propose(project, source)


@hookimpl
def knowledge_output(project: Project) -> Output:
    return Output(paths=(FOLDER,), default=_has(project, CONTEXT), accepts=_is_knowledge)


@hookimpl
def knowledge_holdings(project: Project, files: Files) -> Iterable[Holding]:
    if not (text := files.read(MEMORY)):
        return ()
    from git_knowledge_memory.memory_file import read_holdings

    return read_holdings(project, text)


@hookimpl
def knowledge_plan(project: Project, files: Files, entries: Sequence[Entry]) -> Iterable[Edit]:
    if not entries and not files.exists(MEMORY):
        return ()
    from git_knowledge_memory.planning import plan

    return plan(project, files, entries)


@hookimpl
def knowledge_checks(project: Project) -> Iterable[Finding]:
    if not (_has(project, CONTEXT) or _has(project, MEMORY)):
        return ()
    from git_knowledge_memory.commands import findings

    return findings(project)


@hookimpl
def knowledge_commands() -> Iterable[Command]:
    return (
        Command(
            name="memory init",
            help="Draft the project's description, which switches this output on.",
            run="git_knowledge_memory.commands:init",
            configure=_flag("--force", "replace the file that is there"),
            confirms=True,
        ),
        Command(
            name="memory validate",
            help="Check the project's description and the memory file for mistakes.",
            run="git_knowledge_memory.commands:validate",
            configure=_flag("--fix", "repair missing quotes, letter case and empty lists"),
            confirms=True,
        ),
        Command(
            name="memory import",
            help="Record the memory file's items as approved captures. It changes no file.",
            run="git_knowledge_memory.commands:import_items",
        ),
    )


def _has(project: Project, path: str) -> bool:
    return project.root is not None and (project.root / path).is_file()


def _is_knowledge(capture: Capture) -> bool:
    return capture.kind != "idea" and not capture.is_chore


def _flag(name: str, text: str) -> Callable[[ArgumentParser], object]:
    return lambda parser: parser.add_argument(name, action="store_true", help=text)
