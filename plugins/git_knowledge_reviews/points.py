"""Finds the passage of each thread that is most likely to be worth keeping."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from git_knowledge.api import (
    ReviewComment,
    Thread,
    capitalised,
    joined_lists,
    markdown_prose,
    one_line,
    redact,
    sentences,
    standing_alone,
)
from git_knowledge_reviews import cues

_LONGEST_COMMENT, _LONGEST_STATEMENT, _LONGEST_QUOTE = 8_000, 450, 300
_NOT_PROSE = re.compile(
    r"(?s:(```+|~~~+).*?(?:\1|\Z)|<!--.*?(?:-->|\Z))|^ *(?:>|\||#+ |[-*] \[[ xX]\]).*", re.MULTILINE
)
_BOT = re.compile(r"(?:\[bot\]|[-_]bot|^copilot)$", re.IGNORECASE)
_OPENING = re.compile(
    r"^(?:(?:@[a-z][\w-]*[,:]?|(?:\w+[ -])?nit(?:pick)?s?\b ?[:,.-]?|please|note that"
    r"|(?:just )?(?:fyi|btw|fwiw|unfortunately)[,:]?"
    r"|(?:also|actually|yes|yeah|no|well|again|however|note|style|ditto|same here|ok)[,:]) +)+",
    re.IGNORECASE,
)
_LIST_BELOW = r"[ \t]*\n\s*(?:[-*+]|\d+[.)]) "
_CODE = re.compile(r"[{};]$|[{}] |\);|https?://|\[\d\]")


@dataclass(frozen=True, kw_only=True)
class Point:
    """What one comment says."""

    statement: str
    #: Its paragraph, if that is short enough to quote.
    quote: str
    score: float
    comment: ReviewComment
    thread: Thread
    is_convention: bool
    is_nit: bool


def best_point(thread: Thread) -> Point | None:
    return max(_points(thread), key=lambda point: (point.comment.can_write, point.score), default=None)


def _points(thread: Thread) -> Iterator[Point]:
    people = [item for item in thread.comments if not item.is_bot and not _BOT.search(item.author)]
    for place, comment in enumerate(people):
        text, later = _NOT_PROSE.sub("\n", _typed(comment)), people[place + 1 :]
        if text.lstrip().startswith("/knowledge") or not any(
            cue.search(text) for cue in (cues.RULE, cues.CONVENTION, cues.HAZARD, cues.CHOICE)
        ):
            continue
        # A secret may be known only by words that are about to be cut away.
        score, passage, paragraph = max(_passages(joined_lists(redact(text))), default=(0, "", ""))
        if not score or _is_withdrawn(comment, later):
            continue
        is_accepted = thread.acted_on or any(cues.ACCEPTED.search(reply.text) for reply in later)
        score *= 1.15 if is_accepted else 1.05 if thread.resolved else 1
        yield Point(
            statement=capitalised(passage if passage.endswith((".", ".)", '."')) else f"{passage.rstrip(':!,;')}."),
            quote=paragraph if len(paragraph) <= _LONGEST_QUOTE else passage,
            score=score,
            comment=comment,
            thread=thread,
            is_convention=cues.is_convention(passage),
            is_nit=bool(cues.NIT.match(text)),
        )


def _typed(comment: ReviewComment) -> str:
    """Its text with the apostrophes that the cues have, where a phone or a Mac has curled them."""
    return re.sub(r"(?<=\w)’(?=\w)", "'", comment.text[:_LONGEST_COMMENT].replace("\r\n", "\n"))


def _passages(text: str) -> Iterator[tuple[float, str, str]]:
    """Yields each sentence that is no question, with the next if that explains it, between its score and paragraph."""
    for paragraph in re.split(r"\n\s*\n", text):
        said = [_OPENING.sub("", markdown_prose(sentence)) for sentence in sentences(paragraph)]
        for sentence, following in zip(said, [*said[1:], ""], strict=False):
            if not _is_statement(sentence):
                continue
            passage = sentence
            explains = cues.EXPLAINS.search(following) and _is_statement(f"{sentence} {following}")
            if explains and not cues.DOUBT.search(following) and not cues.PASSING.search(following):
                passage = f"{sentence} {following}"
            if passage.endswith(":") and re.search(re.escape(passage[-6:]) + _LIST_BELOW, text):
                continue
            weight = 0.6 if passage.endswith((":", "e.g.", "i.e.")) else 1
            if passage := standing_alone(passage):
                yield cues.strength(sentence, passage) * weight, passage, one_line(paragraph)


def _is_statement(text: str) -> bool:
    prose = re.sub(r"`[^`]*`", "code", text)
    return 15 <= len(text) <= _LONGEST_STATEMENT and "?" not in prose and not _CODE.search(prose)


def _is_withdrawn(comment: ReviewComment, later: Sequence[ReviewComment]) -> bool:
    """Whether its author took it back, or a maintainer contradicted it and had the last word."""
    if "~~" in comment.text.replace("~~~", ""):
        return True
    if any(reply.author == comment.author and cues.WITHDRAWN.search(_typed(reply)) for reply in later):
        return True
    return any(
        last.author != comment.author and last.can_write and cues.DISPUTED.search(_typed(last)) for last in later[-1:]
    )
