"""What a record decides, in a few sentences that stand without it, and the options that it turned down."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from git_knowledge.api import FUNCTION_WORDS, capitalised, markdown_prose, sentences, standing_alone
from git_knowledge_compound.adr.record import ALTERNATIVES, Record
from git_knowledge_compound.markup import Paragraph, with_list
from git_knowledge_compound.roles import is_general
from git_knowledge_compound.words import (
    LEADS_ON,
    LONGEST_STATEMENT,
    abridged,
    full_stop,
    is_blank,
    overlap,
    says,
    topic,
)

_BECAUSE = r"(?:[,.]? because\b[:,]?\s*(.*)|\.?)"
# The quoted form comes first, since an option's own name may hold the word "because".
_CHOSEN = (rf"""chosen option:?\s*(?<=\s)["'“](.+?)["'”]{_BECAUSE}""", rf"chosen option:?\s*(.+?){_BECAUSE}")
_OPTION_NUMBER = r"^(?:\[?option \w{1,2}\]? ?[:.—–-]|\(#?\w\)\.?|\d\.) (?=\S)"
_NO_REASON = r"(?:it )?comes out best|see below"
_DECIDING = (
    r"we(?: have|['’]ve)? (?:decided|chosen?|agreed|opted)\b(?! against)|we(?: will|['’]ll| are going to)\b"
    r"|the decision is"
)
_WEIGHING = r"(?:discussed|considered|evaluated|there (?:are|were)) (?:\w+ ){0,3}(?:options|approaches|alternatives)"
_POINTING = r"as follows|(?:described|shown|listed|outlined|see) .*\b(?:below|here)\W*$"
_REASONS_FOLLOW = r",? (?:because(?: of)?|for (?:\w+ ){1,2}reasons)\W*$"
_LEANING = r"^(?:this|these|it|they)\b|(?:option|path|approach|rule|solution) \(?(?:\d|(?-i:[A-D]))\b"
_FILLER = topic("let's use")
_ADOPTING = r"^(?:to |let['’]s |we (?:will |(?:have )?(?:decided|agreed) to ))?(?:use|add|adopt|install) "
#: Words that add nothing to "Use X".
_ADOPTION = _FILLER | topic("decided agreed add adopt install gem library package development dependency")
_LONGEST_LABEL, _LONGEST_TITLE = 3, 150
_MOST_REASONS, _MOST_ALTERNATIVES = 3, 10


class Decision(NamedTuple):
    #: "" if the record states none.
    statement: str = ""
    cited: Sequence[Paragraph] = ()


def decision_of(record: Record) -> Decision:
    paragraphs = record.decision_paragraphs
    for place, paragraph in enumerate(paragraphs):
        if chosen := _chosen(paragraph):
            if is_blank(chosen[1].strip("\"'")):
                return Decision()
            return _completed(_with_reason(record.title, chosen[1], chosen[2]), paragraphs[place:])
    opening = next((place for place, item in enumerate(paragraphs) if not _is_label(item.text)), 0)
    for place, paragraph in enumerate(paragraphs[opening:], opening):
        text = re.sub(_OPTION_NUMBER, "", paragraph.text, flags=re.IGNORECASE)
        if not says(_DECIDING, text) and (place > opening or says(_WEIGHING, text)):
            continue
        if record.is_per_cycle and not is_general(sentences(text)[0]):
            # A general rule further on is a capture of its own, so that the rest can stay in the ADR.
            text = " ".join(takewhile(lambda sentence: not is_general(sentence), sentences(text)))
        statement, cited = _completed(text, paragraphs[place:])
        if statement:
            return Decision(statement if record.is_per_cycle else _with_subject(record.title, statement), cited)
    return Decision()


def _chosen(paragraph: Paragraph) -> re.Match[str] | None:
    return next(filter(None, (re.fullmatch(form, paragraph.text, re.IGNORECASE) for form in _CHOSEN)), None)


def _is_label(text: str) -> bool:
    """A heading in all but its markup, or a line of code."""
    return len(text.split()) <= (1 if text.endswith((".", ":")) else _LONGEST_LABEL)


def _completed(text: str, paragraphs: Sequence[Paragraph]) -> Decision:
    """The first paragraph's text, with the list that it opens, or less its lead-in to a table or to code."""
    first = paragraphs[0]
    inside = takewhile(lambda item: item.depth > first.depth, paragraphs[1:])
    listed = [item for item in inside if item.depth == first.depth + 1]
    text = re.sub(r"(\bthe following[^.:]*)\.?$", r"\1:", text)
    if re.search(LEADS_ON, text) and listed and abridged(text) == text:
        are_reasons = bool(re.search(_REASONS_FOLLOW, text))
        points = [_point(item, paragraphs) for item in listed[: _MOST_REASONS if are_reasons else None]]
        while len(points) > 1 and len(text) + len("; ".join(points)) > LONGEST_STATEMENT:
            points.pop()
        rest = [] if are_reasons or len(points) == len(listed) else ["…"]
        return Decision(full_stop(f"{text} {'; '.join([*points, *rest])}"), [first, *listed[: len(points)]])
    parts = sentences(standing_alone(re.sub(_REASONS_FOLLOW, ".", text), before_code=True))
    if parts and says(_POINTING, parts[-1]):
        parts.pop()
    return Decision(full_stop(abridged(" ".join(parts))), [first]) if parts else Decision()


def _point(item: Paragraph, paragraphs: Sequence[Paragraph]) -> str:
    text = sentences(with_list(item, paragraphs))[0].rstrip(".,;:")
    text = re.sub(r",? (?:and|or|but)$", "", text)
    word = text.partition(" ")[0]
    return text[0].lower() + text[1:] if word.istitle() and word[1:] and word.lower() in FUNCTION_WORDS else text


def _with_reason(title: str, option: str, reason: str | None) -> str:
    """An option's name, such as "Use the title only", says little without the record's title."""
    option = re.sub(_OPTION_NUMBER, "", option, flags=re.IGNORECASE)
    text = option if topic(title) <= topic(option) else title if topic(option) <= topic(title) else _join(title, option)
    return text if reason is None or says(_NO_REASON, reason[:30]) else f"{text}, because {reason}".rstrip()


def _with_subject(title: str, statement: str) -> str:
    """The title goes first if the statement leans on it, or names less than half of what it does.

    It takes the place of one such as "Use Helm" if it says the same and more.
    """
    subject, said = topic(title) - _FILLER, topic(statement)
    if says("^use ", title) and says(_ADOPTING, statement) and set() < said - _ADOPTION < subject:
        return full_stop(capitalised(title))
    # What a title such as "Use Helm for releases" chooses comes before what it is for.
    choice = topic(re.split(r" (?:for|to|as|in|when) ", title)[0]) - _FILLER if says("^use ", title) else set()
    repeats = bool(choice) and choice <= said and len(subject & said) > len(choice)
    stands_alone = (repeats or 2 * len(subject & said) >= len(subject)) and not says(_LEANING, statement)
    return statement if stands_alone or not 0 < len(title) <= _LONGEST_TITLE else _join(title, statement)


def _join(title: str, text: str) -> str:
    return capitalised(f"{title} {text}" if title.endswith(("?", ".", ":")) else f"{title}: {text}")


def alternatives_of(record: Record, decision: str) -> tuple[str, ...]:
    part = record.part(ALTERNATIVES)
    if part is None:
        return ()
    paragraphs = record.paragraphs(ALTERNATIVES)
    options = [markdown_prose(heading.title) for heading in record.document.sections(within=part)]
    options = options or [item.text for item in paragraphs if item.depth == 1] or [item.text for item in paragraphs]
    # A list of options has the chosen one too, where a list of alternatives does not.
    if says("options", part.title) and options:
        options.remove(max(options, key=lambda option: _likeness(option, decision)))
    return tuple(abridged(option)[:1_000] for option in options[:_MOST_ALTERNATIVES])


def _likeness(option: str, decision: str) -> tuple[bool, int, float]:
    name = re.sub(_OPTION_NUMBER, "", option.lower().rstrip("."))
    named = len(name) if name in decision.lower().partition(", because")[0] else 0
    return says("chosen|selected", option) or "✅" in option, named, overlap(option, decision)
