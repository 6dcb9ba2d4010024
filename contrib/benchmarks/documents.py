"""What written documents cost. The gate looks in all of them for duplicates, so every `add` and `extract` pays it."""

from __future__ import annotations

from collections.abc import Iterator

from harness import KNOWLEDGE, Bench, Figure


def figures(bench: Bench) -> Iterator[Figure]:
    size = 1_000 * bench.scale
    clone = bench.store(size)
    add = [*KNOWLEDGE, "add", "Keep two workers warm, because a cold one takes a minute to start."]
    bench.cost(clone, add)
    yield Figure(f"`add` among {size:,} captures, none written", bench.cost(clone, add, runs=5))
    ids = bench.git(clone, "knowledge", "list", "--oneline", "--kind", "risk").splitlines()
    approve = [*KNOWLEDGE, "approve", *(line.split()[0] for line in ids), "--to", "dex", "--yes"]
    yield Figure(f"approving and writing {len(ids):,} dex documents", bench.cost(clone, approve))
    yield Figure(f"the first `add` beside {size:,} documents", bench.cost(clone, add))
    yield Figure(f"`add` beside {size:,} documents", bench.cost(clone, add, runs=5))
