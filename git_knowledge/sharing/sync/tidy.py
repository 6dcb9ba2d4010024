"""Brings unpublished captures up to date with what became of their branches."""

from __future__ import annotations

from git_knowledge.review.verdicts import drop_leftover_tags
from git_knowledge.session.session import Session
from git_knowledge.store.at_home import unpublished_subjects
from git_knowledge.store.record import Record
from git_knowledge.tracking.rewrites.following import follow_branches, follow_resets, follow_written_files
from git_knowledge.tracking.rewrites.reconfirmed import settle


def tidy(session: Session) -> None:
    """Ties what survived a rewrite to the commits that are left, and takes abandoned words out of our refs."""
    store = session.store
    if store.tips()[0] is None:
        return
    follow_branches(session)
    if unpublished := unpublished_subjects(store, Record(store.objects, store.tips()[0])):
        drop_leftover_tags(session, unpublished)
        follow_resets(session, unpublished)
        follow_written_files(session, unpublished)
        if session.head:
            settle(session, unpublished, session.head)
        with store.change("tidy") as change:
            change.look_again |= unpublished
