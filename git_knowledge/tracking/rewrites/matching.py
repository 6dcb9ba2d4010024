"""Decides which commits are rewrites of which, on evidence alone."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from git_knowledge.capture.merges.naming import SQUASH_SUBJECT
from git_knowledge.git.graph import Node
from git_knowledge.git.history import read_commits
from git_knowledge.git.ranges import shallow_boundary
from git_knowledge.model.captures import Evidence
from git_knowledge.session.session import Session
from git_knowledge.text.encoding import decode_text
from git_knowledge.text.plain import letters
from git_knowledge.tracking.citations.gained import DISTINCTIVE
from git_knowledge.tracking.citations.quotes import find_quote
from git_knowledge.tracking.citations.version import Version
from git_knowledge.tracking.rewrites.branches import cached_patch_ids
from git_knowledge.tracking.rewrites.relink import Rewrite

_PICKED = re.compile(r"^\s*\(cherry picked from commit ([0-9a-f]{40,64})\)", re.MULTILINE)
_SQUASHED = re.compile(r"^commit ([0-9a-f]{40,64})\b", re.MULTILINE)


@dataclass
class Stray:
    """A commit with captures, whose rewrite is sought. It may no longer exist."""

    commit: str
    patches: set[str] = field(default_factory=set)
    base: str | None = None
    #: What each of its captures cites there.
    evidence: dict[str, list[Evidence]] = field(default_factory=dict)


def named_sources(message: str) -> list[str]:
    """The commits that git itself says a commit was made from."""
    return [*_PICKED.findall(message), *(_SQUASHED.findall(message) if SQUASH_SUBJECT in message else ())]


class Matcher:
    def __init__(self, session: Session, candidates: Sequence[Node]) -> None:
        self._session, self._repo = session, session.repo
        # A shallow clone's oldest commits seem to add every file.
        unreadable = shallow_boundary(session.repo)
        self._nodes = {node.id: node for node in candidates if len(node.parents) < 2 and node.id not in unreadable}

    def rewrites(self, stray: Stray) -> list[Rewrite]:
        """Finds rewrites by patch id, or by git's message naming the commit. Failing both, by the cited text."""
        for search in (self._same_change, self._same_text):
            if found := [item for item in dict.fromkeys(search(stray)) if self._could_rewrite(stray, item.new)]:
                return found
        return []

    def _could_rewrite(self, stray: Stray, new: str) -> bool:
        """A rewrite neither comes before its original nor builds on it."""
        if new == stray.commit:
            return False
        earlier = self._repo.present([stray.commit, *filter(None, [stray.base])])
        return not self._repo.ancestors([new], earlier) and not self._repo.ancestors([stray.commit], [new])

    def _same_change(self, stray: Stray) -> Iterator[Rewrite]:
        yield from (Rewrite(stray.commit, new) for new in self._by_source.get(stray.commit, ()))
        for patch in sorted(stray.patches):
            yield from (Rewrite(stray.commit, new, guessed=True) for new in self._by_patch.get(patch, ()))

    def _same_text(self, stray: Stray) -> Iterator[Rewrite]:
        """Cited lines may come from a branch lower in a stack, so alone they speak only for their own capture."""
        for capture, item in ((capture, item) for capture, items in stray.evidence.items() for item in items):
            quote = letters(item.quote)
            if len(quote) < DISTINCTIVE:
                continue
            if item.type == "message":
                saying = (new for new, message in self._messages.items() if quote in message)
                yield from (Rewrite(stray.commit, new, guessed=True) for new in saying)
            elif item.type == "lines" and item.path:
                for new in (new for new in self._by_path.get(item.path, ()) if self._brings(new, item, stray)):
                    yield Rewrite(stray.commit, new, "" if self._has_subject(new, item) else capture, guessed=True)

    def _brings(self, new: str, item: Evidence, stray: Stray) -> bool:
        """Whether a commit adds cited lines that were the stray's own, and not there before its branch began."""
        if new == stray.commit or not self._holds(new, item) or self._holds(f"{new}^", item):
            return False
        if stray.base and self._repo.present([stray.base]):
            return not self._holds(stray.base, item)
        return self._has_subject(new, item)

    def _has_subject(self, new: str, item: Evidence) -> bool:
        return bool(subject := letters(item.source)) and subject in self._messages[new]

    def _holds(self, revision: str, item: Evidence) -> bool:
        content = self._repo.blob(f"{revision}:{item.path}")
        return content is not None and find_quote(item, Version(decode_text(content))) is not None

    @cached_property
    def _messages(self) -> dict[str, str]:
        return {node.id: letters(node.message) for node in self._nodes.values()}

    @cached_property
    def _by_source(self) -> dict[str, list[str]]:
        return _inverted({node.id: named_sources(node.message) for node in self._nodes.values()})

    @cached_property
    def _by_patch(self) -> dict[str, list[str]]:
        ids = cached_patch_ids(self._session, [("", commit) for commit in self._nodes])
        return _inverted({commit: [patch] for (_, commit), patch in ids.items()})

    @cached_property
    def _by_path(self) -> dict[str, list[str]]:
        commits = read_commits(self._repo.git, list(self._nodes), patches=False)
        return _inverted({commit.id: [change.path for change in commit.changes] for commit in commits})


def _inverted(marks: Mapping[str, list[str]]) -> dict[str, list[str]]:
    commits: dict[str, list[str]] = {}
    for commit, listed in marks.items():
        for mark in listed:
            commits.setdefault(mark, []).append(commit)
    return commits
