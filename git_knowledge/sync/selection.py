"""Decides which of a capture's files may be published. Nothing from a commit that stays here may leave."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from git_knowledge.store.events import Decoded, Json
from git_knowledge.store.fold import standing_events
from git_knowledge.text import still_says


def publishable(ours: Decoded, out_already: Collection[str], pushed: Collection[str]) -> set[str]:
    """File names. `out_already` are the files that the remote has or once had, and `pushed` the commits that it has."""
    out = {name.partition(".")[0] for name in out_already} & ours.events.keys()
    standing = standing_events(ours.events, ours.texts)
    # What was undone before anybody saw it need never be seen.
    retracted = _named(ours.events.values(), "retract", "events") - standing.keys()
    live = (ours.events.keys() - retracted) | out
    shared, approved = (_named(standing.values(), kind, "after") for kind in ("share", "approve"))

    there = {name for name in live if "commit" not in ours.events[name] or ours.events[name]["commit"] in pushed}
    # Lines that were never committed are on no branch at all, so they wait for somebody's word.
    uncommitted = {name for name in live if any(item["type"] == "file" for item in _cited(ours, name))}
    whole = (there - (uncommitted - approved)) | (shared & live)
    # An amended or rebased commit is never pushed itself. Its proposal goes with the rewrite, but its quotes do not.
    bare = {
        earlier
        for rewrite in whole | out
        for earlier in _rewritten_into(ours, rewrite) & live
        if approved or _still_said(ours, earlier, rewrite)
    }
    going = {name: ours.events[name] for name in whole | bare | out}
    if not any(event["type"] in ("propose", "cycle") for event in going.values()):
        return set(out_already)

    texts = {event.get("wording") for event in going.values() if event["type"] != "reject"}
    texts |= {going[name].get("evidence") for name in whole}
    return {*out_already, *(f"{name}.event" for name in going), *(f"{name}.text" for name in ours.texts.keys() & texts)}


def _named(events: Iterable[Json], kind: str, field: str) -> set[str]:
    return {name for event in events if event["type"] == kind for name in event[field]}


def _cited(ours: Decoded, name: str) -> list[Json]:
    return list(ours.texts.get(ours.events[name].get("evidence", ""), {}).get("evidence", ()))


def _rewritten_into(ours: Decoded, rewrite: str) -> set[str]:
    found: set[str] = set()
    waiting = [rewrite]
    while waiting:
        event = ours.events.get(waiting.pop(), {})
        earlier = set(event.get("replaces", ())) - found if event.get("type") == "relink" else set()
        found |= earlier
        waiting += earlier
    return {name for name in found if ours.events.get(name, {}).get("type") in ("propose", "relink")}


def _still_said(ours: Decoded, earlier: str, rewrite: str) -> bool:
    statement = ours.texts.get(ours.events[earlier].get("wording", ""), {}).get("statement", "")
    before, after = (" ".join(item.get("quote", "") for item in _cited(ours, name)) for name in (earlier, rewrite))
    return still_says(statement, before, after)
