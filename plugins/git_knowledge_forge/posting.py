"""Keeps our one comment on a pull request up to date."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from git_knowledge.api import Capture, Report
from git_knowledge_forge.forges import Forge
from git_knowledge_forge.receipt import Receipt, our_reports

#: In bytes. GitHub takes 65,536 characters. The others take more, but nobody would read it.
BODY_LIMIT = 65_000
_INVITATION = "With write access, comment `/knowledge approve ID` or `/knowledge reject ID`, with one id or several."
_DISTURBED = " Approving what the branch disturbs says that it still holds."
_MOST_REJECTED = 20


def post_report(forge: Forge, number: int, report: Report, *, invite: bool, rejected: Collection[str] = ()) -> str:
    """Returns what it did: created, updated, unchanged or none. `rejected` holds the ids of rejected captures."""
    link = forge.linker()
    comments = forge.comments(number)
    ours = our_reports(forge, comments)
    if not ours and not report:
        return "none"
    latest = comments[-1].id if comments else 0
    receipt = Receipt.parse(ours[0].body) if ours else Receipt(read=latest)
    captures = [*(item.capture for item in report.disturbs), *_new_wordings(report), *report.teaches]
    header = _invitation(report) if invite else ""
    footer = _rejections([capture for capture in receipt.shown if capture in rejected]) if invite else ""
    room = BODY_LIMIT - len(f"{receipt.showing(captures, latest).line()}\n\n{header}{footer}")
    text = report.markdown(link, room)
    receipt = receipt.showing((capture for capture in captures if f"> `{capture.id}`" in text), latest)
    body = f"{receipt.line()}\n\n{header}{text}{footer}".strip()
    if not ours:
        forge.add_comment(number, body)
        return "created"
    # Two runs at once can each have made one.
    for extra in ours[1:]:
        forge.delete_comment(number, extra)
    if is_same(ours[0].body, body):
        return "unchanged"
    forge.edit_comment(number, ours[0], body)
    return "updated"


def _new_wordings(report: Report) -> list[Capture]:
    return [item.capture for item in report.revises if item.change == "reworded" and item.capture.status == "staged"]


def _invitation(report: Report) -> str:
    if not report.disturbs and all(item.status == "approved" for item in (*_new_wordings(report), *report.teaches)):
        return ""
    return f"{_INVITATION}{_DISTURBED if report.disturbs else ''}\n\n"


def _rejections(ids: Sequence[str]) -> str:
    """A report leaves out what was rejected, and whoever changes their mind needs its id."""
    listed = ", ".join(f"`{capture}`" for capture in ids[:_MOST_REJECTED])
    return f"\nRejected, unless somebody approves after all: {listed}." if ids else ""


def is_same(stored: str, body: str) -> bool:
    """Forges trim a text, and their editors change its line endings."""
    return stored.replace("\r\n", "\n").strip() == body.strip()
