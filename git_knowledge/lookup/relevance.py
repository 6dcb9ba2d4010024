"""Weighs the words of a question, and tells an answer from a text that shares some of them by chance."""

from __future__ import annotations

import math
import os
from functools import cache
from typing import NamedTuple

from git_knowledge.store.index import Index
from git_knowledge.store.terms import terms
from git_knowledge.store.word_search import is_common, prominences, searchable_count, unranked
from git_knowledge.text.prose.words import FUNCTION_WORDS, stem

GRAMMAR = frozenset(word.replace("'", "") for word in FUNCTION_WORDS) | {"whats", "im"}
#: The rarity of any word that common_words.txt does not list.
UNLISTED = 7.5
MOST_WORDS = 50
# These were chosen with contrib/eval/search.py.
_CHANCE, _GROWTH = 0.55, 0.7
_MOST_OF_IT = 0.65


class Match(NamedTuple):
    id: str
    score: float
    #: Above 1, it holds more of the question than chance would give in a record of this size.
    strength: float


def rarities(text: str) -> dict[str, float]:
    """The text's words but for grammar, each with how rare it is in software projects at large.

    A small record cannot tell that "remove" says less than "socket", so that comes from a list.
    """
    words = {stem(word): word for word in terms(text, query=True) if word not in GRAMMAR}
    return {word: _listed().get(key, UNLISTED) for key, word in list(words.items())[:MOST_WORDS]}


@cache
def _listed() -> dict[str, float]:
    """Each line is a rarity and its words. contrib/eval/common_words.py writes the file."""
    with open(os.path.join(os.path.dirname(__file__), "common_words.txt"), encoding="utf-8") as file:
        return {stem(word): float(rarity) for rarity, *words in map(str.split, file) for word in words}


def unheld(index: Index, text: str) -> list[str]:
    """The words of the text that no capture holds, nor any word that starts so."""
    return [word for word in rarities(text) if not _expression(index, word)]


def _expression(index: Index, word: str) -> str:
    forms = [f'"{word}"', f'"{word}"*'] if len(word) > 3 else [f'"{word}"']
    return next((form for form in forms if unranked(index, form, 1)), "")


def matches(index: Index, text: str) -> list[Match]:
    """The captures that hold some of the words, the best first: BM25, with each word weighed by its rarity."""
    size, asked = searchable_count(index), 0.0
    sums: dict[str, tuple[float, float]] = {}
    for word, rarity in rarities(text).items():
        expression = _expression(index, word)
        if expression and is_common(index, expression):
            continue
        asked += rarity
        holders = prominences(index, expression, size) if expression else {}
        # From 1, if one capture holds the word, down towards 0. A project's own name is rare only elsewhere.
        rarity_here = math.log((size + 10) / (len(holders) + 0.5)) / math.log((size + 10) / 1.5)
        for capture, prominence in holders.items():
            score, held = sums.get(capture, (0, 0))
            sums[capture] = (score + rarity * prominence * rarity_here, held + rarity)
    # A longer question and a larger record both give more chances to share a word.
    chance = _CHANCE * math.sqrt(asked) * math.log(size + 10) ** _GROWTH
    found = [
        Match(capture, score, max(score / chance, held / asked / _MOST_OF_IT))
        for capture, (score, held) in sums.items()
    ]
    return sorted(found, key=lambda match: (-match.score, match.id))
