"""`compound init` and `compound run`."""

import pytest

POINT = ["The proxy drops idle sockets after a minute."]


def test_init_keeps_what_exists_and_follows_the_setting(repo):
    repo.commit("Configure", {".knowledge.toml": '[compound]\nfolder = "lore"\n', "lore/CONTEXT.md": "Mine\n"})

    written = repo.json("compound", "init", "--yes")["files"]

    names = ["adr-template.md", "adrs/.gitkeep", "compound-wiki.md", "pattern-debt.md", "qbr-calibration.md"]
    assert written == [f"lore/{name}" for name in names]
    assert repo.json("compound", "health", "--strict")["findings"] == []
    assert repo.read("lore/CONTEXT.md") == "Mine\n"
    assert repo.json("compound", "init", "--yes")["files"] == []


def test_a_folder_outside_the_repository_is_refused(repo):
    repo.commit("Configure", {".knowledge.toml": '[compound]\nfolder = "../lore"\n'})

    assert "compound.folder must be" in repo.run("compound", "init", "--yes", status=1).err
    assert not (repo.path.parent / "lore").exists()


def test_the_template_left_unfilled_gives_nothing(kiln, repo):
    kiln.merge("blank", {"docs/superskills/adrs/2026-03-02-blank.md": kiln.read("adr-template.md")})

    result = repo.json("extract", "--merged")

    assert [item["statement"] for item in result["captures"] if item["origin"] == "compound"] == []
    assert {"no decision", "no retrospective"} <= {item["reason"] for item in result["skipped"]}


def test_run_needs_init(repo):
    assert "compound init" in repo.run("compound", "run", "--yes", status=1).err


def test_commit_takes_our_files_and_leaves_staged_work(kiln, repo):
    kiln.merge("resume", retrospective=POINT)
    repo.write("README.md", "# Half done\n")
    repo.git("add", "README.md")
    kiln.write("notes.md", "Mine\n")

    (cycle,) = repo.json("compound", "run", "--yes", "--commit")["cycles"]

    assert repo.git("log", "-1", "--format=%H %s") == (
        f"{cycle['commit']} knowledge: compound extraction from resume [{kiln.today}]"
    )
    assert repo.git("status", "--porcelain").splitlines() == ["M  README.md", "?? docs/superskills/notes.md"]


def test_a_skill_with_the_users_own_edits_is_not_committed(kiln, repo):
    repo.commit("Add a skill", {"audit-design/SKILL.md": "# Audit\n"})
    kiln.merge("resume", retrospective=["audit-design missed the size limit."])
    repo.write("audit-design/SKILL.md", "# Audit\n\nHalf a thought\n")

    result = repo.run("compound", "run", "--yes", "--commit")

    assert "left for you to commit" in result.err
    assert repo.git("status", "--porcelain") == " M audit-design/SKILL.md"


def test_running_again_changes_nothing_and_a_longer_slug_is_another_cycle(kiln, repo):
    kiln.cycle("upload-retries", retrospective=POINT)
    refs = repo.git("for-each-ref")

    assert "upload-retries is done" in repo.run("compound", "run", "--yes", "--commit").out
    assert (repo.git("for-each-ref"), repo.git("status", "--porcelain")) == (refs, "")

    kiln.cycle("upload")
    assert kiln.cycles == ["upload-retries", "upload"]


def test_an_entry_written_by_hand_means_done(kiln, repo):
    kiln.write("compound-wiki.md", "---\ndate: 2026-03-02\n---\n\n## Cycle: resume\n\n### Nothing extracted\n\n---\n")
    repo.commit("Log it by hand")
    kiln.merge("resume", retrospective=POINT)

    assert repo.json("compound", "run", "--yes")["cycles"][0]["already_done"]
    assert repo.captures() == []


def test_without_a_terminal_it_stages_and_names_the_flag(kiln, repo):
    kiln.merge("resume", retrospective=POINT)

    assert "--yes" in repo.run("compound", "run", status=1).err
    assert repo.captures("--status", "staged")
    assert not repo.git("status", "--porcelain")


def test_a_cycle_is_not_done_while_an_approved_capture_is_unwritten(kiln, repo):
    captures = kiln.extract("resume", retrospective=[*POINT, "Clocks differ between regions."])
    first, *others = sorted(captures, key=lambda capture: capture["kind"] != "lesson")
    kiln.approve(first)
    repo.run("approve", *(capture["id"] for capture in others), "--to", "dex", "--yes")

    repo.run("compound", "run", "--yes")

    assert kiln.read("CONTEXT.md").count("  claim: ") == 2


def test_on_an_unmerged_branch_a_merge_must_be_named(kiln, repo):
    kiln.merge("first", retrospective=POINT)
    kiln.merge("second")
    repo.git("switch", "--quiet", "--create", "third")
    repo.commit("Start on it", {"kiln/third.py": "x = 1\n"})

    assert "third is not merged into main yet" in repo.run("compound", "run", "--yes", status=1).err
    repo.run("compound", "run", "first", "--yes")

    assert kiln.cycles == ["first"]


@pytest.mark.parametrize(("by_hand", "cycles"), [("", []), ("- Be brief.\n", ["rule"])])
def test_a_branch_that_only_promotes_a_rule_is_no_cycle_of_the_wiki(kiln, repo, by_hand, cycles):
    repo.commit("Instruct", {"CLAUDE.md": "## Rules\n\n- Be kind.\n"})
    repo.run("approve", repo.add("Use pnpm, never npm.", "--kind", "preference"), "--to", "dex", "--promote", "--yes")
    kiln.extract("rule", {"CLAUDE.md": repo.read("CLAUDE.md") + by_hand})

    repo.run("apply", "--yes")

    assert kiln.cycles == cycles
