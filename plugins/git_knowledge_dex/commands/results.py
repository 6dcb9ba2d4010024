"""What the commands that write say afterwards."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.api import Project


def show_written(project: Project, paths: Sequence[str], **more: object) -> None:
    console = project.console
    console.data({"files": list(paths), **more})
    project.show_written(paths)
    if not paths:
        console.out("Nothing to write.")
