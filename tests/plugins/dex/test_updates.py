"""Documents follow their captures, and keep what people typed."""

import pytest

NEW = "Always flush the manifest before any chunk is sent."
NOTES = "\nWRONG:\n\n```python\nwrite_chunks(job)\n```\n\n## Notes\n\nAsk [ops](ops.md) first.\n"


def shift_code(repo, old="import queue\n", new="import os\nimport queue\n"):
    repo.commit(files={"kiln/upload.py": repo.read("kiln/upload.py").replace(old, new)})
    repo.run("verify", "--mark", status=None)
    return repo.run("apply", "--yes")


def test_a_new_wording_replaces_the_old_in_place(dex):
    capture = dex.approved()
    path = dex.path
    dex.reworded(capture, "--statement", NEW, "--reason", "It runs hourly.", "--scope", "kiln/**")
    assert dex.path == path
    assert dex.RULE not in dex.text
    assert all(text in dex.text for text in (NEW, "Scope: kiln/**"))
    assert dex.headings() == ["Rule", "Context", "Examples"]
    dex.reworded(capture, "--reason", "")
    assert dex.headings() == ["Rule", "Examples"]
    assert "\n\n\n" not in dex.text


def test_moved_lines_are_renumbered_only_by_an_approval(repo, dex):
    capture = dex.approved()
    before = dex.text
    shift_code(repo)
    assert dex.text == before
    repo.run("approve", capture, "--yes")
    assert dex.text == before.replace("upload.py:5-7", "upload.py:6-8")
    assert dex.drift() == []


def test_stale_is_marked_and_reconfirming_takes_the_mark_away(repo, dex):
    capture = dex.approved()
    before = dex.text
    shift_code(repo, "write_manifest(job)", "write_index(job, sync=True)")
    assert dex.text.replace("Status: outdated (the cited code changed)\n", "") == before != dex.text
    assert dex.drift() == []
    repo.run("approve", capture, "--yes")
    assert "Status" not in dex.text
    assert "write_index(job, sync=True)" in dex.text
    assert dex.drift() == []


def test_superseded_research_names_its_successor(repo, dex):
    old = dex.approved(kind="research")
    path, before = dex.path, dex.text
    repo.run("supersede", old, dex.approved("Chunks of 4 MB upload fastest.", kind="research"))
    repo.run("apply", "--yes")
    (successor,) = set(dex.paths()) - {path}
    assert repo.read(path) == before.replace("Status: current", f"Status: superseded by {successor.split('/')[-1]}")
    assert dex.drift() == []


def test_a_rejected_capture_loses_a_document_that_is_all_ours(repo, dex):
    repo.run("reject", dex.approved())
    repo.run("apply", "--yes")
    assert (dex.paths(), dex.drift()) == ([], [])


def test_a_rejected_document_with_somebody_elses_words_is_only_marked(repo, dex):
    capture = dex.approved()
    dex.change("\n## Rule", "\nOwner: the storage team\n\n## Rule")
    repo.run("reject", capture)
    repo.run("apply", "--yes")
    assert "Status: rejected" in dex.text
    assert dex.RULE in dex.text


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n## Rule", "\nOwner: the storage team\n\n## Rule"),
        ("write_chunks(job)\n```\n", "write_chunks(job)  # last\n```\n"),
        ("write_chunks(job)\n```\n", f"write_chunks(job)\n```\n{NOTES}"),
    ],
)
def test_text_added_by_hand_is_drift_and_survives_updates(repo, dex, old, new):
    capture = dex.approved()
    dex.change(old, new)
    assert dex.drift() == ["edited"]
    dex.reworded(capture, "--statement", NEW)
    assert NEW in dex.text
    assert new in dex.text
    edited = dex.text
    repo.run("apply", "--adopt", "--yes")
    assert (dex.text, dex.drift()) == (edited, [])
    shift_code(repo)
    repo.run("reject", capture)
    repo.run("apply", "--yes")
    assert new in dex.text


def test_a_part_edited_by_hand_is_not_overwritten_by_approval(repo, dex):
    capture = dex.approved()
    dex.change(dex.RULE, f"{dex.RULE} Even on retries.")
    assert "edited by hand" in dex.reworded(capture, "--statement", NEW).err
    assert "Even on retries." in dex.text


def test_a_deleted_section_is_not_put_back(repo, dex):
    capture = dex.approved(dex.RULE, "--reason", "It runs hourly.")
    repo.write(dex.path, dex.text.partition("\n## Context")[0])
    repo.run("apply", "--check")
    dex.reworded(capture, "--statement", NEW)
    assert dex.headings() == ["Rule"]


def test_a_document_moved_or_rewrapped_by_hand_is_left_alone(repo, dex):
    dex.approved()
    dex.change("chunks, because", "chunks,\nbecause")
    (repo.path / ".claude/docs/patterns").mkdir()
    (repo.path / dex.path).rename(repo.path / ".claude/docs/patterns/mine.md")
    assert dex.drift() == []


def test_graduating_moves_the_document_its_rule_and_the_text_added_by_hand(repo, dex):
    capture = dex.approved(dex.RULE, "--reason", "It runs hourly.", promote=True)
    repo.write(dex.path, dex.text + NOTES)
    flags, old = ("--when", "Adding an uploader", "--alternative", "One file: skip it"), dex.path
    assert f"Removed {old}" in repo.run("dex", "graduate", capture, *flags, "--yes").out
    assert "/patterns/" in dex.path
    assert dex.headings()[:4] == ["Pattern", "When to apply", "Alternatives", "Reference implementation"]
    kept = ("It runs hourly.", "kiln/upload.py:5-7", "WRONG:", "Ask [ops](ops.md) first.")
    assert all(text in dex.text for text in kept)
    assert repo.read("CLAUDE.md").count("Details: ") == repo.read("CLAUDE.md").count(dex.path) == 1
    assert "not a learning" in repo.run("dex", "graduate", capture, "--yes", status=1).err


def test_a_document_with_a_merge_conflict_is_not_adopted_changed_or_written_twice(repo, dex):
    capture = dex.approved()
    dex.change(dex.RULE, f"<<<<<<< HEAD\n{dex.RULE}\n=======\n{NEW}\n>>>>>>> topic")
    before = dex.text
    assert "merge conflict at line 9" in repo.run("apply", "--adopt", "--yes").err
    assert "resolve it by hand" in repo.run("approve", capture, "--yes", status=1).err
    assert (dex.text, repo.captures()[0]["statement"]) == (before, dex.RULE)


def test_doctor_points_out_a_copied_document(repo, dex):
    capture = dex.approved()
    repo.write(".claude/docs/learnings/copy.md", dex.text)
    assert f"both name {capture}" in " ".join(repo.run("doctor").out.split())
