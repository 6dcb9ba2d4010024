"""Tells which events of a record that has no local copy yet were made in this clone."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from git_knowledge.git.contents import files_added, files_in
from git_knowledge.git.graph import walk
from git_knowledge.git.repository import Repository
from git_knowledge.store.record import FRESH_START, PUBLISH, subject_of
from git_knowledge.store.refs import RECORD_REF, SEEN, TRACKING


def own_events(repo: Repository) -> Iterator[tuple[str, str]]:
    """The capture and the name of each. A commit of the record is named for its command, so its history tells."""
    fetched = [f"^{tip}" for tip in repo.refs(SEEN, TRACKING[0]).values()]
    made = [node for node in walk(repo, [RECORD_REF, *fetched]) if node.subject not in ("merge", PUBLISH, FRESH_START)]
    added = chain(
        files_added(repo.git, [node.id for node in made if node.parents]),
        *(files_in(repo.git, node.id) for node in made if not node.parents),
    )
    found = (path.removesuffix(".event").rpartition("/") for path in added if path.endswith(".event"))
    return ((subject, name) for folder, _, name in found if (subject := subject_of(folder)))
