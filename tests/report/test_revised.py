"""A reviewer sees that a branch rewords, retires or reconfirms what the team had approved."""

import pytest

OLD = "Write the manifest first, because the sweeper deletes chunks that no manifest names."
NEW = "Write the manifest last, because readers trust any manifest that they find."


@pytest.fixture
def written(kiln, once):
    """As `kiln`, but main has the capture's document, and the branch has a commit."""

    def prepare():
        kiln.git("switch", "--quiet", "main")
        kiln.run("approve", kiln.known, "--yes")
        kiln.commit("Write it down")
        kiln.git("switch", "--quiet", "-C", "topic")
        kiln.commit("Begin", {"notes.txt": "begin\n"})

    once(prepare)
    (kiln.document,) = kiln.git("ls-files", ".claude").splitlines()
    return kiln


def revised(repo, *args):
    found = repo.json("report", *args)["revised"]
    return [(item["change"], item["before"]["statement"], item["statement"]) for item in found]


def said(repo, *args):
    return " ".join(repo.run("report", *args).out.split())


def in_fresh_clone(repo):
    clone = repo.clone("ci")
    clone.git("fetch", "origin", "refs/knowledge/*:refs/knowledge-remotes/origin/*")
    return revised(clone, "origin/main..origin/topic")


def test_a_rewording_shows_both_wordings_in_every_form(written):
    written.run("edit", written.known, "--statement", NEW)
    assert "That awaits approval." in said(written)
    written.run("approve", written.known, "--yes")
    written.commit("Reword it")
    assert revised(written) == in_fresh_clone(written) == [("reworded", OLD, NEW)]
    assert f"{NEW} This branch rewords it. Was: {OLD}" in said(written)
    for form in ("markdown", "annotations", "html"):
        text = said(written, "main..topic", "--format", form)
        assert OLD in text and NEW in text and "This branch rewords it." in text


def test_a_new_scope_is_a_rewording(kiln):
    kiln.run("edit", kiln.known, "--scope", "kiln/*")
    kiln.commit("Begin", {"notes.txt": "begin\n"})
    assert "Scope: kiln/* (was: lines)" in said(kiln)


@pytest.mark.parametrize("disturbed", [False, True])
def test_a_rejection_shows_whether_or_not_it_waits_for_the_merge(written, make_repo, disturbed):
    written.git("remote", "add", "origin", str(make_repo("origin.git", "--bare").path))
    written.git("push", "--quiet", "origin", "main")
    written.run("push")
    if disturbed:
        written.disturb()
    written.run("reject", written.known)
    written.run("apply", "--yes")
    written.commit("Retire it")
    assert revised(written) == in_fresh_clone(written) == [("retired", OLD, OLD)]
    assert f"{OLD} This branch retires it." in said(written, "--fail-on", "disturbed")


def test_a_successor_is_named_even_where_no_file_is_written(kiln):
    kiln.commit("Begin", {"notes.txt": "begin\n"})
    kiln.run("approve", new := kiln.add(NEW), "--no-write")
    kiln.run("supersede", kiln.known, new)
    assert in_fresh_clone(kiln) == [("retired", OLD, OLD)]
    assert f"This branch replaces it with {new}." in said(kiln)


def test_a_reconfirmation_shows_until_the_lines_change_again(written):
    written.disturb()
    assert revised(written) == []
    written.run("approve", written.known, "--yes")
    assert revised(written) == in_fresh_clone(written) == [("reconfirmed", OLD, OLD)]
    assert "still holds for kiln/upload.py:2-4" in said(written)
    written.commit("Again", {"kiln/upload.py": written.read("kiln/upload.py").replace("retries=3", "retries=0")})
    assert revised(written) == []


def test_a_document_that_is_edited_or_deleted_by_hand_counts(written):
    written.commit("Reword it", {written.document: written.read(written.document).replace(OLD, NEW)})
    assert revised(written) == [("reworded", OLD, NEW)]
    written.git("rm", "--quiet", written.document)
    written.commit("Drop it")
    assert revised(written) == [("retired", OLD, OLD)]
    assert "takes it out of a written file" in said(written)


def test_moving_its_lines_and_its_document_revises_nothing(written):
    written.git("mv", "kiln/upload.py", "kiln/send.py")
    written.git("mv", written.document, written.document.replace("manifest", "index"))
    written.commit("Move")
    written.run("approve", written.known, "--yes")
    written.commit("Follow the move")
    assert revised(written) == []


@pytest.mark.parametrize("verdict", [("reject",), ("edit", "--statement", NEW)])
def test_what_main_decided_is_not_laid_on_a_branch_that_changes_the_same_file(written, verdict):
    written.commit("Import", {"kiln/upload.py": "import os\n" + written.read("kiln/upload.py")})
    written.git("switch", "--quiet", "main")
    written.run(*verdict, written.known)
    assert revised(written, "main..topic") == []


def test_a_rule_file_that_changes_revises_only_the_rule_that_differs(written):
    written.git("switch", "--quiet", "main")
    kept = written.add("Retry three times, because the gateway bans after five.", "--cite", "kiln/upload.py:4")
    written.run("config", "rules.agents", "claude")
    written.run("approve", written.known, kept, "--to", "rules", "--yes")
    written.commit("Write rules")
    written.git("switch", "--quiet", "--create", "rules")
    written.commit("Begin", {"notes.txt": "begin\n"})
    written.run(
        "approve", written.add("Pass the store in, since tests fake it.", "--cite", "kiln/upload.py:1"), "--yes"
    )
    written.commit("Add a rule")
    assert revised(written) == []
    written.run("edit", written.known, "--statement", NEW)
    written.run("approve", written.known, "--yes")
    written.commit("Reword a rule")
    assert revised(written) == [("reworded", OLD, NEW)]
