"""The checks that a document should pass before it is saved. They go by the wording, and so err toward passing."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from git_knowledge.api import capitalised, sentences
from git_knowledge_dex.document import Document

_FEWEST_WORDS = 3
#: A document that names nothing in so many characters need not be searched further.
_MOST_SEARCHED = 50_000
_DANGLING = re.compile(
    r"(?i)^(?:(?:this|that|it|these|those|they) (?:is|are|was|were|does|do|did|will|would|can|should|must|\w+s)"
    r"|(?:also|otherwise|else|but|and|same here|ditto)\b)(?!\w)(?<!it is)"
    r"|\b(?:(?:see|as|mentioned|described|discussed|noted) (?:above|earlier)|as discussed)"
)
# Later in a statement, such a word has something before it to refer to.
_EARLY_OBJECT = re.compile(
    r"(?i)(?:In `[^`]+`: )?(?:[\w'’]+ ){0,3}?(?P<words>\w+ (?:it|that|this))"
    r"(?:\.| (?:before|after|first|here|when|because|so)\b)"
)
_NARRATION = re.compile(
    r"(?i)^(?:today|yesterday|last (?:night|week)|this morning)\b"
    r"|^(?:i|we) (?:just |finally )?(?:spent|tried|discovered|noticed|realised|realized|debugged|looked|was|were)\b"
    r"|^(?:fixed|added|updated|changed|removed|refactored|debugged) (?:the|a|an|some)\b"
)
_CONCRETE = re.compile(
    r"`|\d|\w[_/.:(]\w|\w\(\)|(?<!\w)--?\w|[a-z][A-Z]|[A-Z]{2}|\w [A-Z][a-z]|[\"“]\w|[^\0-\u024f]{2}"
)
_CHOICE = re.compile(r"(?i)\b(?:use|prefer|run)\b.{0,200}\b(?:never|not|over|instead of|rather than)\b")


class Problem(NamedTuple):
    check: str
    fix: str

    def __str__(self) -> str:
        return f"not {self.check}: {self.fix}"


def problems(document: Document) -> list[Problem]:
    checks = {
        "self-contained": _self_contained,
        "actionable": _actionable,
        "specific": _specific,
        "concise": _concise,
    }
    return [Problem(name, fix) for name, check in checks.items() for fix in check(document)]


def _self_contained(document: Document) -> Iterator[str]:
    statement = document.value("statement")
    if not document.title:
        yield "give it a # title"
    if dangling := _DANGLING.search(statement):
        yield f'say what "{dangling[0]}" refers to'
    elif early := _EARLY_OBJECT.match(statement):
        yield f'say what "{early["words"]}" refers to'
    elif statement.isascii() and 0 < len(statement.split()) < _FEWEST_WORDS:
        yield "write the directive as a whole sentence"


def _actionable(document: Document) -> Iterator[str]:
    directive, statement = document.form.directive, document.value("statement")
    if not statement or not document.sections or document.sections[0] != document.section(directive):
        yield f"start with a ## {directive} section that says what to do"
    elif narration := _NARRATION.match(statement):
        yield f'say what to do next time, not what happened ("{narration[0]} ...")'
    elif all(sentence.endswith("?") for sentence in sentences(statement)):
        yield "give the answer, not the question"


def _specific(document: Document) -> Iterator[str]:
    prose = "\n".join(document.value(name) for name in document.parts if name not in ("title", "date", "tags"))
    prose = prose[:_MOST_SEARCHED]
    # `capitalised` leaves the names of tools as they are.
    names_a_tool = any(capitalised(word) == word for word in re.findall(r"\b[a-z]{2,}\b(?<!'\w\w)", prose))
    if not (document.citations or names_a_tool or _CONCRETE.search(prose) or _CHOICE.search(prose)):
        yield "name a file, a command or some code, or cite lines"


def _concise(document: Document) -> Iterator[str]:
    limit, size = document.form.limit, document.line_count
    if limit and size >= limit:
        yield f"cut it from {size} lines to under {limit}, or make it research"
    for section in document.sections:
        if not "".join(document.lines[section.body : section.end]).strip():
            yield f"remove the empty section {section.title}"
