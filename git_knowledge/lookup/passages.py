"""Finds unreviewed passages about a subject in instruction files, design documents and commit messages."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.messages import newest_messages
from git_knowledge.git.trees import every_node
from git_knowledge.lookup.relevance import rarities
from git_knowledge.model.captures import Capture
from git_knowledge.session.session import Session
from git_knowledge.store.terms import terms
from git_knowledge.text.plain import clean, is_ours, letters, one_line, shorten
from git_knowledge.text.prose.words import stem
from git_knowledge.text.secrets.redact import is_off_limits, redact

_MOST_COMMITS, _MOST_FILES, _MOST_CHARACTERS, _LONGEST_SOURCE = 5_000, 200, 2_000_000, 200_000
_MOST_READ, _LONGEST = 200, 500
ENOUGH = 0.6
_INSTRUCTIONS = re.compile(
    r"(?i)(?:^|/)(?:(?:claude|agents|gemini|copilot-instructions|contributing|hacking)(?:\.(?:md|rst|txt|adoc))?"
    r"|\.(?:cursor|windsurf|cline)rules|\.(?:claude|cursor)/rules/.+\.mdc?|[^/]+\.instructions\.md)$"
)
_DESIGN = re.compile(
    r"(?i)(?:^|[/_-])(?:adrs?|architecture|decisions?|designs?|internals?|rfcs?|technical|conventions|style|"
    r"develop(?:ers?|ment|ing)|contributing)(?:[/_-].*)?\.(?:md|rst|txt|adoc)$"
)
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)]) ")
_NOT_PROSE = re.compile(r"\s*(?:$|#{1,6} |```|~~~|[=-]{3,}\s*$|[\w-]+-[bB]y: )")


class Passage(NamedTuple):
    """Some lines of a file, or of a commit's message."""

    text: str
    path: str | None = None
    lines: tuple[int, int] | None = None
    commit: str | None = None
    date: str | None = None
    subject: str | None = None

    def to_json(self) -> dict[str, Any]:
        return {**self._asdict(), "reviewed": False}


class _Paragraph(NamedTuple):
    source: Passage
    start: int
    end: int
    #: After its heading or its commit's subject.
    searched: str


def passages(session: Session, text: str, shown: Sequence[Capture] = (), limit: int = 3) -> list[Passage]:
    """The best passages that hold most of the text's weight, one from each source, less what the captures quote."""
    weights = {stem(word): rarity for word, rarity in rarities(text).items()}
    if not weights or not session.head:
        return []
    messages = newest_messages(session.repo.git, session.head, _MOST_COMMITS)
    sources = [
        *_documents(session, session.head),
        *(Passage(message[:_LONGEST_SOURCE], commit=commit, date=day) for commit, day, message in messages),
    ]
    said = {letters(item.quote) for capture in shown for item in capture.evidence}
    said |= {letters(capture.statement) for capture in shown}
    found: dict[str | None, Passage] = {}
    for paragraph in _ranked(sources, weights):
        if (place := paragraph.source.path or paragraph.source.commit) in found:
            continue
        passage = _quoted(paragraph, weights)
        if not any(letters(passage.text) in other for other in said):
            said.add(letters(passage.text))
            found[place] = passage
            if len(found) == limit:
                break
    return list(found.values())


def _documents(session: Session, head: str) -> Iterator[Passage]:
    if session.repo.partial and not session.repo.root:
        # Reading them would go to the network.
        return
    paths = [path for path, (mode, _) in every_node(session.repo.git, head).items() if mode.startswith("100")]
    wanted = [*filter(_INSTRUCTIONS.search, paths), *filter(_DESIGN.search, paths)]
    files, room = session.files(), _MOST_CHARACTERS
    for path in [path for path in dict.fromkeys(wanted) if not is_off_limits(path)][:_MOST_FILES]:
        with suppress(KnowledgeError):
            text = files.read(path) or ""
            if len(text) <= min(room, _LONGEST_SOURCE):
                room -= len(text)
                yield Passage(text, path)


def _ranked(sources: list[Passage], weights: dict[str, float]) -> list[_Paragraph]:
    """Substrings pick the few paragraphs that are worth splitting into words."""
    needed = ENOUGH * sum(weights.values())
    holders: Counter[str] = Counter()
    likely = []
    for source in sources:
        lowered = source.text.lower()
        present = [word for word in weights if word in lowered]
        holders.update(present)
        if sum(weights[word] for word in present) >= needed:
            for paragraph in _paragraphs(source):
                lowered = paragraph.searched.lower()
                likely.append((sum(weights[word] for word in present if word in lowered), paragraph))
    scored = []
    for _, paragraph in sorted(likely, key=lambda pair: -pair[0])[:_MOST_READ]:
        words = [stem(word) for word in terms(paragraph.searched)]
        held = weights.keys() & words
        if sum(weights[word] for word in held) >= needed:
            score = sum(weights[word] * math.log(1 + len(sources) / (holders[word] + 1)) for word in held)
            # A line says little, and a page holds words by chance.
            scored.append((score / (1 + 0.15 * abs(math.log(len(words) / 50))), paragraph))
    return [paragraph for _, paragraph in sorted(scored, key=lambda pair: -pair[0])]


def _paragraphs(source: Passage) -> Iterator[_Paragraph]:
    lines = source.text.split("\n")
    heading, start = "", None
    for number, line in enumerate([*lines, ""]):
        is_break = _NOT_PROSE.match(line)
        if start is not None and (is_break or _ITEM.match(line)):
            text = " ".join(lines[start:number])
            if not is_ours(text):
                yield _Paragraph(source, start, number, f"{heading} {text[: 4 * _LONGEST]}")
            heading, start = lines[0] if source.commit else heading, None
        if source.path and line.startswith("#"):
            heading = line
        if start is None and not is_break:
            start = number


def _quoted(paragraph: _Paragraph, weights: dict[str, float]) -> Passage:
    """Redacts the whole source before cutting it, since what marks a secret may stand in another paragraph."""
    source = paragraph.source
    lines = redact("\n".join(clean(line).replace("\n", " ") for line in source.text.split("\n"))).split("\n")
    text = one_line(" ".join(lines[paragraph.start : paragraph.end]))
    if len(text) > _LONGEST:
        starts = [0, *(end.end() for end in re.finditer(r"[.!?] ", text[: 4 * _LONGEST]))]
        start = max(starts, key=lambda at: sum(word in text[at : at + _LONGEST].lower() for word in weights))
        text = shorten(text[start:], _LONGEST)
    if source.path:
        return Passage(text, redact(source.path), (paragraph.start + 1, paragraph.end))
    return source._replace(text=text, subject=shorten(one_line(lines[0]), 100))
