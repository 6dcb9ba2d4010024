"""Chooses tags for a statement."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from git_knowledge.text.prose.keywords import hyphenated, keywords
from git_knowledge.text.prose.words import word_set

_MOST, _LONGEST = 5, 30
_PLAIN_FOLDERS = word_set("""
    src lib libs main java kotlin com org io net pkg internal crates packages app apps index init mod test tests spec
    source include core util utils common readme
""")
# These would fit any capture.
_EMPTY = word_set("""
    fact decision preference workflow risk lesson term idea project knowledge file function method doc docs todo
""")
_TOPICS = {
    "concurrency": ("deadlock", " race", " racy", "mutex", " thread", "goroutine", "concurren", " atomic"),
    "security": ("attack", "vulnerab", "injection", "untrusted", "exploit", "cve-", " xss", " csrf", "security"),
    "performance": (" slow", "faster", "latency", "quadratic", "hot path", "expensive", "performance", "overhead"),
    "compatibility": ("compatib", "older version", "legacy"),
    "ordering": ("order matters", "ordering", "must run before", "must run after", "must come", "must happen"),
    "workaround": ("workaround", "work around", "works around", "work-around"),
    "testing": ("flaky", "fixture", "test suite"),
}


def tags_for(statement: str, paths: Sequence[str] = ()) -> tuple[str, ...]:
    """Up to five lowercase, hyphenated tags: where it applies, what it names, and its broad topic."""
    lowered = f" {statement[:1000].lower()}"
    places = [place for path in paths[:3] for place in _places(path)]
    topics = [topic for topic, signs in _TOPICS.items() if any(map(lowered.__contains__, signs))]
    named = [hyphenated(word) for word in keywords(statement) if word.lower().removesuffix("s") not in _EMPTY]
    tags: list[str] = []
    for tag in (*places[:1], *named[:3], *topics, *places[1:2]):
        if len(tags) < _MOST and not any(_overlap(tag, other) for other in tags):
            tags.append(tag)
    return tuple(tags)


def _overlap(tag: str, other: str) -> bool:
    first, second = f"-{tag.removesuffix('s')}-", f"-{other.removesuffix('s')}-"
    return first in second or second in first


def _places(path: str) -> list[str]:
    """The telling names in a path, from the file outwards."""
    tags = map(_as_tag, reversed(path.split("/")))
    return [tag for tag in tags if 2 <= len(tag) <= _LONGEST and tag not in _PLAIN_FOLDERS and tag not in _EMPTY]


@lru_cache(maxsize=1_000)
def _as_tag(name: str) -> str:
    words = hyphenated(name.lstrip(".").partition(".")[0]).split("-")
    return "-".join(word for word in words if word not in ("test", "tests", "spec") and not word.isdigit())
