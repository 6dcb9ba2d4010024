"""What waits in the knowledge folder, and whether an audit is due."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import date

from git_knowledge.api import KnowledgeError, count, markdown_prose
from git_knowledge_intake.backlogs import entries_in
from git_knowledge_intake.folder import Folder
from git_knowledge_intake.ideas import is_idea, read_idea
from git_knowledge_intake.items import Item, day_in

# How far past the threshold the number of entries is, and what that makes an audit.
_URGENCY = ((30, "overdue"), (15, "recommended"), (0, "suggested"))
# Before the first audit, the log has words in place of a date.
_LOGGED = re.compile(r"(?i)[-*+ ]*date ?: ?((?:[a-z]+ )?\[?\d[^—(]{0,20})")


def pending(folder: Folder) -> list[Item]:
    return [*_entries(folder), *_ideas(folder)]


def _entries(folder: Folder) -> Iterator[Item]:
    files = folder.project.files()
    for bucket in ("feedback", "decision", "insight", "rule"):
        path = folder.backlog(bucket)
        yield from entries_in(files.read(path) or "", path, bucket)


def _ideas(folder: Folder) -> Iterator[Item]:
    files = folder.project.files()
    for path in filter(is_idea, files.walk(folder.ideas)):
        try:
            yield read_idea(files.read(path) or "", path)
        except KnowledgeError as error:
            folder.project.console.warn(str(error))


def named(items: Sequence[Item], name: str) -> Item:
    """By any unique prefix of its id. Of exact copies, the first is taken."""
    found = [item for item in items if name and item.id.startswith(name)]
    if len({item.id for item in found}) != 1:
        cause = "more than one item starts with" if found else "nothing is waiting with the id"
        raise KnowledgeError(f"{cause} {name}", "`git knowledge intake audit --list` shows the ids")
    return found[0]


def is_stale(folder: Folder, item: Item) -> bool:
    days = folder.config.number("ideas_staleness_threshold_days", 7)
    return item.bucket == "idea" and item.day is not None and (date.today() - item.day).days > days


def reminder(folder: Folder) -> str:
    """By the number of entries, or else by the days since the last audit. "" if none is due."""
    waiting = sum(1 for _ in _entries(folder))
    excess = waiting - folder.config.number("audit_trigger_threshold", 20)
    if urgency := next((word for least, word in _URGENCY if excess >= least), None):
        return f"With {count(waiting, 'item')} in the backlogs, an audit is {urgency}: git knowledge intake audit"
    last = _last_audit(folder)
    if waiting and last and (date.today() - last).days >= folder.config.number("audit_cadence_knowledge", 7):
        return f"The last audit was on {last}, so one is due: git knowledge intake audit"
    return ""


def _last_audit(folder: Folder) -> date | None:
    """Aria logs its audits. Ours show in the archive."""
    log = f"{folder.path}/logs/knowledge-audit-log.md"
    lines = map(markdown_prose, (folder.project.files().read(log) or "").split("\n"))
    days = [found[1].strip() for line in lines if (found := _LOGGED.match(line))]
    if unread := next((day for day in days if not day_in(day)), None):
        folder.project.console.warn(f"{log}: cannot read the date {unread}; write it like {date.today()}")
    days += [path.name.removeprefix("audit-") for path in (folder.root / folder.path).glob("archive/audit-*")]
    return max(filter(None, map(day_in, days)), default=None)
