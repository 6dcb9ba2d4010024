"""What a report costs in a large store: in a fresh clone, as CI makes it, with an index, and as a page of all of it."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from harness import KNOWLEDGE, Bench, Cost, Figure

_REPORT = [*KNOWLEDGE, "report", "--format", "markdown"]
# The aim for a fresh clone: seconds at each scale, and memory.
_SECONDS, _MEGABYTES = {1: 1.9, 10: 15.6}, 100
_LONG_HISTORY = "rails+rails"


def figures(bench: Bench) -> Iterator[Figure]:
    captures = 10_000 * bench.scale
    clone = bench.store(captures)
    bench.git(clone, "switch", "--quiet", "--create", "topic")
    for number in range(10):
        _edit(bench, clone, number, "Add rather than assign")
    name = f"`report` of 10 commits, {captures:,} captures"
    seconds = _SECONDS.get(bench.scale, _SECONDS[1] * bench.scale)
    yield Figure(
        f"{name}, in a fresh clone", bench.cost(clone, _REPORT, runs=3), f"{seconds:g} s", seconds, 1, _MEGABYTES
    )
    _edit(
        bench, clone, 10, "Sum\n\nNever assign the total, because a second call would overwrite the first one's result."
    )
    yield Figure("the same with a commit that teaches, and so is compared with them all", bench.cost(clone, _REPORT))

    runner = clone.with_name(f"{clone.name}-ci")
    bench.git(bench.folder, "clone", "--quiet", "--branch", "main", str(clone), str(runner))
    pull, report = (bench.cost(runner, command) for command in ([*KNOWLEDGE, "pull"], [*_REPORT, "main..origin/topic"]))
    yield Figure(f"CI's `pull` of {captures:,} captures into a fresh clone", pull)
    whole = Cost(pull.seconds + report.seconds, max(pull.megabytes, report.megabytes))
    yield Figure("CI's whole run: that, and then `report`", whole, f"{seconds:g} s", seconds, 1, _MEGABYTES)
    page = bench.cost(runner, [*KNOWLEDGE, "report", "--format", "html"])
    yield Figure(f"`report --format html` of {captures:,} captures", page)
    if bench.scale == 1:
        yield from _with_real_history(bench)


def _with_real_history(bench: Bench) -> Iterator[Figure]:
    """A first pull also reads every revert in history, of which a made-up repository has none."""
    if origin := bench.clone(_LONG_HISTORY, "--bare"):
        bench.cost(origin, [*KNOWLEDGE, "extract", "HEAD~100..HEAD"])
        runner = origin.with_name(f"{origin.name}-ci")
        bench.git(bench.folder, "clone", "--quiet", "--shared", "--no-checkout", str(origin), str(runner))
        yield Figure(f"CI's `pull` into a fresh clone of {_LONG_HISTORY}", bench.cost(runner, [*KNOWLEDGE, "pull"]))


def _edit(bench: Bench, clone: Path, number: int, message: str) -> None:
    file = clone / f"src/part{number}/module{number}.py"
    file.write_text(file.read_text().replace(" = ", " += ", 1))
    bench.git(clone, "commit", "--quiet", "--all", "--message", message)
