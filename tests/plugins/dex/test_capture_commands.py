"""`dex learn`, `pattern`, `research`, `grok` and `lint`."""

import pytest

from git_knowledge.api import Wording
from git_knowledge_dex.commands.drafting import classify
from git_knowledge_dex.document import Document
from git_knowledge_dex.formats import LEARNING, PATTERN, RESEARCH
from git_knowledge_dex.quality import problems

GOOD = "Pass `--user=1` to every REST call."


def test_learn_writes_an_approved_learning(repo, dex):
    flags = ("--cite", "upload.py:6", "--tag", "rest", "--example", "WRONG: `wp rest`", "--promote", "--yes")
    repo.run("dex", "learn", GOOD, *flags, folder="kiln")
    (capture,) = repo.captures()
    assert (capture["status"], capture["tags"][0], len(capture["tags"])) == ("approved", "rest", 3)
    assert "## Examples\n\nWRONG: `wp rest`\n\nkiln/upload.py:6\n" in dex.text
    assert GOOD in repo.read("CLAUDE.md")
    assert "already known" in repo.run("dex", "learn", GOOD, "--yes").err
    assert dex.drift() == []


def test_without_a_terminal_the_capture_waits_and_the_same_command_finishes_it(repo, dex):
    assert "It waits as" in repo.run("dex", "learn", GOOD, status=1).err
    assert dex.paths() == []
    repo.run("dex", "pattern", GOOD, "--when", "In scripts", "--when", "In CI", "--alternative", "Log in", "--yes")
    assert "## When to apply\n\n- In scripts\n- In CI\n\n## Alternatives\n\n- Log in\n" in dex.text
    assert dex.drift() == []


def test_research_has_its_environment_status_and_sections_in_order(repo, dex):
    flags = ["--question", "And 16 MB?", "--step", "Run it", "--finding", "One", "--finding", "Two", "--fails", "1 MB"]
    repo.run("dex", "research", "4 MB is fastest.", *flags, "--works", "4 MB", "--environment", "S3, Linux", "--yes")
    assert "\nEnvironment: S3, Linux\nStatus: current\n" in dex.text
    assert dex.headings() == list(RESEARCH.sections)
    assert "1. One\n2. Two\n" in dex.text
    assert dex.drift() == []


def test_the_editor_shows_the_format_and_references_become_citations(repo, dex, editor):
    typed = (
        "# Order\n\nTags: a, b, c\n\n## Pattern\n\nWrite as kiln/upload.py:6-7 and gone.py:3 do.\n\n## Alternatives\n"
    )
    shown = editor(typed)
    repo.run("dex", "pattern", "--when", "In CI", "--yes")
    assert all(f"## {title}" in shown.read_text() for title in PATTERN.sections)
    assert "- In CI" in shown.read_text()
    assert dex.headings() == ["Pattern", "Reference implementation"]
    assert [item["lines"] for item in repo.captures()[0]["evidence"]] == [[6, 7]]


def test_an_untouched_template_saves_nothing(repo, monkeypatch):
    monkeypatch.setenv("GIT_EDITOR", "true")
    assert "Rule section is empty" in repo.run("dex", "learn", "--yes", status=1).err
    assert "statement is empty" in repo.run("dex", "learn", " ", status=2).err
    assert repo.captures() == []


def test_a_draft_that_fails_a_check_is_shown_again_and_not_saved(repo, dex, editor):
    editor(f"# Long\n\n## Rule\n\n{GOOD}\n\n## Context\n\n" + "A line.\n" * 50)
    refusal = repo.run("dex", "learn", "--yes", status=1).err
    assert "to under 50" in refusal
    assert refusal.count("A line.") == 50
    assert repo.captures() == []
    repo.run("dex", "learn", "--force", "--yes")
    assert GOOD in dex.text


def test_at_a_terminal_a_failed_check_leads_to_the_editor(repo, dex, editor):
    editor(f"# Calls\n\n## Rule\n\n{GOOD}\n")
    answers = [("not actionable", "e"), ("project-wide constraint", "n"), ("Write 1 file", "y")]
    assert dex.at_terminal("dex", "learn", "Today I debugged the REST API.", answers=answers)[0] == 0
    assert GOOD in dex.text


@pytest.mark.parametrize(
    ("statement", "name"),
    [
        ("The sweeper runs hourly.", "learning"),
        ("Never call `sync()` twice.", "learning"),
        ("To add a codec, register it in codecs.py.", "pattern"),
        ("We chose SQLite over Redis, since it needs no server.", "decision"),
        ("Benchmarked three codecs: zstd wins.", "research"),
    ],
)
def test_classification(statement, name):
    assert classify(Wording(statement=statement)).name == name


def test_grok_files_a_decision_and_only_suggests_a_pattern(repo, dex):
    repo.run("dex", "grok", "We chose SQLite for jobs.", "--alternative", "Redis: needs a server", "--yes")
    assert dex.headings() == ["Decision", "Alternatives considered"]
    assert "dex graduate" in repo.run("dex", "grok", "Always run `tox` first.", "--yes").err
    assert "/learnings/" in dex.paths()[1]


def test_at_a_terminal_grok_offers_to_make_a_pattern(repo, dex, editor):
    editor("# Tox\n\n## Pattern\n\nAlways run `tox` first.\n\n## When to apply\n\n- Before a push\n")
    answers = [("Make it a pattern?", "y"), ("in the editor?", "y"), ("Promote it", "n"), ("Write 1 file", "y")]
    assert dex.at_terminal("dex", "grok", "Always run `tox` first.", answers=answers)[0] == 0
    assert dex.headings() == ["Pattern", "When to apply"]


@pytest.mark.parametrize(
    ("text", "form", "failed"),
    [
        (f"# T\n\n## Rule\n\n{GOOD}\n", LEARNING, []),
        ("# T\n\n## Rule\n\nUse pnpm, never npm.\n", LEARNING, []),
        ("# T\n\n## Rule\n\n先写清单，再写数据块。\n", LEARNING, []),
        ("# T\n\n## Rule\n\nThis breaks `sync()`.\n", LEARNING, ["self-contained"]),
        ("# T\n\n## Rule\n\nIn `_main`: We must start this before `Temp` does.\n", LEARNING, ["self-contained"]),
        ("# T\n\n## Rule\n\nFlush this queue before `close()`, or the worker drops it.\n", LEARNING, []),
        (f"## Rule\n\n{GOOD}\n", LEARNING, ["self-contained"]),
        ("# T\n\n## Rule\n\nI spent hours on the 403.\n", LEARNING, ["actionable"]),
        (f"# T\n\n## Context\n\nWhy.\n\n## Rule\n\n{GOOD}\n", LEARNING, ["actionable"]),
        ("# T\n\n## Rule\n\nBe careful with my errors, as they're bad.\n", LEARNING, ["specific"]),
        (f"# T\n\n## Rule\n\n{GOOD}\n\n## Context\n", LEARNING, ["concise"]),
        (f"# T\n\n## Rule\n\n{GOOD}\n" + "x\n" * 44, LEARNING, []),
        (f"# T\n\n## Rule\n\n{GOOD}\n" + "x\n" * 45, LEARNING, ["concise"]),
        (f"# T\n\n## Pattern\n\n{GOOD}\n" + "x\n" * 74, PATTERN, []),
        (f"# T\n\n## Pattern\n\n{GOOD}\n" + "x\n" * 75, PATTERN, ["concise"]),
        (f"# T\n\n## Summary\n\n{GOOD}\n" + "x\n" * 500, RESEARCH, []),
    ],
    ids=range(16),
)
def test_quality_checks(text, form, failed):
    assert [problem.check for problem in problems(Document(text, form))] == failed


def test_lint_checks_existing_documents(repo, dex):
    dex.approved()
    good = dex.path
    repo.write(".claude/docs/patterns/story.md", "# A story\n\nToday I fixed `sync()`.\n")
    (problem,) = repo.json("dex", "lint", status=1)["problems"]
    assert (problem["path"], problem["check"]) == (".claude/docs/patterns/story.md", "actionable")
    assert repo.json("dex", "lint", good) == {"checked": 1, "problems": []}
    assert "no dex document" in repo.run("dex", "lint", "README.md", status=1).err


def test_learning_a_known_statement_adds_what_came_with_it(repo, dex):
    repo.run("dex", "learn", dex.RULE, "--example", "Run `first()`.", "--force", "--yes")
    more = ("--reason", "We lost a night to it.", "--example", "Run `second()`.")
    for _ in range(2):
        repo.run("dex", "learn", dex.RULE, *more, "--force", "--yes")
    assert [dex.text.count(words) for words in ("first()", "second()", "lost a night")] == [1, 1, 1]
    assert [item["status"] for item in repo.captures()] == ["approved"]


def test_subheadings_tables_and_quotes_are_written_as_typed(repo, dex):
    typed = "### Why\n\n| Size | Time |\n|---|---|\n| 1 | 2 |\n\n> It was slow."
    repo.run("dex", "learn", dex.RULE, "--reason", f"{typed}\n\n## Rule\n\n> <b>\n\n| <b> | x |", "--force", "--yes")
    assert typed in dex.text and " <b>" not in dex.text
    assert (dex.headings(), dex.drift()) == (["Rule", "Context"], [])
