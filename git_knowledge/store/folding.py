"""Folds a capture as this clone knows it: from the record, the local copy and the private captures."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from git_knowledge.git.folders import read_folders
from git_knowledge.store.events import REQUIRED, Decoded, decode
from git_knowledge.store.fold import fold
from git_knowledge.store.local import BRANCH_NAMES
from git_knowledge.store.state import State

if TYPE_CHECKING:
    from git_knowledge.store.store import Store

_TEXTS = ("wording", "evidence")


def with_texts_at_home(store: Store, subject: str, public: Decoded) -> Decoded:
    """Adds to a folder of the record the texts that its events name and that only the local copy has."""
    named = {event.get(field) for event in public.events.values() for field in _TEXTS if event["type"] in REQUIRED}
    if named - {None, *public.texts} and not public.is_forgotten:
        texts = decode(subject, store.local.files(subject, ".text")).texts
        public.at_home = sorted(texts.keys() & named - public.texts.keys())
        public.texts.update({name: texts[name] for name in public.at_home})
    return public


def state_of(
    store: Store, capture_id: str, public: Decoded, private: Mapping[str, bytes], added: Mapping[str, str] | None = None
) -> State:
    """A capture's state in the record if it is there, else its private state. `added` are own events not yet saved."""
    own = added or {}
    if public.events.keys() - own.keys():
        own = {**store.local.own(capture_id), **own}
    state = fold(capture_id, public, own)
    state.at_home = public.at_home
    if cycle := state.facts.get("cycle"):
        state.facts["cycle"] = store.local.fact(BRANCH_NAMES, cycle) or cycle
    if not private:
        return state
    hidden = fold(capture_id, decode(capture_id, private))
    if state.status == "absent":
        hidden.private = True
        return hidden
    state.keys = sorted({*state.keys, *hidden.keys})
    return state


def fold_unread(store: Store, unread: Sequence[tuple[str, str]]) -> Iterator[State]:
    """The states of captures that the index has as sketches. None of them is private, or has a text at home."""
    for (capture_id, _), files in zip(unread, read_folders(store.repo, [tree for _, tree in unread]), strict=True):
        yield state_of(store, capture_id, decode(capture_id, files), {})
