"""A read-only view of the working tree or of a commit, with any planned edits laid over it."""

from __future__ import annotations

import os
import posixpath
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.process import decode
from git_knowledge.git.repository import Repository
from git_knowledge.text.encoding import TextFile
from git_knowledge.text.plain import is_inside

if TYPE_CHECKING:
    from git_knowledge.git.trees import TreeLister
    from git_knowledge.model.contracts import Edit

LARGEST_FILE = 32_000_000
_MOST_LINKS = 20
#: The stamp of a file that could change without its stamp changing.
UNSETTLED = 0
#: How long, in nanoseconds, a file's times may stand still: where they have parts of a second, and where they do not.
_TICK, _COARSE_TICK = 50_000_000, 2_000_000_000


class Files(ABC):
    """A read-only view of files. Paths are relative to the top, with forward slashes. Symlinks are followed."""

    def __init__(self) -> None:
        #: By real path. A moved file's edit names the real path that it comes from.
        self._planned: dict[str, Edit] = {}

    def read(self, path: str) -> str | None:
        """Returns a file's text with "\\n" line endings, whatever its encoding, or None if there is no such file."""
        real = self.real_path(path)
        edit = self._planned.get(real)
        if edit and (edit.text is not None or not edit.moved_from):
            return edit.text
        content = self._content(edit.moved_from if edit and edit.moved_from else real)
        if content is None:
            return None
        file = TextFile(content)
        if file.binary:
            raise KnowledgeError(f"{path} is not a text file", "move it away, or save it as text")
        return file.text

    def exists(self, path: str) -> bool:
        """Whether there is a file or a folder at this path."""
        try:
            real = self.real_path(path)
        except KnowledgeError:
            return self.link_target(path) is not None
        if real in self._planned:
            return not self._is_removed(real)
        if any(name.startswith(f"{real}/") and not self._is_removed(name) for name in self._planned):
            return True
        return self._exists(real) and not self._is_removed(f"{real}/")

    def walk(self, folder: str) -> list[str]:
        """Lists every file below a folder, sorted."""
        real = self.real_path(folder)
        start = f"{real}/" if real else ""
        found = {*self._walk(real), *(name for name in self._planned if name.startswith(start))}
        kept = (name for name in found if not self._is_removed(name) and not name.endswith("/"))
        return sorted(kept if folder == real else (posixpath.join(folder, name.removeprefix(start)) for name in kept))

    @abstractmethod
    def link_target(self, path: str) -> str | None:
        """Returns a symlink's target, or None for anything else."""

    @abstractmethod
    def real_path(self, path: str) -> str:
        """Resolves the symlinks in a path. Raises if it leads outside the folders that may be used."""

    @abstractmethod
    def _content(self, real: str) -> bytes | None: ...

    @abstractmethod
    def _exists(self, real: str) -> bool: ...

    @abstractmethod
    def _walk(self, real: str) -> Iterator[str]: ...

    @abstractmethod
    def _mode(self, real: str) -> int | None:
        """A file's permission bits."""

    def _stamps(self, real_folders: Sequence[str]) -> dict[str, int] | None:
        """For each file below the folders, a number that changes when it does. None if this view cannot tell."""
        return None

    def _is_removed(self, real: str) -> bool:
        edit = self._planned.get(real)
        return edit is not None and edit.text is None and not edit.moved_from

    def _plan(self, edits: Iterable[Edit]) -> None:
        """Lays edits over the view: all of them, or none if one is refused."""
        from git_knowledge.model.contracts import Edit

        planned = dict(self._planned)
        for edit in edits:
            real = self.real_path(edit.path) + "/" * edit.path.endswith("/")
            source = planned[real].moved_from if real in planned and edit.text is not None else None
            if edit.moved_from:
                if self.link_target(edit.moved_from) is not None:
                    raise _refusal(edit.moved_from, "is a symlink, which cannot be moved", "move it with `git mv`")
                source = self.real_path(edit.moved_from)
                planned[source] = Edit(source, None)
            planned[real] = Edit(real, edit.text, moved_from=source, summary=edit.summary)
        self._planned = planned


class WorkingFiles(Files):
    """The working tree. An absolute path is taken if it is inside one of the `allowed` folders."""

    def __init__(self, repo: Repository, allowed: Sequence[str] = ()) -> None:
        super().__init__()
        self._root = repo.working_tree()
        self._git_dirs = [os.path.realpath(folder) for folder in (repo.git_dir, repo.common_dir)]
        self._allowed = [os.path.realpath(os.path.expanduser(folder)) for folder in allowed]

    def link_target(self, path: str) -> str | None:
        full = os.path.join(self._root, path)
        return os.readlink(full) if os.path.islink(full) else None

    def real_path(self, path: str) -> str:
        if "\0" in path:
            raise _refusal(path, "is not a valid path")
        full = os.path.realpath(os.path.join(self._root, path))
        if any(_is_below(full, folder) for folder in self._git_dirs):
            raise _refusal(path, "is inside .git")
        for folder in (self._root, *self._allowed):
            if _is_below(full, folder):
                relative = full[len(folder) :].lstrip(os.sep).replace(os.sep, "/") or "."
                if not is_inside(relative):
                    raise _refusal(path, "is inside .git")
                if folder != self._root:
                    return full.replace(os.sep, "/")
                return "" if relative == "." else relative
        hint = f"to allow it: git knowledge config writable-folders {os.path.dirname(full)}"
        raise _refusal(path, "leads outside the repository", hint)

    def _content(self, real: str) -> bytes | None:
        full = os.path.join(self._root, real)
        if not os.path.isfile(full):
            return None
        try:
            with open(full, "rb") as file:
                # Asking for that many bytes sets that much memory aside, which costs more than reading a small file.
                is_small = os.fstat(file.fileno()).st_size <= LARGEST_FILE
                return _within_limit(real, file.read(-1 if is_small else LARGEST_FILE + 1))
        except OSError as error:
            raise KnowledgeError(f"cannot read {real}: {error.strerror}") from None

    def _mode(self, real: str) -> int | None:
        full = os.path.join(self._root, real)
        return os.stat(full).st_mode & 0o777 if os.path.isfile(full) else None

    def _exists(self, real: str) -> bool:
        return os.path.exists(os.path.join(self._root, real))

    def _walk(self, real: str) -> Iterator[str]:
        top = os.path.join(self._root, real)
        for folder, folders, names in os.walk(top):
            folders[:] = [name for name in folders if name != ".git"]
            below = folder[len(top) :].lstrip(os.sep).replace(os.sep, "/")
            yield from (posixpath.join(real, below, name) for name in names)

    def _stamps(self, real_folders: Sequence[str]) -> dict[str, int] | None:
        waiting = [posixpath.join(folder, "") for folder in real_folders]
        if any(path.startswith(tuple(waiting)) for path in self._planned):
            return None
        stamps, now = {}, time.time_ns()
        for folder in waiting:
            with suppress(OSError), os.scandir(os.path.join(self._root, folder)) as entries:
                for entry in entries:
                    if not entry.is_dir():
                        stamps[folder + entry.name] = _stamp(entry, now)
                    elif entry.name != ".git" and not entry.is_symlink():
                        waiting.append(f"{folder}{entry.name}/")
        return stamps


class CommittedFiles(Files):
    """The tree of one commit, or an empty tree for None."""

    def __init__(self, repo: Repository, commit: str | None, lister: TreeLister | None = None) -> None:
        super().__init__()
        self._repo = repo
        self._commit = commit
        self._lister = lister

    @cached_property
    def _nodes(self) -> dict[str, tuple[str, str]]:
        from git_knowledge.git.trees import TreeLister

        return (self._lister or TreeLister(self._repo.git)).every_node(self._commit) if self._commit else {}

    def _mode(self, real: str) -> int | None:
        return int(self._nodes[real][0], 8) & 0o777 if real in self._nodes else None

    def link_target(self, path: str) -> str | None:
        mode, blob = self._nodes.get(path, ("", ""))
        return decode(self._repo.blob(blob) or b"") if mode == "120000" else None

    def real_path(self, path: str) -> str:
        real = posixpath.normpath(path)
        for _ in range(_MOST_LINKS):
            if not is_inside(real):
                break
            parts = real.split("/")
            for depth in range(1, len(parts) + 1):
                if target := self.link_target("/".join(parts[:depth])):
                    real = posixpath.normpath(posixpath.join(".", *parts[: depth - 1], target, *parts[depth:]))
                    break
            else:
                return "" if real == "." else real
        raise _refusal(path, "leads outside the repository or into .git")

    def _content(self, real: str) -> bytes | None:
        content = self._repo.blob(self._nodes[real][1]) if real in self._nodes else None
        return None if content is None else _within_limit(real, content)

    def _exists(self, real: str) -> bool:
        return not real or real in self._nodes

    def _walk(self, real: str) -> Iterator[str]:
        start, nodes = f"{real}/" if real else "", self._nodes if self._exists(real) else {}
        return (path for path, (mode, _) in nodes.items() if path.startswith(start) and mode[:2] in ("10", "12"))


def _stamp(entry: os.DirEntry[str], now: int) -> int:
    try:
        found = entry.stat(follow_symlinks=False)
    except OSError:
        return UNSETTLED
    changed = max(found.st_mtime_ns, found.st_ctime_ns)
    if entry.is_symlink() or now - changed < (_TICK if changed % 1_000_000_000 else _COARSE_TICK):
        return UNSETTLED
    return hash((found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino))


def _is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def _within_limit(path: str, content: bytes) -> bytes:
    if len(content) > LARGEST_FILE:
        raise KnowledgeError(f"{path} is larger than {LARGEST_FILE // 1_000_000} MB", "split it, or move it away")
    return content


def _refusal(path: str, why: str, hint: str = "") -> KnowledgeError:
    return KnowledgeError(f"refusing to use {path}: it {why}", hint)
