"""A bug pattern is observed, becomes debt, is resolved and may come back."""

PADDED = """\
# Debts

PATTERN-DEBT-data-race:
  pattern:         "Two writers"
  found:           many
  status:          OPEN
  resolved_date:   null
  actual_outcome:  UNKNOWN
  notes: |
    status: ask the storage team

---

### KB-GOTCHA-other
- **date:** 2026-01-01
"""


def sightings(captures):
    return [
        (item["details"]["pattern"], item["details"]["sighting"]) for item in captures if "pattern" in item["details"]
    ]


def test_the_life_of_a_pattern_that_has_no_label(kiln):
    assert sightings(kiln.extract("one", consequences="We hit a race condition.")) == [("race-condition", "first")]
    kiln.cycle("two", consequences="There was a data race in the sweeper.")
    assert "  status: OPEN\n" in kiln.read("pattern-debt.md")

    kiln.cycle("three", consequences="PATTERN-DEBT-race-condition is resolved: it caused one outage.")
    assert "  actual_outcome: INCIDENT\n" in kiln.read("pattern-debt.md")

    kiln.cycle("four", consequences="Another race showed up in the index.")
    debts = kiln.read("pattern-debt.md")
    assert debts.count("PATTERN-DEBT-") == 1
    assert all(f"  {line}\n" in debts for line in ("status: OPEN", "found: 3", "resolved_date: null"))


def test_what_tells_of_no_bug_gives_nothing(kiln):
    captures = kiln.extract(
        "one",
        decision="Implemented all ten findings of the audit.",
        consequences="- The lock avoids a race condition.\n- There is no deadlock now.\n- PATTERN-DEBT-005: OPEN",
        retrospective=["What surprised us? The driver cleanly handles nested transactions."],
    )

    assert captures == []


def test_rewording_an_old_adr_is_no_second_sighting(kiln):
    kiln.cycle("one", consequences="We hit a race condtion, a data race.")
    path = "docs/superskills/adrs/2026-03-02-one.md"

    assert sightings(kiln.extract("typo", {path: kiln.repo.read(path).replace("condtion", "condition")})) == []


def test_a_sighting_in_a_hand_written_entry_counts(kiln, repo):
    kiln.write("compound-wiki.md", "## Cycle: old\n\n### Bug Patterns\n-\xa0Lost update: observed but no debt\n")
    repo.commit()

    assert sightings(kiln.extract("new", consequences="We saw a lost update.")) == [("lost-update", "second")]


def test_resolving_a_hand_written_debt_keeps_its_layout(kiln, repo):
    kiln.write("pattern-debt.md", PADDED)
    repo.commit()

    assert sightings(kiln.extract("try", consequences="The race is not resolved.")) == [("race-condition", "again")]
    kiln.cycle("lock", consequences="PATTERN-DEBT-data-race: RESOLVED, with no user impact.")

    expected = PADDED.replace("OPEN", "RESOLVED").replace("null", kiln.today).replace("UNKNOWN", "NO_IMPACT")
    assert kiln.read("pattern-debt.md") == expected.replace("team\n", "team\n  remaining: 0\n")
