"""Describes a passage's chosen sentences as named numbers, for the ranker."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain
from math import log

from git_knowledge.api import FUNCTION_WORDS, Commit, lazy_pattern
from git_knowledge_history.cues import words_of
from git_knowledge_history.passages import ProsePassage
from git_knowledge_history.selection import Selection, refers_back

Features = dict[str, float]

# No labelled commit is larger, so the weights say nothing of sizes beyond it.
_LARGE_COMMIT = 400
_USUAL_COMMIT = 30
_DECISION_HEADING = lazy_pattern(r"(?:\d\. )?(?:the )?decision(?: outcome)?")
#: The first cue of a theme tells more than each further one, so a theme is a feature too.
THEMES = {
    cue: theme
    for theme, cues in (
        ("rule", "obligation prohibition inability deliberate alternative workaround"),
        ("why", "reason otherwise consequence purpose"),
        ("harm", "harm failure silence security"),
        ("outside", "platform compatibility concurrency cost"),
    )
    for cue in cues.split()
}
#: Words that stand for something said elsewhere.
POINTERS = frozenset(("here", "below", "above", "this", "these", "those", "it", "its", "they", "them", "their"))
_CHANGE = frozenset(("this_change", "change_verb"))
_NARRATION = _CHANGE | {"tidying", "test_step", "interface", "todo"}
_TALK = frozenset(("talk", "test_report"))
_PLAIN_LENGTH = 180
_NAME = lazy_pattern(r"`[^`]{1,200}`|_\w+|\(\)|::\w+|[A-Z](?<=[a-z].)\w*|--\w")
_VERSION = lazy_pattern(r"\.(?<=\d.)\d")
_REFERENCE = lazy_pattern(r"#\d\d")
_COMMIT_ID = lazy_pattern(r"[0-9](?<![g-z_].)[0-9a-f]{6}")
_THIRD_PERSON = lazy_pattern(r"[A-Z][a-z]+[^su']s (?:the|a|an|all|that|whether|if|`)")
_SYMBOLS = lazy_pattern(r"[=(){}\[\];<>|$\\→]")
_NAME_PARTS = lazy_pattern(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")
_ONLY_LETTERS = bytes(byte if bytes([byte]).isalpha() else ord(" ") for byte in range(256))
_SIDE_FOLDER = lazy_pattern(r"(?:^|/)(?:examples?|samples?|demos?|tutorials?|\w*bench\w*|plans?)/")
_HEADINGS = (
    (
        "why",
        lazy_pattern(r"motivation|why|problem|cause|background|context|rationale|decision|caveat|gotcha|pitfall|limit"),
    ),
    ("what", lazy_pattern(r"change|modification|result|test|verif|valid|check|usage|example|arg|param|return|raise")),
)
_SUBJECTS = (
    ("docs", lazy_pattern(r"\b(?:docs?|documentation|readme|typos?|comments?|guide)\b")),
    ("tests", lazy_pattern(r"\btests?\b")),
    ("fix", lazy_pattern(r"\b(?:fix(?:e[sd])?|avoid|prevent|don't|do not|revert|disable|workaround)\b")),
    ("feature", lazy_pattern(r"\b(?:feat|add|implement|introduce|support)\b")),
    ("chore", lazy_pattern(r"\b(?:refactor|chore|move|rename|extract|clean ?up|bump|release|remove|drop)\b")),
)


def topic_words(words: Iterable[str]) -> frozenset[str]:
    """Crude stems of the words that carry a topic."""
    return frozenset(filter(None, map(_stem, words)))


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    return word.removesuffix("s")[:6] if len(word) > 2 and word not in FUNCTION_WORDS else ""


def name_words(code: str) -> frozenset[str]:
    """The stems of the words inside a piece of code's names."""
    names = code.encode(errors="replace").translate(_ONLY_LETTERS).split()
    return frozenset(chain.from_iterable(map(_stems_in_name, names)))


@lru_cache(maxsize=20_000)
def _stems_in_name(name: bytes) -> tuple[str, ...]:
    return tuple(topic_words(map(str.lower, _NAME_PARTS.findall(name.decode()))))


def describe_commit(commit: Commit) -> dict[str, Features]:
    """What a commit says about its passages, for each `family`. Prose about a small change is a good sign."""
    subject = commit.subject[:200].lower()
    topics = {f"subject.{name}": 1.0 for name, pattern in _SUBJECTS if pattern.search(subject)}
    added = sum(change.patch.count("\n+") for change in commit.changes)
    size = log(min(1 + added, _LARGE_COMMIT) / _USUAL_COMMIT) / 2
    about = {name: {**topics, f"commit.size_for_{name}": size} for name in ("message", "prose", "comment")}
    about["message"] |= {f"{topic}_for_message": 1.0 for topic in topics}
    return about


def describe_sort(passage: ProsePassage) -> Features:
    """The features that need no look at the text."""
    features = {f"style.{passage.style.replace(' ', '_')}": 1.0}
    if passage.path:
        features[f"role.{passage.role}"] = 1.0
        if _SIDE_FOLDER.search(passage.path):
            features["place.example_or_plan"] = 1.0
    if passage.role == "decision" and _DECISION_HEADING.fullmatch(passage.heading.lower()):
        features["heading.decision"] = 1.0
    return features


def describe(passage: ProsePassage, selection: Selection, topic: frozenset[str]) -> Features:
    features = (
        _cues(selection) | describe_signs(selection.text) | _shape(passage, selection, topic) | _setting(passage, topic)
    )
    return {name: value for name, value in features.items() if value}


def describe_signs(text: str) -> Features:
    """The marks of talk about a change, which mean the same in a passage and in one sentence."""
    return {
        "shape.link": "://" in text,
        "shape.reference": bool(_REFERENCE.search(text)),
        "shape.commit_id": bool(_COMMIT_ID.search(text)),
        "shape.ends_in_colon": text.endswith(":"),
        "shape.question": "? " in text or text.endswith("?"),
    }


def family(passage: ProsePassage) -> str:
    """The three sorts of text in which the same word can mean different things."""
    return passage.style if passage.style in ("message", "prose") else "comment"


def _cues(selection: Selection) -> Features:
    cues = [cue for sentence in selection.sentences for cue in sentence.cues]
    groups = set(cues)
    features = {f"cue.{cue}": 1.0 if cues.count(cue) == 1 else 1.4 for cue in groups}
    themes = {THEMES[cue] for cue in THEMES.keys() & groups}
    features |= {f"theme.{theme}": 1.0 for theme in themes}
    is_plain = len(selection.text) < _PLAIN_LENGTH and _NARRATION.isdisjoint(groups)
    features["theme.short_rule_with_reason"] = is_plain and "rule" in themes and not themes.isdisjoint(("why", "harm"))
    narrates = all(not _CHANGE.isdisjoint(sentence.cues) for sentence in selection.sentences)
    features["theme.change_without_reason"] = narrates and "why" not in themes
    talks = [not _TALK.isdisjoint(sentence.cues) for sentence in selection.sentences]
    features["theme.share_of_talk"] = sum(talks) / len(talks)
    return features


def _shape(passage: ProsePassage, selection: Selection, topic: frozenset[str]) -> Features:
    text = selection.text
    length = sum(len(sentence.words) for sentence in selection.sentences) or 1
    signs = sum(cue in THEMES for sentence in selection.sentences for cue in sentence.cues)
    return {
        "shape.length": log(min(length, 70) / 20),
        "shape.short": max(0.0, log(12 / length)),
        f"shape.topics_in_{family(passage)}": log((1 + min(len(topic), 30)) / 12),
        "shape.sentences": log(len(selection.sentences)),
        "shape.names": min(len(_NAME.findall(text)), 4) / 4,
        "shape.symbols": min(len(_SYMBOLS.findall(text)) / length, 0.5) * 2,
        "shape.version": bool(_VERSION.search(text)),
        "shape.explains_after_mark": ": " in text[15:] or "; " in text or " — " in text or " - " in text,
        "shape.aside": " (" in text,
        "shape.no_full_stop": text[-1].isalnum(),
        "shape.starts_in_lower_case": text[0].islower(),
        "shape.starts_with_third_person": bool(_THIRD_PERSON.match(text)),
        "shape.refers_back": refers_back(text),
        "shape.further_point": not selection.is_main,
        "shape.after_dropped_sentence": bool(selection.before),
        "shape.signs_per_word": 10 * signs / (length + 5),
    }


def _setting(passage: ProsePassage, topic: frozenset[str]) -> Features:
    features: Features = {
        "place.list_item": passage.is_item,
        f"place.later_in_{family(passage)}": passage.position > 0,
        "place.message_length": log(passage.siblings) if passage.style == "message" else 0.0,
    }
    if passage.heading:
        features.update({f"heading.{name}": bool(sign.search(passage.heading.lower())) for name, sign in _HEADINGS})
    if passage.code or passage.owner:
        shared = topic & name_words(f"{passage.code} {passage.owner}")
        features["place.repeats_code"] = 2 * len(shared) / (len(topic) + 1)
        features["place.starts_with_own_name"] = words_of(passage.text[:80])[:1] == [passage.owner.lower()]
    return features
