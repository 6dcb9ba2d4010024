"""Decisions about captures that write no file."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import fields, replace

from git_knowledge.errors import KnowledgeError
from git_knowledge.gate.wording import Scrubber, prepare_wording
from git_knowledge.model import Capture, Evidence, Wording
from git_knowledge.prose.titles import title_for
from git_knowledge.prose.words import FUNCTION_WORDS
from git_knowledge.session import Session
from git_knowledge.store.change import Change
from git_knowledge.store.ids import statement_key
from git_knowledge.store.journal import Journal
from git_knowledge.store.state import State, as_wording
from git_knowledge.text import words_in


def wording_of(capture: Wording) -> Wording:
    return Wording(**{item.name: getattr(capture, item.name) for item in fields(Wording)})


def unchanged_state(change: Change, seen: Capture) -> State:
    """The capture's state, provided that its wording is still the one that the user saw."""
    state = change.state(seen.id)
    if not state.wording or as_wording(state.wordings[state.wording]) != wording_of(seen):
        raise KnowledgeError(f"{seen.id} changed while you were looking at it", "nothing was recorded; look again")
    return state


def reject(session: Session, captures: Sequence[Capture], *, by: str = "") -> None:
    with session.change("reject") as change:
        for capture in captures:
            state = unchanged_state(change, capture)
            if state.status != "rejected":
                change.add(state.id, "reject", private=state.private, wording=state.wording, by=by)


def edit(session: Session, capture: Capture, wording: Wording) -> Capture:
    """Offers a new wording, which needs approving again. A title that was derived follows the statement."""
    if wording.statement != capture.statement:
        wording = _following_statement(capture, wording)
    scrubber = Scrubber()
    new = prepare_wording(
        wording_of(wording), scrubber, [item.path for item in capture.evidence if item.path], capture.scope
    )
    if scrubber.secrets:
        session.console.warn(f"redacted: {', '.join(scrubber.secrets)}")
    if new != wording_of(capture):
        with session.change("edit") as change:
            state = unchanged_state(change, capture)
            change.add(state.id, "edit", private=state.private, wording=new, keys=[statement_key(new.statement)])
    return session.catalog.get(capture.id)


def _following_statement(old: Capture, new: Wording) -> Wording:
    """Empties the fields that the user left alone and that only repeated the old statement."""
    if new.title == old.title == title_for(old.statement):
        new = replace(new, title="")
    reason = old.reason.casefold().rstrip(".")
    if new.reason == old.reason and reason in old.statement.casefold() and reason not in new.statement.casefold():
        new = replace(new, reason="")
    if not old.private:
        return new

    # Words are edited out of a private capture so that the team will not read them, in any field.
    removed = words_in(old.statement) - words_in(new.statement) - FUNCTION_WORDS

    def kept(text: str, earlier: Collection[str]) -> bool:
        return text not in earlier or not removed & words_in(text)

    return replace(
        new,
        title=new.title if kept(new.title, [old.title]) else "",
        reason=new.reason if kept(new.reason, [old.reason]) else "",
        tags=tuple(tag for tag in new.tags if kept(tag, old.tags)),
        alternatives=tuple(text for text in new.alternatives if kept(text, old.alternatives)),
        details={name: text for name, text in new.details.items() if kept(text, old.details.values())},
    )


def supersede(session: Session, old: Capture, new: Capture) -> None:
    if old.id == new.id:
        raise KnowledgeError("a capture cannot supersede itself")
    if new.status in ("rejected", "superseded") or new.private:
        state = "private" if new.private else new.status
        raise KnowledgeError(
            f"{new.id} is {state}, so it cannot supersede anything", f"approve it first: git knowledge approve {new.id}"
        )
    with session.change("supersede") as change:
        if new.id not in change.state(old.id).successors:
            change.add(old.id, "supersede", private=old.private, successor=new.id)


def share(session: Session, captures: Sequence[Capture]) -> None:
    """Lets captures be published although they are private, or their commits are not pushed."""
    with session.change("share") as change:
        for capture in captures:
            state = unchanged_state(change, capture)
            if state.private:
                make_public(change, state, capture, session.head)
            if not state.shared:
                change.add(state.id, "share")


def make_public(change: Change, state: State, seen: Capture, head: str | None) -> None:
    """Proposes a private capture afresh, with its present wording alone. What was said stays behind."""
    cited = [item for item in seen.evidence if item.type == "lines"]
    change.add(
        state.id,
        "propose",
        wording=wording_of(seen),
        evidence=(*cited, Evidence(type="conversation", source="a conversation", quote=seen.statement)),
        commit=head,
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
    # The journal holds copies of written files, and what is forgotten cannot be undone.
    Journal(session.repo.git_dir).clear()
    session.store.index.purge_deleted_words()
