"""Writes a capture as a document, and brings a document into line with its capture."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from git_knowledge.api import LINES, PROJECT, Capture, Entry, Wording, formatted_words, letters, one_line, redact, slug
from git_knowledge_dex.citations import Citation, citations_for, cited_code, references
from git_knowledge_dex.document import Document
from git_knowledge_dex.editing import add_to_section, as_markdown, set_part, set_stamp, splice
from git_knowledge_dex.formats import FORMAT_OF_KIND, Format
from git_knowledge_dex.holdings import is_detail, split_tags
from git_knowledge_dex.metadata import METADATA
from git_knowledge_dex.stamp import Stamp, digest
from git_knowledge_dex.status import status_value

#: Room for the stamp, the heading above the citations, and a later `Status:` line.
_RESERVED_LINES = 5


def date_of(capture: Capture) -> str:
    return (capture.approved_at or capture.proposed_at)[:10]


def parts_of(capture: Wording) -> dict[str, str]:
    """The plain text of each part that a capture gives its document."""
    parts = {
        "title": capture.title,
        "tags": ", ".join(capture.tags),
        "scope": "" if capture.scope in (LINES, PROJECT) else capture.scope,
        "statement": capture.statement,
        "reason": capture.reason,
        "alternatives": "\n".join(capture.alternatives),
        **{name: text for name, text in capture.details.items() if is_detail(name)},
    }
    return {name: text for name, text in parts.items() if text.strip()}


def new_document(capture: Capture, kept: Mapping[str, Sequence[str]] | None = None, *, cite: bool = True) -> Document:
    """`kept` gives the Markdown of parts that are to stay as an earlier document had them."""
    parts = {"date": date_of(capture), **parts_of(capture)}
    room = _room(FORMAT_OF_KIND[capture.kind], parts)
    if len(capture.reason.split()) > 2 and capture.reason.casefold().rstrip(".") in capture.statement.casefold():
        parts.pop("reason", None)
    lines = {**{name: as_markdown(name, text) for name, text in parts.items()}, **(kept or {})}
    form = FORMAT_OF_KIND[capture.kind]
    stamp = Stamp(capture.id, imported=False)
    document = Document(f"# {lines.pop('title')[0]}\n\nDate: {lines.pop('date')[0]}\n{stamp.line()}\n", form)
    for name in sorted(lines, key=lambda name: (name != "statement", name)):
        document = set_part(document, name, lines[name])
    document = mark_status(document, capture, "")
    citations = citations_for(capture, room) if cite else []
    for citation in citations:
        document = _with_citation(document, citation)
    return set_stamp(document, stamp._replace(digests=_digests(capture, citations)))


def _with_citation(document: Document, citation: Citation) -> Document:
    """A bare reference goes below the statement. So does code, where its own heading would promise a missing reason."""
    form = document.form
    fills_section = citation.code and (form.citations != form.reason or "reason" in document.parts)
    title = form.citations if fills_section or not document.section(form.directive) else form.directive
    return add_to_section(document, title, citation.lines(), before_citations=False)


def mark_status(document: Document, capture: Capture, successor: str) -> Document:
    present = document.value("status")
    value = status_value(capture, document.form, present, successor)
    if value == present or (document.stamp.imported and not present and value == "current"):
        return document
    return set_part(document, "status", as_markdown("status", value) if value else [])


def changed_parts(document: Document, entry: Entry) -> tuple[dict[str, str], list[str]]:
    """The new text of each part that should change, and the parts that would if they had not been edited by hand."""
    wanted, stamp = parts_of(entry.capture), document.stamp
    changes, held_back = {}, []
    for name in dict.fromkeys([*wanted, *document.parts]):
        new, present = wanted.get(name, ""), document.value(name)
        if name in ("date", "status", "moved") or _same(name, present, new):
            continue
        if not present:
            # The record makes up a title, tags and a statement for an imported document that has none.
            asked_for = entry.fresh and name not in ("title", "tags", "statement")
            if not stamp.wrote(name, new) and (asked_for or not stamp.imported):
                changes[name] = new
        elif stamp.wrote(name, present) or (new and _is_recorded(name, present, entry)):
            changes[name] = new
        elif new and not stamp.wrote(name, new) and entry.edited:
            held_back.append(name)
    return changes, held_back


def _is_recorded(name: str, present: str, entry: Entry) -> bool:
    """Whether a part's present text is an earlier wording, so that replacing it loses nothing."""
    if entry.edited or not entry.holding:
        return False
    return name != "scope" and (name != "statement" or present == entry.holding.statement)


def _same(name: str, present: str, new: str) -> bool:
    """The record holds a document's text with its secrets redacted and its tags tidied. That is no difference."""
    if name == "tags":
        return {slug(tag, 40) for tag in split_tags(present)} - {""} == {slug(tag, 40) for tag in split_tags(new)}
    return _words(new) == _words(present) or _words(new) == _words(redact(present))


def _words(text: str) -> str:
    return one_line(" ".join(formatted_words(text)))


def updated(document: Document, capture: Capture, changes: Mapping[str, str], *, fresh: bool = False) -> Document:
    """Lines that only moved within their file are renumbered on approval, or along with a change of wording."""
    before, renumber = document, fresh or bool(changes)
    for name, text in changes.items():
        document = set_part(document, name, as_markdown(name, text) if text else [])
    if document.stamp.imported:
        return _note_moves(document, capture, renumber)
    wanted = citations_for(capture, _room(document.form, parts_of(capture)))
    as_shown = _as_shown(document, capture, wanted, before.value("statement"), renumber)
    document, shown = _recite(document, as_shown)
    if document.text == before.text:
        return before
    return set_stamp(document, document.stamp._replace(digests=_digests(capture, [*wanted, *shown])))


def converted(document: Document, capture: Capture, changes: Mapping[str, str]) -> Document:
    """The document in the format of the capture's new kind, with all the text that is not to change as it was."""
    kept = {name: document.raw(name) for name in document.parts if name not in changes}
    if "title" in kept:
        kept["title"] = [kept["title"][0].removeprefix(document.title_mark)]
    for name in kept.keys() & document.fields.keys():
        field = document.fields[name]
        kept[name] = as_markdown(name, field.value) if field.more else [field.first]
    fresh = new_document(capture, kept, cite=not document.stamp.imported)
    stamp = fresh.stamp._replace(imported=document.stamp.imported, promotion=document.stamp.promotion)
    in_front = [name for name, lines in document.parts.items() if lines[0] < document.front_matter_end]
    for name in in_front:
        fresh = set_part(fresh, name, [])
    front_matter = document.lines[: document.front_matter_end]
    whole = Document("\n".join([*front_matter, set_stamp(fresh, stamp).text]), fresh.form)
    for name in changes.keys() & in_front:
        whole = set_part(whole, name, as_markdown(name, changes[name]) if changes[name] else [])
    return whole


def is_misfiled(document: Document, capture: Capture) -> bool:
    """Whether the capture has changed its kind. If it is the document that was changed, that is left so."""
    form = FORMAT_OF_KIND.get(capture.kind, document.form)
    return form is not document.form and not document.stamp.wrote("format", form.name)


def _as_shown(
    document: Document, capture: Capture, wanted: Sequence[Citation], was: str, renumber: bool
) -> list[Citation]:
    """Puts in place of each citation the document's own, if that still shows the cited code, or more of it."""
    quotes = {item.place: letters(item.quote) for item in cited_code(capture)}
    spare, found = list(document.citations.values()), []
    # An excerpt depends on the statement, so one that somebody deleted may have looked different.
    room = _room(document.form, parts_of(capture))
    earlier = [item for text in (was, "") for item in citations_for(replace(capture, statement=text), room)]
    deleted = {item.place: item for item in earlier if not spare and item.is_in(document.stamp)}
    for new in wanted:
        alike = [old for old in spare if old.path == new.path and _covers(old, new, quotes[new.place])]
        old = next((item for item in alike if item.place == new.place), next(iter(alike), None))
        if old:
            spare.remove(old)
        found.append(old._replace(place=new.place) if old and renumber else old or deleted.get(new.place, new))
    return found


def _covers(old: Citation, new: Citation, quote: str) -> bool:
    shown = [line.strip() for line in old.code]
    has_more = len(old.code) > len(new.code) and all(line.strip() in shown for line in new.code)
    return _is_moved(old, new) or (has_more and letters("".join(shown)) in quote)


def _recite(document: Document, wanted: Sequence[Citation]) -> tuple[Document, list[Citation]]:
    """Moves, replaces and adds citations, and returns those now shown. One that has no successor stays."""
    waiting = list(wanted)
    successors: dict[range, Citation] = {}
    for test in (_is_equal, _is_moved, lambda old, new: not new.is_in(document.stamp)):
        for span, old in document.citations.items():
            if span not in successors and (new := next((item for item in waiting if test(old, item)), None)):
                successors[span] = new
                waiting.remove(new)
    shown = {**document.citations, **successors}
    added = [item for item in waiting if not item.is_in(document.stamp)]
    for span, old in reversed(list(document.citations.items())):
        if shown[span] != old:
            moved = _is_moved(old, shown[span])
            document = splice(document, span[:1] if moved else span, shown[span].lines()[: 1 if moved else None])
    for citation in added:
        document = _with_citation(document, citation)
    return document, list(shown.values())


def _is_moved(old: Citation, new: Citation) -> bool:
    return "".join(old.identity.split()) == "".join(new.identity.split())


def _is_equal(old: Citation, new: Citation) -> bool:
    return old.place == new.place and _is_moved(old, new)


def _note_moves(document: Document, capture: Capture, renumber: bool) -> Document:
    """References in somebody's prose are part of the approved wording, so new places go on a line of their own."""
    named = {item.path for item in references(document.text)}
    if not renumber and all(item.path in named for item in cited_code(capture)):
        return document
    prose = set_part(document, "moved", [])
    written = {item.place for item in references(prose.text)}
    cited = [item.place for item in cited_code(capture)]
    moved = [place for place in cited if place not in written] if written.difference(cited) else []
    if not moved and not document.value("moved").startswith("cited code is now at "):
        return document
    return set_part(document, "moved", as_markdown("moved", f"cited code is now at {', '.join(moved)}") * bool(moved))


def _room(form: Format, parts: Mapping[str, str]) -> int:
    """How many lines are left for citations, judging by the wording alone so that everyone gets the same."""
    used = sum(1 if name in METADATA else text.count("\n") + 4 for name, text in parts.items() if name != "date")
    return form.limit - used - _RESERVED_LINES if form.limit else sys.maxsize


def _digests(capture: Capture, citations: Iterable[Citation]) -> frozenset[str]:
    parts = [("format", FORMAT_OF_KIND[capture.kind].name), *parts_of(capture).items()]
    return frozenset(digest(*part) for part in [*parts, *(("citation", item.identity) for item in citations)])
