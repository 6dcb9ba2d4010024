"""Rewrites that no hook saw."""

import json

import pytest

from git_knowledge.opening import open_session
from git_knowledge.tracking.rewrites.search import follow_rewrites

STATEMENT = "Write the manifest first, because the sweeper deletes chunks that no manifest names."
CODE = "# The sweeper deletes chunks that no manifest names.\nwrite_manifest(upload)\n"
START = "".join(f"step_{number}()\n" for number in range(10))


def search(repo):
    with open_session(repo.path) as session:
        return follow_rewrites(session)


def shown(repo, capture):
    return next(item for item in repo.captures() if item["id"] == capture)


class Forge:
    """A remote with an open pull request of two commits. The first has a cited capture and a bare one."""

    def __init__(self, repo):
        repo.commit("Add steps", {"upload.py": START})
        self.origin = repo.clone("origin.git", "--bare")
        self.author = author = self.origin.clone("author")
        author.git("switch", "-qc", "topic")
        self.original = author.commit("Order the writes", {"upload.py": START + CODE})
        self.cited = author.add(STATEMENT, "--cite", "upload.py:11-12")
        self.bare = author.add("Prefer resumable uploads on mobile networks.")
        author.commit("Add a test", {"test_upload.py": "assert True\n"})
        author.git("push", "-q", "origin", "topic")
        author.run("push")
        self.server = self.origin.clone("server")

    def squash(self, message="Land it (#1)", files=None):
        self.server.git("merge", "--squash", "origin/topic")
        return self.server.commit(message, files)

    def fresh_clone(self, *options):
        """After the server has pushed main and deleted the branch."""
        self.server.git("push", "-q", "origin", "main", ":topic")
        clone = self.origin.clone("fresh", *options)
        clone.run("init")
        assert clone.spawn("git", "cat-file", "-e", self.original).status != 0
        return clone


@pytest.fixture
def forge(repo):
    return Forge(repo)


def test_a_fresh_clone_finds_a_squash_on_a_moved_base(forge):
    forge.server.commit("Change a line nearby", {"upload.py": "import os\n" + START.replace("step_8", "stage_8")})
    squash = forge.squash()
    forge.server.commit("Later work", {"other.py": "1\n"})
    clone = forge.fresh_clone()
    assert shown(clone, forge.bare)["commit"] == shown(clone, forge.cited)["commit"] == squash
    (evidence,) = shown(clone, forge.cited)["evidence"]
    assert (evidence["commit"], evidence["lines"], evidence["quote"]) == (squash, [12, 13], CODE.strip())
    assert forge.cited in clone.git("notes", "--ref=knowledge", "show", squash)
    record = clone.git("rev-parse", "refs/knowledge/main")
    (clone.path / ".git/knowledge/index.sqlite").unlink()
    assert search(clone) == ([], [])
    assert clone.git("rev-parse", "refs/knowledge/main") == record


def test_a_shallow_clone_finds_the_squash_once_it_is_deepened(forge):
    squash = forge.squash()
    forge.server.commit("Later work", {"other.py": "1\n"})
    clone = forge.fresh_clone("--depth=1")
    assert shown(clone, forge.cited)["applies"] and shown(clone, forge.cited)["commit"] != squash
    clone.git("fetch", "--unshallow")
    search(clone)
    assert shown(clone, forge.cited)["commit"] == squash


def test_a_rebase_is_found_beyond_first_parents(forge):
    server = forge.server
    server.commit("Move on", {"other.py": "1\n"})
    server.git("switch", "-q", "topic")
    server.git("rebase", "main")
    rebased = server.git("rev-parse", "HEAD^")
    server.git("switch", "-q", "main")
    server.git("merge", "--no-ff", "topic")
    assert shown(forge.fresh_clone(), forge.bare)["commits"] == [forge.original, rebased]


@pytest.mark.parametrize("listed", ["", "* Order the writes"])
def test_an_edited_squash_is_known_by_the_cited_text(forge, listed):
    squash = forge.squash(f"Land it (#1)\n\n{listed}", {"test_upload.py": "assert 1\n"})
    clone = forge.fresh_clone()
    assert shown(clone, forge.cited)["commit"] == squash
    assert shown(clone, forge.bare)["applies"] == bool(listed)


def test_an_abandoned_branch_is_linked_to_nothing(forge):
    old = forge.author.add("The steps must run in this order to keep the cache warm.", "--cite", "upload.py:1-10")
    forge.author.run("push")
    forge.server.commit("Order the writes", {"upload.py": START + "write_chunks(upload)\n"})
    forge.server.commit("Add a test", {"upload.py": "\n"})
    forge.server.commit("Bring the steps back", {"upload.py": START})
    clone = forge.fresh_clone()
    assert [shown(clone, capture)["applies"] for capture in (forge.cited, forge.bare, old)] == [False] * 3


def test_the_quote_outlives_the_original_commit(forge):
    squash, author = forge.squash(), forge.author
    forge.server.git("push", "-q", "origin", "main", ":topic")
    author.git("switch", "-q", "main")
    author.git("pull", "--prune")
    author.git("branch", "-D", "topic")
    author.git("reflog", "expire", "--expire=now", "--all")
    author.git("gc", "--prune=now")
    assert set(author.json("pull")["relinked"]) == {forge.cited, forge.bare}
    text = author.run("show", forge.cited).out
    assert "The sweeper deletes" in text and "upload.py:11-12" in text and squash[:7] in text


def test_a_capture_that_arrives_after_its_squash_is_linked(forge):
    squash = forge.squash()
    clone = forge.fresh_clone()
    late = forge.author.add("Uploads must be idempotent, because clients retry blindly.")
    forge.author.run("share", late)
    forge.author.run("push")
    clone.run("pull")
    assert shown(clone, late)["commit"] == squash


def test_an_earlier_commit_with_the_same_patch_is_no_rewrite(repo):
    for value in ("0", "1", "0"):
        repo.commit("Switch", {"flag": f"{value}\n"})
    repo.git("switch", "-qc", "topic")
    repo.commit("Switch", {"flag": "1\n"})
    repo.add("The flag must be on for the importer to run.")
    repo.git("switch", "-q", "main")
    assert search(repo) == ([], [])


def test_a_cherry_pick_from_the_default_branch_is_followed(repo):
    repo.git("branch", "release")
    repo.commit("Unrelated", {"other.py": "1\n"})
    fix = repo.commit("Order the writes", {"upload.py": CODE})
    capture = repo.add("Prefer resumable uploads on mobile networks.")
    search(repo)
    repo.git("switch", "-q", "release")
    repo.git("cherry-pick", fix)
    assert search(repo).relinked == [capture]
    assert shown(repo, capture)["commit"] == repo.git("rev-parse", "HEAD")


@pytest.mark.parametrize("merged", [False, True])
def test_each_revert_turns_the_flag_over(repo, merged):
    repo.git("switch", "-qc", "topic")
    repo.commit("Order the writes", {"upload.py": CODE})
    capture = repo.add(STATEMENT, "--cite", "upload.py:1-2")
    repo.git("switch", "-q", "main")
    repo.git("merge", "--no-ff" if merged else "--ff", "topic")
    for turn, flag in enumerate(["reverted", "", "reverted", ""]):
        repo.git("revert", "--no-edit", *(["-m1"] if merged and not turn else []), "HEAD")
        search(repo)
        assert shown(repo, capture)["flag"] == flag
    repo.git("switch", "-q", "topic")
    assert shown(repo, capture)["flag"] == ""


def test_a_revert_flags_only_what_came_from_its_commit(repo):
    repo.commit("Order the writes", {"upload.py": CODE})
    repo.commit(
        "Retry\n\nDecision: Retry three times, because the gateway drops idle sockets.", {"retry.py": "n = 3\n"}
    )
    repo.write("upload.py", f"import os\n{CODE}")
    repo.git("commit", "--all", "--amend", "--no-edit")
    repo.add(STATEMENT, "--cite", "upload.py:2-3")
    repo.add("Prefer resumable uploads on mobile networks.")
    cited = repo.add("The import must come first.", "--cite", "upload.py:1")
    (said,) = repo.json("extract", "HEAD~..HEAD")["captures"]
    repo.git("revert", "--no-edit", "HEAD")
    assert search(repo).flagged == sorted([cited, said["id"]])


def test_a_revert_flags_its_message_even_if_the_cited_lines_stay(repo):
    repo.commit("Order the writes", {"upload.py": CODE})
    repo.commit(f"Choose\n\n{STATEMENT}")
    evidence = [{"type": "message", "quote": STATEMENT}, {"path": "upload.py", "lines": [1, 2]}]
    line = json.dumps({"statement": STATEMENT, "evidence": evidence})
    (said,) = repo.json("add", "--from", "-", stdin=line)["captures"]
    repo.commit(f"Revert\n\nThis reverts commit {repo.git('rev-parse', 'HEAD')}.")
    assert search(repo).flagged == [said["id"]]


def test_a_revert_and_its_revert_found_together_leave_no_flag(repo):
    repo.commit("Order the writes", {"upload.py": CODE})
    capture = repo.add(STATEMENT, "--cite", "upload.py:1-2")
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("revert", "--no-edit", "HEAD")
    assert search(repo).flagged == []
    assert shown(repo, capture)["flag"] == ""


def test_a_squashed_revert_that_names_only_the_pull_request(repo):
    repo.commit("Order the writes (#12)", {"upload.py": CODE})
    capture = repo.add(STATEMENT, "--cite", "upload.py:1-2")
    repo.commit("Something else (#120)")
    repo.add("Prefer resumable uploads on mobile networks.")
    repo.commit('Revert "Order the writes" (#121)\n\nReverts kiln/kiln#12', {"upload.py": ""})
    assert search(repo).flagged == [capture]
