"""Show what is known about a file, a folder or some lines as they stand now, nearest first. It follows moved code.

Where no approved knowledge cites them, it also gives the reasons that their commit messages state.
"""

from __future__ import annotations

import os
import shlex
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from git_knowledge.cli.command_table import NEVER_FETCHED
from git_knowledge.cli.selection import add_filters, filter_from
from git_knowledge.display.captures import headline, show_holding
from git_knowledge.display.wrapping import defused, paragraph
from git_knowledge.errors import KnowledgeError, UsageError
from git_knowledge.lookup.origins import origins
from git_knowledge.lookup.places import Place, lines_as_seen, read_place
from git_knowledge.lookup.why import cites, nearest, why
from git_knowledge.model.captures import Capture
from git_knowledge.model.command import Command
from git_knowledge.model.console import Console
from git_knowledge.session.remotes import never_fetched
from git_knowledge.session.session import Session
from git_knowledge.text.plain import count, one_line, shorten
from git_knowledge.tracking.citations.verify import Verified

if TYPE_CHECKING:
    from git_knowledge.lookup.history import Answer
    from git_knowledge.model.contracts import Holding

_REMARKS = {"changed": "changed since it was cited", "gone": "gone", "unverifiable": "as cited; cannot be checked here"}
_VIA = {"earlier": "earlier version", "merge": "merge", "file": "this file, maybe other lines"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("place", metavar="PATH[:LINE]", help="from the current folder; also PATH:A-B or PATH:FUNCTION")
    parser.add_argument("--history", action="store_true", help="read commit messages even if the record has an answer")
    parser.add_argument("--keep", metavar="COMMIT", help="stage that commit's reason for review, citing it")
    add_filters(parser)


def run(session: Session, args: Namespace) -> None:
    place, console = read_place(session.repo, session.repo.from_top(args.place)), session.console
    if args.keep is not None:
        _keep(session, place, args.keep)
        return
    found = why(session, place, filter_from(session, args))
    answered = any(_is_answer(item, place) for item in found) or any((args.status, args.kind, args.tag, args.path))
    answers = _history(session, place)[: args.limit] if args.history or not answered else []
    found = found[: args.limit]
    is_unfetched = never_fetched(session)
    written = _written(session, place) if is_unfetched else []
    if is_unfetched and (written or not answers):
        console.note(NEVER_FETCHED)
    if args.json:
        console.data({"captures": [item.to_json() for item in found], "history": [item.to_json() for item in answers]})
        return
    # A file cannot say where its lines are now, so for a question about some lines it comes last.
    for holding in () if place.spans and answers else written:
        show_holding(console, holding)
        console.out()
    # What is about other lines, or is unapproved and about no lines, must not push the answer off the screen.
    elsewhere = [item for item in found if place.spans and nearest(item, place) and not cites(item, place)]
    rest = [item for item in found if item not in elsewhere]
    later = [item for item in rest if answers and not item.capture.approver and not cites(item, place)]
    _show_captures(session, [item for item in rest if item not in later], place)
    if answers:
        if len(later) < len(rest):
            console.out()
        _show_history(console, answers, args.place)
    if later:
        console.out()
        _show_captures(session, later, place)
    if elsewhere:
        if rest or answers:
            console.out()
        console.out(("bold", "About other lines:"))
        _show_captures(session, elsewhere, place)
    if written and place.spans and answers:
        console.out()
        console.out(("bold", "About this file:"))
        for holding in written:
            show_holding(console, holding)
    if not (found or answers or written):
        _explain_silence(session, place, args.place)


def _is_answer(item: Verified, place: Place) -> bool:
    return item.capture.status == "approved" and item.citation != "changed" and cites(item, place)


def _written(session: Session, place: Place) -> list[Holding]:
    from git_knowledge.lookup.for_hooks import unfetched

    return unfetched(session, [place.path])


def _history(session: Session, place: Place) -> list[Answer]:
    from git_knowledge.lookup.history import history

    return history(session, place)


def _keep(session: Session, place: Place, commit: str) -> None:
    from git_knowledge.display.outcome import show_outcome
    from git_knowledge.lookup.keeping import keep

    wanted = session.repo.commit(commit)
    answer = next((item for item in _history(session, place) if item.commit == wanted), None)
    if answer is None:
        raise UsageError(f"{commit} gives no reason for those lines", "name a commit that `why --history` shows")
    outcome = keep(session, place.path, answer)
    show_outcome(session.console, outcome, dry_run=False, every_skip=True)
    if not outcome.added and not outcome.updated:
        raise KnowledgeError("nothing was staged")
    for capture in outcome.added:
        session.console.note(f"Next: git knowledge approve {capture.id}")


def _explain_silence(session: Session, place: Place, typed: str) -> None:
    repo, remark = session.repo, ""
    if repo.root and not os.path.lexists(os.path.join(repo.root, place.path)):
        remark = ", and there is no such file"
    elif place.spans and 0 < (length := len(lines_as_seen(repo, place.path))) < place.spans[0][0]:
        remark = f": the file has {count(length, 'line')}"
    session.console.note(f"Nothing is known about {typed}{remark}.")
    if repo.shallow:
        session.console.note(
            "This clone is shallow, so older knowledge is not seen to apply: try `git fetch --unshallow`."
        )


def _show_history(console: Console, answers: Sequence[Answer], typed: str) -> None:
    console.out(("bold", "From commit messages (unreviewed):"))
    for answer in answers:
        byline = f" {answer.date} {shorten(answer.author, 24)}" + (
            f" ({_VIA[answer.via]})" if answer.via in _VIA else ""
        )
        subject = shorten(answer.subject, max(console.width - len(byline) - 12, 8))
        console.out(("yellow", answer.commit[:10]), defused(byline), ("dim", defused(f": {subject}")))
        paragraph(console, " ".join(answer.reasons), indent=4)
    place = shlex.quote(f"./{typed}" if typed.startswith("-") else typed)
    console.out(("dim", f"To keep one: git knowledge why {place} --keep {answers[0].commit[:10]}"))


def _show_captures(session: Session, found: Sequence[Verified], place: Place) -> None:
    console, commits = session.console, origins(session, [item.capture for item in found])
    for position, verification in enumerate(found):
        if position:
            console.out()
        capture, evidence = verification.capture, nearest(verification, place)
        console.out(*headline(capture))
        paragraph(console, capture.statement, indent=4)
        where = one_line(evidence.place if evidence else capture.place or f"scope: {capture.scope}")
        remark = _REMARKS.get(verification.citation)
        console.out("    ", ("blue", where), ("red", f" ({remark})" if remark else ""))
        console.out("    ", ("dim", shorten(_source(capture, commits.get(capture.id)), max(console.width - 4, 40))))


def _source(capture: Capture, commit: str | None) -> str:
    person = (capture.approver or capture.proposer).partition(" <")[0]
    vouched = f"{'Approved' if capture.approver else 'Proposed'} by {person}"
    return f"{vouched}, from {commit}" if commit else vouched


COMMAND = Command(name="why", help=__doc__, run=run, configure=configure, paged=True)
