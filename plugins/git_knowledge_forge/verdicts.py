"""Records the verdicts in a pull request's comments.

Every run reads all the comments that no run has read, so none is lost when CI drops or cancels one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from git_knowledge.api import Capture, KnowledgeError, Project, one_line, redact
from git_knowledge_forge.forges import Comment, Forge
from git_knowledge_forge.receipt import Receipt, our_reports
from git_knowledge_forge.slash_commands import REPLY, Order, orders_in

_NO_ACCESS = "it needs write access to the repository"
_MOST_REPLY_LINES, _LONGEST_QUOTE = 30, 80


@dataclass(frozen=True, kw_only=True)
class Ruling:
    """What became of one order."""

    comment: int
    by: str
    verdict: str
    id: str
    #: The start of the line that gave it, fit for a code span. A stranger's words are not repeated, even in a log.
    said: str = ""
    #: Why it was not recorded, or "".
    refused: str = ""

    def describe(self) -> str:
        if not self.refused:
            return f"{self.by} {'approved' if self.verdict == 'approve' else 'rejected'} {self.id}."
        if not self.said:
            return f"{self.by} cannot give a verdict: {self.refused}."
        which = f" for `{self.id}`" if self.id else ""
        return f"{self.by} wrote `{self.said}`, which was not recorded{which}: {self.refused}."


class _NotRecorded(Exception):
    """Says why, in words of our own, which are safe in a reply."""


def take_verdicts(project: Project, forge: Forge, number: int, revisions: Sequence[str]) -> list[Ruling]:
    comments = forge.comments(number)
    reports = our_reports(forge, comments)
    if not reports:
        return []
    receipt = Receipt.parse(reports[0].body)
    unread = [comment for comment in comments if comment.id > receipt.read and comment not in reports]
    orders = [(comment, order) for comment in unread for order in orders_in(comment.body)]
    if not orders:
        return []
    judge = _Judge(project, forge, receipt, revisions)
    rulings = [judge.rule(comment, order) for comment, order in orders]
    if any(not ruling.refused for ruling in rulings):
        # CI throws this clone away, so a comment counts as read only once its verdicts are on the remote.
        project.push()
    _reply(forge, number, rulings)
    report_text = reports[0].body.partition("\n")[2]
    forge.edit_comment(number, reports[0], f"{replace(receipt, read=unread[-1].id).line()}\n{report_text}")
    return rulings


class _Judge:
    def __init__(self, project: Project, forge: Forge, receipt: Receipt, revisions: Sequence[str]) -> None:
        self._project, self._forge, self._receipt = project, forge, receipt
        self._revisions = revisions
        commits = project.revisions(*revisions, merges=True) if revisions else []
        #: A verdict on what the branch disturbs is about the code there, not about what is checked out.
        self._tip = commits[-1] if commits else None
        self._extracted = False

    def rule(self, comment: Comment, order: Order) -> Ruling:
        ruling = Ruling(comment=comment.id, by=comment.author.login, verdict=order.verdict, id=order.name)
        if not self._forge.can_write(comment.author):
            return replace(ruling, refused=_NO_ACCESS)
        ruling = replace(ruling, said=redact(one_line(order.line[:1_000].replace("`", "")))[:_LONGEST_QUOTE].rstrip())
        try:
            capture = self._capture(comment, order)
        except _NotRecorded as why:
            return replace(ruling, refused=str(why))
        by = self._forge.identity(comment.author)
        if order.verdict == "approve":
            self._project.approve([capture], by=by, write=False, revision=self._tip)
        else:
            self._project.reject([capture], by=by, revision=self._tip)
        return replace(ruling, id=capture.id)

    def _capture(self, comment: Comment, order: Order) -> Capture:
        if order.mistake:
            raise _NotRecorded(order.mistake)
        ids = [capture for capture in self._receipt.shown if capture.startswith(order.name)]
        if len(ids) != 1:
            raise _NotRecorded("several ids start like that" if ids else "the report does not show it")
        if not self._extracted:
            # What a fork teaches enters the record only now that somebody with write access has spoken.
            self._project.extract(self._project.range_source(*self._revisions))
            self._extracted = True
        try:
            capture = self._project.capture(ids[0], revision=self._tip)
        except KnowledgeError:
            raise _NotRecorded("it is no longer on the branch or in the record") from None
        if not self._receipt.saw(comment, capture):
            raise _NotRecorded("its wording is newer than that comment, so read the report and comment again")
        return capture


def _reply(forge: Forge, number: int, rulings: Sequence[Ruling]) -> None:
    """What succeeds shows in the report. Strangers get no answer, or they could make us flood the conversation."""
    refusals = dict.fromkeys(f"- @{item.describe()}" for item in rulings if item.refused not in ("", _NO_ACCESS))
    if refusals:
        forge.add_comment(number, "\n".join([REPLY, "", *list(refusals)[:_MOST_REPLY_LINES]]))
