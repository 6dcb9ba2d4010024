"""The marked bullets that hold captures. None is ever rewritten: a later bullet with the same id overrules it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from git_knowledge.api import (
    Files,
    Holding,
    KnowledgeError,
    MarkdownDocument,
    Skip,
    inert_markdown,
    is_ours,
    list_marker,
    marker,
    one_line,
    plain_markdown,
    stated_blocks,
)
from git_knowledge_nudge.overdeck_paths import NOTES_FILES, SKILL

#: How a bullet that overrules an earlier one starts, by the status that it gives.
LABELS = {"approved": "Update: ", "stale": "May be out of date: ", "superseded": "No longer holds: "}
# The last word tells our lines from those that other plugins put in CLAUDE.md.
_SIGN = " nudge -->"
_BULLET = re.compile(rf"(.*)<!-- git-knowledge: ([0-9a-f]{{12}}){_SIGN}(.*)")


def bullet(capture_id: str, statement: str, label: str = "") -> str:
    return f"- {label}{inert_markdown(statement)} <!-- {marker(capture_id)}{_SIGN}"


def holdings(files: Files) -> Iterator[Holding | Skip]:
    for path in (SKILL, *NOTES_FILES):
        try:
            text = files.read(path) if files.exists(path) else None
        except KnowledgeError as error:
            # Every extract reads these, and other people's instructions often lead outside the repository.
            if path == SKILL:
                yield Skip(reason="unreadable", detail=str(error), source=path)
            continue
        yield from _holdings_in(path, text or "")


def _items(document: MarkdownDocument) -> Iterator[tuple[int, int, str]]:
    """The first and last line and the text of each list item, and of each other line."""
    start, lines = 0, document.lines
    while start < len(lines):
        bullet = list_marker(lines[start])
        # What somebody added below our marker is their own.
        end = document.item_end(start) if bullet else start + 1
        end = next((number + 1 for number in range(start, end) if _SIGN in lines[number]), end)
        yield start + 1, end, one_line(" ".join(lines[start:end]).removeprefix(bullet))
        start = end


def _holdings_in(path: str, text: str) -> Iterator[Holding]:
    latest: dict[str, Holding] = {}
    ours = set()
    for first, last, item in _items(MarkdownDocument(path, text)) if "nudge" in text else ():
        if match := _BULLET.match(item):
            ours.add(first)
            said, capture = plain_markdown(match[1] + match[3]), match[2]
            status = "approved"
            if capture in latest:
                status = next((name for name, label in LABELS.items() if said.startswith(label)), status)
                said = said.removeprefix(LABELS[status])
            latest[capture] = Holding(statement=said, path=path, lines=(first, last), capture=capture, status=status)
    lines = text.split("\n")
    # What others wrote in the skill keeps the gate from staging the same again.
    for block in stated_blocks(text) if path == SKILL else ():
        first = block.start + 1
        if list_marker(lines[block.start])[:1].strip() and first not in ours and not is_ours(lines[block.start]):
            yield Holding(statement=block.text, path=path, lines=(first, block.end), name=str(first))
    yield from latest.values()
