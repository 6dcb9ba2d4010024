"""The installed hooks, run by a shell with the events that each agent documents.

tests/real_clients runs Claude Code and Codex. Cursor and Gemini CLI are run nowhere.
"""

import json
import os
import shutil
from types import SimpleNamespace

import pytest

MANIFEST = "Write the manifest before the chunks, because the sweeper deletes chunks that no manifest names."
RULE = "Never use npm here, because the lock file is pnpm's."
CORRECTION = "No, we always use tox to run the tests here, because pytest alone misses the type checks."


@pytest.fixture
def fire(kiln, once):
    """Runs the command that is installed for an event, and returns its reply."""
    once(lambda: kiln.run("agents", "install", "claude-code", "--yes"))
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
    output = reply["hookSpecificOutput"]
    return output["permissionDecisionReason"] if is_held(reply) else output["additionalContext"]


def is_held(reply):
    return reply["hookSpecificOutput"].get("permissionDecision") == "deny"


def shell(fire, command, name="PreToolUse", **fields):
    return fire(name, tool_name="Bash", tool_input={"command": command}, **fields)


@pytest.fixture
def spy(tmp_path):
    """Stands in for our program, to show whether a hook started it. `env` puts it on the PATH."""
    program = tmp_path / "bin" / "git-knowledge"
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho "$@" >"$0.ran"\necho half an answer\nexit 2\n')
    program.chmod(0o755)
    return SimpleNamespace(
        env={"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}, ran=program.with_suffix(".ran")
    )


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


def test_a_hook_with_nothing_to_say_does_not_start_the_tool(kiln, approve, fire, edit, spy):
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    name = 'kiln/ü "q" $x.py'
    fire("SessionStart")
    edit(name)
    assert MANIFEST in context(shell(fire, "cat kiln/upload.py"))

    edit(name, env=spy.env)
    edit_input = {"file_path": str(kiln.path / name)}
    fire("PostToolUse", tool_name="Write", tool_input=edit_input, env=spy.env)
    fire("PreToolUse", tool_name="Read", tool_input={"file_path": str(kiln.path / "kiln/queue.py")}, env=spy.env)
    for command in ("git status", "head kiln/upload.py 2>/dev/null", "cat kiln/queue.py", "echo $(touch ran) * > new"):
        shell(fire, command, env=spy.env)
    assert not spy.ran.exists() and not (kiln.path / "ran").exists()
    assert edit("kiln/other.py", env=spy.env) == ""
    assert spy.ran.exists()


def test_the_files_of_a_shell_command_are_found(kiln, fire, spy):
    kiln.write("kiln/two words.py", "")
    for command, flag in {
        "cd kiln && sed -n 1,9p upload.py 2>&1": "--read=kiln/upload.py",
        "grep -n x kiln/up*.py | head": "--read=kiln/upload.py",
        'cat "kiln/two words.py"': "--read=kiln/two words.py",
        "true\nsed -i s/a/b/ kiln/upload.py": "--edit=kiln/upload.py",
        "echo x >>kiln/upload.py": "--edit=kiln/upload.py",
        "git rm kiln/upload.py": "--edit=kiln/upload.py",
        "python -c \"open('kiln/upload.py', 'w').write('')\"": "--edit=kiln/upload.py",
    }.items():
        shell(fire, command, env=spy.env)
        assert spy.ran.read_text().replace(f"{kiln.path}/", "").endswith(f" {flag}\n"), command
        spy.ran.unlink()


def test_an_edit_is_held_once_and_what_it_disturbs_is_said_once(kiln, approve, fire):
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    held = shell(fire, "rm kiln/upload.py")
    assert is_held(held) and MANIFEST in context(held)
    assert shell(fire, "rm kiln/upload.py") is None
    kiln.write("kiln/upload.py", "import os\n" + kiln.read("kiln/upload.py").replace("    ", "\t"))
    assert shell(fire, "rm kiln/upload.py", "PostToolUse") is None
    (kiln.path / "kiln/upload.py").unlink()
    assert MANIFEST in context(shell(fire, "rm kiln/upload.py", "PostToolUse"))
    assert shell(fire, "rm kiln/upload.py", "PostToolUse") is None


def test_what_the_lines_at_hand_say_is_not_repeated_and_counts_as_told(kiln, approve, fire, edit):
    comment = "The sweeper deletes chunks that no manifest names."
    approve(comment, "--cite", "kiln/upload.py:2-4")

    def told(session, tool, **given):
        given["file_path"] = str(kiln.path / "kiln/upload.py")
        return context(fire("PreToolUse", session_id=session, tool_name=tool, tool_input=given))

    assert told("whole", "Read") == edit("kiln/upload.py", session_id="whole") == ""
    assert told("part", "Read", offset=2, limit=1) == told("edit", "Edit", old_string=f"# {comment}\n") == ""
    assert comment in told("below", "Read", offset=3)
    assert comment in told("blind", "Edit", old_string="    write_manifest(job)\n")
    assert comment in told("odd", "Read", offset="x")
    kiln.write("kiln/upload.py", kiln.read("kiln/upload.py") + "pass\n" * 2000)
    assert comment in told("too long to be shown", "Read")


def test_what_is_nearest_to_the_lines_at_hand_comes_first(kiln, approve, fire):
    kiln.commit("Add steps", {"steps.py": "".join(f"step_{number}()\n" for number in range(1, 101))})
    approve(MANIFEST, "--cite", "steps.py:2")
    approve(RULE, "--cite", "steps.py:90")
    for number, (tool, given, first, second) in enumerate(
        [("Read", {"offset": 85, "limit": 10}, RULE, MANIFEST), ("Edit", {"old_string": "step_3()"}, MANIFEST, RULE)]
    ):
        given["file_path"] = str(kiln.path / "steps.py")
        text = context(fire("PreToolUse", session_id=f"s{number}", tool_name=tool, tool_input=given))
        assert text.index(first) < text.index(second)


def test_edits_are_held_until_the_batch_ends_or_one_is_sent_again(approve, fire, spy):
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    first, second = "sed -i 3d kiln/upload.py", "sed -i 4d kiln/upload.py"
    calls = [{"tool_name": "Bash", "tool_response": context(shell(fire, first))}]
    assert is_held(shell(fire, second))
    fire("PostToolBatch", tool_calls=[{"tool_name": "Bash", "tool_response": "Done."}], env=spy.env)
    assert not spy.ran.exists()
    assert fire("PostToolBatch", tool_calls=calls) is None
    assert shell(fire, "sed -i 1d kiln/upload.py") is None

    assert is_held(shell(fire, first, session_id="s2"))
    assert shell(fire, first, session_id="s2") is shell(fire, second, session_id="s2") is None


def test_a_glob_is_told_on_reading(kiln, approve, fire):
    approve(MANIFEST, "--scope", "kiln/**/*.{py,pyi}")
    fire("SessionStart")
    reply = shell(fire, "cat kiln/queue.py")
    assert MANIFEST in context(reply) and not is_held(reply)


def test_a_prompt_brings_what_concerns_its_task(approve, fire, edit):
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    assert fire("UserPromptSubmit", prompt="Write a poem about it") is None
    assert MANIFEST in context(fire("UserPromptSubmit", prompt="Why does the sweeper lose my chunks?"))
    assert edit("kiln/upload.py") == ""


def test_what_the_agents_own_files_hold_is_not_repeated(kiln, approve, fire, edit):
    rule, manifest = approve(RULE), approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    kiln.write("AGENTS.md", f"- {RULE} <!-- git-knowledge: {rule} -->\n")
    line = f"- {MANIFEST} <!-- git-knowledge: {manifest} -->"
    kiln.write(".claude/rules/kiln.md", f'---\npaths:\n  - "kiln/**"\n---\n{line}\n')
    assert fire("SessionStart") is None
    assert shell(fire, "cat kiln/upload.py") is None and edit("kiln/upload.py") == ""

    # Claude Code skips AGENTS.md beside a CLAUDE.md, and loads a scoped rule file only on reading.
    kiln.write("CLAUDE.md", "Be brief.\n")
    blind = edit("kiln/upload.py", session_id="s2")
    assert RULE in blind and "Read .claude/rules/kiln.md" in blind and MANIFEST not in blind


def test_a_rule_file_does_not_hide_that_its_rule_is_stale(kiln, approve, fire):
    kiln.write(".claude/rules/own.md", "# Ours\n")
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    lines = kiln.read("kiln/upload.py").split("\n")
    lines[2] += ".later()"
    kiln.commit("Defer it", {"kiln/upload.py": "\n".join(lines)})
    assert "code changed since; check" in str(shell(fire, "cat kiln/upload.py"))
    assert shell(fire, "cat kiln/upload.py") is None


def test_a_fresh_clone_is_told_only_what_its_commit_holds(kiln, approve, fire, edit):
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    kiln.commit("Write knowledge")
    kiln.git("clone", "-q", ".", "../fresh")
    fresh = type(kiln)(kiln.path.parent / "fresh")
    for document in fresh.path.glob(".claude/docs/**/*.md"):
        document.write_text(document.read_text().replace("sweeper", "zebra"))
    env = {"CLAUDE_PROJECT_DIR": str(fresh.path)}
    assert MANIFEST in edit("kiln/upload.py", where=fresh, env=env)
    assert edit("kiln/queue.py", where=fresh, env=env) == ""


@pytest.mark.parametrize(
    ("agent", "settings", "before", "after", "tools", "common"),
    [
        ("cursor", "hooks.json", "preToolUse", "postToolUse", ("Read", "Write"), {"cursor_version": "3"}),
        ("gemini", "settings.json", "BeforeTool", "AfterTool", ("read_file", "replace"), {}),
    ],
)
def test_cursor_and_gemini_get_replies_in_their_own_form(kiln, approve, agent, settings, before, after, tools, common):
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    kiln.run("agents", "install", agent, "--yes")
    hooks = json.loads(kiln.read(f".{agent}/{settings}"))["hooks"]

    def fire(name, tool, session):
        (group,) = hooks[name]
        assert tool in group["matcher"].split("|")
        listener = {"conversation_id" if agent == "cursor" else "session_id": session}
        event = {**common, **listener, "hook_event_name": name, "tool_name": tool}
        stdin = json.dumps({**event, "tool_input": {"file_path": "kiln/upload.py"}})
        return json.loads(kiln.spawn("sh", "-c", group.get("hooks", [group])[0]["command"], stdin=stdin).out)

    told, held = fire(after, tools[0], "one"), fire(before, tools[1], "two")
    if agent == "cursor":
        assert MANIFEST in told["additional_context"]
        assert held["permission"] == "deny" and MANIFEST in held["agent_message"]
    else:
        assert MANIFEST in told["hookSpecificOutput"]["additionalContext"]
        assert held["decision"] == "deny" and MANIFEST in held["reason"]


def test_it_follows_the_agent_into_a_worktree_but_not_another_repository(kiln, approve, fire, edit, make_repo):
    approve(RULE)
    approve(MANIFEST, "--cite", "kiln/upload.py:2-4")
    kiln.git("worktree", "add", "-q", "../side")
    assert MANIFEST in edit("kiln/upload.py", where=type(kiln)(kiln.path.parent / "side"))
    assert MANIFEST in edit("../side/kiln/upload.py", session_id="s2")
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
    for program in ("sh", "git", "cat", "grep", "mkdir"):
        (without_us / program).symlink_to(shutil.which(program))
    assert "not on its PATH" in fire("SessionStart", env={"PATH": str(without_us)})["systemMessage"]
    assert fire("SessionStart", env={"PATH": str(without_us)}) is None
    assert RULE in context(fire("SessionStart"))
    kiln.write(".knowledge.toml", "not = = TOML")
    assert "doctor" in fire("SessionStart")["systemMessage"]
    assert fire("SessionStart") is None
