"""Reads the rule files that a tree has, and both sides of any that a merge left in conflict."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from git_knowledge.api import Files, Holding, KnowledgeError, MarkdownDocument, Skip, conflict_sides, first_conflict
from git_knowledge_rules.clients import CLIENTS, CODEX, Client, is_present
from git_knowledge_rules.rule_file import RuleFile


def paths_of(client: Client, files: Files) -> list[str]:
    if not is_present(client, files):
        return []
    if client is CODEX:
        return [client.home]
    return [path for path in files.walk(client.folder) if path.endswith(client.suffix)]


def is_conflicted(path: str, text: str) -> bool:
    return "<<<<<<<" in text and first_conflict(text, MarkdownDocument(path, text).fenced_lines()) is not None


def read_file(client: Client, files: Files, path: str, base: Callable[[], str] = str) -> RuleFile:
    """Of a conflict it keeps what either side did to the rules of the `base`. The record then has the last word."""
    text = files.read(path) or ""
    if not is_conflicted(path, text):
        return RuleFile(client, path, text)
    ours, theirs = (RuleFile(client, path, side) for side in conflict_sides(path, text))
    refusal = KnowledgeError(f"{path} has a merge conflict in text that people wrote", "resolve it by hand")
    if ours.other_text != theirs.other_text:
        raise refusal
    known = {rule.capture: rule for rule in ours.rules}
    before, kept = RuleFile(client, path, base()).rules, {rule.capture for rule in theirs.rules}
    for rule in before:
        if rule.capture not in kept and known.get(rule.capture) == rule:
            ours.remove(rule)
    for rule in (rule for rule in theirs.rules if rule not in before):
        if not (mine := known.get(rule.capture)):
            ours.add(rule)
        elif rule.by_hand and mine.by_hand and rule != mine and mine not in before:
            raise refusal
        elif rule.by_hand or mine in before:
            ours.replace(mine, rule)
    return ours


def holdings(files: Files) -> list[Holding | Skip]:
    """Copies that were changed by hand come first, since the core goes by a capture's first holding."""
    return [found for _, found in sorted(_holdings(files), key=lambda pair: not pair[0])]


def _holdings(files: Files) -> Iterator[tuple[bool, Holding | Skip]]:
    for client in CLIENTS:
        try:
            for path in paths_of(client, files):
                is_open = is_conflicted(path, files.read(path) or "")
                for rule, lines in read_file(client, files, path).numbered():
                    # A file that is still in conflict has chosen no wording.
                    statement = "" if is_open and not rule.by_hand else rule.statement
                    yield rule.by_hand, Holding(statement=statement, path=path, lines=lines, capture=rule.capture)
        except KnowledgeError as error:
            yield False, Skip(reason="unreadable", detail=str(error), source=client.home)
