"""What a commit's tree holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from git_knowledge.git.process import Git


@dataclass(frozen=True, kw_only=True, slots=True)
class TreeEntry:
    """A regular file in a commit."""

    path: str
    blob: str
    size: int


def regular_files(git: Git, commit: str, paths: Sequence[str] = ()) -> list[TreeEntry]:
    """All of them, or those in `paths`."""
    entries = []
    for line in git.fields("--literal-pathspecs", "ls-tree", "-r", "-z", "--long", commit, "--", *filter(None, paths)):
        description, _, path = line.partition("\t")
        mode, _, blob, size = description.split()
        if mode.startswith("100") and size.isdigit():
            entries.append(TreeEntry(path=path, blob=blob, size=int(size)))
    return entries


def every_node(git: Git, commit: str) -> dict[str, tuple[str, str]]:
    """The mode and the id of each file, link, submodule and folder, by path."""
    lines = (line.partition("\t") for line in git.fields("ls-tree", "-r", "-t", "-z", commit))
    return {path: (description[:6], description.split()[2]) for description, _, path in lines}
