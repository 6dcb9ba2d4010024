"""Commits without their diffs: parents, messages, branch tips and the reflog."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import NamedTuple

from git_knowledge.git.process import Git, decode, encode
from git_knowledge.git.repository import Repository

_FIELDS = ("%H", "%P", "%T", "%ae %at", "%ct", "%B")


class Node(NamedTuple):
    id: str
    parents: tuple[str, ...]
    tree: str
    #: The author's address and time, which amend, rebase and cherry-pick all keep.
    authorship: str
    committed: int
    message: str

    @property
    def parent(self) -> str | None:
        return self.parents[0] if self.parents else None

    @property
    def subject(self) -> str:
        return self.message.lstrip().partition("\n")[0].strip()


class Move(NamedTuple):
    """An entry of a reflog."""

    old: str
    new: str
    reason: str


def walk(repo: Repository, revisions: Iterable[str], *options: str) -> list[Node]:
    """The commits that `git rev-list` gives for these revisions, in its order."""
    form = "".join(f"{field}%x00" for field in _FIELDS)
    listed = encode("".join(f"{revision}\n" for revision in revisions))
    output = repo.git.run("rev-list", "--no-commit-header", f"--format={form}", *options, "--stdin", stdin=listed)
    records = zip(*[iter(decode(output).split("\0"))] * len(_FIELDS), strict=False)
    return [
        Node(commit.strip(), tuple(parents.split()), tree, authorship, int(committed or 0), message)
        for commit, parents, tree, authorship, committed, message in records
    ]


def reverts_in(repo: Repository, revisions: Iterable[str], *options: str) -> list[Node]:
    """The commits whose messages may say that they revert another."""
    return walk(repo, revisions, *options, "-F", "--grep=This reverts commit", "--grep=Reverts ")


def nodes(repo: Repository, commits: Iterable[str]) -> dict[str, Node]:
    """Reads just these commits, which must be present."""
    wanted = list(commits)
    return {node.id: node for node in walk(repo, wanted, "--no-walk")} if wanted else {}


def namesakes(repo: Repository, commit: str) -> list[str]:
    """Commits on other branches with this one's author, time and subject."""
    node = nodes(repo, [commit])[commit]
    since = f"--since=@{node.authorship.rpartition(' ')[2]} +0000"
    others = walk(repo, [f"^{commit}"], "--branches", "--remotes", "--tags", since)
    return [other.id for other in others if (other.authorship, other.subject) == (node.authorship, node.subject)]


def parents_of(repo: Repository, commit: str) -> list[str]:
    """Reads a commit's parents from the object itself, which starts no process."""
    found = repo.read(commit)
    headers = decode(found.content.partition(b"\n\n")[0]).split("\n") if found else []
    return [line.removeprefix("parent ") for line in headers if line.startswith("parent ")]


def merge_base(git: Git, commit: str, others: Collection[str]) -> str | None:
    """Where a commit left the others: its newest ancestor that one of them has."""
    return git.attempt("merge-base", commit, *others) if others else None


def common_ancestor(git: Git, commits: Collection[str]) -> str | None:
    """The newest commit that all of them have."""
    return git.attempt("merge-base", "--octopus", *sorted(commits))


def unreferenced(repo: Repository, commits: Collection[str]) -> set[str]:
    """Those of the commits that no ref has: amended, left on a deleted branch, or made on a detached HEAD."""
    present = repo.present(commits)
    listed = encode("".join(f"{commit}\n" for commit in present))
    ours = ("--exclude=refs/knowledge*", "--exclude=refs/notes/*", "--exclude=refs/replace/*")
    beyond = repo.git.lines("rev-list", "--stdin", "--not", *ours, "--glob=refs/*", stdin=listed) if present else []
    return set(commits).difference(present.difference(beyond))


def note_on(git: Git, ref: str, commit: str) -> str:
    return git.attempt("notes", "--ref", ref, "show", commit) or ""


def commits_of(repo: Repository, objects: Iterable[str]) -> set[str]:
    """The commits that these ids name or tag. Whatever else they name is left out."""
    found = (repo.read(f"{name}^{{commit}}") for name in set(objects))
    return {commit.id for commit in found if commit}


def branch_trees(repo: Repository) -> dict[str, tuple[str, str]]:
    """The commit and tree of each local branch."""
    lines = repo.git.lines("for-each-ref", "--format=%(refname:lstrip=2) %(objectname) %(tree)", "refs/heads/")
    return {name: (commit, tree) for name, commit, tree in (line.split(" ") for line in lines)}


def reflog(repo: Repository, ref: str, limit: int) -> list[Move]:
    """The latest moves of a ref, newest first."""
    options = ("--walk-reflogs", "--no-color", "--no-notes", "--format=%H %gs", f"--max-count={limit + 1}")
    entries = [line.partition(" ") for line in (repo.git.attempt("log", *options, ref, "--") or "").split("\n")]
    return [Move(old, new, reason) for (new, _, reason), (old, _, _) in pairwise(entries)]
