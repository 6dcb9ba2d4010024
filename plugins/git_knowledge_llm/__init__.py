"""Have a language model of your choice reword and thin out captures."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from git_knowledge.api import Card, Editor, Judgement, Project, Proposal, Setting, Skip, Source, hookimpl
from git_knowledge_llm.settings import AUTO, SETTINGS


@hookimpl
def knowledge_settings() -> Iterable[Setting[Any]]:
    return SETTINGS


@hookimpl
def knowledge_editor(project: Project) -> Editor:
    def judge(cards: Sequence[Card]) -> Iterable[Judgement | Skip]:
        from git_knowledge_llm import editing

        return editing.judge(project, cards)

    return Editor(judge=judge, unasked=project.setting(AUTO))


@hookimpl
def knowledge_init(project: Project) -> None:
    if not project.is_set(AUTO):
        from git_knowledge_llm.consent import ask

        ask(project)


@hookimpl
def knowledge_revise(project: Project, source: Source, proposals: Sequence[Proposal]) -> list[Proposal | Skip] | None:
    if not source.llm or not source.conversation:
        return None
    from git_knowledge_llm.conversation import read_conversation

    return read_conversation(project, source.conversation, proposals)
