"""Find captures by their words, the most relevant first. No character in the text has a special meaning."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from git_knowledge.cli.selection import add_filters, filter_from
from git_knowledge.display.captures import show_holding, show_list
from git_knowledge.display.wrapping import defused, paragraph
from git_knowledge.lookup.search import search
from git_knowledge.model.command import Command
from git_knowledge.model.console import Console
from git_knowledge.session.remotes import never_fetched
from git_knowledge.session.session import Session
from git_knowledge.text.plain import one_line

if TYPE_CHECKING:
    from git_knowledge.lookup.passages import Passage
    from git_knowledge.model.contracts import Holding

_USUAL_LIMIT = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT", help="words, identifiers or parts of them, or a question")
    add_filters(parser)


def run(session: Session, args: Namespace) -> None:
    console, text, limit = session.console, " ".join(args.text), args.limit or _USUAL_LIMIT
    found = search(session, text, filter_from(session, args), limit + 1)
    captures = found.captures[:limit]
    missing: list[str] = []
    offered: list[Passage] = []
    if not found.whole:
        from git_knowledge.lookup.relevance import unheld

        missing = unheld(session.store.index, text)
    # A filter asks for captures, and no file or passage could pass it.
    is_filtered = args.status or args.kind or args.tag or args.path
    written = _written(session, text)[:limit] if not is_filtered and never_fetched(session) else []
    if not (found.sure or written or is_filtered):
        from git_knowledge.lookup.passages import passages

        offered = passages(session, text, captures)
    console.data(
        {
            "captures": [capture.to_json() for capture in captures],
            "written": [{"id": item.capture, "statement": item.statement, "path": item.path} for item in written],
            "missing_words": missing,
            "passages": [passage.to_json() for passage in offered],
        }
    )
    show_list(console, captures)
    for place, holding in enumerate(written, len(captures)):
        if place:
            console.out()
        show_holding(console, holding)
    if not captures and not written:
        console.note("No capture matches.")
    elif len(found.captures) > limit and not args.limit:
        console.note(f"These are the best {limit}; --limit shows more.")
    if missing and not (found.sure or written) and session.store.index.has_any():
        console.note(f"Words that no capture holds: {', '.join(missing)}.")
    if offered:
        if captures:
            console.out()
        _show_passages(console, offered)


def _written(session: Session, text: str) -> list[Holding]:
    from git_knowledge.lookup.from_files import search_files

    return search_files(session, text)


def _show_passages(console: Console, offered: list[Passage]) -> None:
    console.out(("bold", "Unreviewed, from documents and commit messages:"))
    for passage in offered:
        console.out()
        if passage.commit:
            console.out(("yellow", passage.commit[:10]), ("dim", defused(f" {passage.date} {passage.subject}")))
        elif passage.lines:
            console.out(("blue", defused(one_line(f"{passage.path}:{passage.lines[0]}"))))
        if passage.text != passage.subject:
            paragraph(console, passage.text, indent=4)


COMMAND = Command(name="search", help=__doc__, run=run, configure=configure, paged=True)
