"""Plans what an approval appends to the skill or to the project's notes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from git_knowledge.api import Capture, Edit, Entry, Files, Holding, formatted_words, inert_markdown, one_line
from git_knowledge_nudge.categories import ASSUMED, CATEGORIES, CATEGORY
from git_knowledge_nudge.config import CAPTURED, Config
from git_knowledge_nudge.notes import LABELS, bullet
from git_knowledge_nudge.overdeck_paths import AGENTS, NOTES, NOTES_FILES, NOTES_HEADING, SKILL
from git_knowledge_nudge.rules import captured
from git_knowledge_nudge.sections import append_under, section

#: The option of an approval that says where to write: "skill", which is the default, or "notes".
PLACE = "nudge.place"
_NEW_SKILL = """\
---
name: project-knowledge
description: What agents have got wrong in this project, and what is true. Read it before building, querying or coding.
---

# Project knowledge
"""


def plan(files: Files, entries: Sequence[Entry]) -> Iterator[Edit]:
    texts: dict[str, str] = {}

    def text_of(path: str) -> str:
        return texts.get(path) or files.read(path) or ""

    held = [(entry.holding, entry.capture) for entry in entries if entry.holding and not entry.edited]
    # From the bottom up, so that an insertion does not move the lines that are still to come.
    for holding, capture in sorted(held, key=lambda pair: pair[0].lines, reverse=True):
        if line := _overruling(holding, capture):
            texts[holding.path] = _insert_after(text_of(holding.path), holding, line)

    new = [entry for entry in entries if not entry.holding]
    for capture in (entry.capture for entry in new):
        if capture.options.get(PLACE) == "notes":
            path = _notes_file(files)
            texts[path] = append_under(path, text_of(path), NOTES_HEADING, [bullet(capture.id, capture.statement)])
        else:
            texts[SKILL] = _add_to_skill(text_of(SKILL) or _NEW_SKILL, capture)
    yield from (Edit(path, text) for path, text in texts.items())

    fresh = sum(entry.fresh for entry in new)
    if fresh and (config := Config(files)).exists:
        yield config.changed({CAPTURED: captured(files, config) + fresh})


def _notes_file(files: Files) -> str:
    existing = list(filter(files.exists, NOTES_FILES))
    # A new CLAUDE.md beside a lone AGENTS.md would take its place as the project's instructions.
    usual = AGENTS if existing == [AGENTS] else NOTES
    return next((path for path in existing if section(files.read(path) or "", NOTES_HEADING)), usual)


def _add_to_skill(text: str, capture: Capture) -> str:
    category = CATEGORIES.get(capture.details.get(CATEGORY, ""))
    lines = [bullet(capture.id, capture.statement)]
    if assumed := capture.details.get(ASSUMED):
        lines.append(f"  - Wrongly assumed: {inert_markdown(assumed)}")
    return append_under(SKILL, text, category.topic if category else "General", lines)


def _overruling(holding: Holding, capture: Capture) -> str | None:
    """The bullet that brings a holding up to date, if it needs one."""
    status = "superseded" if capture.status == "rejected" else capture.status
    is_same = formatted_words(holding.statement) == formatted_words(one_line(capture.statement))
    if status == holding.status and (status != "approved" or is_same):
        return None
    return bullet(capture.id, capture.statement, LABELS[status])


def _insert_after(text: str, holding: Holding, line: str) -> str:
    lines = text.split("\n")
    end = holding.lines[1]
    while end < len(lines) and lines[end].startswith("  "):
        end += 1
    return "\n".join([*lines[:end], line, *lines[end:]])
