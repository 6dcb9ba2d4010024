import json
import os
import subprocess
from fnmatch import fnmatchcase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from git_knowledge.api import KnowledgeError
from git_knowledge_agents.setup.agents import AGENTS
from git_knowledge_agents.setup.json_text import JsonText

SETTINGS = ".claude/settings.json"
OWN_HOOK = {"hooks": [{"type": "command", "command": "make lint"}]}
USERS = {"model": "ö", "permissions": {"allow": ["Read"], "ask": ["Bash(rm:*)"]}, "hooks": {"Stop": [OWN_HOOK]}}
SAVED = {
    "tabs, CRLF and a mark": "\ufeff" + json.dumps(USERS, indent="\t").replace("\n", "\r\n"),
    "one line": json.dumps(USERS, separators=(",", ":"), ensure_ascii=False),
    "empty containers": '{\n    "permissions": { "ask": [ ] },\n    "hooks": {\n    }\n}\n\n',
    "equal keys": '{"hooks": {"Stop": []}, "hooks": {}, "n": 1.50}',
    "empty object": "{ }",
    "blank": "",
}


def tree(repo):
    paths = (path for path in repo.path.rglob("*") if ".git" not in path.relative_to(repo.path).parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


def run(repo, verb, **options):
    return repo.run("agents", verb, "claude-code", "--yes", **options)


def test_install_asks_and_uninstall_leaves_no_trace(repo):
    before = tree(repo)
    refused = repo.run("agents", "install", "claude-code", status=1)
    assert "new file .mcp.json" in refused.out and "--yes" in refused.err
    assert tree(repo) == before

    run(repo, "install")
    settings = json.loads(repo.read(SETTINGS))
    assert set(settings["hooks"]) > {"SessionStart", "PreToolUse", "PreCompact", "Stop", "SubagentStop"}
    assert json.loads(repo.read(".claude/settings.local.json")) == settings
    assert "settings.local.json" not in repo.git("status", "--porcelain", "-uall")
    assert repo.git("check-attr", "eol", ".claude/hooks/git-knowledge.sh").endswith("lf")
    assert repo.read(SETTINGS) == json.dumps(settings, indent=2) + "\n"
    assert repo.read(".claude/skills/git-knowledge/SKILL.md").startswith("---\nname: git-knowledge\n")
    assert repo.json("agents", "install", "claude-code") == {"files": []}

    run(repo, "uninstall")
    assert tree(repo) == before
    assert repo.json("agents", "uninstall") == {"files": []}


def test_the_rules_cover_each_spelling_of_approval(repo):
    run(repo, "install")
    rules = json.loads(repo.read(SETTINGS))["permissions"]["ask"]

    def asks(command):
        return any(fnmatchcase(f"Bash({command})", rule) for rule in rules)

    assert all(
        map(asks, ["git knowledge approve 3f9c", "git -C a knowledge approve 3f", "git-knowledge dex learn x -y"])
    )
    assert asks("git knowledge forget 3f9c") and asks("git knowledge share 3f9c")
    assert asks("git knowledge config outputs dex") and asks("python -m git_knowledge reject 3f9c")
    assert not any(map(asks, ["git log --grep 'knowledge share'", "git knowledge config", "git knowledge config a"]))
    assert not any(map(asks, ["git knowledge search importer", "git knowledge why a.py", "git commit -m approve"]))


def test_our_files_are_not_taken_for_knowledge(repo):
    run(repo, "install")
    repo.commit("Set up the agent")
    assert repo.json("extract", "HEAD~1..HEAD")["captures"] == repo.json("bootstrap")["captures"] == []


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_uninstall_restores_the_bytes(repo, text):
    repo.write(SETTINGS, text)
    repo.write(".mcp.json", '{"mcpServers": {}}')
    before = tree(repo)
    run(repo, "install")
    assert "SessionStart" in json.loads(repo.read(SETTINGS).lstrip("\ufeff"))["hooks"]
    assert repo.json("agents", "install") == {"files": []}
    run(repo, "uninstall")
    assert tree(repo) == before


def test_what_the_user_changed_since_is_kept(repo):
    own_server = '{"mcpServers": {"git-knowledge": {"command": "uvx"}}}'
    repo.write(".mcp.json", own_server)
    run(repo, "install")
    settings = json.loads(repo.read(SETTINGS))
    settings["hooks"]["Stop"][0]["hooks"][0]["timeout"] = 99
    settings["hooks"]["Stop"][0]["hooks"] += OWN_HOOK["hooks"]
    settings["permissions"]["ask"].append("Bash(rm:*)")
    repo.write(SETTINGS, json.dumps(settings, indent=4))
    assert repo.json("agents", "install") == {"files": []}

    run(repo, "uninstall")
    left = {"permissions": {"ask": ["Bash(rm:*)"]}, "hooks": {"Stop": [OWN_HOOK]}}
    assert (repo.read(SETTINGS), repo.read(".mcp.json")) == (json.dumps(left, indent=4), own_server)


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [
        (SETTINGS, '{\n"a": 1, // mine\n}', "line 2"),
        (".claude/skills/git-knowledge/SKILL.md", "Mine.\n", "we did not write it"),
    ],
)
def test_a_file_that_cannot_take_our_entries_stops_everything(repo, path, text, cause):
    repo.write(path, text)
    before = tree(repo)
    assert cause in run(repo, "install", status=1).err
    run(repo, "uninstall", status=None)
    assert tree(repo) == before


def test_settings_of_the_wrong_shape_or_size_are_refused_with_their_cause():
    for text, cause in (
        ("[]", "does not hold a JSON object"),
        ('{"hooks": []}', "hooks is not an object"),
        ('{"permissions": {"ask": "all"}}', "permissions.ask is not a list"),
        ('{"a":' * 101 + "1" + "}" * 101, "more than 100 levels"),
        ("{}" + " " * 1_000_000, "larger than 1 MB"),
    ):
        with pytest.raises(KnowledgeError, match=cause):
            file = JsonText(SETTINGS, text)
            for entry in AGENTS["claude-code"].entries[SETTINGS]:
                entry.add_to(file)


@pytest.mark.parametrize("agent", ["codex", "cursor", "gemini"])
def test_other_agents_are_set_up_once_and_leave_no_trace(repo, agent):
    repo.write(f".{agent}/.gitattributes", "*.png binary")
    before = tree(repo)
    assert f".{agent}/hooks/git-knowledge.sh" in repo.json("agents", "install", agent, "--yes")["files"]
    assert repo.json("agents", "install") == {"files": []}
    repo.run("agents", "uninstall", "--yes")
    assert tree(repo) == before


def test_installing_again_upgrades_the_last_releases_entries(repo):
    command = 'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/git-knowledge.sh" 2>/dev/null || true'
    group = {"matcher": "Edit|Write", "hooks": [{"type": "command", "command": command, "timeout": 99}]}
    shared = {"hooks": [*OWN_HOOK["hooks"], *group["hooks"]]}
    old = {"permissions": {"ask": ["Bash(*git*knowledge config*)"]}, "hooks": {"PreToolUse": [group], "Stop": [shared]}}
    repo.write(SETTINGS, json.dumps(old, indent=2))
    run(repo, "install")
    settings = json.loads(repo.read(SETTINGS))
    (upgraded,) = settings["hooks"]["PreToolUse"]
    assert upgraded["matcher"].startswith("Read|Bash|") and upgraded["hooks"][0]["timeout"] == 99
    assert settings["hooks"]["Stop"][0] == OWN_HOOK and len(settings["hooks"]["Stop"]) == 2
    assert "$CLAUDE_PROJECT_DIR/" not in repo.read(SETTINGS) and "git*knowledge" not in repo.read(SETTINGS)


@pytest.mark.parametrize("answer", ["y", "n"])
def test_init_offers_once_to_set_up_an_agent_that_it_finds(repo, answer):
    def init(typed):
        keyboard, terminal = pytest.importorskip("pty").openpty()
        os.write(keyboard, typed.encode())
        command = ["git", "knowledge", "init"]
        done = subprocess.run(command, cwd=repo.path, stdin=terminal, capture_output=True, text=True, timeout=60)
        os.close(keyboard)
        os.close(terminal)
        return done.stdout + done.stderr

    repo.git("config", "knowledge.llm.auto", "false")
    repo.write("GEMINI.md", "Be brief.\n")
    assert "Gemini CLI" in init(f"{answer}\ny\n")
    assert (repo.path / ".gemini/settings.json").exists() == (answer == "y")
    assert "Gemini CLI" not in init("")


def test_doctor_names_a_script_with_crlf(repo):
    run(repo, "install")
    script = repo.path / ".claude/hooks/git-knowledge.sh"
    script.write_bytes(script.read_bytes().replace(b"\n", b"\r\n"))
    assert "CRLF" in repo.run("doctor", status=None).out


def test_doctor_notices_an_outdated_script(repo):
    run(repo, "install")
    assert "agents install" not in repo.run("doctor", status=None).out
    repo.write(".claude/hooks/git-knowledge.sh", repo.read(".claude/hooks/git-knowledge.sh") + "# Older.\n")
    assert "agents install" in repo.run("doctor", status=None).out


def test_adding_and_removing_changes_nothing_else():

    def joined(chance, opening, parts, closing):
        def gap():
            return chance.choice(["", " ", "\n", "\n\t", "\n    ", " \n\n "])

        return opening + ",".join(gap() + part + gap() for part in parts) + gap() + closing

    def value(chance, depth):
        if depth == 0 or chance.random() < 0.3:
            return chance.choice(["1e3", "null", '"]},:\\""', '"é\\n"', "true"])
        return joined(chance, "[", [value(chance, depth - 1) for _ in range(chance.randrange(3))], "]")

    def holding(chance, depth, key, inner):
        parts = [f'"k{number}" : {value(chance, depth)}' for number in range(chance.randrange(3))]
        if chance.random() < 0.7:
            parts.insert(chance.randint(0, len(parts)), f'"{key}":{inner}')
        return joined(chance, "{", parts, "}")

    @settings(max_examples=60)
    @given(chance=st.randoms())
    def check(chance):
        listed = joined(chance, "[", [value(chance, 2) for _ in range(chance.randrange(3))], "]")
        text = f" {holding(chance, 2, 'a', holding(chance, 2, 'b', listed))}\n"
        file, expected = JsonText("f", text), json.loads(text)
        keep = file.empty_containers(("a", "b"))
        file.add(("a", "b"), None, {"ours": [1]})
        expected.setdefault("a", {}).setdefault("b", []).append({"ours": [1]})
        assert json.loads(file.text) == expected
        file.remove(("a", "b", len(expected["a"]["b"]) - 1), keep)
        assert file.text == text

    check()


def test_new_files_are_named_and_a_change_to_the_users_own_is_shown(repo):
    repo.commit("Serve", {".mcp.json": '{"mcpServers": {"other": {"command": "other"}}}\n'})
    shown = repo.run("agents", "install", "claude-code", "--yes").out
    assert "new file .claude/settings.json: 9 hooks, 52 ask-first rules\n" in shown
    assert "new file .claude/hooks/git-knowledge.sh: what the hooks run\n" in shown
    assert "--- a/.mcp.json" in shown and len(shown.splitlines()) < 30
