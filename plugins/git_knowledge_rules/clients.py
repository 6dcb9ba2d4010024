"""Where each agent looks for rules, and which agents a repository serves."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from git_knowledge.api import Files, KnowledgeError, Project, Setting, yaml_string

AGENTS_FILE = "AGENTS.md"
BEGIN, END = "<!-- git-knowledge rules: begin -->", "<!-- git-knowledge rules: end -->"
_NONE: tuple[str, ...] = ()
AGENTS = Setting(
    "rules.agents",
    _NONE,
    "Agents to write rules for though they have no folder yet: claude, cursor, copilot, codex",
    choices=("claude", "cursor", "copilot", "codex"),
)


class Client(NamedTuple):
    name: str
    #: The folder from which it loads rules, or AGENTS.md.
    home: str
    #: Paths that show that somebody uses it here.
    signs: tuple[str, ...]
    suffix: str = ""
    #: The front matter that loads a file for some globs or, with none, always.
    front: Callable[[Sequence[str]], list[str]] = lambda globs: []

    @property
    def folder(self) -> str:
        return f"{self.home}/git-knowledge/"

    def path(self, area: str) -> str:
        return f"{self.folder}{area}{self.suffix}" if self.suffix else self.home


def _claude(globs: Sequence[str]) -> list[str]:
    return ["paths:", *(f"  - {yaml_string(glob)}" for glob in globs)] if globs else []


def _cursor(globs: Sequence[str]) -> list[str]:
    # Cursor would take quotes for a part of the glob.
    return [f"globs: {','.join(globs)}", "alwaysApply: false"] if globs else ["alwaysApply: true"]


def _copilot(globs: Sequence[str]) -> list[str]:
    return [f"applyTo: {yaml_string(','.join(globs) or '**')}"]


CODEX = Client("codex", AGENTS_FILE, (AGENTS_FILE, ".codex"))
CLIENTS = (
    Client("claude", ".claude/rules", ("CLAUDE.md", ".claude/CLAUDE.md", ".claude/settings.json"), ".md", _claude),
    Client("cursor", ".cursor/rules", (".cursor", ".cursorrules"), ".mdc", _cursor),
    Client("copilot", ".github/instructions", (".github/copilot-instructions.md",), ".instructions.md", _copilot),
    CODEX,
)
OWN_PATHS = tuple(client.folder for client in CLIENTS if client is not CODEX)


def is_present(client: Client, files: Files) -> bool:
    """Whether its folder is there or, in AGENTS.md, our block."""
    with suppress(KnowledgeError):
        return BEGIN in (files.read(client.home) or "") if client is CODEX else files.exists(client.home)
    return False


def served(project: Project, files: Files) -> list[Client]:
    return [client for client in CLIENTS if client.name in project.setting(AGENTS) or is_present(client, files)]


def seen(files: Files) -> list[Client]:
    return [client for client in CLIENTS if any(map(files.exists, client.signs))]
