"""One repository: where it is, its refs, its configuration and its files at any commit."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.process import FRUGAL, OFFLINE, UNHOOKED, Git, GitError, configured, decode, encode
from git_knowledge.git.reader import RawObject, Reader, read_answer
from git_knowledge.text.plain import is_inside

# Git holds a ref's lock for milliseconds. One this old was left by a killed process.
_STALE_LOCK_SECONDS = 3
# Asking a running process for this many objects, one at a time, costs less than starting another.
_FEW_OBJECTS = 20
# While refs are remembered, one process lists all those of a kind: ours, or the branches. Tags can be very many.
_KINDS_OF_REF = (
    ("refs/knowledge/", "refs/knowledge-remotes/", "refs/knowledge-seen/", "refs/notes/"),
    ("refs/heads/", "refs/remotes/"),
)


class Urls(NamedTuple):
    fetch: str
    push: list[str]


class Repository:
    """The repository that `folder` is in. Git runs at its top, so every path is relative to that."""

    def __init__(self, folder: str = ".") -> None:
        questions = (
            *("--path-format=absolute", "--git-dir", "--git-common-dir", "--git-path", "objects"),
            *("--show-object-format", "--is-shallow-repository", "--is-inside-work-tree", "--show-prefix"),
        )
        if not os.path.isdir(folder):
            raise KnowledgeError(f"{folder} is not a folder")
        try:
            answers = Git(folder).text("rev-parse", *questions).split("\n")
        except GitError as error:
            raise KnowledgeError(error.cause, "run this inside a git repository, or name one with `git -C`") from None
        self.git_dir, self.common_dir, self.objects_dir, self.object_format, shallow, inside, self.prefix = answers
        self.shallow = shallow == "true"
        top = os.path.normpath(os.path.join(os.path.realpath(folder), "../" * self.prefix.count("/")))
        #: The top of the working tree, or None in a bare repository.
        self.root = top if inside == "true" else None
        # Inherited from a hook, these may be relative to a folder that we are about to leave.
        inherited = {"GIT_DIR": self.git_dir, "GIT_WORK_TREE": self.root or ""} if "GIT_DIR" in os.environ else {}
        self.git = Git(self.root or self.git_dir, {name: value for name, value in inherited.items() if value})
        self._reader = Reader(self.git)

    def close(self) -> None:
        self._reader.close()

    def working_tree(self) -> str:
        if self.root is None:
            raise KnowledgeError("this repository has no working tree", "run this in a clone that has one")
        return self.root

    def from_top(self, path: str) -> str:
        """A path as the user typed it, made relative to the top. It starts with ".." if it leaves the repository."""
        if os.path.isabs(path) and self.root:
            folder, name = os.path.split(path)
            path = os.path.relpath(os.path.join(os.path.realpath(folder), name), self.root)
        else:
            path = os.path.normpath(os.path.join(self.prefix, path))
        return "" if path == "." else path.replace(os.sep, "/")

    @cached_property
    def config(self) -> dict[str, list[str]]:
        """Every value of every git setting, in order. Sections and names are in lower case."""
        values: dict[str, list[str]] = {}
        for entry in self.git.fields("config", "--list", "-z"):
            key, has_value, value = entry.partition("\n")
            values.setdefault(key, []).append(value if has_value else "true")
        return values

    @cached_property
    def partial(self) -> bool:
        """Whether reading an object that this clone lacks would fetch it."""
        return any(key.endswith((".promisor", ".partialclone")) for key in self.config)

    def set_config(self, *args: str) -> None:
        """Runs `git config` to change something."""
        self.git.run("config", *args)
        self.forget_config()

    def forget_config(self) -> None:
        for name in ("config", "urls"):
            vars(self).pop(name, None)

    def config_in(self, scope: str, key: str) -> list[str]:
        """A setting's values in one file alone, such as "--local"."""
        return (self.git.attempt("config", scope, "-z", "--get-all", key) or "").split("\0")[:-1]

    def unset_config(self, scope: str, key: str, value: str | None = None) -> None:
        """Removes a setting from one file, or just one of its values, if it is there."""
        values = self.config_in(scope, key)
        if value is None and values:
            self.set_config(scope, "--unset-all", key)
        elif value is not None and value in values:
            self.set_config(scope, "--fixed-value", "--unset-all", key, value)

    def variable(self, name: str) -> str | None:
        """What git makes of its settings and the environment, as for GIT_EDITOR."""
        return self.git.attempt("var", name)

    def remotes(self) -> list[str]:
        return [key[7:-4] for key in self.config if key.startswith("remote.") and key.endswith(".url")]

    @cached_property
    def urls(self) -> dict[str, Urls]:
        """Where each remote fetches from and pushes to, after `insteadOf` and `pushInsteadOf`."""
        urls: dict[str, Urls] = {}
        for line in self.git.lines("remote", "--verbose"):
            name, _, rest = line.partition("\t")
            if rest.endswith(" (push)") and name in urls:
                urls[name].push.append(rest.removesuffix(" (push)"))
            elif " (fetch)" in rest:
                urls[name] = Urls(rest.rpartition(" (fetch)")[0], [])
        return urls

    def expanded_url(self, url: str) -> str:
        return self.git.attempt("ls-remote", "--get-url", "--", url) or url

    def hooks_folder(self) -> str:
        return self.git.text("rev-parse", "--path-format=absolute", "--git-path", "hooks")

    @cached_property
    def identity(self) -> str:
        """The user as `Name <address>`. Where git has no identity, the login name stands in."""
        if ident := self.variable("GIT_AUTHOR_IDENT"):
            return ident.rsplit(" ", 2)[0]
        return f"{os.environ.get('USER') or os.environ.get('USERNAME') or 'unknown'} <>"

    @property
    def stopped_at(self) -> str | None:
        """The name of the commit that an unfinished rebase or merge is bringing in."""
        return {"rebase": "REBASE_HEAD", "merge": "MERGE_HEAD"}.get(self.unfinished or "")

    @property
    def unfinished(self) -> str | None:
        """The git command whose changes are in the working tree, and not yet committed."""
        signs = {"rebase-merge": "rebase", "rebase-apply": "rebase", "MERGE_HEAD": "merge", "REVERT_HEAD": "revert"}
        signs |= {"CHERRY_PICK_HEAD": "cherry-pick", "SQUASH_MSG": "squash"}
        return next((name for sign, name in signs.items() if os.path.exists(os.path.join(self.git_dir, sign))), None)

    def last_fetch(self) -> int:
        """When this worktree last fetched, in nanoseconds, or 0."""
        with suppress(OSError):
            return os.stat(os.path.join(self.git_dir, "FETCH_HEAD")).st_mtime_ns
        return 0

    def branch(self) -> str | None:
        return self.git.attempt("symbolic-ref", "--quiet", "--short", "HEAD")

    def resolve(self, revision: str) -> str | None:
        """The full id of a commit, or None."""
        if self._reader.running and re.fullmatch(r"HEAD|ORIG_HEAD|[0-9a-f]{7,64}\^?", revision):
            found = self.read(f"{revision}^{{commit}}")
            return found.id if found else None
        return self.git.attempt("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def commit(self, revision: str) -> str:
        """The full id of a commit that must exist."""
        if found := self.resolve(revision):
            return found
        if revision == "HEAD":
            raise KnowledgeError("this branch has no commits yet", "make a commit first")
        raise KnowledgeError(f"unknown revision: {revision}", "`git branch --all` lists the branches")

    def present(self, commits: Collection[str]) -> set[str]:
        """Those of the full ids that name a commit in this clone."""
        if not commits:
            return set()
        if self._reader.running and len(commits) <= _FEW_OBJECTS and not self.partial:
            return {found.id for found in map(self.read, commits) if found and found.type == "commit"}
        try:
            answers = self.git.run("cat-file", "--batch-check", stdin=_as_input(commits), env=OFFLINE)
        except GitError:
            # Some versions of git stop at the first object that they are not allowed to fetch.
            return set(commits) & set(self.git.lines("rev-list", "--all", "--reflog"))
        return {line.split()[0] for line in decode(answers).splitlines() if line.split()[1] == "commit"}

    def ancestors(self, commits: Collection[str], tips: Collection[str]) -> set[str]:
        """Those of the full ids that one of `tips` contains."""
        present = self.present(commits) if tips else set()
        if not present:
            return present
        beyond = self.git.lines("rev-list", "--stdin", stdin=_as_input([*present, *(f"^{tip}" for tip in tips)]))
        return present.difference(beyond)

    @contextmanager
    def remembering_refs(self) -> Iterator[None]:
        """Asks git each question about refs only once, until we move one or take the store's lock.

        It is for short work, since what another process does meanwhile goes unseen. Symbolic refs are read only once.
        """
        self.git.answers = {}
        try:
            yield
        finally:
            self.git.answers = None

    def forget_refs(self) -> None:
        self.git.forget_answers()

    def refs(self, *patterns: str) -> dict[str, str]:
        """The refs that have one of these names, lie below one, or match it as a glob."""
        for kind in _KINDS_OF_REF if self.git.answers is not None and patterns else ():
            if all(pattern.startswith(kind) and set(pattern).isdisjoint("*?[") for pattern in patterns):
                below = tuple(f"{pattern.removesuffix('/')}/" for pattern in patterns)
                listed = self._list_refs(kind)
                return {ref: tip for ref, tip in listed.items() if ref in patterns or ref.startswith(below)}
        return self._list_refs(patterns)

    def _list_refs(self, patterns: Sequence[str]) -> dict[str, str]:
        lines = self.git.lines("for-each-ref", "--format=%(refname) %(objectname)", *patterns)
        return {name: target for name, _, target in (line.partition(" ") for line in lines)}

    def move_refs(self, moves: Mapping[str, tuple[str | None, str]], reason: str) -> None:
        """Moves our own refs from their old to their new values, all or none. The caller holds the store's lock."""
        absent = "0" * (64 if self.object_format == "sha256" else 40)
        script = encode("".join(f"update {ref} {new} {old or absent}\n" for ref, (old, new) in moves.items()))
        wait = _STALE_LOCK_SECONDS * 1000
        settings = configured(
            f"core.filesRefLockTimeout={wait}", f"reftable.lockTimeout={wait}", "core.fsync=reference"
        )
        command = (*settings, "update-ref", "-m", reason, "--stdin")
        self._clear_stale_locks(moves)
        try:
            self.git.run(*command, stdin=script, env=UNHOOKED)
        except GitError:
            if not self._clear_stale_locks(moves):
                raise
            self.git.run(*command, stdin=script, env=UNHOOKED)

    def delete_refs(self, *patterns: str) -> None:
        if patterns and (refs := self.refs(*patterns)):
            self.git.run("update-ref", "--stdin", stdin=_as_input(f"delete {ref}" for ref in refs))

    def expire_reflogs(self, *patterns: str) -> None:
        for ref in self.refs(*patterns):
            self.git.attempt("reflog", "expire", "--expire=now", "--expire-unreachable=now", ref)

    def ever_had(self, commit: str, globs: Sequence[str]) -> bool:
        """Whether the commit or an ancestor has a file that one of the globs matches."""
        listed = _as_input([commit, "--", *globs])
        return bool(self.git.run("--no-literal-pathspecs", "rev-list", "-1", "--full-history", "--stdin", stdin=listed))

    def _clear_stale_locks(self, refs: Iterable[str]) -> bool:
        cleared = False
        for lock in (os.path.join(self.common_dir, f"{ref}.lock") for ref in refs):
            with suppress(FileNotFoundError):
                if time.time() - os.path.getmtime(lock) > _STALE_LOCK_SECONDS - 1:
                    os.remove(lock)
                    cleared = True
        return cleared

    def read(self, name: str) -> RawObject | None:
        """An object by any name that git knows, such as `HEAD:README.md`, through one long-lived process."""
        if "\n" in name or name.endswith("\r"):
            # The batch protocol is one name a line.
            found = self.git.attempt("rev-parse", "--quiet", "--verify", "--end-of-options", name)
            return self.read(found) if found else None
        return self._reader.read(name)

    def blob(self, name: str) -> bytes | None:
        found = self.read(name)
        return found.content if found and found.type == "blob" else None

    def blobs(self, ids: Sequence[str]) -> Iterator[bytes | None]:
        """Many blobs, streamed in the order given."""
        with self.git.stream(*FRUGAL, "cat-file", "--batch", "--buffer", stdin=_as_input(ids)) as output:
            for _ in ids:
                found = read_answer(output.readline(), output)
                yield found.content if found else None

    def tracked(self, globs: Sequence[str]) -> list[str]:
        """The files in the index that match, where `*` also crosses folders."""
        return self.git.fields("--no-literal-pathspecs", "ls-files", "-z", "--", *globs) if self.root else []

    def ignored(self, paths: Sequence[str]) -> set[str]:
        if self.root is None:
            return set()
        # Git will not look beyond a symlink, or outside the repository.
        real = {path: self.from_top(os.path.join(self.root, path)) + "/" * path.endswith("/") for path in paths}
        asked = "".join(f"./{name}\0" for name in real.values() if is_inside(name))
        try:
            found = set(self.git.fields("check-ignore", "--stdin", "-z", stdin=encode(asked)))
        except GitError as error:
            if error.status != 1:
                raise
            found = set()
        return {path for path, name in real.items() if f"./{name}" in found}


def _as_input(names: Iterable[str]) -> bytes:
    return encode("".join(f"{name}\n" for name in names))
