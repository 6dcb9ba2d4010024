"""Looks at and moves branches that are not checked out."""

from __future__ import annotations

from git_knowledge.git.process import Git


def is_valid(git: Git, name: str) -> bool:
    return not name.startswith("-") and git.attempt("check-ref-format", f"refs/heads/{name}") is not None


def is_checked_out(git: Git, name: str) -> bool:
    """In any worktree."""
    return f"branch refs/heads/{name}" in git.lines("worktree", "list", "--porcelain")


def has_commit_without(git: Git, name: str, text: str, since: str) -> bool:
    """Whether the branch has a commit that `since` lacks, and whose message does not hold the text."""
    options = ("-1", "--invert-grep", "--fixed-strings", f"--grep={text}")
    return bool(git.text("rev-list", *options, f"refs/heads/{name}", f"^{since}"))


def was_merged_lately(git: Git, subject: str, days: int) -> bool:
    """Whether a recent commit of HEAD has this in its message."""
    return bool(git.text("rev-list", "-1", f"--since={days}.days.ago", "--fixed-strings", f"--grep={subject}", "HEAD"))


def tip_subjects(git: Git, prefix: str) -> list[str]:
    return git.lines("for-each-ref", "--format=%(subject)", prefix)


def move(git: Git, name: str, old: str | None, new: str, reason: str) -> None:
    """Fails unless the branch is at `old` or, for None, does not exist."""
    git.run("update-ref", "-m", reason, f"refs/heads/{name}", new, old or "")
