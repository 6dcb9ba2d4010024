"""What was decided on a branch about changed lines outlives that branch's rewriting."""

import pytest

from git_knowledge.opening import open_session
from git_knowledge.tracking.rewrites.search import follow_rewrites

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


def test_review_of_what_is_stale_takes_one_whose_rewording_waits(repo, key):
    change(repo, "retries=3", "retries=4")
    repo.run("edit", key, "--statement", "Never retry often, because the gateway bans clients that do.")
    assert [item["id"] for item in repo.json("review", "--status", "stale")["captures"]] == [key]


def test_a_stopped_rebase_sees_the_retirement_that_was_squashed_on_its_base(repo, key):
    change(repo, "    return get(url, retries=3, backoff=True)\n", "    pass\n")
    repo.run("reject", key)
    repo.run("apply", "--yes")
    repo.commit("Retire")
    repo.git("switch", "-qc", "other", "main")
    change(repo, "retries=3", "retries=4")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "topic")
    repo.git("-c", "core.hooksPath=/dev/null", "commit", "-m", "Stop fetching (#1)")
    assert repo.spawn("git", "rebase", "main", "other").status == 1
    status = repo.json("status")
    assert (status["counts"]["rejected"], status["unwritten"], status["drift"]) == (1, [], [])


def test_a_command_in_a_stopped_rebase_leaves_the_replayed_commits_to_git(repo, key):
    change(repo, "import os", "import sys")
    typed = repo.add("Prefer resumable uploads on mobile networks.")
    repo.spawn("git", "rebase", "--force-rebase", "--reset-author-date", "--exec", "false", "main")
    repo.run("status")
    repo.git("rebase", "--continue")
    assert typed in repo.git("log", "-1", "--notes=knowledge")


def test_a_later_reconfirmation_replaces_every_clones_copy_of_an_earlier_one(repo, key):
    change(repo, "retries=3", "retries=4")
    repo.run("approve", key, "--yes")
    repo.commit("Reconfirm")
    repo.git("switch", "-q", "main")
    origin = repo.clone("origin.git", "--bare")
    repo.git("remote", "add", "origin", str(origin.path))
    repo.git("fetch", "-q")
    repo.run("init")
    repo.run("push")
    repo.git("-c", "core.hooksPath=/dev/null", "merge", "--squash", "topic")
    repo.git("-c", "core.hooksPath=/dev/null", "commit", "-m", "Retry more (#1)")
    repo.git("-c", "core.hooksPath=/dev/null", "push", "origin", "main")
    bob, carol = origin.clone("bob"), origin.clone("carol")
    for person in (bob, carol):
        person.git("config", "user.name", person.path.name)
        person.run("init")
    change(bob, "retries=4", "retries=5")
    bob.run("approve", key, "--yes")
    bob.commit("Reconfirm")
    bob.git("push")
    carol.git("pull")
    assert [item["citation"] for item in carol.json("verify")["captures"]] == ["intact"]


def test_a_function_that_moved_and_was_renamed_does_not_take_in_its_new_neighbours(repo):
    moved = (
        "def is_upgrade(url, location):\n    if url.host != location.host:\n        return False\n"
        "    secure = location.scheme == 'https' and location.port == 443\n"
        "    return secure and url.scheme == 'http' and port_of(url) == 80\n"
    )
    near = "".join(
        f"def {name}(url, location):\n    return url.host == location.host and url.scheme == location.scheme\n"
        for name in "abcd"
    )
    repo.commit("Add", {"util.py": f"import os\n{moved}", "client.py": "import re\n"})
    repo.add(RULE, "--cite", "util.py:2-6")
    renamed = moved.replace("is_upgrade", "_is_upgrade").replace("port_of", "_port_of")
    repo.commit("Move", {"util.py": "import os\n", "client.py": f"import re\n{renamed}{near}"})
    (found,) = repo.json("verify")["captures"]
    assert [(item["path"], item["lines"]) for item in found["evidence"]] == [("client.py", [2, 6])]


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_reverting_a_merge_takes_back_its_new_place_or_its_retirement(repo, key, how, verdict):
    repo.git(*(("mv", "fetch.py", "net.py") if verdict == "approve" else ("rm", "fetch.py")))
    repo.commit("Reorganise")
    repo.run(verdict, key, "--yes")
    repo.run("apply", "--yes")
    repo.commit("Follow it")
    repo.git("switch", "-q", "main")
    repo.git("merge", how, "--no-commit", "topic")
    repo.commit("Reorganise (#1)")
    repo.git("revert", "--no-edit", *["-m1"] * (how == "--no-ff"), "HEAD")
    capture = repo.json("show", key)
    assert (capture["status"], [item["path"] for item in capture["evidence"]]) == ("approved", ["fetch.py"])
    assert repo.json("status")["unwritten"] == [] and key not in repo.run("status").out
    repo.run("verify")


def test_apply_in_a_stopped_merge_keeps_the_retirement_that_is_arriving(repo, key):
    change(repo, "    return get(url, retries=3, backoff=True)\n", "    pass\n")
    repo.run("reject", key)
    repo.run("apply", "--yes")
    repo.commit("Retire")
    repo.git("switch", "-qc", "other", "main")
    repo.run("approve", repo.add("Import os first, since it sets the locale.", "--cite", "fetch.py:1"), "--yes")
    repo.commit("Another rule")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "topic")
    repo.commit("Stop fetching (#1)")
    repo.git("switch", "-q", "other")
    assert repo.spawn("git", "merge", "main").status == 1
    repo.run("apply", "--yes")
    written = repo.git("grep", "-h", "", ".claude")
    assert "Import os first" in written and RULE not in written
    assert repo.json("status")["drift"] == []


@pytest.mark.parametrize("flag, value, was", [("--scope", "*.py", "lines"), ("--kind", "lesson", "risk")])
def test_an_edit_that_the_files_hardly_show_stays_on_its_branch(repo, flag, value, was):
    repo.commit("Fetch", {"fetch.py": CODE})
    key = repo.add(RULE, "--cite", "fetch.py:5", "--kind", "risk")
    repo.run("approve", key, "--yes")
    repo.commit("Write it down")
    repo.git("switch", "-qc", "topic")
    change(repo, "import os", "import sys")
    repo.run("edit", key, flag, value)
    repo.run("approve", key, "--yes")
    repo.commit("Widen")
    assert repo.json("show", key)[flag[2:]] == value
    repo.git("switch", "-q", "main")
    assert repo.json("show", key)[flag[2:]] == was


def test_lines_that_go_back_do_not_confirm_the_wording_that_replaced_theirs(repo, key):
    change(repo, "retries=3", "retries=5")
    repo.run("edit", key, "--statement", "Retry five times, because the gateway drops the first four.")
    repo.run("approve", key, "--yes")
    repo.commit("Reword")
    change(repo, "retries=5", "retries=3")
    assert [item["citation"] for item in repo.json("verify", status=1)["captures"]] == ["changed"]


@pytest.mark.parametrize("with_files", [True, False])
def test_a_fetched_revert_of_a_replacement_brings_the_old_rule_back(repo, key, with_files):
    repo.commit("Back off", {"backoff.py": "PAUSE = seconds(30, jitter=True)\n"})
    work = repo.git("rev-parse", "HEAD")
    new = repo.add("Pause for long, because the gateway counts each minute.", "--cite", "backoff.py:1")
    repo.run("supersede", key, new)
    repo.run("approve", new, "--yes")
    files = repo.commit("Replace the rule")
    repo.git("switch", "-qc", "revert")
    repo.git("-c", "core.hooksPath=/dev/null", "revert", "--no-edit", *[files] * with_files, work)
    assert RULE in repo.run("context", "fetch.py").out
    assert repo.json("show", new)["status"] == ("rejected" if with_files else "stale")
    repo.run("report", "--fail-on", "disturbed", "topic..revert", status=0 if with_files else 1)
    repo.run("apply", "--check", status=0 if with_files else 1)


def test_what_a_revert_took_back_can_be_decided_again(repo, key):
    new = repo.add("Pause for long, because the gateway counts each minute.")
    repo.run("approve", new, "--yes")
    repo.commit("Another rule")
    for _ in range(2):
        repo.run("supersede", key, new)
        repo.run("apply", "--yes")
        repo.commit("Replace the rule")
        assert repo.json("show", key)["status"] == "superseded"
        repo.git("revert", "--no-edit", "HEAD")
        assert repo.json("show", key)["status"] == "approved"


def test_the_report_says_if_a_retired_rule_is_still_written(repo, key):
    change(repo, "import os", "import sys")
    repo.run("reject", key)
    assert "Agents are told it until" in " ".join(repo.run("report").out.split())
    repo.run("apply", "--yes")
    repo.commit("Retire")
    assert "retires it." in (text := repo.run("report").out) and "Agents" not in text


def test_apply_names_the_conflicts_that_it_leaves(repo, key):
    for branch in ("topic", "main"):
        repo.git("switch", "-q", branch)
        repo.commit("Instruct", {"CLAUDE.md": f"# Notes from {branch}\n", "notes.txt": f"{branch}\n"})
    assert repo.spawn("git", "merge", "topic").status == 1
    said = repo.run("apply", "--yes", status=None).err
    assert "CLAUDE.md is still in conflict" in said and "notes.txt" not in said


def test_the_report_of_a_revert_shows_the_rule_that_comes_back(repo, key):
    repo.run("reject", key)
    repo.run("apply", "--yes")
    repo.commit("Retire")
    repo.git("switch", "-qc", "revert")
    repo.git("revert", "--no-edit", "HEAD")
    assert [(item["id"], item["change"]) for item in repo.json("report", "topic..revert")["revised"]] == [
        (key, "restored")
    ]


def test_the_first_releases_flag_for_a_reverted_rewording_is_cleared(repo, key):
    change(repo, "import os", "import sys")
    repo.run("edit", key, "--statement", "Never retry often, because the gateway bans clients that do.")
    repo.git("revert", "--no-edit", "HEAD")
    with open_session(repo.path) as session:
        # That release takes the commit of any event for one that taught the capture.
        with session.store.change("flag") as recording:
            recording.add(key, "flag", commit=session.head, cause="reverted")
        assert session.catalog.get(key).flag == "reverted"
        follow_rewrites(session)
    assert repo.json("show", key)["flag"] == ""


@pytest.mark.parametrize("reverted", [False, True])
@pytest.mark.parametrize("branch", ["topic", "main"])
def test_a_shallow_clone_goes_by_the_files_on_what_was_retired(repo, key, branch, reverted):
    origin = repo.clone("origin.git", "--bare")
    repo.git("remote", "add", "origin", str(origin.path))
    repo.run("init")
    repo.run("push")
    repo.git("switch", "-q", branch)
    repo.run("reject", key)
    repo.run("apply", "--yes")
    repo.commit("Retire")
    repo.git("switch", "-q", "main")
    repo.git("merge", "topic")
    if reverted:
        repo.git("revert", "--no-edit", "HEAD")
    repo.commit("Later")
    repo.git("push", "origin", "main")
    clone = origin.clone("ci", "--depth=1", "--branch=main")
    clone.run("pull")
    assert clone.json("show", key)["status"] == ("approved" if reverted else "rejected")
    clone.run("apply", "--check")


def test_apply_in_a_stopped_rebase_leaves_a_later_commits_document_to_it(repo, key):
    change(repo, "import os", "import sys")
    repo.run("approve", repo.add("Back off, since bursts are billed twice.", "--cite", "fetch.py:4"), "--yes")
    repo.commit("Another rule")
    repo.git("switch", "-q", "main")
    change(repo, "import os", "import re")
    assert repo.spawn("git", "rebase", "main", "topic").status == 1
    repo.git("checkout", "--theirs", "fetch.py")
    repo.run("apply", "--yes")
    repo.git("add", "--update")
    repo.git("-c", "core.editor=:", "rebase", "--continue")
    assert repo.git("log", "-1", "--format=%s") == "Another rule"
    repo.run("apply", "--check")
