"""What `context` prints in a clone that has not fetched the record: the knowledge that its commit's files hold."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.lookup.context import Briefing, tokens
from git_knowledge.lookup.for_hooks import unfetched
from git_knowledge.session.session import Session
from git_knowledge.text.plain import one_line
from git_knowledge.text.secrets.redact import redact


def briefing_from_files(session: Session, paths: Sequence[str], budget: int) -> Briefing:
    """The project's rules, then what concerns the paths. Each names its file, since its lines cannot be followed."""
    holdings = [*unfetched(session, []), *(unfetched(session, paths) if paths else ())]
    lines = []
    for holding in holdings:
        line = redact(one_line(f"- {holding.kind or 'rule'}: {holding.statement} (written in {holding.path})"))
        if tokens(line) <= budget:
            lines.append(f"{line}\n")
            budget -= tokens(line)
    return Briefing(text="".join(lines), captures=[], omitted=len(holdings) - len(lines))
