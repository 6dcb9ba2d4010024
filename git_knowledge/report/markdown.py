"""A report as a comment on a pull request."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from git_knowledge.display.captures import wording_facts
from git_knowledge.display.evidence import changed_lines, clipped, describe, quoted_lines, worth_quoting
from git_knowledge.display.highlight import language_of
from git_knowledge.display.provenance import provenance
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Capture, Evidence
from git_knowledge.report import advice
from git_knowledge.report.inert import code, fenced, linked, prose
from git_knowledge.text.plain import count, shorten

if TYPE_CHECKING:
    from git_knowledge.report.model import Disturbance, Notice, Report, Revised

Link = Callable[[Evidence], str | None]
_MOST_QUOTES, _LONGEST_MESSAGE = 3, 600
_MOST_UNFOLDED = 5
_RECONFIRM = (
    "If it still holds, run `git knowledge approve {0}` on this branch. To reword, move or retire it, "
    f"run `{advice.REVIEW_STALE}`. Then `git knowledge push`."
)


def to_markdown(report: Report, link: Link, limit: int) -> str:
    """Renders a report. To fit a limit it drops quotes, then entries from the end, so what is disturbed goes last."""
    if not report:
        return f"{advice.NOTHING}\n"
    brief, full = (
        [
            *(_disturbance(item, link, quotes) for item in report.disturbs),
            *map(_revision, report.revises),
            *(_notice(notice, link, quotes) for notice in report.undoes),
            *(_lesson(capture, link, quotes) for capture in report.teaches),
        ]
        for quotes in (False, True)
    )
    total = len(full)

    def cut_by(cuts: int) -> str:
        quoted = max(total - cuts, 0)
        return _comment(report, [*full[:quoted], *brief[quoted : 2 * total - cuts]], quoted)

    def fits(cuts: int) -> bool:
        return len(cut_by(cuts).encode()) <= limit

    cuts = 0 if fits(0) else bisect_left(range(2 * total + 1), True, lo=1, key=fits)
    if cuts > 2 * total:
        raise KnowledgeError(f"no report fits in {count(limit, 'byte')}")
    return cut_by(cuts)


def _comment(report: Report, entries: Sequence[str], quoted: int) -> str:
    sizes, remaining = [*map(len, (report.disturbs, report.revises, report.undoes, report.teaches))], iter(entries)
    disturbs, revises, undoes, teaches = kept = [list(islice(remaining, size)) for size in sizes]
    blocks = []
    if report.disturbs:
        blocks += [f"### {advice.disturbs_heading(report)}", *disturbs, _RECONFIRM.format(advice.one_id(report))]
    if report.revises:
        blocks += [f"### {advice.revises_heading(report)}", *_folded(revises)]
    if report.undoes:
        blocks += [f"### {advice.undoes_heading(report)}", *undoes, advice.IF_MEANT]
    if report.teaches:
        blocks += [f"### {advice.teaches_heading(report)}", *_folded(teaches)]
    # These are the first to go when the comment is too long.
    if report.reminders and quoted == sum(sizes):
        blocks += [f"### {advice.REMINDERS}", *map(_statement, report.reminders)]
    if commands := advice.approval_commands(report, report.teaches[: len(teaches)]):
        blocks += [
            "<details><summary>Approve from the command line</summary>",
            "Run this in any clone, without the ids that you do not want:",
            fenced(commands, "sh"),
            "</details>",
        ]
    left_out = _left_out(len(entries) - quoted, [size - len(shown) for size, shown in zip(sizes, kept, strict=True)])
    if left_out:
        blocks.append(f"**Left out to fit:** {left_out}. `git knowledge report {advice.commit_range(report)}` has all.")
    return "\n\n".join(blocks) + "\n"


def _folded(entries: Sequence[str]) -> list[str]:
    """Folds all but the first entries away, since a long comment would push the conversation off the screen."""
    best, rest = entries[:_MOST_UNFOLDED], entries[_MOST_UNFOLDED:]
    return [*best, f"<details><summary>{len(rest):,} more</summary>", *rest, "</details>"] if rest else [*best]


def _left_out(unquoted: int, numbers: Sequence[int]) -> str:
    nouns = ("disturbed place", "revised capture", "notice", "capture")
    parts = [
        *(count(number, noun) for number, noun in zip(numbers, nouns, strict=True) if number),
        f"the quotes of {unquoted:,} shown above" if unquoted else "",
    ]
    return ", and ".join(filter(None, parts))


def _disturbance(item: Disturbance, link: Link, quotes: bool) -> str:
    capture, place = item.capture, item.after or item.before
    approver = prose(capture.approver.partition(" <")[0])
    blocks = [
        _statement(capture),
        *_reasons(capture),
        f"{advice.what_became(item, linked(code(place.place), link(place)))} "
        f"Approved by {approver} on {code(capture.approved_at[:10])}.",
    ]
    if quotes:
        blocks.append(fenced(clipped(changed_lines(item.before, item.diff)), "diff"))
    return "\n\n".join(blocks)


def _revision(item: Revised) -> str:
    earlier = (f"**{prose(label)}:** {prose(text)}" for label, text in advice.earlier_wording(item))
    return "\n\n".join([_statement(item.shown), prose(advice.what_it_revises(item)), *earlier])


def _notice(notice: Notice, link: Link, quotes: bool) -> str:
    place, commit = advice.notice_place(notice), ""
    if notice.commit:
        address = link(Evidence(type="message", commit=notice.commit))
        commit = f"{linked(code(notice.commit[:10]), address)} ({prose(notice.subject)})"
    blocks = [
        advice.what_it_undoes(notice, linked(code(place.place), link(place)), commit),
        f"> “{prose(notice.reason)}”",
    ]
    return "\n\n".join([*blocks, fenced(advice.notice_diff(notice), "diff")] if quotes else blocks)


def _lesson(capture: Capture, link: Link, quotes: bool) -> str:
    shown = worth_quoting(capture)[: _MOST_QUOTES if quotes else 1]
    blocks = [_statement(capture), *(_reasons(capture) if quotes else ())]
    for evidence in shown:
        label = code(evidence.place) if evidence.path else prose(describe(evidence))
        blocks.append(linked(label, link(evidence)) + (" (inferred)" if evidence.inferred else ""))
        if quotes and evidence.path:
            blocks.append(fenced(clipped(quoted_lines(evidence)), language_of(evidence.path)))
        elif quotes and evidence.quote:
            blocks[-1] += f": “{prose(shorten(evidence.quote, _LONGEST_MESSAGE))}”"
    return "\n\n".join(blocks)


def _statement(capture: Capture) -> str:
    status = prose(provenance(capture)) if capture.status == "staged" else capture.status
    return f"> `{capture.id}` · **{prose(capture.kind)}** · {status}\n>\n> {prose(capture.statement)}"


def _reasons(capture: Capture) -> list[str]:
    return [f"**{prose(label)}:** {prose(shorten(text, _LONGEST_MESSAGE))}" for label, text in wording_facts(capture)]
