"""Checks the rules on who may import what and run git, and exits 1 with each place that breaks one."""

from __future__ import annotations

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

CORE = "git_knowledge"
PUBLIC = (f"{CORE}.api", f"{CORE}.hookspecs")
#: The folders of the core that alone may import each module.
CONFINED = {
    "dulwich": ("git",),
    "subprocess": ("git", "cli", "testing.py"),
    f"{CORE}.cli": ("cli", "testing.py", "__main__.py"),
}


def imports(file: Path) -> Iterator[tuple[int, str]]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield from ((node.lineno, f"{node.module}.{alias.name}") for alias in node.names)


def git_calls(file: Path) -> Iterator[int]:
    """The lines that call a method of some object's `git`, which runs the executable."""
    for node in ast.walk(ast.parse(file.read_bytes())):
        match node:
            case ast.Call(func=ast.Attribute(value=ast.Attribute(attr="git") | ast.Name(id="git"))):
                yield node.lineno


def is_within(name: str, package: str) -> bool:
    return name == package or name.startswith(f"{package}.")


def core_problem(place: str, name: str) -> str | None:
    if name.startswith(f"{CORE}_"):
        return "the core imports no plugin"
    for module, folders in CONFINED.items():
        if is_within(name, module) and place not in folders:
            return f"only {' and '.join(folders)} may import {module}"
    return None


def plugin_problem(plugin: str, name: str) -> str | None:
    if is_within(name, CORE) and not any(is_within(name, module) for module in PUBLIC):
        return "a plugin imports only the public API"
    if name.startswith(f"{CORE}_") and not is_within(name, plugin):
        return "plugins do not import each other"
    return "only the core imports dulwich" if is_within(name, "dulwich") else None


def main(top: Path) -> int:
    problems = [
        f"{file.relative_to(top)}:{line}: {name}: {problem}"
        for folder, rule in ((CORE, core_problem), ("plugins", plugin_problem))
        for file in sorted((top / folder).rglob("*.py"))
        for line, name in imports(file)
        if (problem := rule(file.relative_to(top / folder).parts[0], name))
    ]
    problems += [
        f"{file.relative_to(top)}:{line}: only the git package may run git"
        for file in sorted((top / CORE).rglob("*.py"))
        if file.relative_to(top / CORE).parts[0] not in ("git", "testing.py")
        for line in git_calls(file)
    ]
    print("\n".join(problems) or "The import rules hold.")
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent))
