"""Reads what people marked as knowledge on purpose, and the reasons given for reverts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile
from typing import NamedTuple

from git_knowledge.api import Commit, capitalised, lazy_pattern, list_marker, one_line, sentences, title_for
from git_knowledge_history.lists import with_lists
from git_knowledge_history.paragraphs import paragraphs
from git_knowledge_history.passages import ProsePassage, message_passages

_KINDS = {
    "decision": "decision",
    "rejected": "decision",
    "ruled-out": "decision",
    "lesson": "lesson",
    "learned": "lesson",
    "gotcha": "lesson",
    "risk": "risk",
    "constraint": "risk",
    "limit": "risk",
    "warn": "risk",
    "directive": "preference",
    "knowledge": "",
}
# Logs and settings use these words too, so they count only as CommitLore writes them: in a paragraph of trailers.
_ONLY_TRAILERS = ("limit", "warn")
_TRAILER = lazy_pattern(r"[A-Za-z][A-Za-z0-9-]*:(?!//)|\s+\S|\(cherry picked")
_MARK = lazy_pattern(
    rf"\s*(?:[-*] +)?(?:\*\*)?({'|'.join(_KINDS)})(?:\(([^()]{{0,60}})\))?(?:\*\*)?[:：](?!:)(?:\*\*)? *(.*)",
    re.IGNORECASE,
)
_ANY_MARK = lazy_pattern(rf"\n[ \t*-]{{0,12}}(?:{'|'.join(_KINDS)})[(:：*]")
_OTHER_FIELD = lazy_pattern(
    r"\s*(?:[A-Z][\w-]*: |[a-z]+\([^()]{0,60}\): |[-*] |#|```|-{3})|\(cherry picked|(?:Fixes|Closes) #"
)
# Pull request templates ask for a rating under the same words.
_RATING = lazy_pattern(
    r"(?:very )?(?:low|medium|moderate|high|none|minimal|n/?a|tbd|todo|no|yes)(?: risk)?(?:$|[.,;:(]| [-–—(/|])"
    r"|<!--|\W*$",
    re.IGNORECASE,
)
_REVERT = lazy_pattern(r"""(?:[\w/.-]{1,40}: )?[Rr]evert(?:\([^()]{0,40}\))?:? (?:"(.+)"|(.+?))(?: \(#\d+\))?$""")
_REVERTED = lazy_pattern(
    r"This (?:partially )?reverts (?:commit )?([0-9a-f]{7,64})\b(?: \(.{0,200}?\))?"
    r"(?:, reversing\s+changes made to \w+)?[.,]?|Reverts [\w./-]*#\d+\.?"
)
_AFTER_OPTION = lazy_pattern(r" [-–—] |[;.:] |,? (?:because|since) ")
_LONGEST_NAME = 75
_FEWEST_LETTERS = 10
_LONGEST_LIST, _LONGEST_CODE = 100, 160
_CONNECTIVE = lazy_pattern(r"(?:because|since|as|Reason(?: for revert)?:) ")


class Mark(NamedTuple):
    """Knowledge that needs no ranking."""

    statement: str
    #: The source text, word for word.
    quote: str
    kind: str
    title: str = ""
    #: The word in the brackets of `decision(scope):`.
    area: str = ""
    reason: str = ""
    alternatives: tuple[str, ...] = ()
    is_revert: bool = False


def _read_mark(text: str) -> Mark | None:
    """The mark that a one-line text starts with, if any."""
    match = _MARK.match(text)
    if not match or _RATING.match(match[3]):
        return None
    label, area, said = match[1].lower(), match[2] or "", match[3].strip()
    if label not in ("rejected", "ruled-out"):
        reason = capitalised(said.partition(" because ")[2]) if label == "decision" else ""
        statement = capitalised(said) if said.endswith(".") else said
        return Mark(statement=statement, quote=said, kind=_KINDS[label], area=area, reason=reason)
    option, _, reason = (part.strip() for part in said.partition(" | " if " | " in said else "|"))
    # A title must say that the option was turned down, whichever clause of it is the most telling.
    name = _AFTER_OPTION.split(option)[0].rstrip(".")
    return Mark(
        statement=f"Rejected {option}: {reason}" if reason else f"Rejected: {option}",
        quote=said,
        kind=_KINDS[label],
        title=f"Rejected: {name if len(name) < _LONGEST_NAME else title_for(option)}",
        area=area,
        reason=reason,
        alternatives=(f"{option}: {reason}" if reason else option,),
    )


def mark_in(passage: ProsePassage) -> Mark | None:
    """The mark that starts a comment or a decision record's paragraph. Elsewhere those words are mere labels."""
    if passage.role == "test" or (passage.style == "prose" and passage.role != "decision"):
        return None
    if _label(passage.text) in _ONLY_TRAILERS:
        return None
    mark = _read_mark(with_lists(passage.text, passage.listings))
    # Under an option's heading, "Rejected:" gives the reason and leaves the option unnamed.
    is_verdict = passage.style == "prose" and mark and mark.alternatives and not mark.reason
    return None if is_verdict else mark


def message_marks(message: str) -> tuple[list[Mark], str]:
    """The marks in a commit message, and the message without them."""
    if not _ANY_MARK.search(f"\n{message.lower()}"):
        return [], message
    written = message.split("\n")
    lines = list(written)
    marks = []
    fenced = False
    for index, line in enumerate(lines):
        fenced ^= line.lstrip().startswith("```")
        if fenced or not _MARK.match(line) or _is_lookalike(lines, index):
            continue
        if _label(line) in _ONLY_TRAILERS and not _is_trailer(written, index):
            continue
        end = index + 1
        while end < len(lines) and lines[end].strip() and not _starts_field(lines[end]):
            end += 1
        text = " ".join(" ".join(lines[index:end]).split())
        if mark := _read_mark(text):
            whole, listed = _with_list(text, lines[end:])
            whole = whole if listed else _with_code(text, lines[end:])
            marks.append((_read_mark(whole) or mark)._replace(quote=mark.quote))
            end += listed
            # The first line stays, or the body's first paragraph would be taken for the subject.
            lines[max(index, 1) : end] = [""] * (end - max(index, 1))
    return marks, "\n".join(lines)


def _with_list(text: str, below: Sequence[str]) -> tuple[str, int]:
    """A mark's text with the list that it leads into, and how many of the lines below that takes."""
    found = paragraphs([text, *below[:_LONGEST_LIST]])
    if not found or found[0].first or not list_marker(next(filter(str.strip, below), "")):
        return text, 0
    first = found[0]
    if first.listings:
        return with_lists(text, [first.listings[0]._replace(lead=text)]), first.listings[0].items[-1].last
    return (first.text, first.last) if first.last else (text, 0)


def _with_code(text: str, below: Sequence[str]) -> str:
    """A mark or a revert is staged in any case, so one that ends in a colon takes the start of what it announces."""
    if not text.endswith(":"):
        return text
    code = one_line(" ".join(takewhile(str.strip, dropwhile(lambda line: not line.strip(), below))))
    code = re.sub(r"(?:```|~~~)\S*|^> |`", "", code).strip()
    return f"{text} `{code[:_LONGEST_CODE]}{'…' * (len(code) > _LONGEST_CODE)}`" if code else text[:-1] + "."


def _label(text: str) -> str:
    return match[1].lower() if (match := _MARK.match(text)) else ""


def _is_trailer(lines: Sequence[str], index: int) -> bool:
    """Whether a line says something in words, in a paragraph of trailers. A squash may hold several of those."""
    key, _, said = lines[index].partition(":")
    if key != key.strip().capitalize() or not key.isalpha() or sum(map(str.isalpha, said)) < _FEWEST_LETTERS:
        return False
    above = list(takewhile(str.strip, reversed(lines[:index])))
    return len(above) < index and all(map(_TRAILER.match, [*above, *takewhile(str.strip, lines[index:])]))


def _starts_field(line: str) -> bool:
    return bool(_MARK.match(line) or (not line[0].isspace() and _OTHER_FIELD.match(line)))


def _is_lookalike(lines: Sequence[str], index: int) -> bool:
    """Whether a lower-case "decision:" is only a subject's area, or where a sentence happened to be wrapped."""
    label = lines[index].lstrip().partition(":")[0]
    if not (label.isalpha() and label.islower()):
        return False
    above = lines[index - 1].strip()
    return index == 0 or (above[-1:].isalpha() and not _OTHER_FIELD.match(above))


def reverted_commits(message: str) -> list[str]:
    """The ids, perhaps abbreviated, that a message says it reverts."""
    return [found for found in _REVERTED.findall(message) if found] if "This reverts" in message else []


def revert_lesson(commit: Commit, message: str) -> Mark | None:
    """The lesson of a revert that gives its reason. `message` is the commit's, without its marks."""
    revert = _REVERT.match(commit.subject[:300])
    if not revert or not (revert[1] or _REVERTED.search(message)):
        return None
    undone = re.sub(r" \(#\d+\)$", "", revert[1] or revert[2])
    if undone.startswith("Revert"):
        return None
    for passage in message_passages(message):
        said = max(_REVERTED.sub("\0", with_lists(passage.text, passage.listings)).split("\0"), key=len).strip()
        if connective := _CONNECTIVE.match(said):
            said = said[connective.end() :]
        if len(re.sub(r"\S*(?:#\d|://)\S*", "", said)) >= 15:
            reason = " ".join(sentences(said)[:3])
            quote = passage.quote if passage.listings else reason
            reason = _with_code(reason, passage.below)
            statement = f'"{undone}" was reverted{", " if reason.startswith("which ") else ": "}{reason}'
            title = f"Reverted: {undone if len(undone) < _LONGEST_NAME else title_for(undone)}"
            return Mark(statement=statement, quote=quote, kind="lesson", title=title, reason=reason, is_revert=True)
    return None
