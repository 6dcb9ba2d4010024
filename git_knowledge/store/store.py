"""The store of one repository: its refs, its lock, and the index kept in step with them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from git_knowledge.git.repository import Repository
from git_knowledge.store.index import Index
from git_knowledge.store.paths import INDEX_FILE, clone_path
from git_knowledge.store.private import PrivateFolders
from git_knowledge.store.refs import NOTES_REF, RECORD_REF, TRACKING

if TYPE_CHECKING:
    from git_knowledge.git.objects import Objects
    from git_knowledge.store.changeset import Changeset
    from git_knowledge.store.local import LocalCopy
    from git_knowledge.store.state import State


class Store:
    """The record, its notes and its index. Reading a fresh index imports no dulwich. `read_only` only tries changes."""

    def __init__(self, repo: Repository, *, read_only: bool = False) -> None:
        self.repo = repo
        self.read_only = read_only
        self.folder = clone_path(repo)
        self.pending_path = os.path.join(self.folder, "pending.json")
        self.private = PrivateFolders(os.path.join(self.folder, "private.json"))
        self.index = Index(os.path.join(self.folder, INDEX_FILE), self._fold_unread, read_only=read_only)
        #: The record's ref and our tracking refs, kept so that one git process serves both the index and `catch_up`.
        self.refs_at_opening: dict[str, str] = {}
        self._locked = False
        self._tips: tuple[str | None, str | None] | None = None

    @classmethod
    def opened(cls, repo: Repository, *, read_only: bool = False) -> Store:
        """The store with its index up to date."""
        store = cls(repo, read_only=read_only)
        store.refs_at_opening = repo.refs(RECORD_REF, *TRACKING)
        store.refresh(store.refs_at_opening)
        return store

    def close(self) -> None:
        self.index.close()
        if "objects" in vars(self):
            self.objects.close()
        if "local" in vars(self):
            self.local.close()

    @cached_property
    def local(self) -> LocalCopy:
        from git_knowledge.store.local import DONE, INHERITED, LocalCopy

        local = LocalCopy(os.path.join(self.folder, "local.sqlite"), read_only=self.read_only)
        if local.fact(DONE, "provenance") is None:
            from git_knowledge.store.provenance import own_events

            with local.writing():
                earlier = self.repo.refs(RECORD_REF)
                own = list(own_events(self.repo)) if earlier else []
                local.add_own((*event, "") for event in own)
                local.note(INHERITED, {event: subject for subject, event in own})
                local.note(DONE, dict.fromkeys(["provenance"] if earlier else ["provenance", "tidy"], ""))
        return local

    @cached_property
    def objects(self) -> Objects:
        from git_knowledge.git.objects import Objects

        return Objects(self.repo)

    def _fold_unread(self, unread: Sequence[tuple[str, str]]) -> Iterator[State]:
        from git_knowledge.store.folding import fold_unread

        return fold_unread(self, unread)

    def tips(self) -> tuple[str | None, str | None]:
        """The commits of the record and of the notes."""
        if self._tips:
            return self._tips
        if not self._locked:
            # An older answer could take the index back to an older record.
            self.repo.forget_refs()
        refs = self.repo.refs(RECORD_REF, NOTES_REF)
        tips = refs.get(RECORD_REF), refs.get(NOTES_REF)
        # While we hold the lock, no other writer moves them.
        self._tips = tips if self._locked else None
        return tips

    def move_tips(self, record: str | None, notes: str | None, reason: str) -> None:
        """Moves both refs at once, or leaves one where it is for None. The caller holds the lock."""
        old, self._tips = self.tips(), None
        new = record or old[0], notes or old[1]
        moves = zip((RECORD_REF, NOTES_REF), old, new, strict=True)
        self.repo.move_refs({ref: (was, now) for ref, was, now in moves if now and now != was}, reason)
        self._tips = new

    def drop_record(self) -> None:
        """Deletes the record's ref. The caller holds the lock."""
        self.repo.delete_refs(RECORD_REF)
        self._tips = None

    def refresh(self, refs: Mapping[str, str] | None = None) -> None:
        """Finishes what a killed writer left, and brings the index up to date."""
        if os.path.exists(self.pending_path) and not self.read_only and os.access(self.folder, os.W_OK):
            with self.lock():
                refs = None
        tip = self.tips()[0] if refs is None else refs.get(RECORD_REF)
        if (self.index.meta("record"), self.index.meta("private") or "") != (tip, self.private.stamp()):
            from git_knowledge.store.reindex import reindex

            reindex(self)

    def set_branch(self, capture_id: str, event: str, branch: str) -> None:
        """Changes the branch that an event of this clone follows."""
        from git_knowledge.store.reindex import reindex

        with self.lock():
            with self.local.writing():
                self.local.add_own([(capture_id, event, branch)])
            reindex(self, also=[capture_id])

    def has_merged(self, fetched: str) -> bool:
        """Whether the tracking refs were merged when they last had these values. The answer is only a cache."""
        return self.index.meta("merged") == fetched and self.index.meta("record") is not None

    def mark_merged(self, fetched: str) -> None:
        with self.index.writing():
            self.index.set_meta("merged", fetched)

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keeps other writers out, in every worktree."""
        if self._locked or self.read_only:
            yield
            return
        from git_knowledge.store.lock import locked
        from git_knowledge.store.transaction import recover

        with locked(os.path.join(self.folder, "lock")):
            self._locked = True
            self.repo.forget_refs()
            try:
                recover(self)
                yield
            finally:
                self._locked, self._tips = False, None

    @contextmanager
    def change(self, command: str, run: str = "") -> Iterator[Changeset]:
        """A transaction, made when the block ends without an error. `run` groups those that `undo` takes together."""
        from git_knowledge.store.changeset import Changeset
        from git_knowledge.store.transaction import commit

        with self.lock():
            self.refresh()
            change = Changeset(self)
            try:
                yield change
                if not self.read_only:
                    commit(self, change, command, run)
            finally:
                self.objects.discard()
