"""Reads aria's configuration, and works out project tags by it."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from git_knowledge.api import KnowledgeError, Project, front_matter_end, yaml_text

NO_PROJECT, ALL_PROJECTS = "no-project", "cross"
#: Items with these tags belong to every repository.
SHARED_TAGS = (ALL_PROJECTS, NO_PROJECT)


@dataclass(frozen=True)
class Config:
    """Empty where aria is not used, which gives its defaults."""

    values: dict[str, str] = field(default_factory=dict)

    def number(self, key: str, default: int) -> int:
        value = self.values.get(key, "")
        return int(value) if value.isdecimal() and len(value) < 9 else default

    def items(self, key: str) -> list[str]:
        return [item.strip() for item in self.values.get(key, "").split(",") if item.strip()]

    def pairs(self, key: str) -> list[tuple[str, str]]:
        split = (item.partition(":") for item in self.items(key))
        return [(tag, value) for tag, _, value in split if tag and value]

    def tag_for(self, folder: str, remote: str | None) -> str:
        """By the longest configured path that is whole segments of the folder, and else by the remote."""
        if self.values.get("projects_enabled", "").lower() != "true":
            return NO_PROJECT
        inside = f"/{folder}/".replace("\\", "/")
        paths = [(tag, os.path.expanduser(path).strip("/")) for tag, path in self.pairs("projects_list")]
        if matches := [(tag, path) for tag, path in paths if path and f"/{path}/" in inside]:
            return max(matches, key=lambda match: len(match[1]))[0]
        return next((tag for tag, part in self.pairs("projects_remotes") if part in (remote or "")), NO_PROJECT)


def claude_home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def config_path() -> Path:
    return Path(os.environ.get("KT_CONFIG") or os.path.expanduser("~/.claude/aria-knowledge.local.md")).absolute()


def read_config(project: Project) -> Config | None:
    """None if there is no such file. It looks like YAML, but aria reads it line by line."""
    path = config_path()
    project.allow_folder(path)
    text = project.files().read(str(path))
    if text is None:
        return None
    values = front_matter(text)
    folder = values.get("knowledge_folder", "")
    if not os.path.isabs(folder) or ".." in Path(folder).parts or "\0" in folder:
        cause = f"knowledge_folder is {folder}" if folder else "there is no knowledge_folder between two --- lines"
        raise KnowledgeError(f"{path}: {cause}", "give knowledge_folder as an absolute path, without ~ or ..")
    return Config(values)


def front_matter(text: str) -> dict[str, str]:
    """The flat `key: value` lines between the first two `---` lines. The first of a key wins."""
    # A formatter moves a long value to indented lines below its key.
    lines = re.sub(r"\n[ \t]+(?=[^\s#])", " ", "\n".join(text.split("\n")[: front_matter_end(text)])).split("\n")
    pairs = (line.partition(":") for line in reversed(lines))
    return {key.lower(): yaml_text(value) for key, colon, value in pairs if colon}
