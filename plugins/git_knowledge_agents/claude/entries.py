"""What we add to Claude Code's JSON files, and how each entry is recognised among the user's own."""

from __future__ import annotations

from typing import Any, NamedTuple

from git_knowledge_agents.json_text import JsonText, Route

SCRIPT = ".claude/hooks/git-knowledge.sh"
SERVERS = ".mcp.json"
# `sh` exits 2 if the script is missing, and to Claude Code that means "block the action".
_COMMAND = f'sh "$CLAUDE_PROJECT_DIR/{SCRIPT}" 2>/dev/null || true'
# Besides `approve`, these record an approval, or answer for the user when a command asks for one.
_ASK_BEFORE = (
    *("approve", "* --yes", "* -y", "apply* --adopt", "config"),
    *("dex import", "memory import", "intake audit* --accept", "nudge respond"),
    # These take knowledge from the whole team, or give it what was private.
    *("reject", "supersede", "forget", "share"),
)


class Server(NamedTuple):
    """An entry of this name that says something else is the user's, and is left alone."""

    name: str
    value: dict[str, Any]
    route: Route = ("mcpServers",)

    def add_to(self, file: JsonText) -> None:
        if file.get((*self.route, self.name)) is None:
            file.add(self.route, self.name, self.value)

    def find(self, file: JsonText) -> Route | None:
        route = (*self.route, self.name)
        return route if file.get(route) == self.value else None


class Rule(NamedTuple):
    value: str
    route: Route = ("permissions", "ask")

    def add_to(self, file: JsonText) -> None:
        if not self.find(file):
            file.add(self.route, None, self.value)

    def find(self, file: JsonText) -> Route | None:
        rules = _listed(file.get(self.route))
        return (*self.route, rules.index(self.value)) if self.value in rules else None


class Hook(NamedTuple):
    """Known by its script, so that the user may change its timeout or put hooks of their own beside it."""

    event: str
    seconds: int
    matcher: str = ""

    @property
    def route(self) -> Route:
        return "hooks", self.event

    def add_to(self, file: JsonText) -> None:
        if not self.find(file):
            group = {"hooks": [{"type": "command", "command": _COMMAND, "timeout": self.seconds}]}
            file.add(self.route, None, {"matcher": self.matcher, **group} if self.matcher else group)

    def find(self, file: JsonText) -> Route | None:
        for number, group in enumerate(_listed(file.get(self.route))):
            handlers = _listed(group.get("hooks") if isinstance(group, dict) else None)
            for position, handler in enumerate(handlers):
                if isinstance(handler, dict) and SCRIPT in str(handler.get("command")):
                    return (*self.route, number) if len(handlers) == 1 else (*self.route, number, "hooks", position)
        return None


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


ENTRIES: dict[str, tuple[Server | Rule | Hook, ...]] = {
    SERVERS: (Server("git-knowledge", {"type": "stdio", "command": "git", "args": ["knowledge", "mcp"]}),),
    ".claude/settings.json": (
        # The wildcards take in `git -C FOLDER knowledge`, `git-knowledge` and `python -m git_knowledge`.
        *(Rule(f"Bash(*git*knowledge {words}*)") for words in _ASK_BEFORE),
        Hook("SessionStart", 10),
        Hook("PreToolUse", 10, "Edit|MultiEdit|Write|NotebookEdit"),
        Hook("PreCompact", 30),
        Hook("Stop", 30),
        Hook("SubagentStop", 30),
    ),
}
