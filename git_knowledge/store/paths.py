"""Where our files are in the git directory. docs/storage.md lists them."""

from __future__ import annotations

import os

from git_knowledge.git.repository import Repository

INDEX_FILE = "index.sqlite"
#: A folder in each worktree's own.
DOCUMENT_CACHES = "documents"


def clone_path(repo: Repository, *names: str) -> str:
    """A file or folder of ours that all the clone's worktrees share."""
    return worktree_path(repo.common_dir, *names)


def worktree_path(git_dir: str, *names: str) -> str:
    """A file or folder of ours that belongs to one worktree."""
    return os.path.join(git_dir, "knowledge", *names)


def commit_map(repo: Repository) -> str:
    """Where `git filter-repo` lists each old commit beside its new one."""
    return os.path.join(repo.common_dir, "filter-repo", "commit-map")
