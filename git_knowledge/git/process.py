"""Runs the git executable."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, NamedTuple

from git_knowledge.errors import KnowledgeError


def configured(*settings: str) -> tuple[str, ...]:
    """The options that give one command these settings."""
    return tuple(word for setting in settings for word in ("-c", setting))


# These settings change the output that we parse even under plumbing commands. Use no others for output that is
# parsed: porcelain also obeys the user's colour and diff settings.
_OPTIONS = configured("core.quotepath=false", "log.showSignature=false", "i18n.logOutputEncoding=UTF-8")
#: For patches, in which plumbing still obeys these. Git calls a file above the threshold binary, and never loads it.
#: Patch ids are stored, so a change here is a change of the stored format.
PLAIN_PATCHES = configured("diff.suppressBlankEmpty=false", "core.attributesFile=/dev/null", "core.bigFileThreshold=8m")
#: For long-running readers. By default git maps whole packs and caches 96 MB, more than all our own work takes.
FRUGAL = configured("core.packedGitWindowSize=1m", "core.packedGitLimit=24m", "core.deltaBaseCacheLimit=64m")
#: In a partial clone, asking about a commit that was squashed away would otherwise go to the network.
OFFLINE = {"GIT_NO_LAZY_FETCH": "1"}
#: For moving our tracking refs. Our hooks would take that for the user's fetch, and wait for a lock that we hold.
UNHOOKED = {"GIT_KNOWLEDGE_BUSY": "1"}
# Without optional locks, no command of ours refreshes the user's index.
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_DIFF_OPTS": "", "LANGUAGE": "en"}
# As we use them, none of these moves a ref. The answers of the first kind depend on nothing but the refs.
_ABOUT_REFS = ("for-each-ref", "symbolic-ref", "rev-parse", "rev-list", "merge-base")
_READING = (*_ABOUT_REFS, "cat-file", "diff-tree", "log", "ls-files", "ls-remote", "ls-tree", "patch-id", "var")


class GitError(KnowledgeError):
    """Raised when git exits with a failure. The cause is git's own message."""

    def __init__(self, command: str, status: int, stderr: bytes) -> None:
        self.status = status
        self.stderr = stderr.decode(errors="replace").strip()
        lines = self.stderr.splitlines() or [f"exit status {status}"]
        cause = next((line for line in lines if line.startswith(("fatal: ", "error: "))), lines[0])
        self.cause = cause.removeprefix("fatal: ").removeprefix("error: ")
        super().__init__(f"git {command}: {self.cause}")


def decode(output: bytes) -> str:
    """Decodes paths and names from git. Bytes that are not UTF-8 survive the way back through `encode`."""
    return output.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class _Outcome(NamedTuple):
    status: int
    output: bytes
    errors: bytes


class Git:
    """The git executable, run in one folder."""

    def __init__(self, folder: str, environment: Mapping[str, str] | None = None) -> None:
        self.folder = folder
        self._environment = {**os.environ, **_ENVIRONMENT, **(environment or {})}
        #: While `Repository.remembering_refs` lasts, the outcome of each question about refs, by arguments and input.
        self.answers: dict[tuple[tuple[str, ...], bytes], _Outcome] | None = None

    def forget_answers(self) -> None:
        """Keeps only where symbolic refs point, so that work which began on one branch ends on it."""
        if self.answers:
            self.answers = {asked: answer for asked, answer in self.answers.items() if asked[0][0] == "symbolic-ref"}

    def offline(self) -> Git:
        """The same, but failing where a partial clone would fetch."""
        return Git(self.folder, {**self._environment, **OFFLINE})

    def start(
        self,
        *args: str,
        stdin: int | IO[bytes] = subprocess.DEVNULL,
        stdout: int | IO[bytes] = subprocess.PIPE,
        stderr: int | IO[bytes] = subprocess.PIPE,
        env: Mapping[str, str] | None = None,
        new_session: bool = False,
    ) -> subprocess.Popen[bytes]:
        if _name(args) not in _READING:
            self.forget_answers()
        command = ["git", *_OPTIONS, *args]
        environment = {**self._environment, **env} if env else self._environment
        try:
            return subprocess.Popen(
                command,
                cwd=self.folder,
                env=environment,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=new_session,
            )
        except FileNotFoundError as error:
            raise KnowledgeError(f"cannot run git: {error}", "install git 2.39 or later and put it on PATH") from None

    def run(self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """The output of a command that must succeed."""
        answers = self.answers if self.answers is not None and _name(args) in _ABOUT_REFS and not env else {}
        if (args, stdin) not in answers:
            with self.start(*args, stdin=subprocess.PIPE, env=env) as process:
                output, errors = process.communicate(stdin)
            answers[args, stdin] = _Outcome(process.returncode, output, errors)
        status, output, errors = answers[args, stdin]
        if status:
            raise GitError(_name(args), status, errors)
        return output

    def text(self, *args: str, stdin: bytes = b"") -> str:
        return decode(self.run(*args, stdin=stdin)).removesuffix("\n")

    def lines(self, *args: str, stdin: bytes = b"") -> list[str]:
        output = self.text(*args, stdin=stdin)
        return output.split("\n") if output else []

    def fields(self, *args: str, stdin: bytes = b"") -> list[str]:
        """The output of a command that was given `-z`."""
        return decode(self.run(*args, stdin=stdin)).split("\0")[:-1]

    def attempt(self, *args: str) -> str | None:
        """The output of a command whose failure is an answer."""
        try:
            return self.text(*args)
        except GitError:
            return None

    @contextmanager
    def spooled(self, *args: str, stdin: bytes) -> Iterator[IO[bytes]]:
        """The whole output of a command, in a nameless file. Through a pipe, each small write would wake us."""
        import tempfile

        with tempfile.TemporaryFile() as output:
            with self.start(*args, stdin=subprocess.PIPE, stdout=output) as process:
                _, errors = process.communicate(stdin)
            if process.returncode:
                raise GitError(_name(args), process.returncode, errors)
            output.seek(0)
            yield output

    @contextmanager
    def stream(self, *args: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        """The output of a command as it comes. A reader that stops early ends the command."""
        import tempfile

        # Files, not pipes: nothing else is read or written while the caller reads, so a full pipe would deadlock.
        with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as errors:
            source.write(stdin)
            source.seek(0)
            with self.start(*args, stdin=source, stderr=errors) as process:
                assert process.stdout is not None
                try:
                    yield process.stdout
                    finished = not process.stdout.read(1)
                except BaseException:
                    process.kill()
                    raise
                if not finished:
                    process.kill()
            if finished and process.returncode:
                errors.seek(0)
                raise GitError(_name(args), process.returncode, errors.read())


def _name(args: Sequence[str]) -> str:
    return next((word for word in args if not word.startswith("-") and "=" not in word), "")
