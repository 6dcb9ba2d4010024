"""Recognises commits that a program made."""

from __future__ import annotations

import re

from git_knowledge.api import Commit, lazy_pattern

_HOUSEKEEPER = lazy_pattern(
    r"dependabot|renovate|pre-commit-ci|weblate|transifex|crowdin|greenkeeper|snyk|github-actions|semantic-release"
)
_BOT = lazy_pattern(r"\bbot\b")
_CODING_AGENT = lazy_pattern(r"copilot|claude|codex|devin|cursor|jules|gemini|openhands|aider")
_CO_AUTHOR = lazy_pattern(r"^co-authored-by: ([^<\n]*)", re.MULTILINE)


def is_by_bot(commit: Commit) -> bool:
    """Whether a bot wrote a commit. Coding agents and bots with a human co-author write as people do, so are not."""
    author = f"{commit.author} {commit.email.partition('@')[0]}".lower()
    if _HOUSEKEEPER.search(author):
        return True
    if not _BOT.search(author) or _CODING_AGENT.search(author):
        return False
    return all(_BOT.search(name) for name in _CO_AUTHOR.findall(commit.message.lower()))
