"""What the files of a commit hold of our captures. Read commands ask this, so the answers are kept in the index."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Evidence
from git_knowledge.store.state import Anchor, State
from git_knowledge.store.trust import Trust, Written

if TYPE_CHECKING:
    from git_knowledge.session.session import Session


class CommitTree:
    """Reads what a commit's files hold. `topic` names its cache, which keeps one revision's answers."""

    def __init__(self, session: Session, commit: str | None, topic: str) -> None:
        self._session, self._repo = session, session.repo
        self._commit, self._topic = commit, topic
        self._known: dict[str, str] = {}
        self._uncommitted: dict[str, Written] | None = None
        self._reading = False

    @cached_property
    def trust(self) -> Trust:
        from git_knowledge.session.settings import MERGED_ONLY

        merged_only, origin = self._session.settings.lookup(MERGED_ONLY)
        return "here" if origin == "default" else "merged" if merged_only else "everyone"

    @cached_property
    def _trusted(self) -> CommitTree:
        if self.trust != "merged":
            return self
        from git_knowledge.session.default_branch import trunk

        return CommitTree(self._session, trunk(self._session), "written on the default branch")

    def written(self, versions: Sequence[str], *, trusted: bool = False) -> dict[str, Written]:
        if not versions or (trusted and self._trusted is not self):
            return self._trusted.written(versions) if versions else {}
        # A plugin may look at captures while it reads its files.
        if self._commit is None or self._reading:
            return {}
        if missing := [version for version in versions if version not in self._known]:
            self._known |= self._session.store.index.cached(self._topic, self._stamp, missing)
            if not self._known.keys() >= set(missing):
                self._read(missing)
        return {version: Written(*json.loads(self._known[version])) for version in versions if self._known[version]}

    @cached_property
    def _stamp(self) -> str:
        """A cache key that changes when the files that plugins write do, and not with every commit."""
        from git_knowledge.session.settings import DISABLED_PLUGINS

        paths = json.loads(self._session.store.index.meta("output paths") or "[]")
        found = (self._repo.read(f"{self._commit}:{path}") for path in paths)
        return " ".join(
            [*self._session.settings.get(DISABLED_PLUGINS), *(item.id[:16] if item else "-" for item in found)]
        )

    def _read(self, wanted: Sequence[str]) -> None:
        """Reads the files once, for every folded capture that has no answer yet."""
        from git_knowledge.files.views import CommittedFiles
        from git_knowledge.tracking.written import output_paths, read_written

        session, files = self._session, CommittedFiles(self._repo, self._commit)
        index = session.store.index
        self._reading = True
        try:
            if (paths := json.dumps(output_paths(session, files))) != index.meta("output paths"):
                with index.writing():
                    index.set_meta("output paths", paths)
                vars(self).pop("_stamp", None)
            versions = {*wanted, *index.so_far("select version from captures where approved")}
            versions -= index.cached(self._topic, self._stamp, versions).keys() - set(wanted)
            states = index.each_state(sorted({version.split()[0] for version in versions}))
            found, complete = read_written(session, files, states)
        finally:
            self._reading = False
        answers = {name: json.dumps(found[key]) if (key := name.split()[0]) in found else "" for name in versions}
        self._known |= answers
        if complete:
            index.remember(self._topic, self._stamp, answers)

    def uncommitted(self, capture_id: str) -> Written | None:
        if self._uncommitted is None:
            from git_knowledge.tracking.written import read_written

            # As in `written`, a plugin may ask again meanwhile.
            self._uncommitted, index = {}, self._session.store.index
            states = index.each_state(index.column("select id from captures where approved"))
            self._uncommitted = read_written(self._session, self._session.files(), states)[0]
        return self._uncommitted.get(capture_id)

    def gained_lines(self, state: State, anchors: Sequence[Anchor]) -> bool:
        from git_knowledge.tracking.citations.gained import gained_lines

        return self._commit is not None and gained_lines(self._repo, self._commit, state, anchors)

    def has_lines(self, item: Evidence, blob: str | None) -> bool:
        from git_knowledge.tracking.citations.follow import stands_in
        from git_knowledge.tracking.citations.quotes import find_quote
        from git_knowledge.tracking.citations.version import Version

        if blob:
            return stands_in(self._repo, item, blob)
        try:
            return find_quote(item, Version(self._session.files().read(item.path or "") or "")) is not None
        except KnowledgeError:
            return False

    def is_on(self, branch: str, commit: str) -> bool:
        from git_knowledge.git.branches import continues

        current = self._repo.branch() if self._commit == self._session.head else None
        return current is not None and continues(self._repo.git, current, branch, commit)
