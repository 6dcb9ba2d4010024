"""Tells whether two statements say the same, contradict each other, or only look alike.

It errs toward "different": a missed duplicate costs a glance in review, but a false one loses knowledge.
"""

from __future__ import annotations

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, Generic, TypeVar

from git_knowledge.text.keys import normalise
from git_knowledge.text.plain import clean
from git_knowledge.text.prose.sentences import sentences

DUPLICATE, CONFLICT, SIMILAR = "duplicate", "conflict", "similar"
Owner = TypeVar("Owner")

_FILLER = frozenset(
    {"a", "an", "the", "is", "are", "be", "been", "it", "its", "this", "that", "these", "those", "we", "our", "you"}
    | {"please", "note", "do", "does", "of", "here", "also", "just", "then", "which", "always", "must", "should"}
)
#: For each rare word. Statements made from one template share nearly every word, and comparing all would be quadratic.
MOST_COMPARED = 25
_NEGATION = "not"
_UNSAID = _FILLER | {"", "-", "—", "–"}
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
# The only other spellings that leave a statement the same.
_SPELLINGS = {
    **dict.fromkeys(("dont", "doesnt"), _NEGATION),
    **{f"{verb}nt": f"{verb} not" for verb in ("is", "are", "must", "should")},
    "cannot": "can not",
    "cant": "can not",
    "wont": "will not",
    "since": "because",
    "—": "-",
    "–": "-",
}
_IDLE = r"(?i:^note(?: that|:) |\bplease\b,? |\bdo(?:es)? (?=not\b))|\*\*(?=\w)|(?<=[\w.:`])\*\*"
# "Never retry" is "do not retry", but "is never empty" says more than "is not empty".
_OPENING_NEVER = r"(?i)(?:^|(?<=[,;:.] ))never\b"
# "A" may be a name, as in "plan A", and "a few" is not "few".
_ARTICLE = r"(?:^(?:An?|The)|(?<!\S)(?:an?|[Tt]he)) (?!few\b|little\b)"
_MOST_REPLACED = 2
_BITS = [1 << place for place in range(256)]
_UNSPACED = "[\u3040-\u30ff\u3400-\u9fff]"
_UNSPACED_NEGATIONS = frozenset("不没勿别禁非无")


class Shape:
    """The words of a statement, in order: roughly, to find what is like it, and exactly, to find what is the same."""

    def __init__(self, statement: str) -> None:
        self._statement = statement = clean(statement)
        spaced = statement if statement.isascii() else re.sub(f"({_UNSPACED})", r" \1 ", statement)
        self.words = tuple(filter(None, map(_stem, normalise(spaced).split())))
        #: Each word once. A set takes eight times the memory, and a long range holds thousands of shapes.
        self.topic = tuple({*self.words} - {_NEGATION})
        self.negations = self.words.count(_NEGATION)
        #: How many words come before the reason.
        self.rule_length = self.words.index("because") if "because" in self.words else len(self.words)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A shape that comes from a worker shares its words with all the others, as one made here does."""
        for name, value in state.items():
            setattr(self, name, tuple(map(sys.intern, value)) if isinstance(value, tuple) else value)

    @cached_property
    def exact(self) -> list[tuple[str, bool]]:
        """Every word but the articles, each with whether "a" or "an" came before it."""
        plain = re.sub(_IDLE, "", " ".join(self._statement.split()))
        plain = re.sub(_OPENING_NEVER, _NEGATION, plain)
        marked = re.sub(_ARTICLE, lambda article: "\0" if article[0][0] in "Aa" else "", plain)
        words = ((word.lstrip("\0"), word[0] == "\0") for word in normalise(marked).split())
        return [(part, is_any) for word, is_any in words for part in _SPELLINGS.get(word, word).split()]

    def says(self, other: Shape) -> bool:
        """Whether both have the same words in the same order. "An upload" is the same as "uploads"."""
        return len(self.exact) == len(other.exact) > 0 and all(
            ours == theirs or (ours_is_any and theirs == f"{ours}s") or (theirs_is_any and ours == f"{theirs}s")
            for (ours, ours_is_any), (theirs, theirs_is_any) in zip(self.exact, other.exact, strict=True)
        )


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    """The rough form of a word, or "" for one that says nothing."""
    word = word.strip("()[]*_")
    if word in _UNSAID:
        return ""
    if word in _UNSPACED_NEGATIONS:
        return _NEGATION
    plural = word.isalpha() and len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "ps"))
    return _SYNONYMS.get(word) or (word[:-1] if plural else word)


def relation(one: Shape, other: Shape) -> str | None:
    if one.words == other.words:
        return DUPLICATE if one.says(other) else SIMILAR if one.words else None
    if abs(one.rule_length - other.rule_length) == 1 and _only_negated(one, other):
        return CONFLICT
    shared = len(_topic_set(one).intersection(other.topic))
    overlap = shared / max(len(one.topic) + len(other.topic) - shared, 1)
    if overlap < 0.5:
        return None
    if one.says(other):
        return DUPLICATE
    return CONFLICT if _contradict(one, other, overlap) else SIMILAR


# One shape is compared with many in a row.
@lru_cache(maxsize=1)
def _topic_set(shape: Shape) -> frozenset[str]:
    return frozenset(shape.topic)


def is_duplicate(one: str, other: str) -> bool:
    """Whether two statements differ only in case, punctuation, articles and contractions. The gate goes by this."""
    return Shape(one).says(Shape(other))


def is_variant(one: str, other: str) -> bool:
    """Whether a sentence of one text is a sentence of the other with words added, dropped, moved or exchanged.

    A check for paraphrases would take the two for the same, although those words are the point.
    """
    ours, theirs = _shapes(one), _shapes(other)
    only_ours = [shape for shape in ours if not any(map(shape.says, theirs))]
    only_theirs = [shape for shape in theirs if not any(map(shape.says, ours))]
    return any(_nearly_same(first, second) for first in only_ours for second in only_theirs)


# One passage is often compared with several.
@lru_cache(maxsize=64)
def _shapes(text: str) -> Sequence[Shape]:
    return [Shape(sentence) for sentence in sentences(text)]


def _nearly_same(one: Shape, other: Shape) -> bool:
    ours, theirs = (Counter([word for word, _ in shape.exact]) for shape in (one, other))
    shared = sum(min(ours[word], theirs[word]) for word in ours.keys() & theirs.keys())
    fewer, more = sorted((len(one.exact) - shared, len(other.exact) - shared))
    return shared > more and (not fewer or more <= _MOST_REPLACED)


def _only_negated(one: Shape, other: Shape) -> bool:
    """Opposite rules nearly always give different reasons, and so share few of their words."""
    short, long = sorted((one.words[: one.rule_length], other.words[: other.rule_length]), key=len)
    if len(short) < 2 or _NEGATION not in long:
        return False
    place = long.index(_NEGATION)
    return short == long[:place] + long[place + 1 :]


def _contradict(one: Shape, other: Shape, overlap: float) -> bool:
    ours, theirs = {*one.topic} - {*other.topic}, {*other.topic} - {*one.topic}
    if overlap >= 0.6 and one.negations % 2 != other.negations % 2:
        return True
    if any(pair & ours and pair & theirs for pair in _OPPOSITES):
        return True
    if ours and theirs:
        return all(word[0].isdigit() for word in ours | theirs)
    # The same words, with the negation on different ones: "use A, never B" and "use B, never A".
    return not ours and not theirs and _negated(one.words) != _negated(other.words)


def _negated(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    return {words[place + 1 : place + 3] for place, word in enumerate(words) if word == _NEGATION}


def rarest(counts: Mapping[str, int]) -> list[str]:
    """The words of a statement by which to look for its like, given how many other statements have each."""
    return sorted(sorted(filter(counts.get, counts)), key=counts.__getitem__)[:4]


class ShapeIndex(Generic[Owner]):
    """Statements in memory, indexed so that those like a given one are found without comparing them all."""

    def __init__(self) -> None:
        #: Each with its bits, the size of its topic and the length of its rule, which rule most of them out.
        self._items: list[tuple[Shape, Owner, int, int, int]] = []
        self._by_word: defaultdict[str, list[int]] = defaultdict(list)

    def add(self, shape: Shape, owner: Owner) -> None:
        place = len(self._items)
        for word in shape.topic:
            self._by_word[word].append(place)
        self._items.append((shape, owner, _bits(shape), len(shape.topic), shape.rule_length))

    def related(self, shape: Shape) -> Iterator[tuple[str, Owner]]:
        words = rarest({word: len(places) for word in shape.topic if (places := self._by_word.get(word))})
        if not words:
            return
        bits, size, rule_length = _bits(shape), len(shape.topic), shape.rule_length
        for place in sorted({place for word in words for place in self._by_word[word][-MOST_COMPARED:]}):
            other, owner, its_bits, its_size, its_rule_length = self._items[place]
            # Each bit that only one has is a word that only it has. If they share half, a third at most are such.
            may_share_half = 3 * (bits ^ its_bits).bit_count() <= size + its_size
            if (may_share_half or abs(rule_length - its_rule_length) == 1) and (found := relation(shape, other)):
                yield found, owner


def _bits(shape: Shape) -> int:
    """A bit for each word, which words may share. It holds only in this process, as hashes do."""
    return sum({_BITS[hash(word) & 255] for word in shape.topic})


def contradictions(statements: Sequence[str], others: Sequence[str]) -> list[tuple[int, int]]:
    """The place of each statement that seems to contradict one of the others, with that one's place."""
    index: ShapeIndex[int] = ShapeIndex()
    for place, other in enumerate(others):
        index.add(Shape(other), place)
    related = ((place, *pair) for place, text in enumerate(statements) for pair in index.related(Shape(text)))
    return [(place, other) for place, how, other in related if how == CONFLICT]
