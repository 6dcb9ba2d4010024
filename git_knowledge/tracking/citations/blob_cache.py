"""The versions of files that one run looks at, read as they are needed."""

from __future__ import annotations

from collections.abc import Collection
from functools import lru_cache
from weakref import WeakKeyDictionary

from git_knowledge.git import diffs
from git_knowledge.git.repository import Repository
from git_knowledge.text.encoding import TextFile
from git_knowledge.tracking.citations.alignment import align
from git_knowledge.tracking.citations.matching import match_in_successor
from git_knowledge.tracking.citations.passage import Passage
from git_knowledge.tracking.citations.remnants import Match
from git_knowledge.tracking.citations.version import Version


class Unavailable(Exception):
    """Raised when this clone lacks an object that is needed to follow a citation."""


class BlobCache:
    """The text of blobs, the blobs of one revision, and what has been found in them."""

    def __init__(self, repo: Repository, revision: str, known: dict[str, str | None]) -> None:
        """`known` has the revision's blob, if any, for the paths that are sure to be asked about."""
        self.repo, self.revision, self._blobs = repo, revision, known
        self._unsplit = lru_cache(maxsize=512)(self._read)
        # Split into rows, a version takes five times the memory, so fewer of those are kept.
        self._split = lru_cache(maxsize=128)(lambda blob: Version(self.unsplit(blob).text, blob))
        #: A cited blob, if the clone has it. Its citations come one after another.
        self.cited = lru_cache(maxsize=1)(self._read)
        self.align = lru_cache(maxsize=32)(lambda old, new: align(old.rows, new.rows))
        self._matches: WeakKeyDictionary[Passage, dict[str, Match | None]] = WeakKeyDictionary()

    @classmethod
    def at(cls, repo: Repository, revision: str, paths: Collection[str]) -> BlobCache:
        return cls(repo, revision, {**dict.fromkeys(paths), **diffs.blobs_at(repo.git, revision, paths)})

    def blob_now(self, path: str) -> str | None:
        if path not in self._blobs:
            self._blobs[path] = diffs.blobs_at(self.repo.git, self.revision, [path]).get(path)
        return self._blobs[path]

    def version(self, blob: str | None) -> Version:
        """Reads a blob as lines, or raises `Unavailable`. No file at all reads as an empty one."""
        return self._split(blob)

    def unsplit(self, blob: str | None) -> Version:
        """Reads a blob without splitting it into lines, for callers that only search its text."""
        found = self._unsplit(blob) if blob else Version("")
        if found is None:
            raise Unavailable
        return found

    def match(self, passage: Passage, blob: str | None) -> Match | None:
        """What became of a passage in a later blob of its file. The answer is kept for as long as the passage is."""
        if blob is None:
            return None
        known = self._matches.setdefault(passage, {})
        if blob not in known:
            known[blob] = match_in_successor(passage, self.version(blob), self.align)
        return known[blob]

    def _read(self, blob: str | None) -> Version | None:
        if not blob or (self.repo.partial and not diffs.is_fetched(self.repo.git, blob)):
            return None
        content = self.repo.blob(blob)
        if content is None:
            return None
        file = TextFile(content)
        return Version("" if file.binary else file.text, blob)
