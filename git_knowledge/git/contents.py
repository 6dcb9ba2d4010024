"""Looks for lines in the working tree and in history, and commits named files."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from git_knowledge.git.process import FRUGAL, Git, decode


def lines_holding(git: Git, text: str, paths: Sequence[str]) -> str:
    """The lines with this text in those files and folders of the working tree, tracked or not."""
    search = ("grep", "--no-color", "-h", "--untracked", "--fixed-strings", "-e", text)
    return git.attempt(*search, "--", *(f":(top,literal){path}" for path in paths)) or ""


def lines_ever_added(git: Git, revision: str, paths: Sequence[str]) -> Iterator[str]:
    """Each line that some commit of the revision added to those files and folders."""
    commits = git.run("--literal-pathspecs", "rev-list", "--full-history", "--no-merges", revision, "--", *paths)
    options = ("--stdin", "--root", "-r", "-p", "-U0", "--text", "--no-renames", "--no-commit-id")
    with git.stream("--literal-pathspecs", "diff-tree", *options, "--", *paths, stdin=commits) as patch:
        yield from (decode(line[1:]) for line in patch if line.startswith(b"+"))


def files_added(git: Git, commits: Sequence[str]) -> Iterator[str]:
    """The paths that these commits add. One with odd characters comes quoted."""
    options = ("--stdin", "--root", "-r", "--name-only", "--no-renames", "--no-commit-id", "--diff-filter=A")
    with git.stream("diff-tree", *options, stdin="".join(f"{commit}\n" for commit in commits).encode()) as paths:
        yield from (decode(line[:-1]) for line in paths)


def files_in(git: Git, commit: str) -> Iterator[str]:
    """The same for a commit with no parent. A diff would hold all its paths in memory."""
    with git.stream(*FRUGAL, "ls-tree", "-r", "--name-only", commit) as paths:
        yield from (decode(line[:-1]) for line in paths)


def last_change(git: Git, revision: str, *paths: str) -> str:
    """The newest commit that changed any of these files."""
    return git.text("--literal-pathspecs", "rev-list", "-1", revision, "--", *paths)


def commit_only(git: Git, paths: Sequence[str], message: str) -> None:
    """Commits just these paths. Whatever else is staged stays as it is."""
    git.run("--literal-pathspecs", "add", "--intent-to-add", "--", *paths)
    git.run("--literal-pathspecs", "commit", "--only", "--message", message, "--", *paths)
