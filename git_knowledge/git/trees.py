"""What a commit's tree holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from git_knowledge.git.process import Git, encode
from git_knowledge.git.repository import Repository
from git_knowledge.text.plain import is_inside

_MOST_PROBED = 30


@dataclass(frozen=True, kw_only=True, slots=True)
class TreeEntry:
    """A regular file in a commit."""

    path: str
    blob: str
    size: int


def regular_files(repo: Repository, commit: str, paths: Sequence[str] = ()) -> list[TreeEntry]:
    """Lists a commit's regular files, or those of them in `paths`."""
    # Plugins look for their folders in every merged branch, mostly in vain. Finding that out starts no process.
    if 0 < len(paths) <= _MOST_PROBED and all(map(is_inside, paths)) and not _has_any(repo, commit, paths):
        return []
    entries = []
    for line in repo.git.fields(
        "--literal-pathspecs", "ls-tree", "-r", "-z", "--long", commit, "--", *filter(None, paths)
    ):
        description, _, path = line.partition("\t")
        mode, _, blob, size = description.split()
        if mode.startswith("100") and size.isdigit():
            entries.append(TreeEntry(path=path, blob=blob, size=int(size)))
    return entries


def _has_any(repo: Repository, commit: str, paths: Sequence[str]) -> bool:
    # Each entry of a tree holds its name between a space and a zero byte, so one read rules out most paths.
    top = repo.read(f"{commit}^{{tree}}")
    names = b" .\0" + (top.content if top else b"")
    return any(encode(f" {path.partition('/')[0]}\0") in names and repo.read(f"{commit}:{path}") for path in paths)


def every_node(git: Git, commit: str) -> dict[str, tuple[str, str]]:
    """The mode and the id of each file, link, submodule and folder, by path."""
    lines = (line.partition("\t") for line in git.fields("ls-tree", "-r", "-t", "-z", commit))
    return {path: (description[:6], description.rpartition(" ")[2]) for description, _, path in lines}


class TreeLister:
    """Lists one commit after another, each by its difference from the last. A hook reads every merged branch's tree."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._commit: str | None = None
        self._nodes: dict[str, tuple[str, str]] = {}

    def every_node(self, commit: str) -> dict[str, tuple[str, str]]:
        """The caller must not change what is returned."""
        if commit != self._commit:
            self._nodes = self._changed(self._commit, commit) if self._commit else every_node(self._git, commit)
            self._commit = commit
        return self._nodes

    def _changed(self, old: str, new: str) -> dict[str, tuple[str, str]]:
        options = ("-r", "-t", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
        fields = self._git.fields("diff-tree", *options, old, new, "--")
        changes = [(path, line.split()) for line, path in zip(fields[::2], fields[1::2], strict=True)]
        nodes = dict(self._nodes)
        # A file and a folder that swap places are listed once each, in either order.
        for path, _ in changes:
            nodes.pop(path, None)
        nodes.update((path, (mode, target)) for path, (_, mode, _, target, status) in changes if status != "D")
        return nodes
