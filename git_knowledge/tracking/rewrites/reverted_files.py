"""Takes back verdicts where a revert has taken back what they did to the written files."""

from __future__ import annotations

from git_knowledge.files.views import CommittedFiles
from git_knowledge.git.diffs import differences
from git_knowledge.session.session import Session
from git_knowledge.store.branch_verdicts import as_of
from git_knowledge.store.state import State
from git_knowledge.store.trust import Written
from git_knowledge.store.verdicts import of_type
from git_knowledge.tracking.rewrites.reverts import Reverts
from git_knowledge.tracking.written import output_paths, read_written


def follow_reverted_files(session: Session, reverts: Reverts) -> list[str]:
    """Returns the captures concerned."""
    repo, index = session.repo, session.store.index
    pairs = [(parent, revert) for revert in reverts if (parent := repo.resolve(f"{revert}^"))]
    if not pairs or not index.has_any():
        return []
    ours = tuple(output_paths(session, CommittedFiles(repo, session.head)))
    flagged = []
    for (parent, revert), changed in zip(pairs, differences(repo.git, pairs), strict=True):
        if not any(path.startswith(ours) for path in changed):
            continue
        states = list(index.states(index.column("select id from captures where approved")).values())
        before, after = (read_written(session, CommittedFiles(repo, side), states)[0] for side in (parent, revert))
        viewpoint = session.catalog_at(parent).viewpoint
        with session.store.change("flag") as change:
            for state in (change.state(key) for key in sorted({*before, *after})):
                events = _taken_back(as_of(state, viewpoint), before.get(state.id), after.get(state.id))
                if events and all(flag.commit != revert for flag in state.withdrawals):
                    change.add(state.id, "flag", commit=revert, cause="reverted", events=events)
                    flagged.append(state.id)
    return flagged


def _taken_back(state: State, before: Written | None, after: Written | None) -> list[str]:
    """The verdicts whose work on the files a revert undid. The state is that just before the revert."""
    if after is None:
        return [item.event for item in of_type(state.verdicts, "approve")]
    came_back = after.current and not (before and before.current)
    retirements = of_type(state.verdicts, "reject", "supersede") if came_back else []
    # The files may now have words that this clone never saw. Until they go too, the first approval stands for them.
    kept = after.wordings or [item.subject or "" for item in of_type(state.verdicts, "approve")[:1]]
    gone = set(before.wordings if before else [state.wording]).difference(kept)
    worded = (item for item in of_type(state.verdicts, "edit", "approve") if item.subject in gone)
    return [item.event for item in (*retirements, *worded)]
