"""Settings: the team's in `.knowledge.toml`, overridden by the user's own under `knowledge.` in git config."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.repository import Repository

TEAM_FILE = ".knowledge.toml"
Value = TypeVar("Value", bool, int, float, str, tuple[str, ...])

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_EXPECTED = {bool: "true or false", int: "a whole number", float: "a number", str: "text", tuple: "a list of names"}


@dataclass(frozen=True)
class Setting(Generic[Value]):
    """A setting, whose type is that of its default. A plugin's keys start with its name, as in "llm.model"."""

    key: str
    default: Value
    help: str
    #: Set this for whatever names a command, an address, a credential or a path outside the repository. It is then
    #: never read from the team's file, so that cloning a repository cannot run or send anything.
    personal: bool = field(default=False, kw_only=True)
    #: Set this if leaving it unset means something else than setting it to its default.
    unset_differs: bool = field(default=False, kw_only=True)
    #: For a list, the only items that it may have.
    choices: tuple[str, ...] = field(default=(), kw_only=True)


def parse_setting(setting: Setting[Value], raw: object, where: str) -> Value:
    """The value of some text from git config or the command line, or of something from TOML."""
    kind = type(setting.default)
    value: Any = raw
    if isinstance(raw, str) and kind is tuple:
        value = tuple(filter(None, map(str.strip, raw.split(","))))
    elif isinstance(raw, list) and all(isinstance(item, str) for item in raw):
        value = tuple(raw)
    elif isinstance(raw, str) and kind is bool:
        value = _TRUTH.get(raw.lower())
    elif kind in (int, float) and type(raw) in (str, int):
        try:
            value = int(str(raw)) if kind is int else float(str(raw))
        except ValueError:
            value = None
    if type(value) is not kind:
        raise KnowledgeError(
            f"{where}: {setting.key} must be {_EXPECTED[kind]}, not {raw!r}",
            "`git knowledge config` lists the settings",
        )
    if setting.choices and isinstance(value, tuple) and (unknown := sorted(set(value) - set(setting.choices))):
        raise KnowledgeError(
            f"{where}: {setting.key} cannot be {unknown[0]}", f"choose from {', '.join(setting.choices)}"
        )
    parsed: Value = value
    return parsed


NAMES: tuple[str, ...] = ()
OUTPUTS = Setting(
    "outputs", NAMES, "Plugins that approval writes with, or none; by default dex, and any whose files exist"
)
DEFAULT_BRANCH = Setting("default-branch", "", "The branch that others merge into; by default the remote's")
DISABLED_PLUGINS = Setting("disabled-plugins", NAMES, "Plugins not to load")
WRITABLE_FOLDERS = Setting(
    "writable-folders", NAMES, "Folders outside the repository that edits may reach", personal=True
)
REMOTE = Setting("remote", "", "The remote that is trusted and published to; `init` sets it", personal=True)
AS_BRANCHES = Setting("sync.as-branches", False, "Keep knowledge in branches on the remote, for hosts that need it")
MERGED_ONLY = Setting(
    "agents.merged-only",
    False,
    "True: agents get only what the default branch's files hold. False: any approval. Unset: approvals made in this "
    "clone, and what HEAD's files hold",
    unset_differs=True,
)
CYCLE_LIMIT = Setting("merged.limit", 3, "Captures that the hooks stage for each branch, besides explicit marks")
CYCLES_PER_HOOK = Setting("merged.most-cycles", 30, "Merged branches that one run of a hook extracts from")
HOOK_SECONDS = Setting("hooks.seconds", 30, "How long a hook may work before it gives up", personal=True)
STAGE_ON_PUSH = Setting("hooks.stage-on-push", True, "Whether a push stages from its branch", personal=True)
HOOK_SWITCHES = {
    name: Setting(f"hooks.{name}", True, f"Whether our {name} hook does anything", personal=True)
    for name in ("post-commit", "post-merge", "post-rewrite", "pre-push")
}
CORE_SETTINGS: tuple[Setting[Any], ...] = (
    *(OUTPUTS, DEFAULT_BRANCH, DISABLED_PLUGINS, WRITABLE_FOLDERS, REMOTE, AS_BRANCHES, CYCLE_LIMIT, CYCLES_PER_HOOK),
    *(MERGED_ONLY, HOOK_SECONDS, STAGE_ON_PUSH),
    *HOOK_SWITCHES.values(),
)

_LARGEST_TEAM_FILE, _LONGEST_LINE = 100_000, 2_000


class Settings:
    def __init__(self, repo: Repository) -> None:
        self._repo = repo

    def get(self, setting: Setting[Value]) -> Value:
        return self.lookup(setting)[0]

    def lookup(self, setting: Setting[Value]) -> tuple[Value, str]:
        """A setting's value, and where it comes from."""
        if own := self._repo.config.get(f"knowledge.{setting.key}"):
            raw = own if isinstance(setting.default, tuple) and len(own) > 1 else own[-1]
            return parse_setting(setting, raw, "git config"), "git config"
        if not setting.personal and setting.key in self.team:
            return parse_setting(setting, self.team[setting.key], TEAM_FILE), TEAM_FILE
        return setting.default, "default"

    def ignored(self, known: Mapping[str, Setting[Any]]) -> list[str]:
        """What the team's file sets in vain, each with the reason."""
        why = {
            key: "is only read from your own git config" if key in known else "is not a setting" for key in self.team
        }
        return [f"{TEAM_FILE}: {key} {why[key]}" for key in self.team if key not in known or known[key].personal]

    @cached_property
    def team(self) -> dict[str, object]:
        """The team's file, by dotted key."""
        content = self._team_file()
        if content is None:
            return {}
        import tomllib

        from git_knowledge.text.encoding import TextFile

        text = TextFile(content).text
        if len(content) > _LARGEST_TEAM_FILE or max(map(len, text.split("\n"))) > _LONGEST_LINE:
            limits = f"{_LARGEST_TEAM_FILE // 1000} kB, or has a line of over {_LONGEST_LINE:,} characters"
            raise KnowledgeError(f"{TEAM_FILE} is larger than {limits}", "shorten it")
        try:
            return _flatten(tomllib.loads(text))
        except RecursionError:
            raise KnowledgeError(f"{TEAM_FILE} is nested too deeply", "no setting needs more than two levels") from None
        except tomllib.TOMLDecodeError as error:
            raise KnowledgeError(f"{TEAM_FILE} is not valid TOML: {error}", "correct that line") from None

    def _team_file(self) -> bytes | None:
        if self._repo.root is None:
            return self._repo.blob(f"HEAD:{TEAM_FILE}")
        try:
            with open(os.path.join(self._repo.root, TEAM_FILE), "rb") as file:
                return file.read(_LARGEST_TEAM_FILE + 1)
        except FileNotFoundError:
            return None


def _flatten(table: dict[str, Any], prefix: str = "") -> dict[str, object]:
    values: dict[str, object] = {}
    for name, value in table.items():
        values.update(_flatten(value, f"{prefix}{name}.") if isinstance(value, dict) else {prefix + name: value})
    return values


def with_team_setting(text: str, key: str, value: object) -> str:
    """The team's file with one setting changed, or removed for None. Comments and order survive."""
    import tomlkit

    try:
        document = tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise KnowledgeError(f"{TEAM_FILE} is not valid TOML: {error}", "correct that line") from None
    *sections, name = key.split(".")
    table: Any = document
    for section in sections:
        if section not in table and value is None:
            return text
        table = table.setdefault(section, tomlkit.table())
        if not isinstance(table, dict):
            raise KnowledgeError(f"{TEAM_FILE}: {section} must be a table", "correct that line")
    if value is None:
        table.pop(name, None)
    else:
        table[name] = list(value) if isinstance(value, tuple) else value
    return tomlkit.dumps(document)
