"""Times `extract --transcript` on a made-up conversation of 20 MB, or 200 MB at ten times the size."""

from __future__ import annotations

import json
import random
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from harness import KNOWLEDGE, Bench, Figure

_PARSE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"
_TIME = "2026-03-04T11:00:00Z"
_CALLS_PER_TURN = 10


def figures(bench: Bench) -> Iterable[Figure]:
    megabytes = 20 * bench.scale
    for agent in ("Claude Code", "Codex"):
        repo, path = bench.store(100), bench.folder / "transcript.jsonl"
        _write(path, agent, megabytes * 1_000_000)
        baseline = bench.cost(repo, [sys.executable, "-c", _PARSE, str(path)]).seconds
        command = [*KNOWLEDGE, "extract", "--transcript", str(path)]
        name = f"`extract --transcript`, {megabytes} MB from {agent}"
        yield Figure(name, bench.cost(repo, command), "parsing its JSON", baseline, most_megabytes=100)
        yield bench.against_python(f"{name}, nothing new", repo, command, runs=5)
        path.unlink()


def _write(path: Path, agent: str, size: int) -> None:
    chance = random.Random(1)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=chance.randint(2, 9))) for _ in range(5_000)]
    step = _claude_step if agent == "Claude Code" else _codex_step

    def prose(sentences: int, between: str = " ") -> str:
        return between.join(" ".join(chance.choices(words, k=10)) + "." for _ in range(sentences))

    with path.open("w") as file:
        number = 0
        while file.tell() < size:
            asked = "" if number % _CALLS_PER_TURN else prose(3) if number % 500 else f"Never call {prose(1)}"
            records = step(
                f"call{number}", asked, prose(3), f"make {chance.choice(words)}", prose(40, "\n"), number % 29 == 0
            )
            file.writelines(json.dumps({"timestamp": _TIME, **record}) + "\n" for record in records)
            number += 1


def _claude_step(
    call: str, asked: str, reply: str, command: str, output: str, failed: bool
) -> Iterator[dict[str, Any]]:
    use = {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}
    if asked:
        yield {"type": "user", "message": {"content": asked}}
    yield {"type": "assistant", "message": {"id": call, "content": [{"type": "text", "text": reply}]}}
    yield {"type": "assistant", "message": {"id": call, "content": [use]}}
    yield {"type": "user", "message": {"content": [result]}, "toolUseResult": {"stdout": output}}


def _codex_step(call: str, asked: str, reply: str, command: str, output: str, failed: bool) -> Iterator[dict[str, Any]]:
    use = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": command})}
    result = {"type": "function_call_output", "output": f"Process exited with code {int(failed)}\nOutput:\n{output}"}
    if asked:
        yield {"type": "event_msg", "payload": {"type": "user_message", "message": asked}}
    yield {"type": "event_msg", "payload": {"type": "agent_message", "message": reply}}
    yield {"type": "response_item", "payload": {"type": "message", "role": "assistant", "content": [{"text": reply}]}}
    yield from ({"type": "response_item", "payload": {**item, "call_id": call}} for item in (use, result))
