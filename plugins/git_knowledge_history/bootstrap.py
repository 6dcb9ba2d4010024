"""Chooses the best of what is still true at one revision, and first what would be lost: messages and repeats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from math import inf

from git_knowledge.api import Commit, Project, Proposal, Skip, Source, TreeEntry, in_parallel, is_off_limits, title_for
from git_knowledge_history.bootstrap_weights import (
    reach_of_message,
    reach_of_repeat,
    reach_of_revert,
    reach_of_statement,
)
from git_knowledge_history.bots import is_by_bot
from git_knowledge_history.candidates import ScoredPassage, Scorer
from git_knowledge_history.features import Features
from git_knowledge_history.files import file_type
from git_knowledge_history.instructed import Instructed
from git_knowledge_history.marks import Mark, message_marks, revert_lesson
from git_knowledge_history.passages import ProsePassage, message_passages
from git_knowledge_history.proposals import Origin, explanation_of, from_candidate, from_mark
from git_knowledge_history.ranker import Ranker, probability
from git_knowledge_history.repeats import find_repeats, with_places
from git_knowledge_history.shortlist import Entry, Shortlist, varied
from git_knowledge_history.standing import Standing
from git_knowledge_history.weighing import FileToWeigh, reached_odds, weigh_files
from git_knowledge_history.wording import core_of, plain_subject

_DEFAULT_LIMIT = 50
#: The gate drops some, so it is offered this many times the limit.
_SPARES = 2
_MOST_COMMITS = 20_000
_MOST_PASSAGES = 8_000
_THRESHOLD = 0.5
_LEAST_ODDS = -0.5
# Marks lead the list. They are still ranked, since a project whose agents write them has hundreds.
_MARK_ODDS, _SHARE_OF_ODDS = 8.0, 0.3
#: With these log odds, a message or a repeat comes before all text that stands in one place, and scores above it.
_WORTH_KEEPING, _FIRST_SCORE = 1.6, 0.75
#: These are enough until half of the usual list is filled.
_WORTH_A_LOOK = 0.2
#: Few messages gain more than this from their adjustments, which take long to work out.
_USUAL_GAIN = 1.0
_TEMPLATE_COPIES = 3
_LARGEST_FILE = 1024 * 1024
# Fewer are weighed sooner by one process.
_MANY_FILES = 200


class Bootstrap:
    def __init__(self, project: Project, source: Source, ranker: Ranker) -> None:
        self._project, self._source, self._ranker = project, source, ranker
        self._scorer = Scorer(ranker.alone, _LEAST_ODDS)
        self._scales_for_marks = Scorer(ranker.alone, -inf)
        self._revision = source.revision or "HEAD"
        self._threshold = _THRESHOLD if source.threshold is None else source.threshold
        self._wanted = _SPARES * (source.limit or _DEFAULT_LIMIT)
        self._in_messages = Shortlist(max(5 * self._wanted, 500))
        self._in_files = Shortlist(max(10 * self._wanted, _MOST_PASSAGES))
        self._instructed = Instructed(project, self._revision)
        files = project.tree(self._revision, source.paths)
        self._files = {
            file.path: file
            for file in files
            if not is_off_limits(file.path) and file.path not in self._instructed.files
        }
        self._standing = Standing(project, self._revision, self._files)
        self._changes: Counter[str] = Counter()
        self._later_subjects: set[str] = set()
        #: With `--since`, each changed file as it was before that date, as `REVISION:PATH`, or "" if it is newer.
        self._earlier_versions: dict[str, str] = {}

    def propose(self) -> Iterator[Proposal | Skip]:
        self._read_history()
        yield from self._read_files()
        from_messages = self._standing_messages()
        for entry, score in islice(self._ranked([*from_messages, *self._with_repeats()]), self._wanted):
            entry.candidate.score = score
            if score >= self._threshold:
                origin = Origin(self._revision)
                proposal = from_messages.get(entry) or _proposal(entry, origin)
                proposal = with_places(proposal, (origin.in_file(each.passage) for each in entry.repeats))
                explanation = proposal.explanation or explanation_of(entry.candidate, self._ranker)
                yield replace(proposal, score=score, explanation=explanation)

    def _ranked(self, entries: list[Entry]) -> Iterator[tuple[Entry, float]]:
        """Each with its score: first what would be lost, if it is worth keeping, and then the rest."""
        chosen: list[Entry] = []
        first = [each for each in entries if each.commit or each.mark or each.repeats]
        for entry, odds in varied(first, chosen, self._is_usable, _WORTH_A_LOOK):
            if odds < _WORTH_KEEPING and len(chosen) > _DEFAULT_LIMIT // 2:
                chosen.pop()
                break
            # Halved, because the best of a large repository would otherwise all round to the highest score.
            yield entry, round(_FIRST_SCORE + (1 - _FIRST_SCORE) * (2 * probability(odds / 2) - 1), 3)
        taken = {id(entry) for entry in chosen}
        for entry, odds in varied((each for each in entries if id(each) not in taken), chosen, self._is_usable, -inf):
            yield entry, round(0.5 + (2 * _FIRST_SCORE - 1) * (probability(odds / 2) - 0.5), 3)

    def _is_usable(self, entry: Entry) -> bool:
        """Whether agents are not told it already, and a title can be made. If not, it is too tangled to be the best."""
        if entry.mark:
            return True
        texts = dict.fromkeys(each.selection.text for each in (entry.candidate, *entry.repeats))
        told = [bool(self._instructed.place_of(text)) for text in texts]
        is_told = told[0] or 2 * sum(told) >= len(told)
        return not is_told and title_for(core_of(entry.candidate), fallback="?") != "?"

    def _read_history(self) -> None:
        # Git keeps a second core busy here, so workers would gain nothing.
        ids = self._project.revisions(self._revision, since=self._source.since)[-_MOST_COMMITS:]
        for commit in self._project.commits(ids[::-1], patches=False):
            changes = [(change, file) for change in commit.changes if (file := self._standing.file_now(change.path))]
            self._standing.follow(commit)
            self._changes.update(file.path for _, file in changes)
            for change, file in changes if self._source.since else ():
                before = f"{commit.parents[0]}:{change.old_path}" if commit.parents and change.old_path else ""
                self._earlier_versions[file.path] = before
            if changes and not is_by_bot(commit):
                self._read_message(commit)
            self._later_subjects.add(plain_subject(commit.subject))

    def _read_message(self, commit: Commit) -> None:
        marks, message = message_marks(commit.message)
        for mark in marks:
            self._add_mark(mark, None, commit.id)
        if lesson := revert_lesson(commit, message):
            self._add_revert(lesson, commit)
            return
        for passage in message_passages(message):
            for candidate in self._scorer.weigh(passage, {}):
                if not candidate.dropped and candidate.log_odds + _USUAL_GAIN > self._in_messages.least():
                    self._in_messages.add(_odds(candidate, reach_of_message(candidate, commit)), candidate, commit.id)

    def _read_files(self) -> Iterator[Skip]:
        files = [file for path, file in self._files.items() if not self._source.since or self._changes[path]]
        files = [each for each in files if file_type(each.path) and not each.path.startswith(self._project.own_paths)]
        skips = [Skip(reason="too large", source=each.path) for each in files if each.size > _LARGEST_FILE]
        files = [each for each in files if each.size <= _LARGEST_FILE]
        with in_parallel(
            partial(weigh_files, self._scorer),
            self._to_weigh(files),
            pays=len(files) >= _MANY_FILES,
            size=lambda file: len(file.content or b"") + len(file.earlier),
        ) as weighed:
            for found in weighed:
                if isinstance(found, Skip):
                    skips.append(found)
                elif isinstance(found, ScoredPassage):
                    self._in_files.add(reached_odds(found), found)
                else:
                    self._add_mark(*found, "")
        yield from skips

    def _to_weigh(self, files: list[TreeEntry]) -> Iterator[FileToWeigh]:
        project = self._project
        contents = project.console.progress(project.blobs([each.blob for each in files]), "Reading files", len(files))
        for file, content in zip(files, contents, strict=True):
            name = self._earlier_versions.get(file.path)
            earlier = (project.blob(name) if name else None) or b""
            yield FileToWeigh(file.path, content, earlier, self._changes[file.path], self._in_files.least())

    def _add_mark(self, mark: Mark, passage: ProsePassage | None, commit_id: str) -> None:
        candidate = self._scales_for_marks.weigh(passage or _said(mark.statement), {})[0]
        odds = _MARK_ODDS + _SHARE_OF_ODDS * max(candidate.log_odds, -2.0)
        (self._in_messages if commit_id else self._in_files).add(odds, candidate, commit_id, mark)

    def _add_revert(self, lesson: Mark, commit: Commit) -> None:
        """Adds a revert by the merit of its reason, unless what it undid came back."""
        undone = lesson.statement[1:].partition('" was reverted')[0]
        candidate = self._scales_for_marks.weigh(_said(lesson.reason), {})[0]
        came_back = {plain_subject(each) for each in (undone, f'Reapply "{undone}"', f'Revert "{commit.subject}"')}
        if not candidate.dropped and came_back.isdisjoint(self._later_subjects):
            self._in_messages.add(_odds(candidate, reach_of_revert(candidate)), candidate, commit.id, lesson)

    def _with_repeats(self) -> list[Entry]:
        """The files' entries, with one in place of all that make the same point."""
        best = self._in_files.best()
        entries = {entry.candidate: entry for entry in best if not entry.mark}
        for repeat in find_repeats(list(entries)):
            first, *others = repeat.members
            if repeat.support:
                first.selection = repeat.from_its_point()
                odds = _odds(first, first.reach | reach_of_repeat(repeat))
                entries[first] = replace(entries[first], odds=odds, repeats=others)
            for other in others:
                del entries[other]
        return [*(entry for entry in best if entry.mark), *entries.values()]

    def _standing_messages(self) -> dict[Entry, Proposal]:
        """The proposals of the best messages that still hold. Only these commits' patches are read."""
        best = [each for each in self._in_messages.best() if each.odds > _LEAST_ODDS or self._threshold < _THRESHOLD]
        copies = Counter(entry.candidate.passage.text for entry in best)
        by_commit: dict[str, list[Entry]] = {}
        for entry in best:
            is_template = not entry.mark and copies[entry.candidate.passage.text] >= _TEMPLATE_COPIES
            if not is_template and (entry.commit in by_commit or len(by_commit) < max(2 * self._wanted, 300)):
                by_commit.setdefault(entry.commit, []).append(entry)
        standing = {}
        for commit in self._project.commits(list(by_commit)):
            origin = Origin(commit.id, commit)
            for entry in by_commit[commit.id]:
                proposal = self._standing.cited_now(_proposal(entry, origin))
                if proposal and entry.mark:
                    standing[entry] = proposal
                elif proposal and not self._standing.names_what_is_gone(entry.candidate.selection.text, commit):
                    odds = _odds(entry.candidate, entry.candidate.reach | reach_of_statement(proposal, commit))
                    standing[replace(entry, odds=odds)] = proposal
            if len({entry.commit for entry in standing}) >= max(self._wanted, _SPARES * _DEFAULT_LIMIT):
                break
        return standing


def _said(text: str) -> ProsePassage:
    return ProsePassage(text=text, style="message", role="message")


def _odds(candidate: ScoredPassage, adjustments: Features) -> float:
    """The candidate's log odds after the adjustments, which it keeps for `--explain`."""
    candidate.reach = adjustments
    return reached_odds(candidate)


def _proposal(entry: Entry, origin: Origin) -> Proposal:
    if entry.mark:
        return from_mark(entry.mark, origin, None if entry.commit else entry.candidate.passage)
    return from_candidate(entry.candidate, origin)
