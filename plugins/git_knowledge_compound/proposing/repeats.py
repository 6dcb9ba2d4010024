"""An ADR that was read by its structure is not also mined for likely sentences.

That would give a dozen more captures, and pass off what a proposed, rejected or superseded record says as true.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from git_knowledge.api import KnowledgeError, Proposal, Skip, Source
from git_knowledge_compound.adr.record import records
from git_knowledge_compound.roles import ADR, NAME
from git_knowledge_compound.words import overlap
from git_knowledge_compound.writing.workspace import Workspace

_SAME_POINT = 0.6


def without_repeats(
    source: Source, proposals: Sequence[Proposal], workspace: Workspace, mined: set[str]
) -> Iterator[Proposal | Skip]:
    """`mined` are the ADR files that other plugins cite.

    In a record that stands, explicit marks stay. So does whatever says something else, if the user asked for a model
    or for more.
    """
    ours: defaultdict[str | None, list[str]] = defaultdict(list)
    for item in proposals:
        if item.origin == NAME and ADR in item.details:
            ours[item.evidence[0].path].append(item.statement)
    void = {path for path in mined if _is_void(workspace, path)}
    wants_more = source.llm or source.threshold is not None
    for item in proposals:
        path = item.evidence[0].path if item.evidence else None
        if item.origin == NAME or (path not in ours and path not in void):
            yield item
            continue
        is_repeat = any(overlap(item.statement, statement) >= _SAME_POINT for statement in ours.get(path, ()))
        if path not in void and not is_repeat and (wants_more or item.score >= 1):
            yield item
        elif source.explain:
            yield Skip(reason="read as an ADR", statement=item.statement, source=path or "")


def _is_void(workspace: Workspace, path: str) -> bool:
    try:
        found = records(workspace.document(path))
    except KnowledgeError:
        return False
    return bool(found) and all(record.status != "accepted" for record in found)
