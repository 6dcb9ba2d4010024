"""Takes forgotten text out of everything in the clone besides the record: other refs, journals and caches."""

from __future__ import annotations

import shutil
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from git_knowledge.store.journal import Journal
from git_knowledge.store.local import TO_PURGE
from git_knowledge.store.paths import DOCUMENT_CACHES, worktree_path
from git_knowledge.store.record import folder_path, readable_record
from git_knowledge.store.refs import NOTES_REF, RECORD_REF, SEEN, TRACKING

if TYPE_CHECKING:
    from git_knowledge.store.store import Store


def purge(store: Store, ids: Collection[str], *, whole_journal: bool) -> None:
    """Erases forgotten captures from local copies, caches and journals. The caller holds the lock."""
    with store.local.writing():
        store.local.note(TO_PURGE, dict.fromkeys(ids, ""))
    _rewrite_copies_of_remotes(store, ids)
    store.repo.expire_reflogs(RECORD_REF, NOTES_REF, SEEN, TRACKING[0], f"{TRACKING[1]}*/knowledge")
    common = Path(store.repo.common_dir)
    for git_dir in (common, *common.glob("worktrees/*")):
        journal = Journal(str(git_dir))
        if whole_journal or journal.names_any(ids):
            journal.clear()
        for file in Path(worktree_path(str(git_dir), DOCUMENT_CACHES)).glob("*"):
            file.unlink()
    for cache in Path(store.folder).glob("plugins/*/cache"):
        shutil.rmtree(cache)
    # Where the first release kept its caches.
    for pattern in ("plugins/llm/*", "plugins/dex/holdings.json"):
        for file in Path(store.folder).glob(pattern):
            file.unlink()
    store.index.purge_deleted_text()


def history_holds(store: Store, commit: str, ids: Collection[str]) -> bool:
    """Whether this commit of a record, or an earlier one, has a text of one of the captures."""
    return bool(ids) and store.repo.ever_had(
        commit, [f"{folder_path(key)}/*.{ending}" for key in ids for ending in ("text", "branch")]
    )


def _rewrite_copies_of_remotes(store: Store, ids: Collection[str]) -> None:
    repo = store.repo
    for ref, commit in repo.refs(SEEN, TRACKING[0]).items():
        record = readable_record(store.objects, commit)
        if not record.commit or not history_holds(store, commit, ids):
            continue
        texts = [
            f"{folder_path(key)}/{name}" for key in ids for name in record.files(key) if not name.endswith(".event")
        ]
        purged = record.commit_with(dict.fromkeys(texts), "", alone=True)
        store.objects.flush()
        repo.delete_refs(ref)
        repo.move_refs({ref: (None, purged or commit)}, "knowledge: forget")
        if ref.startswith(TRACKING[0]):
            remote = ref.removeprefix(TRACKING[0]).removesuffix("/main")
            repo.delete_refs(f"{TRACKING[0]}{remote}/notes", f"{TRACKING[1]}{remote}/knowledge")
