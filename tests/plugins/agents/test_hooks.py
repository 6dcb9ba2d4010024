"""The installed hooks, run by a shell with the events that Claude Code documents. Claude Code itself is not run."""

import json
import os
import shutil

import pytest

MANIFEST = "Write the manifest before the chunks, because the sweeper deletes chunks that no manifest names."
RULE = "Never use npm here, because the lock file is pnpm's."
CORRECTION = "No, we always use tox to run the tests here, because pytest alone misses the type checks."


@pytest.fixture
def fire(kiln):
    """Runs the command that is installed for an event, and returns its reply."""
    kiln.run("agents", "install", "claude-code", "--yes")
    hooks = json.loads(kiln.read(".claude/settings.json"))["hooks"]

    def fire(name, *, where=kiln, env=(), stdin=None, **fields):
        event = json.dumps({"session_id": "s1", "cwd": str(where.path), "hook_event_name": name, **fields})
        command = hooks[name][0]["hooks"][0]["command"]
        environment = {"CLAUDE_PROJECT_DIR": str(kiln.path), **dict(env)}
        result = where.spawn(shutil.which("sh"), "-c", command, stdin=stdin or event, env=environment)
        assert (result.status, result.err) == (0, "")
        return json.loads(result.out) if result.out else None

    return fire


@pytest.fixture
def edit(kiln, fire):
    def edit(path, **fields):
        tool_input = {"file_path": str(fields.get("where", kiln).path / path), "content": '{"file_path": "x"}'}
        return context(fire("PreToolUse", tool_name="Write", tool_input=tool_input, **fields))

    return edit


def context(reply):
    if reply is None:
        return ""
    assert set(reply["hookSpecificOutput"]) == {"hookEventName", "additionalContext"}
    return reply["hookSpecificOutput"]["additionalContext"]


def transcript(path, *records):
    common = {"sessionId": "s1", "timestamp": "2026-03-02T09:00:00Z"}
    lines = ({**common, "type": role, "message": {"role": role, "content": content}} for role, content in records)
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    return str(path)


def ran(command, output, *, failed=False):
    call = {"type": "tool_use", "id": command, "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": command, "is_error": failed, "content": output}
    return ("assistant", [call]), ("user", [result])


def test_rules_come_at_the_start_and_a_files_knowledge_once(kiln, approve, fire, edit):
    approve(RULE)
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    kiln.add("Zebra chunks must never be compressed twice.", "--cite", "kiln/upload.py:2-4")

    start = context(fire("SessionStart", source="startup"))
    assert RULE in start and MANIFEST not in start
    first = edit("kiln/upload.py")
    assert MANIFEST in first and RULE not in first and "Zebra" not in first
    assert edit("kiln/upload.py") == edit("kiln/../kiln/upload.py") == edit("kiln/queue.py") == edit("../out.py") == ""

    subagent = edit("kiln/upload.py", agent_id="a1")
    assert RULE in subagent and MANIFEST in subagent
    assert fire("SessionStart", source="resume") is None
    assert RULE in context(fire("SessionStart", source="compact"))
    assert MANIFEST in edit("kiln/upload.py")


def test_a_repeated_edit_does_not_start_the_tool(edit, tmp_path):
    name = 'kiln/ü "q" $x.py'
    edit(name)
    spy = tmp_path / "bin" / "git-knowledge"
    spy.parent.mkdir()
    spy.write_text('#!/bin/sh\n: >"$0.ran"\necho half an answer\nexit 2\n')
    spy.chmod(0o755)
    env = {"PATH": f"{spy.parent}{os.pathsep}{os.environ['PATH']}"}
    edit(name, env=env)
    assert not spy.with_suffix(".ran").exists()
    assert edit("kiln/other.py", env=env) == ""
    assert spy.with_suffix(".ran").exists()


def test_it_follows_the_agent_into_a_worktree_but_not_another_repository(kiln, approve, fire, edit, make_repo):
    approve(RULE)
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    kiln.git("worktree", "add", "-q", "../side")
    assert MANIFEST in edit("kiln/upload.py", where=type(kiln)(kiln.path.parent / "side"))
    assert RULE in context(fire("SessionStart", source="clear", where=make_repo("other")))


def test_merged_only_holds_for_the_hooks(kiln, approve, fire, edit):
    kiln.run("config", "agents.merged-only", "true")
    approve(RULE)
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    assert fire("SessionStart", source="startup") is None
    assert edit("kiln/upload.py") == ""
    kiln.commit("Write knowledge")
    assert RULE in context(fire("SessionStart", source="clear"))
    assert MANIFEST in edit("kiln/upload.py")


@pytest.mark.parametrize("name", ["PreCompact", "Stop", "SubagentStop"])
def test_conversations_are_staged_privately(kiln, fire, tmp_path, name):
    path = transcript(tmp_path / "s1.jsonl", ("assistant", "I will run pytest."), ("user", CORRECTION))
    field = "agent_transcript_path" if name == "SubagentStop" else "transcript_path"
    assert fire(name, stop_hook_active=True, **{"transcript_path": "parent.jsonl", field: path}) is None
    (capture,) = kiln.captures()
    assert capture["private"] and "tox" in capture["statement"]
    assert kiln.git("for-each-ref", "refs/knowledge", "refs/notes") == ""


def test_a_nudge_goes_to_the_person_alone(kiln, fire, tmp_path):
    confusion = (*ran("npm test", "npm: command not found", failed=True), *ran("pnpm test", "12 passed"))
    path = transcript(tmp_path / "s1.jsonl", ("user", "Run the tests."), *confusion)
    kiln.git("config", "knowledge.agents.conversations", "false")
    assert fire("Stop", transcript_path=path) is None
    assert kiln.captures() == []

    kiln.git("config", "knowledge.agents.conversations", "true")
    reply = fire("Stop", transcript_path=path)
    assert list(reply) == ["systemMessage"] and "pnpm" in reply["systemMessage"]


def test_a_missing_nudge_plugin_is_no_nudge(kiln, tmp_path):
    kiln.git("config", "knowledge.disabled-plugins", "nudge")
    path = transcript(tmp_path / "s1.jsonl", ("user", CORRECTION))
    assert kiln.run("agents", "hook", stdin=json.dumps({"hook_event_name": "Stop", "transcript_path": path})).out == ""


def test_hooks_never_fail(kiln, approve, fire, tmp_path):
    approve(RULE)
    assert fire("PreToolUse", stdin="not JSON") is None
    for event, cause in (('{"a":' * 100_000, "more than 100 levels"), (" " * 32_000_001, "larger than 32 MB")):
        assert cause in kiln.run("agents", "hook", stdin=event, status=1).err
    assert fire("Stop", transcript_path=str(tmp_path / "missing.jsonl")) is None
    assert fire("SessionStart", env={"CLAUDE_PROJECT_DIR": str(tmp_path / "no script here")}) is None

    without_us = tmp_path / "bin"
    without_us.mkdir()
    for program in ("sh", "git", "cat", "grep", "tr"):
        (without_us / program).symlink_to(shutil.which(program))
    assert fire("SessionStart", env={"PATH": str(without_us)}) is None
    kiln.write(".knowledge.toml", "not = = TOML")
    assert fire("SessionStart") is None
