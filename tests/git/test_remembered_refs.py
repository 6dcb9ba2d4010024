"""Within a hook, git is asked each question about refs once. The answers must be those that it would give."""

import pytest

from git_knowledge.git.repository import Repository
from git_knowledge.opening import open_session

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."
NAMES = ("heads/topic/one", "heads/topical", "remotes/origin/main", "notes/remotes/origin/knowledge", "tags/v1")
PATTERNS = [
    (),
    ("refs/heads/",),
    ("refs/heads/top",),
    ("refs/heads/topic",),
    ("refs/heads/topical/",),
    ("refs/heads/topical", "refs/remotes/origin/"),
    ("refs/notes/remotes/*/knowledge",),
    ("refs/notes/remotes/", "refs/heads/main"),
    ("refs/tags/",),
]


def test_refs_are_matched_as_git_matches_them(repo):
    for name in NAMES:
        repo.git("update-ref", f"refs/{name}", "HEAD")
    opened = Repository(str(repo.path))
    expected = [opened.refs(*patterns) for patterns in PATTERNS]
    with opened.remembering_refs():
        assert [opened.refs(*patterns) for patterns in PATTERNS] == expected


def test_one_process_answers_until_we_move_a_ref(repo, tmp_path, monkeypatch):
    head = repo.git("rev-parse", "HEAD")
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "trace"))
    opened = Repository(str(repo.path))
    with opened.remembering_refs():
        assert opened.refs("refs/knowledge/main") == opened.refs("refs/notes/knowledge") == {}
        assert (tmp_path / "trace").read_text().count("for-each-ref") == 1
        opened.move_refs({"refs/knowledge/main": (None, head)}, "test")
        assert opened.refs("refs/knowledge/main") == {"refs/knowledge/main": head}


@pytest.mark.parametrize("locked", [False, True])
def test_the_store_sees_what_another_writer_did_meanwhile(repo, locked):
    with open_session(repo.path) as session, session.repo.remembering_refs():
        assert session.store.tips() == (None, None)
        repo.add(RULE)
        tip = repo.git("rev-parse", "refs/knowledge/main")
        if locked:
            with session.store.lock():
                assert session.store.tips()[0] == tip
        else:
            assert session.store.tips()[0] == tip
