"""A session whose changes last until it ends, and never reach the disk."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from git_knowledge.capture.extraction.human_notes import stage_notes
from git_knowledge.git.repository import Repository
from git_knowledge.session.remotes import find_remote, has_remote
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import Changeset
from git_knowledge.store.merge import take_record
from git_knowledge.store.notes import Notes
from git_knowledge.store.record import Folder, Record, readable_record
from git_knowledge.store.reindex import put_folders
from git_knowledge.store.store import Store


class InMemoryStore(Store):
    """A store that keeps changes in memory, so that one can build on another. A dry run forgets each at once."""

    def __init__(self, repo: Repository) -> None:
        super().__init__(repo, read_only=True)
        self._tried: dict[str, Folder] = {}
        self._adopted: str | None = None

    def tips(self) -> tuple[str | None, str | None]:
        record, notes = super().tips()
        return self._adopted or record, notes

    def take(self, theirs: Record) -> None:
        """Merges another record. A clone that has none reads that one as its own, folding only what is asked for."""
        if self.tips()[0]:
            with self.change("merge") as change:
                take_record(change, theirs)
        else:
            self._adopted = theirs.commit
            self.refresh()

    @contextmanager
    def change(self, command: str, run: str = "") -> Iterator[Changeset]:
        with super().change(command, run) as change:
            change.folders.update(self._tried)
            yield change
            touched = {subject: files for subject, files in change.folders.items() if self._tried.get(subject) != files}
            self._tried.update(touched)
            if touched:
                with self.index.writing():
                    put_folders(self, {subject: change.decoded(subject) for subject in touched}, {})


@contextmanager
def in_memory_session(session: Session) -> Iterator[Session]:
    """Opens a session that writes nothing, and includes what was fetched but not yet merged."""
    with session.another(dry_run=True) as memory:
        memory.store = store = InMemoryStore(memory.repo)
        store.refresh()
        if has_remote(memory):
            _take_in_fetched(memory, store)
        yield memory


def _take_in_fetched(memory: Session, store: InMemoryStore) -> None:
    remote = find_remote(memory)
    if not remote.trusted:
        return
    if fetched := memory.repo.resolve(remote.tracking[0]):
        store.take(readable_record(store.objects, fetched, f"the knowledge on {remote.given}"))
    if notes := memory.repo.resolve(remote.tracking[1]):
        stage_notes(memory, Notes(store.objects, notes), Notes(store.objects, store.tips()[1]))
