"""What was decided on a branch about changed lines outlives that branch's rewriting."""

import pytest

CODE = "import os\n\n\ndef fetch(url):\n    return get(url, retries=3, backoff=True)\n" + "\n\npass\n" * 5
RULE = "Keep the retries few, because the gateway bans clients that try more."


@pytest.fixture
def key(repo):
    repo.run("init")
    repo.write(".claude/rules/own.md", "# Ours\n")
    repo.commit("Fetch", {"fetch.py": CODE})
    key = repo.add(RULE, "--cite", "fetch.py:5")
    repo.run("approve", key, "--yes")
    repo.commit("Write it down")
    repo.git("switch", "-qc", "topic")
    return key


def change(repo, old, new, path="fetch.py"):
    repo.commit("Change", {path: repo.read(path).replace(old, new, 1)})


@pytest.mark.parametrize("how", ["squash", "rebase"])
def test_a_reconfirmation_outlives_other_changes_to_its_file(repo, key, how):
    change(repo, "retries=3", "retries=4")
    repo.run("approve", key, "--yes")
    repo.commit("Reconfirm")
    repo.git("switch", "-q", "main")
    change(repo, "import os", "import sys")
    repo.run("verify")
    assert repo.json("status")["unwritten"] == []
    if how == "squash":
        repo.git("merge", "--squash", "topic")
        repo.commit("Retry more (#1)")
    else:
        repo.git("rebase", "main", "topic")
    change(repo, "import sys", "import re")
    repo.run("verify")
    assert repo.json("status")["unwritten"] == []


def test_lines_that_moved_to_another_file_and_changed_are_reconfirmed_at_once(repo, key):
    repo.git("mv", "fetch.py", "net.py")
    repo.commit("Rename")
    change(repo, "retries=3", "retries=4", "net.py")
    repo.run("approve", key, "--yes")
    assert [item["citation"] for item in repo.json("verify")["captures"]] == ["intact"]
    assert repo.json("status")["unwritten"] == []


def test_apply_in_a_stopped_rebase_keeps_the_rewording_that_is_being_replayed(repo, key):
    change(repo, "import os", "import sys")
    repo.run("edit", key, "--statement", "Never retry often, because the gateway bans clients that do.")
    repo.run("approve", key, "--yes")
    repo.commit("Reword")
    repo.git("switch", "-q", "main")
    repo.run("approve", repo.add("Back off, since bursts are billed twice.", "--cite", "fetch.py:4"), "--yes")
    repo.commit("Another rule")
    assert repo.spawn("git", "rebase", "main", "topic").status == 1
    repo.run("apply", "--yes")
    written = repo.git("grep", "-h", "", ".claude")
    assert "Never retry often" in written and "Back off" in written
    assert RULE not in written and "<<<<" not in written
