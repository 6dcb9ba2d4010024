"""What is read, and how it is cited and worded."""

import pytest

FIRST = "The manifest must be written first, because the sweeper"
SECOND = "deletes chunks that no manifest names."
RULE = f"{FIRST} {SECOND}"


def test_a_comment_is_cited_with_the_code_that_it_guards(repo, extract):
    code = f"def upload():\n    # {FIRST}\n    # {SECOND}\n    write(manifest)\n    write(chunks)\n\n    log()\n"
    commit = repo.commit("Upload in order", {"kiln/upload.py": code})

    [capture] = extract()["captures"]

    assert (capture["statement"], capture["title"]) == (RULE, "The manifest must be written first")
    assert (capture["kind"], capture["confidence"], capture["commit"]) == ("risk", "high", commit)
    assert {"upload", "manifest", "sweeper"} <= set(capture["tags"])
    assert [(item["path"], item["lines"]) for item in capture["evidence"]] == [("kiln/upload.py", [2, 5])]


def test_a_comment_that_opens_a_branch_is_cited_with_its_condition(repo, extract):
    code = f"if chunks and not resumed:\n    # {FIRST}\n    # {SECOND}\n    write(manifest)\n"
    repo.commit("Upload in order", {"upload.py": code})
    [capture] = extract()["captures"]
    assert (capture["statement"], capture["evidence"][0]["lines"]) == (RULE, [1, 4])


def test_comments_in_many_languages(repo, extract):
    files = {
        "a.c": f"/*\n * {FIRST}\n * {SECOND}\n */\nsave();\n",
        "a.java": f"/** {FIRST}\n * {SECOND}\n * @param job the job that is saved\n */\nvoid save(Job job) {{\n",
        "a.rs": f"/// {FIRST}\n/// {SECOND}\nfn save() {{}}\n",
        "a.go": f"save() // {RULE}\n",
        "a.py": f'def save():\n    """{FIRST}\n    {SECOND}\n    """\n',
        "a.sql": f"-- {FIRST}\n-- {SECOND}\nSELECT 1;\n",
        "a.el": f";; {FIRST}\n;; {SECOND}\n(save)\n",
        "a.ts": f"\ufeff// {FIRST}\r\n// {SECOND}\r\nsave()\r\n",
        "pom.xml": f"<!-- {FIRST}\n     {SECOND} -->\n<save/>\n",
        "Dockerfile": f"# {FIRST}\n# {SECOND}\nRUN save\n",
        ".github/workflows/ci.yml": f"# {FIRST}\n# {SECOND}\nrun: save\n",
        "CONTRIBUTING.md": f"# Uploads\n\n{FIRST}\n{SECOND}\n",
        "docs/uploads.rst": f"Uploads\n=======\n\n.. warning::\n\n   {FIRST}\n   {SECOND}\n",
        "docs/uploads.md": f"> [!WARNING]\n> {FIRST}\n> {SECOND}\n",
    }
    for path, content in files.items():
        repo.commit("Save", {path: content})
        [capture] = repo.json("extract", "HEAD~..HEAD", "--dry-run")["captures"]
        assert (capture["statement"].removeprefix("`save`: "), capture["evidence"][0]["path"]) == (RULE, path)


def test_text_added_deep_in_a_docstring_or_block_comment(repo):
    filler = [f"Each upload has a step with the number {number} in it." for number in range(20)]
    for path, opening, prefix, closing in (("a.py", '"""', "", '"""'), ("a.c", "/*", " * ", " */")):
        lines = [opening, *(prefix + line for line in filler), closing]
        repo.commit("Describe", {path: "\n".join(lines) + "\n"})
        lines[11:11] = [prefix, prefix + RULE, prefix]
        repo.commit("Explain", {path: "\n".join(lines) + "\n"})

        [capture] = repo.json("extract", "HEAD~..HEAD", "--dry-run")["captures"]
        assert capture["statement"] == RULE


def test_a_message_cites_the_lines_that_bear_it_out(repo, extract):
    files = {"kiln/colors.py": "RED = 1\n", "kiln/upload.py": "import os\n\nwrite(manifest)\n", "NEWS.md": "manifest\n"}
    repo.commit(f"Reorder\n\n{FIRST}\n{SECOND}\n\nFixes #12.\n\nSigned-off-by: A <a@example.com>\n", files)

    [capture] = extract()["captures"]

    message, lines = capture["evidence"]
    assert (capture["statement"], capture["confidence"]) == (RULE, "medium")
    assert message["type"] == "message"
    assert (lines["path"], lines["lines"], lines["inferred"]) == ("kiln/upload.py", [1, 3], True)


def test_a_message_that_nothing_bears_out_has_low_confidence(repo, extract):
    repo.git("rm", "--quiet", "README.md")
    repo.commit(f"Drop it\n\n{RULE}")

    [capture] = extract()["captures"]

    assert (capture["confidence"], [item["type"] for item in capture["evidence"]]) == ("low", ["message"])


def test_one_point_in_message_comment_and_test_is_one_capture(repo, extract):
    test = "# The sweeper deletes chunks that no manifest names, so the manifest must come first.\nassert order\n"
    message = "Reorder\n\nWrite the manifest first, since otherwise the sweeper deletes the chunks as unnamed."
    repo.commit(message, {"upload.py": f"# {RULE}\nsave()\n", "tests/test_upload.py": test})

    [capture] = extract()["captures"]

    assert {item.get("path") for item in capture["evidence"]} == {"upload.py", "tests/test_upload.py", None}


def test_a_pull_request_template_gives_only_what_was_filled_in(repo, statements):
    message = f"""Reorder (#12)

## Why
<!-- You must explain why, because reviewers cannot guess and will otherwise reject the change. -->
{RULE}

## Checklist
- [x] I must never commit secrets, because they cannot be removed from history
Tests must pass on Windows, because otherwise the release cannot be built.
"""
    repo.commit(message, {"a.py": "save(manifest)\n"})

    assert statements() == [RULE]


def test_the_body_of_a_squash_merge(repo, statements):
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit(f"Reorder\n\n{FIRST}\n{SECOND}", {"a.py": "save(manifest)\n"})
    repo.commit("Tidy\n\nLesson: The CDN ignores Vary headers.", {"b.py": "tidy()\n"})
    repo.git("switch", "--quiet", "main")
    repo.git("merge", "--squash", "topic")
    repo.git("commit", "--no-edit")

    assert statements() == ["The CDN ignores Vary headers.", RULE]


def test_the_decision_of_a_decision_record(repo, extract):
    record = "# 4. Queue\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will keep the job queue in PostgreSQL.\n"
    repo.commit("Record", {"docs/design/0004-queue.md": record})

    [capture] = extract()["captures"]

    assert (capture["statement"], capture["kind"]) == ("We will keep the job queue in PostgreSQL.", "decision")


@pytest.mark.parametrize(
    ("message", "code", "opening"),
    [
        (
            "Close",
            "def close(db):\n    # This must run last, because Windows cannot delete an open file.\n    rm(path)\n",
            "In `close`, at `rm(path)`: This must run last",
        ),
        (
            "Close",
            'def close(db):\n    """Must not be called twice, because SQLite crashes on a freed handle."""\n',
            "`close` must not be called twice",
        ),
        (
            "fix(db): close before removing (#3)\n\nThis is required because Windows cannot delete an open file.",
            "close()\n",
            "Close before removing. This is required",
        ),
        (
            "Close",
            "# NOTE: per [the `docs`](https://example.com/a), **never** fork here, because macOS crashes.\nx()\n",
            "In `db.py`: Per the `docs`, never fork here",
        ),
    ],
)
def test_a_statement_names_its_subject(repo, statements, message, code, opening):
    repo.commit(message, {"db.py": code})

    [statement] = statements()

    assert statement.startswith(opening)


@pytest.mark.parametrize("between", ["", "## Helpers\n\n"])
def test_a_pronoun_is_explained_only_from_its_own_section(repo, statements, between):
    rule = "They must never be cached, because the CDN would serve them to other users."
    repo.commit("Document", {"CONTRIBUTING.md": f"# API\n\nAvatars come from `/me`.\n\n{between}{rule}\n"})

    opening = 'In `CONTRIBUTING.md`, under "Helpers":' if between else "Avatars come from `/me`."
    assert statements() == [f"{opening} {rule}"]


def test_other_languages_are_not_garbled(repo, statements):
    german = "Das Manifest muss zuerst geschrieben werden, weil der Aufräumer sonst Blöcke löscht."
    chinese = "必须先写入清单文件，因为清理程序会删除所有没有被任何清单提到的数据块。"
    files = {"a.py": f"# {german}\n".encode("cp1252"), "b.py": f"# {chinese}\n"}
    repo.commit("Ändern", {**files, "c.py": f"# Never do this, because it crashes: {chinese}\n".encode("gbk")})

    assert sorted(statements("--threshold", "0")) == [german, chinese]


@pytest.mark.parametrize("listing", ["`--fast`\n\n: {}", "- `--fast` is a flag\n  - {}", "| `--fast` | {} |"])
def test_an_entry_in_a_document_is_named(repo, statements, listing):
    repo.commit("Document", {"CONTRIBUTING.md": listing.format(RULE) + "\n"})

    assert statements() == [f"`--fast`: {RULE}"]


def test_a_common_name_gets_its_file_and_a_common_file_its_folder(repo, statements):
    code = "def __init__(self):\n    # This must run last, because Windows cannot delete an open file.\n"
    repo.commit("Close", {"kiln/db/__init__.py": code})

    [statement] = statements()

    assert statement.startswith("In `__init__` of `db/__init__.py`: This must run last")


def test_a_subject_stands_in_for_a_long_title(repo, extract):
    told = "The nightly exporter derived the expected upload queue solely from the tenant's regional billing settings"
    rule = "The weekly importer must not derive the download folder from the customer's personal profile settings"
    repo.commit(f"Derive the upload queue from the job\n\n{told}.", {"a.py": "upload()\n"})
    repo.commit(f"Derive the download folder from the job\n\n{rule}.", {"b.py": "download()\n"})

    titles = {capture["title"] for capture in extract("--threshold", "0")["captures"]}

    assert titles == {"Derive the upload queue from the job", "Derive the download folder from the job"}


def test_a_message_with_a_numbered_list_is_quoted_as_it_stands(repo, extract):
    body = "The flags must never overlap, because old clients crash otherwise:\n1. one bit for each\n2. sorted by value"
    repo.commit(f"Order the flags\n\n{body}", {"flags.py": "flags = sorted(bits)\n"})

    [capture] = extract()["captures"]

    assert capture["evidence"][0]["quote"] == " ".join(body.split())


def test_a_title_that_names_nothing_gets_its_function(repo, extract):
    comment = "Match on the stem, because otherwise Windows silently fails to recognise `less.exe` as a pager."
    repo.commit("Page", {"pager.py": f"def find_pager():\n    found = look()\n    # {comment}\n    match(found)\n"})

    assert [capture["title"] for capture in extract()["captures"]] == ["find_pager: Match on the stem"]


@pytest.mark.parametrize(("subject", "kind"), [("Fix the export", "lesson"), ("Export in batches", "decision")])
def test_a_message_without_signs_of_its_kind_takes_one_from_its_subject(repo, extract, subject, kind):
    body = "MySQL 5.7 has no window functions, so the export cannot rank its rows on the server."
    repo.commit(f"{subject}\n\n{body}", {"export.py": "rank(rows)\n"})

    assert [capture["kind"] for capture in extract()["captures"]] == [kind]
