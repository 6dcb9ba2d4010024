"""What a push stages, and what a plain fetch shows."""

import pytest

DECISION = "Pin the parser to version 3, since 4 drops comments."
REASONS = [
    "We must write the manifest first, because otherwise the sweeper deletes chunks that it lacks.",
    "Never use wall time here, because it jumps when a laptop resumes and the loop would spin.",
    "Never retry a 409, because the server has applied the write and a retry would duplicate it.",
    "The lock must be taken before the read, otherwise two workers both see an empty queue.",
    "Do not cache this token, because the gateway revokes it whenever a replica restarts.",
]


def explain(repo, *numbers):
    for number in numbers:
        repo.commit(f"Add {number}\n\n{REASONS[number]}", {f"f{number}.py": f"run_{number}()\n"})


def said(repo, *args):
    result = repo.spawn("git", *args)
    assert result.status == 0, result.err
    return "".join(line for line in result.err.splitlines() if line.startswith("knowledge:"))


def statements(repo, *args):
    return sorted(item["statement"] for item in repo.captures(*args))


@pytest.fixture
def topic(ready):
    ready.git("switch", "-qc", "topic")
    return ready


def squash(origin):
    server = origin.clone("server")
    server.git("merge", "--squash", "origin/topic")
    commit = server.commit("Parse (#7)")
    server.git("push", "origin", "main", ":topic")
    return commit


def test_a_decision_survives_a_title_only_squash_in_a_fresh_clone(each_git, origin, topic):
    topic.commit(f"Pin\n\nDecision: {DECISION}", {"pins.txt": "parser==3\n"})
    assert "staged 1 capture (git knowledge review); published 1 capture" in said(topic, "push", "origin", "topic")
    topic.commit("More", {"more.py": "1\n"})
    topic.git("push", "origin", "topic")
    commit = squash(origin)
    fresh = origin.clone("fresh")
    fresh.run("init")
    assert [(item["statement"], item["applies"]) for item in fresh.captures()] == [(DECISION, True)]
    assert DECISION in fresh.git("notes", "--ref=knowledge", "show", commit)


def test_three_of_five_are_staged_and_the_others_stay_within_reach(origin, topic, published, calls):
    explain(topic, *range(5))
    line = said(topic, "push", "origin", "topic")
    assert "staged 3 of 5 captures" in line
    assert "review --status set-aside" in line
    aside = topic.json("review", "--status", "set-aside")["captures"]
    assert [item["statement"] in published(origin) for item in aside] == [False, False]
    status = topic.run("status").out
    assert (status.count("set-aside"), "3 staged, 2 set-aside" in status) == (1, True)
    calls()
    topic.git("push", "origin", "topic")
    assert calls() == []
    topic.run("approve", aside[0]["id"], "--no-write")
    topic.git("push", "origin", "topic")
    assert aside[0]["statement"] in published(origin)


def test_a_copy_of_a_comment_is_set_aside_in_silence_and_takes_no_room(topic):
    topic.commit("Add", {"a.py": f"# {REASONS[0]}\nrun()\n"})
    assert said(topic, "push", "origin", "topic") == ""
    assert (statements(topic), statements(topic, "--status", "set-aside")) == ([], REASONS[:1])
    explain(topic, 1)
    assert "staged 1 capture" in said(topic, "push", "origin", "topic")


def test_the_limit_is_for_the_branch_and_its_merge_together(origin, topic):
    teammate = origin.clone("teammate")
    teammate.run("init")
    explain(topic, 0, 1)
    topic.git("push", "origin", "topic")
    topic.git("push", "origin", "topic:backup")
    explain(topic, 2, 3, 4)
    assert "staged 1 of 3" in said(topic, "push", "origin", "topic")
    staged = statements(topic)
    squash(origin)
    topic.git("switch", "-q", "main")
    for clone in (topic, teammate):
        assert said(clone, "pull") == ""
        assert statements(clone) == staged


def test_only_the_pushers_accepted_commits_are_read(origin, topic, script):
    other = origin.clone("other")
    other.commit("Theirs\n\nLesson: The CDN ignores Vary headers on private responses.")
    other.git("push", "origin", "HEAD:theirs")
    topic.git("pull", "origin", "theirs")
    topic.commit(f"Pin\n\nDecision: {DECISION}")
    topic.commit("Later\n\nRisk: Two workers can claim one job.")
    topic.git("push", "--dry-run", "origin", "topic")
    script(origin.path / "hooks/pre-receive", "#!/bin/sh\nexit 1\n")
    assert topic.spawn("git", "push", "origin", "topic").status == 1
    assert topic.captures() == []
    (origin.path / "hooks/pre-receive").unlink()
    topic.git("push", "origin", "topic^:refs/heads/topic")
    assert statements(topic) == [DECISION]


def test_each_branch_of_one_push_is_read(origin, topic, published):
    explain(topic, 0)
    topic.git("switch", "-qc", "second", "main")
    explain(topic, 1)
    topic.git("push", "origin", "topic", "second")
    assert all(text in published(origin) for text in REASONS[:2])


def test_of_the_default_branch_only_marks_are_staged(origin, ready, published):
    explain(ready, 0)
    ready.commit(f"Pin\n\nDecision: {DECISION}")
    ready.git("push")
    assert (statements(ready, "--status", "all"), DECISION in published(origin)) == ([DECISION], True)


def test_a_branch_is_read_once_and_not_at_all_when_switched_off(topic, calls):
    topic.commit("Nothing to learn", {"a.py": "1\n"})
    topic.git("push", "origin", "topic")
    assert calls() == ["pre-push accepted"]
    topic.git("push", "origin", "topic")
    topic.run("config", "hooks.stage-on-push", "false")
    topic.commit(f"Pin\n\nDecision: {DECISION}")
    topic.git("push", "origin", "topic")
    assert (calls(), topic.captures()) == ([], [])


def test_a_push_that_git_does_not_report_is_read_too(origin, soon):
    narrow = origin.clone("narrow", "--single-branch")
    narrow.run("init")
    narrow.git("switch", "-qc", "topic")
    narrow.commit(f"Pin\n\nDecision: {DECISION}")
    narrow.git("push", "origin", "topic")
    assert soon(DECISION, origin)


@pytest.mark.parametrize(
    ("each_git", "command"),
    [("system", "fetch"), ("system", "pull"), ("recent", "pull"), ("reftable", "fetch")],
    indirect=["each_git"],
)
def test_plain_git_shows_a_teammates_notes(each_git, origin, topic, calls, command):
    teammate = origin.clone("teammate")
    teammate.run("init")
    topic.commit(f"Pin\n\nDecision: {DECISION}")
    topic.git("push", "origin", "topic")
    calls()
    teammate.git(command)
    assert len(calls()) == 1
    assert DECISION in teammate.git("log", "--notes=knowledge", "--format=%N", "origin/topic")
    origin.git("branch", "another", "topic")
    teammate.git("fetch")
    teammate.git("gc")
    assert calls() == []
