"""The audit log, which lists each fix that was written so that none is proposed twice."""

from __future__ import annotations

import re
from collections.abc import Sequence

from git_knowledge.api import Capture, Edit, Files, blocks, inert_markdown, plain_markdown, sentences
from git_knowledge_dex.discovery import SHARPEN_LOG

#: The detail in which a capture names the waste that it prevents.
CATEGORY = "waste"


def logged(files: Files, docs: str) -> list[str]:
    """The summaries in the log."""
    rows = (plain_markdown(block.text) for block in blocks(files.read(f"{docs}/{SHARPEN_LOG}") or "") if block.depth)
    return [re.sub(r" (?:→|->) \S+$", "", row.partition(": ")[2]) for row in rows if ": " in row]


def summary_of(statement: str) -> str:
    return sentences(statement)[0]


def log_edits(files: Files, docs: str, written: Sequence[tuple[Capture, str]]) -> list[Edit]:
    """Appends a row for each of the new documents that is a fix."""
    fixes = [(capture, path) for capture, path in written if CATEGORY in capture.details]
    if not fixes:
        return []
    log = f"{docs}/{SHARPEN_LOG}"
    text = (files.read(log) or "# Sharpen Audit Log").removesuffix("\n") + "\n"
    for capture, path in fixes:
        heading = f"## {capture.approved_at[:10]}"
        if re.findall(r"(?m)^## \S+", text)[-1:] != [heading]:
            text += f"\n{heading}\n\n"
        text += f"- {inert_markdown(f'{capture.details[CATEGORY]}: {summary_of(capture.statement)} → {path}')}\n"
    return [Edit(log, text)]
