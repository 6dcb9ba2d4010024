"""Moves captures to the commits that rewrote theirs, with the evidence that is really there."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from git_knowledge.capture.gate.evidence import EvidenceChecker
from git_knowledge.capture.gate.wording import Refusal, Scrubber
from git_knowledge.git.repository import Repository
from git_knowledge.model.captures import Evidence
from git_knowledge.session.session import Session
from git_knowledge.store.state import VISIBLE, Anchor, State


class Rewrite(NamedTuple):
    old: str
    new: str
    #: The one capture for which there is evidence, or "" if the whole commit is known to have been rewritten.
    only: str = ""
    #: Whether only the same change or the same text says so.
    guessed: bool = False


class _Carried(NamedTuple):
    evidence: Evidence
    changed: bool = False


class Link(NamedTuple):
    """Says that some anchors of a capture carry on at another commit."""

    state: State
    anchors: Sequence[Anchor]
    commit: str
    #: Whether we only found the same change or the same lines there, and nobody reported a rewrite.
    guessed: bool = False
    #: Whether to link even if none of the cited lines is there.
    regardless: bool = False
    #: The evidence there, if the caller knows better than following it would.
    evidence: tuple[Evidence, ...] | None = None


def captures_on(session: Session, commits: Iterable[str]) -> list[State]:
    index = session.store.index
    return [state for state in index.states(index.labelled("commit", commits)).values() if state.status in VISIBLE]


def relink(session: Session, rewrites: Iterable[Rewrite]) -> list[str]:
    """Returns the captures that gained a commit."""
    sources: dict[str, set[Rewrite]] = {}
    for rewrite in rewrites:
        sources.setdefault(rewrite.new, set()).add(rewrite)
    return record_links(session, [link for new, group in sources.items() for link in _links(session, group, new)])


def _links(session: Session, rewrites: set[Rewrite], new: str) -> Iterator[Link]:
    for state in captures_on(session, {rewrite.old for rewrite in rewrites}):
        own = [rewrite for rewrite in rewrites if rewrite.only in ("", state.id) and rewrite.old in state.commits]
        olds = {rewrite.old for rewrite in own}
        anchors = [anchor for anchor in state.anchors if anchor.commit in olds]
        if anchors and new not in state.commits:
            yield Link(state, anchors, new, guessed=all(rewrite.guessed for rewrite in own))


def record_links(session: Session, links: Sequence[Link]) -> list[str]:
    """Records them, each with the evidence that is really at its commit. Returns the captures concerned."""
    links = list(map(_without_reconfirmations, links))
    due = [
        pair
        for commit in dict.fromkeys(link.commit for link in links)
        for pair in _with_evidence(session.repo, [link for link in links if link.commit == commit], commit)
    ]
    if not due:
        return []
    with session.store.change("relink") as change:
        due = [(link, carried) for link, carried in due if not _is_recorded(change.state(link.state.id), link)]
        for (state, anchors, commit, guessed, *_), carried in due:
            evidence = tuple(dict.fromkeys(item.evidence for item in carried))
            replaces = [anchor.event for anchor in anchors]
            change.add(state.id, "relink", commit=commit, evidence=evidence, replaces=replaces, guessed=guessed or None)
            if changed := [item.evidence for item in carried if item.changed and not item.evidence.inferred]:
                blobs = {item.path: item.blob for item in changed}
                change.add(state.id, "flag", commit=commit, cause="changed", blobs=blobs)
    return list(dict.fromkeys(link.state.id for link, _ in due))


def _without_reconfirmations(link: Link) -> Link:
    """Beside a mere edit or retirement they are left out, since they follow their lines by themselves."""
    teaching = link.state.teaching_anchors()
    others = [anchor for anchor in link.anchors if anchor.type != "recite"]
    return link._replace(anchors=others) if others and not any(item in teaching for item in others) else link


def _is_recorded(state: State, link: Link) -> bool:
    """Another process may have got here first."""
    anchors = state.anchors if link.guessed else state.sure_anchors()
    there = (anchor for anchor in anchors if anchor.type == "relink" and anchor.commit == link.commit)
    return {name for anchor in there for name in anchor.replaces} >= {anchor.event for anchor in link.anchors}


def _with_evidence(repo: Repository, links: Sequence[Link], commit: str) -> Iterator[tuple[Link, list[_Carried]]]:
    cited = [_latest_evidence(link.state, link.anchors) if link.evidence is None else [] for link in links]
    recited = [_recited(link) if link.evidence is None else [] for link in links]
    carried = _carry(repo, [item for items in (*cited, *recited) for item in items], commit)
    for link, items, later in zip(links, cited, recited, strict=True):
        kept = [carried[item] for item in later if item in carried and not carried[item].changed]
        kept += [carried[item] for item in items if item in carried]
        # An earlier draft of lines that it also cites as they now stand does not count against it.
        standing = [item.evidence for item in kept if not item.changed]
        kept = [item for item in kept if not (item.changed and any(map(item.evidence.overlaps, standing)))]
        # Whoever amends a comment away does not want its words published.
        deleted = not kept and any(item.type == "lines" and not item.inferred for item in items)
        if link.regardless or not deleted:
            yield link, [*kept, *map(_Carried, link.evidence or ())]


def _recited(link: Link) -> list[Evidence]:
    """The lines as an approval confirmed them at a later commit, which a squash may have taken in too."""
    events = {anchor.event for anchor in link.anchors}
    later = (anchor for anchor in link.state.with_rewrites(events) if anchor.type == "recite")
    return [item for anchor in later if anchor.event not in events for item in anchor.items() if item.path]


def _latest_evidence(state: State, anchors: Sequence[Anchor]) -> list[Evidence]:
    """The evidence of these anchors, less what one of them replaces. One that has none stands for those it rewrote."""
    replaced = {event for anchor in anchors if anchor.evidence for event in anchor.replaces}
    if items := [item for anchor in anchors if anchor.event not in replaced for item in anchor.items()]:
        return items
    rewritten = {event for anchor in anchors for event in anchor.replaces}
    # Only what came before can have been rewritten, whatever an event from elsewhere claims.
    before = state.anchors[: max(map(state.anchors.index, anchors))]
    earlier = [anchor for anchor in before if anchor.event in rewritten]
    return _latest_evidence(state, earlier) if earlier else []


def _carry(repo: Repository, evidence: Sequence[Evidence], commit: str) -> dict[Evidence, _Carried]:
    """Each piece of evidence that holds at the commit, as it stands there."""
    from git_knowledge.tracking.citations.follow import follow

    checker = EvidenceChecker(repo)
    carried = {}
    for item, followed in zip(evidence, follow(repo, evidence, commit) if evidence else (), strict=True):
        if item.type in ("message", "note"):
            try:
                carried[item] = _Carried(checker.check(replace(item, commit=commit), Scrubber()))
            except Refusal:
                continue
        elif item.type == "review":
            carried[item] = _Carried(replace(item, commit=commit))
        elif followed.citation in ("intact", "moved"):
            carried[item] = _Carried(followed.evidence)
        elif followed.citation == "changed" and _is_edit(item.quote, followed.evidence.quote):
            carried[item] = _Carried(followed.evidence, changed=True)
    return carried


def _is_edit(old: str, new: str) -> bool:
    """Lines that keep under a third of the words have only taken the old ones' place."""
    before, after = (set(re.findall(r"\w+", text)) for text in (old, new))
    return 3 * len(before & after) >= len(before)
