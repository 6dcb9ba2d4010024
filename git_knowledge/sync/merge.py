"""Merges what was fetched from the trusted remote into our record, as the union of the two."""

from __future__ import annotations

from dataclasses import dataclass, field

from git_knowledge.errors import KnowledgeError
from git_knowledge.extraction.human_notes import stage_notes
from git_knowledge.session import Session
from git_knowledge.store.change import Change, without_forgotten_text
from git_knowledge.store.events import decode, is_capture_id
from git_knowledge.store.notes import Notes
from git_knowledge.store.record import Folder, Record, folder_path, subject_of
from git_knowledge.store.transaction import tree_changes
from git_knowledge.sync.remotes import Remote, find_remote, has_remote
from git_knowledge.text import is_inside


@dataclass
class Merged:
    #: The captures that are new here, or have new events.
    received: list[str] = field(default_factory=list)
    #: What is wrong with each file that was set aside, by its path.
    damaged: dict[str, str] = field(default_factory=dict)


def merge_after_plain_fetch(session: Session, fetched: str) -> None:
    """Takes in what a plain `git fetch` brought. Whatever goes wrong, the user's command goes on."""
    try:
        if has_remote(session):
            merge_fetched(session, find_remote(session))
        session.store.mark_merged(fetched)
    except (KnowledgeError, OSError) as error:
        cause = error.with_hint if isinstance(error, KnowledgeError) else error
        session.console.warn(f"the fetched knowledge was not merged: {cause}")


def merge_fetched(session: Session, remote: Remote) -> Merged:
    store = session.store
    with store.lock():
        refs = session.repo.refs(*remote.tracking, remote.seen)
        theirs = Record(store.objects, refs.get(remote.tracking[0]), f"the knowledge on {remote.name}")
        with store.change("merge") as change:
            merged = take_record(change, theirs)
        seen = Record(store.objects, refs.get(remote.seen))
        for path, problem in merged.damaged.items():
            if path.rpartition("/")[2] not in seen.files(path.split("/")[2]):
                session.console.warn(f"set aside {path} from {remote.name}: {problem}")
        remember(session, remote, seen, theirs)
        if notes := refs.get(remote.tracking[1]):
            stage_notes(session, Notes(store.objects, notes), Notes(store.objects, store.tips()[1]))
    return merged


def take_record(change: Change, theirs: Record) -> Merged:
    merged = Merged()
    for path, ours, node in theirs.differences(change.record.tree):
        subject = subject_of(path)
        if node is None:
            continue
        if subject is None:
            # A path from a later version. If both sides have it, every clone must pick the same one.
            if path != "format" and is_inside(path) and (ours is None or (ours[0] == node[0] and node < ours)):
                change.unknown[path] = node
            continue
        had = change.record.nodes_in(ours)
        files = theirs.read({name: item for name, item in theirs.nodes_in(node).items() if had.get(name) != item})
        decoded = decode(subject, files)
        merged.damaged.update({f"{folder_path(subject)}/{name}": problem for name, problem in decoded.damaged.items()})
        sound = {name: content for name, content in files.items() if name not in decoded.damaged and is_inside(name)}
        if sound:
            change.merge(subject, sound, decoded)
        if is_capture_id(subject) and decoded.events:
            merged.received.append(subject)
    return merged


def remember(session: Session, remote: Remote, seen: Record, theirs: Record) -> None:
    """Adds what the remote holds now to all that it is known to have held. The caller holds the lock."""
    if theirs.commit is None or seen.commit == theirs.commit:
        return
    lost: dict[str, Folder] = {}
    for path, before, now in theirs.differences(seen.tree):
        if (subject := subject_of(path)) and seen.nodes_in(before).keys() - theirs.nodes_in(now).keys():
            files = {**seen.files(subject), **theirs.files(subject)}
            lost[subject] = without_forgotten_text(files, decode(subject, files))
    commit = theirs.commit_with(tree_changes(theirs, lost), "remember") or theirs.commit
    if session.store.objects.tree_of(commit) != seen.tree or commit == theirs.commit:
        session.store.objects.flush()
        session.repo.move_refs({remote.seen: (seen.commit, commit)}, "knowledge: remember")
