"""`extract` against `git log -p` on the same commits, and `bootstrap`. Needs real history, so give `--repos`."""

from __future__ import annotations

import shutil
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import KNOWLEDGE, Bench, Figure

# The cost follows the amount of prose, so these run from terse to wordy.
EXTRACTED = {
    1: ("curl+curl", "pallets+click", "git+git", "tokio-rs+tokio", "rails+rails"),
    10: ("curl+curl", "git+git"),
}
BOOTSTRAPPED = ("curl+curl", "git+git", "rails+rails")


def figures(bench: Bench) -> Iterator[Figure]:
    runs = 3 if bench.scale == 1 else 1
    for name in EXTRACTED.get(bench.scale, EXTRACTED[10]):
        if clone := bench.clone(name, "--bare"):
            span, size = last_commits(bench, clone, 1_000 * bench.scale)
            log = bench.cost(clone, ["git", "log", "-p", span], runs=runs)
            cost = bench.cost(clone, [*KNOWLEDGE, "extract", span], runs=runs, before=partial(forget_all, bench, clone))
            yield Figure(f"extract, {size:,} commits of {name}", cost, "git log -p", log.seconds, 3, 150, log.wall)
    for name in BOOTSTRAPPED if bench.scale == 1 else ():
        if clone := bench.clone(name, "--bare"):
            size = int(bench.git(clone, "rev-list", "--count", "HEAD"))
            cost = bench.cost(clone, [*KNOWLEDGE, "bootstrap"])
            yield Figure(f"bootstrap, {size:,} commits of {name}", cost, "a minute", 60, 1, None, 60)


def last_commits(bench: Bench, clone: Path, wanted: int) -> tuple[str, int]:
    """The shortest range up to HEAD that holds so many commits besides merges, and how many it holds."""

    def size(base: str) -> int:
        return int(bench.git(clone, "rev-list", "--count", "--no-merges", f"{base}..HEAD"))

    bases = bench.git(clone, "rev-list", "--first-parent", "HEAD").split()
    base = bases[min(bisect_left(bases, wanted, key=size), len(bases) - 1)]
    return f"{base}..HEAD", size(base)


def forget_all(bench: Bench, clone: Path) -> None:
    """Makes the next run store everything afresh."""
    for ref in ("refs/knowledge/main", "refs/notes/knowledge"):
        bench.git(clone, "update-ref", "-d", ref)
    shutil.rmtree(clone / "knowledge", ignore_errors=True)
    for pack in clone.glob("objects/pack/*"):
        pack.unlink()
