"""Merges what was fetched from the trusted remote into our record, and remembers what that remote held."""

from __future__ import annotations

from git_knowledge.capture.extraction.human_notes import stage_notes
from git_knowledge.errors import KnowledgeError
from git_knowledge.session.addresses import trusted_remote
from git_knowledge.session.remotes import Remote, find_remote, has_remote
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import without_forgotten_text
from git_knowledge.store.events import decode
from git_knowledge.store.first_merge import adopt_record
from git_knowledge.store.merge import Merged, take_record
from git_knowledge.store.notes import Notes
from git_knowledge.store.record import Folder, Record, readable_record, subject_of
from git_knowledge.store.refs import TRACKING
from git_knowledge.store.transaction import tree_changes


def merge_after_plain_fetch(session: Session, fetched: str) -> None:
    """Takes in what a plain `git fetch` brought. Whatever goes wrong, the user's command goes on."""
    try:
        # Refs that were fetched before any address was trusted may have come from another.
        is_first = trusted_remote(session.repo) is None
        if has_remote(session) and (remote := find_remote(session)).displaced:
            session.repo.delete_refs(TRACKING[0], f"{TRACKING[1]}*/knowledge")
            session.console.warn(f"{remote.given} has a new address; to merge its knowledge: git knowledge init")
        elif has_remote(session):
            merge_fetched(session, remote, remembering=not is_first)
        session.store.mark_merged(fetched)
    except (KnowledgeError, OSError) as error:
        cause = error.with_hint if isinstance(error, KnowledgeError) else error
        session.console.warn(f"the fetched knowledge was not merged: {cause}")


def merge_fetched(session: Session, remote: Remote, *, remembering: bool = True) -> Merged:
    store = session.store
    with store.lock():
        refs = session.repo.refs(*remote.tracking, remote.seen)
        theirs = readable_record(store.objects, refs.get(remote.tracking[0]), f"the knowledge on {remote.given}")
        if remote.tracking[0] in refs and not theirs.commit:
            session.console.warn(f"{wrong_push(remote)}; `git knowledge sync` puts the record back")
        seen = readable_record(store.objects, refs.get(remote.seen))
        if remembering:
            remember(session, remote, theirs)
        adopted = adopt_record(store, theirs)
        with store.change("merge") as change:
            merged = take_record(change, theirs)
        merged.received = sorted([*adopted, *merged.received])
        for path, problem in merged.damaged.items():
            if path.rpartition("/")[2] not in seen.files(path.split("/")[2]):
                session.console.warn(f"set aside {path} from {remote.given}: {problem}")
        if notes := refs.get(remote.tracking[1]):
            stage_notes(session, Notes(store.objects, notes), Notes(store.objects, store.tips()[1]))
    return merged


def has_wrong_push(session: Session, remote: Remote) -> bool:
    tip = session.repo.refs(remote.tracking[0]).get(remote.tracking[0])
    return tip is not None and readable_record(session.store.objects, tip).commit is None


def wrong_push(remote: Remote) -> str:
    return f"somebody pushed something else to {remote.refs[0]} on {remote.given}"


def remember(session: Session, remote: Remote, theirs: Record) -> None:
    """Adds what the remote holds now to all that it is known to have held. The caller holds the lock."""
    store = session.store
    old = session.repo.refs(remote.seen).get(remote.seen)
    seen = readable_record(store.objects, old)
    if theirs.commit is None or seen.tree == theirs.tree:
        return
    forgotten = set(store.index.with_status("forgotten"))
    folders: dict[str, Folder] = {}
    for path, before, now in theirs.differences(seen.tree) if seen.tree or forgotten else ():
        if not (subject := subject_of(path)):
            continue
        if subject in forgotten or (before and seen.nodes_in(before).keys() - theirs.nodes_in(now).keys()):
            files = {**seen.files(subject), **theirs.files(subject)}
            known = decode(subject, files | (store.local.files(subject, ".event") if subject in forgotten else {}))
            folders[subject] = without_forgotten_text(files, known)
    commit = theirs.commit_with(tree_changes(theirs, folders), "", alone=True)
    if commit and store.objects.tree_of(commit) != seen.tree:
        store.objects.flush()
        session.repo.move_refs({remote.seen: (old, commit)}, "knowledge: remember")
