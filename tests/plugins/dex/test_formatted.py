"""A document that a formatter has been over reads and changes as the clean one does."""

import re
import textwrap

import pytest

from git_knowledge_dex.document import Document
from git_knowledge_dex.formats import LEARNING
from git_knowledge_dex.holdings import holding_of
from git_knowledge_dex.sharpen.log import logged
from git_knowledge_dex.stamp import Stamp

HEAD = "Date: 2026-01-05\nTags: uploads, status, job-queue\nScope: kiln/**\nStatus: outdated (the cited code changed)"
RULE = "Never retry *any* upload, because the proxy stores it twice."


def filled(text, width):
    return textwrap.fill(text, width, break_on_hyphens=False, break_long_words=False)


@pytest.mark.parametrize("width", [25, 40, 60, 80, 1000])
@pytest.mark.parametrize("head", [HEAD, re.sub(r"(?m)^\w+:", r"**\g<0>**", f"Author: Ada\n{HEAD}")])
def test_joined_metadata_is_read(head, width):
    clean, joined = (f"# Retry\n\n{each}\n\n## Rule\n\n{RULE}\n" for each in (head, filled(head, width)))
    wanted, found = (Document(text, LEARNING) for text in (clean, joined))

    assert {name: found.value(name) for name in found.parts} == {name: wanted.value(name) for name in wanted.parts}
    assert found.value("tags") == "uploads, status, job-queue"
    assert holding_of("a.md", found).lines == (joined.count("\n"),) * 2


def format_as_prettier(repo, *paths):
    for path in paths:
        text = re.sub(r"(?m)^Date:.*\n(?:\w+:.*\n)*", lambda head: filled(head[0], 40) + "\n", repo.read(path))
        repo.write(path, text.replace("*any*", "_any_").replace("\n* ", "\n- ").replace("{b:'c'}", '{ b: "c" };'))
    repo.commit("Format")


@pytest.fixture
def formatted(dex, repo):
    repo.commit("Add", {"web/a.js": "const a = {b:'c'}\n", "CLAUDE.md": "# Kiln\n"})
    arguments = ["--scope", "web/*/x/*.js", "--reason", "It was slow:\n\n* for *any* size\n* twice"]
    capture = dex.approved(RULE, *arguments, cite="web/a.js:1", promote=True)
    format_as_prettier(repo, *dex.paths(), "CLAUDE.md")
    return capture


def test_nothing_is_left_to_write_or_adopt(dex, repo, formatted):
    result = repo.json("apply", "--check")

    assert (result["files"], result["drift"]) == ([], [])
    assert r"web/\*/x/\*.js" in dex.text


def test_each_part_is_replaced(dex, repo, formatted):
    dex.reworded(formatted, "--tag", "proxy", "--scope", "web/", "--reason", "It doubles the bill.")

    assert re.search(r"\nDate: \S+\nTags: proxy\nScope: web/\n<!--", dex.text)
    assert "It doubles the bill." in dex.text
    assert "It was slow" not in dex.text
    assert dex.text.count("const a") == 1


def test_it_is_removed_with_its_capture(dex, repo, formatted):
    repo.run("reject", formatted)
    repo.run("apply", "--yes")

    assert dex.paths() == []
    assert "retry" not in repo.read("CLAUDE.md")


def test_a_stamp_that_hashed_emphasis_as_typed_still_holds():
    assert Stamp(digests=frozenset(["c40c9"])).wrote("reason", "It was _really_ slow.")


def test_a_wrapped_row_of_the_sharpen_log():
    class Files:
        def read(self, path):
            return "# Log\n\n- wrong tool: Run the tests with\n  `uv run pytest`. →\n  docs/a.md\n"

    assert logged(Files(), "docs") == ["Run the tests with `uv run pytest`."]
