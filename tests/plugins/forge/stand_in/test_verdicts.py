import pytest

MANIFEST = "The manifest must be written first, because the sweeper deletes chunks that no manifest names."


def review(repo, forge):
    """Takes the verdicts and posts, as the workflows do. Returns why each verdict was refused, or ""."""
    flags = (*forge.flags, "--pr", "1", "main..uploads")
    verdicts = repo.json("forge", "verdicts", *flags)["verdicts"]
    assert all(set(verdict) >= {"comment", "by", "verdict", "id", "said", "refused"} for verdict in verdicts)
    repo.run("report", "--post", *flags)
    return [verdict["refused"] for verdict in verdicts]


@pytest.fixture
def capture(repo, origin, teach):
    teach(repo, "kiln/upload.py", MANIFEST, branch="uploads")
    repo.git("push", "--quiet", "origin", "uploads")
    (staged,) = repo.json("extract")["captures"]
    repo.git("switch", "--quiet", "main")
    return staged["id"]


def test_only_writers_are_heard_once_and_in_their_own_name(repo, origin, forge, capture):
    review(repo, forge)
    for login in ("reader", "stranger"):
        forge.say(login, f"/knowledge approve {capture}")
    assert review(repo, forge) == ["it needs write access to the repository"] * 2
    assert repo.json("show", capture)["status"] == "staged"

    repo.run("push")
    forge.say("writer", f"/knowledge reject {capture[:6]}")
    assert review(repo, forge) == [""]
    assert origin.json("show", capture)["status"] == "rejected"
    assert f"after all: `{capture}`" in forge.ours()[0]
    forge.say("writer", f"/knowledge approve {capture}")
    assert review(repo, forge) == [""]
    assert origin.json("show", capture)["approver"] == "writer <writer@users.noreply.forge.example>"

    repo.run("reject", capture)
    assert review(repo, forge) == []
    assert repo.json("show", capture)["status"] == "rejected"
    assert len(forge.ours()) == 1


@pytest.mark.parametrize("reposted", [False, True])
def test_a_verdict_is_for_the_wording_that_was_shown(repo, github, capture, reposted):
    review(repo, github)
    github.say("writer", f"/knowledge approve {capture}")
    repo.run("edit", capture, "--statement", "The manifest must be written last, because the sweeper is gone.")
    if reposted:
        repo.run("report", "--post", *github.flags, "--pr", "1", "main..uploads")
    assert "wording is newer" in review(repo, github)[0]
    assert repo.json("show", capture)["status"] == "staged"
    assert f"@writer wrote `/knowledge approve {capture}`, which was not recorded" in github.ours()[1]

    github.say("writer", f"/knowledge approve {capture}")
    assert review(repo, github) == [""]


def test_mistakes_get_one_reply(repo, github, capture):
    review(repo, github)
    github.say("writer", f"/knowledge approve {capture} but @everyone wait\n/knowledge reject 0000")
    assert len(review(repo, github)) == 2
    assert review(repo, github) == []
    _, reply = github.ours()
    assert f"`/knowledge approve {capture} but @everyone wait`, which was not recorded: only ids" in reply
    assert "does not show it" in reply


def test_a_verdict_that_could_not_be_published_is_read_again(repo, origin, github, capture):
    review(repo, github)
    github.say("writer", f"/knowledge approve {capture}")
    repo.git("remote", "set-url", "origin", str(origin.path / "missing"))
    repo.run("forge", "verdicts", *github.flags, "--pr", "1", "main..uploads", status=1)
    fresh = origin.clone("fresh")
    fresh.git("branch", "uploads", "origin/uploads")
    assert review(fresh, github) == [""]
    assert origin.json("show", capture)["status"] == "approved"


def test_a_team_can_turn_verdicts_off(repo, github, capture):
    repo.git("config", "knowledge.forge.verdicts", "false")
    review(repo, github)
    github.say("writer", f"/knowledge approve {capture}")
    assert review(repo, github) == []
    assert "/knowledge" not in github.ours()[0]


def test_rejecting_what_a_branch_disturbs_waits_for_the_merge(repo, origin, github):
    repo.commit("Upload", {"upload.py": "def upload(store):\n    store.put_manifest()\n    store.put_chunks()\n"})
    capture = repo.add(MANIFEST, "--cite", "upload.py:1-3")
    repo.run("approve", capture, "--no-write")
    repo.git("switch", "--quiet", "--create", "uploads")
    repo.commit("Drop", {"upload.py": "pass\n"})
    repo.git("push", "--quiet", "origin", "main", "uploads")
    repo.git("switch", "--quiet", "main")
    repo.run("report", "--post", *github.flags, "--pr", "1", "main..uploads")

    github.say("writer", f"/knowledge reject {capture}")
    assert review(repo, github) == [""]
    repo.run("report", "--fail-on", "disturbed", "main..uploads")
    assert origin.json("show", capture)["status"] == "approved"
    repo.git("merge", "--squash", "uploads")
    repo.commit("Drop (#1)")
    repo.run("pull")
    assert repo.json("show", capture)["status"] == "rejected"


def test_approving_what_a_branch_disturbs_reconfirms_it_there(repo, origin, github):
    repo.commit("Upload", {"upload.py": "def upload(store):\n    store.put_manifest()\n    store.put_chunks()\n"})
    capture = repo.add(MANIFEST, "--kind", "risk", "--cite", "upload.py:1-3")
    repo.run("approve", capture, "--no-write")
    repo.git("switch", "--quiet", "--create", "uploads")
    repo.commit("Batch", {"upload.py": "def upload(store):\n    store.put_manifest()\n    store.put_batches(8)\n"})
    repo.git("push", "--quiet", "origin", "main", "uploads")
    repo.git("switch", "--quiet", "main")
    repo.run("report", "--post", *github.flags, "--pr", "1", "--fail-on", "disturbed", "main..uploads", status=1)

    github.say("writer", f"/knowledge approve {capture}")
    assert review(repo, github) == [""]
    repo.run("report", "--fail-on", "disturbed", "main..uploads")
    repo.git("merge", "--squash", "uploads")
    repo.commit("Batch (#1)")
    repo.run("pull")
    assert [item["citation"] for item in repo.json("verify")["captures"]] == ["intact"]


@pytest.mark.parametrize("verdict", ["approve", "reject"])
def test_a_branchs_rewording_is_judged_in_its_pull_request(repo, origin, github, verdict):
    reworded = "Always put the manifest first, since the sweeper runs every minute."
    capture = repo.add(MANIFEST)
    repo.run("approve", capture, "--no-write")
    repo.git("switch", "--quiet", "--create", "uploads")
    repo.commit("Sweep more often", {"sweep.py": "EVERY = 60\n"})
    repo.run("edit", capture, "--statement", reworded)
    repo.git("push", "--quiet", "origin", "main", "uploads")
    repo.git("switch", "--quiet", "main")
    repo.run("report", "--post", *github.flags, "--pr", "1", "main..uploads")

    github.say("writer", f"/knowledge {verdict} {capture}")
    assert review(repo, github) == [""]
    for branch, statement in (("main", MANIFEST), ("uploads", reworded if verdict == "approve" else MANIFEST)):
        repo.git("switch", "--quiet", branch)
        assert [(item["status"], item["statement"]) for item in repo.captures()] == [("approved", statement)]
