"""The verify command: its exit status, its arguments, marking and reconfirming."""

import pytest

from git_knowledge.opening import open_session
from git_knowledge.tracking.rewrites.relink import Rewrite, relink


@pytest.fixture
def approved(repo, cited, once):
    def prepare():
        repo.run("approve", cited, "--yes")
        repo.commit("Write it down")

    once(prepare)
    return cited


def record(repo):
    return repo.git("rev-parse", "refs/knowledge/main")


def written(repo):
    return "".join(file.read_text() for file in sorted((repo.path / ".claude").rglob("*.md")))


def status(repo, capture):
    return repo.json("show", capture)["status"]


def test_only_approved_knowledge_fails_the_check_and_nothing_is_changed(repo, cited, upload):
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    assert "1 changed" in repo.run("verify").out
    repo.git("revert", "--no-edit", "HEAD")
    repo.run("approve", cited, "--yes")
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    before = record(repo)
    assert "+    store.write(manifest.name, manifest.body, durable=False)" in repo.run("verify", status=1).out
    assert (record(repo), repo.git("status", "--porcelain"), status(repo, cited)) == (before, "", "approved")


def test_it_takes_a_revision_and_ids(repo, approved, upload):
    rule = repo.add("Use pnpm, never npm, in every package")
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    assert [item["citation"] for item in repo.json("verify", rule[:5])["captures"]] == ["intact"]
    assert [item["citation"] for item in repo.json("verify", "HEAD~", approved)["captures"]] == ["intact"]
    assert [item["citation"] for item in repo.json("verify", approved, status=1)["captures"]] == ["changed"]
    assert "unknown revision: nowhere" in repo.run("verify", "nowhere", status=1).err
    assert "no capture has the id" in repo.run("verify", "0123456789ab", status=1).err
    assert "one revision" in repo.run("verify", "HEAD", "HEAD~", status=2).err


def test_a_repository_without_commits_has_nothing_to_verify(make_repo):
    assert make_repo("empty").json("verify")["captures"] == []


def test_marking_records_new_lines_once_and_rewrites_no_file(repo, approved, upload):
    repo.commit(files={"upload.py": f"import os\n{upload}"})
    assert repo.json("verify", "--mark")["marked"] == [approved]
    before = record(repo)
    assert repo.json("verify", "--mark")["marked"] == []
    assert (record(repo), repo.git("status", "--porcelain"), status(repo, approved)) == (before, "", "approved")
    repo.run("apply", "--check")
    repo.run("approve", approved, "--yes")
    assert "upload.py:8" in written(repo)


@pytest.mark.parametrize("citation", ["changed", "gone"])
def test_marking_makes_it_stale_and_approving_again_reconfirms(repo, approved, upload, block, citation):
    after = block.replace("True", "False") if citation == "changed" else ""
    repo.commit(files={"upload.py": upload.replace(block, after)})
    (capture,) = repo.json("verify", "--mark", status=1)["captures"]
    assert (capture["status"], capture["flag"]) == ("stale", citation)
    assert repo.json("verify", "--mark", status=1)["marked"] == []
    repo.run("apply", "--yes")
    assert "Status: outdated" in written(repo) and "sweeper deletes unnamed chunks" in written(repo)
    if citation == "gone":
        assert "its lines are gone" in repo.run("approve", approved, "--yes", status=1).err
        repo.run("edit", approved, "--cite", "upload.py:1")
    repo.run("approve", approved, "--yes")
    (capture,) = repo.json("verify")["captures"]
    assert (capture["status"], capture["citation"]) == ("approved", "intact")


def test_reconfirming_needs_no_mark_and_watches_the_new_text(repo, approved, upload):
    repo.commit(files={"upload.py": upload.replace("durable=True", "durable=1")})
    repo.run("approve", approved, "--yes")
    repo.run("verify")
    repo.commit(files={"upload.py": upload.replace("durable=True", "durable=2")})
    assert "-    store.write(manifest.name, manifest.body, durable=1)" in repo.run("verify", status=1).out


def test_a_mark_holds_only_where_the_code_changed_and_survives_a_squash(repo, approved, upload):
    repo.git("switch", "-c", "topic")
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    repo.run("verify", "--mark", status=1)
    repo.git("switch", "main")
    assert status(repo, approved) == "approved"
    repo.run("verify")
    repo.git("merge", "--squash", "topic")
    repo.commit("Squash")
    assert status(repo, approved) == "stale"


def test_marking_a_move_does_not_bless_a_change_beside_it(repo, upload):
    repo.commit(files={"upload.py": upload})
    capture = repo.add("Uploads are ordered and retried", "--cite", "upload.py:9", "--cite", "upload.py:19")
    repo.run("approve", capture, "--yes")
    repo.commit(files={"upload.py": "import os\n" + upload.replace("2**attempt", "3**attempt")})
    repo.run("verify", "--mark", status=1)
    (found,) = repo.json("verify", status=1)["captures"]
    assert [(item["citation"], item["cited"]) for item in found["evidence"] if "path" in item] == [
        ("intact", {"path": "upload.py", "lines": [10, 10]}),
        ("changed", {"path": "upload.py", "lines": [19, 19]}),
    ]


def test_answers_carried_between_branches_are_those_of_a_fresh_index(repo, cited, upload, block, standing):
    without = upload.replace(block, "")
    for branch, files in {"deleted": {"upload.py": without}, "moved": {"upload.py": without, "new.py": block}}.items():
        repo.git("switch", "-c", branch, "main")
        repo.commit(files=files)
    for branch, expected in [("deleted", "gone"), ("moved", "moved"), ("deleted", "gone"), ("main", "intact")]:
        repo.git("switch", branch)
        assert standing(repo)[0] == expected


def test_it_says_that_uncommitted_changes_were_not_checked(repo, cited, upload):
    repo.write("other.py", "pass\n")
    assert "Uncommitted" not in repo.run("verify").err
    repo.write("upload.py", upload.replace("True", "False"))
    assert "Uncommitted changes in 1 cited file were not checked." in repo.run("verify").err
    assert "Uncommitted" not in repo.run("verify", "HEAD").err


def test_a_mark_is_lifted_when_the_change_is_undone(repo, approved, upload):
    repo.commit(files={"upload.py": upload.replace("True", "False")})
    repo.run("verify", "--mark", status=1)
    repo.git("revert", "--no-edit", "HEAD")
    result = repo.run("verify")
    assert f"{approved} intact (stale" in result.out
    assert "verify --mark" in result.err
    assert "check]" not in repo.run("context", "upload.py").out
    assert repo.json("verify", "--mark")["marked"] == [approved]
    assert status(repo, approved) == "approved"
    assert repo.json("verify", "--mark")["marked"] == []
    repo.git("checkout", "HEAD~")
    assert status(repo, approved) == "stale"


def test_part_of_a_comment_guards_code_past_a_blank_line_and_keeps_its_own_lines(repo, standing):
    code = "# Order matters: flush before close.\n# The pool drops what is left.\n\nflush_all_buffers()\n"
    repo.commit(files={"pool.py": code})
    repo.add("Flush the buffers before closing the pool", "--cite", "pool.py:1")
    repo.commit(files={"pool.py": "def stop():\n" + "".join(f"    {line}\n" for line in code.splitlines())})
    assert standing(repo) == ("moved", "pool.py:2-2")
    repo.commit(files={"pool.py": code.replace("drops", "loses")})
    assert standing(repo) == ("intact", "pool.py:1-1")
    repo.commit(files={"pool.py": code.replace("flush_all_buffers()", "pass")})
    assert standing(repo)[0] == "changed"


def test_the_mark_of_an_amendment_that_changed_the_lines_is_not_lifted(repo, approved, upload):
    repo.git("reset", "--hard", "HEAD~")
    old = repo.git("rev-parse", "HEAD")
    repo.write("upload.py", upload.replace("True", "False"))
    repo.git("commit", "--all", "--amend", "--no-edit")
    with open_session(repo.path) as session:
        relink(session, [Rewrite(old, repo.git("rev-parse", "HEAD"))])
    assert status(repo, approved) == "stale"
    assert repo.json("verify", "--mark", status=None)["marked"] == []
    assert "[code changed since; check]" in repo.run("context", "upload.py").out
