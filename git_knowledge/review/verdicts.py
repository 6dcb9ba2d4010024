"""Decisions about captures that write no file."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import fields, replace
from typing import Any

from git_knowledge.capture.extraction.typed import tie_for_edit, tie_here
from git_knowledge.capture.gate.wording import Scrubber, prepare_wording
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Capture, Evidence, Wording
from git_knowledge.session.session import Session
from git_knowledge.store.at_home import published_records
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.changeset import Changeset, Tie
from git_knowledge.store.local import INHERITED
from git_knowledge.store.state import State, as_wording
from git_knowledge.store.view import applies
from git_knowledge.text.keys import statement_key
from git_knowledge.text.plain import words_in
from git_knowledge.text.prose.tags import tags_for
from git_knowledge.text.prose.titles import title_for
from git_knowledge.text.prose.words import FUNCTION_WORDS


def wording_of(capture: Wording) -> Wording:
    return Wording(**{item.name: getattr(capture, item.name) for item in fields(Wording)})


def unchanged_state(session: Session, change: Changeset, seen: Capture) -> State:
    """The capture's state where the user saw it, provided that its wording is still the one that they saw."""
    state = change.state(seen.id)
    for here in (as_of(state, session.catalog.viewpoint), state) if state.wording else ():
        if as_wording(here.wordings[here.wording]) == wording_of(seen):
            return here
    raise KnowledgeError(f"{seen.id} changed while you were looking at it", "nothing was recorded; look again")


def on_other_branches(change: Changeset, here: State) -> set[str]:
    """The edits, verdicts and reconfirmations that do not hold here, and that a new one must therefore not overrule."""
    whole = change.state(here.id)
    verdicts = {item.event for item in whole.verdicts} - {item.event for item in here.verdicts}
    return verdicts | {item.event for item in whole.anchors if item not in here.anchors}


def reject(session: Session, captures: Sequence[Capture], *, by: str = "", revision: str | None = None) -> None:
    """Rejects captures. For an edit of an approved capture, only the new wording is rejected.

    An approved one that came from another branch is retired with this branch, or the `revision`, as its files are.
    """
    ties = _retired_with(session, captures, revision)
    with session.change("reject") as change:
        for capture in captures:
            state = unchanged_state(session, change, capture)
            if state.status == "staged" and state.approvals:
                _offer(session, change, state, state.approvals[-1].subject or "", by=by)
            elif state.status == "approved" and (tie := ties.get(state.id)):
                change.add(state.id, "supersede", unseen=on_other_branches(change, state), by=by, **tie._asdict())
                if revision:
                    # A fork's commit is on no branch of the remote.
                    change.add(state.id, "share")
            elif state.status != "rejected":
                change.add(state.id, "reject", private=state.private, wording=state.wording, by=by)


def _retired_with(session: Session, captures: Sequence[Capture], revision: str | None) -> dict[str, Tie]:
    """Ties each approved capture that came from another branch to this branch's work."""
    ids = [item.id for item in captures if item.approver and not item.private]
    ties = {
        item.id: Tie(session.repo.commit(revision)) if revision else tie_for_edit(session, item.commits)
        for item in session.catalog.by_ids(ids)
        if item.applies
    }
    return {key: tie for key, tie in ties.items() if tie.commit or tie.base}


def set_aside(session: Session, captures: Sequence[Capture], editor: str) -> None:
    """Takes staged captures out of the queue on an editor's word. Unlike a rejection, that bars nothing."""
    with session.change("set aside") as change:
        for state in (unchanged_state(session, change, capture) for capture in captures):
            if state.status == "staged" and not state.approvals:
                change.add(state.id, "set-aside", private=state.private, editor=editor)


def _offer(session: Session, change: Changeset, state: State, wording: Wording | str, **fields: Any) -> None:
    commits = [anchor.commit for anchor in state.anchors if anchor.commit and anchor.type != "edit"]
    tie = tie_for_edit(session, commits) if commits and applies(state, session.catalog.viewpoint) else Tie()
    unseen = on_other_branches(change, state)
    change.add(state.id, "edit", private=state.private, wording=wording, unseen=unseen, **tie._asdict(), **fields)


def edit(session: Session, capture: Capture, wording: Wording, *, editor: str = "") -> Capture:
    """Offers a new wording, which needs approving again. A title that was derived follows the statement."""
    if wording.statement != capture.statement:
        wording = _following_statement(capture, wording)
    scrubber = Scrubber()
    new = prepare_wording(
        wording_of(wording), scrubber, [item.path for item in capture.evidence if item.path], capture.scope
    )
    if scrubber.secrets:
        session.console.warn(f"redacted: {', '.join(scrubber.secrets)}")
    if new != wording_of(capture) or editor not in ("", capture.editor):
        with session.change("edit") as change:
            _offer(
                session,
                change,
                unchanged_state(session, change, capture),
                new,
                keys=[statement_key(new.statement)],
                editor=editor,
            )
    return session.catalog.get(capture.id)


def _following_statement(old: Capture, new: Wording) -> Wording:
    """Empties the fields that the user left alone and that repeat what they took out of the statement."""
    removed = words_in(old.statement) - words_in(new.statement) - FUNCTION_WORDS

    def kept(text: str, earlier: Collection[str]) -> bool:
        return text not in earlier or not removed & words_in(text)

    is_derived = new.title == old.title == title_for(old.statement)
    # The tags of a capture that has been written down were reviewed, unless they only echo its statement.
    echoes = set(old.tags) & set(tags_for(old.statement)) if old.targets else old.tags
    tags = tuple(tag for tag in new.tags if kept(tag, echoes))
    new = replace(new, title=new.title if kept(new.title, [old.title]) and not is_derived else "", tags=tags)
    reason = old.reason.casefold().rstrip(".")
    if new.reason == old.reason and reason in old.statement.casefold() and reason not in new.statement.casefold():
        new = replace(new, reason="")
    if not old.private:
        return new
    # All of a private capture comes from the conversation, so any field may repeat those words.
    return replace(
        new,
        reason=new.reason if kept(new.reason, [old.reason]) else "",
        alternatives=tuple(text for text in new.alternatives if kept(text, old.alternatives)),
        details={name: text for name, text in new.details.items() if kept(text, old.details.values())},
    )


def drop_leftover_tags(session: Session, ids: Collection[str]) -> None:
    """Rewords captures whose unpublished edit, made by the first release, kept tags from the words that it took out."""
    store = session.store
    for state in store.index.states(ids).values():
        edits = [item for item in state.verdicts if item.type == "edit" and item.subject == state.wording]
        if state.private or not edits or store.local.fact(INHERITED, edits[-1].event) is None:
            continue
        records = published_records(store)
        had = {name.partition(".")[0] for record in records for name in record.nodes_in(record.folder(state.id))}
        if state.status not in ("staged", "approved") or state.wording in had:
            continue
        now = as_wording(state.wordings[state.wording])
        earlier = (as_wording(wording).statement for name, wording in state.wordings.items() if name not in had)
        removed = words_in(" ".join(earlier)) - words_in(now.statement) - FUNCTION_WORDS
        clean = replace(now, tags=tuple(tag for tag in now.tags if not removed & words_in(tag)))
        if clean != now:
            with store.change("tidy") as change:
                change.add(state.id, "edit", wording=clean, keys=[statement_key(clean.statement)])
                if state.status == "approved":
                    approval = state.approvals[-1]
                    change.add(state.id, "approve", wording=clean, targets=approval.targets, options=approval.options)


def supersede(session: Session, old: Capture, new: Capture) -> None:
    if old.id == new.id:
        raise KnowledgeError("a capture cannot supersede itself")
    if new.status in ("rejected", "superseded") or new.private:
        state = "private" if new.private else new.status
        raise KnowledgeError(
            f"{new.id} is {state}, so it cannot supersede anything", f"approve it first: git knowledge approve {new.id}"
        )
    with session.change("supersede") as change:
        if new.id not in as_of(change.state(old.id), session.catalog.viewpoint).successors:
            change.add(old.id, "supersede", private=old.private, successor=new.id)


def share(session: Session, captures: Sequence[Capture]) -> None:
    """Lets captures be published although they are private, or their commits are not pushed."""
    with session.change("share") as change:
        for capture in captures:
            state = unchanged_state(session, change, capture)
            if state.private:
                make_public(session, change, capture)
            if not state.shared or state.history[-1].type != "share":
                change.add(state.id, "share")


def make_public(session: Session, change: Changeset, seen: Capture) -> None:
    """Proposes a private capture afresh, with its present wording alone. What was said stays behind."""
    cited = [item for item in seen.evidence if item.type == "lines"]
    change.add(
        seen.id,
        "propose",
        wording=wording_of(seen),
        evidence=(*cited, Evidence(type="conversation", source="a conversation", quote=seen.statement)),
        **tie_here(session)._asdict(),
        typed=True,
        keys=[statement_key(seen.statement)],
        confidence=seen.confidence,
        score=seen.score,
        origin=seen.origin,
    )


def forget(session: Session, capture: Capture) -> None:
    with session.change("forget") as change:
        if capture.id in change.private:
            change.add(capture.id, "forget", private=True)
        if change.decoded(capture.id).events:
            change.add(capture.id, "forget")
