"""Makes chosen sentences stand alone, by putting before them what "this", "it" and "here" refer to."""

from __future__ import annotations

import re

from git_knowledge.api import lazy_pattern, sentences
from git_knowledge_history.candidates import ScoredPassage
from git_knowledge_history.cues import words_of
from git_knowledge_history.features import topic_words
from git_knowledge_history.lists import lead_for_one
from git_knowledge_history.markup import plain
from git_knowledge_history.passages import ProsePassage
from git_knowledge_history.ranker import Model
from git_knowledge_history.selection import refers_back
from git_knowledge_history.trimming import is_junk
from git_knowledge_history.wording import core_of, finished, lacks_subject, names_something, plain_subject, tidied

_EARLY_PRONOUN = lazy_pattern(r"(?:[\w'*]+[,:]? ){1,3}(?:it|they|them|this|these|those)\b")
_LOOSE_END = lazy_pattern(
    r"\bthis(?: is\b| —|,|$)|\binstead(?:[:,.]|$)|\bth(?:is|at) (?:case|mode|situation|scenario)\b"
)
_POINTS_AT_CODE = lazy_pattern(r"\b(?:here|below|above|the following|this|these|the callers?)\b", re.IGNORECASE)
_POINTS_AT_PAGE = lazy_pattern(r"\b(?:below|above|[Ii]n th(?:is|at) (?:case|mode|example))\b")
_IN_PASSING = lazy_pattern(r"^(?:The (?:reason|problem|issue|bug|fix)|Not sure)\b|\b(?:I|here)\b")
_WHOLE_CODE = lazy_pattern(r"(?!return \w+$|(?:import|from|use|package|#include) )[^`]{7,50}[\w)\]\"']")
_FEW_WORDS = 6
_LONGEST_CONTEXT = 220


def statement_of(candidate: ScoredPassage, subject: str, model: Model) -> str:
    """The chosen sentences, after as much of their surroundings as a reader needs. `subject` is the commit's, or ""."""
    passage = candidate.passage
    text = core = core_of(candidate)
    if passage.is_item and 0 < len(lead := _last_sentence(passage.lead)) < _LONGEST_CONTEXT and passage.path:
        text = f"{lead_for_one(lead)} {core}"
    elif _leans(core) and (before := _sentence_before(candidate)) and not is_junk(before, candidate, model):
        text = f"{tidied(before, passage)} {core}"
    if passage.is_alternative:
        text = f"{passage.heading}: {text}"
    if passage.style == "message":
        return f"{finished(plain_subject(subject))} {text}" if _needs_subject(text, candidate, subject) else text
    if passage.style == "prose":
        return _on_page(text, passage)
    return _in_code(text, passage, is_plain_rule=_is_plain_rule(candidate))


def _leans(text: str) -> bool:
    """Whether a text opens with words that stand for something outside it."""
    return refers_back(text) or bool(_EARLY_PRONOUN.match(text) or _LOOSE_END.search(text[:80].partition(". ")[0]))


def _is_plain_rule(candidate: ScoredPassage) -> bool:
    return "theme.short_rule_with_reason" in candidate.features


def _sentence_before(candidate: ScoredPassage) -> str:
    before = candidate.selection.before or _last_sentence(candidate.passage.previous)
    return before if 15 < len(before) < _LONGEST_CONTEXT and not before.endswith(":") else ""


def _last_sentence(text: str) -> str:
    return "".join(sentences(plain(text))[-1:])


def _needs_subject(text: str, candidate: ScoredPassage, subject: str) -> bool:
    """Whether a reader of part of a message would not know what it is about."""
    if not plain_subject(subject):
        return False
    about = topic_words(words_of(plain_subject(subject)))
    if len(about) > 2 and about <= topic_words(words_of(text)):
        return False
    if _leans(text) or lacks_subject(text) or _IN_PASSING.search(sentences(text)[0]):
        return True
    opens_message = not candidate.passage.position and not candidate.selection.before
    names_nothing = text.startswith("We ") and not names_something(text)
    if (opens_message or _is_plain_rule(candidate)) and not names_nothing:
        return False
    return len(about & topic_words(words_of(text))) < 2


def _on_page(text: str, passage: ProsePassage) -> str:
    """A document's text, after its file and heading unless it stands without them."""
    if not (_leans(text) or _POINTS_AT_PAGE.search(text)):
        return text
    section = f', under "{plain(passage.heading)}"' if passage.heading else ""
    return f"In `{passage.file_name}`{section}: {text}"


def _in_code(text: str, passage: ProsePassage, *, is_plain_rule: bool) -> str:
    """A comment's text, after the name of its function or file unless it stands without that."""
    first = sentences(text)[0]
    # Compiling a pattern for each name takes longer than all the rest.
    if passage.owner and passage.owner in first and re.search(rf"(?:^`[\w.]+\.|(?<![\w.])){passage.owner}\b", first):
        return text
    if passage.documents_owner:
        return f"{passage.place}: {text}"
    place = passage.place
    if _leans(text) or lacks_subject(text) or _POINTS_AT_CODE.search(first):
        code = passage.code.partition(" //")[0].partition(" #")[0].strip(" {;,:\\").removeprefix("- ")
        is_whole = passage.style != "docstring" and _WHOLE_CODE.fullmatch(code) and code.count("(") == code.count(")")
        return f"In {place}, at `{code}`: {text}" if is_whole else f"In {place}: {text}"
    is_vague = first.count(" ") < _FEW_WORDS and not names_something(first)
    is_local = passage.role == "test" or (bool(passage.owner) and not is_plain_rule)
    return f"In {place}: {text}" if (is_vague or is_local) and first.isascii() else text
