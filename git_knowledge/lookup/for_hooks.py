"""What agents' hooks need besides `context`: where knowledge may stand, and what a fresh clone's files hold."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from git_knowledge.errors import KnowledgeError
from git_knowledge.files.views import CommittedFiles
from git_knowledge.lookup.scopes import covers
from git_knowledge.model.captures import LINES, PROJECT
from git_knowledge.session.default_branch import trunk
from git_knowledge.session.remotes import has_remote, never_fetched
from git_knowledge.session.session import Session
from git_knowledge.tracking.citations.verify import every_citation

if TYPE_CHECKING:
    from git_knowledge.model.contracts import Holding


def unfetched(session: Session, paths: Sequence[str]) -> list[Holding]:
    """The marked, current holdings that the record lacks: those about the paths or, with none, the project's rules."""
    return [holding for holding in all_unfetched(session) if _concerns(holding, paths)]


def known_places(session: Session) -> list[str]:
    """The files that approved knowledge cites at HEAD, and the globs that it covers. It may name more."""
    if session.head is None:
        return []
    every_citation(session, session.head)
    index = session.store.index
    cited = index.column("select distinct path from places cross join captures using (row) where approved")
    places = {*map(os.fsdecode, cited), *index.column("select distinct scope from captures")}
    for holding in all_unfetched(session):
        places |= {holding.scope, *(item.path or "" for item in holding.evidence)}
    return sorted(places - {"", LINES, PROJECT})


def all_unfetched(session: Session) -> list[Holding]:
    """The marked, current holdings of a clone that has not fetched their record."""
    if not (never_fetched(session) if has_remote(session) else not session.store.refs_at_opening):
        return []
    commit = trunk(session) if session.catalog.viewpoint.tree.trust == "merged" else session.head
    files = CommittedFiles(session.repo, commit)
    found: dict[str, Holding] = {}
    for name in session.outputs.declared:
        # One plugin's unreadable files must not silence the others.
        with suppress(KnowledgeError):
            for holding in session.outputs.holdings(name, files):
                if holding.capture and holding.statement and holding.status == "approved":
                    found.setdefault(holding.capture, holding)
    recorded = session.store.index.states(list(found))
    return [holding for key, holding in found.items() if key not in recorded]


def _concerns(holding: Holding, paths: Sequence[str]) -> bool:
    if not paths or holding.scope == PROJECT:
        return not paths and holding.scope == PROJECT
    is_covered = holding.scope not in ("", LINES) and any(covers(holding.scope, path) for path in paths)
    return is_covered or any(item.path in paths for item in holding.evidence)
