"""Keeps out of our refs the text that no push may send: undone, edited away, rejected, or from abandoned work."""

from __future__ import annotations

from typing import TYPE_CHECKING

from git_knowledge.git.graph import unreferenced
from git_knowledge.store.events import Decoded, is_capture_id
from git_knowledge.store.local import FILTERED
from git_knowledge.store.outbound import Destination, outbound
from git_knowledge.store.record import Record, readable_record
from git_knowledge.store.refs import SEEN, TRACKING

if TYPE_CHECKING:
    from git_knowledge.store.changeset import Changeset
    from git_knowledge.store.store import Store


def published_records(store: Store) -> list[Record]:
    """What remotes hold or have held."""
    refs = store.repo.refs(SEEN, TRACKING[0])
    return [readable_record(store.objects, tip) for ref, tip in refs.items() if not ref.endswith("/notes")]


def unpublished_subjects(store: Store, record: Record) -> set[str]:
    """The captures of which the record has something that no remote has."""
    differing = (
        {subject for subject, node in record.changed_since(other.tree) if node} for other in published_records(store)
    )
    return set.intersection(*(list(differing) or [{subject for subject, _ in record.changed_since(None)}]))


def keep_at_home(store: Store, change: Changeset) -> None:
    """Makes each folder that the change touches, or asks to have looked at, hold only texts that could be published."""
    touched = {subject for subject, _, private in change.events if not private}
    commits_of = {
        subject: {event["commit"] for event in change.decoded(subject).events.values() if "commit" in event}
        for subject in filter(is_capture_id, touched | change.look_again)
    }
    commits = set().union(*commits_of.values())
    commits -= unreferenced(store.repo, commits)
    due = [
        subject
        for subject, own in commits_of.items()
        if subject in change.look_again or not (own <= commits and _is_plain(change.decoded(subject)))
    ]
    if not due:
        return
    records, barred = published_records(store), store.local.facts(FILTERED)
    for subject in due:
        files, decoded = change.all_files(subject), change.decoded(subject)
        had = {name for record in records for name in record.nodes_in(record.folder(subject))}
        going = outbound(subject, files, decoded, Destination(commits=commits, landed=(), had=had, barred=barred))
        staying = {name for name in files if name.endswith(".text") and name not in decoded.damaged}
        staying |= {f"{name}.event" for name, event in decoded.events.items() if "restates" in event}
        change.replace(subject, {name: content for name, content in files.items() if name not in staying} | going)


def _is_plain(decoded: Decoded) -> bool:
    """Whether all of it can go with its commit, as that of a capture which was just extracted can."""
    events = decoded.events.values()
    if decoded.at_home or any(
        event["type"] in ("edit", "reject", "retract", "relink", "set-aside") for event in events
    ):
        return False
    waiting = any(event["type"] == "propose" and "base" in event for event in events)
    return not waiting and all(
        item["type"] != "file" for text in decoded.texts.values() for item in text.get("evidence", ())
    )
