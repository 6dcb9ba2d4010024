"""The commits that led to a revision, and what each of them changed."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache

from git_knowledge.git import diffs
from git_knowledge.git.repository import Repository

# Moves between files are traced this far back. An older citation is found by its quote.
_MOST_COMMITS = 20_000


class Timeline:
    """A revision's first parents, oldest first, as numbered steps. A merged branch is one step.

    It reaches back to the oldest of `commits`, or as far as it can if one of them is None or missing.
    """

    def __init__(self, repo: Repository, revision: str, commits: Collection[str | None]) -> None:
        present = repo.present([commit for commit in commits if commit])
        parents = diffs.parents_since(
            repo.git, revision, present if len(present) == len(commits) else (), _MOST_COMMITS
        )
        line = [revision]
        while line[-1] in parents:
            line.append(next(iter(parents[line[-1]]), ""))
        line.reverse()
        arrivals = _arrivals(line[1:], parents)
        # A branch may have forked long before it was merged, or, like a subtree's, have a root of its own.
        start = min(arrivals.get(commit or "", 0) for commit in commits)
        #: The commit of each step.
        self.commits = line[start + 1 :]
        self._previous = line[start:-1]
        #: The step that brought each commit in.
        self.arrivals = {commit: step - start for commit, step in arrivals.items() if step >= start}
        #: What each step changed.
        self.changes = diffs.differences(repo.git, list(zip(self._previous, self.commits, strict=True)))
        self._steps: dict[str, list[int]] = {}
        for step, changed in enumerate(self.changes):
            for path in changed:
                self._steps.setdefault(path, []).append(step)
        self._renames = lru_cache(maxsize=None)(lambda *question: diffs.renames(repo.git, *question))

    def steps_changing(self, path: str) -> list[int]:
        return self._steps.get(path, [])

    def renamed(self, path: str, step: int, since: str | None = None) -> str | None:
        """What a file is called after a step, if it was renamed in it, or since a commit that the step brought in."""
        old = since or self._previous[step]
        changes = self.changes[step]
        if not old or not (since or any(change.before is None for change in changes.values())):
            return None
        # For a file that only a branch ever had, git would compare all else that came and went since that commit.
        among = (path, *changes) if path not in changes else ()
        return self._renames(old, self.commits[step], among).get(path)


def _arrivals(line: list[str], parents: dict[str, list[str]]) -> dict[str, int]:
    arrivals: dict[str, int] = {}
    for step, commit in enumerate(line):
        waiting = [commit]
        while waiting:
            if (commit := waiting.pop()) in parents and commit not in arrivals:
                arrivals[commit] = step
                waiting += parents[commit]
    return arrivals
