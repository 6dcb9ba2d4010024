"""Chooses a candidate's title among its commit's subject and its own clauses, by a fitted model."""

from __future__ import annotations

from collections.abc import Iterator
from math import log

from git_knowledge.api import lazy_pattern, title_for, title_options
from git_knowledge_history.candidates import ScoredPassage
from git_knowledge_history.cues import analyse, words_of
from git_knowledge_history.features import POINTERS, THEMES, Features, family, name_words, topic_words
from git_knowledge_history.ranker import Model
from git_knowledge_history.selection import refers_back
from git_knowledge_history.wording import lacks_subject, names_something, naming_owner, plain_subject, tidied

_FITS, _LONGEST = 80, 100
# A title with no more topic words than this says little without its place.
_FEW_WORDS = 3
_AREA = lazy_pattern(r"^[\w/., -]{1,60}: (?=\S+ \S)")
_IT_DOES = lazy_pattern(
    r"(?:This|It) (?=(?:is|will|must|can|may|should|does|\w+ly|[a-z]+s (?:the|an?|from|that|to))\b)"
)


def title_of(candidate: ScoredPassage, subject: str, model: Model) -> str:
    """The best title, after the name of its place if it says little without."""
    passage = candidate.passage
    options = {title: model.log_odds(features) for title, features in titles_for(candidate, subject)}
    title = max(options, key=options.__getitem__, default="") or _last_resort(candidate, subject)
    if passage.is_alternative:
        return f"{passage.heading}: {title}"
    if not passage.path or title == _summary(subject):
        return title
    named = f"{passage.owner or passage.file_name}: {title}"
    if passage.documents_owner and (opening := _IT_DOES.match(title)):
        named = f"`{passage.owner}` {title[opening.end() :]}"
    elif passage.documents_owner and naming_owner(title, passage) != title:
        named = naming_owner(title, passage)
    elif not _says_little(title):
        return title
    return named if len(named) <= _FITS else title


def titles_for(candidate: ScoredPassage, subject: str) -> Iterator[tuple[str, Features]]:
    """Each possible title, with its features."""
    passage, found = candidate.passage, candidate.selection.sentences
    sort, summary = family(passage), _summary(subject)
    whole, about = name_words(candidate.selection.text), name_words(summary)
    shared = len(about & whole)
    # A subject that shares no word with a file's text is about something else in the commit.
    if summary and len(summary) <= _FITS and (shared > 1 or not passage.path) and not passage.is_alternative:
        features = {
            f"of_{sort}": 1.0,
            f"in_statement_of_{sort}": shared / (len(about) + 1),
            "words": log((1 + len(about)) / 5),
            "shared_words": log(1 + shared),
            "later_paragraph": bool(passage.position or candidate.selection.before) and not passage.path,
            **{f"cue.{cue}": 1.0 for cue in analyse(summary).cues},
            **{name: value for name, value in candidate.features.items() if name.startswith(("subject.", "commit."))},
        }
        yield summary, {f"subject.{name}": value for name, value in features.items()}
    for index, sentence in enumerate(found):
        setting = {
            f"clause_of_{sort}": 1.0,
            "later_sentence": log(1 + index),
            "sentences": log(len(found)),
            "summary_line": not index and passage.documents_owner and not passage.position and len(found) > 1,
            "overruled": any(each.words[:1] in (["however"], ["but"]) for each in found[index + 1 : index + 2]),
            **{f"sentence.{THEMES[cue]}": 1.0 for cue in THEMES.keys() & sentence.cues},
        }
        text = tidied(sentence.text, passage)
        for option in title_options(text):
            clause, named = analyse(option.text), name_words(option.text)
            yield (
                option.text,
                {
                    **setting,
                    **{f"cue.{cue}": 1.0 for cue in clause.cues},
                    f"form.{option.form}": 1.0,
                    "fitness": option.fitness / 2,
                    "loss": option.loss,
                    "opens_with_rule": not index and option.text.startswith(("Never ", "Always ", "Do not ", "Don't ")),
                    "opens_sentence": text[1:].startswith(option.text[1:20]),
                    "length": log(len(option.text) / 55),
                    "share_of_sentence": len(option.text) / len(text),
                    "share_of_statement": len(named) / (len(whole) + 1),
                    "like_subject": 2 * len(named & about) / (len(about) + 1),
                    "names_something": names_something(option.text),
                    "points_elsewhere": not POINTERS.isdisjoint(clause.words),
                    "refers_back": refers_back(option.text),
                    "lacks_subject": lacks_subject(option.text),
                },
            )


def clause_of(text: str) -> str:
    """The clause of a text that serves best as its title, or "" if none can."""
    title = title_for(text, fallback="?")
    return "" if title == "?" else title


def _summary(subject: str) -> str:
    """A commit's subject as a title. A long one loses the area that it starts with. "" if it was cut off."""
    summary = plain_subject(subject).removesuffix(" [ci skip]").rstrip(":")
    if summary.endswith("…"):
        return ""
    return summary if len(summary) <= _FITS else plain_subject(_AREA.sub("", summary))


def _says_little(title: str) -> bool:
    """Whether a title, such as "Match on the stem", could be about almost any code."""
    if refers_back(title) or lacks_subject(title):
        return True
    if " must " in title:
        return False
    return title.isascii() and not names_something(title) and len(topic_words(words_of(title))) <= _FEW_WORDS


def _last_resort(candidate: ScoredPassage, subject: str) -> str:
    """For text with no clause that fits: a clause or its own subject that is a little too long, or else its opening."""
    text = tidied(candidate.selection.texts[0], candidate.passage).rstrip(".。")
    if len(whole := clause_of(text) or text) <= _LONGEST:
        return whole
    if not candidate.passage.path and 0 < len(summary := _summary(subject)) <= _LONGEST:
        return summary
    head = text[:_FITS].rpartition(" ")[0] or text[: _FITS - 1]
    if head.count("(") > head.count(")"):
        head = head.rpartition("(")[0] or head
    return f"{(head.rpartition('`')[0] if head.count('`') % 2 else head).rstrip(' ,;:(') or head}…"
