"""The one-line rule that stands for a document in the instructions file: how it is written, and found again."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import quote, unquote

from git_knowledge.api import (
    LINES,
    PROJECT,
    Capture,
    Wording,
    formatted_words,
    inert_markdown,
    letters,
    marked_ids,
    marker,
    one_line,
    plain_markdown,
    sentences,
)
from git_knowledge_dex.citations import cited_code
from git_knowledge_dex.discovery import AGENTS_DOCS, CLAUDE_DOCS
from git_knowledge_dex.instructions import Instructions, stems
from git_knowledge_dex.stamp import digest, is_among

_SHORT_RULE, _LONGEST_RULE = 160, 280
#: What says where a statement holds, as in "In `upload`: ".
_LEAD = re.compile(r"(?:In )?`[^`]+`(?:, at `[^`]+`|, under \".*?\")?: ")
_DETAILS = "Details: "
_POINTS_ELSEWHERE = re.compile(
    r"(?i)\b(?:it|its|this|these|those|them|such|above|below|here)\b|^(?:otherwise|but|so|also|instead)\b"
)
_DIRECTIVE = re.compile(
    r"(?i)(?:^|[.;:,] |\bso )(?:always|never|don['’]t|do not|avoid|prefer|make sure|be sure|only use)\b"
    r"|\b(?:must|should) (?:not|never|always)\b|\b(?:mustn|shouldn)['’]t\b"
    r"|^(?:use|run|pass|call)\b.*(?:\binstead of|\brather than|, not)\b"
)
# What nearly every rule says, and so tells nothing about where it belongs.
_COMMONPLACE = stems(
    "always never use make must should avoid prefer instead run write project code file knowledge note"
)
_BULLET = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)]) +")
_COMMENT = re.compile(r"<!--([\w :-]{0,80})-->")


class Rule(NamedTuple):
    """A list item with our comment, or one that ends in `Details: PATH`, whoever wrote it."""

    lines: range
    bullet: str
    #: On one line, without the bullet and the comment.
    text: str
    path: str
    capture: str | None
    #: Whether it still says what we wrote. A formatter may have wrapped it, or changed its bullet.
    is_ours: bool
    #: Whether somebody went on after it, or nested something under it, which cannot stay without it.
    goes_on: bool

    def says(self, text: str) -> bool:
        """A rule that holds invisible characters says more, and so is written anew."""
        ours, theirs = (formatted_words(plain_markdown(each)) for each in (self.text, text))
        return one_line(self.text) == self.text and ours == theirs


def rule_text(capture: Capture, path: str) -> str:
    """It is read far from the code that it is about, so it says where that is."""
    rule = _rule_of(capture)
    rule += "" if rule.endswith((".", "!", "?", "。")) else "."
    cited = next((item.path for item in cited_code(capture)), None)
    if capture.scope not in (LINES, PROJECT, "") and capture.scope not in rule:
        rule = f"For `{capture.scope}`: {rule}"
    elif capture.scope == LINES and cited and not _LEAD.match(rule) and posixpath.basename(cited) not in rule:
        rule = f"{rule} See {cited}."
    return inert_markdown(f"{rule} {_DETAILS}{path}")


def rule_line(text: str, capture_id: str, bullet: str = "- ") -> str:
    return f"{bullet}{text} <!-- {marker(capture_id)} {digest('rule', _portable(text))} -->"


def _portable(text: str) -> str:
    """What a rule's digest is made from. `dex migrate` does not change it."""
    return plain_markdown(text).replace(CLAUDE_DOCS, AGENTS_DOCS)


def _with_invisible(text: str) -> str:
    """A rule that was written with invisible characters has them in its digest. `plain_markdown` would drop them."""
    return unquote(_portable(re.sub(r"[^\0-$&-~]", lambda found: quote(found[0], errors="replace"), text)))


def is_directive(text: str) -> bool:
    return bool(_DIRECTIVE.search(text))


def _rule_of(wording: Wording) -> str:
    """Agents read it in every session, so it is no more of the statement than it needs to be.

    A sentence that is taken out may lose a condition, so one that is no directive is taken only if something must go.
    """
    statement = wording.statement
    if len(statement) <= _SHORT_RULE:
        return statement
    lead = found[0] if (found := _LEAD.match(statement)) else ""
    said = sentences(statement.removeprefix(lead))
    alone = [text for text in said if not _POINTS_ELSEWHERE.search(text)]
    choices = (
        *(lead + text for text in alone if is_directive(text)),
        statement,
        *(lead + text for text in alone if letters(wording.title) in letters(text)),
        *(lead + text for text in reversed(list(accumulate(said, "{} {}".format)))),
    )
    return next((text for text in choices if len(text) <= _LONGEST_RULE), lead + wording.title.removeprefix(lead))


def topic_of(wording: Wording) -> dict[str, int]:
    """The words by which to find a rule's section. Tags count double."""
    words = dict.fromkeys(stems(f"{wording.title} {wording.statement}") - _COMMONPLACE, 1)
    return words | dict.fromkeys(stems(" ".join(wording.tags)) - _COMMONPLACE, 2)


def read_rules(file: Instructions) -> Iterator[Rule]:
    for bullet, lines in _items(file):
        text = " ".join(" ".join(file.lines[lines.start : lines.stop]).removeprefix(bullet).split())
        comment = next((found for found in reversed(list(_COMMENT.finditer(text))) if marked_ids(found[0])), None)
        said, after = (text[: comment.start()].rstrip(), text[comment.end() :]) if comment else (text, "")
        digests = re.findall(r"\b[0-9a-f]{5}\b", comment[1]) if comment else []
        # Other plugins mark lines in these files too, but with no digest.
        if digests or _DETAILS in said:
            is_unedited = any(is_among(digests, "rule", form(said)) for form in (_portable, _with_invisible))
            yield Rule(
                lines=lines,
                bullet=bullet,
                text=said,
                path=plain_markdown(said).rpartition(_DETAILS)[2].removesuffix(".").strip("`"),
                capture=marked_ids(comment[0])[0] if comment else None,
                is_ours=is_unedited and not after,
                goes_on=bool(after) or _has_more_below(file, lines),
            )


def _items(file: Instructions) -> Iterator[tuple[str, range]]:
    """Each list item's bullet, and the lines of its first paragraph, as far as a comment that ends a line."""
    for first, line in enumerate(file.lines):
        if first not in file.code and (bullet := _BULLET.match(line)):
            end = first + 1
            while end < len(file.lines) and end not in file.code and _continues(*file.lines[end - 1 : end + 1]):
                end += 1
            yield bullet[0], range(first, end)


def _continues(above: str, line: str) -> bool:
    return not above.rstrip().endswith("-->") and bool(re.match(r"[ \t]+\S", line)) and not _BULLET.match(line)


def _has_more_below(file: Instructions, lines: range) -> bool:
    below = next((file.lines[at] for at in range(lines.stop, len(file.lines)) if file.lines[at].strip()), "")
    return _indent(below) > _indent(file.lines[lines.start])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
