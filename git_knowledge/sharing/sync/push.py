"""Publishes what belongs to the commits that a remote has now, and tries again when somebody else got there first."""

from __future__ import annotations

import random
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from git_knowledge.capture.extraction.human_notes import stage_notes
from git_knowledge.git.branches import signed_copy, signs_commits
from git_knowledge.git.transport import RemoteError, Transport
from git_knowledge.session.remotes import Remote, displacement, find_remote, has_remote, push_targets
from git_knowledge.session.session import Session
from git_knowledge.sharing.sync.fetch import drop_tracking, fetch
from git_knowledge.sharing.sync.merge import merge_fetched, remember
from git_knowledge.sharing.sync.outgoing import Outgoing, build_outgoing, known_tips
from git_knowledge.sharing.sync.tidy import tidy
from git_knowledge.store.local import TO_PURGE
from git_knowledge.store.notes import Notes
from git_knowledge.store.record import Record
from git_knowledge.store.refs import NOTES_REF
from git_knowledge.text.plain import count
from git_knowledge.tracking.rewrites.traces import trace

_ATTEMPTS = 12


@dataclass
class Pushed:
    published: list[str] = field(default_factory=list)
    #: Those of them that people are told of.
    news: list[str] = field(default_factory=list)
    #: The captures that stay here, because their commits are not on the remote.
    withheld: list[str] = field(default_factory=list)
    #: What the user should know besides.
    remarks: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return {"published": self.published, "withheld": self.withheld}


def publishes_to(session: Session, name: str) -> bool:
    """Whether a remote is the chosen one, the only one that gets knowledge unasked."""
    return has_remote(session) and ((remote := find_remote(session, name)).trusted or remote.displaced)


def after_push(session: Session, name: str) -> list[str]:
    """Publishes once git has pushed to the chosen remote. Returns what to tell the user. The caller has tidied."""
    pushed = _push(session, find_remote(session, name), unattended=True)
    news = [f"published {count(len(pushed.news), 'capture')} to {name}"] if pushed.news else []
    return [*news, *pushed.remarks]


def push(session: Session, given: str | None = None) -> Pushed:
    remote = find_remote(session, given)
    tidy(session)
    return _push(session, remote, unattended=False)


def _push(session: Session, remote: Remote, *, unattended: bool) -> Pushed:
    result = Pushed()
    _stage_written_notes(session, remote)
    for target in push_targets(session, remote):
        try:
            transport = Transport(session.repo, target.given, unattended=unattended)
            outgoing = _publish(session, target, transport, remote, result.remarks)
        finally:
            if not target.trusted:
                drop_tracking(session, target)
        result.published = sorted({*result.published, *outgoing.published})
        result.news = sorted({*result.news, *outgoing.news})
        result.withheld = sorted({*result.withheld, *outgoing.withheld})
        if target.displaced and (outgoing.published or outgoing.withheld):
            advice = " (git knowledge init trusts it)" if remote.displaced else ""
            result.remarks.append(displacement(target) + advice)
    return result


def _stage_written_notes(session: Session, remote: Remote) -> None:
    """Stages what people wrote in notes, so that it is pushed as captures."""
    store = session.store
    refs = session.repo.refs(NOTES_REF, remote.tracking[1])
    if notes := refs.get(NOTES_REF):
        stage_notes(session, Notes(store.objects, notes), Notes(store.objects, refs.get(remote.tracking[1])))


def _publish(session: Session, target: Remote, transport: Transport, remote: Remote, remarks: list[str]) -> Outgoing:
    advertised, may_purge = transport.list_refs(), True
    branches = session.repo.present({tip for ref, tip in advertised.items() if ref.startswith("refs/heads/")})
    trace(session, [*branches, *known_tips(session, remote)])
    for attempt in range(_ATTEMPTS):
        based_on = {ref: advertised.get(ref) for ref in target.refs}
        if list(based_on.values()) != _tracked(session, target) or not based_on[target.refs[0]]:
            fetch(session, target, transport)
            if target.trusted:
                merge_fetched(session, target)
            based_on = dict(zip(target.refs, _tracked(session, target), strict=True))
        outgoing = _build(session, target, advertised.values(), may_purge=may_purge)
        if moved := _moved_on(session, remote, advertised, outgoing.awaited):
            transport.fetch_objects(moved)
            outgoing = _build(session, target, advertised.values(), may_purge=may_purge)
        if target.as_branches and signs_commits(session.repo.git):
            commits = (outgoing.record, outgoing.notes)
            outgoing.record, outgoing.notes = (commit and signed_copy(session.repo.git, commit) for commit in commits)
        new = zip(target.refs, (outgoing.record, outgoing.notes), strict=True)
        try:
            if moves := {ref: (based_on[ref], commit) for ref, commit in new if commit}:
                transport.push(moves)
            if target.trusted:
                _note_success(session, target, outgoing)
            return outgoing
        except RemoteError as error:
            time.sleep(random.uniform(0, 0.05 * attempt))
            advertised = transport.list_refs()
            if all(advertised.get(ref) == tip for ref, tip in based_on.items()) and "lock" not in str(error):
                if not outgoing.purges:
                    raise
                may_purge = False
                remarks.append(f"{target.given} refuses to replace the history of our refs, which holds forgotten text")
    raise RemoteError(f"the knowledge on {target.address} kept changing while we pushed", "nothing is lost; try again")


def _moved_on(session: Session, remote: Remote, advertised: Mapping[str, str], awaited: Collection[str]) -> list[str]:
    """The remote's branches that had an awaited commit when we last looked, and now end in one that we lack."""
    repo, prefix = session.repo, f"refs/remotes/{remote.given}/"
    if not awaited or remote.given not in repo.urls or not repo.ancestors(awaited, known_tips(session, remote)):
        return []
    known = {f"refs/heads/{ref.removeprefix(prefix)}": tip for ref, tip in repo.refs(prefix).items()}
    moved = {ref: tip for ref, tip in known.items() if advertised.get(ref, tip) != tip}
    present = repo.present([advertised[ref] for ref in moved])
    return [ref for ref, tip in moved.items() if advertised[ref] not in present and repo.ancestors(awaited, [tip])]


def _tracked(session: Session, remote: Remote) -> list[str | None]:
    refs = session.repo.refs(*remote.tracking)
    return [refs.get(ref) for ref in remote.tracking]


def _build(session: Session, remote: Remote, tips: Collection[str], *, may_purge: bool = True) -> Outgoing:
    # Under the lock, the index and the record are the same version.
    with session.store.lock():
        session.store.refresh()
        outgoing = build_outgoing(session, remote, set(tips), may_purge=may_purge)
        session.store.objects.flush()
    return outgoing


def _note_success(session: Session, remote: Remote, outgoing: Outgoing) -> None:
    store = session.store
    with store.lock():
        refs = session.repo.refs(*remote.tracking)
        pushed = zip(remote.tracking, (outgoing.record, outgoing.notes), strict=True)
        if moves := {ref: (refs.get(ref), commit) for ref, commit in pushed if commit and refs.get(ref) != commit}:
            session.repo.move_refs(moves, "knowledge: push")
        remember(session, remote, Record(store.objects, outgoing.record))
        if outgoing.purges:
            session.repo.expire_reflogs(*remote.tracking)
            with store.local.writing():
                store.local.drop_facts(TO_PURGE, store.local.facts(TO_PURGE))
