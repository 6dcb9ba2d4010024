"""Check the refspecs, the hooks, the store, the notes, unpublished work and the plugins, and say how to fix each.

It exits with 1 if something is broken, and with 0 if there is only advice.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from contextlib import suppress

from git_knowledge.display.wrapping import paragraph
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.command import Command
from git_knowledge.model.contracts import Finding
from git_knowledge.session.session import Session
from git_knowledge.sharing.doctor.hooks import check_hooks
from git_knowledge.sharing.doctor.record import check_record, repair
from git_knowledge.sharing.doctor.setup import check_plugins, check_remote, check_settings
from git_knowledge.sharing.sync.catch_up import catch_up

_CHECKS: dict[str, Callable[[Session], Iterable[Finding]]] = {
    "settings": check_settings,
    "store": check_record,
    "remote": check_remote,
    "hooks": check_hooks,
    "plugins": check_plugins,
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--repair",
        action="store_true",
        help="first restore the record, its notes and its index, and drop damaged files",
    )


def run(session: Session, args: Namespace) -> int:
    console = session.console
    if args.repair:
        repair(session)
    # What keeps the store from opening is a finding, and is reported below.
    with suppress(KnowledgeError):
        catch_up(session)
    found = {name: _findings(check, session) for name, check in _CHECKS.items()}
    console.data({"findings": [{"check": name, **vars(item)} for name, items in found.items() for item in items]})
    for name, findings in found.items():
        broken = any(finding.serious for finding in findings)
        console.out(
            f"{name:<10}", ("red", "broken") if broken else ("yellow", "advice") if findings else ("green", "ok")
        )
        for finding in findings:
            paragraph(console, finding.problem, indent=4)
            console.out("      ", ("bold", finding.fix))
    return int(any(finding.serious for findings in found.values() for finding in findings))


def _findings(check: Callable[[Session], Iterable[Finding]], session: Session) -> list[Finding]:
    """Runs a check. If it cannot run, that is a finding too."""
    try:
        return list(check(session))
    except KnowledgeError as error:
        return [Finding(problem=str(error), fix=error.hint or "git fsck")]


COMMAND = Command(name="doctor", help=__doc__, run=run, configure=configure)
