"""Decides which of a capture's files may leave the clone: only the wording that stands, and only with its commit.

It is pure. A push asks it about the commits that a remote has. The store asks it about the commits that our own refs
have, so that those refs hold nothing that `git push --mirror` should not send.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from git_knowledge.store.events import Decoded, Json, put
from git_knowledge.store.fold import Events, fold, of_type, standing_events
from git_knowledge.store.record import Folder
from git_knowledge.store.verdicts import latest
from git_knowledge.text.plain import still_says


@dataclass(frozen=True, kw_only=True)
class Destination:
    #: The commits that it has, and those of them that the default branch has.
    commits: Collection[str]
    landed: Collection[str]
    #: The capture's files that it has or once had.
    had: Collection[str]
    #: The files that may never go there: a `share` that was meant for another remote, a text that a filter altered,
    #: an event that quotes a review from elsewhere.
    barred: Collection[str] = ()
    #: The wordings that its commits hold in written files.
    written: Collection[str] = ()
    #: Whether other clones read it.
    is_remote: bool = False


def outbound(subject: str, files: Mapping[str, bytes], ours: Decoded, there: Destination) -> Folder:
    """The files that may go, with any that must be made to stand in for those that stay."""
    had = {name.partition(".")[0] for name in there.had}
    barred = {name.partition(".")[0] for name in there.barred} - had
    events = {name: event for name, event in ours.events.items() if "restates" not in event or name in had}
    whole, bare = _tied_to_commits(Decoded(events, ours.texts), had, barred, there.commits)
    going = {name: events[name] for name in whole | bare | (had & events.keys())}
    folder = {name: files[name] for name in there.had if name in files and name not in ours.damaged}
    if not of_type(going, "propose", "cycle"):
        return folder
    folder |= {f"{name}.event": files[f"{name}.event"] for name in going}

    wordings, of_branches = _standing_wordings(subject, Decoded(going, ours.texts), there)
    if wordings and wordings[0] in barred:
        return folder
    texts = {*wordings, *(going[name].get("evidence") for name in whole if wordings)} - barred
    proposals = of_type(standing_events(going, ours.texts), "propose") if wordings else {}
    restated = {event.get("restates") for event in proposals.values()}
    for name, event in proposals.items():
        if event["wording"] not in {*wordings, *had}:
            cited = event.get("evidence", "") in texts and ours.texts.get(event["evidence"])
            texts.discard(event.get("evidence"))
            if name not in restated:
                _restate(folder, name, event, wordings[0], cited["evidence"] if cited else [])
    for name in ours.texts.keys() & texts:
        # The first release reads only ".text", and would take a branch's wording for that of every branch.
        is_hidden = there.is_remote and name in of_branches and f"{name}.text" not in there.had
        folder[f"{name}.{'branch' if is_hidden else 'text'}"] = files.get(f"{name}.text") or files[f"{name}.branch"]
    return folder


def _tied_to_commits(
    ours: Decoded, had: set[str], barred: set[str], commits: Collection[str]
) -> tuple[set[str], set[str]]:
    """The events that go with their evidence, and those that go without it because only their rewrite is there."""
    standing = standing_events(ours.events, ours.texts)
    # What was undone before anybody saw it need never be seen.
    retracted = _named(of_type(ours.events, "retract").values(), "events") - standing.keys()
    live = {name: event for name, event in ours.events.items() if name not in retracted or name in had}
    shared = _named((event for name, event in of_type(standing, "share").items() if name not in barred), "after")
    # A trace holds no text, and lets others find the squash of what was shared.
    shared.update(of_type(standing, "trace") if shared else ())
    approved = _named(of_type(standing, "approve").values(), "after")

    there = {name for name, event in live.items() if event.get("commit") in commits or not _is_tied(event)} - barred
    # Lines that were never committed are on no branch at all, so they wait for somebody's word.
    uncommitted = {name for name in live if any(item["type"] == "file" for item in _cited(ours, name))}
    whole = (there - (uncommitted - approved)) | (shared & live.keys())
    bare = {
        earlier
        for rewrite in whole | (had & live.keys())
        for earlier, guessed in _rewritten_into(live, rewrite).items()
        if earlier not in barred and _goes_with(ours, earlier, rewrite, guessed, approved)
    }
    bare |= _approved_recites(ours, {name: live[name] for name in whole}, (approved & live.keys()) - barred)
    # An approval goes only with the edit that it approves.
    edits = of_type(live, "edit")
    offered = of_type(live, "propose").keys() | (edits.keys() & (whole | bare | had))
    unknown = {event["wording"] for event in edits.values()} - {live[name]["wording"] for name in offered}
    return whole - {name for name, event in of_type(live, "approve").items() if event["wording"] in unknown}, bare


def _approved_recites(ours: Decoded, going: Events, approved: set[str]) -> set[str]:
    """The reconfirmations of which a copy is going. They show others that the copy's places were approved."""
    return {
        earlier
        for name, event in of_type(going, "recite").items()
        for earlier in approved.intersection(event.get("replaces", ()))
        if ours.events[earlier]["type"] == "recite"
        and ours.events[earlier].get("blobs", {}).keys() <= {item.get("path") for item in _cited(ours, name)}
    }


def _is_tied(event: Json) -> bool:
    return "commit" in event or "base" in event


def _goes_with(ours: Decoded, earlier: str, rewrite: str, guessed: bool, approved: set[str]) -> bool:
    """Whether words from a commit that stays here may go with its rewrite.

    They do unless some were amended away. But where we only found the same change or the same lines, whoever typed
    words on that branch may have left them behind on purpose.
    """
    event = ours.events[earlier]
    guessed = guessed and (event["type"] == "edit" or event.get("typed") is True or event.get("origin") == "add")
    if (rewrite if guessed else earlier) in approved:
        return True
    statement = ours.texts.get(event.get("wording", ""), {}).get("statement", "")
    before, after = (" ".join(item.get("quote", "") for item in _cited(ours, name)) for name in (earlier, rewrite))
    return still_says(statement, statement if guessed else before, after)


def _rewritten_into(events: Events, rewrite: str) -> dict[str, bool]:
    """The events that a relink carries on, each with whether a link on the way was only guessed."""
    found: dict[str, bool] = {}
    waiting = [(rewrite, False)]
    while waiting:
        name, guessed = waiting.pop()
        if events.get(name, {}).get("type") == "relink":
            guessed = guessed or events[name].get("guessed") is True
            earlier = {item: guessed for item in events[name].get("replaces", ()) if item not in found}
            found |= earlier
            waiting += earlier.items()
    return {name: found[name] for name in of_type(events, "propose", "relink", "edit", "supersede") if name in found}


def _standing_wordings(subject: str, going: Decoded, there: Destination) -> tuple[list[str], set[str | None]]:
    """The wordings to show there, the default branch's first, and those that only other branches have."""
    state = fold(subject, going)
    # CI starts afresh each time, so it can find a repeat only among what was published.
    if state.status not in ("staged", "approved", "disputed") and not state.awaits_a_repeat:
        return [], set()
    edits = [verdict for verdict in state.verdicts if verdict.type == "edit"]
    if not edits:
        return list(dict.fromkeys([state.wording, *state.wordings])), set()
    on_branches = {
        anchor.event
        for anchor in state.anchors
        if anchor.type == "edit"
        and all(item.commit not in there.landed for item in state.with_rewrites([anchor.event]))
    }
    everywhere = {state.proposed, *(edit.subject for edit in edits if edit.event not in on_branches)}
    theirs = {edit.subject for edit in edits} - everywhere
    on_default = state.judged_by([verdict for verdict in state.verdicts if verdict.subject not in theirs])
    last = latest([verdict for verdict in state.verdicts if verdict.type in ("edit", "approve")])
    names = [
        on_default.wording if on_default.status != "rejected" else "",
        state.wording,
        *(verdict.subject for verdict in last),
        *there.written,
    ]
    standing = [name for name in dict.fromkeys(names) if name]
    return standing, theirs.difference(standing[:1])


def _restate(folder: Folder, name: str, proposal: Json, wording: str, evidence: list[Json]) -> None:
    """Adds the same proposal in a later wording. What somebody said in support of the first stays with the first."""
    event = {**proposal, "wording": wording, "restates": proposal.get("restates", name)}
    if evidence:
        unspoken = [item | {"quote": ""} if item["type"] in ("person", "conversation") else item for item in evidence]
        event["evidence"] = put(folder, {"evidence": unspoken}, "text")
    put(folder, event, "event")


def _named(events: Iterable[Json], field: str) -> set[str]:
    return {name for event in events for name in event[field]}


def _cited(ours: Decoded, name: str) -> list[Json]:
    return list(ours.texts.get(ours.events[name].get("evidence", ""), {}).get("evidence", ()))
