"""Show or change settings. The team's go in .knowledge.toml, and your own in git config, where they win.

A setting that names a command, an address, a credential or an outside path is only ever read from git config.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from git_knowledge.display.verdicts import show_written
from git_knowledge.display.wrapping import paragraph
from git_knowledge.errors import KnowledgeError, UsageError, did_you_mean
from git_knowledge.model.command import Command
from git_knowledge.model.contracts import Edit
from git_knowledge.outputs.planning import write_edits
from git_knowledge.session.outputs import NONE, hint_at_output
from git_knowledge.session.session import Session
from git_knowledge.session.settings import OUTPUTS, TEAM_FILE, Setting, parse_setting, with_team_setting
from git_knowledge.store.catalog import Filter
from git_knowledge.text.plain import count
from git_knowledge.text.secrets.redact import redact


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("key", nargs="?", metavar="KEY", help="the setting to show or change")
    parser.add_argument("value", nargs="?", metavar="VALUE", help="its new value; for a list, with commas")
    parser.add_argument("--unset", action="store_true", help="remove the setting")
    parser.add_argument("--local", dest="own", action="store_const", const="--local", help="for you, in this clone")
    parser.add_argument("--global", dest="own", action="store_const", const="--global", help="for you, everywhere")


def run(session: Session, args: Namespace) -> None:
    known = session.known_settings()
    if args.unset and (args.key is None or args.value is not None):
        raise UsageError("--unset takes a key and no value")
    if args.key is None:
        _list(session, known)
        return
    if args.key not in known:
        hint = did_you_mean(args.key, known) or "`git knowledge config` lists them"
        raise KnowledgeError(f"there is no setting named {args.key}", hint)
    setting = known[args.key]
    if args.unset or args.value is not None:
        value = None if args.unset else parse_setting(setting, args.value, "the command line")
        if setting is OUTPUTS:
            _check_outputs(session, value or ())
        _change(session, setting, value, args.own)
        session.reset()
        # This command is how a broken setting is mended, so it must not fail on another.
        with suppress(KnowledgeError):
            _advise_writing(session, setting)
    else:
        session.console.out(_shown(session, setting))
    session.console.data(_described(session, setting))


def _check_outputs(session: Session, names: Sequence[str]) -> None:
    """Warns of output plugins that are not installed. It is no error, since a teammate may have them."""
    declared = session.plugins.offering("knowledge_output")
    for name in names:
        if name not in (NONE, *declared):
            session.console.warn(f"there is no output plugin named {name} here; {hint_at_output(name, declared)}")


def _advise_writing(session: Session, setting: Setting[Any]) -> None:
    """Says how earlier approvals get to where an output's setting now sends new ones."""
    family = setting.key.partition(".")[0]
    if setting is not OUTPUTS and family not in session.plugins.offering("knowledge_output"):
        return
    from git_knowledge.outputs.apply import plan_apply

    outputs, console = session.outputs, session.console
    approved = session.catalog.select(Filter(statuses=("approved",), applying=True))
    for name in outputs.defaults():
        left = [item for item in approved if name not in item.targets and outputs.accepts(name, item)]
        if left and name in outputs.declared and (setting is OUTPUTS or name == family):
            command = f"git knowledge approve --status approved --to {name}"
            console.note(f"To write {count(len(left), 'earlier approval')} there too: {command}")
    if paths := plan_apply(session, session.files())[0].paths:
        console.note(f"To bring {count(len(paths), 'file')} up to date: git knowledge apply")


def _list(session: Session, known: dict[str, Setting[Any]]) -> None:
    described = [_described(session, setting) for setting in known.values()]
    session.console.data({"settings": described})
    for item in described:
        origin = "" if item["origin"] == "default" else f" (from {item['origin']})"
        session.console.out(
            ("bold", item["key"]), f" = {_shown(session, known[item['key']])}".rstrip(), ("cyan", origin)
        )
        paragraph(session.console, item["help"], indent=4, style="dim")
    for problem in session.settings.ignored(known):
        session.console.warn(problem)


def _described(session: Session, setting: Setting[Any]) -> dict[str, Any]:
    value, origin = session.settings.lookup(setting)
    return {"key": setting.key, "value": value, "origin": origin, "personal": setting.personal, "help": setting.help}


def _shown(session: Session, setting: Setting[Any]) -> str:
    value, origin = session.settings.lookup(setting)
    return "" if setting.unset_differs and origin == "default" else _as_text(value)


def _as_text(value: object) -> str:
    if isinstance(value, tuple):
        return ",".join(value)
    return str(value).lower() if isinstance(value, bool) else str(value)


def _change(session: Session, setting: Setting[Any], value: object, own: str | None) -> None:
    key = f"knowledge.{setting.key}"
    if not own and not setting.personal:
        if redact(_as_text(value)) != _as_text(value):
            raise KnowledgeError(f"that looks like a secret, and {TEAM_FILE} is committed", "use --local")
        old = session.files().read(TEAM_FILE) or ""
        if (new := with_team_setting(old, setting.key, value)) != old:
            show_written(session, write_edits(session, [Edit(TEAM_FILE, new)], ask=False))
    elif value is not None:
        session.repo.set_config(own or "--local", "--replace-all", "--", key, _as_text(value))
    else:
        session.repo.unset_config(own or "--local", key)


COMMAND = Command(name="config", help=__doc__, run=run, configure=configure)
