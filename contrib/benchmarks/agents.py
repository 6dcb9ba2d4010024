"""The hook that Claude Code runs before each edit, as a whole process, with a warm index."""

import json
import shutil
from collections.abc import Iterator

from harness import KNOWLEDGE, Bench, Figure

HOOK = ("sh", ".claude/hooks/git-knowledge.sh")


def figures(bench: Bench) -> Iterator[Figure]:
    captures = 10_000 * bench.scale
    repo = bench.store(captures)
    told = repo / ".git/knowledge/plugins/agents/told"
    bench.cost(repo, [*KNOWLEDGE, "agents", "install", "claude-code", "--yes"])

    def event(name: str, **fields: object) -> bytes:
        return json.dumps({"session_id": "s1", "hook_event_name": name, **fields}).encode()

    def start() -> None:
        shutil.rmtree(told, ignore_errors=True)
        bench.cost(repo, HOOK, stdin=event("SessionStart", source="startup"))

    edit = event("PreToolUse", tool_name="Edit", tool_input={"file_path": str(repo / "src/part7/module7.py")})
    start()
    name = f"Agent hook, first edit of a file, {captures:,} captures"
    first = bench.against_python(name, repo, HOOK, stdin=edit, runs=15, before=start)
    # The hook hides its failures, and a failure would be quick.
    if "capture " not in (told / "s1").read_text():
        raise SystemExit("the hook gave no context")
    yield first
    yield bench.against_python("Agent hook, later edits", repo, HOOK, stdin=edit, runs=21)
