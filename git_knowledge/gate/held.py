"""The knowledge that the tree already holds, in a form that statements can be looked up in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from git_knowledge.contracts import Holding
from git_knowledge.edits.files import Files
from git_knowledge.errors import KnowledgeError
from git_knowledge.gate.likeness import Shape, ShapeIndex
from git_knowledge.model import Skip
from git_knowledge.prose.sentences import sentences

INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_LONGEST_FILE = 1_000_000
_ITEM = r"\s*(?:[-*+]|\d+[.)])\s+|\s*#+\s+"


def instruction_holdings(files: Files) -> Iterator[Holding | Skip]:
    """Each paragraph and list item of the files in which agents are instructed."""
    seen = set()
    for path in INSTRUCTION_FILES:
        try:
            real, text = files.real_path(path), files.read(path)
        except KnowledgeError as error:
            yield Skip(reason="unreadable", detail=str(error), source=path)
            continue
        if text and len(text) > _LONGEST_FILE:
            detail = f"it has over {_LONGEST_FILE:,} characters, so it was not checked for duplicates"
            yield Skip(reason="too large", detail=detail, source=path)
        elif text and real not in seen:
            seen.add(real)
            for first, last, block in _blocks(text):
                yield Holding(statement=block, path=real, lines=(first, last))


def _blocks(text: str) -> Iterator[tuple[int, int, str]]:
    block: list[str] = []
    for number, line in enumerate([*text.split("\n"), ""], 1):
        item = re.match(_ITEM, line)
        if block and (item or not line.strip()):
            yield number - len(block), number - 1, " ".join(block)
            block = []
        if line.strip() and not line.lstrip().startswith("#"):
            block.append(line[item.end() if item else 0 :].strip())


def index_holdings(holdings: Iterable[Holding]) -> ShapeIndex[Holding]:
    """Holdings by their whole statements, and by each sentence, since one bullet often holds several rules."""
    held: ShapeIndex[Holding] = ShapeIndex()
    for holding in holdings:
        for text in dict.fromkeys([holding.statement, *sentences(holding.statement)]):
            held.add(Shape(text), holding)
    return held
