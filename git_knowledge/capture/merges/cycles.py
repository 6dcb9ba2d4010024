"""Finds what merges brought in, and extracts each as one cycle, once."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from git_knowledge.capture.extraction.extract import gather
from git_knowledge.capture.extraction.staging import Batch, stage
from git_knowledge.capture.merges.allowance import COMMITS_PER_HOOK, room_left
from git_knowledge.capture.merges.bookmark import already_read, set_bookmark
from git_knowledge.capture.merges.mainline import Mainline
from git_knowledge.capture.merges.naming import Origin, name_of, origin_of
from git_knowledge.errors import KnowledgeError
from git_knowledge.git.graph import nodes, parents_of, walk
from git_knowledge.git.ranges import commits_from, list_commits
from git_knowledge.model.contracts import Cycle, Outcome, Proposal, Skip, Source
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.session import Session
from git_knowledge.store.local import BRANCH_NAMES


class Progress(NamedTuple):
    outcome: Outcome
    #: How many cycles were extracted, and how many still wait.
    done: int
    left: int


def cycles_of(session: Session, revision: str | None) -> list[Cycle]:
    """Lists the cycles that a commit, a merged branch or a range brought in, oldest first. None is the last merge."""
    repo, mainline = session.repo, Mainline(session)
    if revision is None:
        return mainline.last_merge(repo.commit("HEAD"))
    start, is_range, end = revision.partition("..")
    if is_range:
        return mainline.between([repo.commit(end or "HEAD"), f"^{repo.commit(start or 'HEAD')}"])
    return mainline.at(_landing(session, revision))


def _landing(session: Session, revision: str) -> str:
    """The commit itself or, for the tip of a merged branch, the merge that took it in."""
    repo = session.repo
    commit = repo.commit(revision)
    for tip in filter(None, (session.head, *main_branch(session)[1].values())):
        if repo.ancestors([commit], [tip]):
            later = walk(repo, [tip, f"^{commit}"], "--first-parent")
            if any(node.parent == commit for node in later):
                return commit
            return next((node.id for node in later if commit in node.parents), commit)
    raise KnowledgeError(f"{revision} has not been merged here", "if it was squashed or rebased, name the new commit")


def cycle_source(session: Session, cycle: Cycle) -> Source:
    commits = [cycle.commit]
    if parents_of(session.repo, cycle.commit) != [cycle.base]:
        commits = list_commits(session.repo, [cycle.commit, *([f"^{cycle.base}"] if cycle.base else [])], merges=False)
    return Source(kind="cycle", commits=tuple(commits), revision=cycle.commit, cycle=cycle)


def recorded_cycles(session: Session) -> list[Cycle]:
    """The cycles in HEAD that anybody has extracted, oldest first."""
    recorded = Mainline(session).recorded
    inside = session.repo.ancestors(recorded, [session.head] if session.head else [])
    if len(inside) < 2:
        return [recorded[commit] for commit in inside]
    # Dates cannot order commits made in the same second, so ask the graph.
    oldest = min(node.committed for node in nodes(session.repo, inside).values())
    return [recorded[commit] for commit in commits_from(session.repo, "HEAD", oldest) if commit in inside]


def extract_merged(session: Session, revision: str | None, template: Source) -> Outcome:
    """Extracts a revision's cycles. With none, the default branch's unread ones, or else the last merge."""
    mainline = Mainline(session)
    if revision is None and session.repo.branch() == mainline.default:
        progress = extract_unread(session, template)
        if progress.done:
            return progress.outcome
    cycles = cycles_of(session, revision)
    # A teammate's hook may have read a cycle first, but only its commits: no hook asks a forge for the review.
    sources = [
        Source(kind="reviews", revision=cycle.commit, cycle=cycle)
        if cycle.commit in mainline.recorded
        else cycle_source(session, cycle)
        for cycle in cycles
    ]
    outcome = _extract_all(session, sources, template)
    if done := [cycle for cycle in cycles if cycle.commit in mainline.recorded]:
        outcome.skipped.append(_done_before(done))
    return outcome


def extract_unread(
    session: Session, template: Source, most: int | None = None, squashed: Mapping[str, str] | None = None
) -> Progress:
    """Extracts the cycles between the bookmark and HEAD that nobody has read, the oldest `most` of them."""
    read = already_read(session.repo)
    if read is None or session.head is None:
        return Progress(Outcome(), 0, 0)
    mainline = Mainline(session, squashed)
    waiting = [cycle for cycle in mainline.between([session.head, *read]) if cycle.commit not in mainline.recorded]
    now = _affordable(session, waiting, most) if most is not None else [cycle_source(session, item) for item in waiting]
    outcome = _extract_all(session, now, template, in_hook=most is not None)
    if len(now) == len(waiting) and not session.dry_run:
        set_bookmark(session.repo, session.head)
    return Progress(outcome, len(now), len(waiting) - len(now))


def _affordable(session: Session, cycles: Sequence[Cycle], most: int) -> list[Source]:
    """Picks the cycles that one hook has time for. One that is too large is skipped, so as not to block the rest."""
    sources: list[Source] = []
    allowance = COMMITS_PER_HOOK
    for cycle in cycles:
        if len(sources) >= most or not allowance:
            break
        source = cycle_source(session, cycle)
        if len(source.commits) <= allowance:
            sources.append(source)
            allowance -= len(source.commits)
    return sources


def _extract_all(session: Session, sources: Sequence[Source], template: Source, *, in_hook: bool = False) -> Outcome:
    """Extracts many cycles in one transaction. An explicit mark ends it, since the next cycle may build on that."""
    total = Outcome()
    batches: list[Batch] = []
    with session.expecting([commit for source in sources for commit in source.commits]):
        for source in session.console.progress(sources, "Reading merged branches", len(sources)):
            found = gather(session, _tuned(source, template))
            limit = room_left(session, source.commits) if in_hook else template.limit
            batches.append(Batch(found, limit, source.cycle and _as_recorded(session, source.cycle), unasked=in_hook))
            if source is sources[-1] or any(isinstance(item, Proposal) and item.score >= 1 for item in found):
                _add(total, stage(session, *batches, command="extract"))
                batches = []
    return total


def _as_recorded(session: Session, cycle: Cycle) -> Cycle:
    """Names a cycle for the record. A clone with no remote keeps branch names local, since it may get one later."""
    if session.repo.remotes():
        return cycle
    node = nodes(session.repo, [cycle.commit])[cycle.commit]
    name = name_of(node, Origin())
    if any(origin_of(node)) or cycle.name == name:
        return cycle
    with session.store.local.writing():
        session.store.local.note(BRANCH_NAMES, {name: cycle.name})
    return replace(cycle, name=name)


def _tuned(source: Source, template: Source) -> Source:
    return replace(template, kind=source.kind, commits=source.commits, revision=source.revision, cycle=source.cycle)


def _add(total: Outcome, outcome: Outcome) -> None:
    total.added.extend(outcome.added)
    total.updated.extend(outcome.updated)
    total.skipped.extend(outcome.skipped)
    total.remarks.update(outcome.remarks)


def _done_before(cycles: Sequence[Cycle]) -> Skip:
    base, last = cycles[0].base, cycles[-1]
    name = last.name + (f" and {len(cycles) - 1:,} more" if cycles[1:] else "")
    commits = f"{base[:10]}..{last.commit[:10]}" if base else last.commit[:10]
    detail = f"{name}; `git knowledge extract {commits}` reads the commits again"
    return Skip(reason="already extracted", detail=detail, source=last.commit)
