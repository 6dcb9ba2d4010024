"""A file of rules, or their block in AGENTS.md. All text but our own lines and globs stays as it is."""

from __future__ import annotations

import re
from collections.abc import Iterator

from git_knowledge.api import CODEX_BYTES, KnowledgeError, MarkdownDocument, checked_out_size, front_matter_end
from git_knowledge_rules.clients import BEGIN, CODEX, END, Client
from git_knowledge_rules.lines import Rule, read_rule
from git_knowledge_rules.places import globs

#: An agent reads the whole of a file, for every task in its area.
MOST_BYTES = 16_000
_MOST_RULES, _MOST_GLOBS = 180, 1_000
_HEADING = "Rules that this project has learned"
_OUR_KEYS = re.compile(r"(?m)^(?:paths|globs|alwaysApply|applyTo):.*\n(?:[ -].*\n)*")
_BULLET = r"(?:[-*+]|\d{1,9}[.)])[ \t\xa0]"
_PIECE = re.compile(rf"(?m)^{_BULLET}.*(?:(?<!-->)\n[ \t]+(?!{_BULLET})\S.*)*|^.*$")


class RuleFile:
    def __init__(self, client: Client, path: str, text: str) -> None:
        self.client, self.path = client, path
        self._before = self._after = self._other_keys = ""
        body = self._cut_block(text) if client is CODEX else self._cut_front_matter(text)
        body = body or f"{'##' if client is CODEX else '#'} {_HEADING}\n\n"
        #: Rules, and the other lines between them.
        self._pieces = [read_rule(piece) or piece for piece in _PIECE.findall(body.removesuffix("\n"))]

    def _cut_front_matter(self, text: str) -> str:
        lines, end = text.split("\n"), front_matter_end(text)
        self._other_keys = _OUR_KEYS.sub("", "".join(f"{line}\n" for line in lines[:end][1:-1]))
        return "\n".join(lines[end:]).lstrip("\n")

    def _cut_block(self, text: str) -> str:
        lines, code = text.split("\n"), MarkdownDocument(self.path, text).fenced_lines()
        marks = [at for at, line in enumerate(lines) if line.strip() in (BEGIN, END) and at not in code]
        if not marks:
            gap = "" if not text or text.endswith("\n\n") else "\n" if text.endswith("\n") else "\n\n"
            self._before, self._after = f"{text}{gap}{BEGIN}\n", f"{END}\n"
            return ""
        if [lines[at].strip() for at in marks] != [BEGIN, END]:
            raise KnowledgeError(f"{self.path} must have one {BEGIN} and then one {END}", "put them right by hand")
        self._before, self._after = "\n".join([*lines[: marks[0] + 1], ""]), "\n".join(lines[marks[1] :])
        return "\n".join([*lines[marks[0] + 1 : marks[1]], ""])

    @property
    def rules(self) -> list[Rule]:
        return [piece for piece in self._pieces if isinstance(piece, Rule)]

    @property
    def other_text(self) -> list[str]:
        """The words that are neither rules nor derived from them."""
        others = (piece for piece in self._pieces if isinstance(piece, str))
        return " ".join([self._before, self._other_keys, *others, self._after]).split()

    @property
    def is_empty(self) -> bool:
        return not self.rules and self.other_text == f"# {_HEADING}".split()

    @property
    def globs(self) -> list[str]:
        """None if it is always loaded."""
        found = {glob for rule in self.rules for place in rule.places for glob in globs(place)}
        return sorted(found) if all(rule.places for rule in self.rules) else []

    @property
    def text(self) -> str:
        keys = "".join(f"{line}\n" for line in self.client.front(self.globs)) + self._other_keys
        front = f"---\n{keys}---\n\n" if keys else ""
        return f"{self._before}{front}{self._body}{self._after}"

    @property
    def _body(self) -> str:
        return "".join(f"{piece if isinstance(piece, str) else piece.text}\n" for piece in self._pieces)

    def excess(self) -> str:
        """The limit that it is over, or ""."""
        if self.client is CODEX and checked_out_size(self.text) > CODEX_BYTES:
            return f"Codex reads only {CODEX_BYTES:,} bytes of it"
        if checked_out_size(self._body) > MOST_BYTES or len(self.rules) > _MOST_RULES or len(self.globs) > _MOST_GLOBS:
            return f"it takes {_MOST_RULES} rules, {MOST_BYTES:,} bytes of them, and {_MOST_GLOBS:,} globs"
        return ""

    def numbered(self) -> Iterator[tuple[Rule, tuple[int, int]]]:
        """Each rule, with its first and last line."""
        line = self.text.count("\n") - self._after.count("\n") - self._body.count("\n")
        for piece in self._pieces:
            first, line = line + 1, line + 1 + (0 if isinstance(piece, str) else piece.text.count("\n"))
            if isinstance(piece, Rule):
                yield piece, (first, line)

    def add(self, rule: Rule) -> None:
        later = (at for at, piece in enumerate(self._pieces) if isinstance(piece, Rule) and piece.order > rule.order)
        self._pieces.insert(next(later, len(self._pieces)), rule)

    def remove(self, rule: Rule) -> None:
        self._pieces.remove(rule)

    def replace(self, old: Rule, new: Rule) -> None:
        self._pieces[self._pieces.index(old)] = new
