"""Finds out what approving a capture would write, by asking the output plugins out of the user's hearing."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from git_knowledge.console import Console
from git_knowledge.errors import KnowledgeError
from git_knowledge.model import Capture
from git_knowledge.review.approval import Approval, as_approved, plan_for
from git_knowledge.review.walk_verdicts import PROMOTE
from git_knowledge.session import Session


class Preview(NamedTuple):
    paths: list[str]
    #: What the plugins have against it.
    warnings: list[str]
    #: The further files to which promoting it would add a rule.
    promoted_to: Sequence[str] = ()
    #: Why it cannot be promoted, if a plugin says.
    obstacle: str = ""


class _Listener(Console):
    def __init__(self) -> None:
        super().__init__()
        self.warnings: list[str] = []

    def warn(self, text: str) -> None:
        self.warnings.append(text)


class Previewer:
    def __init__(self, session: Session, listener: _Listener) -> None:
        self._session, self._listener = session, listener

    def preview(self, capture: Capture) -> Preview:
        self._listener.warnings.clear()
        try:
            paths = self._paths(capture, {})
        except KnowledgeError as error:
            return Preview([], [f"it cannot be written: {error}"])
        warnings = list(self._listener.warnings)
        try:
            further = [path for path in self._paths(capture, PROMOTE) if path not in paths]
        except KnowledgeError as error:
            return Preview(paths, warnings, obstacle=str(error))
        return Preview(paths, warnings, further)

    def _paths(self, capture: Capture, options: Mapping[str, str]) -> list[str]:
        approved = as_approved(self._session, Approval(capture, options=options))
        return plan_for(self._session, [approved], fresh=True).paths


@contextmanager
def previewer(session: Session) -> Iterator[Previewer]:
    listener = _Listener()
    with Session(session.repo.root or session.repo.git_dir, listener, dry_run=True) as quiet:
        yield Previewer(quiet, listener)
