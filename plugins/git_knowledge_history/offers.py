"""Works out what each commit offers by itself. No commit needs another, so several processes can share a range."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial

from git_knowledge.api import Commit, Proposal, Skip, is_variant
from git_knowledge_history.bots import is_by_bot
from git_knowledge_history.candidates import LOW_SCORE, ScoredPassage, Scorer, likeness
from git_knowledge_history.cues import words_of
from git_knowledge_history.features import topic_words
from git_knowledge_history.marks import reverted_commits
from git_knowledge_history.passages import ProsePassage
from git_knowledge_history.proposals import Origin, explanation_of, from_candidate, from_mark, skip_of
from git_knowledge_history.ranker import Ranker
from git_knowledge_history.reading import MOVED, CommitFindings, read_commit
from git_knowledge_history.rerank import SERIOUS, rerank

_SAME_AS_MARK = 0.4

#: A passage, its chosen sentences, and what makes its proposal, which is seldom wanted.
Copy = tuple[ProsePassage, list[str], Callable[[], Proposal]]


@dataclass(slots=True)
class Offer:
    """What one commit proposes, and what it did that bears on the proposals of earlier ones."""

    commit: str
    subject: str
    reverted: list[str]
    #: Each file that was there before and that it changed, by its path before and after.
    changed: list[tuple[str, str]]
    #: Each with its source's sentences.
    proposals: list[tuple[Proposal, list[str]]] = field(default_factory=list)
    #: The text that it moved or reworded.
    copies: list[Copy] = field(default_factory=list)
    skips: list[Skip] = field(default_factory=list)


def offers_of(
    commits: Iterable[Commit],
    *,
    ranker: Ranker,
    scorer: Scorer,
    threshold: float,
    explain: bool,
    own_paths: tuple[str, ...],
) -> Iterator[Offer]:
    for commit in commits:
        changed = [(change.old_path, change.path) for change in commit.changes if change.old_path]
        offer = Offer(commit.id, commit.subject, reverted_commits(commit.message), changed)
        if not is_by_bot(commit):
            reading, origin = read_commit(commit, scorer, own_paths), Origin(commit.id, commit)
            offer.proposals += _proposals(reading, origin, ranker, threshold, explain)
            offer.copies += _copies(reading, Origin(commit.id))
            offer.skips += reading.skips
            if explain:
                offer.skips += (skip_of(each, origin, ranker) for each in reading.candidates if each.dropped)
        elif explain:
            offer.skips.append(Skip(reason="bot commit", statement=commit.subject, source=commit.id[:12]))
        yield offer


def _proposals(
    reading: CommitFindings, origin: Origin, ranker: Ranker, threshold: float, explain: bool
) -> Iterator[tuple[Proposal, list[str]]]:
    """One commit's proposals, each with its source's sentences. The other candidates are marked as dropped."""
    for mark, passage in reading.marks:
        _drop_repeats(mark.statement, reading.candidates)
        yield from_mark(mark, origin, passage), [mark.quote]
    if reading.revert and (lesson := from_mark(reading.revert, origin)).score >= threshold:
        _drop_repeats(lesson.statement, reading.candidates)
        yield lesson, []
    for candidate in rerank(reading.candidates, ranker.in_commit):
        if candidate.score < threshold:
            candidate.dropped = LOW_SCORE
        else:
            explanation = explanation_of(candidate, ranker) if explain else ""
            yield from_candidate(candidate, origin, explanation, ranker), candidate.selection.texts


def _copies(reading: CommitFindings, origin: Origin) -> Iterator[Copy]:
    for mark, passage in reading.moved_marks:
        yield passage, [mark.quote], partial(from_mark, mark, origin, passage)
    for candidate in reading.candidates:
        if candidate.dropped == MOVED and candidate.log_odds > SERIOUS:
            yield candidate.passage, candidate.selection.texts, partial(from_candidate, candidate, origin)


def _drop_repeats(statement: str, candidates: list[ScoredPassage]) -> None:
    topic = topic_words(words_of(statement))
    for candidate in candidates:
        is_alike = not candidate.dropped and likeness(topic, candidate.topic) >= _SAME_AS_MARK
        if is_alike and not is_variant(statement, candidate.selection.text):
            candidate.dropped = "repeated point"
