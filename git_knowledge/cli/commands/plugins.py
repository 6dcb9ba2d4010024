"""List the installed plugins, and what each of them does."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from git_knowledge.display.wrapping import paragraph
from git_knowledge.model.command import Command
from git_knowledge.session.session import Session

_ROLES = {
    "knowledge_propose": "proposes",
    "knowledge_revise": "revises",
    "knowledge_plan": "writes",
    "knowledge_commands": "commands",
    "knowledge_checks": "checks",
}


def run(session: Session, args: Namespace) -> None:
    described = [_described(session, name) for name in session.plugins.installed]
    session.console.data({"plugins": described})
    for item in described:
        notes = (
            [*item["roles"], *["default output"] * item["default_output"]]
            if item["state"] == "loaded"
            else [item["state"]]
        )
        session.console.out(("bold", item["name"]), ("dim", f" ({', '.join(notes)})"))
        if text := item["error"] or item["summary"]:
            paragraph(session.console, text, indent=4)


def _described(session: Session, name: str) -> dict[str, Any]:
    plugins = session.plugins
    module, package = plugins.get(name), plugins.installed[name].dist
    return {
        "name": name,
        "package": package.name if package else None,
        "version": package.version if package else None,
        "state": "loaded" if module else "broken" if name in plugins.broken else "disabled",
        "error": str(plugins.broken.get(name, "")),
        "summary": next(iter(plugins.about(name)), ""),
        "roles": [role for hook, role in _ROLES.items() if name in plugins.offering(hook)],
        "default_output": name in session.outputs.defaults(),
    }


COMMAND = Command(name="plugins", help=__doc__, run=run)
