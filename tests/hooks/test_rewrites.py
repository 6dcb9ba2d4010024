"""Captures follow what git does to their commits, through the real hooks."""

import pytest

CODE = "# The sweeper deletes chunks that no manifest names.\nwrite_manifest(upload)\n"
BARE = "Prefer resumable uploads on mobile networks."


@pytest.fixture
def topic(ready):
    """A branch of one commit, with a cited capture and a bare one, while main has moved on."""
    ready.commit("Move on", {"other.py": "1\n"})
    ready.git("switch", "-qc", "topic", "HEAD^")
    ready.commit("Order the writes", {"upload.py": CODE})
    ready.add("Write the manifest first, or the sweeper deletes the chunks.", "--cite", "upload.py:1-2")
    ready.add(BARE)
    return ready


def commits(repo):
    return [item["commit"] if item["applies"] else None for item in repo.captures()]


def head(repo):
    return repo.git("rev-parse", "HEAD")


def test_an_amended_commit_is_published_with_its_captures(topic, origin):
    topic.write("upload.py", f"import os\n{CODE}")
    topic.git("commit", "-a", "--amend", "-m", "Reworded")
    topic.git("push", "origin", "topic")
    other = origin.clone("other", "--branch=topic")
    other.run("init")
    assert commits(other) == [head(topic)] * 2
    places = {(item["type"], str(item.get("lines"))) for capture in other.captures() for item in capture["evidence"]}
    assert places == {("lines", "[2, 3]"), ("person", "None")}
    assert "(upload.py:2-3)" in other.git("log", "-1")


def test_a_capture_stays_behind_when_its_lines_are_amended_away(topic):
    topic.write("upload.py", "pass\n")
    topic.git("commit", "-a", "--amend", "--no-edit")
    assert [item["statement"] for item in topic.captures() if item["applies"]] == [BARE]


def test_a_capture_is_flagged_when_its_lines_are_amended(topic):
    topic.write("upload.py", CODE.replace("(upload)", "(upload, sync=True)"))
    topic.git("commit", "-a", "--amend", "--no-edit")
    assert commits(topic) == [head(topic)] * 2
    assert sorted(item["flag"] for item in topic.captures()) == ["", "changed"]


def test_a_note_that_a_person_wrote_follows_an_amend(ready):
    ready.git("notes", "--ref=knowledge", "add", "-m", BARE)
    ready.git("commit", "--amend", "-m", "Reworded")
    assert commits(ready) == [head(ready)]


def test_autosquash(topic):
    topic.commit("fixup! Order the writes", {"upload.py": f"{CODE}flush()\n"})
    topic.add("Flush before returning, since callers exit at once.")
    topic.git("-c", "sequence.editor=:", "rebase", "-i", "--autosquash", "main")
    assert commits(topic) == [head(topic)] * 3
    assert {len(item["commits"]) for item in topic.captures()} == {2}


@pytest.mark.parametrize(
    "options", [["--apply"], ["--exec", "echo more >>upload.py && git commit -aq --amend -C HEAD"]]
)
def test_rebase(topic, options):
    topic.git("rebase", *options, "main")
    assert commits(topic) == [head(topic)] * 2


@pytest.mark.parametrize("ending", ["--skip", "--continue"])
def test_a_conflicted_rebase_is_followed_unless_the_commit_is_skipped(topic, ending):
    topic.git("switch", "-q", "main")
    topic.commit("Upload another way", {"upload.py": "stream()\n"})
    assert topic.spawn("git", "rebase", "main", "topic").status == 1
    topic.write("upload.py", f"stream()\n{CODE}")
    topic.git("add", "upload.py")
    topic.git("-c", "core.editor=:", "rebase", ending)
    if ending == "--continue":
        assert commits(topic) == [head(topic)] * 2
    else:
        # The one that cites nothing stays with its branch, which has no commit of its own now.
        assert [item["applies"] for item in topic.captures()] == [True, False]
    topic.git("switch", "-q", "main")
    assert commits(topic) == [None, None]


def test_cherry_pick_and_revert_in_a_linked_worktree(each_git, topic):
    topic.git("worktree", "add", "../linked", "main")
    linked = type(topic)(topic.path.parent / "linked")
    linked.git("cherry-pick", "topic")
    assert commits(linked) == [head(linked)] * 2
    said = linked.spawn("git", "revert", "--no-edit", "HEAD").err
    assert said == "knowledge: a revert affects 1 capture (git knowledge verify)\n"
    assert {item["flag"] for item in topic.captures()} == {""}


def test_a_conflicted_cherry_pick(each_git, topic):
    topic.git("switch", "-q", "main")
    topic.commit("Upload another way", {"upload.py": "stream()\n"})
    assert topic.spawn("git", "cherry-pick", "topic").status == 1
    topic.write("upload.py", f"stream()\n{CODE}")
    topic.git("commit", "-a", "--no-edit")
    assert commits(topic) == [head(topic)] * 2


def test_a_conflicted_squash_with_a_new_message(each_git, topic):
    topic.git("push", "origin", "topic")
    topic.git("switch", "-q", "main")
    topic.commit("Upload another way", {"upload.py": "stream()\n"})
    assert topic.spawn("git", "merge", "--squash", "topic").status == 1
    squash = topic.commit("Land it", {"upload.py": f"stream()\n{CODE}"})
    assert commits(topic) == [squash] * 2
    assert "topic;" in topic.run("extract", "--merged", "HEAD").out


def test_an_abandoned_squash_links_nothing(topic):
    topic.git("switch", "-q", "main")
    topic.git("merge", "--squash", "topic")
    topic.git("reset", "--hard")
    topic.commit("Upload another way", {"upload.py": "stream()\n"})
    assert commits(topic) == [None] * 2


def test_a_pick_straight_after_a_fetch(topic, origin):
    other = origin.clone("other")
    other.run("init")
    topic.git("push", "origin", "topic")
    other.git("fetch")
    other.commit("Diverge", {"other.py": "2\n"})
    other.git("cherry-pick", "origin/topic")
    assert commits(other) == [head(other)] * 2


@pytest.mark.parametrize("has_record", [False, True])
def test_work_that_arrives_with_its_revert_is_flagged_at_once(ready, origin, has_record):
    if has_record:
        ready.run("reject", ready.add(BARE))
    server = origin.clone("server")
    server.commit("Order the writes", {"upload.py": "# Decision: Write the manifest before the chunks.\nwrite()\n"})
    server.git("revert", "--no-edit", "HEAD")
    server.git("push")
    ready.git("pull")
    assert ready.captures() == []
    (capture,) = ready.captures("--status", "set-aside")
    assert capture["flag"] == "reverted"
    assert "a commit that was reverted" in ready.run("approve", capture["id"], "--yes", status=1).err
