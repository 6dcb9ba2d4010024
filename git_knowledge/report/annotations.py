"""A report as GitHub's workflow commands, which put each entry on its lines in the pull request's diff."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from git_knowledge.display.wrapping import defused
from git_knowledge.model.captures import Evidence
from git_knowledge.report import advice
from git_knowledge.report.model import Report
from git_knowledge.text.plain import clean

_IN_MESSAGE = {ord("%"): "%25", ord("\r"): "%0D", ord("\n"): "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {ord(":"): "%3A", ord(","): "%2C"}


def workflow_commands(report: Report, *, failing: Collection[str] = ()) -> Iterator[str]:
    """Yields a report as CI annotations. What `--fail-on` names in `failing` is an error, not a warning."""
    for item in report.disturbs:
        capture = item.capture
        lines = [
            capture.statement,
            advice.what_became(item, f"its cited lines, which were {item.before.place}"),
            f"If it still holds, run on this branch: git knowledge approve {capture.id}",
            f"To reword, move or retire it: {advice.REVIEW_STALE}",
        ]
        # Deleted lines have no number at the tip, so the annotation goes on their file.
        place = item.after or Evidence(path=item.before.path)
        level = "error" if "disturbed" in failing else "warning"
        yield _command(level, f"Disturbs {capture.kind} {capture.id}", place, lines)
    for revised in report.revises:
        capture, earlier = revised.shown, map(": ".join, advice.earlier_wording(revised))
        lines = [capture.statement, advice.what_it_revises(revised), *earlier]
        yield _command("notice", f"Revises {capture.kind} {capture.id}", Evidence(), lines)
    for notice in report.undoes:
        level, place = "error" if "undone" in failing else "warning", notice.after or Evidence(path=notice.path)
        lines = [advice.plain_notice(notice), f"“{notice.reason}”", advice.IF_MEANT]
        yield _command(level, "May undo a deliberate change", place, lines)
    for capture in report.teaches:
        cited = [item for item in capture.evidence if item.path]
        places = [item if item.commit == report.tip else Evidence(path=item.path) for item in cited]
        title = f"Teaches {capture.kind} {capture.id} ({capture.status})"
        yield _command("notice", title, next(iter(places), Evidence()), [capture.statement])


def _command(level: str, title: str, place: Evidence, lines: list[str]) -> str:
    first, last = place.lines or (None, None)
    given = {"file": place.path, "line": first, "endLine": last, "title": title}
    properties = ",".join(f"{name}={_escaped(str(value), _IN_PROPERTY)}" for name, value in given.items() if value)
    message = _escaped("\n".join(lines), _IN_MESSAGE)
    return f"::{level} {properties}::{message}"


def _escaped(text: str, table: dict[int, str]) -> str:
    return defused(clean(text)).translate(table)
