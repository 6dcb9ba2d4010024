import re
import shlex
from pathlib import Path

import pytest

from git_knowledge.api import headings
from git_knowledge.cli.command_table import SUMMARIES
from git_knowledge.cli.parsers import plugin_commands
from git_knowledge.model.console import Console
from git_knowledge.session.plugins import Plugins

TOP = Path(__file__).parent.parent
README = (TOP / "README.md").read_text()
PAGES = [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md")), *sorted((TOP / "contrib").rglob("*.md"))]
CODE = """\
def upload():
    # The manifest must be written before the chunks, because otherwise the sweeper deletes
    # every chunk that no manifest names, and the upload is silently lost.
    write_manifest()
"""


def test_the_readmes_commands_run(repo):
    """A small repository stands in for click. `review` needs a terminal, so `approve` stands in for it."""
    for _ in range(20):
        repo.commit()
    repo.git("switch", "-c", "feature")
    repo.commit(
        "Add uploads\n\nThe sweeper must not run first, because it would delete the chunks.",
        {"src/upload.py": CODE + "pass\n" * 40},
    )
    commands = re.findall(r"(?:^\$ |^|&& )(git (?:knowledge|log) [^#\n]+)", README, re.MULTILINE)
    assert len(commands) >= 5
    for command in commands:
        words = shlex.split(re.sub(r"src/click/\S+", "src/upload.py", command))
        if words[2] == "review":
            words[2:] = ["approve", "main..feature", "--yes"]
        result = repo.spawn(*words)
        assert result.status == 0 and result.out, (command, result.err)


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^.* pytest .*$", README, re.MULTILINE)
    assert command in (TOP / ".ci/run").read_text()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(TOP)))
def test_every_link_leads_somewhere_and_every_command_exists(page):
    text = page.read_text()
    for path, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", re.sub(r"`[^`\n]*`", "", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = (re.sub(r"[^\w -]", "", item.title.lower()) for item in headings(target.read_text()))
            assert anchor in [title.replace(" ", "-") for title in titles], f"{path}#{anchor}"
    known = {*SUMMARIES, *(name.split()[0] for name in plugin_commands(Plugins(Console())))}
    assert set(re.findall(r"git knowledge ([a-z]+)", text)) <= known
