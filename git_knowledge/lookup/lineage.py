"""Follows lines back through history, to the commits that say why they are there."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from git_knowledge.git.blame import Message, Origin, blame, commits_changing, messages
from git_knowledge.git.diffs import parents_since
from git_knowledge.git.repository import Repository
from git_knowledge.lookup.edits import Edits
from git_knowledge.lookup.places import as_spans, lines_at
from git_knowledge.text.prose.reasons import states_reason

MOST_COMMITS = 10
# These bound the time: further runs of blame, the commits compared in each, and the search for merges.
_MOST_STEPS, _MOST_COMPARED, _ENOUGH, _MOST_WALKED = 3, 3, 3, 20_000
# Looking for moves costs more with each line, and a longer branch's merge is about more than these lines.
_MOST_LINES_MOVED, _LONGEST_BRANCH = 500, 20
# Git knows a short line to have moved only by its neighbours.
_AROUND = 3


class Source(NamedTuple):
    """A commit that gives a reason."""

    commit: str
    message: Message
    #: "lines" if it last changed them; "earlier" if it wrote them before a move, a revert or a change with no reason;
    #: "merge" if it merged their branch; "file" if a partial clone can only tell that it changed their file.
    via: str
    #: Those that it bears on, of the lines that were asked about.
    lines: set[int]


class _Step(NamedTuple):
    commit: str
    path: str
    #: For each line there, the lines that were asked about and come from it.
    lines: Mapping[int, set[int]]
    via: str


class Lineage:
    def __init__(self, repo: Repository, head: str, ignored: Collection[str]) -> None:
        self._repo, self._head = repo, head
        self._ignored = repo.present(ignored) if ignored else set()
        # The oldest commits of a shallow clone seem to have written every older line.
        self._cut_off = _shallow_commits(repo)
        self._messages: dict[str, Message] = {}
        self._speaks = cache(lambda commit: states_reason(self._messages[commit].text))
        self._found: dict[str, Source] = {}
        self._silent: dict[str, set[int]] = {}
        #: Whether this clone had every version that was needed.
        self.complete = True

    def sources(self, path: str, lines: Collection[int], *, whole: bool) -> list[Source]:
        """The commits that give a reason for some lines at HEAD, those that account for most of them first."""
        steps = deque([_Step(self._head, path, {line: {line} for line in lines}, "lines")])
        for _ in range(1 + _MOST_STEPS):
            if steps and len(self._found) < _ENOUGH:
                steps += self._take(steps.popleft())
        explained = set().union(*(item.lines for item in self._found.values()))
        silent = [commit for commit, own in self._silent.items() if not own <= explained]
        if silent and len(self._found) < _ENOUGH:
            merges = _merges(self._repo, self._head, silent)
            self._read(merges.values())
            for commit, merge in merges.items():
                self._keep(merge, "merge", self._silent[commit])
        if not self.complete and not self._found:
            commits = commits_changing(self._repo.git, self._head, path, 3 * MOST_COMMITS)
            self._read(commits)
            for commit in commits:
                self._keep(commit, "file", set())
        found = sorted(self._found.values(), key=lambda item: (-len(item.lines), -item.message.committed))
        return (found if whole else sorted(found, key=lambda item: item.via != "lines"))[:MOST_COMMITS]

    def _take(self, step: _Step) -> list[_Step]:
        """Hears the commits that wrote a step's lines, and returns the steps that lead further back."""
        written = self._blame(step, copies=0)
        self._read([origin.commit for origin in written])
        further = []
        for place, origin in enumerate(sorted(written, key=lambda origin: -len(written[origin]))):
            if origin.commit in self._cut_off or len(self._found) >= MOST_COMMITS:
                continue
            lines = written[origin]
            asked = set().union(*lines.values())
            before, is_layout = self._before(origin, lines) if place < _MOST_COMPARED else (None, False)
            speaks = not is_layout and self._keep(origin.commit, step.via, asked)
            if not speaks and not is_layout and origin.commit not in self._ignored:
                self._silent.setdefault(origin.commit, set()).update(asked)
            if place < _MOST_COMPARED:
                further.append((origin, before if not speaks or self._reverted(origin.commit) else None, speaks))
        steps = []
        for origin, before, speaks in further if len(self._found) < _ENOUGH else ():
            # A commit that moved the lines is heard as well as their author, since a move can be the very point.
            moves = self._moves(origin, written[origin], copies=1 if speaks or origin.previous else 2)
            steps += [*moves, *filter(None, [before])]
        return steps

    def _blame(self, step: _Step, *, copies: int) -> dict[Origin, dict[int, set[int]]]:
        """A step's lines by the commit and file that they come from, and numbered as there."""
        around = range(-_AROUND, _AROUND + 1) if copies else [0]
        spans = as_spans(max(line + offset, 1) for line in step.lines for offset in around)
        ignored = () if copies else self._ignored
        origins, complete = blame(self._repo.git, step.commit, step.path, spans, ignored, copies=copies)
        self.complete &= complete
        written: dict[Origin, dict[int, set[int]]] = {}
        for origin in origins:
            key = origin._replace(line=0, final=0, size=0)
            for offset in range(origin.size):
                if asked := step.lines.get(origin.final + offset):
                    written.setdefault(key, {}).setdefault(origin.line + offset, set()).update(asked)
        return written

    def _moves(self, origin: Origin, lines: Mapping[int, set[int]], *, copies: int) -> list[_Step]:
        """Where a commit moved or copied some of its lines from."""
        if len(lines) > _MOST_LINES_MOVED:
            return []
        found = self._blame(_Step(origin.commit, origin.path, lines, ""), copies=copies)
        return [
            _Step(old.commit, old.path, own, "earlier") for old, own in found.items() if old.commit != origin.commit
        ]

    def _before(self, origin: Origin, lines: Mapping[int, set[int]]) -> tuple[_Step | None, bool]:
        """Where the lines stood before a commit, or the one that it reverts, and whether it only laid them out."""
        if not origin.previous:
            return None, False
        (parent, path), reverted = origin.previous, self._reverted(origin.commit)
        if reverted and self._repo.present([reverted]):
            parent = f"{reverted}^"
        edits = Edits(lines_at(self._repo, parent, path), lines_at(self._repo, origin.commit, origin.path))
        earlier: dict[int, set[int]] = {}
        for line, asked in lines.items():
            for old in edits.earlier(line):
                earlier.setdefault(old, set()).update(asked)
        return _Step(parent, path, earlier, "earlier") if earlier else None, not reverted and edits.is_layout(lines)

    def _reverted(self, commit: str) -> str | None:
        match = re.search(r"This reverts commit ([0-9a-f]{40,64})", self._messages[commit].text)
        return match[1] if match else None

    def _read(self, commits: Collection[str]) -> None:
        self._messages.update(messages(self._repo.git, set(commits) - self._messages.keys()))

    def _keep(self, commit: str, via: str, lines: set[int]) -> bool:
        if commit in self._ignored or commit in self._cut_off or not self._speaks(commit):
            return False
        self._found.setdefault(commit, Source(commit, self._messages[commit], via, set())).lines.update(lines)
        return True


def _shallow_commits(repo: Repository) -> set[str]:
    if not repo.shallow:
        return set()
    with open(os.path.join(repo.common_dir, "shallow"), encoding="ascii") as listed:
        return set(listed.read().split())


def _merges(repo: Repository, head: str, commits: Collection[str]) -> dict[str, str]:
    """The merge that brought each of these commits into the main line, if it came on a short branch."""
    parents = parents_since(repo.git, head, commits, _MOST_WALKED)
    mainline, commit = [], head
    while commit in parents:
        mainline.append(commit)
        commit = next(iter(parents[commit]), "")
    seen, found = set(mainline), {}
    for merge in reversed(mainline):
        branch = _unseen(parents, parents[merge][1:], seen)
        if len(branch) <= _LONGEST_BRANCH:
            found.update({commit: merge for commit in branch if commit in commits})
    return found


def _unseen(parents: Mapping[str, Sequence[str]], tips: Sequence[str], seen: set[str]) -> list[str]:
    """The ancestors of the tips that are not in `seen`, to which they are added."""
    found, waiting = [], list(tips)
    while waiting:
        if (commit := waiting.pop()) in parents and commit not in seen:
            seen.add(commit)
            found.append(commit)
            waiting += parents[commit]
    return found
