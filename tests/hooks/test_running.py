"""What the hooks do on push, pull and merge, and what they must never do."""

import pytest
from filelock import FileLock

MANIFEST = "Write the manifest before the chunks, because the sweeper deletes chunks that no manifest names."
CLOCK = "Use the monotonic clock for retries, since wall time jumps when laptops resume."


def ours(result):
    assert result.status == 0, result.err
    return [line for line in result.err.splitlines() if "knowledge:" in line]


def land(repo, origin, *messages):
    for message in messages:
        repo.commit(message)
    repo.git("push", "-q", str(origin.path), "main")


@pytest.mark.parametrize(
    ("each_git", "pull"),
    [
        ("system", ["pull"]),
        ("system", ["pull", "--rebase"]),
        ("system", ["pull", "--no-rebase", "origin", "main"]),
        ("recent", ["pull"]),
        ("reftable", ["pull", "--rebase"]),
        ("recent", ["pull", "--no-rebase", "origin", "main"]),
    ],
    indirect=["each_git"],
)
def test_a_pull_stages_and_touches_nothing_else(each_git, repo, origin, ready, pull):
    land(repo, origin, f"Upload (#1)\n\nLesson: {MANIFEST}", f"Retry (#2)\n\nLesson: {CLOCK}")
    if pull[1:]:
        ready.commit("Work of my own", {"mine.py": "1\n"})
    assert ours(ready.spawn("git", *pull)) == ["knowledge: staged 2 captures (git knowledge review)"]
    assert {(item["cycle"], item["status"]) for item in ready.captures()} == {("PR #1", "staged"), ("PR #2", "staged")}
    assert ready.git("status", "--porcelain") == ""
    ready.run("undo", status=None)
    assert len(ready.captures()) == 2


def test_a_pull_that_names_its_branch_brings_knowledge_too(origin, ready):
    other = origin.clone("other")
    other.commit()
    capture = other.add(MANIFEST)
    other.git("push")
    other.run("push")
    ready.git("pull", "origin", "main")
    assert capture in ready.git("log", "-1")


def test_a_large_pull_is_bounded_and_says_how_to_finish(repo, origin, ready):
    ready.run("config", "--local", "merged.most-cycles", "2")
    land(repo, origin, "One (#1)", "Two (#2)", f"Three (#3)\n\nLesson: {CLOCK}")
    assert ours(ready.spawn("git", "pull")) == ["knowledge: 1 merge not read yet (git knowledge extract --merged)"]
    assert [item["cycle"] for item in ready.json("extract", "--merged")["captures"]] == ["PR #3"]


def test_only_the_best_are_staged_besides_explicit_marks(ready):
    ready.run("config", "--local", "merged.limit", "1")
    ready.git("switch", "-qc", "topic")
    reasons = {
        "a.py": "We must write the manifest first, because otherwise the sweeper deletes chunks that it lacks.",
        "b.py": "Never use wall time here, because it jumps when a laptop resumes and the loop would spin.",
    }
    for path, reason in reasons.items():
        ready.commit(f"Add {path}\n\n{reason}", {path: f"run_{path[0]}()\n"})
    ready.commit("Pin\n\nDecision: Pin the parser to version 3, since 4 drops comments.")
    assert len(ready.json("extract", "--dry-run")["captures"]) == 3
    ready.git("switch", "-q", "main")
    ready.git("merge", "--no-ff", "topic")
    assert sorted(item["score"] == 1 for item in ready.captures()) == [False, True]


def test_a_conflicted_merge_is_extracted_when_it_is_committed(each_git, ready):
    ready.git("switch", "-qc", "topic")
    ready.commit(f"Upload\n\nLesson: {MANIFEST}", {"README.md": "One\n"})
    ready.git("push", "origin", "topic")
    ready.git("switch", "-q", "main")
    ready.commit("Clash", {"README.md": "Two\n"})
    assert ready.spawn("git", "merge", "topic").status == 1
    ready.commit("Settle it", {"README.md": "Both\n"})
    assert [(item["statement"], item["cycle"]) for item in ready.captures()] == [(MANIFEST, "topic")]


def test_a_merge_into_another_branch_extracts_nothing(ready):
    ready.git("switch", "-qc", "topic")
    ready.commit(f"Upload\n\nLesson: {MANIFEST}")
    ready.git("switch", "-qc", "other", "main")
    ready.git("merge", "--no-ff", "topic")
    assert ready.captures() == []


def test_a_broken_installation_is_silent(ready, script, tmp_path, monkeypatch):
    ready.add(MANIFEST)
    script(tmp_path / "bin/git-knowledge", "#!/bin/sh\necho Traceback; echo ModuleNotFoundError >&2; exit 1\n")
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    for command in (["commit", "-q", "--amend", "-m", "Reworded"], ["push", "-qf"]):
        result = ready.spawn("git", *command)
        assert (result.status, result.out, result.err) == (0, "", "")


def test_a_hook_that_cannot_get_on_gives_up(ready):
    ready.add(MANIFEST)
    ready.run("config", "hooks.seconds", "1")
    with FileLock(ready.path / ".git/knowledge/lock"):
        (line,) = ours(ready.spawn("git", "commit", "--amend", "-m", "Reworded"))
    assert "gave up after 1 s" in line


def test_python_starts_only_when_there_is_work(each_git, ready, starts):
    ready.add(MANIFEST)
    ready.git("push")
    log = starts()
    ready.commit("Move on", {"other.py": "1\n"})
    ready.git("commit", "--amend", "-m", "Reworded")
    ready.git("push")
    ready.git("branch", "spare")
    ready.git("branch", "-D", "spare")
    ready.git("gc")
    assert log.read_text() == ""
    ready.git("switch", "-qc", "topic", "HEAD^")
    for number in range(5):
        ready.commit(files={f"{number}.py": "1\n"})
    ready.git("rebase", "main")
    ready.git("rebase", "--force-rebase", "main")
    ready.git("switch", "-qc", "behind", "main^")
    ready.git("merge", "--no-ff", "main")
    assert log.read_text() == "post-rewrite\n"


@pytest.mark.parametrize("pull", [["pull"], ["pull", "--rebase"], ["pull", "--no-rebase", "origin", "main"]])
@pytest.mark.parametrize("committed", [False, True])
def test_a_pull_says_when_there_is_something_to_write(origin, ready, pull, committed):
    other = origin.clone("other")
    other.run("approve", other.add(MANIFEST), "--yes", *([] if committed else ["--no-write"]))
    other.commit()
    other.git("push")
    other.run("push")
    if pull[1:]:
        ready.commit("Work of my own", {"mine.py": "1\n"})
    news = [] if committed else ["knowledge: 1 approved capture to write (git knowledge apply)"]
    assert ours(ready.spawn("git", *pull)) == news
    other.commit()
    other.git("push")
    assert ours(ready.spawn("git", *pull)) == []


def test_a_branch_is_not_told_to_write_what_the_default_branch_has(origin, ready):
    ready.git("switch", "-qc", "topic")
    ready.git("push", "-qu", "origin", "topic")
    other = origin.clone("other")
    other.run("approve", other.add(MANIFEST), "--yes")
    other.commit()
    other.git("switch", "-q", "topic")
    other.commit("More", {"more.py": "1\n"})
    other.git("push", "--all")
    other.run("push")
    assert ours(ready.spawn("git", "pull")) == []


@pytest.mark.parametrize("branch", ["open", "merged and deleted"])
def test_a_pull_leaves_the_writing_to_a_team_that_does_it_by_pull_request(origin, ready, branch):
    other = origin.clone("other")
    other.run("approve", other.add(MANIFEST), "--no-write")
    other.run("apply", "--branch", "updates")
    if branch == "open":
        other.git("push", "origin", "updates")
    else:
        other.git("merge", "updates")
        other.run("approve", other.add("Never restart the worker by hand, because it holds a lease."), "--no-write")
    other.commit()
    other.git("push")
    other.run("push")
    assert ours(ready.spawn("git", "pull")) == []
    assert "1 file, left to the team's pull request" in ready.run("status").out
    assert "through a pull request" in ready.run("apply", "--yes").err


@pytest.mark.parametrize("command", [["push"], ["pull"], ["knowledge", "sync"]])
def test_a_dispute_is_told_when_it_arrives(origin, ready, command):
    key = ready.add(MANIFEST)
    ready.git("push")
    other = origin.clone("other")
    other.run("pull")
    other.run("reject", key)
    other.run("push")
    ready.run("approve", key, "--no-write")
    if command == ["pull"]:
        other.commit()
        other.git("push")
    assert ready.spawn("git", *command).err.count("1 capture now disputed") == 1


def test_abandoning_commits_starts_the_tidying_while_knowledge_is_unpublished(each_git, ready, calls):
    ready.add(MANIFEST)
    ready.git("switch", "-qc", "topic")
    ready.commit()
    ready.commit()
    ready.git("branch", "-m", "renamed")
    ready.git("gc")
    ready.git("switch", "-q", "--detach", "main")
    ready.git("switch", "-q", "renamed")
    assert calls() == []
    ready.git("commit", "--amend", "--allow-empty", "-m", "Reworded")
    ready.git("reset", "--hard", "HEAD^")
    ready.git("switch", "-q", "main")
    ready.git("branch", "-D", "renamed")
    assert calls() == ["post-rewrite amend", "post-rewrite abandoned", "post-rewrite abandoned"]
