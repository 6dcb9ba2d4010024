"""Files that we read back or are given, as people type them and as formatters leave them."""

import json

import pytest

RULE = "Never call `send` from __init__.py, because the *retry* loop takes the lock again."
SKILL = ".claude/skills/project-knowledge/SKILL.md"


def statements(result):
    return [capture["statement"] for capture in result["captures"]]


@pytest.mark.parametrize(("output", "path"), [("rules", "AGENTS.md"), ("nudge", SKILL)])
@pytest.mark.parametrize("bullet", ["- ", "1. [ ] "])
def test_a_formatter_changes_nothing_that_we_wrote(repo, output, path, bullet):
    repo.run("approve", repo.add(RULE, "--kind", "preference", "--scope", "project"), "--to", output, "--yes")
    written = repo.read(path)
    assert "from \\_\\_init__.py, because the *retry* loop" in written
    formatted = (
        written.replace("*retry* ", "_retry_\n   ").replace("init__", "init\\_\\_").replace("\n- ", f"\n{bullet}")
    )
    repo.commit("Format", {path: formatted.replace("again. <!--", "again.\n   <!--")})

    result = repo.json("apply", "--check")

    assert (result["files"], result["drift"]) == ([], [])


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("+ **skip:** database, build <!-- too noisy -->\n", "+ **skip:** database <!-- too noisy -->\n"),
        ("Skip:\n\n1. database\n2. build\n\nBe brief:\n- always\n", "Skip:\n\n1. database\n\nBe brief:\n- always\n"),
    ],
)
def test_the_skip_list(repo, home, typed, left):
    file, head = home / ".claude/CLAUDE.md", "## **AI Suggestion Preferences**\n\n### knowledge-capture:\n\n"
    file.parent.mkdir()
    file.write_text(head + typed)
    assert repo.json("nudge", "status")["skipped_categories"] == ["database", "build"]

    repo.run("nudge", "unskip", "build")

    assert file.read_text() == head + left


def test_answers_in_a_code_fence_are_read_and_a_list_of_them_is_explained(repo):
    answer = json.dumps({"statement": RULE, "evidence": [{"path": "README.md", "lines": [1, 1]}]})

    assert statements(repo.json("add", "--from", "-", stdin=f"```json\n{answer}\n```\n")) == [RULE]
    assert "`jq -c '.[]'` converts it" in repo.run("refine", "--from", "-", stdin='[{"ids": []}]', status=1).err


def test_notes_in_an_agents_memory(repo, tmp_path):
    file = tmp_path / "MEMORY.md"
    file.write_text(
        "\x1b[1m## All about the build\x1b[0m\n\n1. [Tests](tests.md) — use a real database always\n"
        "2. [x] Run the generator first, because\n   - the parser is generated\n"
    )

    assert statements(repo.json("extract", "--agent-memory", str(file))) == [
        "Run the generator first, because the parser is generated."
    ]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("We don’t use wildcard imports.", ["We don't use wildcard imports."]),
        (
            "We never use wildcard imports in these folders:\n\n- `src`\n- `lib`",
            ["We never use wildcard imports in these folders: `src`; `lib`."],
        ),
        ("We never use these two imports:\n\n- the wildcard, which somebody brought along from the old tree", []),
    ],
)
def test_a_review_comment(repo, said, kept):
    address = "https://forge.example/acme/kiln/pull/1#discussion_r1"
    comment = {"id": 1, "body": said, "path": "README.md", "html_url": address, "author_association": "MEMBER"}

    result = repo.json("extract", "--reviews", "-", "--threshold", "0.1", stdin=json.dumps([comment]))

    assert statements(result) == kept


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Never use mocks in tests, because\n- they hide bugs", ["Never use mocks in tests, because they hide bugs."]),
        ("Always commit only after running:\n1. ruff\n2. mypy", ["Always commit only after running: ruff; mypy."]),
        ("Never use mocks in tests,\nbecause\nthey hide bugs", ["Never use mocks in tests, because they hide bugs."]),
        ("Here is a rule for you:\n- never use mocks in tests", ["Never use mocks in tests."]),
    ],
)
def test_a_list_in_a_conversation(repo, tmp_path, said, kept):
    file = tmp_path / "talk.jsonl"
    file.write_text(json.dumps({"type": "user", "cwd": str(repo.path), "message": {"content": said}}) + "\n")

    assert statements(repo.json("extract", "--transcript", str(file))) == kept


def test_approving_again_adds_no_update_to_a_formatted_skill(repo):
    capture = repo.add(RULE, "--kind", "preference", "--scope", "project")
    repo.run("approve", capture, "--to", "nudge", "--yes")
    formatted = repo.read(SKILL).replace("*retry*", "_retry_")
    repo.commit("Format", {SKILL: formatted})

    repo.run("edit", capture, "--tag", "locks")
    repo.run("approve", capture, "--yes")

    assert repo.read(SKILL) == formatted
