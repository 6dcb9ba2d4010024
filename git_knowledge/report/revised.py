"""Finds the approved captures of the base that a branch rewords, retires, restores or reconfirms.

A verdict may hold on every branch at once, and a file may be edited with no verdict. So the record and the written
files are each compared at the two ends.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from git_knowledge.files.views import CommittedFiles
from git_knowledge.git.diffs import Difference
from git_knowledge.git.process import decode
from git_knowledge.git.repository import Repository
from git_knowledge.model.captures import Capture
from git_knowledge.report.advice import wording_parts
from git_knowledge.report.model import Revised
from git_knowledge.report.span import Span
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Catalog
from git_knowledge.store.state import VISIBLE, State, wording_fields
from git_knowledge.text.plain import marked_ids
from git_knowledge.tracking.citations.verify import DISTURBED, verify
from git_knowledge.tracking.written import output_paths, read_written

_STANDING = ("approved", "stale")
_RETIRED = ("rejected", "superseded")


def find_revised(
    session: Session,
    span: Span,
    ends: tuple[Catalog, Catalog],
    changed: Mapping[str, Difference],
    exposed: Collection[str],
) -> list[Revised]:
    """Reads only captures that belong to the branch's commits or files. `exposed` may cite those that it `changed`."""
    index = session.store.index
    if not span.base or not index.has_any():
        return []
    marked = set(_marked(session, span.base, changed))
    own = index.labelled("commit", span.commits)
    ids = {*marked, *own, *index.labelled("successor", own), *index.with_any_label("waiting")}
    ids.update(state.id for state in index.each_state(list(exposed)) if state.anchors[1:])
    read = index.each_state(sorted(ids))
    states = [state for state in read if state.status in VISIBLE and state.was_approved and not state.private]
    # To learn that the base lacks what this branch taught, every document there would have to be read.
    states = [state for state in states if not _began_in(state, span)]
    base, tip = ends
    filed = [state for state in states if state.id in marked]
    filed_before, filed_after = (_as_filed(session, end, changed, filed) for end in ends)
    found = (
        _in_record(approved, was, now) or _in_files(filed_before.get(now.id), filed_after.get(now.id), now)
        for approved, was, now in zip(base.approved.views(states), base.views(states), tip.views(states), strict=True)
    )
    revised = sorted(filter(None, found), key=lambda item: (item.change == "reconfirmed", item.capture.id))
    reconfirmed = verify(session, [item.capture for item in revised if item.change == "reconfirmed"], span.tip)
    changed_again = {item.capture.id for item in reconfirmed if item.citation in DISTURBED}
    retired = {item.capture.id for item in revised if item.capture.status in _RETIRED}
    held = tip.viewpoint.tree.written([state.version for state in states if state.id in retired])
    left = {state.id for state in states if state.version in held and held[state.version].current}
    return [
        replace(item, still_written=item.capture.id in left) for item in revised if item.capture.id not in changed_again
    ]


def _began_in(state: State, span: Span) -> bool:
    commits = {anchor.commit for anchor in state.teaching_anchors() if anchor.commit}
    return bool(commits) and commits.issubset(span.commits)


def _marked(session: Session, base: str, changed: Mapping[str, Difference]) -> Iterator[str]:
    """The captures in the written files that the branch changes, except those beside which it only adds others."""
    repo = session.repo
    ours = tuple(f"{path}/" for path in output_paths(session, CommittedFiles(repo, base)))
    for path, blobs in changed.items():
        if f"{path}/".startswith(ours):
            before, after = (decode((repo.blob(blob) if blob else None) or b"") for blob in blobs)
            held = marked_ids(before)
            if len(marked_ids(after)) <= len(held) or not set(before.splitlines()) <= set(after.splitlines()):
                yield from held
            yield from set(marked_ids(after)).difference(held)


class _ChangedFiles(CommittedFiles):
    """A commit's tree whose folders list only some files, so that plugins do not read thousands of others."""

    def __init__(self, repo: Repository, commit: str | None, listed: Collection[str]) -> None:
        super().__init__(repo, commit)
        self._listed = listed

    def _walk(self, real: str) -> Iterator[str]:
        return filter(self._listed.__contains__, super()._walk(real))


def _as_filed(session: Session, catalog: Catalog, changed: Collection[str], states: list[State]) -> dict[str, Capture]:
    """Those that the changed files give as current at a revision, in the wording that they give."""
    files = _ChangedFiles(session.repo, catalog.viewpoint.commit, changed)
    written = read_written(session, files, states)[0] if states else {}
    return {
        state.id: replace(capture, **wording_fields(state.wordings[held.current] | held.fields))
        for state, capture in zip(states, catalog.views(states), strict=True)
        if (held := written.get(state.id)) and held.current
    }


def _in_record(approved: Capture, was: Capture, now: Capture) -> Revised | None:
    if approved.applies and approved.status in _RETIRED and now.status in _STANDING:
        return Revised(capture=now, change="restored", before=approved)
    if not approved.applies or approved.status not in _STANDING:
        return None
    if now.status in _RETIRED:
        return Revised(capture=now, change="retired", before=approved)
    if wording_parts(now) not in (wording_parts(was), wording_parts(approved)):
        return Revised(capture=now, change="reworded", before=approved)
    if now.status == "approved" and (was.status == "stale" or _quotes(was) - _quotes(now)):
        return Revised(capture=now, change="reconfirmed", before=approved)
    return None


def _quotes(capture: Capture) -> set[str]:
    return {"".join(item.quote.split()) for item in capture.evidence if item.path}


def _in_files(was: Capture | None, filed: Capture | None, now: Capture) -> Revised | None:
    if was and not filed:
        return Revised(capture=now, change="retired", before=was)
    if was and filed and wording_parts(was) != wording_parts(filed):
        return Revised(capture=filed, change="reworded", before=was)
    return None
