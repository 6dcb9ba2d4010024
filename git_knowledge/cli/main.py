"""Finds the command, runs it, and turns whatever goes wrong into one line and an exit status."""

from __future__ import annotations

import os
import sqlite3
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from git_knowledge.cli.command_table import EXTENSIBLE, HIDDEN, NEVER_FETCHED, NO_CATCHING_UP, READERS, SUMMARIES
from git_knowledge.cli.parsers import (
    commands_for,
    core_command,
    family_overview,
    imported,
    overview,
    parser_for,
    with_session,
)
from git_knowledge.cli.terminal import Terminal
from git_knowledge.errors import KnowledgeError, UsageError, did_you_mean
from git_knowledge.git.repository import Repository
from git_knowledge.model.command import Command
from git_knowledge.opening import FACTORIES
from git_knowledge.session.remotes import never_fetched
from git_knowledge.session.session import Session
from git_knowledge.sharing.sync.catch_up import catch_up
from git_knowledge.store.index import delete_index
from git_knowledge.store.paths import INDEX_FILE, clone_path

if TYPE_CHECKING:
    from git_knowledge.session.plugins import Plugins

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
    if isinstance(error, sqlite3.OperationalError) and "no such module" in str(error):
        return KnowledgeError(
            f"the index needs SQLite's FTS5, which {sys.executable} was built without",
            "install git-knowledge with another Python, such as one from python.org or `uv python install`",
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
        command = core_command(words[0])
        return _run(command, words[1:], terminal, _load_plugins(terminal) if command.name in EXTENSIBLE else None)
    return _dispatch_to_plugin(words, terminal)


def _load_plugins(terminal: Terminal) -> tuple[Repository | None, Plugins]:
    from git_knowledge.session.plugins import Plugins
    from git_knowledge.session.settings import DISABLED_PLUGINS, Settings

    try:
        repo = Repository()
    except KnowledgeError:
        # Help and usage errors need no repository.
        return None, Plugins(terminal)
    return repo, Plugins(terminal, Settings(repo).get(DISABLED_PLUGINS))


def _dispatch_to_plugin(words: list[str], terminal: Terminal) -> int:
    repo, plugins = _load_plugins(terminal)
    commands = commands_for(plugins, words)
    if not words or words[0] in ("-h", "--help"):
        terminal.out(overview(plugins, commands.values()))
        return 0 if words else 2
    for length in (2, 1):
        if command := commands.get(" ".join(words[:length])):
            return _run(with_session(command), words[len(command.name.split()) :], terminal, (repo, plugins))
    family = {name: command for name, command in commands.items() if name.startswith(f"{words[0]} ")}
    if family and words[1:] in ([], ["-h"], ["--help"]):
        terminal.out(family_overview(plugins, words[0], family.values()))
        return 0 if words[1:] else 2
    name = " ".join(words[: 2 if family else 1])
    hint = did_you_mean(name, family or [*SUMMARIES, *commands]) or "see `git knowledge -h`"
    raise UsageError(f"{name} is not a command", hint)


def _run(
    command: Command[Session], words: list[str], terminal: Terminal, loaded: tuple[Repository | None, Plugins] | None
) -> int:
    repo, plugins = loaded or (None, None)
    try:
        args = parser_for(command, plugins).read(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    repo, dry_run = repo or Repository(), getattr(args, "dry_run", False)
    terminal.configure(repo, json=args.json, yes=getattr(args, "yes", False), paged=command.paged)
    with Session(repo, terminal, FACTORIES, command=command.name, dry_run=dry_run, plugins=plugins) as session:
        if command.name in READERS and never_fetched(session):
            terminal.note(NEVER_FETCHED)
        try:
            return _carry_out(command, session, args)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error):
                raise
            # Damage deep in the index shows only when that page is read. It is a cache, so start it again.
            session.reset()
            delete_index(clone_path(repo, INDEX_FILE))
            return _carry_out(command, session, args)


def _carry_out(command: Command[Session], session: Session, args: Namespace) -> int:
    if command.name not in NO_CATCHING_UP:
        catch_up(session)
    return imported(command.run)(session, args) or 0
