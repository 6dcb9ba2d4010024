"""Rules that are in CLAUDE.md follow their captures, and what people typed there stays."""

import pytest

BEFORE = "## Uploads\n\nText."


@pytest.fixture
def promoted(repo, dex, once):
    def prepare():
        repo.write("CLAUDE.md", BEFORE)
        return dex.approved(promote=True)

    return once(prepare)


def change_rule(repo, old, new):
    assert old in repo.read("CLAUDE.md")
    repo.write("CLAUDE.md", repo.read("CLAUDE.md").replace(old, new))
    return repo.read("CLAUDE.md")


def test_a_deleted_rule_comes_back_only_on_request(repo, dex):
    dex.instructions(10)
    before = repo.read("CLAUDE.md")
    capture = dex.approved(promote=True)
    repo.write("CLAUDE.md", before)
    repo.run("apply", "--yes")
    assert f"dex promote {capture}" in dex.reworded(capture, "--statement", dex.OTHER).err
    assert repo.read("CLAUDE.md") == before
    repo.run("dex", "promote", capture, "--yes")
    assert dex.OTHER in repo.read("CLAUDE.md")


def test_a_rule_follows_its_wording_unless_it_was_reworded_by_hand(repo, dex):
    capture = dex.approved(promote=True)
    dex.reworded(capture, "--statement", dex.OTHER)
    assert repo.read("CLAUDE.md").startswith(f"- {dex.OTHER} See kiln/upload.py. Details: ")
    mine = repo.read("CLAUDE.md").replace("Never", "NEVER EVER")
    repo.write("CLAUDE.md", mine)
    assert "worded by hand" in dex.reworded(capture, "--statement", dex.RULE).err
    assert repo.read("CLAUDE.md") == mine


@pytest.mark.parametrize(("style", "by_hand"), [("merge", ""), ("diff3", ""), ("merge", "- A line of my own.\n")])
def test_apply_resolves_a_conflict_that_holds_only_our_rules(repo, dex, style, by_hand):
    repo.commit("Instruct", {"CLAUDE.md": "## Uploads\n\n- Keep chunks small.\n"})
    repo.git("branch", "topic")
    dex.approved(promote=True)
    repo.commit("One", {"CLAUDE.md": repo.read("CLAUDE.md") + by_hand})
    repo.git("switch", "-q", "topic")
    dex.approved(dex.OTHER, promote=True)
    repo.commit("Two")
    assert repo.spawn("git", "-c", f"merge.conflictStyle={style}", "merge", "main").status == 1
    conflicted = repo.read("CLAUDE.md")
    assert ("git add" in repo.run("apply", "--yes").err) == (not by_hand)
    resolved = "".join(line for line in conflicted.splitlines(True) if line[0] not in "<|=>")
    assert repo.read("CLAUDE.md") == (conflicted if by_hand else resolved)


def test_a_rule_is_followed_into_a_section_that_was_moved_out(repo, dex):
    repo.write("CLAUDE.md", "## Uploads\n\n- One.\n- Two.\n")
    capture, moved = dex.approved(promote=True), ".claude/docs/uploads.md"
    repo.run("dex", "extract-section", "Uploads", "--yes")
    change_rule(repo, "uploads.md", "uploads.md  ")
    assert repo.json("dex", "promote", capture, "--yes")["files"] == []
    dex.reworded(capture, "--statement", dex.RULE.replace("unnamed", "stray"))
    assert "stray chunks" in repo.read(moved)
    repo.run("supersede", capture, dex.approved(dex.OTHER))
    repo.run("apply", "--yes")
    assert repo.read(moved) == "# Uploads\n\n- One.\n- Two.\n"


def test_a_rule_follows_a_document_that_was_edited_and_adopted_or_moved(repo, dex, promoted):
    dex.change(dex.RULE, dex.OTHER)
    repo.run("apply", "--adopt", "--yes")
    (repo.path / dex.path).rename(repo.path / ".claude/docs/learnings/mine.md")
    repo.run("apply", "--yes")
    assert f"- {dex.OTHER} See kiln/upload.py. Details: .claude/docs/learnings/mine.md <!--" in repo.read("CLAUDE.md")


def test_a_formatted_or_indented_rule_is_still_ours(repo, dex, promoted):
    change_rule(repo, "- Always write", "- Mine:\n  * Always\n    write")
    assert dex.drift() == []
    dex.reworded(promoted, "--statement", dex.OTHER)
    assert f"- Mine:\n  * {dex.OTHER} See kiln/upload.py. Details" in repo.read("CLAUDE.md")


def test_a_stale_rule_stays_and_a_rejected_one_goes_until_it_is_approved_again(repo, dex, promoted):
    with_rule = repo.read("CLAUDE.md")
    repo.commit(files={"kiln/upload.py": repo.read("kiln/upload.py").replace("write_manifest(job)", "index(job, 1)")})
    repo.run("verify", "--mark", status=None)
    assert f"dex demote {promoted}" in repo.run("apply", "--yes").err
    assert repo.read("CLAUDE.md") == with_rule
    repo.run("reject", promoted)
    repo.run("apply", "--yes")
    assert (repo.read("CLAUDE.md"), dex.drift()) == (BEFORE, [])
    repo.run("approve", promoted, "--yes")
    assert repo.read("CLAUDE.md") == with_rule


def test_a_superseded_rule_goes_and_its_successor_is_named(repo, dex, promoted):
    successor = dex.approved(dex.OTHER)
    repo.run("supersede", promoted, successor)
    assert f"dex promote {successor}" in repo.run("apply", "--yes").err
    assert (repo.read("CLAUDE.md"), dex.drift()) == (BEFORE, [])
    assert f"its successor, {successor}" in repo.run("dex", "promote", promoted, status=1).err


def test_approving_a_successor_retires_the_old_rule_in_the_same_diff(repo, dex, promoted):
    old, successor = dex.path, repo.add(dex.OTHER, "--kind", "risk")
    assert f"until you run `git knowledge approve {successor}`" in repo.run("supersede", promoted, successor).err
    assert "was superseded" in repo.json("add", dex.RULE)["skipped"][0]["detail"]
    repo.run("approve", successor, "--promote", "--yes")
    assert dex.OTHER in repo.read("CLAUDE.md") and dex.RULE not in repo.read("CLAUDE.md")
    assert "Status: superseded by" in repo.read(old)
    assert dex.drift() == []


def test_a_disputed_rule_is_pointed_out_until_it_is_demoted(repo, dex):
    repo.write("CLAUDE.md", BEFORE)
    repo.git("remote", "add", "origin", str(repo.clone("origin.git", "--bare").path))
    capture = repo.add(dex.RULE, "--kind", "risk")
    repo.run("push")
    teammate = type(repo)(repo.path.parent / "origin.git").clone("teammate")
    for command in (["pull"], ["reject", capture], ["push"]):
        teammate.run(*command)
    repo.run("approve", capture, "--promote", "--yes")
    repo.run("pull")

    assert "is disputed, but agents still read it" in repo.run("apply", "--yes").err
    assert dex.RULE in repo.read("CLAUDE.md")
    assert repo.json("dex", "status")["retired_rules"] == [capture]
    repo.run("dex", "demote", "--yes")
    assert repo.read("CLAUDE.md") == BEFORE
    assert repo.json("undo")["command"] == "dex demote"


def test_a_rule_goes_with_a_document_that_was_deleted(repo, dex, promoted):
    (repo.path / dex.path).unlink()
    repo.run("apply", "--adopt", "--yes")
    assert repo.read("CLAUDE.md") == BEFORE


def test_a_retired_rule_that_was_reworded_is_pointed_out_until_it_is_demoted(repo, dex, promoted):
    mine = change_rule(repo, "Always", "Do")
    repo.run("reject", promoted)
    assert (
        f"CLAUDE.md:5 is rejected, but agents still read it; `git knowledge dex demote {promoted}`"
        in repo.run("apply", "--yes").err
    )
    assert repo.read("CLAUDE.md") == mine
    assert repo.json("dex", "status")["retired_rules"] == [promoted]
    assert "dex demote" in repo.run("doctor", status=None).out
    repo.run("dex", "demote", "--yes")
    assert repo.read("CLAUDE.md") == BEFORE
    assert "has no rule" in repo.run("dex", "demote", promoted, "--yes", status=1).err


def test_what_somebody_added_to_a_rule_is_never_removed(repo, dex, promoted):
    repo.run("reject", promoted)
    with_rule = repo.read("CLAUDE.md")
    for more in (" Ask Ada first.", "\n  Ask Ada first.", "\n  - Ask Ada first.", "\n\n  Ask Ada first."):
        repo.write("CLAUDE.md", with_rule + more)
        repo.run("apply", "--yes")
        assert "remove it yourself" in repo.run("dex", "demote", "--yes", status=1).err
        assert repo.read("CLAUDE.md") == with_rule + more


def test_demote_takes_a_rule_by_its_path_only_if_that_ends_the_item(repo, dex):
    capture = dex.approved()
    others = f"- Two things. Details: {dex.path} and docs/more.md\n- An old copy. Details: {dex.path}.bak\n"
    repo.write("CLAUDE.md", f"- Manifest first.\n  Details: `{dex.path}`.\n{others}")
    repo.run("dex", "demote", capture, "--yes")
    assert repo.read("CLAUDE.md") == others


def test_the_rule_of_a_forgotten_capture_can_be_demoted(repo, promoted):
    repo.run("forget", "--yes", promoted)
    repo.run("dex", "demote", promoted, "--yes")
    assert repo.read("CLAUDE.md") == BEFORE


def test_a_rule_keeps_its_path_through_a_symlinked_folder(repo, dex):
    repo.write("notes/learnings/README.md", "Notes\n")
    (repo.path / ".claude").mkdir()
    (repo.path / ".claude/docs").symlink_to("../notes")
    dex.approved(promote=True)
    assert dex.drift() == []


def test_a_rule_whose_approval_was_undone_is_pointed_out(repo, dex, promoted):
    repo.git("stash", "--include-untracked")
    repo.run("undo")
    repo.git("stash", "pop")
    assert "is staged, but agents still read it" in repo.run("apply", "--check").err
    repo.run("dex", "demote", "--yes")
    assert repo.read("CLAUDE.md") == BEFORE


def test_a_rule_inside_a_conflict_is_left_alone(repo, dex, promoted):
    conflicted = f"<<<<<<< HEAD\n{repo.read('CLAUDE.md')}\n=======\nTheirs.\n>>>>>>> topic\n"
    repo.write("CLAUDE.md", conflicted)
    dex.reworded(promoted, "--statement", dex.OTHER)
    assert repo.read("CLAUDE.md") == conflicted and dex.OTHER in dex.text


def test_a_second_document_of_one_capture_is_pointed_out(repo, dex, promoted):
    repo.write(dex.path.replace(".md", "-again.md"), dex.text)
    assert "is not kept up to date" in repo.run("apply", "--check", status=None).err
