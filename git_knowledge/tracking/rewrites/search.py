"""Finds the rewrites and reverts that no hook reported. Each search takes up where the last one ended."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from git_knowledge.git.graph import Node, common_ancestor, reflog, walk
from git_knowledge.git.ranges import shallow_boundary, shared_ref
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.session import Session
from git_knowledge.store.record import Record
from git_knowledge.store.state import VISIBLE, State
from git_knowledge.tracking.rewrites import reconfirmed
from git_knowledge.tracking.rewrites.branches import Branches, cached_patch_ids
from git_knowledge.tracking.rewrites.matching import Matcher, Stray, named_sources
from git_knowledge.tracking.rewrites.relink import captures_on, relink
from git_knowledge.tracking.rewrites.reverted_files import follow_reverted_files
from git_knowledge.tracking.rewrites.reverts import Reverts, find_reverts, mark_reverts

#: One search reads the diffs of at most this many of the newest commits.
MOST_COMMITS = 2_000
# A branch that was deleted here can still be found among this many of HEAD's latest positions.
_REFLOG = 100


class Relinked(NamedTuple):
    relinked: list[str]
    flagged: list[str]


@dataclass
class _Searched:
    """What the last search covered. It is kept in the index, and without it the search starts again."""

    record: str | None = None
    tips: list[str] = field(default_factory=list)
    trunk: str | None = None
    #: Where a shallow clone's history ended.
    boundary: list[str] = field(default_factory=list)
    #: The captures that have a commit which the default branch lacks in any form.
    waiting: list[str] = field(default_factory=list)
    reverts: Reverts = field(default_factory=dict)


def follow_rewrites(session: Session, *, with_head: bool = True) -> Relinked:
    """Searches HEAD and the default branch: new commits for all captures, and older ones for captures that changed.

    During a rebase HEAD is left out, since git will report for certain what we could only guess.
    """
    repo, index = session.repo, session.store.index
    if with_head and (reached := f"{repo.last_fetch()} {session.head}") != index.meta("caught up"):
        with index.writing():
            index.set_meta("caught up", reached)
    record = index.meta("record")
    if record is None:
        return Relinked([], [])
    refs = main_branch(session)[1]
    tips = sorted({*refs.values(), *filter(None, [session.head] * with_head)})
    last = _Searched(**json.loads(index.meta("rewrites") or "{}"))
    boundary = sorted(shallow_boundary(repo))
    if last.boundary != boundary:
        last = _Searched()
    if not tips or (last.record, last.tips) == (record, tips):
        return Relinked([], [])
    trunk = refs[shared_ref(refs)] if refs else tips[0]
    if last.trunk and last.trunk != trunk and not repo.ancestors([last.trunk], [trunk]):
        # The default branch was itself rewritten, so what had landed on it may have gone.
        last = _Searched()

    unseen = [*tips, *(f"^{tip}" for tip in repo.present(last.tips))]
    changed = _changed_since(session, last.record, record, trunk)
    states = [state for state in index.states({*changed, *last.waiting}).values() if state.status in VISIBLE]
    landed = repo.ancestors({commit for state in states for commit in state.commits}, [trunk])
    lacking = {state.id: commits for state in states if (commits := _not_landed(state, landed))}
    fresh = walk(repo, unseen, f"--max-count={MOST_COMMITS}")
    sought = {commit for commits in lacking.values() for commit in commits} | _picked(session, fresh, trunk)
    strays = _describe(session, sought, trunk)
    retried = [strays[commit] for capture in changed for commit in lacking.get(capture, ())]
    matcher = Matcher(session, [*fresh, *_since_their_bases(session, retried, tips)])
    relinked = relink(session, [rewrite for stray in strays.values() for rewrite in matcher.rewrites(stray)])

    new_reverts = find_reverts(repo, unseen)
    reverts = last.reverts | new_reverts
    reverted = {commit for effect in new_reverts.values() for commit in effect}
    touched = index.states({*changed, *relinked, *index.labelled("commit", reverted)}) if reverts else {}
    flagged = mark_reverts(session, [state for state in touched.values() if state.status in VISIBLE], reverts)
    flagged = sorted({*flagged, *follow_reverted_files(session, new_reverts)})
    recited = {*(state.id for state in states), *index.labelled("recite", reverted)}
    unsettled = reconfirmed.settle(session, recited, trunk)
    if with_head and session.head not in (None, trunk):
        reconfirmed.settle(session, recited, session.head)
    waiting = sorted({*lacking, *unsettled})
    with index.writing():
        index.set_meta("rewrites", json.dumps(vars(_Searched(record, tips, trunk, boundary, waiting, reverts))))
    return Relinked(relinked, flagged)


def in_doubt(session: Session, flagged: Collection[str]) -> list[str]:
    """Those of the flagged captures that a revert leaves for somebody to judge here."""
    captures = session.catalog.by_ids(sorted(set(flagged)))
    return [item.id for item in captures if item.flag == "reverted" and item.status in ("staged", "stale")]


def flag_if_reverted(session: Session, ids: Collection[str]) -> list[str]:
    """For captures that were staged since the last search, from work that it knows to be reverted."""
    index = session.store.index
    if (searched := index.meta("rewrites")) is None:
        # Without a record, there was no search.
        return follow_rewrites(session).flagged
    reverts = _Searched(**json.loads(searched)).reverts
    return mark_reverts(session, list(index.states(ids).values()), reverts) if reverts else []


def _changed_since(session: Session, old: str | None, new: str, trunk: str) -> list[str]:
    store = session.store
    if old == new:
        return []
    if old is None or not session.repo.present([old]):
        return store.index.public_ids(landed=session.repo.ancestors(store.index.last_commits(), [trunk]))
    return [subject for subject, _ in Record(store.objects, new).changed_since(store.objects.tree_of(old))]


def _not_landed(state: State, landed: Collection[str]) -> set[str]:
    """A capture's commits that are not on the default branch, either themselves or as rewritten."""
    settled: set[str] = set()
    for anchor in reversed(state.anchors):
        if anchor.type != "recite" and (anchor.commit in landed or anchor.event in settled):
            settled.update((anchor.event, *anchor.replaces))
    return {
        item.commit for item in state.anchors if item.commit and item.type != "recite" and item.event not in settled
    }


def _picked(session: Session, fresh: Sequence[Node], trunk: str) -> set[str]:
    """Commits of the default branch that may have been cherry-picked to HEAD: a pick keeps its author and time."""
    repo = session.repo
    sources = {commit for node in fresh for commit in named_sources(node.message)}
    if fresh and session.head not in (None, trunk):
        authorships = {node.authorship for node in fresh}
        missing = walk(repo, [trunk, f"^{session.head}"], f"--max-count={MOST_COMMITS}")
        sources.update(node.id for node in missing if node.authorship in authorships)
    return sources


def _describe(session: Session, commits: set[str], trunk: str) -> dict[str, Stray]:
    """Joins what the record says of each commit with what this clone can still work out."""
    repo = session.repo
    strays: dict[str, Stray] = {}
    for state in captures_on(session, commits):
        for commit in commits.intersection(state.commits):
            stray = strays.setdefault(commit, Stray(commit))
            stray.patches.update(state.patches.get(commit, ()))
            stray.base = stray.base or state.bases.get(commit)
            anchors = (anchor for anchor in state.anchors if anchor.commit == commit)
            stray.evidence[state.id] = [item for anchor in anchors for item in anchor.items()]
    if present := repo.present(strays):
        branches = repo.refs("refs/heads/", "refs/remotes/").values()
        tips = {*present, *branches, *repo.present({move.old for move in reflog(repo, "HEAD", _REFLOG)})}
        for (_, commit), patch in cached_patch_ids(session, [("", commit) for commit in present]).items():
            strays[commit].patches.update(filter(None, [patch]))
        for commit, found in Branches(session, tips, trunk).traces(present).items():
            strays[commit].patches |= found.patches
            strays[commit].base = found.base
    return strays


def _since_their_bases(session: Session, strays: Iterable[Stray], tips: Sequence[str]) -> list[Node]:
    """The commits that could be rewrites of these."""
    bases = {stray.base for stray in strays}
    if not bases:
        return []
    known = session.repo.present({base for base in bases if base})
    common = common_ancestor(session.repo.git, known) if known == bases else None
    return walk(session.repo, [*tips, *([f"^{common}"] if common else [])], f"--max-count={MOST_COMMITS}")
