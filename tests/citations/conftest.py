import pytest

UPLOAD = '''\
"""Uploads."""

import time


def upload(store, manifest, chunks):
    # The manifest goes first, because the sweeper deletes
    # any chunk that no manifest names.
    store.write(manifest.name, manifest.body, durable=True)
    for chunk in chunks:
        store.write(chunk.name, chunk.body)
    return len(chunks)


def retry(action, attempts):
    for attempt in range(attempts):
        if action():
            return True
        time.sleep(2**attempt)
    return False
'''


@pytest.fixture
def upload():
    return UPLOAD


@pytest.fixture
def block():
    """The lines that `cited` cites."""
    return "".join(UPLOAD.splitlines(keepends=True)[6:11])


@pytest.fixture
def cited(repo, once):
    """The id of a staged capture that cites upload.py:7-11."""

    def prepare():
        repo.commit("Add uploads", {"upload.py": UPLOAD})
        return repo.add(
            "Write the manifest first, because the sweeper deletes unnamed chunks", "--cite", "upload.py:7-11"
        )

    return once(prepare)


@pytest.fixture
def standing():
    """The citation and the present place of a repository's only capture."""

    def read(repo, *args):
        (capture,) = repo.json("verify", *args, status=None)["captures"]
        evidence = capture["evidence"][0]
        return capture["citation"], "{}:{}-{}".format(evidence["path"], *evidence["lines"])

    return read


@pytest.fixture
def squash_away():
    """Replaces the history after the first commit by one commit, and destroys the old commits and blobs."""

    def squash(repo):
        old = repo.git("rev-list", "HEAD").split()
        repo.git("reset", "--soft", old[-1])
        repo.commit("Squashed")
        repo.git("update-ref", "-d", "ORIG_HEAD")
        repo.git("reflog", "expire", "--expire=now", "--all")
        repo.git("gc", "--quiet", "--prune=now")
        assert repo.spawn("git", "cat-file", "-e", old[-2]).status

    return squash
