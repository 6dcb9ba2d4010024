"""Loads plugins and calls them one at a time, so that a failure is named and takes nothing else down."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import entry_points
from typing import TYPE_CHECKING, Any

import pluggy

from git_knowledge import hookspecs
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.command import Command
from git_knowledge.model.console import Console
from git_knowledge.session.settings import Setting

if TYPE_CHECKING:
    from git_knowledge.model.contracts import Flag

_ONE_ANSWER = ("knowledge_editor", "knowledge_output")


class PluginCrash(KnowledgeError):
    """Raised when a plugin fails with anything but a deliberate refusal."""

    def __init__(self, name: str, error: BaseException) -> None:
        super().__init__(
            f"the {name} plugin failed: {type(error).__name__}: {error}",
            f"switch it off with `git knowledge config --local disabled-plugins {name}`",
        )


class Plugins:
    """Each plugin is imported when it is first called, and all are when a question concerns them all."""

    def __init__(self, console: Console, disabled: tuple[str, ...] = ()) -> None:
        self._console = console
        self._manager = pluggy.PluginManager("git_knowledge")
        self._manager.add_hookspecs(hookspecs)
        self.installed = {point.name: point for point in sorted(entry_points(group="git_knowledge"))}
        self._waiting = self.installed.keys() - disabled
        self._broken: dict[str, PluginCrash] = {}

    @property
    def broken(self) -> dict[str, PluginCrash]:
        """Why each plugin that could not be loaded was not."""
        self._load_all()
        return self._broken

    def _load_all(self) -> None:
        for name in sorted(self._waiting):
            self._load(name)

    def _load(self, name: str) -> None:
        if name not in self._waiting:
            return
        self._waiting.remove(name)
        try:
            self._manager.register(self.installed[name].load(), name)
            self._manager.check_pending()
        except (Exception, SystemExit) as error:
            if self._manager.has_plugin(name):
                self._manager.unregister(name=name)
            self._broken[name] = _crash(name, error)
            self._console.warn(str(self._broken[name]))

    def get(self, name: str) -> Any:
        """The plugin's module, or None if it is not in use."""
        self._load(name)
        return self._manager.get_plugin(name)

    def about(self, name: str) -> list[str]:
        """The paragraphs of a plugin's docstring, which say what it is for. The first is its summary."""
        text = (module.__doc__ or "") if (module := self.get(name)) else ""
        return [" ".join(part.split()) for part in text.split("\n\n") if part.strip()]

    def offering(self, hook: str) -> list[str]:
        """The plugins that implement a hook, in order of name."""
        self._load_all()
        return sorted(found.plugin_name for found in getattr(self._manager.hook, hook).get_hookimpls())

    def flags(self, command: str) -> list[Flag]:
        """What the plugins add to one of the core's commands."""
        return [
            flag for flags in self.call_all("knowledge_flags").values() for flag in flags if flag.command == command
        ]

    def require(self, feature: str, typed: str) -> None:
        """Raises if the plugin that provides a kind of source or a flag is not in use.

        A package says what it provides in its entry points, so that this is known without importing it.
        """
        modules = [point.value for point in entry_points(group="git_knowledge.provides", name=feature)]
        names = [name for name, point in self.installed.items() if point.value in modules]
        if names and not any(map(self.get, names)):
            raise KnowledgeError(
                f"{typed} needs the {names[0]} plugin", "`git knowledge plugins` says why it is not in use"
            )

    def call(self, name: str, hook: str, **arguments: object) -> Any:
        """Calls one plugin's hook. What it yields is gathered, so that all its failures happen here."""
        self._load(name)
        others = [plugin for other, plugin in self._manager.list_name_plugin() if other != name]
        try:
            answer = next(iter(self._manager.subset_hook_caller(hook, others)(**arguments)), None)
            return None if answer is None else _checked(hook, answer)
        except (KnowledgeError, BrokenPipeError):
            raise
        except (Exception, SystemExit) as error:
            raise _crash(name, error) from error

    def call_all(self, hook: str, **arguments: object) -> dict[str, Any]:
        """Calls every plugin's hook, and returns the answers by name. One that fails gets a warning instead."""
        answers = {}
        for name in self.offering(hook):
            try:
                answer = self.call(name, hook, **arguments)
            except KnowledgeError as error:
                self._console.warn(describe(name, error))
            else:
                if answer is not None:
                    answers[name] = answer
        return answers


@cache
def _answer_types(hook: str) -> tuple[type, ...]:
    if hook == "knowledge_commands":
        # Making the other classes would be a tenth of the time of a short command.
        return (Command,)
    from git_knowledge.model.contracts import Edit, Editor, Finding, Flag, Holding, Output, Proposal, Skip

    answers: dict[str, tuple[type, ...]] = {
        "knowledge_propose": (Proposal, Skip),
        "knowledge_revise": (Proposal, Skip),
        "knowledge_editor": (Editor,),
        "knowledge_init": (),
        "knowledge_output": (Output,),
        "knowledge_holdings": (Holding, Skip),
        "knowledge_plan": (Edit,),
        "knowledge_flags": (Flag,),
        "knowledge_settings": (Setting,),
        "knowledge_checks": (Finding,),
    }
    return answers[hook]


def _checked(hook: str, answer: Any) -> Any:
    if hook == "knowledge_holdings":
        from git_knowledge.session.documents import Documents

        if isinstance(answer, Documents):
            return answer
    items = [answer] if hook in _ONE_ANSWER else list(answer)
    for item in items:
        if not isinstance(item, _answer_types(hook)):
            expected = " or ".join(kind.__name__ for kind in _answer_types(hook))
            raise TypeError(f"{hook} gave {type(item).__name__}, not {expected}")
    return answer if hook in _ONE_ANSWER else items


def describe(name: str, error: KnowledgeError) -> str:
    """A plugin's failure in one line that names it."""
    return error.with_hint if isinstance(error, PluginCrash) else f"{name}: {error.with_hint}"


@contextmanager
def blaming(plugins: Plugins, offered: Command | Flag) -> Iterator[None]:
    """Names the plugin whose command crashes. What the system or the index refuses is no fault of the plugin's."""
    try:
        yield
    except (KnowledgeError, OSError, UnicodeEncodeError, sqlite3.Error):
        raise
    except Exception as error:
        answers = plugins.call_all("knowledge_commands" if isinstance(offered, Command) else "knowledge_flags").items()
        owners = [name for name, items in answers if offered.name in (item.name for item in items)]
        raise _crash(owners[-1], error) from error


def _crash(name: str, error: BaseException) -> PluginCrash:
    if os.environ.get("GIT_KNOWLEDGE_TRACEBACK"):
        raise error
    return PluginCrash(name, error)
