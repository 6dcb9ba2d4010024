"""What a report finds, and that finding it changes nothing."""

import json
import re

import pytest

from git_knowledge.api import Evidence, Proposal, open_project


def disturbed(repo, *args):
    return [(item["id"], item["citation"]) for item in repo.json("report", *args)["disturbed"]]


def snapshot(repo):
    return {path: path.read_bytes() for path in repo.path.rglob("*") if path.is_file()}


@pytest.fixture
def origin(kiln, make_repo):
    """A server that has main and its knowledge."""
    server = make_repo("origin.git", "--bare")
    kiln.git("remote", "add", "origin", str(server.path))
    kiln.git("push", "--quiet", "origin", "main")
    kiln.run("push")
    return server


def test_it_needs_no_extract_and_gives_the_same_ids(kiln):
    tip = kiln.teach()
    report = kiln.json("report")
    assert (report["base"], report["tip"], report["disturbed"]) == (kiln.git("rev-parse", "main"), tip, [])
    (capture,) = report["captures"]
    assert "Never retry a 409" in capture["evidence"][0]["quote"]
    assert [item["id"] for item in kiln.json("extract")["captures"]] == [capture["id"]]
    assert [item["id"] for item in kiln.json("report", "main...topic")["captures"]] == [capture["id"]]
    assert json.loads(kiln.run("report", "--format", "json").out)["tip"] == tip


def test_it_takes_in_what_was_fetched_and_writes_nothing(kiln, origin):
    kiln.teach()
    kiln.disturb()
    kiln.git("push", "--quiet", "origin", "topic")
    (taught,) = kiln.json("extract")["captures"]
    kiln.run("edit", taught["id"], "--statement", "A 409 is final, since the write has been applied.")
    kiln.git("notes", "--ref=knowledge", "append", "-m", "Deferred writes are flushed every ten seconds by the daemon.")
    kiln.git("push", "--quiet", "--force", "origin", "refs/knowledge/main", "refs/notes/knowledge")
    clone = origin.clone("ci")
    refspecs = ("refs/knowledge/*:refs/knowledge-remotes/origin/*", "refs/notes/*:refs/notes/remotes/origin/*")
    clone.git("fetch", "--quiet", "origin", *refspecs)
    before = snapshot(clone)

    report = clone.json("report", "main..origin/topic")
    assert sorted(item["statement"][:8] for item in report["captures"]) == ["A 409 is", "Deferred"]
    assert [item["id"] for item in report["disturbed"]] == [kiln.known]
    assert "sweeper" in clone.run("report", "--format", "html").out
    assert snapshot(clone) == before


def test_its_command_approves_a_forks_capture_from_a_fresh_clone(kiln, origin):
    kiln.teach()
    kiln.git("push", "--quiet", "origin", "topic:refs/pull/1/head")
    (capture,) = kiln.json("report")["captures"]
    commands = re.search("```sh\n(.*?)```", kiln.run("report", "--format", "markdown").out, re.DOTALL)[1]

    done = origin.clone("maintainer").spawn("sh", "-ec", commands)
    assert done.status == 0, done.err
    colleague = origin.clone("colleague")
    colleague.run("pull")
    assert colleague.json("show", capture["id"])["status"] == "approved"


def test_rejected_and_private_captures_are_never_shown(kiln):
    kiln.teach()
    (capture,) = kiln.json("extract")["captures"]
    kiln.run("reject", capture["id"])
    said = "Deploys go through the bastion, because the cluster has no public address."
    evidence = (
        Evidence(type="conversation", source="a chat", quote=said),
        Evidence(path="kiln/retry.py", lines=(1, 1)),
    )
    with open_project(kiln.path) as project:
        assert project.propose([Proposal(statement=said, evidence=evidence)], origin="test", private=True).added
    assert kiln.json("report")["captures"] == []
    page = kiln.run("report", "--format", "html").out
    assert "sweeper" in page
    assert "bastion" not in page
    assert "Never retry" not in page


def test_taught_lines_are_given_as_they_stand_at_the_tip(kiln):
    kiln.teach()
    tip = kiln.commit("Import", {"kiln/retry.py": "import time\n\n" + kiln.read("kiln/retry.py")})
    (evidence,) = kiln.json("report")["captures"][0]["evidence"]
    assert (evidence["commit"], evidence["lines"][0]) == (tip, 4)


def test_changed_lines_fail_the_check_until_reconfirmed(kiln):
    kiln.disturb()
    (item,) = kiln.json("report")["disturbed"]
    assert (item["id"], item["citation"], item["after"]["lines"]) == (kiln.known, "changed", [2, 4])
    assert "-    store.put(manifest)\n+    store.defer(manifest)\n" in item["diff"]
    assert "disturbs 1 approved capture" in kiln.run("report", "--fail-on", "disturbed", status=1).err

    kiln.run("verify", "--mark", status=1)
    kiln.run("report", "--fail-on", "disturbed", status=1)
    kiln.run("approve", kiln.known, "--no-write")
    assert disturbed(kiln, "--fail-on", "disturbed") == []

    kiln.commit("Again", {"kiln/upload.py": kiln.read("kiln/upload.py").replace("retries=3", "retries=0")})
    assert disturbed(kiln) == [(kiln.known, "changed")]


def test_deleted_lines_fail_the_check_until_superseded(kiln):
    (kiln.path / "kiln/upload.py").unlink()
    kiln.commit("Drop uploads")
    (item,) = kiln.json("report", "--fail-on", "disturbed", status=1)["disturbed"]
    assert (item["citation"], item["after"], item["before"]["path"]) == ("gone", None, "kiln/upload.py")
    kiln.run("supersede", kiln.known, new := kiln.add("Uploads are done by the gateway, which orders them itself."))
    kiln.run("report", "--fail-on", "disturbed", status=1)
    kiln.run("approve", new, "--no-write")
    assert disturbed(kiln, "--fail-on", "disturbed") == []


def test_moved_code_and_staged_knowledge_are_not_disturbed(kiln):
    kiln.git("mv", "kiln/upload.py", "kiln/send.py")
    kiln.commit("Move", {"kiln/send.py": "import os\n\n\n" + kiln.read("kiln/send.py")})
    assert disturbed(kiln) == []
    kiln.commit("Defer", {"kiln/send.py": kiln.read("kiln/send.py").replace("put(manifest)", "defer(manifest)")})
    assert disturbed(kiln) == [(kiln.known, "changed")]
    kiln.run("undo")
    assert [item["status"] for item in kiln.captures()] == ["staged"]
    assert disturbed(kiln) == []


def test_what_main_broke_is_not_the_branchs_doing(kiln):
    kiln.teach()
    kiln.git("switch", "--quiet", "main")
    broke = kiln.disturb()
    kiln.git("switch", "--quiet", "topic")
    kiln.git("merge", "--quiet", "--no-edit", "main")
    report = kiln.json("report")
    assert (report["base"], report["disturbed"], len(report["captures"])) == (broke, [], 1)


def test_a_branch_disturbs_what_main_learned_after_it_left(kiln):
    kiln.commit("Rename", {"README.md": "# Furnace\n"})
    kiln.git("switch", "--quiet", "main")
    kiln.teach()
    later = kiln.add("The name stays as it is, because packages depend on it.", "--cite", "README.md:1")
    kiln.run("approve", later, "--no-write")
    kiln.git("switch", "--quiet", "topic")
    assert [key for key, _ in disturbed(kiln)] == [later]
    assert "merge or rebase" in " ".join(kiln.run("report").out.split())
    kiln.git("merge", "--quiet", "--no-edit", "main")
    kiln.run("approve", later, "--no-write")
    assert disturbed(kiln) == []


def test_a_shallow_clone_cannot_pass_the_check_unchecked(kiln):
    kiln.teach()
    kiln.disturb()
    clone = kiln.clone("shallow", "--depth=1", "--no-single-branch")
    assert "--unshallow" in clone.run("report", "origin/main..topic", "--fail-on", "disturbed", status=1).err


def test_an_empty_range_has_nothing_to_say(kiln):
    assert kiln.json("report", "main..topic", "--fail-on", "disturbed")["commands"] == []
    assert kiln.run("report", "--format", "annotations").out == ""


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["main..nowhere"], 1, "unknown revision"),
        (["--pr", "3"], 2, "--pr goes with --post"),
        (["--post", "--format", "html"], 2, "--post sends Markdown"),
        (["--json", "--format", "markdown"], 2, "does not go with"),
        (["--format", "html", "--fail-on", "disturbed"], 2, "needs a range"),
    ],
)
def test_wrong_arguments_are_named(repo, args, status, cause):
    assert cause in repo.run("report", *args, status=status).err


def test_two_branches_are_refused(kiln):
    kiln.teach()
    kiln.git("switch", "--quiet", "--create", "other", "main")
    kiln.disturb()
    assert "more than one branch" in kiln.run("report", "topic", "other", "^main", status=2).err


def test_an_edit_that_awaits_its_verdict_does_not_lift_the_guard(kiln):
    kiln.run("edit", kiln.known, "--title", "Manifest first")
    kiln.add("Retry a chunk three times, since the gateway drops some.", "--cite", "kiln/upload.py:2-4")
    kiln.disturb()
    assert len(kiln.json("report", "--fail-on", "disturbed", status=1)["disturbed"]) == 1


@pytest.mark.parametrize("asked", ["before", "after"])
def test_citations_that_were_followed_earlier_hide_nothing(kiln, asked):
    if asked == "after":
        kiln.disturb()
    assert kiln.json("why", "kiln/upload.py")["captures"]
    if asked == "before":
        kiln.disturb()
    assert disturbed(kiln) == [(kiln.known, "changed")]
    kiln.git("switch", "--quiet", "main")
    assert kiln.json("why", "kiln/upload.py")["captures"]
    assert disturbed(kiln, "main..topic") == [(kiln.known, "changed")]
