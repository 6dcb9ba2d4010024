"""The scripts in the git directory that all our hooks call, and the files that they keep beside them."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from git_knowledge.files.disk import read_bytes, replace_file
from git_knowledge.git.process import encode
from git_knowledge.git.repository import Repository
from git_knowledge.store.paths import clone_path

_SCRIPTS = ("hook.sh", "refs.sh")
# Besides `setup`, the scripts keep the refs as they last saw them (seen, pushed, filtered), the tracking ref that a
# push is about to move (moving), that a pull has fetched notes which wait for its merge (arrived), the latest merge
# command (action), and what `git merge --squash` took in (squash).
_FILES = (*_SCRIPTS, "setup", "seen", "pushed", "filtered", "moving", "arrived", "action", "squash")


def _script(name: str) -> bytes:
    return Path(__file__).with_name(name).read_text(encoding="utf-8").encode()


def has_runner(repo: Repository) -> bool:
    return os.path.exists(clone_path(repo, "hook.sh"))


def is_outdated(repo: Repository) -> bool:
    """Whether the clone is set up, but not as this version would do it."""
    current = all(read_bytes(clone_path(repo, name)) == _script(name) for name in _SCRIPTS)
    return has_runner(repo) and not (current and os.path.exists(clone_path(repo, "setup")))


def write_runner(repo: Repository, default_branch: str, kept: Sequence[str], *, unreported: bool) -> None:
    """Writes the script that hooks call. It restores `kept` hooks, and heeds pre-push if pushes go `unreported`.

    It is told where we are installed, because editors run git without the user's PATH.
    """
    setup = (os.path.dirname(sys.executable), default_branch, " ".join(kept), "yes" if unreported else "no")
    contents = {"setup": encode("\n".join(setup) + "\n"), **{name: _script(name) for name in _SCRIPTS}}
    for name, content in contents.items():
        if read_bytes(clone_path(repo, name)) != content:
            replace_file(clone_path(repo, name), content)


def remove_runner(repo: Repository) -> None:
    for name in _FILES:
        Path(clone_path(repo, name)).unlink(missing_ok=True)
