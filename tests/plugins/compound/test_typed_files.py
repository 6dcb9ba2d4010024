"""Our files and ADRs, as people type them and as formatters leave them."""

import re
import textwrap

import pytest

from git_knowledge_compound.adr import spec
from git_knowledge_compound.adr.record import records
from git_knowledge_compound.markup import LabelledDocument
from git_knowledge_compound.state import HealthState
from git_knowledge_compound.writing import context, debt, gotchas, wiki

ID = "2b72193932d1"
CLAIM = "The proxy buffers requests, whatever their status: or scope: may be."
GOTCHA = f'date: 2026-01-05\nstatus: ACTIVE\nlast_seen: 2026-01-05\nclaim: "{CLAIM}"\ngit-knowledge: "{ID}"'
ADR = "# 1. Use Helm\n\n## Status\n\nAccepted\n\n## Decision\n\nWe will release with Helm because:\n\n- it rolls back\n"


def document(text):
    return LabelledDocument("file.md", text)


def item(bullet, indent):
    return bullet + GOTCHA.replace("\n", f"\n{indent}")


def statements(captures, kind):
    return sorted(each["statement"] for each in captures if each["kind"] == kind)


@pytest.mark.parametrize(
    "typed",
    [
        item("1. ", "   "),
        item("-\t", "\t"),
        item("-\xa0", "  "),
        textwrap.fill(GOTCHA, 40, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False),
        item("- ", "").replace("\n", " "),
    ],
)
def test_a_gotcha_is_read_and_refreshed(typed):
    file = document(f"## Domain Gotchas\n\n{typed}\n\nKept.\n")
    fields = {"date": "2026-01-05", "status": "ACTIVE", "last_seen": "2026-01-05", "claim": CLAIM, "git-knowledge": ID}
    assert [each.fields for each in gotchas.gotchas(file)] == [fields]

    gotchas.refresh(file, ID, "", "2026-02-01")

    assert [each.fields for each in gotchas.gotchas(file)] == [fields | {"last_seen": "2026-02-01"}]
    assert file.text.endswith("\n\nKept.\n")


@pytest.mark.parametrize("bold", ["**", "__"])
def test_a_wrapped_term_keeps_its_marker(bold):
    text = f"## Ubiquitous Language\n\n- {bold}lease{bold}: a claim on\n  a shard.\n  <!-- git-knowledge: {ID} -->\n"

    (held,) = context.holdings(document(text))

    assert (held.statement, held.capture, held.lines) == ("lease: a claim on a shard.", ID, (3, 5))


@pytest.mark.parametrize(
    ("heading", "bullet"),
    [("## **Cycle: old**", "+ "), ("\x1b[1m## Cycle: old\x1b[0m", "1. "), ("Cycle: old\n----------", "* [x] ")],
)
def test_the_wiki_is_read(heading, bullet):
    items = f"{bullet}**Lost update:** seen\n{bullet}Race: seen\n    again\n    <!-- git-knowledge: {ID} -->\n"
    file = document(f"{heading}\n\n###\tBug Patterns\n\n{items}")

    assert [entry.slug for entry in wiki.entries(file)] == ["old"]
    assert list(wiki.patterns_seen(file, other_than="new")) == ["Lost update"]
    assert [held.capture for held in wiki.holdings(file)] == [ID]


@pytest.mark.parametrize("gap", ["\n", " "])
def test_a_debt_is_resolved_after_a_formatter_took_its_indent(kiln, repo, gap):
    keys = ["PATTERN-DEBT-data-race:", 'pattern: "Two writers"', "found: 2", "status: OPEN", "owner: ann"]
    kiln.write("pattern-debt.md", f"# Debts\n\n{gap.join(keys)}\n\nAsk Ann.\n")
    repo.commit()

    kiln.cycle("lock", consequences="PATTERN-DEBT-data-race: RESOLVED.")

    text = kiln.read("pattern-debt.md")
    (entry,) = debt.entries(document(text))
    changed = {"status": "RESOLVED", "remaining": "0", "resolved_date": kiln.today}
    assert entry.fields == {"pattern": "Two writers", "found": "2", "owner": "ann", **changed}
    assert "OPEN" not in text
    assert text.endswith("\n\nAsk Ann.\n")


@pytest.mark.parametrize(
    "typed",
    [
        re.sub(r"(?m)^#.*", "\x1b[1;34m\\g<0>\x1b[0m", ADR),
        ADR.replace("\n#", "\n\u200b#"),
        ADR.replace("- ", "- [x] ").replace("Accepted", "- [ ] Proposed\n- [x] Accepted"),
    ],
)
def test_an_adr_is_read(repo, typed):
    repo.commit("Decide", {"docs/adr/0001-use-helm.md": typed})

    (capture,) = repo.json("extract", "HEAD~..HEAD")["captures"]

    assert (capture["title"], capture["statement"]) == ("Use Helm", "We will release with Helm because: it rolls back.")


def test_a_gotcha_and_a_general_rule_keep_their_lists(kiln):
    text = kiln.ten_part(
        "one",
        decision="The branch builds uploads.\n\nAll services must log these fields:\n\n- the request\n- the user",
        retrospective=None,
    )
    text += (
        "\n## 10. Cycle Retrospective\n\nThe proxy drops uploads when:\n\n- it restarts\n- the disk is full\n\n"
        "These are the things that surprised us most during this cycle:\n\n- NFS drops locks on restart.\n"
    )

    captures = kiln.extract("one", {"docs/superskills/adrs/2026-03-02-one.md": text})

    assert "All services must log these fields: the request; the user." in statements(captures, "decision")
    assert statements(captures, "lesson") == [
        "NFS drops locks on restart.",
        "The proxy drops uploads when: it restarts; the disk is full.",
    ]


def test_a_consequence_is_no_remedy(kiln):
    kiln.cycle("one", retrospective=["Surprise: the proxy buffers requests, so progress bars jump to the end."])

    assert 'do_instead: "Not stated in the source."' in kiln.read("CONTEXT.md")


def test_labels_that_a_formatter_has_joined_are_read_and_changed_one_by_one(kiln, repo):
    kiln.spec()
    joined = re.sub(r"(?<=\S)\n(?=\*\*(?!Superseded))", " ", repo.read(".dps/spec/ADR.md"))
    repo.commit("Format", {".dps/spec/ADR.md": joined})

    kiln.cycle("resume", {"kiln/upload.py": "y = 2\n"})

    confirmed = joined.replace("2026-01-05 — `INITIAL`", f"{kiln.today} — `IMPLEMENTATION`")
    assert repo.read(".dps/spec/ADR.md") == confirmed != joined


def test_a_label_is_changed_behind_a_colour_code():
    file = document("\x1b[1m### CONFIDENCE: HIGH\x1b[0m\n")

    file.revalue(file.label("CONFIDENCE"), "HIGH", "LOW")

    assert file.text == "\x1b[1m### CONFIDENCE: LOW\x1b[0m\n"


def test_a_retrospective_loses_the_lead_in_to_its_code(kiln):
    text = kiln.ten_part("one", retrospective=None) + (
        "\n## 10. Cycle Retrospective\n\nNFS drops its locks on restart. The log then looks like this:\n\n    gone\n\n"
        "The proxy buffers whole requests before it sends any of them on:\n\n    buffered\n"
    )

    assert statements(kiln.extract("one", {"docs/superskills/adrs/2026-03-02-one.md": text}), "lesson") == [
        "NFS drops its locks on restart.",
        "The proxy buffers whole requests before it sends any of them on.",
    ]


LABELS = {
    "Status": "ACCEPTED",
    "Superseded by": "—",
    "CONFIDENCE ": "`HIGH`",
    "PROMOTION BASIS": "A review by the Storage Team of 2 parts, Uploader and Sweeper",
    "LAST CONFIRMED": "2026-01-05 — `INITIAL`",
}


def wrapped(text, width, margin=""):
    options = {"initial_indent": margin, "subsequent_indent": margin, "break_long_words": False}
    return textwrap.fill(text, width, break_on_hyphens=False, **options)


@pytest.mark.parametrize("margin", ["", "> "])
def test_a_label_is_read_and_replaced_at_any_width(margin):
    labels = " ".join(f"**{name}:** {value}" for name, value in LABELS.items())
    for width in range(24, 120):
        file = document(f"## ADR-1 — Chunks\n\n{wrapped(labels, width, margin)}\n\nKept.\n")
        assert {name: file.value(name) for name in LABELS} == LABELS
        assert records(file)[0].status == "accepted"

        file.revalue(file.label("PROMOTION BASIS"), ".*", "metrics")

        assert {name: file.value(name) for name in LABELS} == LABELS | {"PROMOTION BASIS": "metrics"}
        assert file.text.endswith("`INITIAL`\n\nKept.\n")


@pytest.mark.parametrize("below", ["Ask the storage team before changing this.", "owner: ann", "- a list", "> a quote"])
def test_a_line_below_a_label_is_not_its_value(below):
    file = document(f"**BASIS:** review\n{below}\n")

    file.revalue(file.label("BASIS"), ".*", "metrics")

    assert file.text == f"**BASIS:** metrics\n{below}\n"


def test_a_wrapped_spec_is_confirmed(kiln, repo):
    kiln.spec()
    for path in (".dps/spec/README.md", ".dps/spec/ADR.md"):
        text = repo.read(path).replace("**DPS STATUS:** ", "**DPS\n> STATUS:**\n> ")
        repo.commit("Format", {path: text.replace("2026-01-05 — ", "2026-01-05 —\n")})

    kiln.cycle("resume", {"kiln/upload.py": "y = 2\n"})

    assert f"**LAST CONFIRMED:** {kiln.today} — `IMPLEMENTATION`\n\n" in repo.read(".dps/spec/ADR.md")


def test_a_wrapped_impact_radius():
    text = "## ADR-1: A\n\n### IMPACT RADIUS\n\nBlast: wide Components: Uploader,\nSweeper\nNotes: Store\n"

    assert spec.in_impact_radius(records(document(text))[0], ["Uploader", "Sweeper", "Store"]) == [
        "Uploader",
        "Sweeper",
    ]


@pytest.mark.parametrize(("version", "cycles"), [("1.0", "2.0"), ('"1"', '"2"')])
def test_a_count_in_the_state_file_may_be_spelled_otherwise(version, cycles):
    state = HealthState.parse("state", f'{{"schema_version": {version}, "cycles_since_health_check": {cycles}}}')

    state.record_cycles(1, "2026-01-05")

    assert '"cycles_since_health_check": 3,' in state.text
