"""Evidence: where it is from, and what it quotes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from git_knowledge.display.highlight import highlight
from git_knowledge.display.wrapping import Styled, defused, folded, paragraph
from git_knowledge.model.captures import Capture, Evidence
from git_knowledge.model.console import Console, Span
from git_knowledge.text.plain import count, one_line

#: Of one excerpt, so that a capture fits on a screen.
MOST_LINES = 14
_CHANGE_STYLES = {"+": "green", "-": "red"}
_CONTEXT, _GUTTER = 3, 5


def worth_quoting(capture: Capture) -> list[Evidence]:
    """Picks the evidence to show a reviewer: lines that state it first, and those that only suggest it last.

    A message that the statement repeats word for word is named, and not quoted again.
    """
    ordered = sorted(capture.evidence, key=lambda item: (item.inferred, not item.path))
    repeated = [item for item in ordered if not item.path and one_line(item.quote) == capture.statement]
    return [replace(item, quote="") if item in repeated else item for item in ordered]


def describe(evidence: Evidence) -> str:
    if evidence.path:
        return one_line(evidence.place)
    if evidence.type in ("message", "note") and evidence.commit:
        return f"{evidence.type.capitalize()} of {evidence.commit[:10]}"
    if evidence.type == "review":
        return f"Review by {one_line(evidence.source)}"
    return f"{'Stated by' if evidence.type == 'person' else 'From'} {one_line(evidence.source)}"


def evidence_heading(evidence: Evidence) -> list[Span]:
    heading: list[Span] = [("blue", defused(describe(evidence)))]
    if evidence.path:
        at = f" at {evidence.commit[:10]}" if evidence.commit else " (uncommitted)"
        heading.append(("dim", at + (", inferred" if evidence.inferred else "")))
    elif evidence.type in ("message", "note") and not evidence.quote:
        heading.append(("dim", ", word for word"))
    return heading


def quoted_lines(evidence: Evidence) -> list[str]:
    return _dedented(evidence.quote.split("\n") if evidence.quote else [])


def changed_lines(before: Evidence, diff: str) -> list[str]:
    """The body of a citation's diff or, without one, its lines as deleted."""
    if not diff:
        return [f"-{line}" for line in quoted_lines(before)]
    body = diff.partition("\n@@ ")[2].removesuffix("\n").split("\n")[1:]
    lines = [line[:1] + text for line, text in zip(body, _dedented([line[1:] for line in body]), strict=True)]
    return _near_changes(lines)


def _near_changes(lines: Sequence[str]) -> list[str]:
    """Folds long runs of unchanged lines, which could crowd out the change itself."""
    changed = [place for place, line in enumerate(lines) if line[:1] in _CHANGE_STYLES]
    near = {place + distance for place in changed for distance in range(-_CONTEXT, _CONTEXT + 1)}
    kept: list[str] = []
    for is_near, run in groupby(enumerate(lines), key=lambda pair: pair[0] in near):
        texts = [line for _, line in run]
        kept += texts if is_near or len(texts) == 1 else [f" … {count(len(texts), 'unchanged line')}"]
    return kept


def _dedented(lines: Sequence[str]) -> list[str]:
    lines = [line.expandtabs(4) for line in lines]
    indent = min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=0)
    return [line[indent:] for line in lines]


def clipped(lines: Sequence[str], most: int = MOST_LINES) -> list[str]:
    """Keeps at most `most` lines, the last of which says if more were left out."""
    if len(lines) <= most:
        return list(lines)
    return [*lines[: most - 1], f"… {count(len(lines) - most + 1, 'more line')}"]


def show_evidence(console: Console, evidence: Evidence, *, indent: int = 0, excerpt: bool = False) -> None:
    """Prints evidence. Only an excerpt is cut and highlighted, since a highlighter is slow to load."""
    console.out(" " * indent, *evidence_heading(evidence))
    if evidence.path and evidence.lines:
        lines = [defused(line) for line in quoted_lines(evidence)]
        shown = lines[: MOST_LINES - 1] if excerpt and len(lines) > MOST_LINES else lines
        rows = highlight(evidence.path, shown) if excerpt else [[("", line)] for line in shown]
        _show_numbered(console, rows, evidence.lines[0])
        if len(shown) < len(lines):
            console.out(("dim", f"{'':>{_GUTTER}} … {count(len(lines) - len(shown), 'more line')}"))
    elif evidence.quote:
        paragraph(console, evidence.quote, indent=indent + 2 if indent else 4)


def _show_numbered(console: Console, rows: Sequence[Sequence[Styled]], first: int) -> None:
    gutter = max(len(str(first + len(rows))), _GUTTER)
    for number, row in enumerate(rows, first):
        for place, spans in enumerate(folded(row, console.width - gutter - 3)):
            console.out(("dim", f"{'' if place else number:>{gutter}} | "), *spans)


def show_changes(console: Console, lines: Sequence[str], *, indent: int = 0) -> None:
    for line in lines:
        style = _CHANGE_STYLES.get(line[:1], "")
        for spans in folded([(style, defused(line[1:]))], console.width - indent - 1):
            console.out(" " * indent, (style, line[:1]), *spans)
