"""Streams commits and their patches from one `git diff-tree` process."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import IO

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.process import FRUGAL, PLAIN_PATCHES, Git, GitError, decode
from git_knowledge.text.encoding import decode_text
from git_knowledge.text.secrets.redact import is_off_limits

_FILE_LIMIT = 512 * 1024
_COMMIT_LIMIT = 8 * 1024 * 1024
_CHUNK = 256 * 1024

# A commit's header starts like a file's, so that one search finds the end of either.
_SECTION = b"\ndiff --git "
_FORMAT = "%ndiff --git %x00%H%x00%P%x00%an%x00%ae%x00%aI%x00%B%x00"
_COMMAND = (
    *FRUGAL,
    *PLAIN_PATCHES,
    *("diff-tree", "--stdin", "--always", "--root", "-r", "--raw", "--no-abbrev", "--ignore-submodules=all"),
    *("--no-notes", f"--format={_FORMAT}"),
)
_RENAMES = ("-M", "-l1000")
_PATCHES = ("-p", "-U5", "--no-ext-diff", "--no-textconv", "--indent-heuristic")

_HUNK_HEADER = re.compile(r"@@ -\d+(?:,\d+)? \+(\d+)(?:,\d+)? @@ ?(.*)")


@dataclass(frozen=True, kw_only=True)
class Hunk:
    """A run of changed lines and the unchanged lines around them."""

    #: The number of its first line after the commit.
    start: int
    #: The line that git takes for the enclosing definition, or "".
    heading: str
    #: Each starts with "+", "-" or a space, and has no line ending.
    lines: tuple[str, ...]

    def added(self) -> list[tuple[int, str]]:
        """Returns the added lines, each with its number after the commit."""
        kept = (line for line in self.lines if line[0] != "-")
        return [(number, line[1:]) for number, line in enumerate(kept, self.start) if line[0] == "+"]


@dataclass(frozen=True, kw_only=True)
class Change:
    """What a commit did to one file."""

    path: str
    #: Where the file was before: `path` itself, another path after a rename, or None for a new file.
    old_path: str | None
    #: The id of its content afterwards, or None if it was deleted.
    blob: str | None
    #: The bytes of `patch`, without the last line ending.
    raw: bytes = b""
    #: Why the patch was not read ("binary", "too large", "off limits", "missing"), else "".
    omitted: str = ""

    @cached_property
    def patch(self) -> str:
        """The unified diff, from its first "@@" on. It is decoded when read, which may be in another process."""
        return decode_text(self.raw) + "\n" if self.raw else ""

    def hunks(self) -> Iterator[Hunk]:
        """Parses the patch into hunks."""
        # Looking for one character is many times faster than for two, or than looking at each line.
        patch = self.patch.replace("\r\n", "\n") if "\r" in self.patch else self.patch
        for text in ("\n" + patch).split("\n@@ ")[1:]:
            header, *lines = text.split("\n")
            if numbers := _HUNK_HEADER.match("@@ " + header):
                if "\\" in text and "\n\\" in text:
                    lines = [line for line in lines if not line.startswith("\\")]
                body = tuple(filter(None, lines))
                yield Hunk(start=int(numbers[1]), heading=numbers[2], lines=body)


@dataclass(frozen=True, kw_only=True)
class Commit:
    """A commit and what it changed. A merge has no changes."""

    id: str
    parents: tuple[str, ...]
    author: str
    email: str
    #: The author's date, as in 2026-03-02T10:00:00+01:00.
    date: str
    message: str
    changes: tuple[Change, ...] = ()

    @property
    def subject(self) -> str:
        """The first line of the message."""
        return self.message.lstrip().partition("\n")[0].strip()


def read_commits(git: Git, ids: Sequence[str], *, patches: bool = True) -> Generator[Commit, None, None]:
    """The commits with these full ids, in this order. Without `patches`, their changes name only paths and blobs."""
    options = (*_RENAMES, *_PATCHES) if patches else _RENAMES
    done = 0
    while done < len(ids):
        try:
            for commit in _stream(git, ids[done:], options):
                done += 1
                yield commit
        except GitError:
            # Git stops at a blob that a partial copy lacks, but the other commits can still be read.
            yield _read_alone(git, ids[done], options)
            done += 1


def _read_alone(git: Git, commit_id: str, options: Sequence[str]) -> Commit:
    try:
        [commit] = _stream(git, [commit_id], options)
    except GitError:
        [commit] = _stream(git, [commit_id], ["--no-renames"])
        return replace(commit, changes=tuple(replace(change, omitted="missing") for change in commit.changes))
    return commit


def _stream(git: Git, ids: Sequence[str], options: Sequence[str]) -> Iterator[Commit]:
    with git.stream(*_COMMAND, *options, stdin="".join(f"{commit_id}\n" for commit_id in ids).encode()) as output:
        reader = _Reader(output)
        reader.until(_SECTION)
        commit = None
        for commit_id in ids:
            commit = _read_commit(reader) if reader.at_commit() else None
            if commit is None or commit.id != commit_id or reader.ended:
                break
            yield commit
    # The last commit is whole only if git ended well, which is known once the stream is closed.
    if commit is None or commit.id != commit_id:
        raise KnowledgeError(f"{commit_id} is not the full id of a commit in this repository")
    yield commit


def _read_commit(reader: _Reader) -> Commit:
    _, commit_id, parents, author, email, date, message = (decode_text(reader.until(b"\0")[0]) for _ in range(7))
    listing, _ = reader.until(_SECTION)
    changes = []
    allowance = _COMMIT_LIMIT
    for line in listing.split(b"\n"):
        if not line.startswith(b":"):
            continue
        status, change = _parse_listed(line)
        # A file that became a symlink, or the reverse, is printed as a deletion and then an addition.
        for _ in range(2 if status == "T" else 1):
            if not reader.ended and not reader.at_commit():
                change = _with_patch(change, *reader.until(_SECTION, min(_FILE_LIMIT, allowance)))
        allowance -= len(change.raw)
        changes.append(change)
    return Commit(
        id=commit_id,
        parents=tuple(parents.split()),
        author=author,
        email=email,
        date=date.replace("Z", "+00:00"),
        message=message.replace("\r\n", "\n"),
        changes=tuple(changes),
    )


def _parse_listed(line: bytes) -> tuple[str, Change]:
    """The status letter and the change in a line of `--raw` output."""
    modes_and_ids, *names = line.split(b"\t")
    *_, blob, status = modes_and_ids.decode().split()
    path = unquote(names[-1])
    old_path = None if status == "A" else unquote(names[0])
    omitted = "off limits" if is_off_limits(path) else ""
    return status[0], Change(path=path, old_path=old_path, blob=None if status == "D" else blob, omitted=omitted)


def unquote(name: bytes) -> str:
    if name.startswith(b'"'):
        name = name[1:-1].decode("unicode_escape").encode("latin-1")
    return decode(name)


def _with_patch(change: Change, section: bytes, whole: bool) -> Change:
    if change.omitted:
        return change
    if not whole:
        return replace(change, omitted="too large")
    start = section.find(b"\n@@ ")
    if start < 0:
        return replace(change, omitted="binary") if b"\nBinary files " in section else change
    raw = section[start + 1 :].rstrip(b"\n")
    return Change(path=change.path, old_path=change.old_path, blob=change.blob, raw=raw)


class _Reader:
    """Cuts a stream at markers, holding little more than the piece that is asked for."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._descriptor = stream.fileno()
        if sys.platform == "linux":
            import fcntl

            # With a deeper pipe, git works ahead on another core while we are busy.
            with suppress(OSError):
                fcntl.fcntl(self._descriptor, fcntl.F_SETPIPE_SZ, 4 * _CHUNK)
        self._buffer = b""
        self._position = 0
        self.ended = False

    def at_commit(self) -> bool:
        """Whether the section that starts here is a commit's, not a file's."""
        if self._position == len(self._buffer):
            self._buffer, self._position = os.read(self._descriptor, _CHUNK), 0
        return self._buffer.startswith(b"\0", self._position)

    def until(self, marker: bytes, limit: int | None = None) -> tuple[bytes, bool]:
        """What comes before the marker or the end, and whether it fitted the limit. If not, it is dropped."""
        whole = True
        while (end := self._buffer.find(marker, self._position)) < 0:
            rest = self._buffer[self._position :]
            if limit is not None and len(rest) > limit:
                rest, whole = rest[-len(marker) :], False
            chunk = os.read(self._descriptor, _CHUNK)
            self._buffer, self._position = rest + chunk, 0
            if not chunk:
                end, self.ended = len(rest), True
                break
        piece = self._buffer[self._position : end]
        self._position = min(end + len(marker), len(self._buffer))
        whole = whole and (limit is None or len(piece) <= limit)
        return (piece if whole else b""), whole
