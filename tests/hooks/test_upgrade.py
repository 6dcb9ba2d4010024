"""Clones that release 0354561 set up. `release/` holds the script that it installed and the lines that it offered."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from git_knowledge.sharing.githooks.blocks import NAMES
from git_knowledge.sharing.githooks.scripts import MADE_BY_US

MANIFEST = "Write the manifest before the chunks, because the sweeper deletes chunks that no manifest names."
LINES = """\
# git-knowledge begins
git_knowledge="$(git rev-parse --git-common-dir)/knowledge/hook.sh"
if [ -f "$git_knowledge" ] && [ "${GIT_KNOWLEDGE_HOOK-}" != NAME ]; then
  exec sh "$git_knowledge" --after "$0" NAME "$@"
fi
# git-knowledge ends
"""
PROGRAM = f"#!{sys.executable}\nprint('theirs')\n"


@pytest.fixture
def old(clone, script):
    clone.run("init")
    hooks, state = clone.path / ".git/hooks", clone.path / ".git/knowledge"
    for file in (hooks / "reference-transaction", state / "refs.sh"):
        file.unlink()
    shutil.copy(Path(__file__).with_name("release") / "hook.sh", state)
    (state / "setup").write_text(f"{os.path.dirname(sys.executable)}\nmain\n")
    for name in NAMES:
        script(hooks / name, MADE_BY_US + LINES.replace("NAME", name))
    return clone


def test_the_first_push_upgrades_the_hooks_and_publishes(each_git, old, origin, script, published):
    hooks, aside = old.path / ".git/hooks", '"$(dirname "$0")/pre-push.before-knowledge"'
    script(hooks / "pre-push.before-knowledge", PROGRAM)
    script(hooks / "pre-push", old.read(".git/hooks/pre-push") + f'[ ! -x {aside} ] || {aside} "$@" || exit\n')
    script(hooks / "post-merge", f"#!/bin/sh\n{LINES.replace('NAME', 'post-merge')}echo theirs\n")
    old.commit()
    old.add(MANIFEST)
    assert old.git("push").count("theirs") == 1
    assert MANIFEST in published(origin)
    left = {hook.name for hook in hooks.iterdir() if hook.suffix != ".sample"}
    assert left == {"reference-transaction", "post-rewrite", "pre-push", "post-merge"}
    assert (old.read(".git/hooks/pre-push"), old.read(".git/hooks/post-merge")) == (PROGRAM, "#!/bin/sh\necho theirs\n")
    assert old.json("doctor") == {"findings": []}


def test_a_first_push_that_is_refused_publishes_nothing(old, origin, script, published):
    script(origin.path / "hooks/update", "#!/bin/sh\ncase $1 in refs/heads/*) exit 1 ;; esac\n")
    old.commit()
    old.add(MANIFEST)
    assert old.spawn("git", "push").status == 1
    assert published(origin) == ""


@pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not on PATH")
def test_lfs_gets_the_hooks_that_it_was_kept_from(old):
    old.git("lfs", "install", "--skip-repo")
    old.git("lfs", "track", "*.bin")
    old.commit("Add data", {"data.bin": "payload\n"})
    old.add(MANIFEST)
    assert "git lfs push --all origin" in old.spawn("git", "push").err
    assert "git lfs pre-push" in old.read(".git/hooks/pre-push")


def test_lines_committed_to_a_tracked_folder_go_on_working(old, origin, soon):
    shutil.copytree(old.path / ".git/hooks", old.path / ".githooks")
    old.git("config", "core.hooksPath", ".githooks")
    old.commit("Share the hooks")
    for branch, lesson in (("one", MANIFEST), ("two", "Use the monotonic clock, since wall time jumps on resume.")):
        old.git("switch", "-qc", branch)
        old.commit(f"Upload\n\nLesson: {lesson}", {f"{branch}.py": "1\n"})
        old.git("switch", "-q", "main")
        old.git("merge", "--no-ff", branch)
    assert len(old.captures()) == 2
    old.git("push")
    assert soon(MANIFEST, origin) and old.git("status", "--porcelain") == ""


def test_status_names_the_step_that_upgrades_the_hooks(old):
    assert "upgrade this clone's hooks" in old.run("status").out
    old.run("init")
    assert "upgrade" not in old.run("status").out
