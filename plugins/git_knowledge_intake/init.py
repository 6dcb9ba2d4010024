"""`intake init`: makes whatever the repository's own knowledge folder lacks."""

from __future__ import annotations

from argparse import Namespace

from git_knowledge.api import Edit, Project
from git_knowledge_intake.backlogs import BACKLOGS, empty_backlog
from git_knowledge_intake.folder import LOCAL, open_folder, require_working_tree

_IGNORE = "# Notes from private conversations: never commit them.\n*\n"


def run(project: Project, args: Namespace) -> None:
    require_working_tree(project)
    wanted = {f"{LOCAL}/.gitignore": _IGNORE}
    wanted |= {f"{LOCAL}/intake/{backlog.name}": empty_backlog(backlog) for backlog in BACKLOGS.values()}
    wanted[f"{LOCAL}/intake/ideas/"] = ""
    paths = project.write([Edit(path, text) for path, text in wanted.items() if not project.files().exists(path)])
    open_folder(project)
    project.console.data({"folder": LOCAL, "files": paths})
    project.console.out(f"The backlogs are in {LOCAL}/intake, which git ignores.")
    project.console.note("Next: git knowledge intake extract")
