"""Builds the commits to publish. They stand on the remote's own tips, so none of our history goes with them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from git_knowledge.git.objects import Node
from git_knowledge.model.captures import Evidence
from git_knowledge.session.addresses import is_page_of
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.remotes import Remote
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import without_forgotten_text
from git_knowledge.store.events import Decoded, decode, is_capture_id
from git_knowledge.store.fold import fold, of_type
from git_knowledge.store.folding import with_texts_at_home
from git_knowledge.store.forgetting import history_holds
from git_knowledge.store.local import FILTERED, TO_PURGE
from git_knowledge.store.notes import Notes
from git_knowledge.store.outbound import Destination, outbound
from git_knowledge.store.record import PUBLISH, Folder, Record, readable_record, subject_of
from git_knowledge.store.refs import SEEN
from git_knowledge.store.state import VISIBLE, State
from git_knowledge.store.transaction import lines_to_note, tree_changes


@dataclass
class Outgoing:
    #: The new commits, or None where the remote is up to date. Their objects are still to be flushed.
    record: str | None
    notes: str | None
    #: The captures of which something goes, and those that stay wholly here because their commits do.
    published: list[str]
    withheld: list[str]
    #: Those of the published that people are told of.
    news: list[str]
    #: The commits that the remote was not found to have, and for which something waits.
    awaited: set[str]
    #: Whether the commits replace the remote's history, because that holds forgotten text.
    purges: bool


def known_tips(session: Session, remote: Remote) -> list[str]:
    """The remote's branches as we last saw them. They are good for a forecast, and never for a push."""
    return (
        list(session.repo.refs(f"refs/remotes/{remote.given}/").values()) if remote.given in session.repo.urls else []
    )


def unpublished(session: Session, remote: Remote) -> Outgoing:
    """What a push would send, as far as can be told without asking the remote."""
    outgoing = build_outgoing(session, remote, known_tips(session, remote))
    session.store.objects.discard()
    return outgoing


def build_outgoing(session: Session, remote: Remote, tips: Collection[str], *, may_purge: bool = True) -> Outgoing:
    """Works out what a push will send. `tips` are the commits that the remote has."""
    store = session.store
    refs = session.repo.refs(*remote.tracking)
    record_tip, notes_tip = store.tips()
    ours = Record(store.objects, record_tip)
    theirs = readable_record(store.objects, refs.get(remote.tracking[0]), f"the knowledge on {remote.address}")
    differing = list(ours.differences(theirs.tree))
    unknown: dict[str, Node | None] = {
        path: node
        for path, there, node in differing
        if not there and not subject_of(path) and path != "format" and remote.trusted and theirs.commit
    }
    subjects = [subject for path, _, _ in differing if (subject := subject_of(path))]
    folders, awaited = _outgoing_folders(session, remote, subjects, (ours, theirs), tips)
    changes = tree_changes(theirs, folders)
    touched = {path.split("/")[2] for path in changes}
    local = store.index.states(subjects)
    forgotten = store.local.facts(TO_PURGE) if may_purge else {}
    purges = theirs.commit is not None and history_holds(store, theirs.commit, forgotten)
    notes = Notes(store.objects, notes_tip), Notes(store.objects, refs.get(remote.tracking[1]))
    published = sorted(key for key in touched if key in local and local[key].status in (*VISIBLE, "forgotten"))
    going = {path.rpartition("/")[2] for path in changes}
    return Outgoing(
        record=theirs.commit_with({**unknown, **changes}, PUBLISH, alone=purges),
        notes=_outgoing_notes(session, folders, theirs, *notes, alone=purges),
        published=published,
        news=[key for key in published if is_news(local[key], going)],
        withheld=sorted(
            key for key, state in local.items() if state.status in VISIBLE and not state.private and not folders[key]
        ),
        awaited=awaited,
        purges=purges,
    )


def is_news(state: State, files: Collection[str]) -> bool:
    """Whether a capture counts as published or received, when these files of its folder are.

    What was set aside is in nobody's queue, and every clone does the bookkeeping for itself after a pull.
    """
    types = {step.type for step in state.history if f"{step.event}.event" in files}
    is_reconfirmed = any(anchor.blobs and f"{anchor.event}.event" in files for anchor in state.anchors)
    is_bookkeeping = bool(types) and not is_reconfirmed and types <= {"relink", "recite", "trace", "flag", "set-aside"}
    return state.status != "set-aside" and not is_bookkeeping


def _outgoing_folders(
    session: Session, remote: Remote, subjects: list[str], records: tuple[Record, Record], tips: Collection[str]
) -> tuple[dict[str, Folder], set[str]]:
    """What each folder that differs is to hold on the remote, and the commits that the remote lacks."""
    store, repo, (ours, theirs) = session.store, session.repo, records
    seen = {ref: readable_record(store.objects, tip) for ref, tip in repo.refs(SEEN).items()}
    held = [theirs, *filter(None, [seen.pop(remote.seen, None)])]
    files = {subject: ours.files(subject) for subject in subjects}
    decoded = {subject: with_texts_at_home(store, subject, decode(subject, files[subject])) for subject in subjects}
    commits = {event["commit"] for item in decoded.values() for event in item.events.values() if "commit" in event}
    pushed = repo.ancestors(commits, repo.present(tips))
    edited = [subject for subject in subjects if of_type(decoded[subject].events, "edit")]
    landed = repo.ancestors(pushed, main_branch(session)[1].values()) if edited else set()
    written, filtered = _written_there(session, edited, tips), store.local.facts(FILTERED)
    folders = {}
    for subject in subjects:
        there = Destination(
            commits=pushed,
            landed=landed,
            had={name for record in held for name in record.nodes_in(record.folder(subject))},
            barred={
                *filtered,
                *_shared_with_others(remote, subject, decoded[subject], seen.values()),
                *_reviewed_elsewhere(remote, decoded[subject]),
            },
            written=written.get(subject, ()),
            is_remote=True,
        )
        at_home = store.local.files(subject, ".text") if decoded[subject].at_home else {}
        folder = theirs.files(subject) | outbound(subject, files[subject] | at_home, decoded[subject], there)
        result = decode(subject, folder)
        sound = {name: content for name, content in folder.items() if name not in result.damaged}
        folders[subject] = without_forgotten_text(sound, result)
    return folders, commits - pushed


def _shared_with_others(remote: Remote, subject: str, ours: Decoded, others: Collection[Record]) -> set[str]:
    """Finds the `share` events that do not count here. Each is for the first chosen remote that it went to."""
    shares = {f"{name}.event" for name in of_type(ours.events, "share")}
    if remote.displaced or not shares:
        return shares
    return shares & {name for record in others for name in record.nodes_in(record.folder(subject))}


def _reviewed_elsewhere(remote: Remote, ours: Decoded) -> set[str]:
    """Finds the events that quote a review of another repository, whose readers may not be this one's."""
    return {
        f"{name}.event"
        for name, event in ours.events.items()
        for item in ours.texts.get(event.get("evidence", ""), {}).get("evidence", ())
        if item["type"] == "review"
        and not is_page_of(remote.address, Evidence(type="review", source=item.get("source") or "").address)
    }


def _written_there(session: Session, ids: Collection[str], tips: Collection[str]) -> dict[str, list[str]]:
    """The wordings that the remote has in its files, and so may have in its record, though they were edited since."""
    repo = session.repo
    states = [state for state in session.store.index.states(ids).values() if state.was_approved]
    if not states or not session.head or not repo.ancestors([session.head], repo.present(tips)):
        return {}
    written = session.catalog.viewpoint.tree.written([state.version for state in states])
    return {state.id: [written[state.version].current] for state in states if state.version in written}


def _outgoing_notes(
    session: Session, folders: Mapping[str, Folder], record: Record, ours: Notes, theirs: Notes, *, alone: bool
) -> str | None:
    """Builds the notes commit to push. Only notes whose record differs, or that somebody changed, are redone."""
    there = {key: fold(key, decode(key, files)) for key, files in folders.items() if is_capture_id(key)}
    commits = {*ours.changed_since(theirs), *theirs.changed_since(ours)}
    commits.update(commit for state in there.values() for commit in state.commits)
    forgotten = {key for state in there.values() if state.status == "forgotten" for key in state.keys}
    return theirs.commit_with(lines_to_note(session.store, commits, there, record.files), forgotten, alone=alone)
