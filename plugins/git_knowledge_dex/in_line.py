"""Remembers which documents needed no change, since `status` and `apply` ask that of all of them."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from pathlib import Path

from git_knowledge.api import Capture, Project, write_state

#: Fewer documents than this are planned too quickly to be worth remembering.
FEWEST_REMEMBERED = 50


class InLine:
    """It keeps a digest of the capture, the document and our code, so nothing in it is out of date: only unused."""

    def __init__(self, project: Project) -> None:
        self._file, self._dry_run = project.state_folder("dex") / "cache" / "in-line", project.dry_run
        version = [(module, module.stat().st_mtime_ns) for module in sorted(Path(__file__).parent.glob("*.py"))]
        self._start = hashlib.sha256(ascii(version).encode())
        self._known: set[str] = set()
        self._found: set[str] = set()
        with suppress(OSError):
            self._known = set(self._file.read_text(errors="replace").split())

    def key(self, capture: Capture, path: str, text: str) -> str:
        digest = self._start.copy()
        digest.update(ascii((capture, path, text)).encode())
        return digest.hexdigest()[:32]

    def __contains__(self, key: str) -> bool:
        return key in self._known

    def add(self, key: str) -> None:
        self._found.add(key)

    def save(self) -> None:
        """Keeps just those that were added. A file that cannot be written is only slower."""
        if self._found != self._known and not self._dry_run:
            with suppress(OSError):
                write_state(self._file, "\n".join(self._found))
