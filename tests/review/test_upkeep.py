"""What changed code asks of people, and what it does not."""

import pytest

from git_knowledge.api import Evidence, Proposal, open_project

RULE = "Retry a chunk three times at most, since the gateway bans clients that try more."
CODE = f"# {RULE}\nretry(chunk, wait=1)\n"


def staged(repo, *, said=False):
    commit = repo.commit(f"Retry\n\n{RULE}", {"upload.py": CODE, "limits.py": "MOST_TRIES = 3\n"})
    evidence = (Evidence(commit=commit, path="upload.py", lines=(1, 2), inferred=said),)
    evidence += (Evidence(type="message", commit=commit, quote=RULE),) * said
    with open_project(repo.path) as project:
        return project.propose([Proposal(statement=RULE, kind="decision", evidence=evidence)], origin="x").added[0].id


def queue(repo):
    return [item["id"] for item in repo.json("review")["captures"]]


def places(repo):
    return [item["path"] for item in repo.captures()[0]["evidence"]]


@pytest.fixture
def key(repo, once):
    def prepare():
        key = staged(repo)
        repo.run("approve", key, "--no-write")
        return key

    return once(prepare)


@pytest.mark.parametrize(("old", "new"), [("three", "five"), ("gateway bans", "gateway never bans")])
def test_reconfirming_refuses_words_that_the_source_has_dropped(repo, key, old, new):
    repo.commit(files={"upload.py": CODE.replace(old, new)})
    assert queue(repo) == [key]
    assert "no longer says this" in repo.run("approve", key, "--yes", status=1).err
    repo.run("edit", key, "--statement", RULE.replace(old, new))
    repo.run("approve", key, "--yes")
    assert queue(repo) == []


def test_a_change_to_the_code_alone_can_be_reconfirmed(repo, key):
    repo.commit(files={"upload.py": CODE.replace("wait=1", "wait=2")})
    repo.run("approve", key, "--yes")
    repo.run("verify")


def test_a_new_place_is_a_proposal_until_it_is_approved(repo, key):
    repo.commit(files={"upload.py": "pass\n"})
    repo.run("edit", key, "--cite", "limits.py:9", status=1)
    repo.run("edit", key, "--cite", "limits.py:1")
    assert (places(repo), queue(repo)) == (["upload.py"], [key])
    repo.run("approve", key, "--yes")
    assert (places(repo), queue(repo)) == (["limits.py"], [])


@pytest.mark.parametrize("after", ["pass\n", CODE.replace("three", "five")])
@pytest.mark.parametrize("said", [False, True])
def test_only_a_copy_leaves_the_queue_with_its_lines(repo, after, said):
    key = staged(repo, said=said)
    repo.commit(files={"upload.py": after})
    assert queue(repo) == [key] * said
    assert key not in repo.run("verify").out


def test_a_pull_tells_once_of_what_it_made_stale_and_sets_lost_copies_aside(repo, key):
    repo.commit(files={"lock.py": "# Take the lock first, or two workers claim one job.\nlock()\n"})
    copy = repo.json("extract", "HEAD~..HEAD")["captures"][0]["id"]
    origin = repo.clone("origin.git", "--bare")
    repo.git("remote", "add", "origin", str(origin.path))
    repo.git("push", "-u", "origin", "main")
    repo.run("init")
    other = origin.clone("other")
    for text, is_told in (("pass\n", True), ("pass\npass\n", False)):
        other.commit(files={"upload.py": text, "lock.py": text})
        other.git("push")
        assert ("1 approved capture now stale" in repo.spawn("git", "pull").err) == is_told
    assert [item["id"] for item in repo.captures("--status", "set-aside")] == [copy]


def test_none_writes_nothing_now_or_later(repo):
    key = staged(repo)
    repo.run("approve", key, "--to", "none,dex", status=1)
    repo.run("approve", key, "--to", "none")
    repo.run("approve", key)
    repo.commit(files={".knowledge.toml": 'outputs = ["none"]\n'})
    assert repo.run("approve", repo.add("Use pnpm, because npm rewrites the lock file.")).err == ""
    repo.run("apply", "--check")
    assert repo.git("status", "--porcelain") == ""


def test_a_document_says_it_once_and_agents_are_pointed_to_it(repo):
    repo.commit(files={"CLAUDE.md": "# Kiln\n"})
    pointer, path = sorted(repo.json("approve", staged(repo), "--yes")["files"], reverse=True)
    text = repo.read(path)
    assert (text.count("bans clients that try more"), text.count("\n## "), "retry(chunk" in text) == (1, 1, True)
    assert ".claude/docs/" in repo.read(pointer)
    assert repo.json("apply", "--check")["drift"] == []


def test_status_asks_to_correct_what_was_written_for_a_file_since_renamed(repo):
    repo.commit("Upload", {"upload.py": "def upload(store):\n    store.put_manifest()\n    store.put_chunks()\n"})
    key = repo.add("Write the manifest first, because the sweeper deletes unnamed chunks.", "--cite", "upload.py:2-3")
    repo.run("approve", key, "--yes")
    repo.commit("Shift", {"upload.py": "import os\n" + repo.read("upload.py")})
    assert key not in repo.run("status").out
    repo.git("mv", "upload.py", "send.py")
    repo.commit("Rename")
    assert f"confirm {key}" in repo.run("status").out
    repo.run("approve", key, "--yes")
    assert key not in repo.run("status").out and "send.py:3-4" in repo.git("diff")
