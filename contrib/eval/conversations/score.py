"""Scores what `extract --transcript` stages, with all plugins, against model-labelled turns. README.md has the method.

    python contrib/eval/conversations/score.py [--repos FOLDER] [--show] [SET ...]

FOLDER holds clones named OWNER+NAME, with all their branches. Without it, only the written turns are scored.
"""

from __future__ import annotations

import argparse
import io
import json
import os
import subprocess
import tempfile
from collections import defaultdict
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from git_knowledge.cli.main import main as git_knowledge

HERE = Path(__file__).parent
AGENTS = ("claude", "codex")
PUBLIC = ("tuned-on", "held-out")
#: The kinds of capture that fit each label of the written turns.
KINDS = {
    "insight": ("lesson", "risk", "fact"),
    "decision": ("decision",),
    "feedback": ("preference", "fact"),
    "project": ("fact",),
    "reference": ("reference",),
    "idea": ("idea",),
}
Capture = dict[str, Any]


@dataclass
class Tally:
    #: The turns that were labelled before any capture was seen, the labels that they got, and how many were found.
    turns: int = 0
    labels: int = 0
    found: int = 0
    #: Each distinct statement, and where it was first found.
    right: dict[str, str] = field(default_factory=dict)
    wrong: dict[str, str] = field(default_factory=dict)

    def judge(self, capture: Capture, place: str, is_right: bool) -> None:
        statement = capture["statement"]
        if statement not in self.right and statement not in self.wrong:
            (self.right if is_right else self.wrong)[statement] = f"{place} {capture['origin']}"

    def count(self, labels: int, found: int) -> None:
        self.turns += 1
        self.labels += labels
        self.found += found

    @property
    def recall(self) -> float:
        return self.found / max(self.labels, 1)

    def row(self, name: str) -> str:
        right, captures = len(self.right), len(self.right) + len(self.wrong)
        precision = f"{right / max(captures, 1):.2f} ({right} of {captures})"
        return f"| {name} | {self.turns} | {precision} | {self.recall:.2f} ({self.found} of {self.labels}) |"


def rows(name: str) -> list[list[str]]:
    return [row.split("\t") for row in (HERE / f"{name}.tsv").read_text(encoding="utf-8").splitlines()[1:]]


def read_blob(repos: Path, project: str, blob: str) -> bytes:
    clone = next(path for path in (repos / project / "repo", repos / project, repos) if path.is_dir())
    return subprocess.check_output(["git", "cat-file", "blob", blob], cwd=clone)


def captures_by_line(repository: Path, transcript: bytes) -> dict[int, list[Capture]]:
    """Runs the command in this process, since starting it a thousand times would take longer than the work."""
    file = repository.parent / "transcript"
    file.write_bytes(transcript)
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with chdir(repository), redirect_stdout(output):
        status = git_knowledge(["extract", "--transcript", str(file), "--dry-run", "--limit", "1000", "--json"])
    output.seek(0)
    printed = output.read()
    if status:
        raise RuntimeError(f"extract failed: {printed}")
    found = defaultdict(list)
    for capture in json.loads(printed)["captures"]:
        found[int(capture["evidence"][0]["source"].rpartition(" ")[2])].append(capture)
    return found


def record(agent: str, speaker: str, text: str) -> str:
    role = "user" if speaker == "user" else "assistant"
    fields: dict[str, Any] = {"type": role, "message": {"content": text}}
    if agent == "codex":
        message = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
        fields = {"type": "response_item", "payload": message}
    return json.dumps({"timestamp": "2026-03-04T12:00:00Z", **fields}) + "\n"


def score_written(repository: Path, agent: str) -> Tally:
    """Each label allows one capture, of a kind that fits it."""
    turns = rows("written")
    # The "ok" ends an exchange, so that no turn is read in the light of the one before.
    records = [record(agent, who, text.replace("\\n", "\n")) + record(agent, "user", "ok") for _, who, text in turns]
    captures = captures_by_line(repository, "".join(records).encode())
    tally = Tally()
    for number, (labels, _, _) in enumerate(turns):
        buckets = [label for label in labels.split(",") if label != "-"]
        unmet = list(buckets)
        for capture in captures[2 * number + 1]:
            bucket = next((bucket for bucket in unmet if capture["kind"] in KINDS[bucket]), None)
            tally.judge(capture, f"row {number + 2}", bucket is not None)
            if bucket:
                unmet.remove(bucket)
        tally.count(len(buckets), len(buckets) - len(unmet))
    return tally


def score_public(repository: Path, name: str, repos: Path) -> Tally:
    """A labelled line allows one capture, of any kind."""
    tally = Tally()
    for project, blob, sample, labels in rows(name):
        captures = captures_by_line(repository, read_blob(repos, project, blob))
        holds = {int(label.partition(":")[0]) for label in labels.split() if label != "-"}
        for line in (int(line) for line in sample.split() if line != "-"):
            tally.count(line in holds, line in holds and line in captures)
        for line, found in captures.items():
            for number, capture in enumerate(found):
                tally.judge(capture, f"{blob}:{line}", line in holds and number == 0)
    return tally


def empty_repository(scratch: Path) -> Path:
    """With a home of its own, so that nobody's settings count."""
    os.environ.update(HOME=str(scratch), XDG_CONFIG_HOME=str(scratch))
    (scratch / ".gitconfig").write_text("[user]\nname = Scorer\nemail = scorer@example.com\n")
    subprocess.run(["git", "init", "-q", str(scratch / "repository")], check=True)
    return scratch / "repository"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"the public sets to score: {', '.join(PUBLIC)}")
    parser.add_argument("--repos", type=Path, metavar="FOLDER")
    parser.add_argument("--show", action="store_true", help="print the captures that are wrong or have no label")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        repository = empty_repository(Path(scratch))
        tallies = {f"written, {agent}": score_written(repository, agent) for agent in AGENTS}
        for name in (args.sets or PUBLIC) if args.repos else ():
            tallies[name] = score_public(repository, name, args.repos.resolve())
    print("| Set | Turns | Precision | Recall |\n|---|---|---|---|")
    for name, tally in tallies.items():
        print(tally.row(name))
        for statement, place in tally.wrong.items() if args.show else ():
            print(f"    {place}: {statement}")


if __name__ == "__main__":
    main()
