"""Checks the store against itself: the record's files, the index, and the notes derived from them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing

from git_knowledge.model.contracts import Finding
from git_knowledge.session.remotes import find_remote, has_remote
from git_knowledge.session.session import Session
from git_knowledge.sharing.sync.merge import has_wrong_push
from git_knowledge.sharing.sync.push import push
from git_knowledge.store.events import decode, is_capture_id
from git_knowledge.store.fold import fold
from git_knowledge.store.notes import Notes, note_lines
from git_knowledge.store.record import Record, folder_path
from git_knowledge.store.restore import restore
from git_knowledge.store.state import State
from git_knowledge.store.store import Store
from git_knowledge.text.plain import count

REPAIR = "git knowledge doctor --repair"
_ESSENCE = ("status", "wording", "history")


def check_record(session: Session) -> Iterator[Finding]:
    """Reads every file of the record, believing nothing that the index says."""
    store = session.store
    with store.lock():
        store.refresh()
        record_tip, notes_tip = store.tips()
        record = Record(store.objects, record_tip)
        states, damaged = _read_all(session, record)
        subjects = [subject for subject, _ in record.changed_since(None)]
        indexed = store.index.states(states.keys())
    for path, problem in damaged.items():
        yield Finding(problem=f"{path} is damaged: {problem}", fix=REPAIR)
    for state in states.values():
        if state.status == "withheld":
            yield Finding(problem=f"{state.id} needs a newer version", fix="upgrade git-knowledge")
    present = [state for state in states.values() if state.status != "absent"]
    if any(not _agree(indexed.get(state.id), state) for state in present):
        yield Finding(problem="the index does not match the record", fix=REPAIR)

    if lost := set(store.local.subjects()).difference(subjects):
        yield Finding(problem=f"the record has lost {count(len(lost), 'folder')} that it had", fix=REPAIR)

    notes = Notes(store.objects, notes_tip)
    commits = {*notes.changed_since(None), *(commit for state in present for commit in state.commits)}
    if corrected := notes.commit_with(note_lines(present, commits)):
        fixed = Notes(store.objects, corrected)
        wrong = {*fixed.changed_since(notes), *notes.changed_since(fixed)}
        yield Finding(problem=f"the notes of {count(len(wrong), 'commit')} do not match the record", fix=REPAIR)
    store.objects.discard()


def _read_all(session: Session, record: Record) -> tuple[dict[str, State], dict[str, str]]:
    states, damaged = {}, {}
    for subject, folder in session.console.progress(record.changed_since(None), "Reading the record"):
        decoded = decode(subject, record.read(record.nodes_in(folder)))
        damaged.update({f"{folder_path(subject)}/{name}": problem for name, problem in decoded.damaged.items()})
        if is_capture_id(subject):
            states[subject] = fold(subject, decoded)
    return states, damaged


def _agree(indexed: State | None, state: State) -> bool:
    """Whether the index matches the record. It may differ where it also knows texts that are kept local."""
    if indexed is None:
        return False
    return bool(indexed.at_home) or all(getattr(indexed, name) == getattr(state, name) for name in _ESSENCE)


def repair(session: Session) -> None:
    """Restores the record here and, if somebody has pushed something else in its place, on the remote."""
    # Opening the store in the usual way fails where the record's ref is what needs repair.
    with closing(Store(session.repo)) as store, store.lock():
        restore(store)
    if has_remote(session) and has_wrong_push(session, remote := find_remote(session)):
        push(session, remote.given)
