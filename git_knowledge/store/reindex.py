"""Brings the index up to date by reading only what changed in the record."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from itertools import islice, tee
from typing import TYPE_CHECKING, NamedTuple

from git_knowledge.git.folders import read_folders
from git_knowledge.git.objects import Node
from git_knowledge.store.events import Decoded, decode, is_capture_id
from git_knowledge.store.folding import state_of, with_texts_at_home
from git_knowledge.store.local import BRANCH_NAMES
from git_knowledge.store.record import Folder, Record, folder_path, tree_in
from git_knowledge.store.rows import Sketch
from git_knowledge.store.sketch import glance
from git_knowledge.store.state import State
from git_knowledge.text.plain import one_line

if TYPE_CHECKING:
    from git_knowledge.store.changeset import Changeset
    from git_knowledge.store.store import Store

_AT_ONCE = 1_000
#: A capture or a cycle, the tree of its folder, and the files in that.
Stored = tuple[str, str | None, Folder]


class Made(NamedTuple):
    """A change that has just been made."""

    change: Changeset
    #: The record's commit after it.
    commit: str
    #: The captures and cycles whose folders it altered. None if it altered other paths too.
    altered: set[str] | None


def reindex(store: Store, made: Made | None = None, *, also: Iterable[str] = ()) -> None:
    """Updates the index and the local copy from the record. `made` saves reading again what was just written."""
    index, local = store.index, store.local
    with index.writing(), local.writing():
        # Read inside the transaction, so that a slow reader cannot take the index back to an older record.
        record = Record(store.objects, store.tips()[0])
        stamp, private = store.private.stamp(), store.private.load()
        indexed = index.meta("record")
        if indexed and indexed != record.commit and not store.repo.present([indexed]):
            index.clear()
            indexed = None
        again = set(also)
        if stamp != (index.meta("private") or ""):
            again.update(private, index.so_far("select id from captures where private"))
        changed = _changed(record, store.objects.tree_of(indexed), again)
        if made and made.commit == record.commit:
            change = made.change
            if made.altered is not None and indexed == change.record.commit and not again:
                # Comparing the two trees would give the same, and none of them needs its node.
                changed = ((subject, None) for subject in sorted(made.altered, key=folder_path))
            nodes = dict(changed)
            _put_written(store, change, [subject for subject in nodes if subject in change.folders])
            changed = (item for item in nodes.items() if item[0] not in change.folders)
        # Only an empty index gets sketches, so that no reader ever sees a capture that it knew become unread.
        is_empty = not index.has_any()
        with index.filling() if is_empty else nullcontext():
            _put_stored(store, changed, private, sketching=is_empty)
        index.set_meta("record", record.commit)
        index.set_meta("private", stamp)


def _changed(record: Record, indexed: str | None, again: set[str]) -> Iterator[tuple[str, Node | None]]:
    yield from (item for item in record.changed_since(indexed) if item[0] not in again)
    yield from ((subject, record.folder(subject)) for subject in sorted(again))


def put_folders(store: Store, folders: Mapping[str, Decoded], private: Mapping[str, Folder]) -> None:
    """Folds captures and cycles into the index."""
    store.index.put(_states(store, folders, private))


def _states(store: Store, folders: Mapping[str, Decoded], private: Mapping[str, Folder]) -> Iterator[State]:
    for subject, public in folders.items():
        if is_capture_id(subject):
            yield state_of(store, subject, public, private.get(subject, {}))
        elif cycle := next((event for _, event in sorted(public.events.items()) if event["type"] == "cycle"), None):
            name = one_line(cycle["name"])
            store.index.put_cycle(subject, cycle | {"name": store.local.fact(BRANCH_NAMES, name) or name})
        else:
            store.index.put_cycle(subject, None)


def _put_written(store: Store, change: Changeset, subjects: list[str]) -> None:
    folders = {subject: change.decoded(subject) for subject in subjects}
    copy_locally(store, {subject: change.files(subject) for subject in subjects}, folders)
    store.index.put(change.state(subject) for subject in subjects if is_capture_id(subject))
    put_folders(store, {subject: public for subject, public in folders.items() if not is_capture_id(subject)}, {})


def stored_batches(store: Store, nodes: Iterator[tuple[str, Node | None]]) -> Iterator[list[Stored]]:
    listed, asked = tee((subject, tree_in(node)) for subject, node in nodes)
    folders = read_folders(store.repo, (tree for _, tree in asked))
    stored = ((subject, tree, files) for (subject, tree), files in zip(listed, folders, strict=True))
    while batch := list(islice(stored, _AT_ONCE)):
        yield batch


def _put_stored(
    store: Store, nodes: Iterator[tuple[str, Node | None]], private: Mapping[str, Folder], *, sketching: bool
) -> None:
    at_once = {*private, *store.local.following_branches()} if sketching else set()
    for batch in stored_batches(store, nodes):
        sketches: dict[str, Sketch] = {}
        decoded: dict[str, Decoded] = {}
        for subject, tree, files in batch:
            may_wait = sketching and is_capture_id(subject) and subject not in at_once
            if may_wait and tree and (found := glance(subject, tree, files)):
                sketches[subject] = found
            else:
                decoded[subject] = with_texts_at_home(store, subject, decode(subject, files))
        copy_locally(store, {subject: files for subject, _, files in batch}, decoded)
        store.index.put_sketches(list(sketches.values()))
        put_folders(store, decoded, private)


def copy_locally(store: Store, folders: Mapping[str, Folder], decoded: Mapping[str, Decoded]) -> None:
    """Brings the local copy up to date. Of a folder that was not decoded, only the names have been checked."""
    if not store.read_only:
        damaged = {(subject, name) for subject, public in decoded.items() for name in public.damaged}
        store.local.add(
            (subject, name, content)
            for subject, files in folders.items()
            for name, content in files.items()
            if (subject, name) not in damaged
        )
    for subject, public in decoded.items():
        if public.is_forgotten:
            store.local.drop_texts(subject)
