"""The real husky, lefthook and pre-commit."""

import random
import shutil
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from git_knowledge.errors import KnowledgeError
from git_knowledge.hooks.blocks import NAMES, without_blocks
from git_knowledge.hooks.manager_configs import with_lefthook_commands, with_pre_commit_hooks
from git_knowledge.hooks.scripts import with_our_lines

CONTRIB = Path(__file__).parents[2] / "contrib/hooks"
MANIFEST = "Write the manifest before the chunks, because the sweeper deletes chunks that no manifest names."
LEFTHOOK = "# Ours\npre-push:\n    commands:\n        check:\n            run: touch .git/checked\n\ncolors: false"
PRE_COMMIT = """\
repos:
-   repo: local
    hooks:
    -   {id: check, name: check, entry: touch .git/checked, language: system, stages: [pre-push], pass_filenames: false}

# The end
fail_fast: true
"""
# For each: the team's files, how it is set up, and how it is told of new hooks.
MANAGERS = {
    "husky": ({".husky/pre-push": "cat >.git/checked\n"}, ["husky"], ["husky"]),
    "lefthook": ({"lefthook.yml": LEFTHOOK}, ["lefthook", "install"], ["lefthook", "install"]),
    "pre-commit": (
        {".pre-commit-config.yaml": PRE_COMMIT},
        ["pre-commit", "install", "-t", "pre-push"],
        ["pre-commit", "install", *(f"-t{name}" for name in NAMES)],
    ),
}


@pytest.mark.parametrize("manager", MANAGERS)
def test_the_offered_lines_work_under_the_real_manager(clone, origin, manager):
    if not shutil.which(manager):
        pytest.skip(f"{manager} is not on PATH")
    files, set_up, activate = MANAGERS[manager]
    clone.commit("Add hooks", files)
    assert clone.spawn(*set_up).status == 0
    assert clone.json("init")["hooks"] == {"host": manager, "installed": [], "missing": list(NAMES)}
    assert clone.git("status", "--porcelain") == ""
    clone.run("init", "--yes")
    clone.commit("Share knowledge")
    assert clone.spawn(*activate).status == 0
    assert clone.json("init")["hooks"]["missing"] == []

    clone.git("switch", "-qc", "topic")
    clone.commit(f"Upload\n\nLesson: {MANIFEST}", {"upload.py": "1\n"})
    bare = clone.add("Prefer resumable uploads on mobile networks.")
    clone.git("commit", "--amend", "--no-edit", "--date=2020-01-01")
    assert bare in clone.git("log", "-1")
    clone.git("rebase", "--force-rebase", "--ignore-date", "main")
    assert bare in clone.git("log", "-1")
    clone.git("switch", "-q", "main")
    clone.git("merge", "--no-ff", "topic")
    clone.git("push", "--dry-run")
    assert origin.git("for-each-ref", "refs/knowledge") == ""
    clone.git("push")
    assert MANIFEST in origin.git("log", "--notes=knowledge", "--format=%N")
    assert (clone.path / ".git/checked").exists()

    clone.run("deinit", "--yes")
    assert clone.git("diff", "HEAD~2", "--name-only") == "upload.py"


def test_the_files_in_contrib_are_what_init_offers():
    expected = {f"husky/{name}": with_our_lines("", name, "--after-husky") for name in NAMES}
    expected |= {"lefthook.yml": with_lefthook_commands(""), "pre-commit-config.yaml": with_pre_commit_hooks("")}
    assert {path: (CONTRIB / path).read_text() for path in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        LEFTHOOK,
        "---\npre-push:\n  jobs:\n  - run: make\n  # Later\npost-merge:\n  commands:\n",
        "pre-push:\n  commands:\n    a:\n      run: |\n        make\n\n        # A comment in the script\nx: 1\n",
        "# Nothing yet",
    ],
)
def test_lefthook_configurations_keep_their_meaning_and_bytes(text):
    new = with_lefthook_commands(text)
    assert without_blocks(new) == text and with_lefthook_commands(new) == new
    before, after = (YAML(typ="safe").load(item) or {} for item in (text, new))
    for name in NAMES:
        assert name in after[name]["commands"].pop("git-knowledge")["run"]
        assert after.pop(name) == {**(old := before.pop(name, {})), "commands": old.get("commands") or {}}
    assert after == before


def without_ours(value):
    """What a configuration says, less our entries and the keys that hold nothing else."""
    if isinstance(value, dict):
        kept = {key: without_ours(item) for key, item in value.items() if key != "git-knowledge"}
        return {key: item for key, item in kept.items() if item}
    if isinstance(value, list):
        return [without_ours(item) for item in value if "git-knowledge" not in str(item)]
    return value


@pytest.mark.parametrize("add", [with_lefthook_commands, with_pre_commit_hooks])
def test_any_configuration_keeps_its_meaning_and_bytes_or_is_refused(add):
    pieces = ["", "# Note", "  # Note", "colors: false", "pre-push:", "post-merge:\n    parallel: true", "  commands:"]
    pieces += [
        "pre-push:\n  commands:\n    a:\n      run: |\n        make\n",
        "        # Note",
        "  jobs:\n  - run: make",
    ]
    pieces += ["repos:", "repos:\n- repo: meta", "repos:\n  - repo: a\n    hooks: [{id: b}]", "post-commit: {}", "---"]
    chance, written = random.Random(5), 0
    for _ in range(200):
        text = "\n".join(chance.sample(pieces, chance.randint(1, 4))) + chance.choice(["", "\n"])
        try:
            new = add(text)
        except KnowledgeError:
            continue
        written += 1
        before, after = (YAML(typ="safe").load(item) or {} for item in (text, new))
        assert without_blocks(new) == text
        assert without_ours(after) == without_ours(before), text
        assert str(after).count("git-knowledge") > str(before).count("git-knowledge"), text
    assert written > 80


@pytest.mark.parametrize("text", ["repos: []\n", "{repos: [{repo: meta}]}", "repos: [", "- 1\n"])
def test_a_configuration_that_cannot_take_lines_is_refused(text):
    with pytest.raises(KnowledgeError):
        with_pre_commit_hooks(text)
