"""What `context` and `search` give in a clone that has not fetched the record: what its commit's files hold."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from git_knowledge.lookup.context import Briefing, tokens
from git_knowledge.lookup.for_hooks import all_unfetched, unfetched
from git_knowledge.lookup.passages import ENOUGH
from git_knowledge.lookup.relevance import rarities
from git_knowledge.model.contracts import Holding
from git_knowledge.session.session import Session
from git_knowledge.store.terms import terms
from git_knowledge.text.plain import one_line
from git_knowledge.text.prose.words import stem
from git_knowledge.text.secrets.redact import redact


def search_files(session: Session, text: str) -> list[Holding]:
    """The holdings that have most of the text's weight, the best first. As in the record, a word's start will do."""
    weights = {stem(word): rarity for word, rarity in rarities(text).items()}

    def weight(holding: Holding) -> float:
        cited = (item.path or "" for item in holding.evidence)
        said = " ".join((holding.title, holding.statement, holding.reason, *holding.tags, *cited))
        words = "".join(f" {stem(word)} " for word in terms(said))
        return sum(rarity for word, rarity in weights.items() if f" {word}{'' if word[2:] else ' '}" in words)

    weighed = [(weight(holding), holding) for holding in all_unfetched(session)]
    needed = ENOUGH * sum(weights.values())
    best = [holding for held, holding in sorted(weighed, key=lambda pair: -pair[0]) if held >= needed > 0]
    return [replace(holding, statement=redact(one_line(holding.statement))) for holding in best]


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
