"""Weighs whole files for `bootstrap`. Each is weighed alone, so several processes can share the work."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from math import fsum
from typing import NamedTuple

from git_knowledge.api import Skip, decode_text, lazy_pattern
from git_knowledge_history.bootstrap_weights import reach
from git_knowledge_history.candidates import ScoredPassage, Scorer
from git_knowledge_history.files import FileType, file_type, is_generated, is_minified
from git_knowledge_history.marks import Mark, mark_in
from git_knowledge_history.novelty import holds
from git_knowledge_history.passages import LineRun, ProsePassage, file_passages

_RETIRED = lazy_pattern(r"\bstatus\W{1,20}(?:superseded|deprecated|rejected|withdrawn|obsolete)", re.IGNORECASE)


class FileToWeigh(NamedTuple):
    path: str
    content: bytes | None
    #: What it held before the date of `--since`. Passages that were there already are left out.
    earlier: bytes
    #: How many recent commits changed it.
    changes: int
    #: The odds below which the shortlist takes no more.
    least: float


def weigh_files(
    scorer: Scorer, files: Iterable[FileToWeigh]
) -> Iterator[ScoredPassage | tuple[Mark, ProsePassage] | Skip]:
    for file in files:
        old_text = decode_text(file.earlier)
        for found in _passages(file.path, file.content):
            if isinstance(found, Skip):
                yield found
            elif old_text and holds(old_text, found.text):
                continue
            elif mark := mark_in(found):
                yield mark, found
            else:
                for candidate in (each for each in scorer.weigh(found, {}) if not each.dropped):
                    candidate.reach = reach(candidate, file.changes)
                    if reached_odds(candidate) >= file.least:
                        yield candidate


def reached_odds(candidate: ScoredPassage) -> float:
    return candidate.log_odds + fsum(candidate.reach.values())


def _passages(path: str, content: bytes | None) -> Iterator[ProsePassage | Skip]:
    if content is None:
        yield Skip(reason="missing", source=path)
    elif b"\0" in content[:8000]:
        yield Skip(reason="binary", source=path)
    elif is_minified(text := decode_text(content)):
        yield Skip(reason="minified", source=path)
    elif (known := file_type(path)) and not is_generated(text) and not _is_retired(known, text):
        yield from file_passages(LineRun(path, known, text.replace("\r\n", "\n").split("\n")))


def _is_retired(known: FileType, text: str) -> bool:
    """Whether a decision record says that it no longer holds."""
    return known.role == "decision" and bool(_RETIRED.search(text[:2000]))
