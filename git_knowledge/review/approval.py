"""Approves captures and writes their files, as one transaction after one diff."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Capture
from git_knowledge.model.contracts import Entry, Holding
from git_knowledge.outputs.planning import Plan
from git_knowledge.outputs.survey import is_edited
from git_knowledge.review.verdicts import make_public, on_other_branches, unchanged_state
from git_knowledge.session.outputs import NONE, link
from git_knowledge.session.plugins import PluginCrash, describe
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import Changeset, now
from git_knowledge.store.state import State
from git_knowledge.store.view import approved_anchors
from git_knowledge.text.plain import count
from git_knowledge.tracking.citations.reconfirm import Reconfirmation, obstacle, reconfirmation, with_new_places
from git_knowledge.tracking.citations.verify import DISTURBED, verify
from git_knowledge.tracking.rewrites.following import adopt_stranded

_NOWHERE = "unwritten"
_WAYS_OUT = "`git knowledge review` shows the change; reword it with `edit`, move it with `edit --cite`, or `reject` it"


@dataclass(frozen=True)
class Approval:
    capture: Capture
    #: The plugins that the user named. With none, the defaults and those of any earlier approval.
    to: Sequence[str] = ()
    options: Mapping[str, str] = field(default_factory=dict)


def approve(
    session: Session, approvals: Sequence[Approval], *, by: str = "", write: bool = True, revision: str | None = None
) -> Plan:
    """Records approvals and writes their files, as `Project.approve` describes. A bare repository only records."""
    write = write and revision is None
    named = {name for approval in approvals for name in approval.to}
    for approval in approvals:
        session.outputs.require(approval.to)
    if revision is None:
        adopt_stranded(session, [approval.capture for approval in approvals])
    captures = [as_approved(session, approval, by) for approval in approvals]
    recited = _reconfirmations(session, [approval.capture for approval in approvals], revision)
    captures = [replace(item, evidence=recited[item.id].evidence) if item.id in recited else item for item in captures]
    here = [capture for capture in captures if capture.applies] if write and session.repo.root else []
    plan = plan_for(session, here, insist=named, fresh=True)
    rescoped = [capture for capture in captures if _changes_scope_unseen(session, capture)]
    if rescoped and write and not plan.writes:
        session.console.confirm("Approve it with that scope?")
    plan.confirm()
    # To reconfirm what agents here are told already is no new verdict, which other branches would have to weigh.
    told = {item.id for item in session.catalog.for_agents.by_ids(list(recited)) if item.approver}
    with session.change("approve") as change:
        # These go first, so that the approval covers the lines as they now stand.
        for reconfirmed in recited.values():
            reconfirmed.record(change)
        for approval, capture in zip(approvals, captures, strict=True):
            _record(session, change, approval.capture, capture, is_told=capture.id in told)
        plan.attach(change)
    plan.read_back()
    for capture in captures if NONE not in named and session.outputs.defaults() else ():
        if not capture.targets:
            session.console.note(f"No output plugin writes {capture.id}, a {capture.kind}; it stays in the record.")
    if elsewhere := [capture for capture in captures if write and not capture.applies]:
        session.console.note(
            f"Nothing is written here for {count(len(elsewhere), 'capture')} from another branch: "
            "`git knowledge apply` does it there, or here after the merge."
        )
    return plan


def _changes_scope_unseen(session: Session, capture: Capture) -> bool:
    """Warns if another clone has changed its scope from what agents here go by. No diff need show that."""
    state = session.store.index.states([capture.id]).get(capture.id)
    if not state or all(verdict.own for verdict in state.verdicts):
        return False
    told = session.catalog.for_agents.get(capture.id)
    if changed := bool(told.approver) and told.scope != capture.scope:
        session.console.warn(f"another clone changed the scope of {capture.id} from {told.scope} to {capture.scope}")
    return changed


def _reconfirmations(session: Session, captures: Sequence[Capture], revision: str | None) -> dict[str, Reconfirmation]:
    """Returns the citations that an approval updates. Changed code needs a second approval, as the quote is old."""
    due = {}
    catalog = session.catalog_at(revision)
    there = catalog.as_proposed.by_ids([capture.id for capture in captures if not capture.private])
    for found in verify(session, [capture for capture in there if capture.applies], revision):
        capture, disturbed = found.capture, found.citation in DISTURBED
        if capture.flag == "reverted" and not capture.targets:
            session.console.warn(f"{capture.id} comes from a commit that was reverted")
        again = session.catalog.state(capture.id).was_approved
        # Lines that were only inferred are no part of what it says, so they are taken as they are now.
        guessed = all(cited.inferred for cited, _, citation in found.pieces() if citation in DISTURBED)
        # So are lines that a reviewer commented on, which are meant to change.
        guessed = guessed or any(item.type == "review" for item in capture.evidence)
        if capture.flag or found.citation == "moved" or (disturbed and (again or guessed)):
            found = with_new_places(session, found)
            if (again or not guessed) and (problem := obstacle(session, found)):
                raise KnowledgeError(f"{capture.id} cannot be approved as it is: {problem}", _WAYS_OUT)
            due[capture.id] = reconfirmation(session, found)._replace(viewpoint=catalog.viewpoint)
        elif disturbed:
            session.console.warn(
                f"the lines that {capture.id} cites are now {found.citation}; see `git knowledge verify`"
            )
    return due


def as_approved(session: Session, approval: Approval, by: str = "") -> Capture:
    """The capture as it will be once this approval is recorded."""
    capture, outputs = approval.capture, session.outputs
    for name in approval.to:
        if not outputs.accepts(name, capture):
            raise KnowledgeError(
                f"{name} has no place for {capture.id}, which is a {capture.kind}", "name another plugin"
            )
    if NONE in approval.to and capture.targets:
        written = ", ".join(capture.targets)
        raise KnowledgeError(f"{capture.id} is already written with {written}", "`--no-write` leaves the files alone")
    chosen = approval.to or capture.targets
    # One that was approved to be written nowhere stays so, when it is reconfirmed or reworded.
    if not chosen and capture.options.get(_NOWHERE) != "yes":
        chosen = [name for name in outputs.defaults() if outputs.accepts(name, capture)]
    nowhere = {_NOWHERE: "yes"} if NONE in chosen else {}
    # An approval covers all the places and branches that have been proposed by now.
    whole = next(iter(session.catalog.as_proposed.by_ids([capture.id])), capture)
    return replace(
        capture,
        applies=whole.applies,
        proposed_places=(),
        status="approved",
        flag="",
        superseded_by=None,
        private=False,
        evidence=tuple(replace(item, inferred=False) for item in whole.evidence),
        targets=tuple(sorted({*capture.targets, *chosen} - {NONE})),
        options={**capture.options, **approval.options, **nowhere},
        approver=by or session.repo.identity,
        approved_at=now(),
    )


def plan_for(
    session: Session, captures: Sequence[Capture], *, insist: set[str] | None = None, fresh: bool = False
) -> Plan:
    """Plans the outputs' edits. A refusal stops all; a crash stops just that plugin, unless it is named or alone."""
    plan = Plan(session, session.files())
    retired = _superseded_by(session, captures)
    names = sorted({name for capture in (*captures, *retired) for name in capture.targets})
    for name in names:
        if not session.outputs.can_write(name):
            continue
        targeted = [capture for capture in captures if name in capture.targets]
        earlier = [capture for capture in retired if name in capture.targets]
        try:
            sought = [*targeted, *earlier]
            held = link(name, session.outputs.holdings(name, plan.files, of=sought), sought)
            entries = [_entry(session, item, held.get(item.id), fresh) for item in targeted]
            entries = [entry for entry in entries if entry.holding or entry.capture.status == "approved"]
            entries += [Entry(capture=item, holding=held[item.id]) for item in earlier if item.id in held]
            plan.ask(name, entries)
        except PluginCrash as crash:
            if name in (insist or ()) or len(names) == 1:
                raise
            session.console.warn(describe(name, crash))
    return plan


def _superseded_by(session: Session, captures: Sequence[Capture]) -> list[Capture]:
    """Finds the captures that these replace. They are retired in the same diff, or the files would say both."""
    ids, index = {capture.id for capture in captures if capture.status == "approved"}, session.store.index
    states = index.states(index.labelled("successor", ids)).values()
    successors = {
        state.id: named[-1] for state in states if (named := [name for name in state.successors if name in ids])
    }
    retired = session.catalog.approved.by_ids(sorted(successors.keys() - ids))
    return [
        replace(capture, status="superseded", superseded_by=successors[capture.id])
        for capture in retired
        if capture.applies and capture.status != "rejected"
    ]


def _entry(session: Session, capture: Capture, holding: Holding | None, fresh: bool) -> Entry:
    edited = holding is not None and is_edited(holding, capture, session.catalog.state(capture.id))
    return Entry(capture=capture, holding=holding, fresh=fresh, edited=edited)


def _record(session: Session, change: Changeset, seen: Capture, capture: Capture, *, is_told: bool) -> None:
    state = unchanged_state(session, change, seen)
    if state.private:
        make_public(session, change, seen)
        state = change.state(seen.id)
    same = (seen.status, seen.targets, seen.options) == ("approved", capture.targets, capture.options)
    covered = approved_anchors(state) == state.anchors and (is_told or any(item.own for item in state.approvals))
    if not same or state.status != "approved" or not covered or _has_unseen_links(state):
        fields: dict[str, Any] = {
            "targets": list(capture.targets),
            "options": dict(capture.options),
            "by": capture.approver,
        }
        change.add(capture.id, "approve", wording=state.wording, unseen=on_other_branches(change, state), **fields)


def _has_unseen_links(state: State) -> bool:
    """Whether its text stays at home for want of an approval that has seen where it went."""
    seen = {name for approval in state.approvals for name in approval.after}
    return state.wording in state.at_home and any(anchor.event not in seen for anchor in state.anchors)
