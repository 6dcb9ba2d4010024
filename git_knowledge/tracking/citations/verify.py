"""Says what became of each capture's citations."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from git_knowledge.model.captures import Capture, Evidence
from git_knowledge.session.session import Session
from git_knowledge.store.citation_cache import CitationCache, Followed
from git_knowledge.store.view import Viewpoint, current_flags

CITATIONS = ("intact", "moved", "changed", "gone", "unverifiable")
#: The citations of lines that still say what was cited.
UNCHANGED = ("intact", "moved")
#: The citations that call for another look.
DISTURBED = ("changed", "gone")
# Each batch is kept as it ends, which bounds the memory and lets an interrupted run go on.
# One of captures that have moved is large, since each reads the history anew.
_BATCH, _RESTING_BATCH = 10_000, 1_000

#: For one piece of evidence: its citation, the fields that differ at the revision, and the diff.
_Finding = tuple[str, dict[str, Any], str]


class Piece(NamedTuple):
    """One piece of evidence."""

    cited: Evidence
    now: Evidence
    citation: str


class Verified(NamedTuple):
    #: Its evidence has the present paths and lines. What is gone or unverifiable stays as it was cited.
    capture: Capture
    #: One of `CITATIONS`: the gravest of its evidence's. It is "gone" only if all the cited lines are.
    citation: str
    #: From the cited lines to the changed ones, redacted.
    diff: str = ""
    #: The evidence as it was cited, and the citation of each piece, in the order of the capture's.
    cited: tuple[Evidence, ...] = ()
    citations: tuple[str, ...] = ()
    #: The commit at which this holds.
    revision: str = ""

    def pieces(self) -> list[Piece]:
        return list(map(Piece, self.cited, self.capture.evidence, self.citations))

    def blobs(self) -> dict[str, str]:
        """The content by which an event is known to hold on another branch, or after a squash."""
        found = (now for _, now, citation in self.pieces() if citation not in ("gone", "unverifiable"))
        return {item.path: item.blob for item in found if item.path and item.blob}

    def present(self) -> list[Evidence]:
        """The cited lines that still stand somewhere."""
        return [now for _, now, citation in self.pieces() if now.path and citation != "gone"]

    def to_json(self) -> dict[str, Any]:
        fields = self.capture.to_json()
        for item, (cited, _, citation) in zip(fields["evidence"], self.pieces(), strict=True):
            if cited.path:
                item.update(citation=citation, cited={"path": cited.path, "lines": list(cited.lines or ())})
        return {**fields, "citation": self.citation, "diff": self.diff}


def verify(
    session: Session, captures: Sequence[Capture], revision: str | None = None, *, fresh: bool = False
) -> list[Verified]:
    """Follows captures to HEAD or a revision, in order.

    `fresh` promises that they have just come from the catalog at that revision, which saves reading them again.
    """
    commit = session.head if revision is None else session.repo.commit(revision)
    if commit is None or not captures:
        return [_verification(capture, _unverifiable(capture), "") for capture in captures]
    cache = CitationCache(session.store, commit) if commit == session.head else None
    stored = cache.values([capture.id for capture in captures]) if cache else {}
    findings: dict[str, list[_Finding]] = {}
    for capture in captures:
        key, found = json.loads(stored.get(capture.id, "[null, null]"))
        if key == _key(capture):
            findings[capture.id] = found
    if unknown := [capture for capture in captures if capture.id not in findings]:
        findings |= _follow(session, unknown, commit)
        if cache:
            current = unknown if fresh else _still_current(session, unknown)
            cache.keep({item.id: _outcome(session, item, findings[item.id]) for item in current if item.applies})
    return [_through_rewrites(session, _verification(item, findings[item.id], commit)) for item in captures]


def viewpoint_of(session: Session, verification: Verified) -> Viewpoint:
    return session.catalog_at(None if verification.revision == session.head else verification.revision).viewpoint


def _through_rewrites(session: Session, found: Verified) -> Verified:
    """Counts lines as changed if a rewritten commit altered them. It cited them anew, so they only look intact."""
    if not found.capture.flag or found.citation not in UNCHANGED:
        return found
    state = session.catalog.state(found.capture.id)
    flagged = {flag.commit for flag in current_flags(state, viewpoint_of(session, found)) if flag.cause == "changed"}
    rewrites = [anchor for anchor in state.anchors if anchor.type == "relink" and anchor.commit in flagged]
    if not rewrites:
        return found
    from git_knowledge.tracking.citations.follow import follow

    replaced = {event for anchor in rewrites for event in anchor.replaces}
    earlier = [item for anchor in state.anchors if anchor.event in replaced for item in anchor.items() if item.path]
    diffs = dict.fromkeys(item.diff for item in follow(session.repo, earlier, found.revision)) if earlier else ()
    citations = tuple("changed" if now.path else citation for _, now, citation in found.pieces())
    return found._replace(citation="changed", citations=citations, diff="".join(diffs))


def _still_current(session: Session, captures: Sequence[Capture]) -> list[Capture]:
    """Leaves out those that were given as they stand elsewhere, or stood earlier. Their findings must not be cached."""
    keys = {capture.id: _key(capture) for capture in captures if capture.applies}
    return [capture for capture in session.catalog.by_ids(list(keys)) if _key(capture) == keys[capture.id]]


def citations_at_head(session: Session, head: str) -> CitationCache:
    """Where captures stand, after following all that may have moved or changed. Those that rest may be left out."""
    cache = CitationCache(session.store, head)
    follow_to_head(session, cache, cache.restless(), _BATCH)
    return cache


def every_citation(session: Session, head: str) -> CitationCache:
    """Where every capture stands."""
    session.store.index.read_all()
    cache = citations_at_head(session, head)
    follow_to_head(session, cache, cache.unfollowed())
    return cache


def follow_to_head(session: Session, cache: CitationCache, ids: Sequence[str], at_once: int = _RESTING_BATCH) -> None:
    """Follows some captures, and keeps what is found."""
    remaining = session.console.progress(ids, "Following citations", len(ids))
    while batch := list(islice(remaining, at_once)):
        captures = [capture for capture in session.catalog.by_ids(batch) if capture.applies]
        findings = _follow(session, captures, cache.head)
        cache.keep(dict.fromkeys(batch) | {item.id: _outcome(session, item, findings[item.id]) for item in captures})


def _follow(session: Session, captures: Sequence[Capture], commit: str) -> dict[str, list[_Finding]]:
    findings = {capture.id: _unverifiable(capture) for capture in captures}
    citing = [capture for capture in captures if any(item.path for item in capture.evidence)]
    if not citing:
        return findings
    from git_knowledge.tracking.citations.follow import follow

    # A commit that exists and is no ancestor is on another branch. One that is gone may have been squashed into this.
    elsewhere = session.repo.present({name for capture in citing if not capture.applies for name in capture.commits})
    citing = [capture for capture in citing if capture.applies or elsewhere.isdisjoint(capture.commits)]
    results = iter(follow(session.repo, [item for capture in citing for item in capture.evidence], commit))
    for capture in citing:
        for place, item in enumerate(capture.evidence):
            found = next(results)
            if found.traced or capture.applies:
                was, now = vars(item), vars(found.evidence)
                fields = {name: value for name, value in now.items() if value != was[name] and name != "commit"}
                findings[capture.id][place] = (found.citation, fields, found.diff)
    return findings


def _unverifiable(capture: Capture) -> list[_Finding]:
    return [("unverifiable" if item.path else "intact", {}, "") for item in capture.evidence]


def _key(capture: Capture) -> list[object]:
    return [capture.applies, *(f"{item.place} {item.blob}" for item in capture.evidence)]


def _overall(capture: Capture, findings: Sequence[_Finding]) -> str:
    found = {citation for item, (citation, _, _) in zip(capture.evidence, findings, strict=True) if item.path}
    if "gone" in found:
        return "gone" if len(found) == 1 else "changed"
    return next((citation for citation in ("changed", "unverifiable", "moved") if citation in found), "intact")


def _outcome(session: Session, capture: Capture, findings: Sequence[_Finding]) -> Followed:
    paths = {item.path: False for item in capture.evidence if item.path}
    for item, (_, fields, _) in zip(capture.evidence, findings, strict=True):
        if item.path:
            paths[fields.get("path", item.path)] = True
    # A fetch may make it verifiable, without moving HEAD.
    settled = all(citation != "unverifiable" for citation, _, _ in findings)
    value = json.dumps([_key(capture), findings]) if settled else None
    by_tree = capture.id in session.catalog.viewpoint.by_tree
    return Followed(_overall(capture, findings), value, paths, by_tree)


def _verification(capture: Capture, findings: Sequence[_Finding], commit: str) -> Verified:
    evidence = []
    for item, (citation, fields, _) in zip(capture.evidence, findings, strict=True):
        if item.lines and citation not in ("gone", "unverifiable"):
            item = Evidence(
                **{**vars(item), **fields, "commit": commit, "lines": tuple(fields.get("lines", item.lines))}
            )
        evidence.append(item)
    citations, diff = tuple(finding[0] for finding in findings), "".join(finding[2] for finding in findings)
    now = replace(capture, evidence=tuple(evidence))
    return Verified(now, _overall(capture, findings), diff, capture.evidence, citations, commit)
