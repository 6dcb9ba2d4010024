"""Changes to the living spec."""

import pytest

SCOPE = "| v1.1 | 2026-02-01 | Add resuming | Asked for | ADR-001 | {} |\n"
SURPRISE = ["Surprise: the proxy buffers whole requests."]


def chores(captures):
    return sorted(item["details"]["chore"] for item in captures if "chore" in item["details"])


@pytest.mark.parametrize(
    ("status", "expected"),
    [("APPROVED-SSOT", []), ("LIVING-SPEC", ["confirm ADR", "learning loop"])],
)
def test_only_two_statuses_allow_changes(kiln, status, expected):
    kiln.spec(status, SCOPE.format("All reviewed"))

    assert chores(kiln.extract("resume", {"kiln/upload.py": "y = 2\n"}, retrospective=SURPRISE)) == expected


def test_notes_and_intent(kiln, repo):
    kiln.spec()
    kiln.cycle(
        "regions",
        retrospective=[
            "Spec gap: the Sweeper has no rule for paused uploads, unlike ADR-1 and ADR-9.",
            "The spec is unclear about a | in names.",
            "We assumed uploads arrive from a single region, but there are three.",
            "Will drift if: a region needs its own storage.",
        ],
    )

    blueprint = repo.read(".dps/spec/BLUEPRINT.md")
    note = f"> **SPEC NOTE** ({kiln.today}, regions, `OBSERVATION`): The Sweeper has no rule for paused uploads, unlike"
    assert f"Deletes orphans.\n\n{note} ADR-001 and ADR 9. <!--" in blueprint
    assert f"-|\n  | {kiln.today} | Test User | regions | `QUESTION` | The spec is unclear about a \\| in" in blueprint
    indent = " " * 15
    assert f"clocks right.\n{indent}[{kiln.today}] We assumed uploads arrive from a single region" in blueprint
    assert f"50 GB.\n{indent}[{kiln.today}] A region needs its own storage.\nNON-GOALS" in blueprint
    assert "```\n\n### LEARNING LOOP RESPONSES\n" in blueprint
    assert repo.git("show", "--format=", "--numstat", "--", ".dps").split()[1] == "0"
    assert repo.json("extract", "--merged", "HEAD")["captures"] == []
    assert kiln.is_settled()


def test_each_dialect_is_edited_and_drafted_in_its_own_way(kiln, repo):
    kiln.spec()
    point = "Surprise: the load test invalidated ADR-001 and ADR-2."
    kiln.cycle("load", {"kiln/upload.py": "y = 2\n"}, retrospective=[point])

    adrs = repo.read(".dps/spec/ADR.md")
    assert "**CONFIDENCE :** `LOW`\n**VALIDATION TARGET:** Settle what load found" in adrs
    assert "### CONFIDENCE: LOW\n### VALIDATION TARGET: Settle what load found" in adrs
    assert "— Replace ADR-001 (Upload in chunks)\n\n**Status:** 🟡 PROPOSED\n" in adrs
    assert ": Replace ADR-2 (Sweep hourly)\n<!-- dps:id=ADR-" in adrs
    assert "**LAST CONFIRMED:** 2026-01-05" in adrs
    assert "load, Q2: The load test" in repo.read(".dps/spec/BLUEPRINT.md")
    assert repo.json("extract", "--merged", "HEAD")["captures"] == []
    assert kiln.extract("later", {"kiln/upload.py": "y = 3\n"}) == [], "an overturned ADR is not confirmed"


def test_a_doubt_lowers_confidence_by_one_step(kiln, repo):
    kiln.spec()
    kiln.cycle("load", retrospective=["The numbers cast doubt on ADR-2, but ADR-001 did well."])

    adrs = repo.read(".dps/spec/ADR.md")
    assert "**CONFIDENCE :** `HIGH`" in adrs
    assert "### CONFIDENCE: MEDIUM\n### VOLATILITY" in adrs
    assert "PROPOSED" not in adrs


def test_only_the_new_record_of_the_spec_is_read(kiln, repo):
    kiln.spec()
    added = (
        "\n## ADR-3: Sweep on demand\n\n**STATUS:** ACCEPTED\n\n### Context\nA **tombstone** is a mark of a delete."
        "\n\n### Decision\nDeletes wake the sweeper.\n\n### IMPACT RADIUS\nComponents: Sweeper\n\n"
        "### Part 10: Cycle Retrospective\nWaking is slower than polling on NFS.\n"
    )

    captures = kiln.extract("wake", {".dps/spec/ADR.md": repo.read(".dps/spec/ADR.md") + added, "kiln/sweep/a.py": "1"})

    assert sorted(item["statement"] for item in captures) == [
        "Confirm ADR-2 after wake: the cycle changed Sweeper, and the decision still holds.",
        "Deletes wake the sweeper.",
        "Waking is slower than polling on NFS.",
        "tombstone: a mark of a delete.",
    ]


@pytest.mark.parametrize("scope", ["", SCOPE.format("🔄 Pending: ADR-001")])
def test_no_promotion_until_the_scope_log_is_in_order(kiln, scope):
    kiln.spec(scope=scope)

    assert chores(kiln.extract("resume", retrospective=SURPRISE)) == ["learning loop"]


def test_yes_does_not_confirm_the_metrics(kiln, repo):
    kiln.spec(scope=SCOPE.format("All reviewed"))
    captures = kiln.extract("resume", retrospective=SURPRISE)
    (promotion,) = [item["id"] for item in captures if item["details"].get("chore") == "promote spec"]

    assert "has no answer yet" in repo.run("approve", promotion, "--yes", status=1).err
    assert "on its own" in repo.run("approve", *(item["id"] for item in captures), "--yes", status=1).err
    assert f"approve {promotion}" in repo.run("compound", "run", "--yes").err
    assert "**DPS STATUS:** `IMPLEMENTATION-ACTIVE`" in repo.read(".dps/spec/README.md")


def test_a_spec_that_was_frozen_meanwhile_is_left_alone(kiln, repo):
    kiln.spec()
    captures = kiln.extract("resume", retrospective=SURPRISE)
    kiln.spec("SUPERSEDED")

    assert "status is SUPERSEDED" in kiln.approve(*captures).err
    assert not repo.git("status", "--porcelain", ".dps")
    assert kiln.is_settled()


def test_a_change_that_is_taken_back_is_pointed_out_until_the_spec_is_corrected(kiln, repo):
    kiln.spec()
    kiln.cycle("retry", retrospective=["Assuming: clients retry at most five times."])
    (capture,) = (item for item in repo.captures() if "ASSUMING" in item["statement"])
    assert "by hand" in kiln.approve(capture).err
    repo.run("reject", capture["id"])
    assert "by hand" in repo.run("apply", "--yes").err
    repo.write(".dps/spec/BLUEPRINT.md", repo.read(".dps/spec/BLUEPRINT.md").replace("five", "nine"))
    assert "by hand" not in repo.run("apply", "--yes").err
