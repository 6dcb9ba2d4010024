"""Tells whether two statements say the same, contradict each other, or only look alike.

It errs toward "different": a missed duplicate costs a glance in review, but a false one loses knowledge.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Generic, TypeVar

from git_knowledge.store.ids import normalise

DUPLICATE, CONFLICT, SIMILAR = "duplicate", "conflict", "similar"
Owner = TypeVar("Owner")

_FILLER = frozenset(
    {"a", "an", "the", "is", "are", "be", "been", "it", "its", "this", "that", "these", "those", "we", "our", "you"}
    | {"please", "note", "do", "does", "of", "here", "also", "just", "then", "which", "always", "must", "should"}
)
_MOST_COMPARED = 25
_NEGATION = "not"
_NEGATIONS = frozenset(
    {"never", "no", "dont", "doesnt", "cannot", "cant", "wont", "isnt", "arent", "mustnt", "shouldnt", "avoid"}
    | {"without", "not", "nor", "neither"}
)
_SYNONYMS = {"since": "because", **dict.fromkeys(_NEGATIONS, _NEGATION)}
_OPPOSITES = (
    *({"before", "after"}, {"first", "last"}, {"enable", "disable"}, {"enabled", "disabled"}, {"true", "false"}),
    *({"on", "off"}, {"allow", "forbid"}, {"include", "exclude"}, {"safe", "unsafe"}, {"required", "optional"}),
    *({"sync", "async"}, {"above", "below"}, {"more", "less"}, {"keep", "remove"}, {"tab", "space"}),
)
# Adding any of these changes when a statement holds.
_QUALIFIERS = frozenset({"only", "unless", "except", "if", "when", "on", "in", "for", "until", "but", "or", "may"})
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"
_UNSPACED_NEGATIONS = frozenset("不没勿别禁非无")


class Shape:
    """The words of a statement that carry its meaning, in order."""

    def __init__(self, statement: str) -> None:
        spaced = statement if statement.isascii() else re.sub(f"({_UNSPACED})", r" \1 ", statement)
        words = (word.strip("()[]*_") for word in normalise(spaced).split())
        self.words = [_stem(word) for word in words if word not in _FILLER and word not in ("", "-", "—", "–")]
        self.topic = frozenset(self.words) - {_NEGATION}
        self.negations = self.words.count(_NEGATION)
        #: Without the reason.
        self.rule = self.words[: self.words.index("because")] if "because" in self.words else self.words


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if word in _UNSPACED_NEGATIONS:
        return _NEGATION
    plural = word.isalpha() and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "ps"))
    return _SYNONYMS.get(word) or (word[:-1] if plural else word)


def relation(one: Shape, other: Shape) -> str | None:
    if one.words == other.words:
        return DUPLICATE if one.words else None
    if abs(len(one.rule) - len(other.rule)) == 1 and _only_negated(*sorted((one.rule, other.rule), key=len)):
        return CONFLICT
    shared = len(one.topic & other.topic)
    overlap = shared / max(len(one.topic) + len(other.topic) - shared, 1)
    if overlap < 0.5:
        return None
    if _contradict(one, other, overlap):
        return CONFLICT
    return DUPLICATE if _only_padded(*sorted((one.words, other.words), key=len)) else SIMILAR


def _only_negated(short: list[str], long: list[str]) -> bool:
    """Opposite rules nearly always give different reasons, and so share few of their words."""
    if len(short) < 2 or _NEGATION not in long:
        return False
    place = long.index(_NEGATION)
    return short == [*long[:place], *long[place + 1 :]]


def _contradict(one: Shape, other: Shape, overlap: float) -> bool:
    ours, theirs = one.topic - other.topic, other.topic - one.topic
    if overlap >= 0.6 and one.negations % 2 != other.negations % 2:
        return True
    if any(pair & ours and pair & theirs for pair in _OPPOSITES):
        return True
    if ours and theirs:
        return all(word[0].isdigit() for word in ours | theirs)
    # The same words, with the negation on different ones: "use A, never B" and "use B, never A".
    return not ours and not theirs and _negated(one.words) != _negated(other.words)


def _negated(words: list[str]) -> set[tuple[str, ...]]:
    return {tuple(words[place + 1 : place + 3]) for place, word in enumerate(words) if word == _NEGATION}


def _only_padded(short: list[str], long: list[str]) -> bool:
    """Whether the long one is the short one with a few plain words put in."""
    extra, matched = [], 0
    for word in long:
        if matched < len(short) and word == short[matched]:
            matched += 1
        else:
            extra.append(word)
    harmless = all(
        word.isascii() and word.isalpha() and word != _NEGATION and word not in _QUALIFIERS for word in extra
    )
    return matched == len(short) and harmless and len(extra) <= 0.15 * len(long)


class ShapeIndex(Generic[Owner]):
    """Statements in memory, indexed so that those like a given one are found without comparing them all."""

    def __init__(self) -> None:
        self._items: list[tuple[Shape, Owner]] = []
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, shape: Shape, owner: Owner) -> None:
        for word in shape.topic:
            self._by_word[word].append(len(self._items))
        self._items.append((shape, owner))

    def related(self, shape: Shape) -> Iterator[tuple[str, Owner]]:
        known = (word for word in shape.topic if word in self._by_word)
        rarest = sorted(known, key=lambda word: (len(self._by_word[word]), word))[:4]
        # Statements made from one template share nearly every word, and comparing each with all would be quadratic.
        for place in sorted({place for word in rarest for place in self._by_word[word][-_MOST_COMPARED:]}):
            other, owner = self._items[place]
            if found := relation(shape, other):
                yield found, owner


def contradictions(statements: Sequence[str], others: Sequence[str]) -> list[tuple[int, int]]:
    """The place of each statement that seems to contradict one of the others, with that one's place."""
    index: ShapeIndex[int] = ShapeIndex()
    for place, other in enumerate(others):
        index.add(Shape(other), place)
    related = ((place, *pair) for place, text in enumerate(statements) for pair in index.related(Shape(text)))
    return [(place, other) for place, how, other in related if how == CONFLICT]
