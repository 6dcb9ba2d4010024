"""Finds the changed lines that bear out what a commit message says, and where they are later."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from git_knowledge.api import Change, Commit, Evidence, Hunk, lazy_pattern
from git_knowledge_history.features import name_words
from git_knowledge_history.files import file_type

_NUMBER = lazy_pattern(r"[0-9][0-9]+")
_MOST_LINES = 15
_SURVIVING_SHARE = 0.8
_MOST_FILES, _MOST_HUNKS, _ENOUGH_PLACES = 20, 8, 12
# A message is usually about the product's code, even when a test or a document repeats more of its words.
_WEIGHT_OF_ROLE = {"code": 1.0, "config": 0.9, "test": 0.45}
_WEIGHT_OF_PROSE, _WEIGHT_OF_OTHERS = 0.4, 0.1


class ChangedLines:
    """The places that one commit changed, each with the words found there."""

    def __init__(self, commit: Commit) -> None:
        self._commit = commit

    def best_for(self, statement: str) -> tuple[Evidence | None, bool]:
        """The likeliest place, if the commit leaves any, and whether it shares a word with the statement."""
        own = _words_and_numbers(statement)
        words = own | name_words(self._commit.subject)
        best, best_rank, borne_out = None, 0.0, False
        for weight, path, lines, found in self._places:
            shared = len(words & found)
            # Dividing by the size keeps a long hunk from winning on length alone.
            rank = weight * (0.5 + shared) / (20 + len(found)) ** 0.3
            if rank > best_rank:
                best, best_rank, borne_out = (path, lines), rank, not own.isdisjoint(found)
        if best is None:
            return None, False
        return Evidence(commit=self._commit.id, path=best[0], lines=best[1], inferred=True), borne_out

    @cached_property
    def _places(self) -> list[tuple[float, str, tuple[int, int], frozenset[str]]]:
        changes = sorted((each for each in self._commit.changes if each.blob and each.patch), key=_weight, reverse=True)
        places: list[tuple[float, str, tuple[int, int], frozenset[str]]] = []
        for change in changes[:_MOST_FILES]:
            weight = _weight(change)
            if len(places) >= (_ENOUGH_PLACES if weight < 0.5 else 4 * _ENOUGH_PLACES):
                break
            for hunk in islice(change.hunks(), _MOST_HUNKS):
                for share, lines, text in _spans(hunk):
                    places.append((share * weight, change.path, lines, _words_and_numbers(text)))
        return places


def surviving_span(cited: Sequence[str], file: Sequence[str]) -> tuple[int, int] | None:
    """Where most of some lines still stand together in a file, if anywhere."""
    telling = {text for line in cited if len(text := line.strip()) > 3}
    found = [(number, text) for number, line in enumerate(file, 1) if (text := line.strip()) in telling]
    best: dict[str, int] = {}
    for index, (first, _) in enumerate(found):
        # Reversed, so that of equal lines the nearest is kept.
        nearby = reversed(found[index : index + 2 * len(cited)])
        together = {text: number for number, text in nearby if number < first + 2 * len(cited)}
        if len(together) > len(best):
            best = together
    if not best or len(best) < _SURVIVING_SHARE * len(telling):
        return None
    return min(best.values()), max(best.values())


def _words_and_numbers(text: str) -> frozenset[str]:
    return name_words(text).union(_NUMBER.findall(text))


def _weight(change: Change) -> float:
    known = file_type(change.path)
    return _WEIGHT_OF_ROLE.get(known.role, _WEIGHT_OF_PROSE) if known else _WEIGHT_OF_OTHERS


def _spans(hunk: Hunk) -> Iterator[tuple[float, tuple[int, int], str]]:
    """A hunk's added lines in short spans, each with a weight. For a pure deletion, the lines on either side."""
    added = [(number, text) for number, text in hunk.added() if text.strip()][: _MOST_LINES * _MOST_HUNKS]
    if not added:
        kept = sum(line[0] != "-" for line in hunk.lines)
        before = next((index for index, line in enumerate(hunk.lines) if line[0] != " "), 0)
        if kept:
            lines = (hunk.start + max(before - 2, 0), hunk.start + min(before + 1, kept - 1))
            yield 0.5, lines, " ".join(hunk.lines[: 4 * _MOST_LINES])
    while added:
        span = [(number, text) for number, text in added[:_MOST_LINES] if number < added[0][0] + _MOST_LINES]
        yield 1.0, (span[0][0], span[-1][0]), " ".join(text[:200] for _, text in span)
        del added[: len(span)]
