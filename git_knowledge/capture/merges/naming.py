"""Reads which branch or pull request a commit merged, from what git and the forges write in its message."""

from __future__ import annotations

from typing import NamedTuple

from git_knowledge.git.graph import Node
from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.plain import one_line, shorten, slug
from git_knowledge.text.secrets.redact import redact

_SUBJECTS = (
    r"Merge pull request #(?P<number>\d+) (?:in \S+ )?from (?:[^/\s]+/)?(?P<branch>\S+)",  # GitHub, Bitbucket Server
    r"Merge pull request '.*' \(#(?P<number>\d+)\) from (?:\S+:)?(?P<branch>\S+) into ",  # Gitea, Forgejo
    r"Merged in (?P<branch>\S+) \(pull request #(?P<number>\d+)\)",  # Bitbucket Cloud
    r"Merged PR (?P<number>\d+):",  # Azure DevOps
    r".*\([#!](?P<number>\d+)\)$",
    r"Merge remote-tracking branch '(?:refs/remotes/)?[^/']+/(?P<branch>[^']+)'",
    r"Merge (?:branch|branches|tag) '(?P<branch>[^']+)'",
)
_SUBJECT_PATTERNS = tuple(map(lazy_pattern, _SUBJECTS))
_GITLAB_TRAILER = lazy_pattern(r"(?m)^See merge request \S*!(\d+)\s*$")
SQUASH_SUBJECT = "Squashed commit of the following:"


class Origin(NamedTuple):
    branch: str = ""
    number: str = ""

    @property
    def label(self) -> str:
        branch = shorten(one_line(self.branch), 45)
        if self.number:
            return f"{branch} (#{self.number})" if branch else f"PR #{self.number}"
        return branch


def origin_of(node: Node) -> Origin:
    subject = node.subject[:1000]
    found = next((match.groupdict() for pattern in _SUBJECT_PATTERNS if (match := pattern.match(subject))), {})
    if trailer := _GITLAB_TRAILER.search(node.message):
        found["number"] = trailer[1]
    return Origin(found.get("branch", ""), found.get("number", ""))


def name_of(node: Node, origin: Origin) -> str:
    """Names a cycle: `BRANCH (#12)`, `PR #12`, `BRANCH`, or else by its commit's subject and id.

    The name is redacted and kept short, since it is published and used in file names.
    """
    if any(origin):
        return origin._replace(branch=origin.branch and redact(origin.branch)).label
    return set_apart(slug(redact(one_line(node.subject[:1000])), 40) or "commit", node.id)


def set_apart(name: str, commit: str) -> str:
    return f"{name}-{commit[:7]}"
