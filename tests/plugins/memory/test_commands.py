import json

import pytest
from ruamel.yaml import YAML

from git_knowledge.api import open_project
from git_knowledge_memory import knowledge_checks

CONTEXT = "knowject/context.yaml"
WEB = {"name": "shop", "dependencies": {"react": "1", "antd": "1"}, "devDependencies": {"vite": "1"}}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, ("repo", "backend-only", "unknown")),
        ({"pyproject.toml": '[project]\nname = "no"\n', "uv.lock": "", "a.py": ""}, ("no", "backend-only", "uv")),
        ({"package.json": json.dumps(WEB), "yarn.lock": "", "a.tsx": ""}, ("shop", "frontend-only", "yarn")),
        ({"web/package.json": json.dumps(WEB), "requirements.txt": "flask", "a.py": ""}, ("repo", "full-stack", "pip")),
    ],
)
def test_init_drafts_a_valid_context(repo, files, expected):
    repo.commit("Add manifests", files)
    repo.run("memory", "init", "--yes")
    context = YAML(typ="safe").load(repo.read(CONTEXT))
    assert (context["project"]["name"], context["project"]["type"], context["stack"]["package_manager"]) == expected
    assert repo.json("memory", "validate")["valid"]


def test_init_names_the_manifests_that_it_cannot_read(repo):
    repo.commit("Add manifests", {"package.json": "[" * 400_000, "pyproject.toml": "[["})
    warnings = repo.run("memory", "init", "--yes").err
    assert "package.json, which cannot be read: it is nested too deeply" in warnings and "pyproject.toml" in warnings
    assert repo.json("memory", "validate")["valid"]


def test_init_asks_and_keeps_what_is_there(repo):
    repo.run("memory", "init", status=1)
    assert "memory init" in repo.run("memory", "validate", status=1).out
    repo.write(CONTEXT, "mine: true\n")
    repo.run("memory", "init", "--yes")
    assert repo.read(CONTEXT) == "mine: true\n"
    repo.run("memory", "init", "--force", "--yes")
    repo.run("memory", "validate")


def test_validate_gives_the_line_of_each_broken_rule(old_kiln):
    faults = [
        ("version: '0.1'", "version: 0.1", 2, "in quotes"),
        ("mode: git-range", "mode: guess", 6, "mode must be"),
        ("type: lesson", "type: rumour", 9, "type must be"),
        ("line_end: 1", "line_end: 0", 15, "whole numbers"),
        ("[Uploads, retry_queue]", "[1]", 18, "list of strings"),
        ("owner:", "Database-URL:", 19, "named like a secret"),
        (", note: lost", "", 25, "needs a note"),
        ("id: mem-20200302-002", "id: mem-20200302-001", 24, "already used"),
        ("  owner: storage", "  title: again", 19, "title twice"),
        ("  owner: storage", "\towner: storage", 19, "invalid YAML"),
        ("  owner: storage", "  owner: \x07", 19, "control character"),
        ("  owner: storage", "  owner: " + "[" * 99 + "]" * 99, 19, "nesting"),
        ("[ann,   bo]", "[&a0 x" + "".join(f", &a{n + 1} [*a{n}]" for n in range(60)) + "]", 27, "nesting"),
        ("[ann,   bo]", "x" * 10_000_000, 27, "10,000,000 characters"),
    ]
    for old, new, line, words in faults:
        old_kiln.write(old_kiln.FILE, old_kiln.BY_HAND.replace(old, new))
        (problem,) = old_kiln.json("memory", "validate", status=1)["problems"]
        assert problem["line"] == line and words in problem["problem"]


def test_validate_stops_at_a_thousand_problems(old_kiln):
    old_kiln.write(old_kiln.FILE, f"a: &a {{source_refs: [{'1,' * 1_000}]}}\nitems: [{'*a,' * 1_000}]\n")
    assert old_kiln.run("memory", "validate", status=1).out.endswith("At least 1,000 problems.\n")


def test_fix_repairs_only_what_is_wrong(old_kiln):
    drifted = old_kiln.BY_HAND.replace('"2020-03-02"', "2020-03-02").replace("type: lesson", "type: Lesson")
    old_kiln.write(old_kiln.FILE, drifted.replace(" [Uploads, retry_queue]", ""))
    old_kiln.run("memory", "validate", "--fix", "--yes")
    assert old_kiln.text == old_kiln.BY_HAND.replace("[Uploads, retry_queue]", "[]")


def test_doctor_names_a_broken_file(old_kiln):
    old_kiln.write(old_kiln.FILE, old_kiln.BY_HAND.replace("type: lesson", "type: rumour"))
    with open_project(old_kiln.path) as project:
        (finding,) = knowledge_checks(project)
    assert finding.problem.startswith(f"{old_kiln.FILE}:9: type must be") and "memory validate" in finding.fix


def test_import_brings_items_into_the_record_once(old_kiln):
    captures = {each["kind"]: each for each in old_kiln.json("memory", "import")["captures"]}
    lesson = captures["lesson"]
    assert (lesson["statement"], lesson["status"]) == ("Endless retries filled the queue.", "approved")
    assert lesson["evidence"][0]["path"] == "kiln/upload.py"
    assert captures["workflow"]["confidence"] == "medium"
    assert old_kiln.json("memory", "import")["captures"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ('"2020-03-02"', "2020-03-02"),
        ("  status: active\n  tags: [Uploads, retry_queue]", "  status: Stale"),
        ("  status: active", "  status: Superseded"),
        ("type: lesson", "type: musing"),
        ("line_end: 1", "line_end: 900"),
        ("path: kiln/", "path: ./kiln/"),
        ("mem-20200302-002", "mem-20200302-001"),
        ("the queue.", "the queue at postgres://kiln:hunter2secret@db.internal/kiln last spring."),
    ],
)
def test_import_then_apply_changes_no_byte(kiln, old, new):
    text = kiln.BY_HAND.replace(old, new)
    kiln.commit("Remember", {kiln.FILE: text})
    assert len(kiln.json("memory", "import")["captures"]) == 2
    assert kiln.json("apply", "--yes")["drift"] == []
    assert kiln.text == text


def test_editing_an_imported_item_changes_its_words_and_date_alone(old_kiln):
    lesson = next(each for each in old_kiln.json("memory", "import")["captures"] if each["kind"] == "lesson")
    old_kiln.run("edit", lesson["id"], "--statement", "Endless retries starve the queue.", "--title", "Cap retries")
    old_kiln.approve(lesson["id"])
    expected = old_kiln.BY_HAND.replace("filled\n    the", "starve the").replace("Cap upload", "Cap")
    day = old_kiln.items[0]["updated_at"]
    assert day > "2020-03-02"
    assert old_kiln.text == expected.replace('  updated_at: "2020-03-02"\n', f'  updated_at: "{day}"\n')


def test_import_with_no_file_says_so(kiln):
    assert kiln.FILE in kiln.run("memory", "import", status=1).err


def test_an_imported_item_without_lines_holds_for_the_code_that_it_names(kiln):
    related = "related_files: [kiln/upload.py, kiln/gone.py, kiln/retry.py], confidence: medium"
    kiln.commit("Remember", {"kiln/retry.py": "1\n", kiln.FILE: kiln.BY_HAND.replace("confidence: medium", related)})
    kiln.run("memory", "import")
    assert "Always flush the cache" in kiln.run("why", "kiln/retry.py").out
    assert {item["scope"] for item in kiln.captures()} == {"lines", "{kiln/upload.py,kiln/retry.py}"}
    assert kiln.json("apply", "--check")["drift"] == []
