"""Finds the words that say what a text is about."""

from __future__ import annotations

import re
from functools import lru_cache

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.prose.words import FUNCTION_WORDS, word_set

_LONGEST, _MOST = 30, 5
_URL = lazy_pattern(r"https?://\S+|\[redacted[^\]]{0,40}\]", re.IGNORECASE)
_WORD = lazy_pattern(r"([^\W\d_]\w*+(?>(?:['-]\w++)*))")
_HUMP = lazy_pattern(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_PART = lazy_pattern(r"[^\W_]+")
_DETERMINERS = word_set("the a an its their our every each any this that no of per on in")
_VAGUE = word_set("""
    able actual add allow avoid bad based become better big break call case cause change check code come common correct
    current default different end ensure exist expect fail fine first fix follow get give go good happen hold issue keep
    know large last late later leave long look lot made make matter mean move need new next note old part pass place
    point possible prefer present prevent problem put read real reason require rest result return right run safe second
    see seen set side simple single small specific start stay stop sure take tell thing time true false try turn use
    value want due note special various certain particular following given example
    explicit simply likely really unless least way whole work write written wrong
""")


# A statement is asked about twice, for its title and for its tags.
@lru_cache(maxsize=2_000)
def keywords(text: str) -> tuple[str, ...]:
    """The text's five most telling words as it spells them, the likeliest names and nouns first."""
    text = text[:1000].replace("’", "'")
    if "://" in text or "[" in text:
        text = _URL.sub(" ", text)
    points: dict[str, int] = {}
    spellings: dict[str, str] = {}
    previous = ""
    pieces = _WORD.split(text)
    for gap, (word, lowered, key, worth, is_name) in zip(pieces[::2], map(_read_word, pieces[1::2]), strict=False):
        if key:
            if not is_name:
                is_name = gap[-1:] == "`" or (word[0].isupper() and (previous[-1:] + gap)[-2:][:1].isalpha())
            points[key] = points.get(key, 0) + worth + 2 * is_name + (previous in _DETERMINERS)
            spellings.setdefault(key, word)
        previous = lowered
    return tuple(spellings[key] for key in sorted(points, key=points.__getitem__, reverse=True)[:_MOST])


@lru_cache(maxsize=20_000)
def _read_word(spelled: str) -> tuple[str, str, str, int, bool]:
    """A word, its lower case, its singular ("" unless it is telling), its worth, and whether it is spelt as a name."""
    word = spelled.removesuffix("'s")
    lowered = word.lower()
    key = lowered.removesuffix("s") if len(word) <= _LONGEST and is_telling(lowered) else ""
    looks_like_verb = lowered.endswith(("ed", "ly", "ing"))
    return word, lowered, key, 0 if looks_like_verb else 2, "_" in word or not word[1:].islower()


@lru_cache(maxsize=20_000)
def is_telling(word: str) -> bool:
    """Whether a lowercase word names a topic, unlike "the", "thing" or "using"."""
    if len(word) < 3 or word in FUNCTION_WORDS:
        return False
    stems = (word, word.removesuffix("ing") + "e", *map(word.removesuffix, ("s", "es", "d", "ed", "ing", "ly")))
    return _VAGUE.isdisjoint(stems)


def hyphenated(name: str) -> str:
    """`parseHeader` and `parse_header` as "parse-header", but `GitHub` and `macOS` in one piece."""
    is_brand = len(name) <= (10 if name[:1].isupper() else 5)
    return "-".join(_PART.findall((name if is_brand else _HUMP.sub("-", name)).lower()))
