"""Gives a candidate a title that can be understood in a list, away from its statement."""

from __future__ import annotations

import re

from git_knowledge.api import title_for
from git_knowledge_history.candidates import Candidate
from git_knowledge_history.cues import words_of
from git_knowledge_history.features import THEMES, name_words, topic_words
from git_knowledge_history.passages import Passage
from git_knowledge_history.selection import refers_back
from git_knowledge_history.wording import lacks_subject, names_something, naming_owner, plain_subject

_FITS = 80
# A title with no more topic words than this says little without its place. A function tells more than a file.
_FEW_IN_FUNCTION, _FEW_IN_FILE, _FEW_IN_RULE = 4, 3, 2
_POINTS = re.compile(r"\b(?:here|below|above|this|these)\b|^(?:\S+ ){1,3}(?:it|its|them)\b|^About ")
_RULE = re.compile(r"\b(?:not|never|no|cannot|must|should)\b|n['’]t\b", re.IGNORECASE)
_THIS_DOES = re.compile(r"This (?=(?:is|will|must|can|may|should|[a-z]+s (?:the|an?|from|that|to))\b)")


def title_of(core: str, candidate: Candidate, subject: str) -> str:
    """A clause of the core or, in place of a long one, a commit's subject that sums it up."""
    title = _own_title(core, candidate, subject)
    # A subject tells what was done, so it cannot stand for what must, or must not, be so.
    if len(title) <= _FITS or _RULE.search(title):
        return title
    summary = plain_subject(subject).removesuffix(" [ci skip]").rstrip(":")
    return summary if len(summary) <= _FITS and _sums_up(summary, title, core, candidate) else title


def _sums_up(summary: str, title: str, core: str, candidate: Candidate) -> bool:
    """A message's opening is about its subject. Text further from the subject must share more words with it."""
    words, passage = name_words(summary), candidate.passage
    if passage.style == "message" and not passage.position and candidate.selection.is_main:
        return len(words & name_words(core)) >= 2
    return len(words & name_words(title)) >= (2 if passage.style == "message" else 3)


def _own_title(core: str, candidate: Candidate, subject: str) -> str:
    """A clause of the core. One that leans on its surroundings gives way to the subject, or names its place."""
    passage = candidate.passage
    if passage.style == "message":
        title = title_for(core, plain_subject(subject))
        says_little = refers_back(title) or (_is_vague(title, passage) and not _RULE.search(title))
        return (plain_subject(subject) or title) if says_little else title
    title = _after_summary(candidate) or title_for(core)
    if title.startswith("About ") and len(name_words(plain_subject(subject)) & name_words(core)) >= 2:
        return plain_subject(subject)
    if passage.documents_owner and (this := _THIS_DOES.match(title)):
        return f"`{passage.owner}` {title[this.end() :]}"
    if passage.documents_owner:
        title = naming_owner(title, passage)
    place = passage.owner or passage.file_name
    if refers_back(title) or lacks_subject(title) or (_is_vague(title, passage) and len(place + title) + 2 <= _FITS):
        return f"{place}: {_uncapitalised(title, core)}"
    return title


def _is_vague(title: str, passage: Passage) -> bool:
    """Whether a title, such as "Match on the stem", could be about almost any code."""
    if not title.isascii() or names_something(title):
        return False
    few = _FEW_IN_FUNCTION if passage.owner else _FEW_IN_FILE
    if passage.style == "prose" or _RULE.search(title):
        few = _FEW_IN_RULE
    return len(topic_words(words_of(title))) <= few or bool(_POINTS.search(title))


def _uncapitalised(title: str, core: str) -> str:
    """In lower case, unless its first word is a name: one that has a capital inside a sentence too."""
    first = title.partition(" ")[0]
    is_name = (
        (first.isupper() and first != "A")
        or first[1:] != first[1:].lower()
        or re.search(rf"[a-z,] {re.escape(first)}\b", core)
    )
    return title if is_name else title[0].lower() + title[1:]


def _after_summary(candidate: Candidate) -> str:
    """A title from a doc comment's later sentences, if the first only says what the thing does. Else ""."""
    passage, (first, *rest) = candidate.passage, candidate.selection.sentences
    is_summary = passage.documents_owner and not passage.position and not candidate.selection.before
    if not is_summary or not rest or not THEMES.keys().isdisjoint(first.cues):
        return ""
    title = title_for(" ".join(sentence.text for sentence in rest), fallback="This")
    return "" if refers_back(title) else title
