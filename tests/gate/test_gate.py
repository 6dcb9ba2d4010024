import json

import pytest

from git_knowledge.text.similarity import Shape, relation

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."
CODE = "def upload():\n    # The manifest goes\n    # first.\n    write_manifest()\n"
TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"


@pytest.fixture
def offer(repo, once):
    once(
        lambda: repo.commit(
            "Reorder uploads\n\nThe sweeper was\neating chunks.",
            {"a.py": CODE, "b.py": CODE, ".env": "A=1\n", "x.bin": b"\0\1"},
        )
    )

    def offer(*proposals):
        lines = ({"statement": RULE, "evidence": [{"path": "a.py", "lines": [2, 4]}], **item} for item in proposals)
        return repo.json("add", "--from", "-", stdin="\n".join(map(json.dumps, lines)), status=None)

    return offer


def test_evidence_is_completed_so_that_it_stands_alone(repo, offer):
    (capture,) = offer({"evidence": [{"path": "a.py", "lines": [2, 4], "quote": "The manifest goes first."}]})[
        "captures"
    ]
    (evidence,) = capture["evidence"]
    assert evidence["quote"] == CODE.partition("\n")[2].rstrip()
    assert (evidence["commit"], evidence["blob"]) == tuple(repo.git("rev-parse", "HEAD", "HEAD:a.py").split())
    assert capture["title"] and 3 <= len(capture["tags"]) <= 5


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        (None, "needs evidence"),
        ({"path": "a.py", "lines": [4, 5]}, "has 4 lines"),
        ({"path": "a.py", "lines": [0, 1]}, "cannot be cited"),
        ({"path": "a.py", "lines": [1, 1], "quote": "write_manifest"}, "quote is not in"),
        ({"path": "a.py", "lines": [1, 1], "commit": "HEAD~"}, "no file a.py"),
        ({"path": "a.py", "lines": [1, 1], "commit": "nowhere"}, "unknown commit"),
        ({"path": "a.py"}, "needs a path and lines"),
        ({"path": "../a.py", "lines": [1, 1]}, "not a path inside"),
        ({"type": "file", "path": ".git/config", "lines": [1, 1]}, "not a path inside"),
        ({"path": ".env", "lines": [1, 1]}, "never read"),
        ({"path": "x.bin", "lines": [1, 1]}, "not a text file"),
        ({"type": "message", "quote": "The sweeper was fine."}, "not in the message"),
        ({"type": "note", "quote": "The sweeper"}, "not in the note"),
        ({"type": "conversation", "quote": "No."}, "needs its source"),
        ({"type": "rumour"}, "unknown type"),
    ],
)
def test_evidence_that_does_not_hold_is_refused(repo, offer, evidence, cause):
    (skip,) = offer({"evidence": [evidence] if evidence else []})["skipped"]
    assert cause in skip["detail"]
    assert repo.git("for-each-ref", "refs/knowledge") == ""


def test_confidence_is_what_the_evidence_earns(offer):
    message, lines = {"type": "message", "quote": "The sweeper was eating chunks"}, {"path": "a.py", "lines": [4, 4]}
    cases = {"high": [lines], "medium": [message, {**lines, "inferred": True}], "low": [message]}
    outcome = offer(*({"statement": f"It is {name}.", "evidence": evidence} for name, evidence in cases.items()))
    assert [capture["confidence"] for capture in outcome["captures"]] == list(cases)


def test_a_secret_is_redacted_from_every_field_and_the_lesson_is_kept(repo, offer):
    repo.commit(f"Use {TOKEN}", {"c.py": f'connect("{TOKEN}")\n'})
    said = f"The uploader needs {TOKEN} because the proxy checks it."
    fields = {
        "title": said,
        "reason": json.dumps(said),
        "tags": [TOKEN],
        "alternatives": [said],
        "details": {"how": said},
    }
    outcome = offer(
        {"statement": said, **fields, "evidence": [{"path": "c.py", "lines": [1, 1]}]}, {"statement": TOKEN}
    )
    (capture,) = outcome["captures"]
    assert capture["statement"] == "The uploader needs [redacted] because the proxy checks it."
    assert capture["remarks"] == ["redacted: GitHub token"]
    assert [skip["reason"] for skip in outcome["skipped"]] == ["secret"]
    repo.run("edit", capture["id"], "--reason", f"Split by a control: {TOKEN[:9]}\x00{TOKEN[9:]}")
    assert TOKEN[4:].lower() not in json.dumps(outcome).lower()
    assert repo.spawn("git", "grep", "-i", TOKEN[9:], "refs/knowledge/main", "refs/notes/knowledge").status == 1


def test_duplicates_in_a_batch_become_more_evidence(offer):
    again = {"statement": f"Please {RULE.lower()}", "evidence": [{"path": "b.py", "lines": [2, 4]}]}
    (capture,) = offer({}, again)["captures"]
    assert [item["path"] for item in capture["evidence"]] == ["a.py", "b.py"]


def test_a_known_capture_gains_a_new_place_once(offer):
    offer({})
    elsewhere = {"evidence": [{"path": "b.py", "lines": [2, 4]}]}
    assert [len(offer(item)["updated"]) for item in ({}, elsewhere, elsewhere)] == [0, 1, 0]


def test_a_rejection_holds_against_rewording_and_every_past_wording(repo, offer):
    (capture,) = offer({"passage": "# The manifest goes first."})["captures"]
    repo.run("edit", capture["id"], "--statement", "Manifests lead.")
    repo.run("reject", capture["id"])
    for again in (
        {},
        {"statement": "Manifests lead"},
        {"statement": "A better extractor's words.", "passage": "The manifest\ngoes first"},
    ):
        assert [skip["reason"] for skip in offer(again)["skipped"]] == ["rejected"]


def test_always_and_never_are_a_conflict_to_show(repo):
    first = repo.add("Always run the sweeper during an upload.")
    (second,) = repo.json("add", "Never run the sweeper during an upload.")["captures"]
    assert second["remarks"] == [f"conflicts with {first}"]
    assert [(item["relation"], item["id"]) for item in repo.json("show", first)["related"]] == [
        ("conflict", second["id"])
    ]
    assert [capture["status"] for capture in repo.captures()] == ["staged", "staged"]
    assert f"conflicts with {first} (staged)" in repo.run("approve", second["id"], "--no-write").err


@pytest.mark.parametrize("name", ["CLAUDE.md", "AGENTS.md"])
def test_what_the_instructions_say_is_skipped_unless_they_are_its_source(repo, offer, name):
    repo.commit("Instruct", {name: "# Rules\r\n\r\n- Be kind. " + RULE.replace(", ", ",\r\n  ") + "\r\n"})
    (skip,) = offer({})["skipped"]
    assert (skip["reason"], skip["source"]) == ("already written", f"{name}:3")
    assert len(offer({"evidence": [{"path": name, "lines": [3, 4]}]})["captures"]) == 1


def test_instructions_that_cannot_be_read_are_reported(repo, offer):
    repo.write("CLAUDE.md", b"\0\1\2")
    outcome = offer({})
    assert (len(outcome["captures"]), outcome["skipped"][0]["detail"]) == (1, "CLAUDE.md is not a text file")


def test_instructions_past_the_limit_are_reported_and_not_searched(repo, offer):
    repo.write("AGENTS.md", f"- {RULE}\n" * 20_000)
    outcome = offer({})
    assert (len(outcome["captures"]), outcome["skipped"][0]["reason"]) == (1, "too large")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Use `pnpm` for installs.", "use pnpm for the installs", "duplicate"),
        ("Don't retry uploads.", "Never retry an upload.", "duplicate"),
        ("Use pnpm, never npm.", "Use npm, never pnpm.", "conflict"),
        ("Flush the log before the fork happens.", "Flush the log after the fork happens.", "conflict"),
        ("Use pnpm, because npm rewrites the lock file.", "Never use pnpm, since it breaks symlinks.", "conflict"),
        ("Use pnpm, because npm rewrites the lock file.", "Never use npm, since it breaks symlinks.", None),
        ("Cap upload retries at 5.", "Cap upload retries at 10.", "conflict"),
        ("Close the handle first on Windows builds.", "Close the handle first on Linux builds.", "similar"),
        (RULE, RULE.replace("Write", "On Windows, write"), "similar"),
        ("Call open before close.", "Call close before open.", "similar"),
        ("上传前必须先写清单文件", "上传前不必须先写清单文件", "conflict"),
        (RULE, "Use pnpm for installs.", None),
    ],
)
def test_likeness_is_conservative(one, other, expected):
    assert relation(Shape(one), Shape(other)) == relation(Shape(other), Shape(one)) == expected


def test_text_past_the_limit_is_refused_with_the_limit(offer):
    assert "the limit is 4,000" in offer({"statement": "word " * 1000})["skipped"][0]["detail"]


def test_add_cites_the_lines_that_the_user_sees(repo, offer):
    repo.write("a.py", f"import os\n{CODE}")
    shifted = repo.json("show", repo.add(RULE, "--cite", "a.py:5"))["evidence"][0]
    new = repo.json("show", repo.add("The module needs os.", "--cite", "a.py:1"))["evidence"][0]
    assert (shifted["type"], shifted["lines"], shifted["quote"]) == ("lines", [4, 4], "    write_manifest()")
    assert (new["type"], new["commit"], new["quote"]) == ("file", None, "import os")


def test_a_value_cut_away_from_what_marks_it_as_secret_is_still_redacted(offer):
    fields = {"statement": "Log in with hunter2 before the nightly job starts.", "tags": ["hunter2", "login", "jobs"]}
    (capture,) = offer({**fields, "passage": "The password is hunter2. Log in with it first."})["captures"]
    assert capture["statement"] == "Log in with [redacted] before the nightly job starts."
    assert "hunter2" not in json.dumps(capture)
