import pytest

UPLOAD = """\
def upload(job):
    # The sweeper deletes chunks that no manifest names.
    write_manifest(job)
    write_chunks(job)
"""


@pytest.fixture
def kiln(repo, once):
    once(
        lambda: repo.commit(
            "Add uploads", {"kiln/upload.py": UPLOAD, "kiln/queue.py": "RETRIES = 5\n", ".gitignore": "local/\n"}
        )
    )
    return repo


@pytest.fixture
def approve(kiln):
    """Adds a statement and approves it, which writes its document. Returns its id."""

    def approve(statement, *args):
        capture = kiln.add(statement, "--kind", "risk", *args)
        kiln.run("approve", capture, "--yes")
        return capture

    return approve
