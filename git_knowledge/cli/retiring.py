"""Brings the written files into line with a rejection or a replacement."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.display.verdicts import advise_commit, show_written
from git_knowledge.model.captures import Capture
from git_knowledge.session.session import Session
from git_knowledge.text.plain import count


def offer_to_write(session: Session, retired: Sequence[Capture]) -> None:
    """Agents go by the files, so a retirement is only half done without them. A script is just told of `apply`."""
    console, here = session.console, [capture for capture in retired if capture.targets and capture.applies]
    if here and console.interactive and session.repo.root:
        from git_knowledge.review.approval import plan_for

        successors = session.catalog.approved.by_ids([item.superseded_by for item in here if item.superseded_by])
        plan = plan_for(session, [*here, *successors])
        if not plan.writes:
            return
        plan.show()
        question = f"Write {count(len(plan.writes), 'file')}?"
        if console.yes or console.choose(question, {"y": "yes", "n": "no"}, flag="--yes") == "y":
            plan.carry_out("apply")
            show_written(session, plan.paths)
            advise_commit(console, plan.paths)
            return
    if here:
        console.note("`git knowledge apply` brings the files already written into line.")
