"""What a cycle is called, and what its commits changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from git_knowledge.api import Cycle, Project, decode_text, is_ours, slug

#: How the subject of a commit made by `compound run --commit` starts.
SUBJECT = "knowledge: compound extraction from"


@dataclass
class Changes:
    #: For each changed path, the last commit that changed it and the blob that this left.
    last: dict[str, tuple[str, str | None]] = field(default_factory=dict)
    #: Where each renamed file was at first.
    old_paths: dict[str, str] = field(default_factory=dict)
    added: set[str] = field(default_factory=set)
    #: The parent of the first commit.
    base: str | None = None
    subjects: list[str] = field(default_factory=list)


def cycle_slug(name: str) -> str:
    return slug(name, 100) or "cycle"


def changes_of(project: Project, commits: Sequence[str]) -> Changes:
    changes = Changes()
    for commit in project.commits(commits, patches=False):
        if not changes.subjects:
            changes.base = next(iter(commit.parents), None)
        changes.subjects.append(commit.subject)
        for change in commit.changes:
            changes.last[change.path] = (commit.id, change.blob)
            if change.old_path is None:
                changes.added.add(change.path)
            elif change.old_path != change.path:
                changes.old_paths[change.path] = changes.old_paths.get(change.old_path, change.old_path)
    return changes


def cycle_changes(project: Project, cycle: Cycle) -> Changes:
    return changes_of(project, project.revisions(cycle.commit, *([f"^{cycle.base}"] if cycle.base else [])))


def is_bookkeeping(project: Project, changes: Changes, wiki: str) -> bool:
    """Whether the commits only wrote knowledge down. If they had an entry too, each entry would call for another."""
    if all(subject.startswith(SUBJECT) for subject in changes.subjects):
        return True
    others = [path for path in changes.last if not path.startswith(project.own_paths)]
    if not all(path.endswith(".md") for path in others):
        return False
    return wiki in changes.last or all(_gained_only_our_lines(project, changes, path) for path in others)


def _gained_only_our_lines(project: Project, changes: Changes, path: str) -> bool:
    """Whether a file that people share with us, such as CLAUDE.md, differs in nothing of theirs."""

    def theirs(commit: str) -> list[str]:
        lines = decode_text(project.blob(f"{commit}:{path}") or b"").splitlines()
        return [line for line in lines if line and not is_ours(line)]

    return changes.base is not None and theirs(changes.base) == theirs(changes.last[path][0])
