"""The `dex` commands. Their flags are declared here, and each one's module is imported only when it runs."""

from __future__ import annotations

from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial

from git_knowledge.api import Command
from git_knowledge_dex.formats import DECISION, FORMATS, LEARNING, PATTERN, RESEARCH, Format

#: The flag that fills each section which has no field of its own in a capture.
SECTION_FLAGS = {
    "Examples": "example",
    "When to apply": "when",
    "What Works": "works",
    "What Doesn't Work": "fails",
    "Key Findings": "finding",
    "Reproduction Steps": "step",
    "Open Questions": "question",
}


def commands() -> list[Command]:
    return [
        _command("init", "setup", "Make the four folders of documents", _init),
        _command("migrate", "migration", "Move .claude/docs to .ai/docs, where the instructions are in AGENTS.md"),
        _command(
            "status",
            "status",
            "Show the length of CLAUDE.md or AGENTS.md, and the documents' number and age",
            asks=False,
        ),
        _command(
            "lint",
            "lint",
            "Check that documents are short, specific and clear alone. It exits with 1 if one is not",
            _lint,
            asks=False,
        ),
        _command(
            "import",
            "setup",
            "Record existing documents as approved captures. It changes no file",
            _dry_run,
            asks=False,
        ),
        _command("learn", "capture", "Write a learning: a discovery, a fix or a gotcha", partial(_text, [LEARNING])),
        _command("pattern", "capture", "Write a pattern: a reusable approach", partial(_text, [PATTERN])),
        _command("research", "capture", "Write up an investigation", partial(_text, [RESEARCH])),
        _command(
            "grok", "capture", "Write a statement as whichever kind of document suits it", partial(_text, [*FORMATS])
        ),
        _command("graduate", "capture", "Turn a learning into a pattern", _graduate),
        _command("promote", "instructions", "Put a document's rule in CLAUDE.md or AGENTS.md", _promote),
        _command("demote", "instructions", "Remove rules from CLAUDE.md or AGENTS.md", _demote),
        _command("extract-section", "instructions", "Move a section of CLAUDE.md or AGENTS.md to a document", _extract),
        _command(
            "sharpen", "sharpen", "Find an agent's wasted effort in a conversation, and write the fixes", _sharpen
        ),
    ]


def _command(
    name: str, module: str, text: str, configure: Callable[[ArgumentParser], object] | None = None, *, asks: bool = True
) -> Command:
    run = f"{__name__}.{module}:run_{name.replace('-', '_')}"
    return Command(name=f"dex {name}", help=f"{text}.", run=run, configure=configure, confirms=asks)


def _init(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--reminder", action="store_true", help="add a line that tells agents to record what they learn"
    )


def _lint(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="documents or folders of them; by default, all")


def _dry_run(parser: ArgumentParser) -> None:
    parser.add_argument("-n", "--dry-run", action="store_true", help="show what would change, and write nothing")


def _text(forms: list[Format], parser: ArgumentParser) -> None:
    parser.add_argument("statement", nargs="?", metavar="STATEMENT", help="what to do; without it, the editor opens")
    parser.add_argument("--title", default="", help="a short directive")
    parser.add_argument("--tag", action="append", default=[], help="tags, with commas between them")
    parser.add_argument("--cite", action="append", default=[], metavar="PATH:A-B", help="the lines that it is about")
    parser.add_argument(
        "--scope", default="", metavar="GLOB", help='where it holds: a glob from the top, "project" or "lines"'
    )
    parser.add_argument("--reason", default="", help="more of why, if the statement does not say it all")
    if RESEARCH in forms:
        parser.add_argument("--environment", help="the versions and settings that matter")
    _sections(forms, parser)
    parser.add_argument("--force", action="store_true", help="save it even if it fails a quality check")


def _sections(forms: list[Format], parser: ArgumentParser) -> None:
    for title, flag in SECTION_FLAGS.items():
        if any(title in form.sections for form in forms):
            parser.add_argument(f"--{flag}", action="append", metavar="TEXT", help=f"an entry under {title}")
    if PATTERN in forms or DECISION in forms:
        parser.add_argument("--alternative", action="append", metavar="TEXT", help="another way, and when or why not")
    if any(form.promotable for form in forms):
        parser.add_argument("--promote", action="store_true", help="also put its rule in CLAUDE.md or AGENTS.md")


def _graduate(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="the learning's capture")
    _sections([PATTERN], parser)


def _promote(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="+", metavar="ID", help="approved learnings or patterns")


def _demote(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="by default, all that are stale, superseded or rejected")


def _extract(parser: ArgumentParser) -> None:
    parser.add_argument(
        "section", nargs="?", metavar="TITLE", help="its ## heading; without it, they are listed by size"
    )
    parser.add_argument("--summary", default="", help="a line to leave above the path")


def _sharpen(parser: ArgumentParser) -> None:
    parser.add_argument(
        "transcript", nargs="?", metavar="FILE", help="by default, this repository's latest conversation"
    )
    parser.add_argument("--promote", action="store_true", help="also put missing rules in CLAUDE.md or AGENTS.md")
    parser.add_argument("--llm", action="store_true", help="use the language model that you configured")
    _dry_run(parser)
