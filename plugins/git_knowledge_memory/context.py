"""Drafts knowject/context.yaml from a repository's manifests."""

from __future__ import annotations

import json
import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any

from git_knowledge.api import KnowledgeError, Project, is_off_limits, one_line, redact, sentences
from git_knowledge_memory.nodes import Value
from git_knowledge_memory.rendering import block
from git_knowledge_memory.schema import VERSION

UNKNOWN = "unknown"
_MOST_MANIFESTS = 100
_NOT_THE_PRODUCT = re.compile("example|fixture|test|bench|playground|docs?/")
# Lock files come first, because a manifest alone leaves the manager open.
_MANAGERS = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "uv.lock": "uv",
    "poetry.lock": "poetry",
    "pdm.lock": "pdm",
    "Pipfile": "pipenv",
    "Cargo.toml": "cargo",
    "go.mod": "go",
    "pyproject.toml": "pip",
    "requirements.txt": "pip",
    "setup.py": "pip",
    "Gemfile": "bundler",
    "mix.exs": "mix",
    "composer.json": "composer",
    "pom.xml": "maven",
    "build.gradle": "gradle",
    "build.gradle.kts": "gradle",
    "package.json": "npm",
}
_LANGUAGES = {
    ".py": "python",
    ".ts": "typescript",
    ".tsx": "typescript",
    ".js": "javascript",
    ".jsx": "javascript",
    ".go": "go",
    ".rs": "rust",
    ".rb": "ruby",
    ".java": "java",
    ".kt": "kotlin",
    ".php": "php",
    ".cs": "csharp",
    ".c": "c",
    ".cc": "c++",
    ".cpp": "c++",
    ".ex": "elixir",
    ".swift": "swift",
    ".zig": "zig",
    ".scala": "scala",
}
# What to look for among the dependencies, the more specific first.
_SERVERS = (
    "nestjs express fastify koa hono django fastapi flask rails sinatra gin-gonic axum actix-web spring-boot laravel"
)
_FRONTEND = {
    "framework": "next nuxt angular svelte vue react solid-js preact",
    "bundler": "vite webpack parcel rspack esbuild rollup",
    "ui": "antd mui chakra-ui mantine radix-ui element-plus vuetify bootstrap",
    "styling": "tailwindcss styled-components emotion sass less",
}


def draft_context(project: Project) -> str:
    """What cannot be told is written as "unknown" or "none", which is valid and easy to spot."""
    tracked = [entry.path for entry in project.tree("HEAD")] if project.resolve("HEAD") else []
    paths = [path for path in tracked if not is_off_limits(path) and not _NOT_THE_PRODUCT.search(path)]
    texts = _manifests(project, paths)
    packages = {path: _load(project, path, text) for path, text in texts.items() if path.endswith("package.json")}
    python, rust = (_load(project, name, texts.get(name, "")) for name in ("pyproject.toml", "Cargo.toml"))
    package = packages.get("package.json", {})
    about = [_table(python, "project"), _table(python, "tool", "poetry"), _table(rust, "package"), package]
    readme = _read(project, "README.md")
    name = _first(about, "name") or (project.root.name if project.root else "project")

    stack = _stack(paths, texts, list(packages.values()))
    manager = _first([package], "packageManager").partition("+")[0]
    manager = manager or next((tool for file, tool in _MANAGERS.items() if file in texts), UNKNOWN)
    is_monorepo = "workspaces" in package or "pnpm-workspace.yaml" in paths
    kind = f"{next(iter(stack))}-only" if len(stack) == 1 else "monorepo" if is_monorepo else "full-stack"
    summary: Value = {
        "name": name,
        "description": _first(about, "description") or _opening(readme) or UNKNOWN,
        "type": kind,
        "locale": "zh" if len(re.findall("[\u4e00-\u9fff]", readme)) > len(readme) / 10 else "en",
    }
    return (
        block({"knowject_version": VERSION, "project": summary, "stack": {"package_manager": manager, **stack}}) + "\n"
    )


def _stack(paths: Sequence[str], texts: dict[str, str], packages: Sequence[dict[str, Any]]) -> dict[str, Value]:
    used = " ".join(name for package in packages for name in _table(package, "dependencies"))
    tools = " ".join(name for package in packages for name in _table(package, "devDependencies"))
    others = " ".join(text for path, text in texts.items() if not path.endswith("package.json"))
    languages = Counter(filter(None, (_LANGUAGES.get(PurePosixPath(path).suffix) for path in paths)))
    ranked = [language for language, _ in languages.most_common()] or [UNKNOWN]
    server, on_node = _find(_SERVERS, f"{used} {others.lower()}"), _find(_SERVERS, used) != "none"
    script = "typescript" if "typescript" in languages else "javascript"
    frontend: dict[str, Value] = {key: _find(names, f"{used} {tools}") for key, names in _FRONTEND.items()}
    stack: dict[str, Value] = {}
    # A library may be tested against a framework without being built on it.
    if _find(_FRONTEND["framework"], used) != "none" or any(path.endswith((".svelte", ".vue")) for path in paths):
        stack["frontend"] = {**frontend, "language": script}
        ranked = [language for language in ranked if not language.endswith("script")] or ranked
    if server != "none" or not stack or ranked[0] not in ("typescript", "javascript", UNKNOWN):
        stack["backend"] = {"framework": server, "language": script if on_node else ranked[0]}
    return stack


def _find(names: str, dependencies: str) -> str:
    return next((name for name in names.split() if re.search(rf"(?<![\w-]){name}(?![\w])", dependencies)), "none")


def _manifests(project: Project, paths: Sequence[str]) -> dict[str, str]:
    """Those at the top, committed or not, and those a little below it. Lock files are noted but not read."""
    files = project.files()
    nested = [path for path in paths if 0 < path.count("/") < 3 and PurePosixPath(path).name in _MANAGERS]
    found = [*filter(files.exists, _MANAGERS), *nested[:_MOST_MANIFESTS]]
    return {path: "" if "lock" in PurePosixPath(path).name else _read(project, path) for path in found}


def _read(project: Project, path: str) -> str:
    with suppress(KnowledgeError):
        return project.files().read(path) or ""
    return ""


def _load(project: Project, path: str, text: str) -> dict[str, Any]:
    try:
        return _table(json.loads(text) if path.endswith(".json") else tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        project.console.warn(f"the draft does without {path}, which cannot be read: {cause}")
        return {}


def _table(value: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _first(tables: Sequence[dict[str, Any]], key: str) -> str:
    texts = (one_line(table[key]) for table in tables if isinstance(table.get(key), str))
    return redact(next(filter(None, texts), ""))


def _opening(readme: str) -> str:
    """The first sentence of the first paragraph that is prose."""
    prose = (part for part in readme.split("\n\n") if part[:1].isalpha() and "\n=" not in part and "](" not in part)
    return redact(one_line(next(iter(sentences(next(prose, ""))), "")))
