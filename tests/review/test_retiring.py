"""Rejecting an approved capture on the branch that deleted its lines."""

import pytest

CODE = "def upload(store):\n    store.put_manifest()\n    store.put_chunks()\n"
MANIFEST = "Write the manifest first, because the sweeper deletes chunks that no manifest names."


@pytest.fixture
def people(make_repo, repo):
    origin = repo.clone("origin.git", "--bare")
    ann, bob = origin.clone("ann"), origin.clone("bob")
    ann.run("init")
    ann.commit("Upload", {"upload.py": CODE})
    key = ann.add(MANIFEST, "--cite", "upload.py:2-3")
    ann.run("approve", key, "--yes")
    ann.commit("Write it down")
    ann.git("push")
    ann.git("switch", "-qc", "topic")
    ann.commit("Drop uploads", {"upload.py": "pass\n"})
    bob.git("pull")
    bob.run("init")
    return ann, bob, key


def status(repo, key):
    return repo.json("show", key)["status"]


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
@pytest.mark.parametrize("amended", [False, True])
def test_it_stands_on_main_until_the_branch_is_merged(people, how, amended):
    ann, bob, key = people
    ann.run("reject", key)
    ann.run("apply", "--yes")
    assert status(ann, key) == "rejected" and ".claude/docs" in ann.git("diff", "--name-only", "--diff-filter=D")
    assert "git add, git commit" in ann.run("status").out
    ann.git("commit", "-qam", "Retire it", *["--amend"] * amended)
    ann.run("report", "--fail-on", "disturbed")
    ann.git("push", "origin", "topic")
    ann.git("switch", "-q", "main")
    bob.git("pull")
    for person in (ann, bob):
        assert status(person, key) == "approved" and person.json("status")["unwritten"] == []
        assert MANIFEST in person.run("context", "upload.py").out

    forge = bob.clone("forge")
    forge.git("pull", "-q", str(ann.path), "topic", how, "--no-rebase", "--no-commit")
    forge.git("commit", "-qm", "Drop uploads (#1)")
    forge.git("push", bob.git("remote", "get-url", "origin"), "main")
    assert "stale" not in bob.spawn("git", "pull").err
    assert status(bob, key) == "rejected" and bob.json("status")["drift"] == []
    assert [item["id"] for item in bob.captures("--status", "rejected")] == [key]


def test_one_whose_lines_stand_waits_for_the_merge_too(people):
    ann, _, key = people
    ann.commit("Bring uploads back", {"upload.py": CODE})
    assert "once it is merged" in ann.run("reject", key).err
    assert status(ann, key) == "rejected"
    ann.git("switch", "-q", "main")
    assert status(ann, key) == "approved"
    assert "once it is merged" not in ann.run("reject", key).err


def test_approving_it_again_on_the_branch_brings_it_back(people):
    ann, _, key = people
    ann.run("reject", key)
    ann.commit("Bring uploads back", {"upload.py": CODE})
    ann.run("approve", key, "--yes")
    assert status(ann, key) == "approved"


@pytest.mark.parametrize("start", ["main", "topic"])
def test_it_stands_on_main_if_the_deletion_is_not_yet_committed(people, start):
    ann, bob, key = people
    ann.commit("Bring uploads back", {"upload.py": CODE})
    ann.git("switch", "-qc", "draft", start)
    ann.git("rm", "-q", "upload.py")
    ann.run("reject", key)
    ann.run("apply", "--yes")
    ann.commit("Drop uploads")
    assert status(ann, key) == "rejected" and ann.git("ls-files", ".claude/docs") == ""
    ann.git("push", "origin", "draft")
    bob.git("pull")
    assert status(bob, key) == "approved"
    bob.git("merge", "origin/draft")
    assert status(bob, key) == "rejected"
