"""Tells text that defends code from text that only describes it or gives a motive."""

from __future__ import annotations

import re

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.prose.messages import own_paragraphs
from git_knowledge.text.prose.sentences import sentences

_HARM = (
    r"(?:dead-?lock\w*|race(?:s| conditions?)?|racy|crash\w*|panic\w*|segfault\w*|leak\w*|corrupt\w*|hang(?:s|ing)?"
    r"|(?:ov|und)erflow\w*|use[- ]after[- ]free|double[- ](?:free|clos)\w*|infinite\w*|forever|data loss|los[et]s?"
    r"|break(?:s|ing|age)?(?! change)|broken?|fail(?:s|ed|ing|ures?)?|regress\w*|flak\w+|vulnerab\w+|inject(?:ion)"
    r"|starv\w+|exhaust\w+|stale|stuck|wrong\w*|incorrect\w*|undefined behaviou?r|unsound\w*|twice|spurious\w*"
    r"|attack\w*|time[sd]? out|quadratic|oom|circular|errors|exceptions?|bugs?|problems?|issues)"
)
_INSISTS = lazy_pattern(
    r"\b(?:do not|don't|never) (?:remove|delete|change|reorder|move|simplify|replace|inline|upgrade)\b"
    r"|\b(?:deliberately|intentionally|on purpose|purposely|load-bearing)\b|\bis (?:intentional|deliberate)\b"
    r"|\b(?:important|critical|crucial|essential|vital) (?:that|to)\b|\border(?:ing)? (?:\w+ )?(?:matters|important)"
    r"|\b(?:must|ha(?:s|ve) to|needs? to) (?:not )?(?:be \w+ |happen |come |run |go )(?:before|after|first|last)\b"
    r"|\bmust (?:not|never|stay|remain)\b",
    re.IGNORECASE,
)
_DEMANDS = lazy_pattern(
    r"\b(?:must|ha(?:s|ve) to|needs? to|we need|is (?:needed|required|necessary)|do not|don't|never|cannot|can't)\b",
    re.IGNORECASE,
)
_BECAUSE = lazy_pattern(r"\b(?:because|since|otherwise|or else|so that|to avoid|to prevent|as it|due to)\b", re.I)
_BREAKS = lazy_pattern(
    r"\b(?:otherwise|or else|without (?:this|it|that|the)|if we (?:don't|do not|didn't)|would|could|can|may|might"
    r"|avoid\w*|prevent\w*|guards? against|protects? against|caus\w+|lead(?:s|ing)? to|led to|result\w* in)\b"
    rf"[^;]{{0,90}}?\b{_HARM}\b|\b{_HARM}\b.{{0,60}}\b(?:otherwise|without (?:this|it))\b|\bwork(?:s|ing)? ?-?around\b",
    re.IGNORECASE,
)
_GRAVE = lazy_pattern(
    r"\b(?:dead-?lock|race\b|races\b|crash|panic|segfault|leak|corrupt|hang(?:s|ing)?\b|overflow|use[- ]after[- ]free"
    r"|infinite|data loss|vulnerab|regression|CVE-\d)",
    re.IGNORECASE,
)
_MENDS = lazy_pattern(r"\bfix(?:e[sd]|ing)?\b", re.IGNORECASE)
_WENT_WRONG = lazy_pattern(rf"\b(?:{_HARM}|because|since|due to|caus\w+|slow\w*|not work\w*|n't work\w*)\b", re.I)
# Code that its own author wanted gone is not defended.
_TEMPORARY = lazy_pattern(
    r"\b(?:todo|fixme|for now|temporar\w+|(?:be )?remove[d]? (?:this |it )?(?:once|when|after|in)"
    r"|(?:once|until|when we)\s[^;]{0,80}?\b(?:drop\w*|support\w*|fix\w*|improve\w*|upgrad\w+|lands|merged))\b",
    re.IGNORECASE,
)
_REVERTED = lazy_pattern(
    r"(?im)this reverts (?:commit|pull request) \S+(?: ?\(.*\))?|^(?:\* )?(?:revert|reapply) \".*|^reverts \S+$"
)
_REVERT = lazy_pattern(r"\A.{0,40}\b(?:revert|back out|roll ?back)|^this reverts commit", re.I | re.MULTILINE)
_LONGEST_TEXT = 6000


def defence(sentence: str) -> int:
    """How firmly a sentence says that code must be so, or what breaks otherwise. It is 0 if it says neither."""
    demand, because = _DEMANDS.search(sentence), _BECAUSE.search(sentence)
    # In "it is slow because we need to sort", the need is the reason and demands nothing.
    demands = bool(demand and because and (because.start() == 0 or demand.start() < because.start()))
    is_grave = bool(_GRAVE.search(sentence))
    breaks = bool(_BREAKS.search(sentence) or (is_grave and _MENDS.search(sentence)))
    firmness = 2 * bool(_INSISTS.search(sentence)) + 2 * breaks + demands
    return firmness and firmness + is_grave


def is_temporary(text: str) -> bool:
    return bool(_TEMPORARY.search(text))


def own_sentences(message: str) -> list[str]:
    """What a commit's author wrote, without trailers, templates and git's own words."""
    subject, _, body = _REVERTED.sub("", message[:_LONGEST_TEXT]).partition("\n")
    paragraphs = [subject, *(paragraph for _, paragraph in own_paragraphs(body))]
    return list(dict.fromkeys(sentence for paragraph in paragraphs for sentence in sentences(paragraph)))


def message_sentences(message: str) -> list[str]:
    """The sentences of a message that are fit to quote."""
    said = own_sentences(message)
    # A subject has no full stop, and would run into the sentence that is quoted after it.
    return [item if item[-1] in ".!?:" else f"{item}." for item in said if len(item.split()) > 2]


def revert_reason(message: str) -> str:
    """Why a commit took a change back, or "" if it is no revert or does not say."""
    if not _REVERT.search(message):
        return ""
    said = message_sentences(message)
    first = next((place for place, sentence in enumerate(said) if _WENT_WRONG.search(sentence)), None)
    return "" if first is None else " ".join(said[first : first + 2])
