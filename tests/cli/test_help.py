"""Holds the help of every command, the core's and the plugins', to one style."""

import argparse
import re

import pytest

from git_knowledge.cli.command_table import SUMMARIES
from git_knowledge.cli.parsers import core_command, parser_for, plugin_commands, summary
from git_knowledge.model.console import Console
from git_knowledge.session.plugins import Plugins

PLUGINS = Plugins(Console())
COMMANDS = {**{name: core_command(name) for name in SUMMARIES}, **plugin_commands(PLUGINS)}
FAMILIES = sorted({name.split()[0] for name in COMMANDS if " " in name})
ARGUMENTS = {
    name: [action for action in parser_for(command, PLUGINS)._actions if action.help != argparse.SUPPRESS]
    for name, command in COMMANDS.items()
}
NAMES = ("Claude", "GitHub")
OTHER_TOOLS = re.compile(r"\b(knowject|aria|overdeck)\b", re.IGNORECASE)
# "List", and not "list" or "Lists".
IMPERATIVE = r"[A-Z][a-z]*([a-rt-z]|ss)\b"


def test_a_description_is_sentences_that_start_with_an_order():
    texts = {name: " ".join(command.help.split()) for name, command in COMMANDS.items()}
    texts |= {f"the {name} plugin": " ".join(PLUGINS.about(name)) for name in PLUGINS.installed}
    assert {name: text for name, text in texts.items() if not re.fullmatch(rf"{IMPERATIVE}.*\.", text)} == {}


def test_a_summary_is_a_short_order_with_no_full_stop():
    texts = [SUMMARIES.get(name) or summary(command) for name, command in COMMANDS.items()]
    assert [text for text in texts if not re.fullmatch(rf"{IMPERATIVE}.{{0,85}}[^.]", text)] == []


def test_an_arguments_help_is_a_phrase_in_lower_case():
    texts = {action.help or f"None for {action.dest}" for actions in ARGUMENTS.values() for action in actions}
    assert [text for text in texts if text.endswith(".") or (text[0].isupper() and not text.startswith(NAMES))] == []


def test_defaults_and_exit_statuses_are_worded_one_way():
    texts = [command.help for command in COMMANDS.values()]
    texts += [action.help for actions in ARGUMENTS.values() for action in actions]
    assert [text for text in texts if re.search(r"\(default|(^|; )by default |the default is|[Ee]xits? \d", text)] == []


@pytest.mark.parametrize(
    "flag",
    ["--yes", "--json", "--dry-run", "--llm", "--no-llm", "--reread", "--scope", "--title", "--forge", "--api-url"],
)
def test_a_flag_reads_the_same_wherever_it_is(flag):
    found = [action for actions in ARGUMENTS.values() for action in actions if flag in action.option_strings]
    assert len(found) > 1 and len({(*action.option_strings, action.help) for action in found}) == 1


@pytest.mark.parametrize("family", FAMILIES)
def test_help_says_what_a_plugin_is_for(repo, family):
    purpose = PLUGINS.about(family)[0].removesuffix(".")
    own = repo.run(family, "-h").out
    assert purpose in own and f"  {family:<11}{purpose}\n" in repo.run("-h").out
    assert max(map(len, own.splitlines())) <= 80


def test_another_tool_is_named_only_where_it_is_explained():
    for name, command in COMMANDS.items():
        assert not OTHER_TOOLS.search(parser_for(command, PLUGINS).format_help()), name
    for name in PLUGINS.installed:
        first, *rest = PLUGINS.about(name)
        assert not OTHER_TOOLS.search(first)
        assert all(f"{tool}, a " in text for text in rest for tool in OTHER_TOOLS.findall(text)), name
