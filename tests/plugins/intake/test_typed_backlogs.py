"""Backlogs as people type them and as formatters leave them."""

import re

import pytest

from git_knowledge.api import Wording
from git_knowledge_intake.backlogs import entries_in, without_entry
from git_knowledge_intake.items import Item, body_for

FIRST = "### 2026-03-02 — kiln — retries\n**Decision:** Give up after five.\n**Why:** One file starved the queue.\n"
SECOND = "### 2026-03-03 — kiln — storage\n**Decision:** Keep blobs on disk.\n"
CLEAN = f"# Decisions Backlog\n\n---\n\n{FIRST}\n{SECOND}"
READ = [
    ("2026-03-02", "kiln", "retries", "Give up after five.", "One file starved the queue."),
    ("2026-03-03", "kiln", "storage", "Keep blobs on disk.", ""),
]
TYPED = {
    "clean": CLEAN,
    "colours": re.sub("###.*", "\x1b[1m\\g<0>\x1b[0m", CLEAN),
    "closed headings": re.sub("### (.*)", r" ###\t\1 ###", CLEAN),
    "bold headings": re.sub("### (.*)", r"## **\1**", CLEAN),
    "colon outside": CLEAN.replace(":**", "**:"),
    "listed labels": CLEAN.replace("\n**", "\n* **").replace("Why", "why"),
    "joined labels": CLEAN.replace("\n**Why", " **Why"),
    "rule only between": f"# Decisions Backlog\n\n{FIRST}\n---\n\n{SECOND}",
    "comments": CLEAN.replace("five.", "five. <!-- ask Ann -->") + f"\n<!--\n{FIRST}-->\n",
    "example": "---\ntitle: Mine\n---\n" + CLEAN.replace("---", f"### Format\n\n```\n{SECOND}```\n\n---"),
}


def read(text):
    entries = entries_in(text, "backlog.md", "decision")
    return [(str(it.day), it.project, it.title, it.wording.statement, it.wording.reason) for it in entries]


@pytest.mark.parametrize("form", TYPED)
def test_entries_are_read_and_taken_out(form):
    text = TYPED[form]

    assert read(text) == READ
    assert read(without_entry(text, entries_in(text, "backlog.md", "decision")[0])) == READ[1:]


@pytest.mark.parametrize("bullet", ["* ", "+ ", "1. ", "-\t", "- [ ] "])
def test_an_insight_has_any_bullet(bullet):
    (entry,) = entries_in(f"---\n\n### proxy\n{bullet}It buffers.\n{bullet}Bars jump.\n", "backlog.md", "insight")

    assert entry.wording.statement == "It buffers. Bars jump."


def test_a_label_that_a_statement_quotes_stays_in_it():
    wording = Wording(statement="Start with **Why:** or `a **Source:** b`, and keep __init__.py empty.")
    body = body_for("decision", wording, "", None)

    assert (
        Item(bucket="decision", day=None, project="kiln", title="x", body=body).wording.statement == wording.statement
    )


@pytest.mark.parametrize(
    ("log", "said"),
    [
        ("* **Date**:\xa02020-02-13 — all done\n", "last audit was on 2020-02-13"),
        ("- **Date:** 2020-01-20\n\n- Date: 2020-02-13\n", "last audit was on 2020-02-13"),
        ("- **Date:** 01/02/2020\n", "knowledge-audit-log.md: cannot read the date 01/02/2020;"),
    ],
)
def test_the_audit_log(repo, local, log, said):
    repo.write(".aria/logs/knowledge-audit-log.md", log)
    repo.write(".aria/intake/extraction-backlog.md", "---\n### 2026-01-02 — entry\n")

    assert said in repo.run("intake", "audit").err


def test_an_idea_and_a_backlog_as_formatters_leave_them(repo, local):
    repo.write(".aria/intake/ideas/a.md", "---\ntitle:\n  Cache the\n  manifests\ndate: 2026-01-02\n---\n\nSoon.\n")
    repo.write(".aria/intake/rules-backlog.md", f"# Rules\n\n{'_' * 70}\n\n### Be brief\n\nAlways.\n\n{'_' * 70}\n")

    items = repo.json("intake", "audit")["items"]

    assert [(it["title"], it["statement"]) for it in items] == [
        ("Be brief", "Always."),
        ("Cache the manifests", "Soon."),
    ]
