"""Show how many captures have each status, what awaits review, writing or publishing, and the next step."""

from __future__ import annotations

from argparse import Namespace

from git_knowledge.display.captures import STATUS_STYLES, show_fact
from git_knowledge.git.diffs import unmerged_paths
from git_knowledge.model.captures import STATUSES
from git_knowledge.model.command import Command
from git_knowledge.outputs.apply import plan_apply
from git_knowledge.outputs.branch import team_writes_by_branch
from git_knowledge.outputs.planning import Plan
from git_knowledge.outputs.survey import Survey
from git_knowledge.review.upkeep import outlived
from git_knowledge.session.remotes import find_remote, has_remote, never_fetched
from git_knowledge.session.session import Session
from git_knowledge.sharing.doctor.attention import (
    disturbed_and_renamed,
    stranded,
    uncommitted,
    unread_commits,
    untold,
    unused_outputs,
    with_proposed_places,
    written_on_default_branch,
)
from git_knowledge.sharing.doctor.setup import check_settings
from git_knowledge.sharing.githooks.runner import has_runner, is_outdated
from git_knowledge.sharing.sync.outgoing import unpublished
from git_knowledge.text.plain import count


def run(session: Session, args: Namespace) -> None:
    console = session.console
    counts = dict.fromkeys(STATUSES, 0) | session.catalog.counts()
    private = session.store.index.waiting_privately()
    plan, found = plan_apply(session, session.files())
    outputs = session.outputs.defaults()
    drift = [item.to_json() for item in found.drift]
    outgoing = unpublished(session, find_remote(session)) if has_remote(session) else None
    sharing = {"unpublished": outgoing.published if outgoing else [], "withheld": outgoing.withheld if outgoing else []}
    writing = {"outputs": outputs, "unwritten": plan.paths, "drift": drift}
    waiting = {"untold": untold(session), "proposed_places": with_proposed_places(session)}
    console.data({"counts": counts, "private": private, **writing, **sharing, **waiting})

    disturbed, moved = disturbed_and_renamed(session) if counts["approved"] else ([], [])
    changed = counts["stale"] + len(disturbed)
    shown = counts | {"approved": counts["approved"] - len(disturbed), "stale": changed}
    tally = [
        span
        for name, number in shown.items()
        if number
        for span in (", ", (STATUS_STYLES.get(name, ""), f"{number:,} {name}"))
    ]
    console.out(("dim", "Captures:  "), *(tally[1:] or ["none yet"]), f" ({private:,} private)" if private else "")
    show_fact(console, "Outputs", ", ".join(outputs) or "none")
    lost = stranded(session, sharing["withheld"])
    _show_withheld(session, sharing["withheld"], lost)
    if ids := waiting["untold"]:
        where = "the default branch" if session.catalog.viewpoint.trust == "merged" else "HEAD, or you approve here"
        show_fact(console, "Agents", f"not told until the files are in {where}: {_listed(ids)}")
    if ids := waiting["proposed_places"]:
        show_fact(console, "Places", f"proposed for approved captures, and added if you approve again: {_listed(ids)}")
    if moved:
        show_fact(
            console,
            "Moved",
            f"now in another file; approve again to update what was written: {_listed(moved)}",
        )
    for item in found.drift:
        show_fact(console, "Drift", f"{item.describe()}; adopting {item.effect}")
    faults = list(check_settings(session))
    for finding in faults:
        show_fact(console, "Settings", finding.problem, "yellow")
    left_to_team = bool(plan.paths) and team_writes_by_branch(session)
    if left_to_team:
        show_fact(console, "Unwritten", f"{count(len(plan.paths), 'file')}, left to the team's pull request")
    if not args.json:
        steps = _steps_to_finish(session, plan) or _due_steps(
            session,
            counts,
            found,
            changed=changed,
            unwritten=[] if left_to_team else plan.paths,
            to_confirm=[*lost, *waiting["proposed_places"], *moved],
            to_publish=outgoing.news if outgoing else [],
            is_faulty=bool(faults or found.failures),
        )
        console.out()
        for command, purpose in steps or [("git knowledge why PATH", "nothing is due; see what is known of a file")]:
            console.out("  ", ("bold", f"{command:<28} "), purpose)


def _listed(ids: list[str]) -> str:
    return " ".join(ids[:3]) + (f" and {len(ids) - 3:,} more" if ids[3:] else "")


def _show_withheld(session: Session, withheld: list[str], lost: list[str]) -> None:
    if kept := len(withheld) - len(lost):
        show_fact(session.console, "Kept here", f"{count(kept, 'capture')}, until the commits are pushed")
    for capture_id in lost:
        cure = "to tie it here, approve it again, after an `add` with --cite if it cites lines; or reject it"
        show_fact(session.console, "Stranded", f"{capture_id} is approved, but no branch has its commit; {cure}")


def _steps_to_finish(session: Session, plan: Plan) -> list[tuple[str, str]]:
    """What is due in a stopped rebase, merge or the like. All else waits, since the work is only half there."""
    if not (work := session.repo.unfinished):
        return []
    finish = (
        "git commit" if work == "squash" else f"git {work} --continue",
        f"finish the {work}, once any conflicts are resolved",
    )
    conflicts = len(set(unmerged_paths(session.repo.git)).intersection(plan.paths))
    return [("git knowledge apply", f"resolve {count(conflicts, 'file')}"), finish] if conflicts else [finish]


def _due_steps(
    session: Session,
    counts: dict[str, int],
    found: Survey,
    *,
    changed: int,
    unwritten: list[str],
    to_confirm: list[str],
    to_publish: list[str],
    is_faulty: bool,
) -> list[tuple[str, str]]:
    """Each command that is due, with its purpose, in the order to run them."""
    unfetched, drift, to_commit = never_fetched(session), found.drift, uncommitted(session, found)
    waiting, unread = counts["staged"] + counts["disputed"] - len(outlived(session)), unread_commits(session)
    ahead, to_merge = written_on_default_branch(session, unwritten)
    to_write = len(unwritten) - len(to_merge)
    stale = f", {changed:,} of them stale" if changed and waiting else ", now stale" if changed else ""
    unhooked = not unfetched and has_remote(session) and not has_runner(session.repo)
    steps = [
        (is_faulty, "git knowledge doctor", "see how to fix the set-up"),
        (unfetched, "git knowledge init", "fetch the team's knowledge for the first time"),
        (unhooked, "git knowledge init", "share on push and pull"),
        (is_outdated(session.repo), "git knowledge init", "upgrade this clone's hooks"),
        (not any(counts.values()), "git knowledge bootstrap", "stage what this repository already knows"),
        (unread, "git knowledge extract", f"read this branch's {count(unread, 'commit')}"),
        (waiting + changed, "git knowledge review", f"go through {count(waiting + changed, 'capture')}{stale}"),
        (to_confirm, "git knowledge approve ID", f"confirm {_listed(to_confirm)}"),
        (to_merge, f"git merge {ahead}", f"or rebase, to get {count(len(to_merge), 'file')} written there"),
        (to_write, "git knowledge apply", f"update {count(to_write, 'file')}"),
        *(
            (True, f"git knowledge approve --status approved --to {name}", "write the earlier approvals there too")
            for name in unused_outputs(session, found)
        ),
        (any(not item.holding for item in drift), "git knowledge approve ID", "write a deleted capture again"),
        (drift, "git knowledge apply --adopt", "take the drift into the record"),
        (to_commit, "git add, git commit", f"keep what approval did to {count(len(to_commit), 'file')}"),
        (to_publish, "git knowledge push", f"publish changes to {count(len(to_publish), 'capture')}"),
    ]
    return [(command, purpose) for needed, command, purpose in steps if needed]


COMMAND = Command(name="status", help=__doc__, run=run)
