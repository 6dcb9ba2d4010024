"""Plans what is approved and unwritten, and takes edits made by hand into the record."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from git_knowledge.capture.extraction.typed import tie_here
from git_knowledge.capture.gate.wording import Scrubber, prepare_wording
from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import Files
from git_knowledge.model.captures import Wording
from git_knowledge.model.contracts import Holding
from git_knowledge.outputs.planning import Plan
from git_knowledge.outputs.survey import Drift, Survey, survey
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.outputs import import_option
from git_knowledge.session.plugins import describe
from git_knowledge.session.session import Session
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.changeset import Changeset, Tie
from git_knowledge.store.state import as_wording
from git_knowledge.store.view import as_last_approved
from git_knowledge.text.keys import statement_key


def plan_apply(session: Session, files: Files) -> tuple[Plan, Survey]:
    """Plans the edits of `apply`. A plugin that fails is named in the survey, and the others go on."""
    found = survey(session, files)
    plan = Plan(session, files)
    for name, entries in found.entries.items():
        try:
            plan.ask(name, entries)
        except KnowledgeError as error:
            found.failures[name] = error
    for name, failure in found.failures.items():
        session.console.warn(describe(name, failure))
    return plan, found


def adopt(session: Session, drift: Sequence[Drift]) -> None:
    """Records edits made by hand as approved. A deletion drops that output, and rejects a capture left with none."""
    # Words typed on a branch are published with that branch, and not before.
    tie = Tie() if session.repo.branch() == main_branch(session)[0] else tie_here(session)
    with session.change("apply --adopt") as change:
        for item in drift:
            state = as_last_approved(as_of(change.state(item.capture.id), session.catalog.viewpoint))
            targets, options = state.facts["targets"], dict(state.facts["options"])
            wording: Wording | str = state.wording
            if item.holding:
                wording = _as_edited(as_wording(state.wordings[state.wording]), item.holding)
                change.add(state.id, "edit", wording=wording, keys=[statement_key(wording.statement)], **tie._asdict())
            else:
                targets = [target for target in targets if target != item.plugin]
                options.pop(import_option(item.plugin), None)
            if targets:
                change.add(
                    state.id,
                    "approve",
                    wording=wording,
                    targets=targets,
                    options=options,
                    commit=None if item.holding else tie.commit,
                )
            else:
                change.add(state.id, "reject", wording=wording, commit=tie.commit)
            if item.holding and item.holding.status != item.capture.status:
                retire(change, state.id, item.holding.status, session.head)


def retire(change: Changeset, capture_id: str, status: str, head: str | None) -> None:
    """Records that a file calls a capture stale or superseded."""
    if status == "superseded":
        change.add(capture_id, "supersede")
    elif status == "stale" and head:
        change.add(capture_id, "flag", commit=head, cause="marked")


def _as_edited(wording: Wording, holding: Holding) -> Wording:
    given = {
        name: value
        for name in ("statement", "title", "tags", "reason", "alternatives")
        if (value := getattr(holding, name))
    }
    return prepare_wording(replace(wording, **given, details={**wording.details, **holding.details}), Scrubber())
