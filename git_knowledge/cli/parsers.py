"""Builds the parser of one command, whether it is the core's or a plugin's."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple, NoReturn

from git_knowledge.cli.commands import GROUPS, READERS, SUMMARIES
from git_knowledge.errors import KnowledgeError, UsageError

if TYPE_CHECKING:
    from git_knowledge.contracts import Command
    from git_knowledge.plugin_host import Plugins
    from git_knowledge.session import Session


ALL_WAITING = "for all that are waiting: --status staged"
# Without a width, argparse imports shutil and its archivers to find one.
_LAYOUT = partial(argparse.HelpFormatter, width=80)


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, self._hint(message.partition("unrecognized arguments: ")[2].split()))

    def _hint(self, unknown: list[str]) -> str:
        usage = self.format_usage()
        if "--all" in unknown and "ID|RANGE" in usage:
            return ALL_WAITING
        if unknown and not unknown[0].startswith("-") and "--scope" in usage:
            return "put quotes round a statement, and round a glob"
        return f"see `{self.prog} -h`"


class Runnable(NamedTuple):
    parser: Parser
    run: Callable[[Session, argparse.Namespace], int | None]
    paged: bool = False
    reads: bool = False


def core_command(name: str) -> Runnable:
    module = import_module(f"git_knowledge.cli.commands.{name}")
    parser = _parser(name, module.__doc__ or "", module.configure, getattr(module, "CONFIRMS", False))
    return Runnable(parser, module.run, getattr(module, "PAGED", False), name in READERS)


def plugin_command(command: Command) -> Runnable:
    parser = _parser(command.name, command.help, command.configure, command.confirms)
    return Runnable(parser, partial(_run_plugin_command, command))


def _run_plugin_command(command: Command, session: Session, args: argparse.Namespace) -> int | None:
    from git_knowledge.plugin_host import blaming

    with blaming(session.plugins, command):
        run = command.run
        if isinstance(run, str):
            module, _, name = run.partition(":")
            run = getattr(import_module(module), name)
        return run(session.project, args)


def plugin_commands(plugins: Plugins) -> dict[str, Command]:
    """By name. A plugin cannot replace a command of the core."""
    offered = (command for commands in plugins.call_all("knowledge_commands").values() for command in commands)
    return {command.name: command for command in offered if command.name.split()[0] not in SUMMARIES}


def commands_for(plugins: Plugins, words: list[str]) -> dict[str, Command]:
    """All plugins' commands or, if the words start with a plugin's name and one of its commands, just that one.

    Agents run some of these after every reply, and need not wait for every other plugin's to be imported.
    """
    if words and words[0] in plugins.offering("knowledge_commands"):
        with suppress(KnowledgeError):
            for command in plugins.call(words[0], "knowledge_commands") or ():
                if command.name.split() == words[:2]:
                    return {command.name: command}
    return plugin_commands(plugins)


def _parser(name: str, description: str, configure: Callable[[Parser], object] | None, confirms: bool) -> Parser:
    # With abbreviations allowed, every new flag could break somebody's script.
    parser = Parser(prog=f"git knowledge {name}", description=description, allow_abbrev=False, formatter_class=_LAYOUT)
    if configure:
        configure(parser)
    if confirms:
        parser.add_argument("-y", "--yes", action="store_true", help="do not ask for confirmation")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def overview(commands: Iterable[Command]) -> str:
    """The top-level help."""
    own: dict[str, list[Command]] = {}
    for command in commands:
        own.setdefault(command.name.split()[0], []).append(command)
    added = {
        name: ", ".join(item.name.split()[-1] for item in items) if " " in items[0].name else summary(items[0])
        for name, items in own.items()
    }
    lines = ["usage: git knowledge COMMAND [ARGUMENTS]", "", "Keeps what a project learns: cited, reviewed and in git."]
    for heading, group in {**GROUPS, "From plugins": added}.items():
        lines += ["", heading, *(_row(name, text, 11) for name, text in group.items())] if group else []
    return "\n".join([*lines, "", "`git knowledge COMMAND -h` explains a command."])


def family_overview(plugin: str, commands: Iterable[Command]) -> str:
    """The help of a plugin that has several commands."""
    rows = [_row(command.name.split()[1], summary(command), 17) for command in commands]
    return "\n".join([f"usage: git knowledge {plugin} COMMAND [ARGUMENTS]", "", *rows])


def _row(name: str, text: str, name_width: int) -> str:
    from textwrap import fill

    lead = f"  {name:<{name_width}}"
    return fill(text, 80, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False) or lead


def summary(command: Command) -> str:
    return command.help.partition(". ")[0].removesuffix(".")
