"""Moves captures to the commits that rewrote theirs, with the evidence that is really there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from git_knowledge.citations.follow import follow
from git_knowledge.gate.evidence import EvidenceChecker
from git_knowledge.gate.wording import Refusal, Scrubber
from git_knowledge.git.repository import Repository
from git_knowledge.model import Evidence
from git_knowledge.session import Session
from git_knowledge.store.state import VISIBLE, Anchor, State


class Rewrite(NamedTuple):
    old: str
    new: str
    #: The one capture for which there is evidence, or "" if the whole commit is known to have been rewritten.
    only: str = ""


class _Carried(NamedTuple):
    evidence: Evidence
    changed: bool = False


class _Link(NamedTuple):
    capture: str
    commit: str
    replaces: list[str]
    carried: list[_Carried]


def captures_on(session: Session, commits: Iterable[str]) -> list[State]:
    index = session.store.index
    return [state for state in index.states(index.labelled("commit", commits)).values() if state.status in VISIBLE]


def relink(session: Session, rewrites: Iterable[Rewrite]) -> list[str]:
    """Returns the captures that gained a commit."""
    sources: dict[str, set[Rewrite]] = {}
    for rewrite in rewrites:
        sources.setdefault(rewrite.new, set()).add(rewrite)
    links = [link for new, group in sources.items() for link in _links(session, group, new)]
    if not links:
        return []
    with session.store.change("relink") as change:
        # Another process may have got here first.
        links = [link for link in links if link.commit not in change.state(link.capture).commits]
        for capture, commit, replaces, carried in links:
            evidence = tuple(dict.fromkeys(item.evidence for item in carried))
            change.add(capture, "relink", commit=commit, evidence=evidence, replaces=replaces)
            changed = [item.evidence for item in carried if item.changed and not item.evidence.inferred]
            if changed:
                blobs = {item.path: item.blob for item in changed}
                change.add(capture, "flag", commit=commit, cause="changed", blobs=blobs)
    return list(dict.fromkeys(link.capture for link in links))


def _links(session: Session, rewrites: set[Rewrite], new: str) -> list[_Link]:
    anchors, cited = {}, {}
    for state in captures_on(session, {rewrite.old for rewrite in rewrites}):
        olds = {rewrite.old for rewrite in rewrites if rewrite.only in ("", state.id)}
        if olds.intersection(state.commits) and new not in state.commits:
            anchors[state.id] = [anchor for anchor in state.anchors if anchor.commit in olds]
            cited[state.id] = _latest_evidence(state, anchors[state.id])
    carried = _carry(session.repo, [item for items in cited.values() for item in items], new)
    links = []
    for capture, items in cited.items():
        kept = [carried[item] for item in items if item in carried]
        # An earlier draft of lines that it also cites as they now stand does not count against it.
        standing = [item.evidence for item in kept if not item.changed]
        kept = [item for item in kept if not (item.changed and any(map(item.evidence.overlaps, standing)))]
        # Whoever amends a comment away does not want its words published.
        deleted = not kept and any(item.type == "lines" and not item.inferred for item in items)
        if not deleted:
            links.append(_Link(capture, new, [anchor.event for anchor in anchors[capture]], kept))
    return links


def _latest_evidence(state: State, anchors: Sequence[Anchor]) -> list[Evidence]:
    """The evidence of these anchors, less what one of them replaces. One that has none stands for those it rewrote."""
    replaced = {event for anchor in anchors if anchor.evidence for event in anchor.replaces}
    if items := [item for anchor in anchors if anchor.event not in replaced for item in anchor.items()]:
        return items
    rewritten = {event for anchor in anchors for event in anchor.replaces}
    earlier = [anchor for anchor in state.anchors if anchor.event in rewritten]
    return _latest_evidence(state, earlier) if earlier else []


def _carry(repo: Repository, evidence: Sequence[Evidence], commit: str) -> dict[Evidence, _Carried]:
    """Each piece of evidence that holds at the commit, as it stands there."""
    checker = EvidenceChecker(repo)
    carried = {}
    for item, followed in zip(evidence, follow(repo, evidence, commit) if evidence else (), strict=True):
        if item.type in ("message", "note"):
            try:
                carried[item] = _Carried(checker.check(replace(item, commit=commit), Scrubber()))
            except Refusal:
                continue
        elif followed.citation in ("intact", "moved"):
            carried[item] = _Carried(followed.evidence)
        elif followed.citation == "changed" and _is_edit(item.quote, followed.evidence.quote):
            carried[item] = _Carried(followed.evidence, changed=True)
    return carried


def _is_edit(old: str, new: str) -> bool:
    """Lines that keep under a third of the words have only taken the old ones' place."""
    before, after = (set(re.findall(r"\w+", text)) for text in (old, new))
    return 3 * len(before & after) >= len(before)
