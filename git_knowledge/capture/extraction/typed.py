"""Finds the work that words typed now belong to. They apply where it does, and are published only when it is."""

from __future__ import annotations

from collections.abc import Collection

from git_knowledge.git import branches
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import Tie


def tie_here(session: Session) -> Tie:
    """Ties words to HEAD or, on a branch with no commit of its own yet, to that branch and its base."""
    branch, head = session.repo.branch(), session.head
    if not branch or not head:
        return Tie(head)
    return Tie(None, head, branch) if _has_no_commit(session, branch, head) else Tie(head, None, branch)


def tie_for_edit(session: Session, commits: Collection[str]) -> Tie:
    """Ties an edit to this branch if the capture came from another. Otherwise it holds wherever the capture does."""
    repo, branch = session.repo, session.repo.branch()
    if not branch or not session.head or branch == main_branch(session)[0]:
        return Tie()
    own = {f"refs/heads/{branch}", *(f"refs/remotes/{remote}/{branch}" for remote in repo.remotes())}
    others = set(branches.containing(repo.git, sorted(repo.present(commits)))) - own
    # With none of its commits here, it applies because the tree holds it.
    return tie_here(session) if others or (commits and not repo.ancestors(commits, [session.head])) else Tie()


def _has_no_commit(session: Session, branch: str, head: str) -> bool:
    repo = session.repo
    default, refs = main_branch(session)
    if branch == default:
        return False
    if repo.ancestors([head], refs.values()):
        return True
    # It was just made, from another branch and not from a remote's copy of itself.
    is_new = len(branches.positions(repo.git, branch)) == 1 and not repo.refs(f"refs/remotes/*/{branch}")
    return is_new and len(branches.containing(repo.git, [head])) > 1
