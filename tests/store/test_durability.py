"""Nothing acknowledged is lost: not to other writers, to gc, to a kill or to a full disk."""

import errno
import json
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import threading

import pytest

from git_knowledge.cli.main import main
from git_knowledge.testing import Result

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."

ADD_MANY = """
import sys
from git_knowledge.cli.main import main
for number in range(25):
    assert main(["add", f"Worker {sys.argv[1]} keeps {number} sockets."]) == 0
"""

# Runs a command, with the step of `git gc` that removes empty folders just before its first object is opened.
PRUNE_AT_THE_WORST_TIME = """
import os, subprocess, sys
from git_knowledge.cli.main import main
pruned = []

def step(event, args):
    if event == "open" and "objects" in str(args[0]) and str(args[0]).endswith(".lock") and not pruned:
        folder = os.path.dirname(args[0])
        if not os.listdir(folder):
            subprocess.run(["git", "prune-packed"], check=True)
            pruned.append(not os.path.exists(folder))

sys.addaudithook(step)
sys.exit(main(sys.argv[1:]) or pruned != [True])
"""


def noted(repo):
    return [line.split() for line in repo.git("log", "--notes=knowledge", "--format=%N").splitlines() if line]


def assert_sound(repo):
    captures = repo.captures()
    assert sorted((line[1].rstrip("]"), line[2]) for line in noted(repo)) == sorted(
        (c["id"], c["status"]) for c in captures
    )
    assert repo.spawn("git", "fsck", "--strict", "--no-dangling").status == 0
    assert not (repo.path / ".git/knowledge/pending.json").exists()
    return {capture["id"]: capture["status"] for capture in captures}


def sabotage(repo, how, left, command, out, err):
    """Runs a command, and makes the Nth step that changes the disk its last, or fails it as a full disk would."""

    def step(event, args):
        nonlocal left
        changes = event in ("os.rename", "os.remove")
        if changes or (event == "subprocess.Popen" and {"update-ref", "push", "fetch"} & set(args[1])):
            left -= 1
            if left == 0:
                print("sabotaged", file=sys.stderr, flush=True)
                if how == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    os.chdir(repo.path)
    del os.environ["GIT_KNOWLEDGE_TRACEBACK"]
    sys.stdout, sys.stderr = out.open("w"), err.open("w")
    sys.addaudithook(step)
    sys.exit(main(command))


def sabotaged_runs(repo, how, *command):
    """A fresh copy of the repository and of any remote beside it, sabotaged at each step in turn."""
    top = repo.path.parent
    saved = shutil.copytree(top, top.with_name(f"{top.name}-saved"), symlinks=True)
    logs = top / "out", top / "err"
    for step in range(1, 200):
        # A fork has imported everything already, which is most of a command's time.
        process = multiprocessing.get_context("fork").Process(target=sabotage, args=(repo, how, step, command, *logs))
        process.start()
        process.join()
        result = Result(process.exitcode, *(log.read_text() for log in logs))
        if "sabotaged" not in result.err:
            assert result.status == 0 and step > 5
            return
        assert "Traceback" not in result.err and "unexpected" not in result.err
        yield result
        shutil.rmtree(top)
        shutil.copytree(saved, top, symlinks=True)


def test_eight_writers_beside_gc_lose_nothing(repo):
    writers = [
        subprocess.Popen([sys.executable, "-c", ADD_MANY, str(n)], cwd=repo.path, stdout=subprocess.DEVNULL)
        for n in range(8)
    ]
    done, rounds = threading.Event(), []

    def collect():
        while not done.wait(0.2):
            rounds.append(
                [repo.spawn("git", *command).status for command in (["pack-refs", "--all"], ["gc", "--quiet"])]
            )

    collector = threading.Thread(target=collect)
    collector.start()
    statuses = [writer.wait() for writer in writers]
    done.set()
    collector.join()
    assert statuses == [0] * 8 and [0, 0] in rounds
    (repo.path / ".git/knowledge/index.sqlite").unlink()
    assert len(assert_sound(repo)) == 200


def test_gc_may_remove_the_folder_of_an_object_that_is_being_written(repo):
    result = repo.spawn(sys.executable, "-c", PRUNE_AT_THE_WORST_TIME, "add", RULE)
    assert result.status == 0, result.err
    assert len(assert_sound(repo)) == 1


@pytest.mark.parametrize("how", ["kill", "full disk"])
def test_an_interrupted_approval_is_finished_or_rolled_back(repo, how):
    repo.commit("Instruct", {"CLAUDE.md": "# Rules\n\n## Uploads\n\n- Be kind.\n"})
    key = repo.add(RULE, "--kind", "preference", "--cite", "README.md:1")
    outcomes = set()
    for result in sabotaged_runs(repo, how, "approve", key, "--promote", "--yes"):
        status = assert_sound(repo)[key]
        changed = repo.git("status", "--porcelain", "--untracked-files=all").splitlines()
        assert len(changed) == (2 if status == "approved" else 0)
        assert status == "approved" or result.status != 0
        outcomes.add(status)
    assert outcomes == {"staged", "approved"}


def test_a_kill_at_each_step_of_a_write(repo):
    first = repo.add(RULE)
    for _ in sabotaged_runs(repo, "kill", "add", "Use pnpm for every install."):
        assert first in assert_sound(repo)
        repo.run("add", "Use pnpm for every install.")
        assert len(assert_sound(repo)) == 2


def test_a_kill_between_the_two_refs_is_repaired(repo):
    repo.add(RULE)
    notes = repo.git("rev-parse", "refs/notes/knowledge")
    for _ in sabotaged_runs(repo, "kill", "add", "Use pnpm for every install."):
        pending = repo.path / ".git/knowledge/pending.json"
        if pending.exists() and json.loads(pending.read_text())["record"] == repo.git(
            "rev-parse", "refs/knowledge/main"
        ):
            repo.git("update-ref", "refs/notes/knowledge", notes)
            assert len(assert_sound(repo)) == 2
            return
    pytest.fail("no kill came after the refs had moved")


def test_a_kill_at_each_step_of_a_sync(repo):
    origin = repo.clone("origin.git", "--bare")
    one, two = origin.clone("one"), origin.clone("two")
    keys = {one.add(RULE), two.add("Use pnpm for every install.")}
    two.run("push")
    for _ in sabotaged_runs(one, "kill", "sync"):
        one.run("sync")
        assert assert_sound(one).keys() == assert_sound(origin).keys() == keys


def test_a_kill_at_each_step_of_a_first_pull(repo):
    key = repo.add(RULE)
    clone = repo.clone("clone")
    for _ in sabotaged_runs(clone, "kill", "pull"):
        if (clone.path / ".git/knowledge/pending.json").exists():
            # As if git had moved only the record.
            clone.git("update-ref", "-d", "refs/notes/knowledge")
        clone.run("pull")
        assert assert_sound(clone).keys() == {key}


@pytest.fixture
def unprivileged(repo):
    """Runs a command as somebody whom permissions bind, which they do not bind root."""
    prefix = ["setpriv", "--bounding-set=-dac_override,-dac_read_search,-fowner"] if os.geteuid() == 0 else []
    if prefix and (not shutil.which("setpriv") or repo.spawn(*prefix, "true").status):
        pytest.skip("running as root, and setpriv cannot drop its privileges")
    return lambda *args: repo.spawn(*prefix, "git", "knowledge", *args, env={"GIT_KNOWLEDGE_TRACEBACK": ""})


def test_a_read_only_repository_can_be_read_and_says_why_it_cannot_be_written(repo, unprivileged):
    key = repo.add(RULE)
    repo.commit("Move HEAD, so that the cache is out of date")
    repo.spawn("chmod", "-R", "a-w", ".git")
    listed, added = unprivileged("list"), unprivileged("add", "Use pnpm for every install.")
    repo.spawn("chmod", "-R", "u+w", ".git")
    assert key in listed.out
    assert (added.status, added.err.count("\n")) == (1, 1) and "Permission denied" in added.err
    assert assert_sound(repo) == {key: "staged"}


def test_a_failed_write_rolls_back_records_nothing_and_prints_the_content(repo, unprivileged):
    repo.commit("Instruct", {"CLAUDE.md": "# Rules\n\n## Uploads\n\n- Be kind.\n"})
    key = repo.add(RULE, "--kind", "preference", "--cite", "README.md:1")
    (repo.path / "CLAUDE.md").chmod(0o444)
    result = unprivileged("approve", key, "--promote", "--yes")
    assert result.status == 1 and "cannot write CLAUDE.md: Permission denied" in result.err
    assert ".claude/docs/patterns/" in result.err and RULE in result.err
    assert not (repo.path / ".claude").exists()
    assert assert_sound(repo) == {key: "staged"}


@pytest.fixture
def small_disk(repo, tmp_path):
    """The repository, moved to a real file system of one megabyte."""
    disk = tmp_path / "disk"
    disk.mkdir()
    if not shutil.which("mount") or repo.spawn("mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", str(disk)).status:
        pytest.skip("cannot mount a small file system here")
    repo.path = shutil.copytree(repo.path, disk / "repo")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_an_approval_on_a_disk_that_really_fills_up(repo, small_disk, monkeypatch):
    monkeypatch.delenv("GIT_KNOWLEDGE_TRACEBACK")
    key, failures = repo.add(RULE, "--cite", "README.md:1"), 0
    for free in range(0, 200_000, 8192):
        (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(small_disk).free - free))
        result = repo.run("approve", key, "--yes", status=None)
        (small_disk / "filler").unlink()
        status = assert_sound(repo)[key]
        assert bool(repo.git("status", "--porcelain")) == (status == "approved")
        assert "unexpected" not in result.err
        if status == "approved":
            break
        assert result.status == 1
        failures += 1
    assert status == "approved" and failures > 2
