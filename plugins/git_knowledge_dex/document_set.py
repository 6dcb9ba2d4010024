"""Finds the documents in a tree."""

from __future__ import annotations

import posixpath
import re
from functools import cached_property, lru_cache

from git_knowledge.api import (
    Documents,
    Files,
    Filter,
    Holding,
    KnowledgeError,
    MarkdownDocument,
    Project,
    Skip,
    conflict_sides,
    first_conflict,
)
from git_knowledge_dex.discovery import AGENTS_DOCS, CLAUDE_DOCS
from git_knowledge_dex.document import Document
from git_knowledge_dex.editing import set_part, set_stamp
from git_knowledge_dex.file_checks import read_markdown, require_no_conflict
from git_knowledge_dex.formats import FORMATS, Format
from git_knowledge_dex.holdings import holding_of

# One command reads the same documents for holdings, for planning and for rules.
_parsed = lru_cache(maxsize=4096)(Document)


class DocumentSet:
    """Both places for documents are read, since adding or removing a CLAUDE.md changes which one is in use."""

    def __init__(self, files: Files) -> None:
        self._files = files
        #: The format of each folder, by its real path.
        self._folders: dict[str, Format] = {}
        self._refused: list[Skip] = []
        self._read: dict[str, str | Skip] = {}
        #: The documents read so far that a merge left in conflict, and that hold only our words.
        self.settled: set[str] = set()
        for docs in filter(files.exists, (CLAUDE_DOCS, AGENTS_DOCS)):
            try:
                for form in FORMATS:
                    self._folders[files.real_path(f"{docs}/{form.folder}")] = form
            except KnowledgeError as error:
                self._refused.append(Skip(reason="unreadable", detail=str(error), source=docs))

    @cached_property
    def texts(self) -> dict[str, str]:
        """Each document's text, by path."""
        return {path: text for path in self._paths if isinstance(text := self._text(path), str) and text.strip()}

    @property
    def unreadable(self) -> list[Skip]:
        return [*self._refused, *(item for item in map(self._text, self._paths) if isinstance(item, Skip))]

    def is_empty(self) -> bool:
        return not any(isinstance(text, str) and text.strip() for text in map(self._text, self._paths))

    def text(self, path: str) -> str:
        text = self._text(path)
        if isinstance(text, Skip):
            raise KnowledgeError(text.detail)
        return text

    def document(self, path: str) -> Document:
        return _parsed(self.text(path), self._format(path))

    @cached_property
    def documents(self) -> dict[str, Document]:
        return {path: self.document(path) for path in self.texts}

    def holdings(self, project: Project) -> Documents:
        return project.documents("dex", self._files, list(self._folders), self._holding, skipped=self._refused)

    def paths_by_capture(self, project: Project) -> dict[str, str]:
        imported = imported_ids(project)
        held = (item for item in self.holdings(project) if isinstance(item, Holding))
        return {capture_id: item.path for item in held if (capture_id := item.capture or imported.get(item.path))}

    @cached_property
    def _paths(self) -> list[str]:
        return [path for folder in self._folders for path in self._files.walk(folder) if is_document(path)]

    def _format(self, path: str) -> Format:
        return next(
            form for folder, form in reversed(self._folders.items()) if path.startswith(posixpath.join(folder, ""))
        )

    def _holding(self, path: str) -> Holding | Skip | None:
        text = self._text(path) if is_document(path) else ""
        if isinstance(text, Skip):
            return text
        if path in self.settled:
            # It may mix two wordings, so it vouches for neither.
            return Holding(statement="", path=path, lines=(1, 1), capture=self.document(path).stamp.capture)
        return holding_of(path, self.document(path)) if text.strip() else None

    def _text(self, path: str) -> str | Skip:
        if path not in self._read:
            try:
                text = read_markdown(self._files, path)
                if side := _our_side(path, text, self._format(path)):
                    self.settled.add(path)
                self._read[path] = side or text
                require_no_conflict(path, side or text)
            except KnowledgeError as error:
                self._read[path] = Skip(reason="unreadable", detail=str(error), source=path)
        return self._read[path]


def _our_side(path: str, text: str, form: Format) -> str:
    """One side of a conflict, if we wrote all of both. Its stamp owns to both sides' parts, so any may be replaced."""
    if first_conflict(text) is None or first_conflict(text, MarkdownDocument(path, text).fenced_lines()) is None:
        return ""
    sides = [Document(side, form) for side in conflict_sides(path, text)]
    stamp = sides[0].stamp._replace(digests=sides[0].stamp.digests | sides[1].stamp.digests)
    if not stamp.capture or sides[1].stamp.capture != stamp.capture:
        return ""
    sides = [set_stamp(side, stamp) for side in sides]
    names_a_successor = re.compile(r"superseded by (\S+\.md|[0-9a-f]{12})").fullmatch
    bare = (set_part(side, "status", []) if names_a_successor(side.value("status")) else side for side in sides)
    return sides[0].text if all(side.is_all_ours for side in bare) else ""


def is_document(path: str) -> bool:
    name = posixpath.basename(path).lower()
    return name.endswith((".md", ".markdown")) and not name.startswith((".", "readme.", "index.", "template."))


def imported_ids(project: Project) -> dict[str, str]:
    """The captures that were imported, by the path that each came from."""
    captures = project.captures(Filter(statuses=(*Filter().statuses, "superseded", "rejected")))
    return {item.options["dex.imported"]: item.id for item in captures if "dex.imported" in item.options}
