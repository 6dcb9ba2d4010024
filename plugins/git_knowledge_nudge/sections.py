"""Adds lines to a Markdown section, and leaves every line that is there as it is."""

from __future__ import annotations

from git_knowledge.api import Heading, MarkdownDocument, headings, markdown_prose


def is_titled(heading: Heading, title: str) -> bool:
    return markdown_prose(heading.title).strip("`: ").lower() == title.lower()


def section(text: str, title: str) -> Heading | None:
    return next((item for item in headings(text) if item.level > 1 and is_titled(item, title)), None)


def append_under(path: str, text: str, title: str, new: list[str]) -> str:
    """The lines go after the section's own text, before any subsection. A missing section is added at the end."""
    document = MarkdownDocument(path, text.removesuffix("\n") + "\n" if text else "")
    if found := section(text, title):
        document.append(document.opening(found), new)
    else:
        document.insert(len(document.lines), [f"## {title}", "", *new])
    return document.text
