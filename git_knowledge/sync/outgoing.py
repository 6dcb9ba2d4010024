"""Builds the commits to publish. They stand on the remote's own tips, so none of our history goes with them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from git_knowledge.git.objects import Node
from git_knowledge.session import Session
from git_knowledge.store.change import without_forgotten_text
from git_knowledge.store.events import decode, is_capture_id
from git_knowledge.store.fold import fold
from git_knowledge.store.notes import Notes
from git_knowledge.store.record import Folder, Record, subject_of
from git_knowledge.store.state import VISIBLE
from git_knowledge.store.transaction import group_by_commit, tree_changes
from git_knowledge.sync.remotes import Remote
from git_knowledge.sync.selection import publishable


@dataclass
class Outgoing:
    #: The new commits, or None where the remote is up to date. Their objects are still to be flushed.
    record: str | None
    notes: str | None
    #: The captures of which something goes, and those that stay wholly here because their commits do.
    published: list[str]
    withheld: list[str]


def known_tips(session: Session, remote: Remote) -> list[str]:
    """The remote's branches as we last saw them."""
    return list(session.repo.refs(f"refs/remotes/{remote.name}/").values())


def unpublished(session: Session, remote: Remote) -> Outgoing:
    """What a push would send, as far as can be told without asking the remote."""
    outgoing = build_outgoing(session, remote, known_tips(session, remote))
    session.store.objects.discard()
    return outgoing


def build_outgoing(session: Session, remote: Remote, tips: Collection[str]) -> Outgoing:
    """`tips` are the commits that the remote has, or is about to have."""
    store = session.store
    refs = session.repo.refs(*remote.tracking, remote.seen)
    record_tip, notes_tip = store.tips()
    ours, seen = Record(store.objects, record_tip), Record(store.objects, refs.get(remote.seen))
    theirs = Record(store.objects, refs.get(remote.tracking[0]), f"the knowledge on {remote.address}")
    differing = list(ours.differences(theirs.tree))
    unknown: dict[str, Node | None] = {
        path: node
        for path, there, node in differing
        if not there and not subject_of(path) and path != "format" and remote.trusted
    }
    subjects = [subject for path, _, _ in differing if (subject := subject_of(path))]
    folders = _outgoing_folders(session, subjects, ours, theirs, seen, tips)
    changes = tree_changes(theirs, folders)
    touched = {path.split("/")[2] for path in changes}
    local = store.index.states(subjects)
    return Outgoing(
        record=theirs.commit_with({**unknown, **changes}, "Publish knowledge"),
        notes=_outgoing_notes(
            session, folders, Notes(store.objects, notes_tip), Notes(store.objects, refs.get(remote.tracking[1]))
        ),
        published=sorted(key for key in touched if key in local and local[key].status in (*VISIBLE, "forgotten")),
        withheld=sorted(
            key for key, state in local.items() if state.status in VISIBLE and not state.private and not folders[key]
        ),
    )


def _outgoing_folders(
    session: Session, subjects: list[str], ours: Record, theirs: Record, seen: Record, tips: Collection[str]
) -> dict[str, Folder]:
    """What each folder that differs is to hold on the remote."""
    files = {subject: ours.files(subject) for subject in subjects}
    decoded = {subject: decode(subject, files[subject]) for subject in subjects}
    commits = {event["commit"] for item in decoded.values() for event in item.events.values() if "commit" in event}
    pushed = session.repo.ancestors(commits, session.repo.present(tips))
    folders = {}
    for subject in subjects:
        there = theirs.files(subject)
        allowed = publishable(decoded[subject], {*there, *seen.nodes_in(seen.folder(subject))}, pushed)
        going = {
            name: content
            for name, content in files[subject].items()
            if name in allowed and name not in decoded[subject].damaged
        }
        folders[subject] = without_forgotten_text({**there, **going}, decode(subject, {**there, **going}))
    return folders


def _outgoing_notes(session: Session, folders: Mapping[str, Folder], ours: Notes, theirs: Notes) -> str | None:
    """The remote's notes can differ from ours only where its record does, or where somebody changed them."""
    index = session.store.index
    there = {key: fold(key, decode(key, files)) for key, files in folders.items() if is_capture_id(key)}
    commits = {*ours.changed_since(theirs), *theirs.changed_since(ours)}
    commits.update(commit for state in there.values() for commit in state.commits)
    states = {**index.states(index.labelled("commit", commits)), **there}
    forgotten = {key for state in there.values() if state.status == "forgotten" for key in state.keys}
    return theirs.commit_with(group_by_commit(states.values(), commits), forgotten)
