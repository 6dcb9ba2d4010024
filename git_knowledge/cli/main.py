"""Finds the command, runs it, and turns whatever goes wrong into one line and an exit status."""

from __future__ import annotations

import os
import sqlite3
import sys
from collections.abc import Sequence

from git_knowledge.cli.commands import HIDDEN, SUMMARIES
from git_knowledge.cli.parsers import Runnable, commands_for, core_command, family_overview, overview, plugin_command
from git_knowledge.cli.terminal import Terminal
from git_knowledge.errors import KnowledgeError, UsageError, did_you_mean
from git_knowledge.session import Session
from git_knowledge.store.index import delete_index
from git_knowledge.store.store import INDEX_FILE
from git_knowledge.sync.remotes import never_fetched

# The statuses with which a shell reports SIGINT and SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    terminal = Terminal()
    try:
        try:
            return _dispatch(list(sys.argv[1:] if argv is None else argv), terminal)
        finally:
            terminal.close()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except KeyboardInterrupt:
        return _INTERRUPTED
    except KnowledgeError as error:
        terminal.fail(error)
        return 2 if isinstance(error, UsageError) else 1
    except Exception as error:
        if os.environ.get("GIT_KNOWLEDGE_TRACEBACK"):
            raise
        terminal.fail(_unexpected(error))
        return 1


def _unexpected(error: Exception) -> KnowledgeError:
    if isinstance(error, OSError) and error.strerror:
        return KnowledgeError(f"{error.filename}: {error.strerror}" if error.filename else error.strerror)
    if isinstance(error, UnicodeEncodeError):
        return KnowledgeError(
            f"{error.object[error.start]!a} cannot be written in {error.encoding}", "use a UTF-8 locale"
        )
    if isinstance(error, sqlite3.OperationalError):
        return KnowledgeError(f"cannot update the index: {error}")
    hint = "this is a bug; GIT_KNOWLEDGE_TRACEBACK=1 shows where"
    return KnowledgeError(f"unexpected {type(error).__name__}: {error}", hint)


def _dispatch(words: list[str], terminal: Terminal) -> int:
    if words[:1] in (["--version"], ["version"]):
        from importlib.metadata import version

        terminal.out(f"git-knowledge {version('git-knowledge')}")
        return 0
    if words[:1] == ["help"]:
        words = [*words[1:], "-h"]
    if words and (words[0] in SUMMARIES or words[0] in HIDDEN):
        return _run(core_command(words[0]), words[1:], terminal)
    return _dispatch_to_plugin(words, terminal)


def _dispatch_to_plugin(words: list[str], terminal: Terminal) -> int:
    from git_knowledge.plugin_host import Plugins

    try:
        session = Session(".", terminal)
    except KnowledgeError:
        # Help and usage errors need no repository.
        session = None
    plugins = session.plugins if session else Plugins(terminal)
    commands = commands_for(plugins, words)
    if not words or words[0] in ("-h", "--help"):
        terminal.out(overview(commands.values()))
        return 0 if words else 2
    for length in (2, 1):
        if command := commands.get(" ".join(words[:length])):
            return _run(plugin_command(command), words[len(command.name.split()) :], terminal, session)
    family = {name: command for name, command in commands.items() if name.startswith(f"{words[0]} ")}
    if family and words[1:] in ([], ["-h"], ["--help"]):
        terminal.out(family_overview(words[0], family.values()))
        return 0 if words[1:] else 2
    name = " ".join(words[: 2 if family else 1])
    hint = did_you_mean(name, family or [*SUMMARIES, *commands]) or "see `git knowledge -h`"
    raise UsageError(f"{name} is not a command", hint)


def _run(command: Runnable, words: list[str], terminal: Terminal, session: Session | None = None) -> int:
    try:
        # Before Python 3.12, intermixed parsing forgets a "--".
        args = command.parser.parse_args(words) if "--" in words else command.parser.parse_intermixed_args(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    with session or Session(".", terminal) as session:
        session.command = command.parser.prog.removeprefix("git knowledge ")
        session.dry_run = getattr(args, "dry_run", False)
        terminal.configure(session.repo, json=args.json, yes=getattr(args, "yes", False), paged=command.paged)
        if command.reads and never_fetched(session):
            terminal.note("This clone has never fetched the team's knowledge: git knowledge pull (or init)")
        try:
            return command.run(session, args) or 0
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error):
                raise
            # Damage deep in the index shows only when that page is read. It is a cache, so start it again.
            session.reset()
            delete_index(os.path.join(session.repo.common_dir, "knowledge", INDEX_FILE))
            return command.run(session, args) or 0
