"""`compound health`."""

import json
from datetime import date, timedelta

import pytest

STATE = ".epistemic-health-state.json"


@pytest.fixture
def ago(kiln):
    return lambda days: date.fromisoformat(kiln.today) - timedelta(days)


def findings(repo, *flags):
    return [(item["level"], item["code"]) for item in repo.json("compound", "health", *flags, status=None)["findings"]]


def test_exit_statuses(kiln, repo, ago):
    assert repo.json("compound", "health", "--strict")["status"] == "PASS"

    kiln.write("notes.md", "Fine\nThe limit is assumed to be 5 GB.\nT40 and unassumed are other words.\n")
    assert "WARN UNRESOLVED_ASSUMPTION docs/superskills/notes.md:2" in repo.run("compound", "health").out
    assert len(repo.json("compound", "health", "--strict", status=1)["findings"]) == 1

    kiln.write("adrs/a.md", f"LAST CONFIRMED: {ago(31)}\nVOLATILITY: VOLATILE\n")
    assert repo.json("compound", "health", status=1)["status"] == "FAIL"


def test_each_window(kiln, repo, ago):
    for word, days in (("VOLATILE", 30), ("WATCHFUL", 90), ("STABLE", 180), ("unsure", 120)):
        kiln.write(f"adrs/{days}-fresh.md", f"**LAST CONFIRMED:** {ago(days):%d %B %Y}\n**VOLATILITY :** `{word}`\n")
        kiln.write(f"adrs/{days}.md", f"# A\n\nLAST CONFIRMED: {ago(days + 1)}\nVOLATILITY: {word}\n")

    found = repo.json("compound", "health", status=1)["findings"]

    assert {item["code"] for item in found} == {"ADR_STALE"}
    levels = {item["path"].split("/")[-1]: item["level"] for item in found}
    assert levels == {"30.md": "FAIL", "90.md": "FAIL", "180.md": "WARN", "120.md": "WARN"}


def test_each_record_of_the_spec_and_a_record_without_a_date(kiln, repo, ago):
    kiln.spec()
    path = ".dps/spec/ADR.md"
    repo.write(path, repo.read(path).replace("2026-01-05", str(ago(1))).replace("2026-01-06", str(ago(200))))
    kiln.write("adrs/a.md", "# A\n\nLAST CONFIRMED: 01/02/2026\n")

    messages = [item["message"] for item in repo.json("compound", "health")["findings"]]

    assert messages == [
        f"it has no LAST CONFIRMED with a date such as {kiln.today}",
        "ADR-2 was last confirmed 200 days ago, and the limit is 180 for STABLE",
    ]


def test_gotchas(repo, ago):
    items = [
        "- [2025-11] failure | cause | remedy",
        "- claim: unseen\n  status: WATCH",
        f'- claim: old\n  status: "ACTIVE"\n  last_seen: {ago(181)}\n  retire_if:\xa0the proxy goes',
        f"- claim: recent\n  status: ACTIVE\n  last_seen: {ago(180)}\n  retire_if: the proxy goes",
        f"- claim: for ever\n  status: ACTIVE\n  last_seen: {ago(999)}",
        "- claim: retired\n  status: RETIRED",
    ]
    repo.write("audit/SKILL.md", "# Audit\n\n## Gotchas\n\n" + "\n".join(items) + "\n")

    found = [(item["code"], item["line"]) for item in repo.json("compound", "health")["findings"]]

    assert found == [("GOTCHA_SCHEMA", 5), ("GOTCHA_STALE", 6), ("GOTCHA_STALE", 8)]


def test_a_gotcha_whose_cited_code_changed(kiln, repo, ago):
    kiln.cycle("resume", retrospective=["The call at kiln/upload.py:2 blocks the event loop."])
    assert ("WARN", "GOTCHA_CODE_CHANGED") not in findings(repo)

    repo.commit("Rewrite it", {"kiln/upload.py": "def upload():\n    return await_all(queue)\n"})

    assert ("WARN", "GOTCHA_CODE_CHANGED") in findings(repo)


def test_an_assumption_that_a_retrospective_corrected_is_reported_only_in_its_adr(kiln, repo):
    kiln.cycle("regions", retrospective=["We assumed one region, but the proxy serves three."])

    found = repo.json("compound", "health")["findings"]

    assert "We assumed" in kiln.read("CONTEXT.md")
    assert [item["path"] for item in found if item["code"] == "UNRESOLVED_ASSUMPTION"] == [
        "docs/superskills/adrs/2026-03-02-regions.md"
    ]


def test_calibration(kiln, repo, ago):
    for text, expected in ((f"{ago(400)} and {ago(120)}", 0), (str(ago(121)), 1), ("No date", 1)):
        kiln.write("qbr-calibration.md", text)
        assert findings(repo) == [("WARN", "CALIBRATION")] * expected


def test_cadence(kiln, repo, ago):
    assert findings(repo, "--record-cycle") == [("WARN", "CADENCE")]
    assert json.loads(kiln.read(STATE)) == {
        "schema_version": 1,
        "cycles_since_health_check": 1,
        "last_cycle_recorded": kiln.today,
        "last_health_check": None,
    }

    kiln.write(STATE, json.dumps({"cycles_since_health_check": 4, "last_health_check": str(ago(30)), "extra": 1}))
    assert findings(repo) == []
    assert findings(repo, "--record-cycle") == [("WARN", "CADENCE_DUE")]
    assert findings(repo, "--record-run") == []
    assert json.loads(kiln.read(STATE))["extra"] == 1

    kiln.write(STATE, json.dumps({"cycles_since_health_check": 0, "last_health_check": str(ago(31))}))
    assert findings(repo) == [("WARN", "CADENCE_DUE")]


def test_a_damaged_state_is_reported_and_never_overwritten(kiln, repo, ago):
    for text, cause in (("[" * 400_000, "nested too deeply"), ('{"cycles_since_health_check": -1}', "is a count")):
        kiln.write(STATE, text)
        assert cause in repo.run("compound", "health", "--record-cycle", status=1).err
    kiln.write(STATE, "{oops")

    assert findings(repo) == [("WARN", "CADENCE")]
    assert "not valid JSON" in repo.run("compound", "health", "--record-run", status=1).err
    assert "not counted" in kiln.cycle("tidy").err
    assert (kiln.read(STATE), kiln.cycles) == ("{oops", ["tidy"])
