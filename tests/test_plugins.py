"""Throwaway plugins, installed by entry point as anybody's would be."""

import sys
import textwrap

import pytest

from git_knowledge import api

RULE = "Write the manifest before the chunks, because the sweeper deletes unnamed chunks."
OUTPUT = """
@hookimpl
def knowledge_output():
    return Output(paths=("odd/",), default=True)
"""


@pytest.fixture
def install(repo, tmp_path, monkeypatch, once):
    def install(source):
        folder = tmp_path / "site"
        (folder / "odd-1.dist-info").mkdir(parents=True)
        (folder / "odd-1.dist-info/METADATA").write_text("Name: odd\nVersion: 1\n")
        (folder / "odd-1.dist-info/entry_points.txt").write_text("[git_knowledge]\nodd = odd_plugin\n")
        (folder / "odd_plugin.py").write_text("from git_knowledge.api import *\n" + textwrap.dedent(source))
        monkeypatch.syspath_prepend(folder)

    monkeypatch.delenv("GIT_KNOWLEDGE_TRACEBACK")
    once(lambda: repo.commit(f"Reorder\n\nDecision: {RULE}\n", {"upload.py": "write_manifest()\n"}))
    yield install
    sys.modules.pop("odd_plugin", None)


@pytest.mark.parametrize(
    "source",
    [
        "raise ImportError('no such library')",
        "raise SystemExit(3)",
        "@hookimpl\ndef knowledge_prepose(): pass",
        "@hookimpl\ndef knowledge_propose(unknown): pass",
        "@hookimpl\ndef knowledge_propose(): yield 1 / 0",
        "@hookimpl\ndef knowledge_propose(): return ['text']",
        "@hookimpl\ndef knowledge_propose(): return 3",
        "@hookimpl\ndef knowledge_revise(): 1 / 0",
        "@hookimpl\ndef knowledge_holdings(): 1 / 0",
        "@hookimpl\ndef knowledge_holdings(): return ['text']",
        "@hookimpl\ndef knowledge_output(): return 'odd/'",
    ],
)
def test_a_plugin_that_fails_is_named_and_takes_nothing_else_down(repo, install, source):
    install(source)
    result = repo.run("extract", "HEAD")
    assert "the odd plugin failed" in result.err and "Added 1 capture" in result.out


def test_the_api_gives_each_name_that_it_lists_and_no_other():
    assert [name for name in api.__all__ if not hasattr(api, name)] == []
    assert not hasattr(api, "Briefin")


def test_a_disabled_plugin_is_not_even_imported(repo, install):
    install("raise ImportError('no such library')")
    assert {item["name"]: item["state"] for item in repo.json("plugins")["plugins"]}["odd"] == "broken"
    repo.run("config", "--local", "disabled-plugins", "odd")
    assert "odd" not in repo.run("extract", "HEAD").err


def test_a_plugins_proposals_pass_the_same_gate(repo, install):
    install("""
        @hookimpl
        def knowledge_propose():
            yield Proposal(statement="Invented.", evidence=(Evidence(path="upload.py", lines=(1, 1), quote="made up"),))
    """)
    outcome = repo.json("extract", "HEAD")
    assert ([item["origin"] for item in outcome["captures"]], outcome["skipped"][0]["reason"]) == (
        ["history"],
        "bad evidence",
    )


def test_an_output_that_crashes_does_not_stop_the_others_unless_it_was_named(repo, install):
    install(f"{OUTPUT}\n@hookimpl\ndef knowledge_plan(): 1 / 0")
    key = repo.add(RULE)
    assert "the odd plugin failed" in repo.run("approve", key, "--to", "dex,odd", "--yes", status=1).err
    assert repo.git("status", "--porcelain") == ""
    result = repo.run("approve", key, "--yes")
    assert "the odd plugin failed" in result.err and "Wrote .claude/docs/" in result.out
    assert "the odd plugin failed" in repo.run("apply", "--check", status=1).err


def test_one_refused_edit_stops_every_plugins_edits(repo, install):
    install(f"{OUTPUT}\n@hookimpl\ndef knowledge_plan(): return [Edit('.git/hooks/post-commit', 'x')]")
    assert "inside .git" in repo.run("approve", repo.add(RULE), "--yes", status=1).err
    assert (repo.git("status", "--porcelain"), repo.captures()[0]["status"]) == ("", "staged")


@pytest.mark.parametrize("run", ["'nowhere:run'", "lambda project, args: 1 / 0"])
def test_a_command_that_crashes_names_its_plugin(repo, install, run):
    install(f"@hookimpl\ndef knowledge_commands(): return [Command(name='count', help='Count.', run={run})]")
    assert "the odd plugin failed" in repo.run("count", status=1).err


def test_a_plugin_adds_commands_but_cannot_replace_ours(repo, install):
    install("""
        @hookimpl
        def knowledge_commands():
            return [Command(name=name, help="Say so.", run=lambda project, args: 7) for name in ("odd seven", "list")]
    """)
    repo.run("odd", "seven", status=7)
    assert "seven" in repo.run("-h").out and "Say so" in repo.run("odd", "-h").out
    repo.run("list", status=0)


def test_the_threshold_holds_for_a_plugin_that_ignores_it(repo, install):
    install("""
        @hookimpl
        def knowledge_propose():
            yield Proposal(statement="Use pnpm, never npm.", evidence=(Evidence(type="person"),), score=0.4)
    """)
    found = repo.json("extract", "HEAD", "--dry-run", "--threshold", "0.5")
    assert [(item["reason"], item["statement"]) for item in found["skipped"]] == [
        ("below the threshold", "Use pnpm, never npm.")
    ]
    assert len(repo.json("extract", "HEAD", "--threshold", "0.4")["captures"]) == len(found["captures"]) + 1


@pytest.mark.parametrize(
    ("plugin", "command"),
    [
        ("memory", "extract --files README.md"),
        ("memory", "extract --scan"),
        ("llm", "extract HEAD --llm"),
        ("llm", "bootstrap --llm"),
        ("forge", "report --post"),
        ("dex", "approve --status staged --promote"),
    ],
)
def test_what_only_a_disabled_plugin_does_fails_and_names_it(repo, plugin, command):
    repo.git("config", "knowledge.disabled-plugins", plugin)
    assert f"needs the {plugin} plugin" in repo.run(*command.split(), status=1).err
