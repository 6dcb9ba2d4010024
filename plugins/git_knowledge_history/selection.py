"""Chooses the sentences of a passage that make its point."""

from __future__ import annotations

import re
import string
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from math import inf

from git_knowledge.api import lazy_pattern, sentences, standing_alone
from git_knowledge_history.cues import Sentence, analyse
from git_knowledge_history.markup import plain
from git_knowledge_history.paragraphs import GLANCE

_MOST_SENTENCES, _BRIEF_LEAD = 5, 80
# A sentence is worth having unless it mostly narrates. Every other group of cues adds a little.
_SENTENCE_WORTH, _CUE_WORTH = 0.3, 0.15
_NARRATION = {
    "this_change": -0.7,
    "change_verb": -0.5,
    "test_step": -0.7,
    "personal": -0.5,
    "tidying": -0.3,
    "todo": -0.2,
}
_NEUTRAL = dict.fromkeys(
    ("generic", "copula", "example", "now", "we", "reader", "past", "interface", "step_verb", "test_talk"), 0.0
)
_WORTH = _NARRATION | _NEUTRAL
_POINTERS = (
    r"(?:this )?(?:see|cf|refs?|fix(?:e[sd])?|clos(?:es|ed)|resolves?|related|follow[- ]?up|reported|context|source"
    r"|part of|issue|more info|for more|for details|discussion|cc|updates)\b\S* "
    r"(?:\S+ ){0,4}\S*(?:#\d|https?:|[a-z]-\d+\b)\S*(?: \S+){0,6}$",
    r"see (?:also )?\S+(?: \S+){0,5}$",
    r"(?:<?https?://\S+(?: |$)){1,4}$",
    r"thanks?\b(?! to (?:the|this))|pull request courtesy|cherry.picked from|squashed from|this reverts commit",
    r"[^,]{0,40}\b(?:based on|inspired by) (?:the )?(?:\w+ )?work (?:by|of) |credits? (?:to|goes)|\[[\w/]*#\d+\]\.?$",
    r"(?:verified|tested) (?:on|with|by|locally|manually|against|that)\b|i (?:have )?(?:tested|verified)\b",
    r"[\w:.]+ = [\[{]",
)
_POINTER = lazy_pattern(rf"\(?(?:{'|'.join(_POINTERS)})", re.IGNORECASE)
_LETTERS = string.ascii_letters.encode()
_OPENING_LINK = lazy_pattern(r"^https?://\S+ (?=[A-Z])")
_REFERS_BACK = lazy_pattern(
    r"(?:(?:However|But|So|And|Also|Unfortunately),? )?"
    r"(?:[Tt]h(?:is|at|ese|ose|ey|eir)|[Ii]ts?(?! is (?:\w+ ){1,2}(?:to|that)\b)|Such|Both|Otherwise|Instead(?! of)"
    r"|Doing|Without (?:it|this|that)|The (?:latter|former|same)|Therefore|Thus|Hence|As a result|In (?:that|this) case"
    r"|Because of (?:this|that)|For (?:example|instance)|To (?:fix|avoid|prevent|address|solve) (?:this|that|it))\b"
)


@dataclass(slots=True)
class Selection:
    """Consecutive sentences of a passage."""

    sentences: list[Sentence]
    #: The sentence before them in the passage, if any.
    before: str = ""
    #: False for a further point of a long passage.
    is_main: bool = True
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.text = " ".join(self.texts)

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]


def refers_back(text: str) -> bool:
    """Whether a sentence leans on what was said before it."""
    return bool(_REFERS_BACK.match(text))


# The same comment often comes by again, in a later commit or another file.
@lru_cache(maxsize=512)
def split(text: str, *, opens_list: bool, opens_code: bool) -> Sequence[Sentence]:
    """A passage's sentences, less those that only point elsewhere or introduce a block of code."""
    text = _OPENING_LINK.sub("", plain(text))
    found = [sentence for sentence in sentences(text) if _says_something(sentence)]
    if len(found) > 1 and found[-1].endswith(":") and len(found[-1]) < _BRIEF_LEAD:
        found.pop()
    elif found and not (opens_list and found[-1].endswith(":")):
        found[-1] = standing_alone(found[-1], before_code=opens_code)
    return [analyse(sentence) for sentence in found if sentence]


def _says_something(sentence: str) -> bool:
    """Whether a sentence has content, unlike figures, a credit, a test report, code or a mere pointer."""
    if len(sentence) < 250 and _POINTER.match(sentence):
        return False
    return not sentence.isascii() or 2 * len(sentence.encode().translate(None, _LETTERS)) < len(sentence)


def selections(found: Sequence[Sentence], before: str = "", *, is_main: bool = True) -> list[Selection]:
    """The best run of sentences. If a passage is too long to take in at a glance, also the best of what is left."""
    if len(found) <= 1:
        return [Selection(list(found), before, is_main)] if found else []
    first, end = _best_run(found)
    chosen = [Selection(list(found[first:end]), found[first - 1].text if first else before, is_main)]
    if sum(len(sentence.text) for sentence in found) > GLANCE:
        chosen += selections(found[:first], before, is_main=False)
        chosen += selections(found[end:], found[end - 1].text, is_main=False)
    return chosen


def _best_run(found: Sequence[Sentence]) -> tuple[int, int]:
    worths = [_worth(sentence) for sentence in found]
    best, best_total = (0, 1), -inf
    for first, opening in enumerate(found):
        total = -1.0 if first and refers_back(opening.text) else 0.0
        length = 0
        for last in range(first, min(len(found), first + _MOST_SENTENCES)):
            length += len(found[last].text)
            if length > GLANCE and last > first:
                break
            total += worths[last]
            if total > best_total:
                best, best_total = (first, last + 1), total
    return best


def _worth(sentence: Sentence) -> float:
    return _SENTENCE_WORTH + sum(_WORTH.get(cue, _CUE_WORTH) for cue in sorted(set(sentence.cues)))
