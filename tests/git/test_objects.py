"""Our own objects are read through git, which must give them as they were written."""

import os
import zlib
from contextlib import closing

import pytest

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.objects import Objects
from git_knowledge.git.repository import Repository


@pytest.fixture
def objects(repo):
    with closing(Repository(str(repo.path))) as opened, closing(Objects(opened)) as found:
        yield found


def written(objects, content):
    tree = objects.edit_tree(None, {"file": objects.add_blob(content)})
    commit = objects.add_commit(tree, [], "Test")
    objects.flush()
    return commit, tree


def test_a_replacement_does_not_stand_in_for_our_commit(repo, objects):
    (first, tree), (second, _) = written(objects, b"one"), written(objects, b"two")
    repo.git("replace", first, second)
    assert objects.tree_of(first) == tree


def test_what_is_written_after_the_first_read_is_found(objects):
    assert not objects.is_commit("1" * 40)
    many = {objects.add_blob(b"%d" % number)[1]: b"%d" % number for number in range(50)}
    objects.flush()
    assert {blob: objects.read(blob) for blob in many} == many


def test_changing_a_trees_entries_does_not_change_the_next_answer(objects):
    _, tree = written(objects, b"one")
    objects.entries(tree).clear()
    assert list(objects.entries(tree)) == ["file"]


def test_an_object_that_is_cut_short_is_missing_and_others_can_still_be_read(repo, objects):
    commit, tree = written(objects, b"one")
    content = b" ".join(b"%d" % number for number in range(20_000))
    _, blob = objects.add_blob(content)
    objects.flush()
    file = repo.path / ".git/objects" / blob[:2] / blob[2:]
    file.unlink()
    file.write_bytes(zlib.compress(b"blob %d\0%s" % (len(content), content))[:20_000])
    with pytest.raises(KnowledgeError, match=f"object {blob} is missing"):
        objects.read(blob)
    assert objects.tree_of(commit) == tree


def test_an_object_that_is_written_again_is_fresh_for_gc(repo, objects):
    _, tree = written(objects, b"one")
    file = repo.path / ".git/objects" / tree[:2] / tree[2:]
    os.utime(file, (0, 0))
    written(objects, b"one")
    assert file.stat().st_mtime > 0


def test_the_group_of_a_shared_repository_can_write_beside_our_objects(repo, objects):
    repo.git("config", "core.sharedRepository", "group")
    before = set(repo.path.glob(".git/objects/**/*"))
    written(objects, b"one")
    new = set(repo.path.glob(".git/objects/**/*")) - before
    assert {path.stat().st_mode & 0o070 for path in new} == {0o070, 0o040}
    repo.git("fsck", "--strict")
