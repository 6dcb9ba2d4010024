"""What the git hooks cost, with 10,000 captures. Each hook is run as git would run it, but without git's own time."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from harness import KNOWLEDGE, Bench, Figure

_CAPTURES = 10_000
_REASONS = (
    "We must flush the {0} queue before closing its socket, because otherwise the {0} worker loses the last batch.",
    "Never cache the {0} token on disk, since backups of the {0} host are readable by everyone.",
)
_PARTS = ("billing", "search", "upload", "mail", "audit", "export", "login", "report", "invoice", "thumbnail")


def figures(bench: Bench) -> Iterator[Figure]:
    clone = _team_clone(bench)
    head = bench.git(clone, "rev-parse", "HEAD")
    idle = {
        "post-commit": ([], ""),
        "post-merge": (["0"], ""),
        "post-rewrite": (["rebase"], f"{head} {head}\n"),
        "pre-push": (["origin", "url"], f"refs/heads/main {head} refs/heads/main {head}\n"),
    }
    for name, (arguments, given) in idle.items():
        hook = [f".git/hooks/{name}", *arguments]
        yield bench.against_python(f"{name} with nothing to do", clone, hook, runs=11, aim=6, stdin=given.encode())

    numbers = count()
    bench.git(clone, "switch", "--quiet", "--create", "topic")

    def fetch() -> None:
        _commit(bench, clone, next(numbers), teaches=False)
        bench.git(clone, "update-ref", "refs/remotes/origin/topic", "HEAD")

    hook = [".git/hooks/post-merge", "0"]
    yield bench.against_python("post-merge on a topic branch, searching in vain", clone, hook, runs=9, before=fetch)
    bench.git(clone, "switch", "--quiet", "main")

    for label, teaching in (("none of which teaches", 0), ("two of which teach", 2), ("all of which teach", 10)):

        def land(teaching: int = teaching) -> None:
            for place in range(10):
                _commit(bench, clone, next(numbers), teaches=place < teaching)
            bench.git(clone, "update-ref", "refs/remotes/origin/main", "HEAD")

        yield bench.against_python(f"post-merge of 10 pull requests, {label}", clone, hook, runs=9, aim=30, before=land)


def _team_clone(bench: Bench) -> Path:
    clone, origin = bench.store(_CAPTURES * bench.scale), tempfile.mkdtemp(dir=bench.folder)
    bench.git(clone, "clone", "--quiet", "--mirror", ".", origin)
    bench.git(clone, "remote", "add", "origin", origin)
    bench.git(clone, "commit", "--allow-empty", "--message", "Start")
    bench.git(clone, "push", "--quiet", "origin", "main")
    bench.cost(clone, [*KNOWLEDGE, "init"])
    return clone


def _commit(bench: Bench, clone: Path, number: int, *, teaches: bool) -> None:
    part = f"{_PARTS[number % len(_PARTS)]}{number}"
    comment = f"# {_REASONS[number % 2].format(part)}\n" if teaches else ""
    (clone / f"{part}.py").write_text(f"def close_{part}(queue):\n    {comment}    queue.flush()\n")
    bench.git(clone, "add", "--all")
    bench.git(clone, "commit", "--message", f"Close the {part} queue (#{number + 1})")
