"""What the git hooks cost, with 10,000 captures: after a merge, at a push, and where they have no work."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from harness import KNOWLEDGE, Bench, Figure

_CAPTURES = 10_000
#: As a multiple of `python -c pass`.
_AIM = 20
_REASONS = (
    "We must flush the {0} queue before closing its socket, because otherwise the {0} worker loses the last batch.",
    "Never cache the {0} token on disk, since backups of the {0} host are readable by everyone.",
)
_NO_HOOKS = ("-c", "core.hooksPath=/dev/null")
_PARTS = ("billing", "search", "upload", "mail", "audit", "export", "login", "report", "invoice", "thumbnail")


def figures(bench: Bench) -> Iterator[Figure]:
    clone = _team_clone(bench)
    yield from _idle(bench, clone)
    numbers = count()
    yield from _merges(bench, clone, numbers)
    yield from _pushes(bench, clone, numbers)


def _merges(bench: Bench, clone: Path, numbers: Iterator[int]) -> Iterator[Figure]:
    bench.git(clone, "switch", "--quiet", "--create", "topic")

    def fetch() -> None:
        _commit(bench, clone, next(numbers), teaches=False)
        bench.git(clone, "update-ref", "refs/remotes/origin/topic", "HEAD")

    # As git would run the hook at the end of a merge, but without git's own time.
    moved = 'echo "$(git rev-parse HEAD^) $(git rev-parse HEAD) HEAD"'
    hook = ["sh", "-c", f"{moved} | GIT_REFLOG_ACTION=merge .git/hooks/reference-transaction committed"]
    yield bench.against_python("post-merge on a topic branch, searching in vain", clone, hook, runs=9, before=fetch)
    bench.git(clone, "switch", "--quiet", "main")

    for label, teaching in (("none of which teaches", 0), ("two of which teach", 2), ("all of which teach", 10)):

        def land(teaching: int = teaching) -> None:
            # Git leaves this after a merge, and the hook goes by it to tell what has become stale.
            bench.git(clone, "update-ref", "ORIG_HEAD", "HEAD")
            for place in range(10):
                _commit(bench, clone, next(numbers), teaches=place < teaching)
            bench.git(clone, "update-ref", "refs/remotes/origin/main", "HEAD")

        name = f"post-merge of 10 pull requests, {label}"
        yield bench.against_python(name, clone, hook, runs=9, aim=_AIM, before=land)


def _pushes(bench: Bench, clone: Path, numbers: Iterator[int]) -> Iterator[Figure]:
    """A whole push of a new branch, less the same with no hooks. The server is a folder, so its work counts too."""
    bench.git(clone, "push", "--quiet", "origin", "main")
    origin = Path(bench.git(clone, "remote", "get-url", "origin"))
    push = ("push", "--quiet", "origin", "HEAD")
    for label, teaching in (("none of which teaches", 0), ("one of which teaches", 1)):

        def branch(teaching: int = teaching) -> None:
            bench.git(clone, "switch", "--quiet", "--create", f"work/{next(numbers)}", "main")
            for place in range(3):
                _commit(bench, clone, next(numbers), teaches=place < teaching)

        name = f"Added to a push of 3 commits, {label}"
        before = bench.git(origin, "rev-parse", "refs/knowledge/main")
        hooked = bench.against_python(name, clone, ["git", *push], runs=9, aim=_AIM, before=branch)
        # The hooks hide their failures, and a failure would be quick.
        if teaching and bench.git(origin, "rev-parse", "refs/knowledge/main") == before:
            raise SystemExit("the push published nothing")
        bare = bench.cost(clone, ["git", *_NO_HOOKS, *push], runs=9, before=branch)
        yield replace(hooked, cost=replace(hooked.cost, seconds=hooked.cost.seconds - bare.seconds))


def _idle(bench: Bench, clone: Path) -> Iterator[Figure]:
    """Whole git commands, against the same with no hooks."""
    bench.git(clone, "switch", "--quiet", "--create", "long")
    for number in range(100):
        _commit(bench, clone, 1000 + number, teaches=False)
    origin = Path(bench.git(clone, "remote", "get-url", "origin"))
    main = bench.git(origin, "rev-parse", "main")
    branches = [f"many/{number}" for number in range(500)]
    bench.git(
        origin, "update-ref", "--stdin", stdin="".join(f"create refs/heads/{b} {main}\n" for b in branches).encode()
    )

    def forget_branches() -> None:
        script = "".join(f"delete refs/remotes/origin/{branch}\n" for branch in branches)
        bench.git(clone, "update-ref", "--stdin", stdin=script.encode())

    commands = {
        "a rebase of 100 commits": (["rebase", "--quiet", "--force-rebase", "main"], 5, None),
        "a plain commit": (["commit", "--quiet", "--allow-empty", "--message", "More"], 21, None),
        "a push with nothing to publish": (["push", "--quiet", "origin", "main"], 11, None),
        "a fetch of 500 new branches": (["fetch", "--quiet"], 5, forget_branches),
    }
    for name, (arguments, runs, before) in commands.items():
        hooked = bench.cost(clone, ["git", *arguments], runs=runs, before=before)
        bare = bench.cost(clone, ["git", *_NO_HOOKS, *arguments], runs=runs, before=before)
        yield Figure(name, hooked, "the same with no hooks", bare.seconds)
    forget_branches()
    bench.git(origin, "update-ref", "--stdin", stdin="".join(f"delete refs/heads/{b}\n" for b in branches).encode())
    bench.git(clone, "switch", "--quiet", "main")
    bench.git(clone, "branch", "--delete", "--force", "long")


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
