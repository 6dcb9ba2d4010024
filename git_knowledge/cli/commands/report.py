"""Show what a branch teaches, revises, disturbs and may undo. It writes nothing, and needs no `extract`.

The range is by default the current branch against the default branch. As HTML, no range means all the knowledge.
"""

from __future__ import annotations

from argparse import Action, ArgumentParser, Namespace

from git_knowledge.cli.parsers import add_plugin_flags, run_offered
from git_knowledge.errors import KnowledgeError, UsageError
from git_knowledge.git.diffs import uncommitted_paths
from git_knowledge.model.command import Command
from git_knowledge.report.advice import disturbs_heading, undoes_heading
from git_knowledge.report.build import build_report
from git_knowledge.report.model import Report
from git_knowledge.session.remotes import never_fetched
from git_knowledge.session.session import Session
from git_knowledge.sharing.sync.catch_up import catch_up
from git_knowledge.store.catalog import Filter
from git_knowledge.text.plain import count

_FORMATS = ("terminal", "markdown", "json", "annotations", "html")


class _ChooseFormat(Action):
    """Makes `--format json` the same as `--json`."""

    def __call__(self, parser: ArgumentParser, args: Namespace, value: object, flag: str | None = None) -> None:
        if value == "json":
            args.json = True
        else:
            args.format = value


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("range", nargs="*", metavar="RANGE", help="the branch, such as main..topic")
    parser.add_argument("--format", action=_ChooseFormat, choices=_FORMATS, help="by default, terminal")
    parser.add_argument(
        "--fail-on",
        action="append",
        choices=("disturbed", "undone"),
        help="exit with 1 if approved knowledge is disturbed, or a deliberate change undone; give it twice for both",
    )
    add_plugin_flags(parser, "report")
    # Even the index is left alone.
    parser.set_defaults(dry_run=True)


def run(session: Session, args: Namespace) -> int:
    form = _format(args)
    if args.flags:
        # A plugin must not take the report's own restraint for the user's --dry-run.
        with session.another(dry_run=False) as writing:
            catch_up(writing)
            status = max(run_offered(flag, writing, args) or 0 for flag in args.flags)
        return max(status, _check(session, build_report(session, args.range), args.fail_on)) if args.fail_on else status
    if form == "html" and not args.range:
        from git_knowledge.report.html import knowledge_page

        session.console.document(knowledge_page(session))
        return 0
    report = build_report(session, args.range, uncommitted=not args.range and session.repo.root is not None)
    _show(session, report, form, args)
    if not args.range and session.repo.root:
        _note_uncommitted(session)
    return _check(session, report, args.fail_on) if args.fail_on else 0


def _note_uncommitted(session: Session) -> None:
    """Citations are followed through commits alone, so silence about an edited file would read as an all-clear."""
    if not (paths := uncommitted_paths(session.repo.git, new=False)):
        return
    if cited := session.catalog.select(Filter(statuses=("approved",), paths=list(paths), applying=True)):
        number = count(len(cited), "approved capture")
        session.console.note(f"Uncommitted changes were not checked against {number} in those files: commit first.")


def _format(args: Namespace) -> str:
    if args.json and args.format:
        raise UsageError(f"--json does not go with --format {args.format}")
    if args.flags and args.format not in (None, "markdown"):
        raise UsageError(f"--{args.flags[0].name} sends Markdown, so it does not go with --format {args.format}")
    if args.fail_on and args.format == "html" and not args.range:
        raise UsageError("--fail-on needs a range, since without one the page shows all the knowledge")
    return "json" if args.json else args.format or "terminal"


def _show(session: Session, report: Report, form: str, args: Namespace) -> None:
    console = session.console
    if form == "json":
        console.data(report.to_json())
    elif form == "markdown":
        console.document(report.markdown())
    elif form == "html":
        from git_knowledge.report.html import report_page

        console.document(report_page(session, report))
    elif form == "annotations":
        from git_knowledge.report.annotations import workflow_commands

        console.document("".join(f"{line}\n" for line in workflow_commands(report, failing=args.fail_on or ())))
    else:
        from git_knowledge.report.terminal import show_report

        show_report(console, report)


def _check(session: Session, report: Report, fail_on: list[str]) -> int:
    if "disturbed" in fail_on and never_fetched(session) and not session.store.refs_at_opening:
        raise KnowledgeError(
            "cannot tell what is disturbed without the team's knowledge", "run `git knowledge pull` first"
        )
    failures = [disturbs_heading(report)] if report.disturbs and "disturbed" in fail_on else []
    failures += [undoes_heading(report)] if report.undoes and "undone" in fail_on else []
    for failure in failures:
        session.console.note(f"{failure}.")
    return 1 if failures else 0


COMMAND = Command(name="report", help=__doc__, run=run, configure=configure, paged=True)
