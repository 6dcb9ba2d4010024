"""A report, as a value. It is part of the public API, so it imports nothing slow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from git_knowledge.model.captures import Capture, Evidence

#: GitHub takes 65,536 characters in a comment, and the other forges more. This leaves room for a poster's own lines.
COMMENT_LIMIT = 60_000


@dataclass(frozen=True, kw_only=True)
class Disturbance:
    """Cited lines of approved knowledge that a branch changes or deletes."""

    capture: Capture
    #: "changed" or "gone".
    citation: str
    #: The lines at the base or, if the branch brought them, as they were cited; and at the tip unless they are gone.
    before: Evidence
    after: Evidence | None = None
    #: From the one to the other, as a unified diff. Empty when they are gone.
    diff: str = ""

    def to_json(self) -> dict[str, Any]:
        """Returns the capture's JSON, with these fields added."""
        places = {"before": self.before.to_json(), "after": self.after.to_json() if self.after else None}
        return {**self.capture.to_json(), "citation": self.citation, **places, "diff": self.diff}


@dataclass(frozen=True, kw_only=True)
class Revised:
    """Approved knowledge of the base that a branch says otherwise, drops, or vouches for anew."""

    #: As it is at the tip.
    capture: Capture
    #: "reworded", "retired", "restored" or "reconfirmed".
    change: str
    #: As it is at the base.
    before: Capture
    #: Whether it is retired, but the written files still give it to agents.
    still_written: bool = False

    @property
    def shown(self) -> Capture:
        """The capture with the wording to lead with. One that is retired has the wording that is lost."""
        return replace(self.before, status=self.capture.status) if self.change == "retired" else self.capture

    def to_json(self) -> dict[str, Any]:
        """Returns the capture's JSON, with these fields added."""
        return {**self.capture.to_json(), "change": self.change, "before": self.before.to_json()}


@dataclass(frozen=True, kw_only=True)
class Notice:
    """A place where a branch may undo something deliberate. It comes from history, and nobody has reviewed it."""

    #: Where the reason stands: "comment", "message" or "revert".
    source: str
    reason: str
    #: The commit that gave the reason. For a comment it is None if the clone lacks that history.
    commit: str | None
    subject: str
    #: The file, as the branch names it.
    path: str
    #: The lines that go, and those that come. One of the two may be None.
    before: Evidence | None
    after: Evidence | None

    def to_json(self) -> dict[str, Any]:
        """Returns an item of `undone` in the report's JSON."""
        sides = {"before": self.before, "after": self.after}
        return {**vars(self), **{name: side and side.to_json() for name, side in sides.items()}}


@dataclass(frozen=True, kw_only=True)
class Report:
    """What a range of commits teaches, revises, disturbs and may undo. It is false if it has nothing to say."""

    #: The newest commit of the range.
    tip: str
    #: The commit that the range starts from, or None if it goes back to the first.
    base: str | None = None
    #: The best first. Cited lines that the tip still has are given as they stand there.
    teaches: tuple[Capture, ...] = ()
    disturbs: tuple[Disturbance, ...] = ()
    revises: tuple[Revised, ...] = ()
    #: The strongest first.
    undoes: tuple[Notice, ...] = ()
    #: Approved captures from earlier reviews whose scope takes in a file that it changes.
    reminders: tuple[Capture, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.teaches or self.disturbs or self.revises or self.undoes or self.reminders)

    def to_json(self) -> dict[str, Any]:
        """Returns the object that `report --json` prints."""
        from git_knowledge.report.advice import approval_commands

        return {
            "base": self.base,
            "tip": self.tip,
            "captures": [capture.to_json() for capture in self.teaches],
            "disturbed": [item.to_json() for item in self.disturbs],
            "revised": [item.to_json() for item in self.revises],
            "undone": [item.to_json() for item in self.undoes],
            "reminders": [capture.to_json() for capture in self.reminders],
            "commands": approval_commands(self, self.teaches),
        }

    def markdown(self, link: Callable[[Evidence], str | None] | None = None, limit: int = COMMENT_LIMIT) -> str:
        """Renders a comment of at most `limit` bytes, which says what it left out. `link` gives evidence its URL."""
        from git_knowledge.report.markdown import to_markdown

        return to_markdown(self, link or (lambda evidence: None), limit)
