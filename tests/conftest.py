import gc
import os
import pickle
import sys
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("git_knowledge.testing")
from git_knowledge.testing import Repo  # noqa: E402

pytest_plugins = ["git_knowledge.testing"]

# As the program itself does. At the usual threshold, half the time of collecting the tests goes on garbage.
gc.set_threshold(100_000)

#: Fixtures that are slow to start. All the tests that use one go to the same worker.
STARTED_ONCE = ("gitea", "browser")
#: Stands for a test's own folder, in files that are kept for other tests.
TOP = b"<the folder of the test>"

# The same examples in every run, so that a failure can be repeated. To explore: GIT_KNOWLEDGE_RANDOM=1 pytest
settings.register_profile(
    "seeded", derandomize=not os.environ.get("GIT_KNOWLEDGE_RANDOM"), deadline=None, database=None
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """More than there are cores, since some tests mostly wait: for a server, a timeout or a background push."""
    return int(os.environ.get("PYTEST_XDIST_AUTO_NUM_WORKERS") or (os.cpu_count() or 1) + 2)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name in STARTED_ONCE:
            if name in item.fixturenames:
                item.add_marker(pytest.mark.xdist_group(name))


def pytest_collection_finish():
    # The collected tests live to the end, so the garbage collector need not go through them again and again.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def entry_points_are_read_once():
    """Each command would read the metadata of every installed package again. A change of `sys.path` still shows."""
    read = cache(lambda path, **selection: entry_points(**selection))
    with mock.patch("git_knowledge.session.plugins.entry_points", lambda **which: read(tuple(sys.path), **which)):
        yield


def contents(top):
    """The mode and bytes of each file below a folder, and None for each folder, with parents first."""
    found = {}
    for folder, folders, files in os.walk(top):
        prefix = f"{folder}/"[len(top) + 1 :]
        found.update(dict.fromkeys(prefix + name for name in folders))
        for name in files:
            with open(f"{folder}/{name}", "rb", buffering=0) as file:
                found[prefix + name] = os.fstat(file.fileno()).st_mode, file.read().replace(os.fsencode(top), TOP)
    return found


@pytest.fixture(scope="session")
def steps_done():
    return {}


@pytest.fixture
def once(home, tmp_path, steps_done):
    """`once(step)` really runs a step of set-up the first time, and in later tests copies the files it wrote.

    A copy is used only where the environment and all files were the same before the step. So the step may depend on
    nothing else, and may only add and change plain files. The test's own path is put right in text files, but not in
    a hash, so leave out any step that syncs knowledge with a remote.
    """
    top = str(tmp_path)

    def run(step):
        before = contents(top)
        # An index holds its files' inodes and times, which no copy shares.
        files = frozenset(item for item in before.items() if not item[0].endswith(".git/index"))
        variables = [f"{name}={value}" for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"]
        key = step.__code__, files, "\0".join(sorted(variables)).replace(top, "")
        if key not in steps_done:
            result, after = step(), contents(top)
            written = {name: file for name, file in after.items() if name not in before or before[name] != file}
            assert before.keys() <= after.keys(), "the step removed a file"
            assert not [name for name, file in written.items() if file and TOP in file[1] and b"\0" in file[1]]
            steps_done[key] = pickle.dumps(result), written
            return result
        result, written = steps_done[key]
        for name, file in written.items():
            if file is None:
                os.mkdir(f"{top}/{name}")
            else:
                with open(f"{top}/{name}", "wb") as copy:
                    copy.write(file[1].replace(TOP, os.fsencode(top)))
                    os.fchmod(copy.fileno(), file[0])
        for name in written:
            if name.endswith(".git/index"):
                Repo(Path(top, name).parents[1]).git("update-index", "-q", "--refresh")
        return pickle.loads(result)

    return run


@pytest.fixture
def repo(make_repo, once, tmp_path):
    """The same as the `repo` that plugins' authors get, but copied."""
    once(lambda: make_repo("repo").commit("Start", {"README.md": "# Kiln\n"}))
    return Repo(tmp_path / "repo")
