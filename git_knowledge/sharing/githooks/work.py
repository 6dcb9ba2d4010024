"""What each hook does once its script has found that there may be work. Hooks only stage."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from git_knowledge.errors import KnowledgeError
from git_knowledge.files.disk import read_bytes
from git_knowledge.git.graph import namesakes
from git_knowledge.git.hook_input import merged_by, rewritten_pairs
from git_knowledge.git.process import decode
from git_knowledge.model.contracts import Source
from git_knowledge.session.default_branch import main_name
from git_knowledge.session.remotes import find_remote, has_remote
from git_knowledge.session.session import Session
from git_knowledge.session.settings import CYCLE_LIMIT, CYCLES_PER_HOOK, STAGE_ON_PUSH
from git_knowledge.sharing.githooks.news import Staging, take_arrivals
from git_knowledge.sharing.githooks.tracking import fetches_knowledge, remote_tracked_at
from git_knowledge.sharing.sync.catch_up import catch_up
from git_knowledge.store.refs import NOTES_REF, RECORD_REF
from git_knowledge.text.plain import count
from git_knowledge.tracking.rewrites.relink import Rewrite
from git_knowledge.tracking.rewrites.reported import follow_reported


@dataclass
class Done:
    #: The clauses of the one line that is printed.
    news: list[str] = field(default_factory=list)
    #: False if the script should start us again next time, even if nothing has changed.
    settled: bool = True


def post_commit(session: Session, arguments: Sequence[str], _: str) -> Done:
    """Updates the record after a cherry-pick, a revert, a squash, or a merge finished by a commit."""
    from git_knowledge.tracking.rewrites.matching import named_sources

    catch_up(session)
    head = session.repo.commit("HEAD")
    if "picked" in arguments:
        # After a conflict, git no longer says which commit it was picking.
        sources = arguments[1:] or namesakes(session.repo, head)
        follow_reported(session, [Rewrite(source, head) for source in sources], certain=True)
        return Done()
    before, _, rest = _read(session, "knowledge/squash").partition("\n")
    action, _, message = rest.partition("\n")
    if before != session.repo.resolve("HEAD^"):
        return _read_merges(session)
    follow_reported(session, [Rewrite(old, head) for old in named_sources(message)])
    return _read_merges(session, {head: merged_by(action)[1]})


def post_merge(session: Session, arguments: Sequence[str], _: str) -> Done:
    """Does the work of a merge or a pull. After a plain fetch it only takes in the knowledge, for `git log` to show."""
    if "fetched" in arguments:
        # Of a new address the next command warns, where that is seen.
        is_trusted = has_remote(session) and find_remote(session).trusted
        return Done(take_arrivals(session).disputes() if is_trusted else [])
    arrivals = take_arrivals(session)
    news = [*_pull_knowledge(session), *arrivals.disputes()]
    done = _read_merges(session)
    return Done([*done.news, *news, *arrivals.stale(), *arrivals.unwritten()], done.settled)


def _pull_knowledge(session: Session) -> list[str]:
    """Fetches what a pull left out: one that names its branch, or any pull where the remote has no refspec of ours."""
    action, remote = os.environ.get("GIT_REFLOG_ACTION", ""), session.remote
    if not action.startswith("pull") or remote not in session.repo.remotes():
        return []
    if merged_by(action)[0] != remote and fetches_knowledge(session.repo, remote):
        return []
    from git_knowledge.sharing.sync.pull import pull

    try:
        return _reverted(session, pull(session, remote, unattended=True).flagged)
    except KnowledgeError as error:
        return [str(error)]


def post_rewrite(session: Session, arguments: Sequence[str], given: str) -> Done:
    """Relinks captures after an amend or a rebase. Also tidies up after a reset or the deletion of a branch."""
    from git_knowledge.sharing.sync.tidy import tidy

    done = Done()
    if "rebase" not in arguments:
        catch_up(session)
    if "amend" in arguments:
        follow_reported(session, [Rewrite(*pair) for pair in rewritten_pairs(given)], certain=True)
    elif "rebase" in arguments:
        done = _after_rebase(session, given)
    tidy(session)
    return done


def _after_rebase(session: Session, given: str) -> Done:
    arrivals = take_arrivals(session)
    news = [*_pull_knowledge(session), *arrivals.disputes()]
    # Git's list stops short of amends made between the steps, as by `rebase --exec`.
    amends = rewritten_pairs(_read(session, "rebase-merge/knowledge-amends"))
    pairs = [*rewritten_pairs(given), *amends]
    for amended, result in amends:
        pairs = [(old, result if new == amended else new) for old, new in pairs]
    follow_reported(session, [Rewrite(*pair) for pair in pairs])
    # `git pull --rebase` runs no post-merge.
    done = _read_merges(session)
    return Done([*done.news, *news, *arrivals.stale(), *arrivals.unwritten()], done.settled)


def pre_push(session: Session, arguments: Sequence[str], _: str) -> Done:
    """Stages and publishes when called with `accepted`. Any other call is before the push.

    After that word comes a tracking ref, or else a remote and `COMMIT REF` for each of its refs that moved.
    """
    when, where, process = (*arguments, "", "", "")[:3]
    if when != "accepted":
        from git_knowledge.sharing.githooks.follow_up import watch_push

        catch_up(session)
        watch_push(session, where or session.remote, process)
        return Done(settled=False)
    from git_knowledge.sharing.sync.push import after_push, publishes_to
    from git_knowledge.sharing.sync.tidy import tidy

    remote = where if where in session.repo.remotes() else remote_tracked_at(session.repo, where)
    if remote is None:
        return Done()
    arrivals = take_arrivals(session)
    if not publishes_to(session, remote):
        return Done(arrivals.disputes())
    # A squash by `reset --soft` must have its captures before they are counted, or published.
    with session.store.lock():
        tidy(session)
    staged = _read_push(session, remote, where, arguments[2:]) if session.settings.get(STAGE_ON_PUSH) else []
    published = after_push(session, remote) if session.repo.refs(RECORD_REF, NOTES_REF) else []
    return Done([*staged, *published, *arrivals.disputes()])


def _read_push(session: Session, remote: str, ref: str, moved: Sequence[str]) -> list[str]:
    """Stages from the pushed branches. If that fails, what was staged before is still published."""
    from git_knowledge.capture.merges.pushed import extract_pushed

    prefix = f"refs/remotes/{remote}/"
    branches = {name.removeprefix(prefix): tip for name, tip in session.repo.refs(prefix).items()}
    branches.pop("HEAD", None)
    unreported = {name: tip for tip, found, name in (item.partition(" refs/heads/") for item in moved) if found}
    branches |= unreported
    staging, news = Staging(session), []
    added = 0
    try:
        for branch in [name for name in branches if name in unreported or prefix + name == ref]:
            outcome, left = extract_pushed(session, branch, branches)
            added += len(outcome.added)
            if left:
                command = f"git knowledge extract {left[0][:10]}^..{left[-1][:10]}"
                news.append(f"{count(len(left), 'commit')} not read ({command})")
    except KnowledgeError as error:
        news.append(f"nothing was staged: {error}")
    return [*staging.news(added), *news]


WORK: dict[str, Callable[[Session, Sequence[str], str], Done]] = {
    "post-commit": post_commit,
    "post-merge": post_merge,
    "post-rewrite": post_rewrite,
    "pre-push": pre_push,
}


def _read_merges(session: Session, squashed: dict[str, str] | None = None) -> Done:
    """Follows rewrites and then extracts merges. In that order, so that a squashed branch's captures are known."""
    from git_knowledge.tracking.rewrites.search import flag_if_reverted, follow_rewrites

    flagged = follow_rewrites(session).flagged
    if session.repo.branch() != main_name(session):
        return Done(_reverted(session, flagged))
    from git_knowledge.capture.merges.cycles import extract_unread
    from git_knowledge.review.upkeep import clear_outlived

    template = Source(kind="cycle", limit=session.settings.get(CYCLE_LIMIT))
    staging = Staging(session)
    progress = extract_unread(session, template, session.settings.get(CYCLES_PER_HOOK), squashed)
    news = []
    if progress.outcome.added:
        news += staging.news(len(progress.outcome.added))
        flagged = [*flagged, *flag_if_reverted(session, [capture.id for capture in progress.outcome.added])]
    clear_outlived(session)
    if progress.left:
        news.append(f"{count(progress.left, 'merge')} not read yet (git knowledge extract --merged)")
    return Done([*_reverted(session, flagged), *news], settled=not progress.left)


def _reverted(session: Session, flagged: Sequence[str]) -> list[str]:
    from git_knowledge.tracking.rewrites.search import in_doubt

    ids = in_doubt(session, flagged)
    return [f"a revert affects {count(len(ids), 'capture')} (git knowledge verify)"] if ids else []


def _read(session: Session, name: str) -> str:
    """A file that the script left in this worktree's git directory."""
    return decode(read_bytes(str(Path(session.repo.git_dir, name))) or b"")
