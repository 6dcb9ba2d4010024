"""Says what knowledge a document holds."""

from __future__ import annotations

import posixpath
import re

from git_knowledge.api import LINES, PROJECT, Holding, kind_for
from git_knowledge_dex.citations import references
from git_knowledge_dex.document import Document
from git_knowledge_dex.formats import section_title
from git_knowledge_dex.status import status_of

# What the record takes. A part that is larger stays in the document alone.
_MOST_STATEMENT, _MOST_TITLE, _MOST_TEXT, _MOST_ITEM, _MOST_ITEMS = 4_000, 400, 45_000, 2_000, 50


def holding_of(path: str, document: Document) -> Holding:
    title, statement, reason = (document.value(name) for name in ("title", "statement", "reason"))
    if not statement or len(statement) > _MOST_STATEMENT:
        statement = title[:_MOST_STATEMENT] or posixpath.basename(path)
    alternatives = tuple(filter(None, document.value("alternatives").split("\n")))
    if len(alternatives) > _MOST_ITEMS or any(len(item) > _MOST_ITEM for item in alternatives):
        alternatives = ()
    guessed = kind_for(statement) if document.stamp.imported else ""
    lines = document.parts.get("statement") or document.parts.get("title") or [0]
    cited = tuple(references(document.text))
    return Holding(
        statement=statement,
        title=title if len(title) <= _MOST_TITLE else "",
        kind=guessed if guessed in document.form.kinds else document.form.kinds[0],
        tags=split_tags(document.value("tags")),
        scope=document.value("scope") or (LINES if cited else PROJECT) if document.stamp.capture else "",
        reason=reason if len(reason) <= _MOST_TEXT else "",
        alternatives=alternatives,
        details=_details(document),
        path=path,
        lines=(document.line_in_file(lines[0]), document.line_in_file(lines[-1])),
        capture=document.stamp.capture,
        status=status_of(document.value("status")).replace("rejected", "superseded"),
        evidence=cited,
    )


def split_tags(text: str) -> tuple[str, ...]:
    tags = (tag.strip(" `'\"#[]") for tag in re.split(r"[,;]| (?=#)|(?<=`) (?=`)", text))
    return tuple(filter(None, tags))[:_MOST_ITEMS]


def is_detail(name: str) -> bool:
    return name in ("environment", "preamble") or (name != "alternatives" and section_title(name) is not None)


def _details(document: Document) -> dict[str, str]:
    details, room = {}, _MOST_TEXT
    for name in filter(is_detail, document.parts):
        text = document.value(name)
        if text and len(name) + len(text) <= room:
            details[name] = text
            room -= len(name) + len(text)
    return details
