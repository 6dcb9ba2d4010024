"""Tells whether what a commit's message explains still stands, and where."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from git_knowledge.api import Commit, Project, Proposal, TreeEntry, decode_text, lazy_pattern
from git_knowledge_history.citations import surviving_span

_NAME = lazy_pattern(r"\b(?:[A-Za-z]\w*_\w+|\w*[a-z][A-Z]\w+)\b|(?<=`)\w{4,}(?=[`(])")
_MOST_FILES = 20


class Standing:
    """Follows files back through renames. It is told of the commits newest first."""

    def __init__(self, project: Project, revision: str, files: Mapping[str, TreeEntry]) -> None:
        self._revision, self._files = revision, files
        self._paths_now: dict[str, str] = {}
        self._text = lru_cache(maxsize=64)(lambda blob: decode_text(project.blob(blob) or b""))

    def follow(self, commit: Commit) -> None:
        for change in commit.changes:
            if change.old_path and change.old_path not in self._files and (file := self.file_now(change.path)):
                self._paths_now[change.old_path] = file.path

    def file_now(self, path: str) -> TreeEntry | None:
        return self._files.get(self._paths_now.get(path, path))

    def cited_now(self, proposal: Proposal) -> Proposal | None:
        """A message's proposal with its lines where they are now, or None if they did not survive."""
        cited = next((evidence for evidence in proposal.evidence if evidence.path), None)
        if not cited or not cited.lines or not (file := self.file_now(cited.path or "")):
            return None
        then = self._text(f"{cited.commit}:{cited.path}").split("\n")[cited.lines[0] - 1 : cited.lines[1]]
        if not (lines := surviving_span(then, self._text(file.blob).split("\n"))):
            return None
        present = replace(cited, commit=self._revision, path=file.path, lines=lines)
        return replace(proposal, evidence=tuple(present if item is cited else item for item in proposal.evidence))

    def names_what_is_gone(self, text: str, commit: Commit) -> bool:
        """Whether a text names something from its commit's patch that those files no longer have."""
        changes = commit.changes[:_MOST_FILES]
        names = {name for name in _NAME.findall(text) if any(name in change.patch for change in changes)}
        files = [file for change in changes if (file := self.file_now(change.path))]
        return any(all(name not in self._text(file.blob) for file in files) for name in names)
