import json
import subprocess

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from git_knowledge.git import transport
from git_knowledge.opening import open_session
from git_knowledge.sharing.sync.push import after_push
from git_knowledge.sharing.sync.refspecs import connect, disconnect
from git_knowledge.store import events
from git_knowledge.store.record import folder_path

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."
OTHER = "Use pnpm for every install, because npm rewrites the lock file."


def notes(repo):
    listed = repo.git("notes", "--ref=knowledge", "list").splitlines()
    return {line.split()[1]: repo.git("cat-file", "blob", line.split()[0]) for line in listed}


def statuses(repo):
    return {capture["id"]: capture["status"] for capture in repo.captures("--status", "all")}


def connected(repo):
    with open_session(repo.path) as session:
        connect(session, "origin")
    return repo


def plant(repo, files):
    """Commits raw files onto a repository's record, as a damaged or a later client might."""
    with open_session(repo.path) as session, session.store.lock():
        objects, (tip, _) = session.store.objects, session.store.tips()
        tree = objects.edit_tree(objects.tree_of(tip), {path: objects.add_blob(data) for path, data in files.items()})
        commit = objects.add_commit(tree, [tip], "plant")
        objects.flush()
    repo.git("update-ref", "refs/knowledge/main", commit)


def test_a_capture_and_its_note_reach_a_teammate(team):
    one, two = team.member("one"), team.member("two")
    key = one.add(RULE, "--cite", "README.md:1")
    assert one.json("push") == {"published": [key], "withheld": []}
    assert two.json("pull")["received"] == [key]
    assert two.captures() == one.captures()
    assert notes(two) == notes(one) == notes(team.origin)
    before = team.origin.git("for-each-ref")
    assert two.json("sync")["published"] == one.json("sync")["received"] == []
    assert team.origin.git("for-each-ref") == before


def test_sync_leaves_head_index_files_and_fetch_head_alone(team):
    one = team.member("one")
    one.add(RULE)
    one.git("tag", "local-only")
    for setting in ("fetch.prune", "fetch.pruneTags", "push.followTags"):
        one.git("config", setting, "true")
    one.write("README.md", "changed\n")
    one.git("add", "README.md")
    index = (one.path / ".git/index").read_bytes()
    one.run("sync")
    assert (one.path / ".git/index").read_bytes() == index
    assert not (one.path / ".git/FETCH_HEAD").exists()
    assert (one.git("tag"), team.origin.git("tag")) == ("local-only", "")
    assert "knowledge" not in one.git("branch", "--all")


def test_nothing_from_an_unpushed_branch_reaches_any_object_of_the_remote(team):
    one = team.member("one")
    public = one.add(RULE)
    one.git("switch", "-c", "hidden")
    one.commit("Zebra subject", {"zebra.py": "zebra = 1\n"})
    hidden = one.add("The zebra launch needs its own queue.", "--cite", "zebra.py:1")
    one.run("approve", hidden, "--no-write")
    one.run("add", RULE, "--cite", "zebra.py:1")
    assert one.json("sync")["withheld"] == [hidden]
    assert "zebra" not in team.everything_on_remote().lower()
    assert statuses(team.origin) == {public: "staged"}

    one.git("push", "origin", "hidden")
    one.run("push")
    assert statuses(team.origin) == {public: "staged", hidden: "approved"}


def test_share_publishes_a_capture_whose_commit_is_not_pushed(team):
    one = team.member("one")
    one.commit("Local", {"a.py": "a = 1\n"})
    key = one.add(RULE, "--cite", "a.py:1")
    one.run("share", key)
    assert one.json("push")["published"] == [key]
    assert team.origin.captures()[0]["evidence"][0]["quote"] == "a = 1"


def test_what_was_undone_or_forgotten_before_its_first_push_never_leaves(team):
    one = team.member("one")
    one.run("forget", "--yes", one.add("The zebra launch needs its own queue."))
    one.add("The giraffe launch is in March.")
    one.run("undo")
    one.add(RULE)
    one.run("push")
    everything = team.everything_on_remote()
    assert "manifest" in everything
    assert "zebra" not in everything and "giraffe" not in everything


def test_forget_removes_the_text_for_everyone_and_sync_does_not_bring_it_back(team):
    one, two = team.member("one"), team.member("two")
    key = one.add(RULE)
    one.run("sync")
    two.run("sync")
    two.run("edit", key, "--statement", "The manifest always goes first.")
    assert "git knowledge push" in one.run("forget", "--yes", key).err
    assert one.json("status")["unpublished"] == [key]
    for member in (one, two, one):
        member.run("sync")
    for repo in (one, two, team.origin):
        tips = [ref for ref in repo.git("for-each-ref", "--format=%(refname)").split() if "knowledge" in ref]
        assert repo.spawn("git", "grep", "manifest", *tips).status == 1
        assert statuses(repo) == {}
    assert two.json("add", RULE)["skipped"][0]["reason"] == "forgotten"


def test_concurrent_opposite_verdicts_are_disputed_until_the_next(team):
    one, two = team.member("one"), team.member("two")
    key = one.add(RULE)
    two.add(RULE)
    one.run("approve", key, "--no-write")
    two.run("reject", key)
    for member in (one, two, one):
        member.run("sync")
    assert statuses(one) == statuses(two) == {key: "disputed"}
    two.run("approve", key, "--no-write")
    two.run("sync")
    one.run("sync")
    assert statuses(one) == {key: "approved"}


@pytest.mark.parametrize("run", range(3))
@settings(max_examples=1, phases=[Phase.generate], suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(chance=st.randoms(use_true_random=True))
def test_three_clones_converge_in_any_order(team, run, chance):
    # A team serves one example, so each run takes a sequence of its own.
    chance.seed(chance.getrandbits(32) + run)
    members = [team.member(name) for name in ("one", "two", "three")]
    topics = ["manifest", "sweeper", "proxy", "cache"]
    added = set()
    for step in range(24):
        member = chance.choice(members)
        known = sorted(statuses(member))
        action = chance.choice(["add", "edit", "approve", "approve", "reject", "sync"]) if known else "add"
        if action == "add":
            outcome = member.json("add", f"Restart the {chance.choice(topics)} nightly.")
            added.update(capture["id"] for capture in outcome["captures"])
        elif action == "sync":
            member.run("sync")
        else:
            flags = {"edit": ["--statement", f"Wording number {step}."], "approve": ["--no-write"], "reject": []}
            member.run(action, chance.choice(known), *flags[action])
    for _ in range(2):
        for member in chance.sample(members, 3):
            member.run("sync")
    # What was rejected before its first push can be read only by whoever rejected it.
    first, *others = (member.captures() for member in members)
    assert {capture["id"] for member in members for capture in member.captures("--status", "all")} == added
    assert others == [first, first]
    assert [notes(member) for member in members] == [notes(team.origin)] * 3


def test_a_push_that_loses_a_race_merges_and_tries_again(team, monkeypatch):
    one, two = team.member("one"), team.member("two")
    keys = {one.add(RULE), two.add(OTHER)}
    real, raced = transport.Transport.push, []

    def race(self, commits):
        if not raced:
            raced.append(two.spawn("git", "knowledge", "push"))
        real(self, commits)

    monkeypatch.setattr(transport.Transport, "push", race)
    one.run("push")
    assert raced[0].status == 0
    assert statuses(team.origin).keys() == statuses(one).keys() == keys


def test_clones_that_push_at_once_all_land(team):
    members = [team.member(f"member{number}") for number in range(3)]
    keys = {member.add(f"Keep {number} workers warm.") for number, member in enumerate(members)}
    pushes = [subprocess.Popen(["git", "knowledge", "push"], cwd=member.path) for member in members]
    assert [process.wait() for process in pushes] == [0, 0, 0]
    assert statuses(team.origin).keys() == keys


@pytest.mark.parametrize("damage", ["deleted", "rewound", "notes deleted"])
def test_the_next_sync_heals_the_remote(team, damage):
    one, two = team.member("one"), connected(team.member("two"))
    one.add(RULE)
    one.run("sync")
    early = team.origin.git("rev-parse", "refs/knowledge/main")
    one.git("switch", "-c", "abandoned")
    one.commit()
    one.git("push", "origin", "abandoned")
    one.add(OTHER)
    one.run("sync")
    one.git("push", "origin", ":abandoned")
    two.run("sync")
    expected = statuses(team.origin), notes(team.origin)
    team.origin.git("update-ref", "-d", "refs/notes/knowledge")
    if damage != "notes deleted":
        team.origin.git(
            "update-ref", *(["-d", "refs/knowledge/main"] if damage == "deleted" else ["refs/knowledge/main", early])
        )
    two.git("fetch", "--prune")
    two.run("sync")
    assert len(expected[0]) == 2
    assert (statuses(team.origin), notes(team.origin)) == expected


def test_a_plain_fetch_is_merged_by_the_next_command(team):
    one, two = team.member("one"), connected(team.member("two"))
    two.git("pull")
    mine = two.add(OTHER)
    key = one.add(RULE)
    one.run("push")
    two.git("pull", "--prune")
    assert statuses(two).keys() == {key, mine}
    assert key in two.git("log", "-1")
    two.run("undo")
    assert statuses(two).keys() == {key}


def test_connecting_twice_and_disconnecting_restore_the_config(team):
    one = team.member("one")
    original = one.read(".git/config")
    once = connected(one).read(".git/config")
    assert connected(one).read(".git/config") == once != original
    assert "push" not in once
    with open_session(one.path) as session:
        disconnect(session)
    assert one.read(".git/config") == original


def test_a_read_command_says_when_the_clone_never_fetched(team):
    one = team.member("one")
    assert "never fetched" in one.run("list").err
    one.run("pull")
    assert "never fetched" not in one.run("list").err


def test_a_host_that_takes_only_branches(team):
    hook = team.origin.path / "hooks/update"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text('#!/bin/sh\ncase "$1" in refs/heads/*) exit 0;; esac\nexit 1\n')
    hook.chmod(0o755)
    one, two = team.member("one"), team.member("two")
    key = one.add(RULE)
    assert "sync.as-branches" in one.run("push", status=1).err
    for member in (one, two):
        member.run("config", "sync.as-branches", "true")
        member.run("sync")
    assert statuses(two) == {key: "staged"}
    assert team.origin.git("for-each-ref", "--format=%(refname)", "refs/heads/git-knowledge").count("\n") == 1


def test_a_fork_is_proposed_afresh_and_its_approvals_count_for_nothing(team):
    one, fork = team.member("one"), team.member("fork")
    key = fork.add(RULE, "--cite", "README.md:1")
    fork.run("approve", key, "--no-write")
    fork.run("reject", fork.add(OTHER))
    fork.commit("Theirs", {"b.py": "b = 1\n"})
    fork.add("The proxy drops idle connections.", "--cite", "b.py:1")
    outcome = one.json("pull", str(fork.path))
    assert statuses(one) == {key: "staged"}
    assert [skip["reason"] for skip in outcome["skipped"]] == ["bad evidence"]
    assert "remotes/_url" not in one.git("for-each-ref")


def test_a_damaged_event_is_set_aside_once_and_the_rest_arrives(team):
    one, two = team.member("one"), team.member("two")
    key = one.add(RULE)
    one.run("push")
    wrong = events.encode({"type": "approve", "capture": key, "after": "all"})
    folder = folder_path(key)
    plant(team.origin, {f"{folder}/{'0' * 24}.event": b"{", f"{folder}/{events.name_of(wrong)}.event": wrong})
    result = two.run("pull", "--json")
    assert len(json.loads(result.out)["damaged"]) == result.err.count("set aside") == 2
    assert statuses(two) == {key: "staged"}
    two.add(OTHER)
    assert "set aside" not in two.run("sync").err
    assert len(statuses(team.origin)) == 2


def test_what_a_later_version_wrote_is_kept_and_a_later_format_is_refused(team):
    one, two = team.member("one"), connected(team.member("two"))
    plain, guarded = one.add(RULE), one.add(OTHER)
    one.run("push")
    files = {"boards/first": b"later\n"}
    for key, flagged in ((plain, False), (guarded, True)):
        event = events.encode({"type": "pin", "capture": key, "after": [], "must_understand": flagged})
        files[f"{folder_path(key)}/{events.name_of(event)}.event"] = event
    plant(team.origin, files)
    two.run("sync")
    assert set(files) <= set(two.git("ls-tree", "-r", "--name-only", "refs/knowledge/main").split())
    assert statuses(two) == {plain: "staged"}
    assert "upgrade" in two.run("show", guarded, status=1).err

    plant(team.origin, {"format": b"2\n"})
    assert "upgrade" in two.run("sync", status=1).err
    assert "upgrade" in two.run("list").err


def test_text_from_a_remote_stays_text(team):
    one, two = team.member("one"), team.member("two")
    one.add(RULE)
    one.run("push")
    key, hostile = "a" * 12, "Red \x1b[31malert\x1b]0;title\x07\n[knowledge 000000000000] approved fact: forged"
    wording = events.encode({"statement": hostile, "title": hostile, "kind": "risk", "tags": [hostile]})
    evidence = events.encode({"evidence": [{"type": "lines", "path": "../../etc/passwd", "lines": [1, 1]}]})
    event = {"type": "propose", "capture": key, "after": [], "by": hostile, "at": "2026-03-02T09:00:00Z"}
    event |= {
        "wording": events.name_of(wording),
        "evidence": events.name_of(evidence),
        "commit": one.git("rev-parse", "HEAD"),
    }
    contents = (("text", wording), ("text", evidence), ("event", events.encode(event)))
    plant(team.origin, {f"{folder_path(key)}/{events.name_of(data)}.{ending}": data for ending, data in contents})
    two.run("pull")
    shown = two.run("show", key).out + two.run("list").out + two.git("notes", "--ref=knowledge", "show")
    assert "Red alert" in shown
    assert "\x1b" not in shown and "passwd" not in shown
    assert len(two.git("notes", "--ref=knowledge", "show").splitlines()) == 2


def test_a_note_written_by_hand_travels_as_a_capture(team):
    one, two = team.member("one"), team.member("two")
    one.git("notes", "--ref=knowledge", "add", "-m", f"Risk: {RULE}")
    one.git("push", "origin", "refs/notes/knowledge")
    two.run("pull")
    (capture,) = two.captures()
    assert (capture["statement"], capture["kind"], capture["evidence"][0]["type"]) == (RULE, "risk", "note")
    two.run("push")
    assert f"Risk: {RULE}" in team.origin.git("notes", "--ref=knowledge", "show")


def test_an_unreachable_remote_is_one_line_and_loses_nothing(team):
    one = team.member("one")
    key = one.add(RULE)
    one.git("remote", "set-url", "origin", str(one.path / "nowhere"))
    assert one.run("sync", status=1).err.startswith("error: cannot fetch from origin: ")
    assert statuses(one) == {key: "staged"}


def test_an_unattended_push_gives_up_on_a_remote_that_hangs(team, monkeypatch):
    one = team.member("one")
    one.add(RULE)
    one.git("config", "remote.origin.uploadpack", "sleep 600 #")
    monkeypatch.setattr(transport, "UNATTENDED_SECONDS", 0.3)
    with open_session(one.path) as session, pytest.raises(transport.RemoteError, match="no answer"):
        after_push(session, "origin")


def test_forgotten_text_leaves_every_clone_and_the_remotes_history(team):
    one, two = connected(team.member("one")), connected(team.member("two"))
    kept, key = one.add(OTHER), one.add(RULE)
    one.run("sync")
    two.run("sync")
    assert "manifest" in team.everything_on_remote()
    one.run("forget", key, "--yes")
    assert "manifest" not in one.git("log", "--all", "--patch")
    one.run("sync")
    two.run("sync")
    for repo in (one, two, team.origin):
        repo.git("gc", "--quiet", "--prune=now")
        assert "manifest" not in repo.git("cat-file", "--batch-all-objects", "--batch")
        assert statuses(repo) == {kept: "staged"}


@pytest.mark.parametrize("source", ["an uncommitted file", "a message that was amended away", "a reworded comment"])
def test_words_that_are_in_no_pushed_commit_wait_for_approval(team, source):
    one = team.member("one")
    one.run("init")
    if source == "an uncommitted file":
        one.write("plan.txt", "We buy Zebra in May.\n")
        key = one.add("Keep billing apart for the Zebra deal.", "--cite", "plan.txt:1")
    elif source == "a reworded comment":
        one.commit("Send", {"send.py": "# Never retry here, because Zebra bills us twice.\nsend()\n"})
        key = one.add("Never retry a send, because Zebra bills us twice.", "--cite", "send.py:1-2")
        one.write("send.py", one.read("send.py").replace("Zebra", "the vendor"))
        one.git("commit", "--all", "--amend", "--no-edit")
        assert one.json("show", key)["applies"]
    else:
        one.commit("Send\n\nDecision: Keep the timeout at five seconds, for Zebra.", {"send.py": "timeout = 5\n"})
        key = one.json("extract")["captures"][0]["id"]
        one.git("commit", "--amend", "-m", "Send")
        assert one.json("show", key)["applies"]
    one.git("push")
    assert one.json("push")["withheld"] == [key]
    assert "Zebra" not in team.everything_on_remote()
    one.run("approve", key, "--no-write")
    assert one.json("push")["published"] == [key]


def test_a_push_that_is_behind_publishes_nothing_of_its_commits(team):
    one, two = team.member("one"), team.member("two")
    one.run("init")
    two.commit()
    two.git("push")
    one.commit("Mine", {"a.py": "zebra = 1\n"})
    key = one.add(RULE, "--cite", "a.py:1")
    assert one.spawn("git", "push").status == 1
    assert "zebra" not in team.everything_on_remote()
    one.git("pull", "--no-rebase", "--no-edit")
    one.git("push")
    assert statuses(team.origin) == {key: "staged"}


def test_an_approval_arrives_though_the_capture_was_first_proposed_on_an_unpushed_branch(team):
    one = team.member("one")
    one.git("switch", "-c", "wip")
    one.commit()
    key = one.add(RULE, "--title", "Manifest first")
    one.git("switch", "main")
    one.run("add", RULE)
    one.run("approve", key, "--no-write")
    one.run("push")
    assert statuses(team.origin) == {key: "approved"}


def test_an_edit_adopted_on_a_branch_is_published_with_that_branch(team):
    one = team.member("one")
    (path,) = one.json("approve", one.add(RULE), "--yes")["files"]
    one.git("switch", "-c", "hidden")
    one.commit("Reword", {path: one.read(path).replace("sweeper", "Zebra")})
    one.run("apply", "--adopt", "--yes")
    one.run("push")
    assert "Zebra" not in team.everything_on_remote()
    one.git("push", "origin", "hidden")
    one.run("push")
    for branch, reworded in (("main", False), ("hidden", True)):
        team.origin.git("symbolic-ref", "HEAD", f"refs/heads/{branch}")
        (capture,) = team.origin.captures()
        assert ("Zebra" in capture["statement"], capture["status"]) == (reworded, "approved")


def test_why_and_context_read_the_written_files_of_a_clone_that_never_fetched(team):
    one, said = team.member("one"), "Write the manifest first, because the sweeper deletes unnamed chunks."
    one.commit("Add uploads", {"upload.py": "write_manifest()\n", "other.py": "pass\n"})
    one.run("approve", one.add(said, "--cite", "upload.py:1"), "--yes")
    one.git("add", "--all")
    one.git("commit", "-m", "Write it down")
    one.git("push")
    two = team.member("two")
    for command in ("why", "context"):
        assert said in two.run(command, "upload.py:1").out
        assert said not in two.run(command, "other.py").out
    assert two.json("context", "upload.py", "--budget", "5") == {"captures": [], "omitted": 1, "text": ""}


def test_what_a_pull_worked_out_by_itself_is_no_step_for_a_person(team):
    one = team.member("one")
    one.run("init")
    one.git("switch", "-qc", "topic")
    one.commit("Add uploads", {"upload.py": "write_manifest()\n"})
    one.add("Write the manifest first, because the sweeper deletes unnamed chunks.", "--cite", "upload.py:1")
    one.git("push", "origin", "topic")
    forge = team.member("forge")
    forge.git("merge", "--squash", "origin/topic")
    forge.git("commit", "-m", "Add uploads (#1)")
    forge.git("push")
    one.git("switch", "main")
    one.git("pull")
    assert one.json("status")["unpublished"]
    assert "git knowledge push" not in one.run("status").out
    one.run("approve", one.captures()[0]["id"], "--no-write")
    assert "git knowledge push" in one.run("status").out


def test_a_check_does_not_pass_for_want_of_the_teams_knowledge(team):
    one = team.member("one")
    one.git("switch", "-qc", "topic")
    one.commit()
    assert "git knowledge pull" in one.run("report", "--fail-on", "disturbed", status=1).err
    one.run("pull")
    one.run("report", "--fail-on", "disturbed")
