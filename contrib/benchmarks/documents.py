"""What written documents cost. The gate looks among them for duplicates, and must not pay for each of them."""

from __future__ import annotations

import json
import shutil
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

from harness import KNOWLEDGE, Bench, Figure

_AIM = 1.5
_RUNS = 7


def figures(bench: Bench) -> Iterator[Figure]:
    size = 1_000 * bench.scale
    clone, unwritten = bench.store(size), bench.store(size)
    numbers = count()

    def add() -> list[str]:
        return ["add", f"Keep {next(numbers)} workers warm, because a cold one takes a minute to start."]

    def beside_none(name: str, command: Callable[[Path], list[str]], runs: int, aim: float | None = None) -> Figure:
        """The two clones take turns, since a shared machine's speed drifts within seconds."""
        pairs = [[bench.cost(at, [*KNOWLEDGE, *command(at)]) for at in (clone, unwritten)] for _ in range(runs)]
        cost, baseline = sorted(pairs, key=lambda pair: pair[0].seconds / pair[1].seconds)[runs // 2]
        return Figure(name, cost, "beside none", baseline.seconds, aim)

    def approve_one(folder: Path) -> list[str]:
        (capture,) = json.loads(bench.git(folder, "knowledge", *add(), "--json"))["captures"]
        return ["approve", capture["id"], "--to", "dex", "--yes"]

    def extract_one(folder: Path) -> list[str]:
        bench.git(folder, "commit", "--allow-empty", "--message", f"Warm up\n\nDecision: {add()[1]}")
        return ["extract", "HEAD^!"]

    for folder in (clone, unwritten):
        bench.cost(folder, [*KNOWLEDGE, *add()])
    ids = [
        line.split()[0] for line in bench.git(clone, "knowledge", "list", "--oneline", "--kind", "risk").splitlines()
    ]
    approve = [*KNOWLEDGE, "approve", *ids, "--to", "dex", "--yes"]
    yield Figure(f"approving and writing {len(ids):,} dex documents", bench.cost(clone, approve))
    beside = f"beside {size:,} documents"
    yield beside_none(f"the first `add` {beside}, just written", lambda _: add(), 1, _AIM)
    yield beside_none(f"`add` {beside}, just written", lambda _: add(), _RUNS, _AIM)
    bench.git(clone, "add", "--all")
    bench.git(clone, "commit", "--quiet", "--message", "Write knowledge")
    yield beside_none(f"`add` {beside}, committed", lambda _: add(), _RUNS, _AIM)
    yield beside_none(f"`extract` of one commit {beside}", extract_one, _RUNS)
    yield beside_none(f"`status` {beside}", lambda _: ["status"], 3)
    yield beside_none(f"approving one capture {beside}", approve_one, _RUNS)
    shutil.rmtree(clone / ".git/knowledge/documents")
    yield Figure(f"`add` {beside} that this clone has never read", bench.cost(clone, [*KNOWLEDGE, *add()]))
