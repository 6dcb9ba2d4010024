"""What the commands that write say afterwards."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.api import Console


def show_written(console: Console, paths: Sequence[str], **more: object) -> None:
    console.data({"files": list(paths), **more})
    for path in paths:
        console.out(f"Wrote {path}")
    if not paths:
        console.out("Nothing to write.")
