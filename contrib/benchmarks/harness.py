"""What the benchmarks share: a clean place to work, timing of whole processes, and stores of any size.

A benchmark is a module with `figures(bench) -> Iterable[Figure]`. `run.py` runs them and prints one table.
"""

from __future__ import annotations

import os
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from git_knowledge.model.captures import Evidence, Wording
from git_knowledge.opening import open_session
from git_knowledge.text.keys import statement_key

KNOWLEDGE = ("git-knowledge",)
_GIT_CONFIG = "[user]\nname = Bench\nemail = bench@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n"
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_PER_COMMIT = 10
# Linux counts the memory of the process that forks toward its child's peak, so a small process does the forking.
_MEASURE = """
import os, sys, time
start = time.perf_counter()
child = os.fork()
if not child:
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.execvp(sys.argv[1], sys.argv[1:])
_, status, usage = os.wait4(child, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss, time.perf_counter() - start)
"""


@dataclass(frozen=True)
class Cost:
    """CPU time, of a process and the children that it waited for, and the peak memory of the largest of them."""

    seconds: float
    megabytes: float
    #: The time that passed meanwhile. It means something only on a machine that is otherwise idle.
    wall: float = 0.0


@dataclass(frozen=True)
class Figure:
    name: str
    cost: Cost
    #: What it is compared with, and that thing's time in seconds.
    against: str = ""
    baseline: float | None = None
    #: The highest ratio that meets the aim, and the most memory.
    most_ratio: float | None = None
    most_megabytes: float | None = None
    #: The wall time of what it is compared with. If this is given, the aim is for wall time and not for CPU time.
    wall_baseline: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.cost.seconds / self.baseline if self.baseline else None

    @property
    def wall_ratio(self) -> float | None:
        return self.cost.wall / self.wall_baseline if self.wall_baseline else None

    @property
    def met(self) -> bool:
        ratio = self.wall_ratio or self.ratio
        too_slow = self.most_ratio and ratio and ratio > self.most_ratio
        return not too_slow and not (self.most_megabytes and self.cost.megabytes > self.most_megabytes)

    def row(self) -> str:
        ratio = f"{self.ratio:.1f} × {self.against}" if self.ratio else ""
        aims = [f"{self.most_ratio:g} ×"] if self.most_ratio else []
        if self.wall_ratio:
            ratio += f"; in wall time {self.wall_ratio:.1f} × ({self.cost.wall:.2f} s)"
            aims = [f"{aim} in wall time" for aim in aims]
        aims += [f"{self.most_megabytes:g} MB"] if self.most_megabytes else []
        aim = ", ".join(aims) + ("" if self.met else " (missed)")
        return f"| {self.name} | {self.cost.seconds:.3f} s | {self.cost.megabytes:.0f} MB | {ratio} | {aim} |"


class Bench:
    """`scale` is 1 for the usual size, or 10. `repos` holds clones named OWNER+NAME, if real history is wanted."""

    def __init__(self, folder: Path, scale: int = 1, repos: Path | None = None) -> None:
        self.folder, self.scale, self.repos = folder, scale, repos
        (folder / ".gitconfig").write_text(_GIT_CONFIG)
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        os.environ.update(HOME=str(folder), GIT_CONFIG_NOSYSTEM="1", PATH=path)
        # An installed package has its bytecode.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        self._stores: dict[int, Path] = {}

    def git(self, cwd: Path, *args: str, stdin: bytes = b"") -> str:
        done = subprocess.run(["git", *args], cwd=cwd, input=stdin, capture_output=True, check=True)
        return done.stdout.decode(errors="replace").strip()

    def cost(
        self,
        cwd: Path,
        command: Sequence[str],
        *,
        runs: int = 1,
        before: Callable[[], object] | None = None,
        statuses: Sequence[int] = (0,),
        stdin: bytes = b"",
    ) -> Cost:
        """The median of some runs. `before` is called ahead of each, and is not counted."""
        costs = []
        for _ in range(runs):
            if before:
                before()
            wrapped = [sys.executable, "-S", "-c", _MEASURE, *command]
            done = subprocess.run(wrapped, cwd=cwd, input=stdin, capture_output=True, check=True)
            status, seconds, peak, wall = done.stdout.split()
            if int(status) not in statuses:
                raise SystemExit(f"{' '.join(command)} exited {int(status)}: {done.stderr.decode()[-500:]}")
            megabytes = int(peak) / (2**20 if sys.platform == "darwin" else 2**10)
            costs.append(Cost(float(seconds), megabytes, float(wall)))
        return _typical(costs)

    def against_python(
        self,
        name: str,
        cwd: Path,
        command: Sequence[str],
        *,
        runs: int,
        aim: float | None = None,
        before: Callable[[], object] | None = None,
        stdin: bytes = b"",
    ) -> Figure:
        """A multiple of `python -c pass`. The two take turns, since a shared machine's speed drifts within seconds."""
        costs, ratios = [], []
        for _ in range(runs):
            costs.append(self.cost(cwd, command, before=before, stdin=stdin))
            ratios.append(costs[-1].seconds / self.cost(cwd, [sys.executable, "-c", "pass"], runs=3).seconds)
        cost = _typical(costs)
        return Figure(name, cost, "python -c pass", cost.seconds / statistics.median(ratios), aim)

    def clone(self, name: str, *options: str) -> Path | None:
        """A fresh clone of a real project, or None if `repos` lacks it."""
        found = (
            [path for path in (self.repos / name / "repo", self.repos / name) if path.is_dir()] if self.repos else []
        )
        if not found:
            print(f"skipped: no clone named {name} under --repos", file=sys.stderr)
            return None
        target = Path(tempfile.mkdtemp(dir=self.folder))
        self.git(self.folder, "clone", "--quiet", "--shared", *options, str(found[0].resolve()), str(target))
        return target

    def store(self, captures: int) -> Path:
        """A fresh clone, without a remote, of a made-up repository with this many captures.

        Commit N adds src/partK/moduleN.py, with K = N % 20, and ten captures cite it. Four in five are approved.
        """
        if captures not in self._stores:
            self._stores[captures] = self._build_store(captures)
        target = Path(tempfile.mkdtemp(dir=self.folder))
        self.git(self.folder, "clone", "--quiet", str(self._stores[captures]), str(target))
        self.git(target, "fetch", "--quiet", "origin", "refs/knowledge/*:refs/knowledge/*", "refs/notes/*:refs/notes/*")
        self.git(target, "remote", "remove", "origin")
        return target

    def _build_store(self, captures: int) -> Path:
        folder, chance = Path(tempfile.mkdtemp(dir=self.folder)), random.Random(captures)
        words = ["".join(chance.choices(_SYLLABLES, k=3)) for _ in range(5_000)]
        files = {
            f"src/part{number % 20}/module{number}.py": [" = ".join(chance.sample(words, 2)) for _ in range(40)]
            for number in range(captures // _PER_COMMIT)
        }
        self.git(folder, "init", "--quiet")
        self.git(folder, "fast-import", "--quiet", stdin="".join(_import_script(files)).encode())
        commits = self.git(folder, "rev-list", "--reverse", "main").split()
        with open_session(folder) as session, session.store.change("add") as change:
            blobs = {entry.path: entry.blob for entry in session.project.tree("main")}
            for commit, (path, lines) in zip(commits, files.items(), strict=True):
                for first in range(1, 4 * _PER_COMMIT, 4):
                    statement = "Call {} before {}, because the {} {} keeps {} in {}.".format(*chance.sample(words, 6))
                    tags = tuple(chance.sample(words[:200], 3))
                    wording = Wording(statement=statement, title=statement[:24], kind="risk", tags=tags, scope="lines")
                    quote = "\n".join(lines[first - 1 : first + 2])
                    cited = Evidence(commit=commit, path=path, lines=(first, first + 2), quote=quote, blob=blobs[path])
                    key, score = statement_key(statement), round(chance.random(), 3)
                    change.add(
                        key,
                        "propose",
                        wording=wording,
                        evidence=(cited,),
                        commit=commit,
                        confidence="high",
                        score=score,
                    )
                    if chance.random() < 0.8:
                        change.add(key, "approve", wording=wording)
        return folder


def _typical(costs: Sequence[Cost]) -> Cost:
    seconds, wall = statistics.median(cost.seconds for cost in costs), statistics.median(cost.wall for cost in costs)
    return Cost(seconds, max(cost.megabytes for cost in costs), wall)


def _import_script(files: dict[str, list[str]]) -> Iterable[str]:
    for number, (path, lines) in enumerate(files.items()):
        content = "".join(f"{line}\n" for line in lines)
        yield f"commit refs/heads/main\ncommitter Bench <bench@example.com> {1_700_000_000 + number} +0000\n"
        yield f"data 4\nAdd\nM 100644 inline {path}\ndata {len(content)}\n{content}\n"
