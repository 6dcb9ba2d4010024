"""Makes a change all or nothing, even across a kill: intent first, then files, then objects, and the refs last."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from git_knowledge.files import disk
from git_knowledge.git.folders import tree_id
from git_knowledge.git.objects import FOLDER, Node
from git_knowledge.store.at_home import keep_at_home, unpublished_subjects
from git_knowledge.store.changeset import Changeset
from git_knowledge.store.events import decode, is_capture_id
from git_knowledge.store.fold import fold
from git_knowledge.store.forgetting import purge
from git_knowledge.store.journal import Journal, Transaction
from git_knowledge.store.local import DONE
from git_knowledge.store.notes import note_lines
from git_knowledge.store.record import Folder, Record, folder_path
from git_knowledge.store.reindex import Made, reindex
from git_knowledge.store.state import VISIBLE, State

if TYPE_CHECKING:
    from git_knowledge.store.store import Store

_FEW_FOLDERS = 100


def commit(store: Store, change: Changeset, command: str, run: str) -> None:
    repo, local = store.repo, store.local
    # An earlier release kept everything in the refs and their history.
    inherited = local.fact(DONE, "tidy") is None
    if inherited:
        change.look_again |= unpublished_subjects(store, change.record)
    keep_at_home(store, change)
    whole = {key: tree for key, tree in change.offered.items() if tree_id(repo, change.files(key)) == tree}
    changes = {
        **change.unknown,
        **{folder_path(key): (FOLDER, tree) for key, tree in whole.items() if change.files(key)},
        **tree_changes(change.record, {key: files for key, files in change.folders.items() if key not in whole}),
    }
    afresh = inherited or change.afresh or None in changes.values()
    record = change.record.commit_with(changes, command, alone=afresh)
    touched = [subject for subject in change.folders if is_capture_id(subject)]
    states = {key: change.state(key) for key in touched}
    before = store.index.states({*touched, *(key for key, _, private in change.events if private)})
    commits = {*change.renote, *(commit for state in (*before.values(), *states.values()) for commit in state.commits)}
    noted = lines_to_note(store, commits, states, change.files)
    barred = {key for state in states.values() if state.status == "forgotten" for key in state.keys}
    _let_go_of_packs(store, change)
    notes = change.notes.commit_with(noted, barred, alone=afresh)
    _let_go_of_packs(store, change)
    if not (record or notes or change.writes or change.private_changed):
        return

    root = repo.root or ""
    disk.check_unchanged(root, change.writes)
    journal = Journal(repo.git_dir)
    transaction = Transaction(
        command, run if change.events or change.writes else "", repo.git_dir, root, journal.next_number()
    )
    transaction.record, transaction.noted, transaction.events = record, sorted(noted), change.events
    transaction.writes, transaction.written = (
        disk.with_folders(root, change.writes),
        sorted(set(change.written) - journal.written()),
    )
    transaction.save(store.pending_path)
    try:
        disk.perform(root, transaction.writes)
        _save_locally(store, change)
        store.objects.flush()
        if record or notes:
            store.move_tips(record, notes, f"knowledge: {command}")
        if change.private_changed:
            store.private.save(change.private)
    except BaseException:
        _settle(store, transaction)
        os.remove(store.pending_path)
        raise
    journal.add(transaction)
    os.remove(store.pending_path)
    altered = None if change.unknown else {path.split("/")[2] for path in changes}
    reindex(store, Made(change, record, altered) if record else None)
    shown = [key for key, state in before.items() if state.status in VISIBLE]
    forgotten = store.index.with_status("forgotten") if inherited else store.index.having("forgotten", shown)
    if forgotten:
        purge(store, forgotten, whole_journal=any(key in forgotten for key, _, _ in change.events))
    if inherited:
        with local.writing():
            local.note(DONE, {"tidy": ""})


def _let_go_of_packs(store: Store, change: Changeset) -> None:
    """Open packs count as our memory. A small change reads little of them, and saves starting git again."""
    if len(change.folders) > _FEW_FOLDERS:
        store.objects.close()


def _save_locally(store: Store, change: Changeset) -> None:
    """Saves local texts and marks. They can go first, since they mean nothing until the record has their event."""
    if change.leaving or change.events:
        with store.local.writing():
            store.local.add((subject, *text) for subject, texts in change.leaving.items() for text in texts.items())
            store.local.add_own(
                (key, name, change.branches[name]) for key, name, private in change.events if not private
            )


def tree_changes(record: Record, folders: Mapping[str, Folder]) -> dict[str, Node | None]:
    """What turns the record's folders into the given ones."""
    changes: dict[str, Node | None] = {}
    for subject, files in folders.items():
        old, path = record.files(subject), folder_path(subject)
        changes.update({f"{path}/{name}": None for name in old if name not in files})
        for name, content in files.items():
            if old.get(name) != content:
                changes[f"{path}/{name}"] = record.objects.add_blob(content)
    return changes


def lines_to_note(
    store: Store, commits: Collection[str], changed: Mapping[str, State], files: Callable[[str], Folder]
) -> dict[str, list[str]]:
    """The lines that each commit's note is to have. `files` gives a folder, since a note says no more than that."""
    states = {**store.index.states(store.index.labelled("commit", commits)), **changed}
    shown = (fold(key, decode(key, files(key))) if state.at_home else state for key, state in states.items())
    return note_lines(shown, commits)


def recover(store: Store) -> None:
    """Finishes or rolls back the transaction of a writer that was killed. The caller holds the lock."""
    if not os.path.exists(store.pending_path):
        return
    transaction = Transaction.load(store.pending_path)
    _settle(store, transaction)
    # Git moves the two refs one after the other, so a kill can come between them.
    reindex(store)
    change = Changeset(store)
    change.renote.update(transaction.noted)
    commit(store, change, "recover", "")
    if os.path.exists(store.pending_path):
        os.remove(store.pending_path)


def _settle(store: Store, transaction: Transaction) -> None:
    if transaction.record and store.tips()[0] == transaction.record:
        Journal(transaction.git_dir).add(transaction)
    else:
        disk.roll_back(transaction.root, transaction.writes)
