"""A passage on its way to a proposal: its chosen sentences, its features and its score."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cache
from itertools import chain
from math import fsum, inf, log, sqrt

from git_knowledge.api import is_forbidden, is_variant, lazy_pattern
from git_knowledge_history.cues import single_word_cues
from git_knowledge_history.features import THEMES, Features, describe, describe_sort, topic_words
from git_knowledge_history.paragraphs import GLANCE
from git_knowledge_history.passages import ProsePassage
from git_knowledge_history.ranker import Model
from git_knowledge_history.selection import Selection, selections, split

LOW_SCORE = "low score"
#: The default floor: log odds below which a passage cannot come near the default threshold.
HOPELESS = -1.5
_SHORTEST, _LONGEST = 28, 700
# With this offset, the quick estimate sets aside about two passages in five, and hardly any that would be proposed.
_ESTIMATE_OFFSET = -6.65
_LICENCE_SIGNS = ("icen", "opyright", "arrant", "ARRANT", "free software", "hereby", "Redistribution")
_LICENCE = (
    r"Copyright (?:\(|©|\d)|SPDX-|[Ll]icensed (?:under|to)|WARRANT|[Ww]arrant(?:y|ies)|(?:the|this|Public) Licen[sc]e"
    r"|free software|Permission is hereby|copyright notice|Redistribution"
)
_CODE = lazy_pattern(r"[{}]$|\) ?[{;]|\) ?(?:=>|->|#=>)| [=!]= .{0,80} [=!]= |^[\w.\[\]]+ [:+]?= ")
_NOTHING = Selection([])


@dataclass(slots=True, eq=False)
class ScoredPassage:
    passage: ProsePassage
    selection: Selection = field(default_factory=lambda: _NOTHING)
    topic: frozenset[str] = frozenset()
    features: Features = field(default_factory=dict)
    #: The log odds that it is knowledge, judged alone.
    log_odds: float = -inf
    #: The features and the probability that it has among the other passages of its commit.
    rank_features: Features = field(default_factory=dict)
    score: float = 0.0
    #: For `bootstrap`, the log odds that it gains or loses among the passages of a whole tree.
    reach: Features = field(default_factory=dict)
    #: Why it is not proposed, else "".
    dropped: str = ""
    #: Passages of the same commit that make the same point.
    echoes: list[ScoredPassage] = field(default_factory=list)


class Scorer:
    """Weighs passages by a model, and drops those whose log odds are below the floor."""

    def __init__(self, model: Model, floor: float = HOPELESS) -> None:
        self.model, self.floor = model, floor
        self._worth_of_word = cache(self._worth)

    def __reduce__(self) -> tuple[object, ...]:
        """A worker's copy starts without the cache."""
        return Scorer, (self.model, self.floor)

    def weigh(self, passage: ProsePassage, setting: Features) -> list[ScoredPassage]:
        """The point, or the points, that a passage makes. `setting` holds the features from outside it."""
        text = passage.text
        if len(text) < _SHORTEST or (text.count(" ") < 4 and text.isascii()):
            return [ScoredPassage(passage, dropped="no statement")]
        setting = describe_sort(passage) | setting
        if self._estimate(text, setting) < self.floor:
            return [ScoredPassage(passage, features=setting, dropped=LOW_SCORE)]
        if reason := _reason_to_ignore(passage):
            return [ScoredPassage(passage, dropped=reason)]
        found = split(text, opens_list=bool(passage.listings), opens_code=passage.opens_code)
        weighed = [self.weigh_part(passage, each, setting) for each in selections(found)]
        return weighed or [ScoredPassage(passage, dropped="no statement")]

    def weigh_part(self, passage: ProsePassage, selection: Selection, setting: Features) -> ScoredPassage:
        if not _SHORTEST <= len(selection.text) <= _LONGEST:
            return ScoredPassage(passage, selection, dropped="no statement")
        topic = topic_words(chain.from_iterable(sentence.words for sentence in selection.sentences))
        features = describe(passage, selection, topic) | setting
        log_odds = self.model.log_odds(features)
        dropped = LOW_SCORE if log_odds < self.floor else ""
        return ScoredPassage(passage, selection, topic, features, log_odds, dropped=dropped)

    def _estimate(self, text: str, setting: Features) -> float:
        """A generous guess at the log odds, from length and single words, in a tenth of the time."""
        words = single_word_cues().keys() & text.lower().replace(",", " ").replace(".", " ").split()
        length = 1.2 * log(min(len(text), GLANCE))
        return _ESTIMATE_OFFSET + length + fsum(map(self._worth_of_word, words)) + self.model.total(setting)

    def _worth(self, word: str) -> float:
        weight, groups = self.model.weights.get, single_word_cues()[word]
        return max(0.0, *(weight(f"cue.{group}", 0.0) + weight(f"theme.{THEMES.get(group)}", 0.0) for group in groups))


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    """How far two sets of topic words agree, from 0 to nearly 1."""
    return len(first & second) / sqrt((len(first) + 1) * (len(second) + 1))


def are_variants(one: ScoredPassage, other: ScoredPassage) -> bool:
    """Whether they differ in a few telling words. A message that words its own commit's comment anew does not count."""
    return bool(one.passage.path) == bool(other.passage.path) and is_variant(one.selection.text, other.selection.text)


def _reason_to_ignore(passage: ProsePassage) -> str:
    text = passage.text
    if passage.is_item and any(is_forbidden(text, under=lead) for lead in (passage.heading, passage.lead)):
        return "in a list of what not to do"
    if any(map(text.__contains__, _LICENCE_SIGNS)) and re.search(_LICENCE, text):
        return "licence"
    if "\ufffd" in text:
        return "unknown encoding"
    return "code" if text[-1] not in ".:" and "`" not in text and _CODE.search(text) else ""
