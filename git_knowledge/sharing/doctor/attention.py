"""What `status` points out that the record's own counts do not show."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.capture.merges.bookmark import pushes_read
from git_knowledge.git.diffs import differences, uncommitted_paths
from git_knowledge.git.graph import merge_base
from git_knowledge.git.ranges import list_commits
from git_knowledge.model.captures import Capture
from git_knowledge.outputs.survey import Survey
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter
from git_knowledge.store.state import as_wording
from git_knowledge.tracking.citations.verify import DISTURBED, citations_at_head, verify


def unread_commits(session: Session) -> int:
    """How many commits this branch has of its own, if no push has read them and none has a capture."""
    name, refs = main_branch(session)
    if not session.head or not refs or session.repo.branch() == name:
        return 0
    if session.head in pushes_read(session.repo).values():
        return 0
    commits = list_commits(session.repo, [session.head, *(f"^{tip}" for tip in refs.values())], merges=False)
    return 0 if session.store.index.labelled("commit", commits) else len(commits)


def disturbed_and_renamed(session: Session) -> tuple[list[str], list[str]]:
    """The approved captures whose lines have changed or gone, and the written ones whose lines are in another file.

    Nobody has yet marked the first as stale. For the second, rule files and fresh clones still go by the old file.
    """
    if not session.head:
        return [], []
    cache = citations_at_head(session, session.head)
    disturbed, moved = (
        [capture for capture in session.catalog.by_ids(cache.found(citations)) if capture.status == "approved"]
        for citations in (DISTURBED, ("moved",))
    )
    written = verify(session, [capture for capture in moved if capture.targets and capture.applies])
    renamed = [found for found in written if any(cited.path != now.path for cited, now, _ in found.pieces())]
    return [capture.id for capture in disturbed], [found.capture.id for found in renamed]


def written_on_default_branch(session: Session, paths: Sequence[str]) -> tuple[str, list[str]]:
    """Those of the files that the default branch has changed since HEAD left it, and its name for a merge."""
    git = session.repo.git
    refs = main_branch(session)[1] if paths and session.head else {}
    for ref in sorted(refs, reverse=True):
        start = merge_base(git, "HEAD", [refs[ref]])
        if start and (found := differences(git, [(start, refs[ref])])[0].keys() & paths):
            return ref.split("/", 2)[2], sorted(found)
    return "", []


def stranded(session: Session, ids: Sequence[str]) -> list[str]:
    """Those of the captures that are approved and whose commits no branch has, as after a branch was deleted."""
    elsewhere = [item for item in session.catalog.by_ids(ids) if item.status == "approved" and not item.applies]
    if not elsewhere:
        return []
    tips = session.repo.refs("refs/heads/", "refs/remotes/").values()
    alive = session.repo.ancestors({commit for item in elsewhere for commit in item.commits}, set(tips))
    return [item.id for item in elsewhere if alive.isdisjoint(item.commits)]


def uncommitted(session: Session, found: Survey) -> list[str]:
    """The files that hold captures and differ from HEAD, and those of ours that were deleted."""
    if not session.repo.root or not (found.entries and session.store.index.has_any()):
        return []
    held = {entry.holding.path for entries in found.entries.values() for entry in entries if entry.holding}
    files, changed = session.files(), list(uncommitted_paths(session.repo.git))
    files_and_folders = tuple(f"{path}/" for path in changed)
    deleted = [path for path in changed if path.startswith(session.outputs.own_paths) and not files.exists(path)]
    written = [path for path in set(map(files.real_path, held)) if f"{path}/".startswith(files_and_folders)]
    return sorted([*written, *([] if found.drift else deleted)])


def untold(session: Session) -> list[str]:
    """The captures that apply here as approved, in a wording that agents are not told until its files are merged."""
    catalog = session.catalog
    if not session.head or catalog.viewpoint.trust == "everyone":
        return []
    condition = "knowledge and approved" + (" and arrived" if catalog.viewpoint.trust == "here" else "")
    ids = session.store.index.column(f"select id from captures where {condition} order by id")
    wanted = Filter(statuses=("approved", "stale"), applying=True)
    told = {capture.id: capture for capture in catalog.for_agents.select(wanted, among=ids)}
    approved = catalog.approved.select(wanted, among=ids)
    return [item.id for item in approved if item.id not in told or _is_behind(session, told[item.id], item)]


def _is_behind(session: Session, told: Capture, approved: Capture) -> bool:
    """Whether agents get an earlier wording or scope. A file that was edited by hand is ahead of the record instead."""
    if told.statement == approved.statement:
        return told.scope != approved.scope
    return told.statement in (as_wording(item).statement for item in session.catalog.state(told.id).wordings.values())


def with_proposed_places(session: Session) -> list[str]:
    """The approved captures that were proposed again, for other places."""
    index = session.store.index
    ids = index.column("select id from captures where approved and reproposed order by id")
    return [capture.id for capture in session.catalog.by_ids(ids) if capture.proposed_places]


def unused_outputs(session: Session, found: Survey) -> list[str]:
    """The default outputs that came after every approval, such as a new folder of rules, and so hold nothing."""
    written = [entry.capture for entries in found.entries.values() for entry in entries]
    unused = set(session.outputs.defaults()) & found.entries.keys()
    unused -= {target for capture in written for target in capture.targets}
    live = [capture for capture in written if capture.status == "approved"]
    return sorted(name for name in unused if any(session.outputs.accepts(name, capture) for capture in live))
