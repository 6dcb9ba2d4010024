"""Everything that one command works with. Each part is opened when first used, since start-up time is scarce."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from git_knowledge.git.repository import Repository
from git_knowledge.model.console import Console
from git_knowledge.session.addresses import chosen_remote
from git_knowledge.store.catalog import Catalog
from git_knowledge.store.revision import Revision, Tree
from git_knowledge.store.store import Store

if TYPE_CHECKING:
    from git_knowledge.files.views import Files
    from git_knowledge.git.commit_queue import CommitQueue
    from git_knowledge.project import Project
    from git_knowledge.session.outputs import Outputs
    from git_knowledge.session.plugins import Plugins
    from git_knowledge.session.settings import Setting, Settings
    from git_knowledge.store.changeset import Changeset

_PARTS = ("head", "catalog", "settings", "outputs", "store")


class Factories(NamedTuple):
    """Makes the two parts of a session that are built on the layers above it. `opening.py` provides them."""

    project: Callable[[Session], Project]
    #: Takes a commit, and the name under which to cache what its files hold.
    tree: Callable[[Session, str | None, str], Tree]


class Session:
    """The resources of one command. Opening a part may refresh a cache, but never changes the record.

    `command` is the name by which `undo` knows all that it does. With `dry_run` nothing is written, not even a cache.
    """

    def __init__(
        self,
        repo: Repository,
        console: Console,
        factories: Factories,
        *,
        command: str = "",
        dry_run: bool = False,
        plugins: Plugins | None = None,
    ) -> None:
        self.repo, self.console, self.command, self.dry_run = repo, console, command, dry_run
        #: Folders outside the repository that the user's own configuration of some plugin names.
        self.allowed_folders: list[str] = []
        self.commit_queue: CommitQueue | None = None
        self._factories = factories
        self._run = os.urandom(6).hex()
        if plugins:
            self.plugins = plugins

    def another(self, console: Console | None = None, *, dry_run: bool) -> Session:
        """A second session on the same repository, with a store of its own."""
        repo, plugins = Repository(self.repo.root or self.repo.git_dir), None if console else vars(self).get("plugins")
        return Session(repo, console or self.console, self._factories, dry_run=dry_run, plugins=plugins)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *_: object) -> None:
        self.reset()

    def reset(self) -> None:
        """Closes what is open and forgets what was read, so that what follows sees the repository afresh."""
        if "store" in vars(self):
            self.store.close()
        for part in _PARTS:
            vars(self).pop(part, None)
        self.repo.forget_config()
        self.repo.close()

    def stop_journalling(self) -> None:
        """Keeps what follows out of `undo`'s reach, as a hook's work must be."""
        self._run = ""

    @contextmanager
    def unjournalled(self) -> Iterator[None]:
        """Keeps upkeep that the user did not ask for out of `undo`'s reach."""
        run, self._run = self._run, ""
        try:
            yield
        finally:
            self._run = run

    @contextmanager
    def expecting(self, commits: Sequence[str]) -> Iterator[None]:
        """Says that plugins will read these commits in this order, so that one process can serve them all."""
        from git_knowledge.git.commit_queue import CommitQueue

        with closing(CommitQueue(self.repo.git, commits)) as self.commit_queue:
            yield

    @cached_property
    def head(self) -> str | None:
        # Most commands go on to read objects, and one process serves for both.
        found = self.repo.read("HEAD^{commit}")
        return found.id if found else None

    @cached_property
    def settings(self) -> Settings:
        from git_knowledge.session.settings import Settings

        return Settings(self.repo)

    def known_settings(self) -> dict[str, Setting[Any]]:
        """The core's settings and every plugin's, by key."""
        from git_knowledge.session.settings import CORE_SETTINGS

        declared = self.plugins.call_all("knowledge_settings").values()
        return {setting.key: setting for settings in (CORE_SETTINGS, *declared) for setting in settings}

    @cached_property
    def store(self) -> Store:
        return Store.opened(self.repo, read_only=self.dry_run)

    @cached_property
    def catalog(self) -> Catalog:
        """The captures as they stand at HEAD."""
        commit = self.repo.resolve(name) if (name := self.repo.stopped_at) else None
        arriving = (commit, self._factories.tree(self, commit, "written elsewhere")) if commit else None
        tree = self._factories.tree(self, self.head, "written")
        return Catalog(self.store, Revision(self.store, self.head, tree, arriving))

    def catalog_at(self, revision: str | None) -> Catalog:
        if revision is None:
            return self.catalog
        commit = self.repo.commit(revision)
        return Catalog(
            self.store, Revision(self.store, commit, self._factories.tree(self, commit, "written elsewhere"))
        )

    @cached_property
    def plugins(self) -> Plugins:
        from git_knowledge.session.plugins import Plugins
        from git_knowledge.session.settings import DISABLED_PLUGINS

        return Plugins(self.console, self.settings.get(DISABLED_PLUGINS))

    @cached_property
    def project(self) -> Project:
        """What plugins see of this session."""
        return self._factories.project(self)

    @cached_property
    def outputs(self) -> Outputs:
        from git_knowledge.session.outputs import Outputs

        return Outputs(self)

    @property
    def remote(self) -> str:
        """The remote chosen at `init`, else the likeliest."""
        from git_knowledge.session.settings import REMOTE

        return chosen_remote(self.repo, self.settings.get(REMOTE))

    def files(self) -> Files:
        """A fresh view of the working tree or, where there is none, of HEAD."""
        from git_knowledge.files.views import CommittedFiles, WorkingFiles
        from git_knowledge.session.settings import WRITABLE_FOLDERS

        if self.repo.root is None:
            return CommittedFiles(self.repo, self.head)
        return WorkingFiles(self.repo, [*self.settings.get(WRITABLE_FOLDERS), *self.allowed_folders])

    def change(self, command: str) -> AbstractContextManager[Changeset]:
        """A transaction that `undo` will count as part of this command."""
        return self.store.change((self._run and self.command) or command, self._run)
