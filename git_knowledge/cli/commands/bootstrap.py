"""Stage the best of what is still true at HEAD: from comments, documents, and the messages behind surviving lines."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from git_knowledge.cli.arguments import positive
from git_knowledge.cli.tuning import add_tuning, show_extracted, tuned
from git_knowledge.contracts import Source
from git_knowledge.errors import KnowledgeError
from git_knowledge.extraction.extract import extract
from git_knowledge.session import Session
from git_knowledge.text import is_inside

PAGED = True


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="only these files or folders")
    parser.add_argument("--limit", type=positive, default=50, metavar="N", help="stage the best N (default: 50)")
    parser.add_argument("--since", default="", metavar="DATE", help="only what was written since then")
    add_tuning(parser)


def run(session: Session, args: Namespace) -> None:
    head = session.repo.commit("HEAD")
    paths = [session.repo.from_top(path) for path in args.paths]
    for path in filter(None, paths):
        if not is_inside(path) or not session.repo.read(f"{head}:{path}"):
            raise KnowledgeError(f"there is no {path} in HEAD", "name a committed file or folder")
    source = Source(kind="tree", revision=head, paths=tuple(paths) if all(paths) else (), since=args.since)
    show_extracted(session, extract(session, tuned(source, args)), args)
