"""Make this clone share knowledge: `git push` publishes it, `git pull` receives it, and a merge extracts it.

Existing hooks keep running. Running it again changes nothing, and `deinit` takes it all back.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.capture.merges.bookmark import already_read, set_bookmark
from git_knowledge.cli.parsers import plugin_commands
from git_knowledge.display.captures import show_fact
from git_knowledge.display.wrapping import paragraph
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.command import Command
from git_knowledge.session.default_branch import main_branch
from git_knowledge.session.remotes import has_remote
from git_knowledge.session.session import Session
from git_knowledge.sharing.githooks.blocks import NAMES
from git_knowledge.sharing.githooks.chosen_outputs import add_outputs
from git_knowledge.sharing.githooks.install import install_hooks
from git_knowledge.sharing.githooks.news import take_arrivals
from git_knowledge.sharing.sync.pull import Pulled, pull
from git_knowledge.sharing.sync.refspecs import connect
from git_knowledge.text.plain import count
from git_knowledge.tracking.rewrites.search import follow_rewrites

_PUBLISHED = (
    "From now on `git push` to {remote} stages the branch's marks and its best few captures. "
    "It also publishes the captures of the commits that are there, staged ones too: "
    "their statements, quotes, verdicts, and your name and address. Captures from conversations and from branches "
    "that you have not pushed stay here. To switch that off: git knowledge config hooks.pre-push false"
)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("remote", nargs="?", metavar="REMOTE", help="the remote to trust and publish to")
    parser.add_argument(
        "--with", dest="outputs", default="", metavar="PLUGIN,...", help="also write approved captures with these"
    )


def run(session: Session, args: Namespace) -> None:
    session.stop_journalling()
    remote = _chosen_remote(session, args.remote)
    outputs = [name.strip() for name in args.outputs.split(",") if name.strip()]
    session.outputs.require(outputs)

    connect(session, remote)
    if outputs:
        add_outputs(session, outputs)
    arrivals = take_arrivals(session)
    _start_bookmark(session)
    pulled = _receive(session, remote) if remote else Pulled()
    news = arrivals.received()
    received, relinked = sorted({*pulled.received, *news}), [*pulled.relinked, *follow_rewrites(session).relinked]
    host, missing = install_hooks(session)

    installed = [name for name in NAMES if name not in missing]
    moments = ", ".join(name.partition("-")[2] for name in installed)
    console, used = session.console, session.outputs.defaults()
    hooks = {"host": host.kind, "installed": installed, "missing": missing}
    console.data({"remote": remote, "hooks": hooks, "outputs": used, "received": received, "relinked": relinked})
    show_fact(console, "Remote", f"{remote} ({count(len(news), 'capture')} received)" if remote else "none")
    show_fact(console, "Hooks", f"on {moments}" if installed else "none yet")
    show_fact(console, "Outputs", ", ".join(used) or "none")
    console.out()
    no_remote = "Nothing will be published until you run `git knowledge init REMOTE`."
    paragraph(console, _PUBLISHED.format(remote=remote) if remote else no_remote)
    commands = plugin_commands(session.plugins) if outputs else {}
    for name in outputs:
        if f"{name} init" in commands and not session.outputs.declared[name].default:
            console.note(f"Next: git knowledge {name} init")
    if console.interactive and not args.json:
        session.plugins.call_all("knowledge_init", project=session.project)


def _chosen_remote(session: Session, given: str | None) -> str | None:
    if given is None:
        return session.remote if has_remote(session) else None
    if f"remote.{given}.url" not in session.repo.config:
        raise KnowledgeError(f"there is no remote named {given}", "`git remote` lists them")
    return given


def _start_bookmark(session: Session) -> None:
    """Makes the hooks start from now. What was merged earlier is for `bootstrap`."""
    if already_read(session.repo) is None:
        refs = main_branch(session)[1]
        set_bookmark(session.repo, refs[min(refs)] if refs else session.head)


def _receive(session: Session, remote: str) -> Pulled:
    try:
        return pull(session, remote, unattended=not session.console.interactive)
    except KnowledgeError as error:
        session.console.warn(f"{error}; the next `git pull` will bring the team's knowledge")
        return Pulled()


COMMAND = Command(name="init", help=__doc__, run=run, configure=configure, confirms=True)
