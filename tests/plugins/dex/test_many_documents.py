"""Among many documents only those that changed are read, and every answer is as if all were."""

import os
import sqlite3
from contextlib import closing

import pytest

from git_knowledge.api import open_project
from git_knowledge.files import views
from git_knowledge.session import documents
from git_knowledge_dex import document_set, planning
from git_knowledge_dex.document_set import DocumentSet
from git_knowledge_dex.holdings import holding_of

DOCUMENT = (
    "# Shard {0}\n\nTags: a, b\n\n## Rule\n\nShard {0} is at a.py:{0}.\n\n## Alternatives\n\n- X\n\n## Notes\n\nY\n"
)
FOLDER = ".claude/docs/learnings"
CACHE = ".git/knowledge/documents/dex.sqlite"
WARM, COLD = "Keep two workers warm, because a cold one is slow.", "Keep six workers warm, because a cold one is slow."


def saying(statement):
    return f"# Workers\n\n## Rule\n\n{statement}\n"


def verdict(repo, statement):
    """Where `add` finds the statement written, if anywhere."""
    outcome = repo.json("add", statement, "--dry-run")
    return [skip["detail"].split(":")[0] for skip in outcome["skipped"] if skip["reason"] == "already written"]


@pytest.fixture
def parsed(repo, monkeypatch):
    """Reads the holdings of 60 documents, checks them against a plain reading, and says which were parsed."""
    for number in range(60):
        repo.write(f"{FOLDER}/{number}.md", DOCUMENT.format(number))
    names = []
    monkeypatch.setattr(document_set, "holding_of", lambda path, item: names.append(path) or holding_of(path, item))

    def read(revision=None):
        names.clear()
        with open_project(repo.path) as project:
            shelf = DocumentSet(project.files(revision))
            plain = [*(holding_of(*item) for item in shelf.documents.items()), *shelf.unreadable]
            assert list(DocumentSet(project.files(revision)).holdings(project)) == plain
        return [name.rpartition("/")[2] for name in names]

    return read


@pytest.fixture
def settled(monkeypatch):
    """Takes every file to be old enough for its times to be trusted."""
    monkeypatch.setattr(views.time, "time_ns", lambda: 2**62)


def test_only_what_changed_is_parsed_again(repo, parsed, monkeypatch):
    assert (len(parsed()), parsed()) == (60, [])
    repo.write(f"{FOLDER}/7.md", DOCUMENT.format(8))
    (repo.path / FOLDER / "8.md").touch()
    assert parsed() == ["7.md"]
    monkeypatch.setattr(documents, "_version", lambda *_: "newer")
    assert len(parsed()) == 60


def test_adding_and_approving_open_no_document(repo, parsed, settled, monkeypatch):
    parsed()
    opened, content = [], views.WorkingFiles._content
    monkeypatch.setattr(views.WorkingFiles, "_content", lambda files, real: opened.append(real) or content(files, real))
    capture = repo.add(WARM)
    assert not [path for path in opened if path.startswith(FOLDER)]
    repo.run("approve", capture, "--to", "dex", "--yes")
    assert len({path for path in opened if path.startswith(FOLDER)}) <= 2


@pytest.mark.parametrize("kept", ["uncommitted", "committed", "ignored"])
def test_a_change_by_hand_is_seen(repo, parsed, settled, kept):
    def change(path, text):
        repo.write(path, text) if text else (repo.path / path).unlink()
        if kept == "committed":
            repo.commit()

    repo.write(".gitignore", ".claude/\n" if kept == "ignored" else "")
    path = f"{FOLDER}/deeper/new.md"
    parsed()
    change(path, saying(f"Mind the pool. {WARM}"))
    assert verdict(repo, WARM) == [path]
    parsed()
    assert verdict(repo, WARM) == [path]
    # An editor that keeps the size, the inode and the time of modification.
    before = (repo.path / path).stat()
    change(path, saying(f"Mind the pool. {COLD}"))
    os.utime(repo.path / path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (verdict(repo, WARM), verdict(repo, COLD)) == ([], [path])
    parsed()
    change(path, None)
    assert verdict(repo, COLD) == []


def test_a_file_is_not_known_by_times_that_may_not_have_moved(repo, parsed, monkeypatch):
    changed = (repo.path / FOLDER / "0.md").stat().st_ctime_ns
    with open_project(repo.path) as project:
        for age, is_trusted in ((1_000_000, False), (3_000_000_000, True)):
            monkeypatch.setattr(views.time, "time_ns", lambda age=age: changed + age)
            assert (project.files()._stamps([FOLDER])[f"{FOLDER}/0.md"] != views.UNSETTLED) == is_trusted


def test_a_linked_document_is_followed(repo, parsed, settled):
    repo.write("elsewhere.md", saying(WARM))
    (repo.path / FOLDER / "link.md").symlink_to("../../../elsewhere.md")
    parsed()
    repo.write("elsewhere.md", saying(COLD))
    assert parsed() == ["link.md"]


def test_a_commit_and_the_working_tree_share_what_is_the_same(repo, parsed):
    repo.commit()
    assert (len(parsed("HEAD")), parsed("HEAD"), parsed()) == (60, [], [])
    repo.write(f"{FOLDER}/7.md", saying(WARM))
    assert (parsed(), parsed("HEAD"), parsed()) == (["7.md"], ["7.md"], [])


def test_an_unreadable_document_is_reported_every_time(repo, parsed, settled):
    parsed()
    repo.write(f"{FOLDER}/7.md", "# A\n\n<<<<<<< ours\nOne.\n=======\nTwo.\n>>>>>>> theirs\n")
    for statement in (WARM, "Drain the queue before a deploy, because jobs are lost."):
        assert [skip["source"] for skip in repo.json("add", statement)["skipped"]] == [f"{FOLDER}/7.md"]


def test_no_secret_and_no_deleted_text_is_kept(repo, parsed):
    repo.write(f"{FOLDER}/7.md", f"{saying(WARM)}\n## Notes\n\nUse postgres://app:hunter2secret@db.internal/app.\n")
    parsed()
    assert (parsed(), verdict(repo, WARM)) == (["7.md"], [f"{FOLDER}/7.md"])
    cache = repo.path / CACHE
    assert b"hunter2secret" not in cache.read_bytes() and b"Shard 9 " in cache.read_bytes()
    (repo.path / FOLDER / "9.md").unlink()
    parsed()
    assert b"Shard 9 " not in cache.read_bytes()


def test_a_dry_run_keeps_no_cache_and_forgetting_deletes_it(repo, parsed):
    verdict(repo, WARM)
    assert not (repo.path / CACHE).exists()
    capture = repo.add(WARM)
    assert (repo.path / CACHE).exists()
    repo.run("approve", capture, "--to", "dex", "--yes")
    parsed()
    repo.run("forget", capture, "--yes")
    assert not any(b"workers" in file.read_bytes() for file in (repo.path / CACHE).parent.iterdir())


def test_a_damaged_cache_is_made_again(repo, parsed):
    parsed()
    cache = repo.path / CACHE
    whole = cache.read_bytes()
    with closing(sqlite3.connect(cache)) as db, db:
        db.execute("update holdings set holding = '[1]'")
    for damaged in (cache.read_bytes(), whole[:5_000], b"not a database" * 100):
        cache.write_bytes(damaged)
        assert (len(parsed()), len(parsed()), parsed()) == (60, 60, [])


def test_a_document_that_needed_no_change_is_planned_again_only_if_it_or_its_capture_changes(repo, monkeypatch):
    monkeypatch.setattr(planning, "FEWEST_REMEMBERED", 2)
    first, second = repo.add(WARM), repo.add("Drain the queue before a deploy, because jobs are lost.")
    repo.run("approve", first, second, "--to", "dex", "--yes")
    planned, update = [], planning.Planner._update
    monkeypatch.setattr(planning.Planner, "_update", lambda *args: planned.append(args[2].capture) or update(*args))

    def status():
        planned.clear()
        return len(repo.json("status")["unwritten"]), sorted(planned)

    assert (status(), status()) == ((0, sorted([first, second])), (0, []))
    (path,) = repo.git("grep", "--untracked", "--files-with-matches", first).split()
    before = repo.read(path)
    repo.run("edit", first, "--statement", COLD)
    repo.run("approve", first, "--no-write", "--yes")
    assert (status(), status()) == ((1, [first]), (1, [first]))
    repo.run("apply", "--yes")
    assert (status(), status()) == ((0, [first]), (0, []))
    (path,) = repo.git("grep", "--untracked", "--files-with-matches", first).split()
    repo.write(path, before)
    assert status() == (1, [first])


def test_writing_many_documents_leaves_none_for_the_next_command_to_parse(repo, parsed, monkeypatch):
    monkeypatch.setattr("git_knowledge.outputs.planning._MANY", 1)
    repo.run("approve", repo.add(WARM), "--to", "dex", "--yes")
    assert parsed() == []
