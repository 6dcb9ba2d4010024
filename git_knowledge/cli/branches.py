"""Tells the user when what they do on a branch will also hold on the default branch."""

from __future__ import annotations

from collections.abc import Collection

from git_knowledge.merges.mainline import main_branch
from git_knowledge.session import Session


def shared_with(session: Session, commits: Collection[str]) -> str | None:
    """The default branch, if another one is checked out and the default has one of these commits."""
    name, refs = main_branch(session)
    is_elsewhere = session.repo.branch() not in (name, None)
    return name if is_elsewhere and session.repo.ancestors(commits, refs.values()) else None
