"""Changes one part of a document, and no other line."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from git_knowledge.api import MarkdownDocument, inert_markdown
from git_knowledge_dex.document import Document
from git_knowledge_dex.formats import section_title
from git_knowledge_dex.markup import inert_block
from git_knowledge_dex.metadata import METADATA
from git_knowledge_dex.stamp import Stamp, digest


def as_markdown(name: str, text: str) -> list[str]:
    """The lines that stand for a part's plain text."""
    if name == "alternatives":
        return [f"- {inert_markdown(item)}" for item in text.split("\n")]
    if name == "title" and text.endswith("#"):
        # A heading would lose a closing "#".
        return [f"{inert_markdown(text[:-1] + '.')[:-1]}\\#"]
    return [inert_markdown(text)] if name in ("title", "statement", *METADATA) else inert_block(text)


def set_part(document: Document, name: str, lines: Sequence[str]) -> Document:
    """Replaces a part, adds it where it belongs or, given no lines, removes it. Metadata comes without its label."""
    present = document.parts.get(name)
    if lines and name == "title":
        lines = [f"{document.title_mark}{lines[0]}"]
    elif lines and name in METADATA:
        lines = document.fields[name].rewritten(lines[0]) if present else [f"{name.capitalize()}: {lines[0]}"]
    if present:
        changed = splice(document, present, lines)
        return changed if lines or name in METADATA else _close_gap(changed, present[0])
    if not lines:
        return document
    if name == "title":
        return _insert_block(document, document.front_matter_end, lines)
    if name in METADATA:
        return _insert_in_head(document, METADATA[: METADATA.index(name)], lines[0])
    if name == "preamble":
        return _insert_block(document, document.sections[0].start if document.sections else len(document.lines), lines)
    form = document.form
    titles = {"statement": form.directive, "reason": form.reason, "alternatives": form.alternatives}
    return add_to_section(document, titles.get(name) or section_title(name) or name, lines, before_citations=True)


def set_stamp(document: Document, stamp: Stamp) -> Document:
    if document.stamp_line is not None and document.lines[document.stamp_line] == stamp.line():
        return document
    if document.stamp_line is not None:
        return splice(document, [document.stamp_line], [stamp.line()])
    return _insert_in_head(document, METADATA, stamp.line())


def claimed(document: Document, capture_id: str, promotion: str = "") -> Document:
    """The document with a stamp, if it had none, that names its capture and notes any promotion."""
    first = Stamp(capture_id, frozenset([digest("format", document.form.name)]))
    stamp = document.stamp if document.stamp.capture else first
    return set_stamp(document, stamp._replace(promotion=promotion or stamp.promotion))


def add_to_section(document: Document, title: str, lines: Sequence[str], *, before_citations: bool) -> Document:
    """Adds lines at the end of a section, which is made if there is none."""
    if section := document.section(title):
        cited = [span.start for span in document.citations if section.start < span.start < section.end]
        return _insert_block(document, cited[0] if cited and before_citations else section.end, lines)
    return _insert_block(document, _place_for(document, title), [f"## {inert_markdown(title)}", "", *lines])


def _place_for(document: Document, title: str) -> int:
    """A section of the format follows those that come before it there. Any other goes last."""
    order = document.form.sections
    earlier = order[: order.index(title)] if title in order else ()
    return max((found.end for found in map(document.section, earlier) if found), default=len(document.lines))


def splice(document: Document, numbers: Collection[int], lines: Sequence[str]) -> Document:
    """Puts lines in the place of others, which need not be next to each other."""
    kept = [line for number, line in enumerate(document.lines) if number not in numbers]
    kept[min(numbers) : min(numbers)] = lines
    return Document("\n".join(kept), document.form)


def _insert_block(document: Document, at: int, lines: Sequence[str]) -> Document:
    while at and not document.lines[at - 1].strip():
        at -= 1
    changed = MarkdownDocument("", "\n".join(document.lines))
    changed.insert(at, lines, check=False)
    return Document(changed.text if at < document.line_count else changed.text.removesuffix("\n") + "\n", document.form)


def _insert_in_head(document: Document, after: Sequence[str], line: str) -> Document:
    """Adds a line below the named metadata, but never in front matter, where it might not be valid."""
    above = [number for name in after for number in document.parts.get(name, ()) if number >= document.front_matter_end]
    if not above:
        return _insert_block(document, document.title.body if document.title else document.front_matter_end, [line])
    return splice(document, [max(above)], [document.lines[max(above)], line])


def _close_gap(document: Document, at: int) -> Document:
    """Removes the blank line that a removed part leaves, and its heading if nothing else is under it."""
    for section in document.sections:
        if section.start < at <= section.end and not "".join(document.lines[section.body : section.end]).strip():
            return splice(document, range(section.start, section.end), [])
    doubled = 0 < at < len(document.lines) and not (document.lines[at - 1] + document.lines[at]).strip()
    return splice(document, [at - 1], []) if doubled else document
