"""Rebuilds the record, the notes and the index from the local copy and whatever is sound in the refs."""

from __future__ import annotations

from git_knowledge.store.events import decode
from git_knowledge.store.record import readable_record
from git_knowledge.store.refs import RECORD_REF
from git_knowledge.store.reindex import reindex
from git_knowledge.store.store import Store


def restore(store: Store, *, afresh: bool = False) -> None:
    """Drops damaged files, and puts back all that the record has lost. The caller holds the lock."""
    if (tip := store.tips()[0]) and not readable_record(store.objects, tip, RECORD_REF).commit:
        store.drop_record()
    with store.index.writing():
        store.index.clear()
    reindex(store)
    with store.change("repair") as change:
        for subject in {*store.local.subjects(), *(subject for subject, _ in change.record.changed_since(None))}:
            files, damaged = change.files(subject), change.decoded(subject).damaged
            change.folders[subject] = {name: content for name, content in files.items() if name not in damaged}
            damaged.clear()
            copied = store.local.files(subject)
            decoded = decode(subject, copied)
            if decoded.damaged:
                with store.local.writing():
                    store.local.drop(subject, decoded.damaged)
            change.merge(subject, {name: copied[name] for name in copied if name not in decoded.damaged}, decoded)
            change.look_again.add(subject)
        change.afresh = afresh
        change.renote.update(change.notes.changed_since(None))
