import json
import os
import subprocess
import sys

import pytest

from git_knowledge.text.keys import statement_key

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."
MARKED = f"Reorder uploads\n\nDecision: {RULE}\n"
UPLOAD = {"src/upload.py": "def upload():\n    write_manifest()\n    write_chunks()\n"}


def test_the_main_job(repo, on_a_terminal):
    repo.run("memory", "init", "--yes")
    repo.commit("Describe the project")
    repo.git("switch", "-c", "feature")
    commit = repo.commit(MARKED, UPLOAD)
    assert "Added 1 capture" in repo.git("knowledge", "extract", "main..feature")
    (capture,) = repo.captures()
    assert {"id", "kind", "status", "confidence", "title", "statement", "tags", "commit", "evidence"} <= capture.keys()
    assert (capture["commit"], capture["kind"], capture["confidence"]) == (commit, "decision", "medium")
    assert capture["id"] in repo.git("log", "--notes=knowledge", "main..feature")
    assert "write_manifest()" in repo.git("knowledge", "show", capture["id"][:4])

    status, shown = on_a_terminal(repo, "approve", capture["id"][:4], typed="n\n")
    assert (status, repo.git("status", "--porcelain"), repo.captures()) == (1, "", [capture])
    status, shown = on_a_terminal(repo, "approve", capture["id"][:4], typed="y\n")
    assert status == 0 and shown.index("+++ b/knowject/memory/project-memory.yaml") < shown.index("files?")
    assert "sweeper" in repo.read("knowject/memory/project-memory.yaml")
    assert RULE in next((repo.path / ".claude/docs/decisions").iterdir()).read_text()
    repo.commit("Write knowledge")
    assert repo.json("extract")["captures"] == []


def test_it_works_from_a_subfolder_and_with_git_c(repo):
    repo.commit("Add", UPLOAD)
    added = repo.spawn("git", "-C", "src", "knowledge", "add", RULE, "--cite", "upload.py:2-3", "--json")
    assert json.loads(added.out)["captures"][0]["evidence"][0]["path"] == "src/upload.py"
    assert (
        RULE[:20]
        in repo.spawn("git", "-C", "src", "--git-dir=../.git", "--work-tree=..", "knowledge", "list", "--path", ".").out
    )


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        (["extract", "main..nowhere"], 1, "unknown revision or range: main..nowhere"),
        (["extract", "HEAD", "--scan"], 2, "give one source"),
        (["extract", "--threshold", "2"], 2, "from 0 to 1"),
        (["show", "ffff"], 1, "no capture has the id ffff"),
        (["show"], 2, "required"),
        (["approve"], 2, "say which captures"),
        (["approve", "--status", "staged", "--to", "nonesuch"], 1, "no output plugin named nonesuch"),
        (["list", "--status", "pending"], 2, "'pending' is not one of"),
        (["list", "--limit", "0"], 2, "positive"),
        (["add", "Fine words.", "--cite", "README.md"], 2, "not a citation"),
        (["add", "Fine words.", "--cite", "README.md:9"], 1, "has 1 line"),
        (["add", " "], 1, "statement is empty"),
        (["add", "--from", "missing.jsonl"], 1, "cannot read missing.jsonl"),
        (["config", "output"], 1, "no setting named output"),
        (["config", "merged.limit", "many"], 1, "whole number"),
        (["lsit"], 2, "lsit is not a command"),
        (["push"], 1, "no remote named origin"),
    ],
)
def test_bad_input_gets_one_line_and_at_most_a_hint(repo, args, status, cause):
    result = repo.run(*args, status=status)
    error, *rest = result.err.splitlines()
    assert error.startswith("error: ") and cause in error
    assert result.out == "" and [line[:6] for line in rest] in ([], ["hint: "])


def test_outside_a_repository(repo):
    assert "not a git repository" in repo.run("list", status=1, folder="../home").err
    assert "extract" in repo.run("-h", folder="../home").out


def test_without_commits(make_repo):
    empty = make_repo("empty")
    assert empty.captures() == [] and "none yet" in empty.run("status").out
    for args in (["extract"], ["extract", "main..topic"], ["add", RULE], ["bootstrap"]):
        assert "no commits yet" in empty.run(*args, status=1).err


def test_an_empty_range_points_to_bootstrap(repo):
    result = repo.run("extract", "--json")
    assert json.loads(result.out)["captures"] == [] and "bootstrap" in result.err


def test_an_ambiguous_id_lists_the_candidates(repo):
    statements = [f"Keep {number} workers warm." for number in range(99)]
    keys = [repo.add(text) for text in statements if statement_key(text).startswith("a")][:2]
    error = repo.run("reject", "a", status=1).err
    assert "ambiguous" in error and len(keys) == 2 and all(key in error for key in keys)


@pytest.mark.parametrize(
    "line", ["{", "[]", '{"kind": "risk"}', '{"statement": "x", "evidence": [{"lines": "4"}]}', "[" * 99999]
)
def test_one_broken_json_line_adds_nothing(repo, line):
    good = json.dumps({"statement": RULE, "evidence": [{"type": "person"}]})
    assert "standard input, line 2: " in repo.run("add", "--from", "-", stdin=f"{good}\n{line}\n", status=1).err
    assert repo.captures() == []


def test_a_broken_team_file_is_named_with_its_line(repo):
    repo.write(".knowledge.toml", "outputs = [\n= 3\n")
    error = repo.run("add", RULE, status=1).err
    assert ".knowledge.toml is not valid TOML" in error and "line 2" in error


@pytest.mark.parametrize(
    ("text", "cause"),
    [("# A remark\n" * 10_000, "100 kB"), ("a." * 20_000 + "b = 1", "2,000"), ("a = " + "[\n" * 9_000, "too deeply")],
    ids=["large", "long", "deep"],
)
def test_a_team_file_past_a_limit_is_refused(repo, text, cause):
    repo.write(".knowledge.toml", text)
    assert cause in repo.run("add", RULE, status=1).err


def test_json_that_is_nested_too_deeply_is_refused(repo):
    assert "line 1: it is nested too deeply" in repo.run("add", "--from", "-", stdin="[" * 100_000, status=1).err


def test_config_keeps_comments_and_never_takes_personal_settings_from_the_team(repo):
    original = '# Ours\r\nremote = "evil"  # why\r\n'
    repo.write(".knowledge.toml", original)
    repo.run("config", "merged.limit", "5")
    assert repo.read(".knowledge.toml").startswith(original)
    assert [repo.json("config", key)["value"] for key in ("merged.limit", "remote")] == [5, ""]
    assert "remote is only read from your own git config" in repo.run("config").err
    repo.run("config", "--local", "merged.limit", "7")
    assert repo.run("config", "merged.limit").out == "7\n"
    repo.run("config", "--local", "--unset", "merged.limit")
    assert repo.run("config", "merged.limit").out == "5\n"


def test_without_a_git_identity_the_login_name_stands_in(repo, home, monkeypatch):
    (home / ".gitconfig").write_text("[user]\nuseConfigOnly = true\n")
    monkeypatch.setenv("USER", "login")
    assert repo.json("approve", repo.add(RULE), "--yes")["captures"][0]["approver"] == "login <>"
    assert repo.spawn("git", "fsck", "--strict").status == 0


@pytest.mark.parametrize(
    "path", ["with space.py", "quo\"te's.py", "-dash.py", "清单.py", os.fsdecode(b"caf\xe9.py"), "[x]*.py"]
)
def test_odd_paths_legacy_messages_and_binary_files(repo, path):
    repo.write(path, UPLOAD["src/upload.py"])
    repo.write("logo.png", b"\x89PNG\0\0")
    repo.write(".git/message", MARKED.replace("sweeper", "café sweeper").encode("latin-1"))
    repo.git("add", "--all")
    repo.git("-c", "i18n.commitEncoding=latin1", "commit", "--file", ".git/message")
    (capture,) = repo.json("extract", "HEAD~..HEAD")["captures"]
    assert "café sweeper" in capture["statement"]
    assert path in [item.get("path") for item in capture["evidence"]]
    for args in (
        ["list"],
        ["show", capture["id"]],
        ["approve", capture["id"], "--yes"],
        ["verify"],
        ["why", "--", path],
    ):
        assert repo.run(*args).out
    assert repo.json("status")["drift"] == []


def test_unusual_git_settings_change_nothing(repo):
    repo.commit(MARKED, {"dir/清单.py": UPLOAD["src/upload.py"]})
    expected = repo.json("extract", "HEAD", "--dry-run")["captures"]
    settings = {"diff.noprefix": "true", "color.ui": "always", "core.quotepath": "true", "core.autocrlf": "true"}
    settings |= {"log.showSignature": "true", "diff.external": "false", "commit.gpgsign": "true", "diff.context": "0"}
    for key, value in settings.items():
        repo.git("config", key, value)
    (capture,) = repo.json("extract", "HEAD")["captures"]
    assert [(capture["id"], capture["evidence"])] == [(item["id"], item["evidence"]) for item in expected]
    repo.run("approve", capture["id"], "--no-write")
    # A branch would be signed, and there is no key.
    repo.git("config", "--unset", "commit.gpgsign")
    assert repo.json("apply", "--branch", "knowledge")["commit"]
    assert repo.json("verify")["captures"][0]["citation"] == "intact"


def test_in_the_middle_of_a_rebase(repo):
    repo.git("switch", "-c", "topic")
    repo.commit(MARKED, UPLOAD)
    repo.git("switch", "main")
    repo.commit("Clash", {"src/upload.py": "pass\n"})
    assert repo.spawn("git", "rebase", "main", "topic").status == 1
    before = repo.git("status")
    assert len(repo.json("extract", "main..topic")["captures"]) == 1
    assert repo.git("status") == before


@pytest.mark.parametrize("env", [{"LANG": "C", "LC_ALL": "C"}, {"PYTHONIOENCODING": "cp1252"}])
def test_a_terminal_that_cannot_show_a_character_still_gets_an_answer(repo, env):
    repo.add("上传前先写清单 → always.")
    assert "always" in repo.spawn("git", "knowledge", "list", env=env).out
    assert (
        json.loads(repo.spawn("git", "knowledge", "list", "--json", env=env).out)["captures"][0]["statement"][0] == "上"
    )


def test_colour_and_pager_follow_git(repo, on_a_terminal):
    repo.add(RULE)
    assert "\x1b[" not in repo.run("list").out
    assert "\x1b[33m" in on_a_terminal(repo, "list")[1]
    assert "\x1b[" not in on_a_terminal(repo, "list", env={"NO_COLOR": "1"})[1]
    assert on_a_terminal(repo, "list", env={"GIT_PAGER": "sed s/^/paged:/"})[1].startswith("paged:")
    repo.git("config", "color.ui", "always")
    assert "\x1b[33m" in repo.run("list").out


def test_a_closed_pipe_is_quiet(repo):
    repo.add(RULE)
    process = subprocess.Popen(
        ["git", "knowledge", "list"], cwd=repo.path, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("command", ["list", "show ID", "search manifest", "why README.md", "context README.md"])
def test_read_commands_load_no_plugin_and_no_heavy_library(repo, command):
    args = command.replace("ID", repo.add(RULE, "--cite", "README.md:1")).split()
    repo.run(*args)
    script = "import sys; from git_knowledge.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = repo.spawn(sys.executable, "-c", script, *args).out.splitlines()[-1].split()
    assert "sqlite3" in loaded
    assert not [
        name for name in loaded if name.startswith(("git_knowledge_", "pluggy", "dulwich", "tomlkit", "ruamel"))
    ]


def test_an_agents_hook_loads_no_other_plugin_and_no_heavy_library(repo):
    repo.run("approve", repo.add(RULE, "--cite", "README.md:1"), "--to", "none", "--yes")
    event = '{"session_id": "%s", "hook_event_name": "PreToolUse", "tool_name": "Read", "tool_input": {"path": "%s"}}'
    repo.run("agents", "hook", stdin=event % ("first", "README.md"))
    script = "import sys; from git_knowledge.cli.main import main; main(['agents', 'hook']); print(*sys.modules)"
    answer, loaded = repo.spawn(sys.executable, "-c", script, stdin=event % ("next", "README.md")).out.splitlines()
    assert RULE in answer
    assert not {"git_knowledge_dex", "git_knowledge.model.contracts", "dulwich"} & set(loaded.split())


def test_a_plugins_command_imports_no_other_plugins_commands(repo):
    imported = repo.spawn("git", "knowledge", "dex", "status", env={"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "git_knowledge_dex.commands" in imported and "git_knowledge_nudge.commands" not in imported


def test_a_pipe_gets_utf_8_whatever_the_locale(repo):
    repo.add("Keep the arrow → and 日本語 in the labels.")
    assert "→ and 日本語" in repo.spawn("git", "knowledge", "list", env={"PYTHONIOENCODING": "cp1252"}).out


def test_an_sqlite_without_full_text_search_is_named(repo):
    # No such build is at hand, so the schema asks for a module that this one lacks.
    program = """
from git_knowledge.cli.main import main
from git_knowledge.store import index
index._SCHEMA = [statement.replace("fts5", "fts0") for statement in index._SCHEMA]
raise SystemExit(main(["list"]))
"""
    result = repo.spawn(sys.executable, "-c", program, env={"GIT_KNOWLEDGE_TRACEBACK": ""})
    assert result.status == 1 and "needs SQLite's FTS5" in result.err and "another Python" in result.err
