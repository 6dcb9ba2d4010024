"""Write what is approved, applies on this branch and was never written here, and bring written files up to date.

What somebody edited or deleted by hand is not put back.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from typing import Any

from git_knowledge.display.verdicts import advise_commit, show_written
from git_knowledge.errors import UsageError
from git_knowledge.files.views import CommittedFiles
from git_knowledge.git.diffs import unmerged_paths
from git_knowledge.model.command import Command
from git_knowledge.outputs.apply import adopt, plan_apply
from git_knowledge.outputs.branch import check_branch, commit_to_branch, empty_branch, team_writes_by_branch
from git_knowledge.outputs.planning import Plan
from git_knowledge.outputs.survey import Drift, survey
from git_knowledge.review.upkeep import disturbed
from git_knowledge.session.session import Session
from git_knowledge.text.conflicts import first_conflict
from git_knowledge.text.plain import count
from git_knowledge.tracking.written import output_paths


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="write nothing, and exit with 1 if anything is due")
    parser.add_argument(
        "--adopt", action="store_true", help="first take edits and deletions made by hand into the record"
    )
    parser.add_argument(
        "--branch",
        metavar="NAME",
        help="commit the files to this branch, on top of HEAD, and leave the working tree alone",
    )


def run(session: Session, args: Namespace) -> int:
    if args.check and (args.adopt or args.branch):
        raise UsageError("--check changes nothing, so it does not go with --adopt or --branch")
    if args.branch is not None:
        check_branch(session, args.branch)
    elif not args.check:
        session.repo.working_tree()
    adopted = _adopt(session) if args.adopt else []
    files = CommittedFiles(session.repo, session.repo.commit("HEAD")) if args.branch else session.files()
    plan, found = plan_apply(session, files)
    result = {
        **plan.to_json(),
        "drift": [item.to_json() for item in found.drift],
        "adopted": [item.to_json() for item in adopted],
    }
    if not plan.writes and not adopted:
        session.console.out("Nothing to write.")
    if args.check:
        plan.show()
    elif args.branch:
        result |= _to_branch(session, plan, args.branch)
    else:
        _to_working_tree(session, plan)
    session.console.data(result)
    for item in found.drift:
        session.console.note(f"{item.describe()}, and stays so.")
        if not item.holding:
            session.console.note(f"  `git knowledge approve {item.capture.id}` writes it again.")
        session.console.note(f"  `git knowledge apply --adopt` {item.effect}.")
    if not args.branch and (work := session.repo.unfinished):
        _tell_what_is_left(session, plan, work)
    found_stale = (item.capture for item in disturbed(session, "approved"))
    if stale := [item for item in found_stale if item.targets and item.status == "approved"]:
        session.console.note(f"The files still give {count(len(stale), 'stale capture')} as true.")
        session.console.note("  `git knowledge review` settles that; `verify --mark` and `apply` put it off.")
    if args.check and plan.writes:
        session.console.note(f"`git knowledge apply` would write {count(len(plan.writes), 'file')}.")
    return 1 if found.failures or (args.check and plan.writes) else 0


def _tell_what_is_left(session: Session, plan: Plan, work: str) -> None:
    console = session.console
    if not session.repo.stopped_at:
        console.note(f"Until the {work} is committed, only conflicts are settled.")
    ours = tuple(output_paths(session, plan.files))
    for path in unmerged_paths(session.repo.git):
        if path.startswith(ours) and first_conflict(plan.files.read(path) or "") is not None:
            console.note(f"{path} is still in conflict. Resolve it by hand, and run `git knowledge apply` again.")


def _adopt(session: Session) -> list[Drift]:
    drift = survey(session, session.files()).drift
    for item in drift:
        session.console.out(f"{item.describe()}: adopting {item.effect}.")
    if drift:
        session.console.confirm(f"Record {count(len(drift), 'change')}?")
        adopt(session, drift)
        now = Counter(item.status for item in session.catalog.by_ids(list({item.capture.id for item in drift})))
        session.console.out(f"Recorded: {', '.join(f'{now[status]:,} {status}' for status in sorted(now))}.")
    return drift


def _to_working_tree(session: Session, plan: Plan) -> None:
    if plan.writes and team_writes_by_branch(session):
        session.console.warn("your team writes these through a pull request; commit or `undo` yours before you pull it")
    plan.confirm()
    plan.carry_out("apply")
    show_written(session, plan.paths)
    advise_commit(session.console, plan.paths)


def _to_branch(session: Session, plan: Plan, name: str) -> dict[str, Any]:
    if not plan.writes:
        empty_branch(session, name)
        return {"branch": name, "commit": None}
    plan.show()
    commit = commit_to_branch(session, plan, name)
    session.console.out(f"Committed {count(len(plan.writes), 'file')} to {name} as {commit[:10]}.")
    return {"branch": name, "commit": commit}


COMMAND = Command(name="apply", help=__doc__, run=run, configure=configure, confirms=True)
