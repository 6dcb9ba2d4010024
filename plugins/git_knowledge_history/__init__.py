"""Find knowledge in commit messages, comments and documents, offline."""

from __future__ import annotations

from collections.abc import Iterator

from git_knowledge.api import Project, Proposal, Skip, Source, hookimpl


@hookimpl
def knowledge_propose(project: Project, source: Source) -> Iterator[Proposal | Skip]:
    # Every command loads this module, so the patterns and weights are loaded only when there is history to read.
    if source.kind in ("range", "cycle"):
        from git_knowledge_history.ranges import propose_from_range
        from git_knowledge_history.ranker import shipped_ranker

        yield from propose_from_range(project, source, shipped_ranker())
    elif source.kind == "tree":
        from git_knowledge_history.bootstrap import Bootstrap
        from git_knowledge_history.ranker import shipped_ranker

        yield from Bootstrap(project, source, shipped_ranker()).propose()
