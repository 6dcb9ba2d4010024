"""Reads objects one at a time, through one long-lived process."""

from __future__ import annotations

import subprocess
from typing import IO, NamedTuple

from git_knowledge.git.process import FRUGAL, Git, decode, encode


class RawObject(NamedTuple):
    id: str
    type: str
    content: bytes


class Reader:
    """Starts `git cat-file` when first asked, and again if that has ended. `options` are git's own."""

    def __init__(self, git: Git, *options: str) -> None:
        self._git, self._options = git, options
        self._process: subprocess.Popen[bytes] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """A copy for another process starts a reader of its own."""
        return Reader, (self._git, *self._options)

    @property
    def running(self) -> bool:
        return self._process is not None

    def close(self) -> None:
        if self._process:
            self._process.communicate()
            self._process = None

    def read(self, name: str) -> RawObject | None:
        """The name must fit on one line."""
        if self._process is None or self._process.poll() is not None:
            self._process = self._git.start(
                *self._options, *FRUGAL, "cat-file", "--batch", stdin=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        assert self._process.stdin is not None and self._process.stdout is not None
        self._process.stdin.write(encode(name) + b"\n")
        self._process.stdin.flush()
        header = self._process.stdout.readline()
        answer = read_answer(header, self._process.stdout)
        if answer is None and not header.endswith((b" missing\n", b" ambiguous\n", b" submodule\n")):
            # Git gave up, as it does on a damaged object, or in a partial clone that may not fetch.
            self.close()
        return answer


def read_answer(header: bytes, output: IO[bytes]) -> RawObject | None:
    """The object that follows a line of `git cat-file --batch`. None if git lacks it, or gave up halfway through."""
    words = decode(header).split()
    if len(words) != 3 or not words[2].isdigit():
        return None
    content = output.read(int(words[2]))
    return RawObject(words[0], words[1], content) if output.read(1) else None
