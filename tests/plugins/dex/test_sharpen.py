"""Wasted effort in conversations, in both real formats."""

import json
from datetime import datetime, timedelta

import pytest

from git_knowledge_dex.sharpen.proposals import failed_check

FOLDER = "/home/ada/kiln"
LOG = ".claude/docs/.sharpen-log.md"
PROJECT = {"kiln/store/jobs.py": "def backoff(): ...\n", "kiln/big.py": "x = 1\n" * 600}


def shell(command, output="ok", *, failed=False):
    return ("Bash", {"command": command}, output, failed)


def missing(command):
    return shell(command, f"bash: {command.split()[0]}: command not found", failed=True)


def no_file(path):
    return shell(f"cat {FOLDER}/{path}", f"cat: {path}: No such file or directory", failed=True)


def claude_records(number, step):
    if len(step) == 2:
        role = "assistant" if step[0] == "agent" else "user"
        return [{"type": role, "message": {"role": role, "content": [{"type": "text", "text": step[1]}]}}]
    name, given, output, failed = step
    use = {"type": "tool_use", "id": f"t{number}", "name": name, "input": given}
    result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": output, "is_error": failed}
    return [
        {"type": "assistant", "message": {"id": f"m{number}", "content": [use], "usage": {"input_tokens": 4000}}},
        {"type": "user", "message": {"role": "user", "content": [result]}},
    ]


def codex_records(number, step):
    if len(step) == 2:
        return [{"type": "event_msg", "payload": {"type": f"{step[0]}_message", "message": step[1]}}]
    _, given, output, failed = step
    call = {"type": "function_call", "name": "exec_command", "arguments": json.dumps({"cmd": given["command"]})}
    result = {"type": "function_call_output", "output": f"Process exited with code {int(failed)}\nOutput:\n{output}"}
    return [{"type": "response_item", "payload": {**item, "call_id": f"c{number}"}} for item in (call, result)]


@pytest.fixture
def transcript(repo, tmp_path, once):
    once(lambda: repo.commit(files=PROJECT))

    def write(steps, agent="claude", name="talk.jsonl", seconds=5):
        common = {"sessionId": "s1", "cwd": FOLDER, "isSidechain": "subagents" in name} if agent == "claude" else {}
        records = [{"type": "session_meta", "payload": {"id": "s1", "cwd": FOLDER}}] * (agent == "codex")
        for number, step in enumerate(steps):
            time = f"{(datetime(2026, 3, 2) + timedelta(seconds=seconds * number)).isoformat()}Z"
            made = (claude_records if agent == "claude" else codex_records)(number, step)
            records += [{**common, "timestamp": time, **record} for record in made]
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        return str(path)

    return write


WRONG_TOOL = [missing("pytest tests"), missing("python -m pytest"), shell("uv run pytest tests | tail")]
SHORTCUT = [missing("ruff check ."), missing("npx eslint"), shell("make lint")]
ASKING = [("agent", "Done. Should I run the tests?"), ("user", "yes")]
SEARCHES = [shell(f"rg {term}", "", failed=True) for term in ("Backoff", "retry_backoff", "backoffDelay", "BACKOFF")]
FOUND = [shell("rg backoff", "kiln/store/jobs.py:1:def backoff"), shell("cat kiln/store/jobs.py")]
WASTE = {
    "wrong tool usage": (WRONG_TOOL, "Always run the tests with `uv run pytest`, not `pytest` or `python -m pytest`."),
    "missed shortcut": (SHORTCUT, "Always run the linter with `make lint`, not `ruff` or `npx eslint`."),
    "rediscovering known info": (
        [missing("mypy"), missing("python -m mypy"), shell("poetry run mypy")],
        "Read CLAUDE.md before running the type checker: it gives `poetry run mypy`.",
    ),
    "inefficient discovery": ([*SEARCHES, *FOUND], "Open `kiln/store/jobs.py` first when looking for `backoff`."),
    "incorrect assumption": (
        [no_file("src/jobs.py"), no_file("lib/jobs.py"), shell(f"cat {FOLDER}/kiln/store/jobs.py")],
        "Look for `jobs.py` and its neighbours in `kiln/store/`; there is no `src/` or `lib/`.",
    ),
    "unnecessary confirmation loop": (ASKING * 3, "Do not ask before you run the tests."),
    "over-broad scope": (
        [shell("cat kiln/big.py")] * 3,
        "Search `kiln/big.py` first and read only the lines that you need, never the whole file.",
    ),
}


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_the_seven_kinds_of_waste_are_found_and_routed(repo, transcript, agent):
    repo.write("CLAUDE.md", "Check types: `poetry run mypy`\n")
    path = transcript([step for steps, _ in WASTE.values() for step in steps], agent)
    found = {item["details"]["waste"]: item for item in repo.json("dex", "sharpen", path, "--yes")["captures"]}
    assert {waste: item["statement"] for waste, item in found.items()} == {key: fix for key, (_, fix) in WASTE.items()}
    assert all("agent-efficiency" in item["tags"] and "\nWhy: " in item["reason"] for item in found.values())
    assert [waste for waste, item in found.items() if item["kind"] == "workflow"] == ["missed shortcut"]
    skills = {waste for waste, item in found.items() if "skill-improvement" in item["tags"]}
    assert skills == {"rediscovering known info", "over-broad scope"}
    assert repo.read(LOG).count(" → .claude/docs/") == 7
    assert repo.json("dex", "lint")["problems"] == []


NO_WASTE = {
    "one wrong guess": WRONG_TOOL[1:],
    "failing tests": [shell("pytest", "2 failed", failed=True)] * 2 + [shell("uv run pytest")],
    "installed since": [*WRONG_TOOL[:2], shell("pip install pytest"), WRONG_TOOL[2]],
    "ordinary searching": [*SEARCHES[:2], *FOUND],
    "one wrong path": [no_file("src/jobs.py"), shell("cat kiln/store/jobs.py")],
    "a short file": [shell("cat kiln/store/jobs.py")] * 4,
    "a file that changed": [shell("cat kiln/big.py"), ("Edit", {"file_path": f"{FOLDER}/kiln/big.py"}, "", False)] * 3,
    "a weighty question": [("agent", "Should I run the deploy?"), ("user", "yes")] * 3,
    "an answer that varies": [*ASKING * 2, (ASKING[0]), ("user", "no"), *ASKING],
}


@pytest.mark.parametrize("case", NO_WASTE)
def test_what_is_cheap_or_will_not_recur_is_not_flagged(repo, transcript, case):
    assert repo.json("dex", "sharpen", transcript(NO_WASTE[case]), "--dry-run")["captures"] == []


def test_one_wrong_guess_counts_if_it_took_minutes(repo, transcript):
    assert len(repo.json("dex", "sharpen", transcript(WRONG_TOOL[1:], seconds=200), "--dry-run")["captures"]) == 1


@pytest.mark.parametrize(
    ("fix", "check"),
    [
        ("Always use `pnpm wp --user=1` for REST calls.", None),
        ("The API returns 403 without permissions.", "about how the agent should work"),
        ("If the build fails, run `make clean`.", "preventive"),
        ("Always use the Read tool instead of cat.", "particular to this project"),
    ],
)
def test_the_three_extra_checks(fix, check):
    assert failed_check(fix) == check


def test_a_fix_is_private_until_approved_and_is_then_logged(repo, dex, transcript):
    path = transcript(WRONG_TOOL)
    assert "staged privately" in repo.run("dex", "sharpen", path).err
    assert repo.git("for-each-ref", "refs/knowledge") == repo.git("status", "--porcelain") == ""
    (fix,) = repo.json("dex", "sharpen", path, "--promote", "--yes")["captures"]
    row = f"- wrong tool usage: {fix['statement']} → {dex.path}"
    assert repo.read(LOG) == f"# Sharpen Audit Log\n\n## {fix['approved_at'][:10]}\n\n{row}\n"
    assert "What happened: 2 attempts" in dex.text
    assert fix["statement"] in repo.read("CLAUDE.md")
    assert dex.drift() == []


def test_what_the_log_has_is_skipped_and_the_log_only_grows(repo, transcript):
    row = "- Wrong tool usage: Run the tests with `uv run pytest`, as `python -m pytest` fails → docs/a.md"
    repo.write(LOG, before := f"# Sharpen Audit Log\r\n\r\n## 2026-01-05\r\n\r\n{row}\r\n")
    result = repo.json("dex", "sharpen", transcript([*WRONG_TOOL, *SHORTCUT]), "--yes")
    assert [skip["detail"] for skip in result["skipped"]] == ["it is in the sharpen log"]
    assert repo.read(LOG).startswith(f"{before}\r\n## ")
    assert "- missed shortcut: " in repo.read(LOG)


def test_extract_makes_one_capture_of_a_correction(repo, transcript):
    path = transcript([shell("npm test"), shell("npm ls"), ("user", "No, never use npm here. We use pnpm.")])
    (capture,) = repo.json("extract", "--transcript", path)["captures"]
    assert (capture["private"], capture["details"]["waste"]) == (True, "wrong tool usage")


def test_subagents_are_flagged_and_sharpened(repo, transcript):
    busy = [*WRONG_TOOL, *[shell("cat README.md")] * 23]
    transcript(busy, name="talk/subagents/agent-busy.jsonl")
    transcript([("Read", {"file_path": "a"}, "", False)], name="talk/subagents/agent-calm.jsonl")
    result = repo.json("dex", "sharpen", transcript([("user", "Hello")]), "--dry-run")
    every = ["HIGH_TOOL_COUNT", "HIGH_TOKEN_USAGE", "REPEATED_READS", "BASH_HEAVY", "FAILED_TOOLS", "BASH_FOR_FILES"]
    assert list(result["subagents"].values()) == [every, []]
    assert len(result["captures"]) == 1


def test_at_a_terminal_each_fix_is_kept_or_not(repo, dex, transcript):
    answers = [("Keep", "y"), ("Keep", "n"), ("Promote it", "n"), ("Write 2 files", "y")]
    assert dex.at_terminal("dex", "sharpen", transcript([*WRONG_TOOL, *SHORTCUT]), answers=answers)[0] == 0
    assert "uv run pytest" in dex.text


def test_a_wrong_guess_made_twice_counts_even_if_the_tests_then_fail(repo, transcript):
    steps = [missing("pytest"), shell("uv run pytest", "1 failed, 9 passed", failed=True), ("user", "Go on")] * 2
    (fix,) = repo.json("dex", "sharpen", transcript(steps), "--dry-run")["captures"]
    assert fix["statement"] == "Always run the tests with `uv run pytest`, not `pytest`."
