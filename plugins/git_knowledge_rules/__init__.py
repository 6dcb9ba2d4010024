"""Write approved captures as rules that coding agents load by themselves."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from git_knowledge.api import Edit, Entry, Files, Holding, Output, Project, Setting, Skip, hookimpl
from git_knowledge_rules.clients import AGENTS, AGENTS_FILE, OWN_PATHS, served
from git_knowledge_rules.places import has_rule


@hookimpl
def knowledge_output(project: Project) -> Output:
    default = bool(served(project, project.files()))
    return Output(paths=OWN_PATHS, shared=(AGENTS_FILE,), default=default, accepts=has_rule, removes_retired=True)


@hookimpl
def knowledge_holdings(files: Files) -> Iterable[Holding | Skip]:
    from git_knowledge_rules.reading import holdings

    return holdings(files)


@hookimpl
def knowledge_plan(project: Project, files: Files, entries: Sequence[Entry]) -> Iterable[Edit]:
    from git_knowledge_rules.planning import plan

    return plan(project, files, entries)


@hookimpl
def knowledge_settings() -> Iterable[Setting[Any]]:
    return (AGENTS,)


@hookimpl
def knowledge_init(project: Project) -> None:
    from git_knowledge_rules.offer import offer

    offer(project)
