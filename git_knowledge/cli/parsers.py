"""Builds the parser of one command, whether it is the core's or a plugin's."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

from git_knowledge.cli.command_table import DAILY, GROUPS, SUMMARIES
from git_knowledge.errors import KnowledgeError, UsageError
from git_knowledge.model.command import Command, Context

if TYPE_CHECKING:
    from git_knowledge.model.contracts import Flag
    from git_knowledge.session.plugins import Plugins
    from git_knowledge.session.session import Session


_INTRODUCTION = """\
Keeps what a project learns: cited, reviewed and in git. Each piece of knowledge
is a capture, which is staged until somebody approves or rejects it."""
ALL_WAITING = "for all that are waiting: --status staged"
# Without a width, argparse imports shutil and its archivers to find one.
_LAYOUT = partial(argparse.HelpFormatter, width=80)


class Parser(argparse.ArgumentParser):
    #: Plugins' flags, each with the names of the further arguments that go with it.
    flags: Sequence[tuple[Flag, list[str]]] = ()
    plugins: Plugins | None = None

    def read(self, words: list[str]) -> argparse.Namespace:
        """Parses the arguments. `flags` in the result lists those of the plugins that were given."""
        # Before Python 3.12, intermixed parsing forgets a "--". It also lays out the usage first, which takes time.
        is_mixed = "--" not in words and any(not action.option_strings for action in self._actions)
        args = self.parse_intermixed_args(words) if is_mixed else self.parse_args(words)
        args.flags = [flag for flag, _ in self.flags if getattr(args, flag.name.replace("-", "_"))]
        for flag, further in self.flags:
            for name in () if flag in args.flags else (name for name in further if getattr(args, name) is not None):
                raise UsageError(f"--{name.replace('_', '-')} goes with --{flag.name}")
        return args

    def error(self, message: str) -> NoReturn:
        unknown = message.partition("unrecognized arguments: ")[2].split()
        for word in unknown:
            if self.plugins and word.startswith("--"):
                self.plugins.require(word.removeprefix("--"), word)
        raise UsageError(message, self._hint(unknown))

    def _hint(self, unknown: list[str]) -> str:
        usage = self.format_usage()
        if "--all" in unknown and "ID|RANGE" in usage:
            return ALL_WAITING
        if unknown and not unknown[0].startswith("-") and "--scope" in usage:
            return "put quotes round a statement, and round a glob"
        return f"see `{self.prog} -h`"


def core_command(name: str) -> Command[Session]:
    command: Command[Session] = import_module(f"git_knowledge.cli.commands.{name}").COMMAND
    return command


def with_session(command: Command) -> Command[Session]:
    """A plugin's command, made to run as one of the core's does."""
    fields: dict[str, Any] = {**vars(command), "run": partial(run_offered, command)}
    return Command(**fields)


def run_offered(offered: Command | Flag, session: Session, args: argparse.Namespace) -> int | None:
    """Runs a plugin's command or flag, and names the plugin if it crashes."""
    from git_knowledge.session.plugins import blaming

    with blaming(session.plugins, offered):
        return imported(offered.run)(session.project, args) if offered.run else None


def imported(
    run: Callable[[Context, argparse.Namespace], int | None] | str,
) -> Callable[[Context, argparse.Namespace], int | None]:
    """The function itself, or the one that "module:function" names."""
    if not isinstance(run, str):
        return run
    module, _, name = run.partition(":")
    return imported(getattr(import_module(module), name))


def plugin_commands(plugins: Plugins) -> dict[str, Command]:
    """Returns the plugins' commands by name. A plugin cannot replace a command of the core."""
    offered = (command for commands in plugins.call_all("knowledge_commands").values() for command in commands)
    return {command.name: command for command in offered if command.name.split()[0] not in SUMMARIES}


def commands_for(plugins: Plugins, words: list[str]) -> dict[str, Command]:
    """All plugins' commands or, if the words start with a plugin's name and one of its commands, just that one.

    Agents run some of these after every reply, and need not wait for every other plugin's to be imported.
    """
    if words and plugins.get(words[0]):
        with suppress(KnowledgeError):
            for command in plugins.call(words[0], "knowledge_commands") or ():
                if command.name.split() == words[:2]:
                    return {command.name: command}
    return plugin_commands(plugins)


def parser_for(command: Command[Any], plugins: Plugins | None) -> Parser:
    # With abbreviations allowed, every new flag could break somebody's script.
    parser = Parser(
        prog=f"git knowledge {command.name}", description=command.help, allow_abbrev=False, formatter_class=_LAYOUT
    )
    parser.plugins = plugins
    if command.configure:
        command.configure(parser)
    if command.confirms:
        parser.add_argument("-y", "--yes", action="store_true", help="do not ask for confirmation")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def add_plugin_flags(parser: argparse.ArgumentParser, command: str) -> None:
    """Adds what plugins offer for a command, which must be among the `EXTENSIBLE`."""
    assert isinstance(parser, Parser)
    for flag in parser.plugins.flags(command) if parser.plugins else ():
        before = len(parser._actions)
        if flag.configure:
            flag.configure(parser)
        else:
            parser.add_argument(f"--{flag.name}", action="store_true", help=flag.help)
        parser.flags = [*parser.flags, (flag, [action.dest for action in parser._actions[before + 1 :]])]


def overview(plugins: Plugins, commands: Iterable[Command]) -> str:
    """The top-level help."""
    own: dict[str, list[Command]] = {}
    for command in commands:
        own.setdefault(command.name.split()[0], []).append(command)
    added = {name: _purpose(plugins, name, items) for name, items in own.items()}
    lines = ["usage: git knowledge COMMAND [ARGUMENTS]", "", _INTRODUCTION]
    daily = {name: SUMMARIES[name] for name in DAILY}
    rest = {title: {name: group[name] for name in group if name not in daily} for title, group in GROUPS.items()}
    for heading, group in {"Every day": daily, **rest, "From plugins": added}.items():
        lines += ["", heading, *(_row(name, text, 11) for name, text in group.items())] if group else []
    return "\n".join([*lines, "", "`git knowledge COMMAND -h` explains a command."])


def _purpose(plugins: Plugins, name: str, commands: list[Command]) -> str:
    """What a plugin's command, or its family of them, is for. Failing a docstring, their names must do."""
    if " " not in commands[0].name:
        return summary(commands[0])
    about = plugins.about(name)
    return about[0].removesuffix(".") if about else ", ".join(item.name.split()[-1] for item in commands)


def family_overview(plugins: Plugins, plugin: str, commands: Iterable[Command]) -> str:
    """The help of a plugin that has several commands."""
    from textwrap import fill

    rows = [_row(command.name.split()[1], summary(command), 17) for command in commands]
    usage, about = f"usage: git knowledge {plugin} COMMAND [ARGUMENTS]", fill(" ".join(plugins.about(plugin)), 80)
    more = f"`git knowledge {plugin} COMMAND -h` explains a command."
    return "\n\n".join(filter(None, [usage, about, "\n".join(rows), more]))


def _row(name: str, text: str, name_width: int) -> str:
    from textwrap import fill

    lead = f"  {name:<{name_width}}"
    return fill(text, 80, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False) or lead


def summary(command: Command) -> str:
    return command.help.partition(". ")[0].removesuffix(".")
