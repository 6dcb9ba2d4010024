"""Which files differ between commits. Nothing here goes to the network, even in a partial clone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from git_knowledge.git.process import OFFLINE, Git, GitError, decode, encode

_RAW = ("diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--ignore-submodules=all")
# Git matches each entry against each path, so beyond this many it is quicker to list everything.
_MOST_PATHS = 100


class Difference(NamedTuple):
    """A file's blob before and after, or None where there is no regular file."""

    before: str | None
    after: str | None


class Summary(NamedTuple):
    subject: str
    #: The files in which the commit differs from its first parent.
    paths: set[str]


def _fields(git: Git, *args: str, stdin: str = "") -> list[str]:
    return decode(git.run(*args, stdin=encode(stdin), env=OFFLINE)).split("\0")[:-1]


def _only(paths: Collection[str]) -> tuple[str, ...]:
    return ("--", *paths) if len(paths) <= _MOST_PATHS else ("--",)


def blobs_at(git: Git, commit: str, paths: Collection[str]) -> dict[str, str]:
    """The blob of each of these paths that is a regular file in the commit, and perhaps of others."""
    entries = (
        line.partition("\t")
        for line in _fields(git, "--literal-pathspecs", "ls-tree", "-r", "-z", commit, *_only(paths))
    )
    return {path: description.split()[2] for description, _, path in entries if description.startswith("100")}


def differences(git: Git, pairs: Sequence[tuple[str, str]]) -> list[dict[str, Difference]]:
    """For each pair of an older and a newer commit, the files that differ. An older one of "" is the empty tree."""
    script = "".join(f"{new} {old}".strip() + "\n" for old, new in pairs)
    fields = iter(_fields(git, *_RAW, "--no-renames", "--stdin", "--always", "--root", stdin=script))
    found: list[dict[str, Difference]] = []
    for field in fields:
        if not field.startswith(":"):
            found.append({})
            continue
        old_mode, new_mode, before, after, _ = field.split()
        was_file, is_file = old_mode.startswith(":100"), new_mode.startswith("100")
        found[-1][next(fields)] = Difference(before if was_file else None, after if is_file else None)
    return found


def summaries(git: Git, commits: Collection[str], paths: Collection[str]) -> dict[str, Summary]:
    """What each commit is called, and which of these paths, and perhaps of others, it changed."""
    if not commits:
        return {}
    options = ("--no-renames", "--stdin", "--always", "--root", "--diff-merges=first-parent", "--format=%H %s")
    script = "".join(f"{commit}\n" for commit in commits)
    fields = iter(_fields(git, "--literal-pathspecs", *_RAW, *options, *_only(paths), stdin=script))
    found: dict[str, Summary] = {}
    commit = ""
    for field in fields:
        if field.lstrip("\n").startswith(":"):
            found[commit].paths.add(next(fields))
        else:
            commit, _, subject = field.partition(" ")
            found[commit] = Summary(subject, set())
    return found


def renames(git: Git, old: str, new: str, paths: Collection[str] = ()) -> dict[str, str]:
    """The new path of each file that git takes to have been renamed, among these paths and perhaps others."""
    fields = _fields(git, "--literal-pathspecs", *_RAW, "-M", "-l2000", "--diff-filter=R", old, new, *_only(paths))
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def staged_renames(git: Git) -> dict[str, str]:
    """The old path of each file that is renamed in the index, by its new one."""
    fields = _fields(git, "diff-index", "--cached", "-z", "--raw", "-M", "--diff-filter=R", "HEAD", "--")
    return dict(zip(fields[2::3], fields[1::3], strict=True))


def parents_since(git: Git, revision: str, since: Collection[str], limit: int) -> dict[str, list[str]]:
    """The parents of the revision's commits, back to the oldest of `since` or, with none, as far as the limit."""
    by_age = git.lines("rev-list", "--no-walk", "--stdin", stdin=encode("\n".join([*since, ""]))) if since else []
    stop = ["--not", f"{by_age[-1]}^@"] if by_age else []
    lines = git.lines("rev-list", "--parents", f"--max-count={limit}", revision, *stop, "--")
    return {commit: parents for commit, *parents in map(str.split, lines)}


def commits_apart(git: Git, old: str, new: str) -> tuple[list[str], list[str]]:
    """The commits that only `old` contains, and those that only `new` does."""
    lines = git.lines("rev-list", "--left-right", f"{old}...{new}", "--")
    return [line[1:] for line in lines if line[0] == "<"], [line[1:] for line in lines if line[0] == ">"]


def files_holding(git: Git, commit: str, text: str) -> list[str]:
    """The files of a commit in which a text of one line occurs."""
    options = ("--no-color", "--no-recurse-submodules", "--no-textconv", "-l", "-z", "-I", "-F")
    try:
        return [name.partition(":")[2] for name in _fields(git, "grep", *options, "-e", text, commit, "--")]
    except GitError as error:
        if error.status != 1:
            raise
        return []


def is_fetched(git: Git, name: str) -> bool:
    """Whether a partial clone has an object without asking its remote."""
    try:
        git.run("cat-file", "-e", name, env=OFFLINE)
    except GitError:
        return False
    return True


def unmerged_paths(git: Git) -> list[str]:
    return list(dict.fromkeys(line.partition("\t")[2] for line in _fields(git, "ls-files", "--unmerged", "-z")))


def uncommitted_paths(git: Git, *, new: bool = True) -> list[str]:
    """The files that are edited, staged or `new`. A folder that is wholly new stands for its files."""
    untracked = f"--untracked-files={'normal' if new else 'no'}"
    options = ("--porcelain", "-z", "--no-renames", untracked, "--ignore-submodules=all")
    return [entry[3:].rstrip("/") for entry in _fields(git, "status", *options)]
