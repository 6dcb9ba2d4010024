"""Turn decision records (ADRs) into a glossary, pitfalls and a wiki.

Each merged branch is a cycle. The files are those of Super Skills and DPS, two kits for coding agents that you do not
need.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from git_knowledge.api import (
    Command,
    Edit,
    Entry,
    Files,
    Holding,
    Output,
    Project,
    Proposal,
    Setting,
    Skip,
    Source,
    hookimpl,
)
from git_knowledge_compound.locations import ADR_FOLDERS, FOLDER, Locations, may_be_record
from git_knowledge_compound.roles import NAME, role_of

if TYPE_CHECKING:
    from argparse import ArgumentParser


@hookimpl
def knowledge_settings() -> list[Setting[Any]]:
    return [FOLDER, ADR_FOLDERS]


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterable[Proposal | Skip]:
    if source.kind not in ("cycle", "range", "tree") or not source.revision:
        return ()
    layout = Locations(project)
    adr_files = layout.adr_files(source.revision)
    if not adr_files:
        return ()
    from git_knowledge_compound.proposing.source import propose

    return propose(project, layout, source, adr_files)


@hookimpl
def knowledge_revise(
    project: Project, source: Source, proposals: Sequence[Proposal]
) -> Iterable[Proposal | Skip] | None:
    cited = {item.evidence[0].path or "" for item in proposals if item.origin != NAME and item.evidence}
    if not source.revision or not any(map(may_be_record, cited)):
        return None
    layout = Locations(project)
    mined = cited & layout.adr_files(source.revision).keys()
    if not mined:
        return None
    from git_knowledge_compound.proposing.repeats import without_repeats
    from git_knowledge_compound.writing.workspace import Workspace

    return without_repeats(source, proposals, Workspace(project.files(source.revision), layout), mined)


@hookimpl
def knowledge_output(project: Project) -> Output:
    layout = Locations(project)
    return Output(
        paths=layout.own_files,
        shared=layout.shared_files if layout.in_use else (),
        default=layout.in_use,
        accepts=lambda capture: role_of(capture) is not None,
    )


@hookimpl
def knowledge_holdings(project: Project, files: Files) -> Iterable[Holding | Skip]:
    layout = Locations(project)
    if not files.exists(layout.base):
        return ()
    from git_knowledge_compound.writing.holdings import holdings

    return holdings(layout, files)


@hookimpl
def knowledge_plan(project: Project, files: Files, entries: Sequence[Entry]) -> Iterable[Edit]:
    if not entries and not files.exists(Locations(project).base):
        return ()
    from git_knowledge_compound.writing.planning import plan

    return plan(project, files, entries)


@hookimpl
def knowledge_commands() -> list[Command]:
    return [
        Command(
            name="compound init",
            help="Create the glossary, the wiki, the other logs and an ADR template. Files that exist are left alone.",
            run="git_knowledge_compound.commands:init",
            confirms=True,
        ),
        Command(
            name="compound run",
            help="Extract, review and write what a merged branch teaches. With --yes, every capture is approved.",
            run="git_knowledge_compound.commands:run",
            configure=_configure_run,
            confirms=True,
        ),
        Command(
            name="compound health",
            help="Report knowledge that is due another look. It exits with 1 if a check fails.",
            run="git_knowledge_compound.commands:health",
            configure=_configure_health,
        ),
    ]


def _configure_run(parser: ArgumentParser) -> None:
    parser.add_argument("revision", nargs="?", metavar="REV", help="a merge or a merged branch; by default, the last")
    parser.add_argument("--commit", action="store_true", help="commit the files written, and nothing else")


def _configure_health(parser: ArgumentParser) -> None:
    parser.add_argument("--record-cycle", action="store_true", help="first count a cycle that has no wiki entry")
    parser.add_argument("--record-run", action="store_true", help="first record this as the periodic check")
    parser.add_argument("--strict", action="store_true", help="exit with 1 on a warning too")
