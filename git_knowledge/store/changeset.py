"""A change to the store, gathered in memory. `transaction.py` makes it."""

from __future__ import annotations

import time
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from git_knowledge.errors import KnowledgeError
from git_knowledge.files.disk import Write
from git_knowledge.git.objects import Node
from git_knowledge.model.captures import Evidence, Wording
from git_knowledge.model.contracts import Cycle
from git_knowledge.store import events
from git_knowledge.store.events import Decoded
from git_knowledge.store.folding import state_of, with_texts_at_home
from git_knowledge.store.notes import Notes
from git_knowledge.store.record import Folder, Record
from git_knowledge.store.state import State

if TYPE_CHECKING:
    from git_knowledge.store.store import Store


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class Tie(NamedTuple):
    """The arguments of `Changeset.add` that say to which work typed words belong."""

    commit: str | None = None
    #: In place of the commit, on a branch that has none of its own yet.
    base: str | None = None
    branch: str = ""


class Changeset:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._now = now()
        record, notes = store.tips()
        self.record = Record(store.objects, record)
        self.notes = Notes(store.objects, notes)
        #: The new contents of each folder that is touched, by capture id or cycle commit.
        self.folders: dict[str, Folder] = {}
        self.private = store.private.load()
        self.private_changed = False
        self.events: list[tuple[str, str, bool]] = []
        #: Paths of the record that this version does not know, from a merge.
        self.unknown: dict[str, Node] = {}
        #: The tree of each folder that a merge brings and the record lacks. It need not be written again.
        self.offered: dict[str, str] = {}
        #: Commits whose notes are to be derived afresh, besides those of the touched captures.
        self.renote: set[str] = set()
        #: Files of the working tree that are written in the same transaction, and the captures that they write.
        self.writes: list[Write] = []
        self.written: list[str] = []
        #: Captures whose texts are to be sorted afresh into what the refs may hold and what stays at home.
        self.look_again: set[str] = set()
        #: Whether the refs are to lose their history, as they also do when any file leaves the record.
        self.afresh = False
        #: The branch that each event follows, if it was typed for one.
        self.branches: dict[str, str] = {}
        #: Texts that leave the record's folders, and so must be in the local copy first.
        self.leaving: dict[str, Folder] = {}
        self._decoded: dict[str, Decoded] = {}
        self._added: dict[str, list[str]] = {}
        self._states: dict[str, State] = {}

    def files(self, subject: str) -> Folder:
        """A folder of the record, with what has been added so far."""
        return self.folders[subject] if subject in self.folders else self.record.files(subject)

    def all_files(self, subject: str) -> Folder:
        """A folder of the record, with what has been added so far and the texts that are kept local."""
        at_home = self._store.local.files(subject, ".text") if self.decoded(subject).at_home else {}
        return self.files(subject) | at_home

    def decoded(self, subject: str) -> Decoded:
        """What `all_files` holds."""
        if subject not in self._decoded:
            self._decoded[subject] = with_texts_at_home(
                self._store, subject, events.decode(subject, self.files(subject))
            )
        return self._decoded[subject]

    def state(self, capture_id: str) -> State:
        """A capture's state, with what has been added so far."""
        if capture_id not in self._states:
            own = {name: self.branches.get(name, "") for name in self._added.get(capture_id, ())}
            private = self.private.get(capture_id, {})
            self._states[capture_id] = state_of(self._store, capture_id, self.decoded(capture_id), private, own)
        return self._states[capture_id]

    def add(
        self,
        capture_id: str,
        kind: str,
        *,
        private: bool = False,
        wording: Wording | str | None = None,
        evidence: tuple[Evidence, ...] = (),
        unseen: Collection[str] = (),
        branch: str = "",
        **fields: object,
    ) -> str:
        """Appends an event and returns its name. `wording` is a new text, or the name of one that is stored.

        It overrules every earlier event but the `unseen`. With a `branch`, it goes wherever that branch goes.
        """
        files: Folder = {}
        texts: dict[str, events.Json] = {}

        def put_text(text: events.Json) -> str:
            name = events.put(files, text, "text")
            texts[name] = text
            return name

        if isinstance(wording, Wording):
            wording = put_text(events.wording_json(wording))
        if evidence:
            fields["evidence"] = put_text(events.evidence_json(evidence))
        known = events.decode(capture_id, self.private.get(capture_id, {})) if private else self.decoded(capture_id)
        after = {seen for name, event in known.events.items() for seen in (name, *event["after"])}
        event = self._event(kind, {"capture": capture_id, "wording": wording, **fields})
        name = events.put(files, {**event, "after": sorted(after.difference(unseen))}, "event")
        checked = events.decode(capture_id, files, texts)
        for problem in checked.damaged.values():
            raise KnowledgeError(f"cannot record {kind} for {capture_id}: {problem}")
        if private:
            self.private[capture_id] = _settled(capture_id, {**self.private.get(capture_id, {}), **files})
            self.private_changed = True
            self._states.pop(capture_id, None)
        else:
            self.merge(capture_id, files, checked)
        self._added.setdefault(capture_id, []).append(name)
        self.branches[name] = branch
        self.events.append((capture_id, name, private))
        return name

    def add_cycle(self, cycle: Cycle) -> None:
        if not self.decoded(cycle.commit).events:
            files: Folder = {}
            events.put(files, {**self._event("cycle", vars(cycle)), "after": []}, "event")
            self.merge(cycle.commit, files, events.decode(cycle.commit, files))

    def merge(self, subject: str, files: Folder, decoded: Decoded) -> None:
        """Takes sound files, as they are, into a folder of the record."""
        self._states.pop(subject, None)
        known = self.decoded(subject)
        known.events.update(decoded.events)
        known.texts.update(decoded.texts)
        for name in files:
            known.damaged.pop(name, None)
        if known.at_home:
            known.at_home = [name for name in known.at_home if name not in decoded.texts]
        self.folders[subject] = without_forgotten_text({**self.files(subject), **files}, known)

    def replace(self, subject: str, files: Folder) -> None:
        """Makes a folder of the record hold just these files. The texts that it loses stay at home."""
        before = self.files(subject)
        if files != before:
            leaving = {name: text for name, text in before.items() if name not in files and name.endswith(".text")}
            texts, self.leaving[subject], self.folders[subject] = self.decoded(subject).texts, leaving, files
            known = self._decoded[subject] = events.decode(subject, files)
            known.at_home, known.texts = sorted(texts.keys() - known.texts.keys()), texts | known.texts
            self._states.pop(subject, None)

    def _event(self, kind: str, fields: Mapping[str, object]) -> events.Json:
        given = {name: value for name, value in fields.items() if value not in (None, "", [], {})}
        return {"type": kind, "by": self._store.repo.identity, "at": self._now, **given}


def without_forgotten_text(files: Folder, decoded: Decoded) -> Folder:
    if not decoded.is_forgotten:
        return files
    return {name: content for name, content in files.items() if name.endswith(".event")}


def _settled(capture_id: str, files: Folder) -> Folder:
    return without_forgotten_text(files, events.decode(capture_id, files))
