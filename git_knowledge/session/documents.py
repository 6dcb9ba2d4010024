"""What a plugin's documents hold, found without reading those that have not changed."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import UNSETTLED, Files
from git_knowledge.model.contracts import Holding, Skip
from git_knowledge.store.document_cache import DocumentCache, Reading
from git_knowledge.store.index import delete_index
from git_knowledge.store.paths import DOCUMENT_CACHES, worktree_path
from git_knowledge.text.secrets.redact import redact
from git_knowledge.text.similarity import MOST_COMPARED, Shape, rarest
from git_knowledge.text.stated import stated_sentences

if TYPE_CHECKING:
    from git_knowledge.session.session import Session

#: Fewer documents than this are parsed too quickly to be worth a second copy.
_FEWEST_CACHED = 50


def shapes_of(holding: Holding) -> list[Shape]:
    """The whole statement and each sentence, since one bullet often holds several rules."""
    return [Shape(text) for text in dict.fromkeys([holding.statement, *stated_sentences(holding.statement)])]


class Documents:
    """The holdings of folders in which each file holds at most one. `Project.documents` makes it.

    Like git, it knows an unchanged file by its size, inode and times, so it also notices those that git ignores.
    """

    def __init__(
        self,
        session: Session,
        plugin: str,
        files: Files,
        folders: Sequence[str],
        read: Callable[[str], Holding | Skip | None],
        skipped: Iterable[Skip],
    ) -> None:
        self._files, self._folders, self._read, self._dry_run = files, folders, read, session.dry_run
        self._file = worktree_path(session.repo.git_dir, DOCUMENT_CACHES, f"{plugin}.sqlite")
        stamps = files._stamps(folders)
        #: Whether this is the working tree as it stands, which is what the cache follows.
        self._is_current = stamps is not None
        self._stamps = stamps or {path: UNSETTLED for folder in folders for path in files.walk(folder)}
        self._counts: dict[str, int] = {}
        self._having: dict[str, list[Holding]] = {}
        self._cache: DocumentCache | None = None
        self._cached_paths: Collection[str] = ()
        if len(self._stamps) >= _FEWEST_CACHED:
            self._version = _version(session.plugins.get(plugin), folders)
            found = self._open()
        else:
            found = [*map(read, self._in_order(self._stamps))]
            if self._is_current:
                self._delete_cache()
        #: What could not be read.
        self.skipped = [*skipped, *(item for item in found if isinstance(item, Skip))]
        self._uncached = [item for item in found if isinstance(item, Holding)]

    def __iter__(self) -> Iterator[Holding | Skip]:
        yield from self._sorted([*self._ask(DocumentCache.holdings), *self._uncached])
        yield from self.skipped

    def marked(self, captures: Collection[str | None]) -> list[Holding]:
        """The holdings that name one of these captures. None stands for naming none."""
        cached = self._ask(lambda cache: cache.marked(captures))
        return self._sorted([*cached, *(item for item in self._uncached if item.capture in captures)])

    def _near(self, shape: Shape) -> list[Holding]:
        """The cached holdings that are worth comparing with a statement."""

        def find(cache: DocumentCache) -> list[Holding]:
            self._counts |= {word: cache.count(word) for word in shape.topic if word not in self._counts}
            words = rarest({word: self._counts[word] for word in shape.topic})
            self._having |= {word: cache.having(word, MOST_COMPARED) for word in words if word not in self._having}
            return list({item.path: item for word in words for item in self._having[word]}.values())

        return self._sorted(self._ask(find))

    def _in_order(self, paths: Iterable[str]) -> list[str]:
        return sorted(paths, key=self._place)

    def _sorted(self, holdings: Iterable[Holding]) -> list[Holding]:
        return sorted(holdings, key=lambda holding: self._place(holding.path))

    def _place(self, path: str) -> tuple[int, str]:
        return next((place for place, folder in enumerate(self._folders) if path.startswith(f"{folder}/")), 0), path

    def _ask(self, question: Callable[[DocumentCache], list[Holding]]) -> list[Holding]:
        if not self._cache:
            return []
        try:
            found = question(self._cache)
        except sqlite3.Error as error:
            self._start_afresh(error)
            found = question(self._cache)
        # A reader of a commit may have added documents since.
        return [holding for holding in found if holding.path in self._cached_paths]

    def _open(self) -> list[Holding | Skip | None]:
        try:
            return self._catch_up(DocumentCache(self._file, self._version, read_only=self._dry_run))
        except (sqlite3.Error, OSError) as error:
            return self._start_afresh(error)

    def _start_afresh(self, error: Exception) -> list[Holding | Skip | None]:
        """A cache that is damaged, busy or cannot be written is only slower."""
        if not isinstance(error, OSError) and getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
            self._delete_cache()
        return self._catch_up(DocumentCache(None, self._version))

    def _delete_cache(self) -> None:
        with suppress(OSError):
            if not self._dry_run:
                delete_index(self._file)

    def _catch_up(self, cache: DocumentCache) -> list[Holding | Skip | None]:
        """Reads the documents that changed, and returns what the cache cannot answer for."""
        known = cache.stamps()
        changed = [path for path, stamp in self._stamps.items() if stamp == UNSETTLED or known.get(path) != stamp]
        same: dict[str, int] = {}
        found: dict[str, Holding | Skip | None] = {}
        readings = []
        for path in self._in_order(changed):
            digest, stamp = self._digest(path), self._stamps[path]
            if path in known and digest and cache.has(path, digest):
                same[path] = stamp
                continue
            found[path] = item = self._read(path)
            # A secret must not be copied, so a document that has one is parsed every time.
            if not isinstance(item, Skip) and path.isprintable() and not (item and _has_secret(item)):
                words = {word for shape in shapes_of(item) for word in shape.topic} if item else ()
                readings.append(Reading(path, stamp if self._is_current else None, digest, item, words))
        if not self._is_current:
            # Somebody may be asking about the working tree, so its documents stay as they are.
            cache.update([reading for reading in readings if known.get(reading.path) is None], {}, ())
            found |= {holding.path: holding for holding in cache.holdings() if holding.path in same}
            return [found[path] for path in self._in_order(found)]
        for reading in readings:
            del found[reading.path]
        restamped = {path: stamp for path, stamp in same.items() if known[path] != stamp}
        cache.update(readings, restamped, [path for path in known if path not in self._stamps or path in found])
        self._cache, self._cached_paths = cache, self._stamps.keys() - found
        return list(found.values())

    def _digest(self, path: str) -> str:
        try:
            return hashlib.sha256((self._files.read(path) or "").encode(errors="backslashreplace")).hexdigest()
        except KnowledgeError:
            return ""


def _version(plugin: object, folders: Sequence[str]) -> str:
    """It changes with any upgrade of ours or the plugin's, and takes less time to find than the packages' versions."""
    modules = [Path(__file__), *sorted(Path(getattr(plugin, "__file__", __file__)).parent.glob("*.py"))]
    return ascii([folders, *((str(module), module.stat().st_mtime_ns) for module in modules)])


def _has_secret(holding: Holding) -> bool:
    texts = (holding.title, holding.statement, holding.reason, *holding.tags, *holding.alternatives)
    cited = (text for item in holding.evidence for text in (item.place, item.quote))
    text = "\n".join([*texts, *holding.details, *holding.details.values(), *cited])
    return redact(text) != text
