"""What the commands say when a user slips, and where they send the user next."""

import json
import os
import re

import pytest

from git_knowledge.opening import open_session

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."
OTHER = "Use the monotonic clock for retries, since wall time jumps when laptops resume."
MANIFEST = "# We must write the manifest first, because otherwise the sweeper deletes chunks that it lacks.\nrun()\n"
CLOCK = "# Never use wall time here, because it jumps when a laptop resumes and the loop would spin.\nspin()\n"


@pytest.fixture
def clone(repo):
    return repo.clone("origin.git", "--bare").clone("clone")


def lengthen(repo, commits):
    entry = "commit refs/heads/main\ncommitter T <t@example.com> 0 +0000\ndata 5\nStep\n"
    repo.git("fast-import", "--quiet", stdin=f"{entry}from refs/heads/main^0\n{entry * (commits - 1)}")


def test_a_lone_revision_with_a_long_history_is_pointed_out(repo, on_a_terminal):
    repo.commit(f"Upload\n\nLesson: {RULE}")
    lengthen(repo, 200)
    assert "HEAD~1..HEAD" in repo.run("extract", "HEAD~1", "--dry-run").err
    for quiet in ("HEAD~2", "HEAD~201..HEAD"):
        assert "all its history" not in repo.run("extract", quiet, "--dry-run").err
    status, shown = on_a_terminal(repo, "extract", "HEAD", typed="n\n")
    assert (status, repo.captures()) == (1, []) and "202 commits" in shown
    assert len(repo.json("extract", "HEAD")["captures"]) == 1


@pytest.mark.parametrize(
    ("args", "advice"),
    [
        (["extract", "HEAD~20..HEAD"], "fewer commits"),
        (["extract", "README.md"], "--files"),
        (["extract", "HEAD^{tree}"], "unknown revision"),
        (["add", "Use", "nox"], "quotes"),
        (["approve", "all"], "--status staged"),
        (["approve", "--all"], "--status staged"),
        (["push", "upstream"], "the remotes are: origin"),
        (["pull", "upstream"], "the remotes are: origin"),
    ],
)
def test_a_slip_gets_advice_that_fits_it(clone, args, advice):
    result = clone.run(*args, status=None)
    assert result.status and advice in result.err


@pytest.mark.parametrize(
    ("value", "advice"), [([{"statement": RULE}], "jq -c '.[]'"), ({"statement": RULE}, "jq -c '.'")]
)
def test_json_spread_over_lines_is_told_how_to_be_converted(repo, value, advice):
    assert advice in repo.run("add", "--from", "-", stdin=json.dumps(value, indent=2), status=1).err


def test_add_names_the_next_step_and_a_scope_that_matches_nothing(repo):
    repo.commit("Add", {"src/vendor/a.py": "1\n"})
    said = repo.run("add", RULE, "--scope", "vendor/**", folder="src").err
    assert "did you mean src/vendor/**?" in said and f"approve {repo.captures()[0]['id']}" in said
    assert "warning" not in repo.run("add", OTHER, "--scope", "src/vendor/**", folder="src").err


def test_bootstrap_says_how_to_get_more(repo):
    repo.commit("Add", {"a.py": MANIFEST, "b.py": CLOCK})
    assert "were taken; --limit 2 gives more" in repo.run("bootstrap", "--limit", "1").err
    assert "known already; --limit 2" in repo.run("bootstrap", "--limit", "1").err
    assert "gives more" not in repo.run("bootstrap", "--limit", "2").err


def test_a_bootstrap_on_a_branch_serves_the_default_branch_too(repo):
    repo.commit("Add", {"a.py": MANIFEST})
    repo.git("switch", "-qc", "mine")
    repo.commit("More", {"b.py": CLOCK})
    repo.run("bootstrap")
    assert [item["applies"] for item in repo.captures()] == [True, True]
    repo.git("switch", "-q", "main")
    assert {item["evidence"][0]["path"]: item["applies"] for item in repo.captures()} == {"a.py": True, "b.py": False}


def test_a_scan_that_finds_nothing_has_skipped_nothing(repo):
    said = " ".join(repo.run("extract", "--scan").out.split())
    assert said.startswith("Found no rule") and said.endswith("skipped 0.")


def test_a_mistyped_output_is_named(repo):
    result = repo.run("config", "outputs", "dexx")
    assert "did you mean dex?" in result.err and "Wrote .knowledge.toml" in result.out
    assert repo.run("config", "outputs", "dex").err == ""


def test_apply_says_that_nothing_was_ever_fetched(clone):
    (line,) = clone.run("apply", "--check").err.splitlines()
    assert "never fetched" in line and len(line) <= 80


def test_list_has_a_compact_form(repo):
    ids = {repo.add(RULE), repo.add(OTHER)}
    assert {line.split()[0] for line in repo.run("list", "--oneline").out.splitlines()} == ids
    assert len(repo.captures("-n", "1")) == 1


def test_undo_names_what_it_took_back(repo):
    key = repo.add(RULE)
    assert f"{key} Write the manifest" in repo.run("undo", "--yes").out


def test_at_a_terminal_undoing_an_old_command_asks_first(repo, on_a_terminal):
    repo.add(RULE), repo.add(OTHER)
    assert on_a_terminal(repo, "undo")[0] == 0
    (entry,) = (repo.path / ".git/knowledge/undo").iterdir()
    os.utime(entry, (entry.stat().st_mtime - 3 * 3600,) * 2)
    status, shown = on_a_terminal(repo, "undo", typed="\n")
    assert status == 1 and "was add, 3 hours ago" in shown and len(repo.captures()) == 1
    assert on_a_terminal(repo, "undo", typed="y\n")[0] == 0 and not repo.captures()


def test_at_a_terminal_forgetting_and_rejecting_in_bulk_ask_first(repo, on_a_terminal):
    key, _ = repo.add(RULE), repo.add(OTHER)
    for command in (["forget", key], ["reject", "--status", "staged"]):
        status, shown = on_a_terminal(repo, *command, typed="n\n")
        assert status == 1 and "Write the manifest" in shown
    assert len(repo.captures("--status", "staged")) == 2
    assert on_a_terminal(repo, "forget", key, "--yes")[0] == 0
    assert len(repo.captures("--status", "all")) == 1


def test_forget_names_every_file_that_holds_any_wording(repo):
    key = repo.add(RULE, "--kind", "risk")
    written = repo.json("approve", key, "--promote", "--yes")["files"]
    (document,) = set(written) - {"CLAUDE.md"}
    repo.write(document, repo.read(document).replace("unnamed chunks.", "stray chunks."))
    assert repo.json("forget", "--yes", key)["still_in"] == sorted(written)


def test_a_document_lost_before_its_commit_can_be_had_back(repo):
    key = repo.add(RULE)
    repo.run("approve", key, "--yes")
    repo.git("clean", "-fdq")
    said = repo.run("apply").err
    assert f"approve {key}` writes it again" in said and "rejects it, for the whole team" in said
    assert "approve ID" in repo.run("status").out
    assert repo.json("approve", key, "--yes")["files"]
    repo.git("clean", "-fdq")
    assert repo.run("apply", "--adopt", "--yes").out.endswith("Recorded: 1 rejected.\n")


def test_status_offers_extract_review_and_init_when_they_are_due(clone):
    clone.run("init")
    clone.commit("Add", {"a.py": "write_manifest()\nwrite_chunks()\n"})
    clone.run("approve", clone.add(RULE, "--cite", "a.py:1-2"), "--yes")
    clone.commit("Keep it")
    due = ("knowledge extract", "1 capture, now stale", "knowledge init", "Settings", "knowledge doctor")
    assert not any(words in clone.run("status").out for words in due)
    clone.git("switch", "-qc", "topic")
    clone.commit("Change", {"a.py": "write_manifest(late=True)\nwrite_chunks()\n", ".knowledge.toml": "output = 1\n"})
    clone.run("deinit")
    assert all(words in clone.run("status").out for words in due)
    assert "was not set up" in clone.run("deinit").out


def test_status_says_how_to_rescue_a_capture_whose_branch_was_deleted(clone):
    clone.git("switch", "-qc", "scratch")
    clone.commit("Try")
    key = clone.add(RULE)
    clone.run("approve", key, "--yes")
    clone.git("switch", "-q", "main")
    assert "Stranded" not in clone.run("status").out
    clone.git("branch", "-D", "scratch")
    said = clone.run("status").out
    assert f"Stranded:  {key}" in said and f"confirm {key}" in said
    clone.run("approve", key, "--yes")
    assert [(item["status"], item["applies"]) for item in clone.captures()] == [("approved", True)]
    assert clone.json("push")["published"] == [key]


def test_status_names_a_next_step_from_an_empty_record_to_a_committed_document(repo):
    def steps():
        return [line[:31].strip() for line in repo.run("status").out.partition("\n\n")[2].splitlines()]

    assert steps() == ["git knowledge bootstrap"]
    key = repo.add(RULE)
    assert steps() == ["git knowledge review"]
    repo.run("approve", key, "--yes")
    assert steps() == ["git add, git commit"]
    repo.commit("Keep it")
    repo.write("unrelated.py", "pass\n")
    assert steps() == ["git knowledge why PATH"]


def test_help_leads_with_the_daily_commands_and_lists_none_twice(repo):
    names = re.findall(r"^  (\w+) ", repo.run("-h").out, re.MULTILINE)
    assert names[:9] == ["status", "extract", "add", "list", "review", "why", "search", "undo", "init"]
    assert len(names) == len(set(names))


def test_a_report_on_an_empty_range_says_so(repo):
    assert "no commits" in repo.run("report").out


@pytest.mark.parametrize("words", [["-h"], ["dex", "-h"]])
def test_help_fits_a_terminal(repo, words):
    assert max(map(len, repo.run(*words).out.splitlines())) <= 80


def test_an_edit_says_what_stands_and_show_keeps_the_earlier_wording(repo):
    repo.run("approve", repo.add("Use pnpm, never npm."), "--no-write")
    (shared,) = repo.captures()
    assert "The approved wording stands" in repo.run("edit", shared["id"], "--statement", "Use pnpm 10.").err
    assert "Use pnpm, never npm." in repo.run("show", shared["id"]).out
    assert repo.json("show", shared["id"])["other_statements"] == ["Use pnpm, never npm."]


def steps(repo):
    return [line.strip().split("  ")[0] for line in repo.run("status").out.rpartition("\n\n")[2].splitlines()]


@pytest.fixture
def behind(repo):
    """On a branch that conflicts with main, which has since written an approved capture down."""
    key = repo.add(RULE)
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Mine", {"notes.txt": "mine\n"})
    repo.git("switch", "--quiet", "main")
    repo.run("approve", key, "--yes")
    repo.commit("Theirs", {"notes.txt": "theirs\n"})
    repo.git("switch", "--quiet", "topic")
    return repo


def test_status_sends_a_branch_that_is_behind_to_merge_and_not_to_apply(behind):
    assert steps(behind) == ["git knowledge extract", "git merge main"]
    behind.git("merge", "--quiet", "--strategy-option=ours", "main")
    assert not {"git merge main", "git knowledge apply"} & set(steps(behind))


@pytest.mark.parametrize("work", ["rebase", "merge"])
def test_status_in_a_stopped_rebase_or_merge_says_to_finish_it(behind, work):
    behind.commit("More", {"more.txt": "more\n"})
    assert behind.spawn("git", work, "main").status
    assert steps(behind) == [f"git {work} --continue"]


def test_every_command_gives_the_same_count_of_what_goes_and_comes(clone):
    kept = clone.add(RULE)
    clone.run("push")
    early, fetching, late = (clone.clone(name) for name in ("early", "fetching", "late"))
    for other in (early, fetching, late):
        other.git("remote", "set-url", "origin", clone.git("remote", "get-url", "origin"))
        other.run("init")
    clone.add(OTHER)
    aside = clone.add("Keep the cache small, because the runner has little disk.")
    with open_session(clone.path) as session, session.change("test") as change:
        change.add(aside, "set-aside", editor="a model")
        change.add(kept, "flag", commit=session.head, cause="marked")
    assert "publish changes to 1 capture" in clone.run("status").out
    assert "1 capture not yet published" in clone.run("doctor", status=None).out
    assert clone.run("push").out == "Published 1 capture.\n"
    assert early.run("pull").out == "Received 1 capture.\n"
    for other in (fetching, late):
        other.git("-c", "core.hooksPath=/dev/null", "fetch", "--quiet")
    assert fetching.run("pull").out == "Received 1 capture.\n"
    assert "(1 capture received)" in late.run("init").out


def test_show_tells_another_branchs_wording_from_an_earlier_one(repo):
    repo.run("approve", key := repo.add(RULE), "--no-write")
    repo.git("switch", "--quiet", "--create", "topic")
    repo.commit("Begin", {"notes.txt": "begin\n"})
    repo.run("edit", key, "--statement", OTHER)
    assert f"Was: {RULE}" in " ".join(repo.run("show", key).out.split())
    repo.git("switch", "--quiet", "main")
    shown = " ".join(repo.run("show", key).out.split())
    assert f"Elsewhere: {OTHER} (not on this branch)" in shown and "Was:" not in shown


def test_search_reads_the_written_files_until_the_record_is_fetched(repo):
    keys = [repo.add(statement) for statement in (RULE, OTHER)]
    repo.run("approve", *keys, "--yes")
    repo.commit("Write them down")
    clone = repo.clone("clone")
    for text in ("sweep", "why is the manifest written before the chunks?"):
        assert [(item["id"], item["statement"]) for item in clone.json("search", text)["written"]] == [(keys[0], RULE)]
    found = clone.run("search", "monotonic")
    assert f"{keys[1]} written in .claude/docs/" in found.out and "No capture matches" not in found.err
    assert clone.json("search", "zeppelin")["written"] == []
    clone.run("pull")
    assert clone.json("search", "sweep")["written"] == []


def test_config_says_how_earlier_approvals_reach_a_new_output(repo):
    assert "To " not in repo.run("config", "outputs", "dex").err
    repo.run("approve", repo.add(RULE), "--yes")
    repo.run("config", "--unset", "outputs")
    advice = repo.run("config", "rules.agents", "claude").err
    repo.run(*re.search("1 earlier approval there too: git knowledge (.*)", advice)[1].split(), "--yes")
    assert "git knowledge apply" in repo.run("config", "rules.agents", "claude,codex").err
    repo.run("apply", "--yes")
    assert RULE in repo.read("AGENTS.md")
    assert "--to memory" in repo.run("config", "outputs", "dex,rules,memory").err


def test_config_refuses_an_agent_that_has_no_rule_files(repo):
    assert "choose from claude, cursor" in repo.run("config", "rules.agents", "claude-code", status=1).err
    assert not repo.git("status", "--porcelain")


def test_status_says_how_to_fill_a_new_folder_of_rules(repo):
    repo.run("approve", repo.add(RULE), "--yes")
    repo.write(".claude/rules/own.md", "# Ours\n")
    repo.run(*re.search("git knowledge (approve .* --to rules)", repo.run("status").out)[1].split(), "--yes")
    assert "--to rules" not in repo.run("status").out


@pytest.mark.parametrize("answer", ["y", "n"])
@pytest.mark.parametrize("command", ["reject", "supersede"])
def test_at_a_terminal_a_retirement_offers_to_update_the_files(repo, on_a_terminal, command, answer):
    old, new = repo.add(RULE), repo.add("Pause for long, because the gateway counts each minute.")
    repo.run("approve", old, new, "--yes")
    on_a_terminal(repo, command, old, *[new] * (command == "supersede"), typed=f"{answer}\n")
    assert [item["id"] for item in repo.captures()] == [new]
    repo.run("apply", "--check", status=int(answer == "n"))
