"""CONTEXT.md: its version, its terms and its decisions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from git_knowledge.api import (
    Capture,
    Heading,
    Holding,
    front_matter_end,
    inert_markdown,
    list_marker,
    markdown_prose,
    one_line,
    plain_markdown,
)
from git_knowledge_compound.markup import LabelledDocument, Paragraph, comment, commented_id, table_rows
from git_knowledge_compound.roles import ADR, Role

LANGUAGE, DECISIONS, GOTCHAS = "Ubiquitous Language", "Architectural Decisions", "Domain Gotchas"
_TITLE = "# CONTEXT.md — Domain Knowledge"
OPENING = (
    f"{_TITLE}\n<!-- Version: 1 -->\n\n## {LANGUAGE}\n\n## {DECISIONS}\n\n## {GOTCHAS}\n\n## Synonyms / Alias Map\n"
)

_VERSION = re.compile(r"(^\W{0,9}|<!--[^>]*?\b)(version[*_]{0,2}:[*_ ]*v?)(\d{1,9})", re.IGNORECASE)
_TERM = r"(?P<bold>\*\*|__)(?P<term>.+?):?(?P=bold)\s*(?:[:—–-]\s*)?(?P<meaning>.*)"
_PLAIN_TERM = r"(?P<term>[^:]{1,60}):"
_BLOCK_TITLE = r"\*\*AD-(\d{1,9}):"
_ENDING = r"(?: \*\((stale|superseded|rejected)\)\*)?((?: <!--(?:(?!-->).)*-->)*)$"
#: In a term's marker: the statement is the meaning alone, and does not start with the term.
_VERBATIM = " verbatim"


def _version_line(context: LabelledDocument) -> tuple[int, re.Match[str]] | None:
    """Only the header counts, since a version further down is some library's."""
    end = next((heading.start for heading in context.sections() if heading != context.title), len(context.lines))
    return next(((n, match) for n in range(end) if (match := _VERSION.search(context.lines[n]))), None)


def version(context: LabelledDocument) -> int | None:
    found = _version_line(context)
    return int(found[1][3]) if found else None


def set_version(context: LabelledDocument, number: int) -> None:
    if found := _version_line(context):
        place, match = found
        context.lines[place] = f"{match.string[: match.start(3)]}{number}{match.string[match.end(3) :]}"
    else:
        place = context.title.body if context.title else front_matter_end(context.text)
        context.lines.insert(place, f"<!-- Version: {number} -->")


def known_terms(context: LabelledDocument) -> list[str]:
    """The terms of the glossary, whether listed, in a table or as headings, and their aliases."""
    language = context.section(LANGUAGE)
    texts = [item.markdown for item in context.paragraphs(language)]
    names = [match["term"] for text in texts if (match := re.match(_TERM, text) or re.match(_PLAIN_TERM, text))]
    names += [row[0] for row in table_rows(context, language)]
    names += [heading.title for heading in context.sections(within=language)] if language else []
    aliases = context.section("synonyms|alias")
    for _, line in context.visible(aliases) if aliases else ():
        names += re.split("[:,]", line.removeprefix(list_marker(line)))
    return [
        plain for name in names for part in re.split(r"[()]| / ", markdown_prose(name)) if (plain := part.strip("`-* "))
    ]


def add(context: LabelledDocument, role: Role, capture: Capture) -> None:
    title = LANGUAGE if role is Role.TERM else DECISIONS
    section = context.require(title, title)
    numbers = [match[1] for _, line in context.visible(section) if (match := re.match(_BLOCK_TITLE, line))]
    if role is Role.DECISION and numbers:
        name = f"AD-{max(map(int, numbers)) + 1:0{len(numbers[-1])}}"
        context.append(section, [f"**{name}: {_bold(capture.title)}**", "", _text(role, capture)])
    else:
        context.append(section, [context.bullet(section) + _text(role, capture)])


def update(context: LabelledDocument, capture: Capture, *, reword: bool) -> None:
    """Brings a term or a decision into line. What is no longer approved is marked so, and keeps its words."""
    for role, paragraph in _paragraphs(context):
        if commented_id(paragraph.markdown) == capture.id:
            body, _, comments = _parts(paragraph.markdown)
            text = _text(role, capture) if reword else f"{body}{_flag(capture)}{comments}"
            first = context.lines[paragraph.start]
            inner = first.lstrip(" \t>")
            context.lines[paragraph.start : paragraph.end] = [first.removesuffix(inner) + list_marker(inner) + text]
            return


def holdings(context: LabelledDocument) -> Iterator[Holding]:
    for role, paragraph in _paragraphs(context):
        body, flag, comments = _parts(paragraph.markdown)
        capture, title = commented_id(comments), ""
        statement = plain_markdown(body) if capture else markdown_prose(body)
        if role is Role.TERM and (match := re.match(_TERM, body)):
            title, meaning = plain_markdown(match["term"]), plain_markdown(match["meaning"])
            statement = meaning if f"{_VERBATIM} -->" in comments else f"{title}: {meaning}"
        yield Holding(
            statement=statement,
            kind="term" if role is Role.TERM else "decision",
            path=context.path,
            lines=(paragraph.start + 1, paragraph.end),
            capture=capture,
            name=title,
            status="superseded" if flag == "rejected" else flag or "approved",
        )


def term_line(capture: Capture) -> tuple[str, str]:
    """The term and its meaning."""
    term, colon, meaning = capture.statement.partition(": ")
    return (term, meaning) if colon and len(term.split()) <= 5 else (capture.title, capture.statement)


def _paragraphs(context: LabelledDocument) -> Iterator[tuple[Role, Paragraph]]:
    """Those of the two sections, and ours wherever somebody has moved them."""
    language, decisions = context.section(LANGUAGE), context.section(DECISIONS)
    for paragraph in context.paragraphs(context.whole):
        if _is_in(paragraph, language):
            yield Role.TERM, paragraph
        elif _is_in(paragraph, decisions):
            yield Role.DECISION, paragraph
        elif commented_id(paragraph.markdown):
            yield Role.TERM if re.match(_TERM, paragraph.markdown) else Role.DECISION, paragraph


def _is_in(paragraph: Paragraph, section: Heading | None) -> bool:
    return section is not None and section.body <= paragraph.start < section.end


def _parts(markdown: str) -> tuple[str, str, str]:
    """An item's words, the flag after them, and its closing comments."""
    match = re.search(_ENDING, markdown)
    assert match is not None
    return markdown[: match.start()], match[1] or "", match[2]


def _text(role: Role, capture: Capture) -> str:
    body, mark = inert_markdown(capture.statement), comment(capture.id)
    if role is Role.TERM:
        term, meaning = term_line(capture)
        body = f"**{_bold(term)}**: {inert_markdown(meaning)}"
        mark = mark.replace(" -->", f"{_VERBATIM} -->") if meaning == capture.statement else mark
    name = re.sub(r"[<>]|-(?=-)", "", one_line(capture.details.get(ADR, "")))
    source = f"from ADR: {name}" if name else f"from commit: {capture.commit[:10]}" if capture.commit else ""
    return f"{body}{_flag(capture)}{f' <!-- {source} -->' if source else ''} {mark}"


def _bold(text: str) -> str:
    return inert_markdown(text).replace("**", r"\*\*")


def _flag(capture: Capture) -> str:
    return "" if capture.status == "approved" else f" *({capture.status})*"
