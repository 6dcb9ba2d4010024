"""Asks the plugins for proposals from a source."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from git_knowledge.capture.extraction.human_notes import from_notes
from git_knowledge.capture.extraction.staging import Batch, stage
from git_knowledge.errors import KnowledgeError
from git_knowledge.git.diffs import differences
from git_knowledge.git.graph import merge_base
from git_knowledge.git.ranges import branch_range, list_commits, shallow_boundary
from git_knowledge.model.captures import Evidence
from git_knowledge.model.contracts import Outcome, Proposal, Skip, Source
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.plugins import PluginCrash, describe
from git_knowledge.session.session import Session
from git_knowledge.session.settings import DEFAULT_BRANCH
from git_knowledge.store.notes import Notes
from git_knowledge.store.refs import NOTES_REF
from git_knowledge.text.plain import is_ours

_UNFINISHED = ("plugin failed", "model failed", "over the limit")


def range_or_branch(session: Session, revisions: Sequence[str]) -> list[str]:
    """The revisions as given or, with none, the current branch against the default branch."""
    return list(revisions) or branch_range(session.repo, session.remote, session.settings.get(DEFAULT_BRANCH))


def range_source(session: Session, revisions: Sequence[str]) -> Source:
    commits = list_commits(session.repo, range_or_branch(session, revisions), merges=False)
    return Source(kind="range", commits=tuple(commits), revision=commits[-1] if commits else None)


def extract(session: Session, source: Source) -> Outcome:
    """Stages what the plugins propose. A conversation's bookmark moves last, and not past anything left unstaged."""
    if source.conversation:
        source = replace(source, kind="conversation")
    # Given as an iterator, the proposals are let go once they are screened.
    batch = Batch(iter(gather(session, source)), source.limit, source.cycle, private=source.kind == "conversation")
    outcome = stage(session, batch, command="extract")
    if source.conversation and not any(skip.reason in _UNFINISHED for skip in outcome.skipped):
        source.conversation.mark_read()
    return outcome


def gather(session: Session, source: Source) -> list[Proposal | Skip]:
    """Collects every plugin's proposals and skips, before the gate. With `llm`, an editor has been through them."""
    if not source.llm or source.conversation:
        return _found(session, source)
    from git_knowledge.capture.extraction.shortlist import edited, widened

    # Only the proposers know what they would give unaided, which must stand wherever the editor fails.
    offline, wide = _found(session, replace(source, llm=False)), _found(session, widened(source))
    skipped = [item for item in wide if isinstance(item, Skip)]
    return [*edited(session, source, proposals_in(offline), proposals_in(wide)), *skipped]


def proposals_in(found: Iterable[Proposal | Skip]) -> list[Proposal]:
    return [item for item in found if isinstance(item, Proposal)]


def _found(session: Session, source: Source) -> list[Proposal | Skip]:
    found: list[Proposal | Skip] = []
    if boundary := shallow_boundary(session.repo).intersection(source.commits):
        detail = "this shallow clone lacks its parent; `git fetch --unshallow` brings it"
        found += [Skip(reason="unreadable", detail=detail, source=commit) for commit in sorted(boundary)]
        source = replace(source, commits=tuple(commit for commit in source.commits if commit not in boundary))
    found += (apply_threshold(source.threshold or 0, item) for item in _proposed(session, source))
    for name in session.plugins.offering("knowledge_revise"):
        found = _revised(session, name, source, found)
    found = list(_without_our_own(found, session.outputs.own_paths))
    if source.kind == "tree" and source.revision:
        found = _cited_on_the_default_branch(session, found, source.revision)
    if not source.explain:
        found = [replace(item, explanation="") if isinstance(item, Proposal) else item for item in found]
    if source.commits and (notes := session.repo.read(NOTES_REF)):
        found += from_notes(Notes(session.store.objects, notes.id), source.commits)
    return found


def _proposed(session: Session, source: Source) -> Iterator[Proposal | Skip]:
    failures = []
    names = session.plugins.offering("knowledge_propose")
    for name in names:
        try:
            yield from _named(
                name, session.plugins.call(name, "knowledge_propose", project=session.project, source=source)
            )
        except PluginCrash as crash:
            failures.append(crash)
            yield _failure(session, name, crash)
    if failures and len(failures) == len(names):
        raise KnowledgeError("nothing could be extracted, because every plugin failed")


def apply_threshold(threshold: float, item: Proposal | Skip) -> Proposal | Skip:
    if isinstance(item, Proposal) and item.score < threshold:
        return Skip(reason="below the threshold", detail=f"it scores {item.score:.2f}", statement=item.statement)
    return item


def _revised(session: Session, name: str, source: Source, found: list[Proposal | Skip]) -> list[Proposal | Skip]:
    proposals = proposals_in(found)
    try:
        answer = session.plugins.call(
            name, "knowledge_revise", project=session.project, source=source, proposals=proposals
        )
        if answer is None:
            return found
        return [*_named(name, answer), *(item for item in found if isinstance(item, Skip))]
    except KnowledgeError as error:
        return [*found, _failure(session, name, error)]


def _named(name: str, answer: Iterable[Proposal | Skip] | None) -> list[Proposal | Skip]:
    return [
        replace(item, origin=name) if isinstance(item, Proposal) and not item.origin else item for item in answer or ()
    ]


def _failure(session: Session, name: str, error: KnowledgeError) -> Skip:
    session.console.warn(describe(name, error))
    return Skip(reason="plugin failed", detail=str(error), source=name)


def _cited_on_the_default_branch(
    session: Session, found: list[Proposal | Skip], revision: str
) -> list[Proposal | Skip]:
    """Cites lines that a branch only inherited at its merge base, so that they apply on the default branch too."""
    repo, tips = session.repo, main_branch(session)[1].values()
    base = merge_base(repo.git, revision, tips)
    if not base or base == revision:
        return found
    (changed,) = differences(repo.git, [(base, revision)])

    def inherited(item: Evidence) -> Evidence:
        is_same = item.type == "lines" and item.commit == revision and item.path not in changed
        return replace(item, commit=base) if is_same else item

    return [
        replace(item, evidence=tuple(map(inherited, item.evidence))) if isinstance(item, Proposal) else item
        for item in found
    ]


def _without_our_own(found: Iterable[Proposal | Skip], own_paths: tuple[str, ...]) -> Iterator[Proposal | Skip]:
    """Drops what was read from our own files, or from a line that we put in another, such as a pointer to one."""
    for item in found:
        if isinstance(item, Proposal) and item.evidence and item.evidence[0].path:
            text = f"{item.passage} {item.statement}"
            pointer = any(f" {path}" in text for path in own_paths if path.endswith("/"))
            if item.evidence[0].path.startswith(own_paths) or is_ours(text) or pointer:
                continue
        yield item
