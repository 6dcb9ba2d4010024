"""Gives a clone that has no record the folders of another, as they are, in one pass that holds few in memory.

Every CI run starts so. The result is that of `take_record`, which is left whatever needs a decision.
"""

from __future__ import annotations

import os
from collections.abc import Iterator

from git_knowledge.git.folders import tree_id
from git_knowledge.git.objects import Node
from git_knowledge.store.events import Decoded, decode, is_capture_id
from git_knowledge.store.folding import state_of
from git_knowledge.store.journal import Transaction
from git_knowledge.store.notes import Notes, note_line, note_lines
from git_knowledge.store.record import Folder, Record, folder_path, subject_of, tree_in
from git_knowledge.store.reindex import Stored, copy_locally, put_folders, stored_batches
from git_knowledge.store.sketch import outline, sketch
from git_knowledge.store.store import Store


def adopt_record(store: Store, theirs: Record) -> list[str]:
    """Returns the captures that were taken: none, if the clone has anything of its own. The caller holds the lock."""
    if store.read_only or not theirs.commit or store.tips()[0] or store.private.load() or store.local.has_any():
        return []
    store.refresh()
    adoption = _Adoption(store)
    with store.index.writing():
        with store.index.filling(), store.local.writing():
            for batch in stored_batches(store, adoption.folders_of(theirs)):
                adoption.take(batch)
        if store.local.has_any():
            store.index.set_meta("record", adoption.commit(theirs))
    return adoption.captures


class _Adoption:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.captures: list[str] = []
        self._left_out: list[str] = []
        self._lines: dict[str, list[str]] = {}

    def folders_of(self, theirs: Record) -> Iterator[tuple[str, Node | None]]:
        for path, _, node in theirs.differences(None):
            if (subject := subject_of(path)) and tree_in(node):
                yield subject, node
            elif path != "format":
                self._left_out.append(path)

    def take(self, batch: list[Stored]) -> None:
        """Puts the sound folders in the local copy and the index, and works out their notes."""
        store = self._store
        taken, sketches, cycles, states = {}, [], {}, []
        for subject, tree, files in batch:
            decoded = decode(subject, files)
            if not tree or not self._is_sound(tree, files, decoded):
                self._left_out.append(folder_path(subject))
                continue
            taken[subject] = files
            if not is_capture_id(subject):
                cycles[subject] = decoded
                continue
            self.captures.append(subject)
            if found := sketch(subject, tree, decoded):
                sketches.append(found)
                status, wording, cited = outline(decoded)
                for commit, evidence in cited.items():
                    self._lines.setdefault(commit, []).append(note_line(subject, status, wording, evidence))
            else:
                states.append(state_of(store, subject, decoded, {}))
        for commit, lines in note_lines(states, {commit for state in states for commit in state.commits}).items():
            self._lines.setdefault(commit, []).extend(lines)
        copy_locally(store, taken, {})
        store.index.put_sketches(sketches)
        store.index.put(states)
        put_folders(store, cycles, {})

    def _is_sound(self, tree: str, files: Folder, decoded: Decoded) -> bool:
        """Whether the tree holds events and texts that can be read, nothing else, and nothing to be forgotten."""
        return (
            bool(decoded.events)
            and len(files) == len(decoded.events) + len(decoded.texts)
            and not decoded.is_forgotten
            and tree_id(self._store.repo, files) == tree
        )

    def commit(self, theirs: Record) -> str | None:
        """Moves our refs, and returns the record's commit."""
        store = self._store
        record = theirs.commit_with({**dict.fromkeys(self._left_out), **theirs.format_file()}, "", alone=True)
        store.objects.close()
        notes = Notes(store.objects, store.tips()[1]).commit_with(self._lines)
        # If we are killed between the two refs, the next command makes the notes.
        intent = Transaction("merge", "", store.repo.git_dir, "", record=record, noted=list(self._lines))
        # Writing the pack takes as much memory again.
        self._lines.clear()
        store.objects.flush()
        intent.save(store.pending_path)
        store.move_tips(record, notes, "knowledge: merge")
        os.remove(store.pending_path)
        return record
