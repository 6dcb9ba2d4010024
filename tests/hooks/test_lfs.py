"""The real Git LFS, adopted before `init` or after it."""

import shutil

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("git-lfs"), reason="git-lfs is not on PATH")
MANIFEST = "Write the manifest before the chunks, because the sweeper deletes chunks that no manifest names."


# A single-branch clone and a bare one are alike here: both need our lines in pre-push, which Git LFS also writes.
@pytest.mark.parametrize(
    ("options", "adopted"),
    [
        ([], "before"),
        ([], "after"),
        (["--single-branch"], "before"),
        (["--bare"], "after"),
        (["--single-branch"], "after, by track alone"),
    ],
)
def test_lfs_installs_and_uploads_and_knowledge_is_published(origin, soon, options, adopted):
    clone = origin.clone("clone", *options)
    clone.git("worktree", "add", "-b", "topic", "../linked")
    linked = type(clone)(clone.path.parent / "linked")
    linked.git("lfs", "install", *([] if adopted == "before" else ["--skip-repo"]))
    linked.run("init")
    if adopted == "after":
        linked.git("lfs", "install")
    linked.git("lfs", "track", "*.bin")
    linked.commit("Add data", {"data.bin": "payload\n"})
    linked.add(MANIFEST)
    linked.git("push", "origin", "topic")
    assert origin.clone("fresh", "--branch=topic").read("data.bin") == "payload\n"
    assert soon(MANIFEST, origin)
    for command in ("update", "install"):
        linked.git("lfs", command)
    linked.run("deinit")
    hooks = clone.path / ("hooks" if "--bare" in options else ".git/hooks")
    assert (hooks / "pre-push").read_text().endswith('git lfs pre-push "$@"\n')


def test_a_failed_upload_still_stops_the_push(origin):
    clone = origin.clone("clone", "--single-branch")
    clone.git("lfs", "install")
    clone.run("init")
    clone.git("lfs", "track", "*.bin")
    clone.commit("Add data", {"data.bin": "payload\n"})
    shutil.rmtree(clone.path / ".git/lfs/objects")
    (clone.path / "data.bin").unlink()
    assert clone.spawn("git", "push").status == 1
