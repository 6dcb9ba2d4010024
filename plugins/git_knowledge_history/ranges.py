"""Proposes captures from a range of commits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from math import inf

from git_knowledge.api import Commit, Project, Proposal, Skip, Source, in_parallel
from git_knowledge_history.candidates import HOPELESS, Scorer
from git_knowledge_history.instructed import Instructed
from git_knowledge_history.offers import offers_of
from git_knowledge_history.ranker import THRESHOLD, Ranker
from git_knowledge_history.removed_later import Survivors
from git_knowledge_history.repeats import merged
from git_knowledge_history.templates import without_templates

_LOW_THRESHOLD = 0.25
# Fewer are read sooner by one process, which compiles its patterns only once.
_MANY_COMMITS = 200


def propose_from_range(project: Project, source: Source, ranker: Ranker) -> Iterator[Proposal | Skip]:
    survivors = Survivors(project, source.revision or "HEAD")
    instructed = Instructed(project, source.revision or "HEAD")
    threshold = THRESHOLD if source.threshold is None else source.threshold
    scorer = Scorer(ranker.alone, -inf if threshold < _LOW_THRESHOLD else HOPELESS)
    read = partial(
        offers_of,
        ranker=ranker,
        scorer=scorer,
        threshold=threshold,
        explain=source.explain,
        own_paths=project.own_paths,
    )
    pays = len(source.commits) >= _MANY_COMMITS
    skips: list[Skip] = []
    with in_parallel(read, project.commits(source.commits), pays=pays, size=_size) as offers:
        for offer in offers:
            survivors.add(offer)
            skips += offer.skips
            # The answers are kept. Asked for now, they are worked out while the workers read on.
            for proposal, _ in offer.proposals if pays else ():
                instructed.place_of(proposal.statement)
    yield from skips

    surviving = list(survivors.results())
    results = [
        *_news(instructed, without_templates([each for each in surviving if isinstance(each, Proposal)])),
        *(each for each in surviving if isinstance(each, Skip)),
    ]
    yield from (each for each in results if source.explain or isinstance(each, Proposal))


def _news(instructed: Instructed, found: Iterable[Proposal | Skip]) -> Iterator[Proposal | Skip]:
    """Each point once, and none that agents are told already."""
    found = list(found)
    yield from (each for each in found if isinstance(each, Skip))
    if proposals := [each for each in found if isinstance(each, Proposal)]:
        yield from instructed.sift(merged(proposals))


def _size(commit: Commit) -> int:
    return len(commit.message) + sum(len(change.raw) for change in commit.changes)
