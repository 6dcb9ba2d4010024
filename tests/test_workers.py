"""Work that is shared among processes gives what one process gives, and leaves no process behind."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks, and looks for processes in /proc")
either_start = pytest.mark.parametrize("start", ["fork", "spawn"])

# Each script is told how workers are to start. A second thread, such as the MCP server has, rules out a fork.
SCRIPT = """
import os, sys, threading, time
from git_knowledge import workers

{definitions}

if __name__ == "__main__":
    if sys.argv.pop(1) == "spawn":
        threading.Thread(target=threading.Event().wait, daemon=True).start()
    workers._workers, workers._SLICE_ITEMS = 2, 2
    sys.exit(run())
"""
THE_PROGRAM = """
def run():
    from git_knowledge.capture.extraction import staging
    from git_knowledge.cli.main import main
    from git_knowledge_history import bootstrap, ranges

    staging._MANY_PROPOSALS = ranges._MANY_COMMITS = bootstrap._MANY_FILES = 1
    collected = workers._collected

    def noted(work, future, items):
        print("here" if future.exception() or future.result() is None else work.func.__name__, file=sys.stderr)
        return collected(work, future, items)

    workers._collected = noted
    return main()
"""
WAITING = """
def work(items):
    os.write(1, b"%d\\n" % os.getpid())
    time.sleep(0.2)
    return items

def run():
    from git_knowledge.errors import KnowledgeError

    try:
        with workers.in_parallel(work, range(1000), pays=True) as results:
            list(results)
    except KeyboardInterrupt:
        return 130
    except KnowledgeError as error:
        return str(error)
"""
LOCK = "# The lock must be taken before the read, because otherwise two writers corrupt the journal.\ntake_lock()\n"
RETRY = "# Never retry a payment here, because the gateway charges the card twice on a timeout.\ncharge()\n"
CACHE = "# We deliberately avoid the shared cache, since it silently drops keys longer than 250 bytes.\nskip()\n"


@pytest.fixture
def script(tmp_path):
    def write(definitions):
        path = tmp_path / "script.py"
        path.write_text(SCRIPT.format(definitions=definitions))
        return sys.executable, str(path)

    return write


@pytest.fixture
def history(repo, once):
    """Commits whose proposals depend on later ones, in other slices: by a rename, a move, a removal and a revert."""

    def prepare():
        repo.commit("Lock the journal", {"journal.py": LOCK, "pay.py": RETRY, "cache.py": CACHE})
        doomed = repo.commit(
            "Pin the driver\n\nDecision: Pin the driver to 2.4, because 2.5 leaks sockets.", {"a": "1"}
        )
        repo.commit(
            "Use UTC\n\nDecision: Store times in UTC, since the password is Plum!Harbor42 here.", {"b.py": "utc()"}
        )
        repo.git("mv", "journal.py", "log.py")
        repo.commit("Rename the journal")
        repo.commit("Move the charge", {"pay.py": "pass\n", "gateway.py": RETRY})
        repo.commit("Drop the cache", {"cache.py": "pass\n"})
        repo.git("revert", "--no-edit", doomed)

    once(prepare)
    return repo


def timeless(output):
    return json.loads(re.sub(r"\d{4}-\d\d-\d\dT[\d:]{8}Z", "", output))


@either_start
def test_workers_extract_what_one_process_does(history, script, start):
    command = ("extract", "HEAD", "--explain", "--json")
    alone = timeless(history.run(*command, "--dry-run").out)
    shared = history.spawn(*script(THE_PROGRAM), start, *command, "--dry-run")

    assert set(shared.err.split()) == {"offers_of", "screen_all"}
    assert timeless(shared.out) == alone
    assert {"removed within the range", "reverted within the range"} <= {skip["reason"] for skip in alone["skipped"]}
    assert "gateway.py" in shared.out and "[redacted]" in shared.out and "Harbor42" not in shared.out


def test_workers_bootstrap_what_one_process_does(history, script):
    command = ("bootstrap", "--explain", "--json", "--dry-run")
    alone = timeless(history.run(*command).out)
    shared = history.spawn(*script(THE_PROGRAM), "fork", *command)

    assert set(shared.err.split()) == {"weigh_files", "screen_all"}
    assert timeless(shared.out) == alone
    assert len(alone["captures"]) >= 2


def test_a_spawned_worker_runs_nothing_from_the_repository(repo, script):
    for name in ("multiprocessing", "signal", "pickle"):
        repo.write(f"{name}.py", "open('ran', 'w')\n")
    program = """
def run():
    with workers.in_parallel(sorted, [2, 1, 4, 3, 0], pays=True) as results:
        print(*results)
    print(os.environ.get("PYTHONSAFEPATH"))
"""
    assert repo.spawn(*script(program), "spawn").out == "1 2 3 4 0\nNone\n"
    assert not (repo.path / "ran").exists()


def test_what_a_worker_cannot_do_is_done_here_with_its_own_error(repo, script):
    program = """
from git_knowledge.git.process import GitError

def work(items):
    for item in items:
        if item == "bad":
            raise GitError("log", 128, b"fatal: bad object")
        yield os.getpid()

def run():
    try:
        with workers.in_parallel(work, [1, 2, lambda: "cannot be pickled", 4, "bad"], pays=True) as results:
            for process in results:
                print("here" if process == os.getpid() else "worker")
    except GitError as error:
        print(error)
"""
    done = repo.spawn(*script(program), "fork")
    assert done.out.splitlines() == ["worker", "worker", "here", "here", "git log: bad object"]


def test_items_are_read_only_a_little_ahead_of_the_results(repo, script):
    program = """
def run():
    items = iter(range(1000))
    with workers.in_parallel(list, items, pays=True) as results:
        print(next(results), next(items) < 20)
"""
    assert repo.spawn(*script(program), "fork").out == "0 True\n"


def test_a_short_range_starts_no_worker(history):
    done = history.spawn("git", "knowledge", "extract", "HEAD", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "git_knowledge_history.offers" in done.err
    assert "multiprocessing" not in done.err


def is_running(process):
    with suppress(FileNotFoundError, ProcessLookupError):
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    return False


@either_start
@pytest.mark.parametrize(
    ("stop", "status", "message"),
    [
        pytest.param(lambda parent, worker: os.killpg(parent, signal.SIGINT), 130, "", id="ctrl-c"),
        pytest.param(lambda parent, worker: os.kill(worker, signal.SIGKILL), 1, "a worker process ended", id="worker"),
        pytest.param(lambda parent, worker: os.kill(parent, signal.SIGKILL), -signal.SIGKILL, "", id="parent"),
    ],
)
def test_however_it_is_stopped_every_process_ends(home, script, start, stop, status, message):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*script(WAITING), start],
        text=True,
        start_new_session=True,
        # A test run in the background ignores Ctrl-C, and its children would too.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as parent:
        seen = set()
        while len(seen) < 2:
            seen.add(int(parent.stdout.readline()))
        stop(parent.pid, min(seen))
        _, errors = parent.communicate(timeout=60)

    assert parent.returncode == status
    assert message in errors and "Traceback" not in errors
    deadline = time.monotonic() + 30
    while any(map(is_running, seen)) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert not any(map(is_running, seen))
