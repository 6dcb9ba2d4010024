"""What a report costs in a large store: of a branch that disturbs some of it, and as a page of all of it."""

from __future__ import annotations

from collections.abc import Iterator

from harness import KNOWLEDGE, Bench, Figure


def figures(bench: Bench) -> Iterator[Figure]:
    captures = 10_000 * bench.scale
    clone = bench.store(captures)
    bench.git(clone, "switch", "--quiet", "--create", "topic")
    for number in range(10):
        file = clone / f"src/part{number}/module{number}.py"
        file.write_text(file.read_text().replace(" = ", " += ", 1))
        bench.git(clone, "commit", "--quiet", "--all", "--message", "Add rather than assign")
    branch = [*KNOWLEDGE, "report", "--format", "markdown"]
    size = f"{captures:,} captures"
    yield Figure(f"`report` of 10 commits, {size}, no index", bench.cost(clone, branch))
    bench.cost(clone, [*KNOWLEDGE, "list", "--limit", "1"])
    yield Figure(f"`report` of 10 commits, {size}", bench.cost(clone, branch))
    bench.cost(clone, [*KNOWLEDGE, "context"])
    yield Figure(f"`report` of 10 commits, {size}, after `context`", bench.cost(clone, branch))
    yield Figure(f"`report --format html` of {size}", bench.cost(clone, [*KNOWLEDGE, "report", "--format", "html"]))
