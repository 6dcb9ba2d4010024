"""What every form of a report says alike: its headings, and the commands that act on it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from git_knowledge.display.captures import wording_facts
from git_knowledge.display.evidence import clipped, quoted_lines
from git_knowledge.model.captures import Capture, Evidence
from git_knowledge.text.plain import count

if TYPE_CHECKING:
    from git_knowledge.report.model import Disturbance, Notice, Report, Revised

NOTHING = "This branch teaches nothing new, and disturbs nothing."
_WHAT_BECAME = {"changed": "This branch changes", "gone": "This branch deletes"}
_MOST_LINES = 7
_WHAT_IT_UNDOES = {
    "comment": "This change to {place} deletes a comment{origin}, with the code that it defends:",
    "message": "This change to {place} takes away lines that the message of {commit} defends:",
    "revert": "This change to {place} brings back what {commit} reverted:",
}
#: Not `approve`, which refuses a capture whose lines or words are gone.
REVIEW_STALE = "git knowledge review --status stale"
REMINDERS = "Reviewers have said of these files"
IF_MEANT = (
    "These reasons come from history, unreviewed. If the change is meant, name the commit's id in a commit message."
)


def teaches_heading(report: Report) -> str:
    return f"This branch teaches {count(len(report.teaches), 'thing')}"


def disturbs_heading(report: Report) -> str:
    return f"This branch disturbs {count(len(disturbed_ids(report.disturbs)), 'approved capture')}"


def revises_heading(report: Report) -> str:
    return f"This branch revises {count(len(report.revises), 'approved capture')}"


def undoes_heading(report: Report) -> str:
    return f"This branch may undo {count(len(report.undoes), 'deliberate change')}"


def notice_place(notice: Notice) -> Evidence:
    return notice.after or notice.before or Evidence(path=notice.path)


def notice_commit(notice: Notice) -> str:
    return f"{notice.commit[:10]} ({notice.subject})" if notice.commit else ""


def what_it_undoes(notice: Notice, place: str, commit: str) -> str:
    """The sentence that leads to a notice's reason. `place` and `commit` name those two."""
    return _WHAT_IT_UNDOES[notice.source].format(place=place, commit=commit, origin=commit and f" from {commit}")


def plain_notice(notice: Notice) -> str:
    return what_it_undoes(notice, notice_place(notice).place, notice_commit(notice))


def notice_diff(notice: Notice) -> list[str]:
    """The lines that go and come. Each side is cut by itself, so that both show."""
    before, after = (
        list(filter(str.strip, quoted_lines(side))) if side else [] for side in (notice.before, notice.after)
    )
    # A deleted comment is quoted already, so what matters is the code at its end.
    gone = before[-_MOST_LINES:] if notice.source == "comment" else before
    return [
        *clipped([f"-{line}" for line in gone], _MOST_LINES),
        *clipped([f"+{line}" for line in after], _MOST_LINES),
    ]


def what_became(item: Disturbance, place: str) -> str:
    """A sentence about the cited lines, which `place` names."""
    behind = "" if item.capture.applies else " The capture is newer than the branch: merge or rebase to reconfirm it."
    return f"{_WHAT_BECAME[item.citation]} {place}.{behind}"


def what_it_revises(item: Revised) -> str:
    now = item.capture
    if item.change == "reworded":
        return "This branch rewords it." + (" That awaits approval." if awaiting_ids([now]) else "")
    if item.change == "restored":
        return "This branch brings it back."
    if item.change == "reconfirmed":
        return f"This branch confirms that it still holds{f' for {now.place}' if now.place else ''}."
    left = " Agents are told it until you run `git knowledge apply`, and commit." * item.still_written
    if now.superseded_by:
        return f"This branch replaces it with {now.superseded_by}.{left}"
    is_recorded = now.status in ("rejected", "superseded")
    return f"This branch retires it.{left}" if is_recorded else "This branch takes it out of a written file."


def wording_parts(capture: Capture) -> dict[str, str]:
    """What a rewording is judged by, with labels. A title and tags only repeat it."""
    parts = {"Statement": capture.statement, "Kind": capture.kind, "Scope": capture.scope}
    for label, text in wording_facts(capture):
        parts[label] = f"{parts[label]}; {text}" if label in parts else text
    return parts


def earlier_wording(item: Revised) -> list[tuple[str, str]]:
    """Labelled texts that say how the base's wording differs from the one that is shown."""
    was, now = wording_parts(item.before), wording_parts(item.shown)
    return [
        ("Was", was[label])
        if label == "Statement"
        else (label, f"{now.get(label, 'none')} (was: {was.get(label, 'none')})")
        for label in was | now
        if was.get(label) != now.get(label)
    ]


def disturbed_ids(disturbs: Iterable[Disturbance]) -> list[str]:
    return list(dict.fromkeys(item.capture.id for item in disturbs))


def one_id(report: Report) -> str:
    """For a command that takes one disturbed capture: its id if there is no other, else a placeholder."""
    ids = disturbed_ids(report.disturbs)
    return ids[0] if len(ids) == 1 else "ID"


def awaiting_ids(captures: Iterable[Capture]) -> list[str]:
    return [capture.id for capture in captures if capture.status in ("staged", "disputed")]


def commit_range(report: Report) -> str:
    return f"{report.base[:12]}..{report.tip[:12]}" if report.base else report.tip[:12]


def approval_commands(report: Report, captures: Iterable[Capture]) -> list[str]:
    """What approves these captures from any clone, even a fresh one that lacks the branch.

    A fork's commits are on no branch of the remote. So they are fetched by id, and their captures need sharing.
    """
    ids = " ".join(awaiting_ids(captures))
    if not ids:
        return []
    return [
        f"git fetch origin {report.tip}",
        f"git knowledge pull && git knowledge extract {commit_range(report)}",
        f"git knowledge approve {ids}",
        f"git knowledge share {ids} && git knowledge push",
    ]
