"""Stages what Claude Code keeps in its memory folder, which only one person's agent would ever see."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path

from git_knowledge.capture.extraction.extract import apply_threshold
from git_knowledge.capture.extraction.staging import Batch, stage
from git_knowledge.capture.transcripts.homes import LONGEST_PROJECT_NAME, claude_home, claude_project_name
from git_knowledge.capture.transcripts.lines import record_in
from git_knowledge.capture.transcripts.parser import mapping, string
from git_knowledge.errors import KnowledgeError
from git_knowledge.files.disk import read_bytes
from git_knowledge.git.repository import Repository
from git_knowledge.model.captures import Evidence
from git_knowledge.model.contracts import Outcome, Proposal, Skip
from git_knowledge.session.session import Session
from git_knowledge.text.encoding import TextFile
from git_knowledge.text.lists import joined_lists
from git_knowledge.text.markdown import blocks, front_matter_end, markdown_prose
from git_knowledge.text.stated import stated_blocks

_LARGEST_FILE = 200_000
_FEWEST_WORDS = 4
_LABEL = re.compile(r"(?im)^[ \t]*(?:[-*] |#+ )?[*_]{0,2}(why|how to apply)[*_]{0,2}(?: ?:[*_]{0,2}|[ \t]*$)")
_TYPE = re.compile(r"""(?im)^[ \t]*type:\s*["']?(\w+)""")
_INDEX_ENTRY = re.compile(r"[\W\d]*\[[^\]]*\]\([^)]*\.md\)")
# Feedback is what the person told the agent. The rest is what the agent noted by itself.
_FEEDBACK_SCORE, _OTHER_SCORE = 0.8, 0.6


def extract_memory(session: Session, named: str, *, limit: int | None, threshold: float | None) -> Outcome:
    """Stages private captures from a folder or one file of it. With no name, it is this repository's folder."""
    place = Path(named) if named else _memory_folder(session.repo)
    paths = [place] if place.is_file() else sorted(path for path in place.rglob("*.md") if path.is_file())
    if not paths:
        raise KnowledgeError(f"there is no memory of Claude Code in {place}", "name its folder; /memory shows it")
    found = (apply_threshold(threshold or 0, item) for path in paths for item in _from_file(path))
    return stage(session, Batch(found, limit, private=True), command="extract")


def _memory_folder(repo: Repository) -> Path:
    settings = mapping(record_in(read_bytes(str(claude_home() / "settings.json")) or b""))
    if chosen := string(settings.get("autoMemoryDirectory")):
        return Path(os.path.expanduser(chosen))
    # All worktrees share the memory of the main one.
    common = Path(repo.common_dir)
    main = (
        repo.working_tree() if repo.git_dir == repo.common_dir else common.parent if common.name == ".git" else common
    )
    projects, name = claude_home() / "projects", claude_project_name(str(main))
    hashed = list(projects.glob(f"{name}-*/memory")) if len(name) == LONGEST_PROJECT_NAME else []
    return hashed[0] if len(hashed) == 1 else projects / name / "memory"


def _from_file(path: Path) -> Iterator[Proposal | Skip]:
    try:
        with path.open("rb") as opened:
            content = opened.read(_LARGEST_FILE + 1)
        if len(content) > _LARGEST_FILE:
            yield Skip(reason="too large", detail=f"the limit is {_LARGEST_FILE:,} bytes", source=path.name)
        elif (file := TextFile(content)).binary:
            yield Skip(reason="unreadable", detail=f"{path.name} is not a text file", source=path.name)
        elif path.name != "MEMORY.md" and (front_matter_end(file.text) or _LABEL.search(file.text)):
            yield _one_memory(path.name, file.text)
        else:
            yield from _loose_notes(path.name, file.text)
    except (OSError, KnowledgeError) as error:
        yield Skip(reason="unreadable", detail=str(error), source=path.name)


def _one_memory(name: str, text: str) -> Proposal | Skip:
    """A memory leads with its point. Its reason follows "Why", and its use "How to apply"."""
    lines, front = text.split("\n"), front_matter_end(text)
    sort = found[1].lower() if (found := _TYPE.search("\n".join(lines[:front]))) else ""
    if sort == "user":
        return Skip(reason="personal", detail="it is about you, not the project", source=name)
    lead, *labelled = _LABEL.split("\n".join(lines[front:]))
    if not (paragraphs := _paragraphs(lead)):
        return Skip(reason="no statement", detail="no paragraph leads it", source=name)
    statement, *more = paragraphs
    details = {"more": " ".join(more)}
    for label, section in zip(labelled[::2], labelled[1::2], strict=True):
        details[label.lower()] = " ".join([details.get(label.lower(), ""), *_paragraphs(section.lstrip())]).strip()
    reason = details.pop("why", "")
    return Proposal(
        statement=statement,
        reason=reason[:1].upper() + reason[1:],
        details={label: value for label, value in details.items() if value},
        kind="reference" if sort == "reference" else "",
        evidence=(_cited(name, statement),),
        score=_FEEDBACK_SCORE if sort == "feedback" else _OTHER_SCORE,
        passage=statement,
        origin="claude memory",
    )


def _paragraphs(markdown: str) -> list[str]:
    """Each paragraph as one line. One that ends in a colon takes the list or the code that it announces."""
    found: list[str] = []
    announced = False
    for block in blocks(joined_lists(markdown)):
        if block.kind == "html":
            continue
        text = markdown_prose(block.text) if block.kind == "paragraph" else f"`{' '.join(block.text.split())}`"
        after_colon = bool(found) and found[-1].endswith(":")
        if after_colon or (announced and block.depth):
            found[-1] += f" {text}" if found[-1].endswith((":", ".")) else f"; {text}"
            announced = bool(block.depth)
        else:
            found.append(text)
            announced = False
    return found


def _loose_notes(name: str, text: str) -> Iterator[Proposal]:
    """The index, and files from before memories had front matter, hold a note in each item or paragraph."""
    lines = text.split("\n")
    for block in stated_blocks(joined_lists(text)):
        is_note = len(block.text.split()) >= _FEWEST_WORDS and not block.text.endswith(":")
        if is_note and not _INDEX_ENTRY.match(lines[block.start]):
            evidence = _cited(f"{name}, line {block.start + 1}", block.text)
            yield Proposal(statement=block.text, evidence=(evidence,), passage=block.text, origin="claude memory")


def _cited(place: str, quote: str) -> Evidence:
    return Evidence(type="conversation", source=f"claude memory {place}", quote=quote)
