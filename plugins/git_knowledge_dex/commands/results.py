"""What the commands that write say afterwards."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.api import Project


def show_written(project: Project, paths: Sequence[str], **more: object) -> None:
    console, files = project.console, project.files()
    console.data({"files": list(paths), **more})
    for path in paths:
        verb = "Removed" if not files.exists(path) else "Made" if path.endswith("/") else "Wrote"
        console.out(f"{verb} {path}")
    if not paths:
        console.out("Nothing to write.")
