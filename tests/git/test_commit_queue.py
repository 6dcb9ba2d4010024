from contextlib import closing

import pytest

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.commit_queue import CommitQueue
from git_knowledge.git.history import read_commits
from git_knowledge.git.process import Git


@pytest.fixture
def ids(repo):
    return [repo.commit(f"Step {number}", {"a.py": f"step = {number}\n"}) for number in range(4)]


def test_ranges_that_come_in_turn_share_one_process(repo, ids, tmp_path):
    git = Git(str(repo.path), {"GIT_TRACE": str(tmp_path / "trace")})
    with closing(CommitQueue(git, ids)) as queue:
        found = [*queue.read(ids[:1]), *queue.read(ids[1:3]), *queue.read(ids[3:])]
    assert (tmp_path / "trace").read_text().count("git diff-tree") == 1
    assert found == list(read_commits(git, ids))


def test_commits_out_of_turn_or_after_closing_are_still_read(repo, ids):
    git = Git(str(repo.path))
    with closing(CommitQueue(git, ids)) as queue:
        for wanted in (ids[:1], ids[:1], [ids[1], ids[3], ids[2]]):
            assert list(queue.read(wanted)) == list(read_commits(git, wanted))
    assert [commit.id for commit in queue.read(ids[2:])] == ids[2:]


def test_an_unknown_commit_does_not_spoil_those_after_it(repo, ids):
    with closing(CommitQueue(Git(str(repo.path)), ["0" * 40, *ids])) as queue:
        for _ in range(2):
            with pytest.raises(KnowledgeError, match="0" * 40):
                list(queue.read(["0" * 40]))
        assert [commit.id for commit in queue.read(ids)] == ids
