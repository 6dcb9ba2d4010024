"""Folds a capture's events into its state. It is pure: docs/storage.md gives it as a table."""

from __future__ import annotations

from collections.abc import Mapping

from git_knowledge.model.captures import CONFIDENCES
from git_knowledge.store.events import REQUIRED, Decoded, Json, known_evidence, known_wording
from git_knowledge.store.state import LIMIT, Anchor, Flag, State, Step
from git_knowledge.store.verdicts import Verdict, decide
from git_knowledge.text.plain import one_line

Events = Mapping[str, Json]
_VERDICTS = ("edit", "approve", "reject", "supersede")


def fold(capture_id: str, decoded: Decoded, own: Mapping[str, str] | None = None) -> State:
    """Computes a capture's state from its events. `own` has those made in this clone, each with its branch or ""."""
    own = own or {}
    events = _in_order(decoded.events)
    state = State(capture_id)
    if of_type(events, "forget"):
        state.status, state.keys = "forgotten", _keys(capture_id, events)
        return state
    events = _with_restated(events, decoded.texts)
    standing = standing_events(events, decoded.texts)
    if any(event["type"] not in REQUIRED and event.get("must_understand") is True for event in standing.values()):
        state.status, state.keys = "withheld", _keys(capture_id, standing)
        return state
    proposals = list(of_type(standing, "propose").values())
    if not proposals:
        if of_type(events, "propose") and decide(_verdicts(standing, standing, own), "").status == "rejected":
            state.status, state.keys = "dismissed", _keys(capture_id, events)
        return state

    state.keys = _keys(capture_id, standing)
    state.proposed = proposals[0]["wording"]
    state.verdicts = _verdicts(standing, standing, own)
    state.retracted = _verdicts(_retracted_elsewhere(events, standing, decoded.texts, own), standing, own)
    worded = [event["wording"] for event in of_type(standing, "propose", "edit", "approve").values()]
    worded += [verdict.subject for verdict in state.retracted]
    state.wordings = {name: known_wording(decoded.texts[name]) for name in worded}
    state.facts = _proposal_facts(proposals)
    state.facts["editor"] = one_line([proposals[0], *of_type(standing, "edit").values()][-1].get("editor", ""))
    taken_up = {name for event in of_type(standing, "propose", *_VERDICTS).values() for name in event["after"]}
    for name, event in of_type(standing, "set-aside").items():
        state.set_aside_by = state.set_aside_by if name in taken_up else one_line(event.get("editor", "")) or LIMIT
    state.verbatim = any(event.get("verbatim") is True for event in proposals)
    state.shared = bool(of_type(standing, "share"))
    state.history = [
        Step(name, one_line(item["type"]), one_line(item.get("by", "")), item.get("at", ""))
        for name, item in events.items()
    ]
    _add_citations(state, standing, decoded.texts, own)
    return state.judged_by(state.verdicts)


def _in_order(events: Events) -> Events:
    return dict(sorted(events.items(), key=lambda item: (len(item[1]["after"]), item[0])))


def of_type(events: Events, *types: str) -> Events:
    return {name: event for name, event in events.items() if event["type"] in types}


def _keys(capture_id: str, events: Events) -> list[str]:
    worded = of_type(events, "propose", "edit").values()
    return sorted({capture_id, *(key for event in worded for key in event.get("keys", ()))})


def _is_readable(event: Json, texts: Mapping[str, Json]) -> bool:
    """A wording is missing where its author has kept it at home."""
    return event["type"] not in ("propose", "edit", "approve") or "statement" in texts.get(event["wording"], ())


def _with_restated(events: Events, texts: Mapping[str, Json]) -> Events:
    """A proposal and its restatement count as one, under the proposal's name: the first of them that can be read."""
    originals = {name: event["restates"] for name, event in of_type(events, "propose").items() if "restates" in event}
    if not originals:
        return events
    merged: dict[str, Json] = {}
    for name, event in sorted(events.items(), key=lambda item: item[0] in originals):
        name = originals.get(name, name)
        if name not in merged or not _is_readable(merged[name], texts):
            lists = (field for field in ("after", "replaces") if isinstance(event.get(field), list))
            merged[name] = event | {field: [originals.get(str(item), item) for item in event[field]] for field in lists}
    return _in_order(merged)


def standing_events(events: Events, texts: Mapping[str, Json]) -> Events:
    """The events that can be read and were not undone."""
    readable = {name: event for name, event in events.items() if _is_readable(event, texts)}
    retracted = {name for event in of_type(events, "retract").values() for name in event["events"]}
    standing = {name: event for name, event in readable.items() if name not in retracted}
    if not of_type(standing, "propose") and of_type(standing, "edit", "approve", "reject"):
        retracted -= of_type(events, "propose").keys()
        return {name: event for name, event in readable.items() if name not in retracted}
    return standing


def _retracted_elsewhere(events: Events, standing: Events, texts: Mapping[str, Json], own: Mapping[str, str]) -> Events:
    """Approvals that another clone undid. Anyone who can push can do that, so agents are not bound by it."""
    here = {name for key, event in of_type(events, "retract").items() if key in own for name in event["events"]}
    approvals = of_type(events, "approve").items()
    return {name: item for name, item in approvals if name not in {*standing, *here} and _is_readable(item, texts)}


def _verdicts(events: Events, standing: Events, own: Mapping[str, str]) -> list[Verdict]:
    return [
        Verdict(
            name,
            event["type"],
            [seen for seen in event["after"] if seen in standing or seen in events],
            event.get("successor" if event["type"] == "supersede" else "wording"),
            one_line(event["by"]),
            event["at"],
            list(map(one_line, event.get("targets", ()))),
            {one_line(key): one_line(value) for key, value in event.get("options", {}).items()},
            name in own,
        )
        for name, event in of_type(events, *_VERDICTS).items()
    ]


def _proposal_facts(proposals: list[Json]) -> Json:
    first = proposals[0]
    return {
        "confidence": min((event.get("confidence", "low") for event in proposals), key=CONFIDENCES.index),
        "score": max(event.get("score", 0) for event in proposals),
        "origin": one_line(first.get("origin", "")),
        "cycle": next((one_line(event["cycle"]) for event in proposals if event.get("cycle")), ""),
        "proposer": one_line(first["by"]),
        "proposed_at": first["at"],
    }


def _add_citations(state: State, standing: Events, texts: Mapping[str, Json], own: Mapping[str, str]) -> None:
    for name, event in standing.items():
        kind, commit, base, blobs = event["type"], event.get("commit"), event.get("base"), event.get("blobs", {})
        if kind == "supersede" and not event.get("successor"):
            # A retirement belongs to its branch just as an edit does.
            kind = "edit"
        if kind in ("propose", "relink", "recite") or (kind == "edit" and (commit or base)):
            evidence = known_evidence(texts.get(event.get("evidence", ""), {}))
            replaces, clears = event.get("replaces", []), event.get("clears", [])
            rest = own.get(name, ""), event.get("guessed") is True, event.get("wording", "") * (kind == "recite")
            state.anchors.append(Anchor(name, kind, commit, evidence, replaces, clears, blobs, base, *rest))
        elif kind == "flag":
            flag = Flag(name, event["commit"], event["cause"], blobs, event.get("events", ()))
            (state.withdrawals if flag.events else state.flags).append(flag)
        elif kind == "trace":
            state.patches[event["commit"]] = sorted({*state.patches.get(event["commit"], ()), *event["patches"]})
            if base:
                state.bases[event["commit"]] = base
    for place, anchor in enumerate(state.anchors):
        # Once its branch has a commit, that tells the branch from a namesake which starts at the same base.
        if anchor.base and (linked := state.with_rewrites([anchor.event])[1:]):
            state.anchors[place] = anchor._replace(base=linked[0].commit)
    if not any(anchor.rests_on_commit for anchor in state.anchors):
        state.flags = [flag for flag in state.flags if flag.cause != "reverted"]
