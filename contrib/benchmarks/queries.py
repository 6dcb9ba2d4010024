"""The read commands as whole processes, against `python -c pass`, and what it costs to bring the index up to date."""

from __future__ import annotations

import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import KNOWLEDGE, Bench, Figure

_FILE = "src/part7/module7.py"
_RULES = 30
# The aim in seconds, at the usual size.
_FIRST_WHY = 1.6


def figures(bench: Bench) -> Iterator[Figure]:
    size = 10_000 * bench.scale
    clone = bench.store(size)
    why = [*KNOWLEDGE, "why", f"{_FILE}:20"]
    seconds = _FIRST_WHY * bench.scale
    first = bench.cost(clone, why, runs=3, before=lambda: shutil.rmtree(clone / ".git/knowledge", ignore_errors=True))
    yield Figure(f"the first why among {size:,}, in a fresh clone", first, f"{seconds:g} s", seconds, 1)
    yield Figure("then why for another file", bench.cost(clone, [*KNOWLEDGE, "why", "src/part9/module9.py:20"]))
    yield Figure(f"then list, which folds all {size:,}", bench.cost(clone, [*KNOWLEDGE, "list", "--limit", "1"]))
    _add_rules(bench, clone)
    yield Figure("then context, which follows every citation", bench.cost(clone, [*KNOWLEDGE, "context", _FILE]))
    name = f"why among {size:,}, after a commit to that file"
    yield bench.against_python(name, clone, why, runs=9, before=lambda: _shift_lines(bench, clone))

    listed = subprocess.run([*KNOWLEDGE, "list", "--path", _FILE, "--json"], cwd=clone, capture_output=True, check=True)
    capture = json.loads(listed.stdout)["captures"][0]
    commands = {
        "list --limit 20": (["list", "--limit", "20"], 6),
        "show": (["show", capture["id"]], 6),
        "search for a tag": (["search", capture["tags"][0]], 6),
        "search for a word in every capture": (["search", "before"], 6),
        "why": (why[1:], 8),
        "context": (["context", _FILE, "src/part8/module8.py"], 8),
    }
    for name, (words, aim) in commands.items():
        allowed = aim if bench.scale == 1 else 2 * aim
        yield bench.against_python(f"{name} among {size:,}", clone, [*KNOWLEDGE, *words], runs=31, aim=allowed)


def _add_rules(bench: Bench, clone: Path) -> None:
    rules = (
        {"statement": f"Use tool{number}a, never tool{number}b", "kind": "preference", "evidence": [{"type": "person"}]}
        for number in range(_RULES)
    )
    bench.cost(clone, [*KNOWLEDGE, "add", "--from", "-"], stdin="\n".join(map(json.dumps, rules)).encode())
    bench.cost(clone, [*KNOWLEDGE, "approve", "--kind", "preference", "--yes"])


def _shift_lines(bench: Bench, clone: Path) -> None:
    file = clone / _FILE
    file.write_text(f"import os\n{file.read_text()}")
    bench.git(clone, "commit", "--message", "Shift the lines", _FILE)
