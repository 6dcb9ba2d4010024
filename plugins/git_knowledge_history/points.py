"""Tells whether two sentences make the same point, in the same words or in others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from math import fsum, log, sqrt
from typing import Generic, TypeVar

from git_knowledge.api import FUNCTION_WORDS, contradictions, is_variant, lazy_pattern, stem
from git_knowledge_history.cues import words_of

Owner = TypeVar("Owner")

_SAME_SENTENCE, _SAME_CHOICE = 0.55, 0.5
_FEWEST_SHARED, _FEWEST_IN_CHOICE = 4, 3
_MOST_COMPARED = 12
_REASON = lazy_pattern(r"\b(?:because|since|so|otherwise|as it|due to|to (?:avoid|prevent|work around|ensure))\b")
_INSTEAD = lazy_pattern(r"([\w-]+)[`()]*,? (?:instead of|rather than) (?:(?:an?|the|using) )*`?([\w-]+)")
_NEGATION = lazy_pattern(r"\b(?:never|not|no|cannot|avoid)\b|n['’]t\b")
_NUMBER = lazy_pattern(r"(?<![\w#/.-])\d[\d.]*(?<!\.)")
# A sentence with one of these words holds only there.
_SETTINGS = frozenset(
    {"staging", "production", "development", "windows", "linux", "macos", "freebsd", "android", "ios"}
)
# Two sentences that take different words from one of these rows are about different things.
_CONTRASTS = [
    frozenset(row.split())
    for row in (
        "client server",
        "request response",
        "read write",
        "before after",
        "first last",
        "enable disable",
        "enabled disabled",
        "true false",
        "minimum maximum",
        "above below",
        "sync async",
        "always never",
    )
]


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    word = word.removesuffix("'s")
    return "" if len(word) < 3 or word in FUNCTION_WORDS else stem(word)


def _stems(words: Iterable[str]) -> list[str]:
    return list(filter(None, map(_stem, words)))


class Point:
    """A sentence, and its rule: what it says before it gives a reason."""

    __slots__ = ("pairs", "rule", "text", "topic", "words")

    def __init__(self, text: str) -> None:
        self.text = text
        self.words = words_of(text)
        stems = _stems(self.words)
        self.topic, self.pairs = frozenset(stems), set(pairwise(stems))
        self.rule = next(filter(str.strip, _REASON.split(text.lower())), "")

    def differs_from(self, other: Point) -> bool:
        """Whether something in two like sentences sets their meanings apart. It errs toward yes."""
        if self.words == other.words:
            return False
        ours, theirs = set(self.words), set(other.words)
        if any(row & ours and row & theirs and row & ours != row & theirs for row in _CONTRASTS):
            return True
        if _SETTINGS & ours != _SETTINGS & theirs:
            return True
        numbers = [set(_NUMBER.findall(each.text)) for each in (self, other)]
        options = [{passed_over for _, passed_over in _INSTEAD.findall(each.text.lower())} for each in (self, other)]
        if any(one and another and one != another for one, another in (numbers, options)):
            return True
        if bool(_NEGATION.search(self.rule)) != bool(_NEGATION.search(other.rule)):
            return True
        return is_variant(self.text, other.text) or bool(contradictions([self.text], [other.text]))


class PointIndex(Generic[Owner]):
    """Points, indexed so that those like a given one are found without comparing them all."""

    def __init__(self, corpus: Iterable[Point]) -> None:
        """A word weighs the more, the fewer points of the corpus have it."""
        topics = [point.topic for point in corpus]
        self._counts = Counter(word for topic in topics for word in topic)
        # A small corpus says little of what is rare, so its words weigh nearly the same.
        self._rarest = log(len(topics) + 500)
        self._weights = {word: self._rarest - log(count) for word, count in self._counts.items()}
        self._items: list[tuple[Point, Owner]] = []
        self._places: defaultdict[object, list[int]] = defaultdict(list)

    def add(self, point: Point, owner: Owner) -> None:
        place = len(self._items)
        for key in (*point.pairs, *point.topic):
            self._places[key].append(place)
        self._items.append((point, owner))

    def like(self, point: Point, *, same_choice: bool = False) -> Iterator[tuple[Point, Owner]]:
        """The points that share most of its words. With `same_choice`, also "A instead of B" for another reason."""
        known = (word for word in point.topic if word in self._places)
        rare = sorted(known, key=lambda word: (self._counts[word], word))[:3]
        places = {place for key in (*point.pairs, *rare) for place in self._places.get(key, ())[:_MOST_COMPARED]}
        for place in sorted(places):
            other, owner = self._items[place]
            shared = len(point.topic & other.topic)
            if (shared >= _FEWEST_SHARED and self._likeness(point.topic, other.topic) >= _SAME_SENTENCE) or (
                same_choice and shared >= _FEWEST_IN_CHOICE and self._is_same_choice(point, other)
            ):
                yield other, owner

    def _is_same_choice(self, one: Point, other: Point) -> bool:
        if set(_INSTEAD.findall(one.rule)).isdisjoint(_INSTEAD.findall(other.rule)):
            return False
        return self._likeness(*(frozenset(_stems(words_of(each.rule))) for each in (one, other))) >= _SAME_CHOICE

    def _likeness(self, one: frozenset[str], other: frozenset[str]) -> float:
        shared = self._weight(one & other)
        return shared and shared / sqrt(self._weight(one) * self._weight(other))

    def _weight(self, words: frozenset[str]) -> float:
        return fsum([self._weights.get(word, self._rarest) for word in words])
