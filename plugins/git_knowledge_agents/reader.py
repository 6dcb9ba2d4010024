"""The one place that decides what an agent may read. The server and the hooks reach captures only through it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from git_knowledge.api import Briefing, Capture, Filter, Holding, KnowledgeError, Project, Verification
from git_knowledge_agents.settings import MERGED_ONLY

_APPROVED = Filter(statuses=("approved", "stale"), applying=True)
_FURTHER_WORDING = ("title", "tags", "reason", "alternatives")


class Reader:
    """Good for one request: it remembers what the default branch holds."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._merged_only = project.setting(MERGED_ONLY)

    def search(self, text: str, kinds: Sequence[str], paths: Sequence[str], limit: int) -> list[Verification]:
        wanted = replace(_APPROVED, kinds=kinds, paths=paths)
        found = self._project.search(text, wanted, limit=limit)
        if len(found) == limit and not all(map(self._allows, found)):
            found = self._project.search(text, wanted, limit=None)
        return self._project.verify(list(filter(self._allows, found))[:limit])

    def why(self, path: str, line: int | None = None) -> list[Verification]:
        return [item for item in self._project.why(path, line, _APPROVED) if self._allows(item.capture)]

    def show(self, name: str) -> Verification:
        """What is withheld gets the same answer as what does not exist. The core's errors would quote titles."""
        capture = None
        with suppress(KnowledgeError):
            capture = self._project.capture(name)
        if capture is None or not self._allows(capture):
            raise KnowledgeError("no approved capture with that id applies here", "give a full id from search or why")
        return self._project.verify([capture])[0]

    def context(self, paths: Sequence[str], budget: int, among: Collection[str] | None = None) -> Briefing:
        if self._merged_only:
            among = self._merged.keys() if among is None else self._merged.keys() & among
        return self._project.context(paths, budget=budget, only=among)

    def describe(self, verification: Verification) -> dict[str, Any]:
        """The wording and its places. Quotes are left out, since they can be added after the approval."""
        capture = verification.capture
        further = {name: getattr(capture, name) for name in _FURTHER_WORDING if self._is_reviewed(capture, name)}
        return {
            **{name: getattr(capture, name) for name in ("id", "kind", "status", "confidence", "statement", "scope")},
            **{name: value for name, value in further.items() if value},
            "places": list(dict.fromkeys(item.place for item in verification.present)),
            "citation": verification.citation,
        }

    def _allows(self, capture: Capture) -> bool:
        if capture.status not in _APPROVED.statuses or not capture.applies:
            return False
        return not capture.private and not capture.is_chore and self._is_reviewed(capture, "statement")

    def _is_reviewed(self, capture: Capture, field: str) -> bool:
        """A file vouches only for the fields that it holds: a reason could be added through the record alone."""
        return not self._merged_only or any(getattr(item, field) for item in self._merged.get(capture.id, ()))

    @cached_property
    def _merged(self) -> dict[str, list[Holding]]:
        """Where the default branch holds each capture's present statement as current knowledge."""
        merged: dict[str, list[Holding]] = {}
        for capture_id, holdings in self._project.written(self._project.default_branch()).items():
            if current := [item for item in holdings if item.statement and item.status in _APPROVED.statuses]:
                merged[capture_id] = current
        return merged
