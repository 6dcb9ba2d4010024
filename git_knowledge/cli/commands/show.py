"""Show a capture with its evidence, its history, and any capture that resembles or contradicts it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.capture.gate.lookalikes import lookalikes
from git_knowledge.display.captures import show_fact, show_full, show_lookalikes
from git_knowledge.model.command import Command
from git_knowledge.session.session import Session
from git_knowledge.store.state import LIMIT, as_wording

_ACTIONS = {"retract": "undo", "supersede": "retire"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id, or any unique prefix of one")


def run(session: Session, args: Namespace) -> None:
    console = session.console
    state = session.catalog.state(args.id)
    (capture,) = session.catalog.views([state])
    related = lookalikes(session, capture)
    history = [{"type": step.type, "by": step.by, "at": step.at} for step in state.history]
    others = sorted({as_wording(wording).statement for wording in state.wordings.values()} - {capture.statement})
    more = {"history": history, "related": [item._asdict() for item in related], "other_statements": others}
    console.data({**capture.to_json(), **more})
    show_full(console, capture)
    if capture.status == "set-aside":
        by_whom = "by a hook, to keep the queue short" if state.set_aside_by == LIMIT else f"by {state.set_aside_by}"
        console.out()
        show_fact(console, "Set aside", f"{by_whom}. That is no rejection: you can still approve it.")
    here = {state.proposed, *(verdict.subject for verdict in session.catalog.viewpoint.judge(state).verdicts)}
    earlier = {as_wording(wording).statement for name, wording in state.wordings.items() if name in here}
    for statement in others:
        if statement in earlier:
            show_fact(console, "Was", statement, "dim")
        else:
            show_fact(console, "Elsewhere", f"{statement} (not on this branch)", "dim")
    if related:
        console.out()
    show_lookalikes(console, related)
    steps = [step for step in state.history if step.type != "trace"]
    if len(steps) > 1:
        console.out()
        for step in steps:
            action = _ACTIONS.get(step.type, step.type)
            console.out(("dim", f"{step.at[:10]} {action:<10}{' '.join(step.by.split())}"))


COMMAND = Command(name="show", help=__doc__, run=run, configure=configure, paged=True)
