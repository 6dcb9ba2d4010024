"""Stage the best of what is still true at HEAD: from comments, documents, and the messages behind surviving lines."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.capture.extraction.extract import extract
from git_knowledge.cli.arguments import positive
from git_knowledge.cli.extract_options import add_extract_options, show_extracted, with_options
from git_knowledge.cli.parsers import add_plugin_flags, run_offered
from git_knowledge.errors import KnowledgeError
from git_knowledge.model.command import Command
from git_knowledge.model.contracts import Source
from git_knowledge.session.session import Session
from git_knowledge.text.plain import is_inside


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    parser.add_argument("--limit", type=positive, default=50, metavar="N", help="stage the best N; by default, 50")
    parser.add_argument("--since", default="", metavar="DATE", help="only what was written since then")
    add_extract_options(parser)
    add_plugin_flags(parser, "bootstrap")


def run(session: Session, args: Namespace) -> int:
    head = session.repo.commit("HEAD")
    paths = [session.repo.from_top(path) for path in args.paths]
    for path in filter(None, paths):
        if not is_inside(path) or not session.repo.read(f"{head}:{path}"):
            raise KnowledgeError(f"there is no {path} in HEAD", "name a committed file or folder")
    source = Source(kind="tree", revision=head, paths=tuple(paths) if all(paths) else (), since=args.since)
    args.source = with_options(session, source, args)
    if args.flags:
        return max(run_offered(flag, session, args) or 0 for flag in args.flags)
    show_extracted(session, extract(session, args.source), args)
    return 0


COMMAND = Command(name="bootstrap", help=__doc__, run=run, configure=configure, paged=True)
