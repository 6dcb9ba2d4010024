"""One rule's line: how it is written, and read back."""

from __future__ import annotations

import hashlib
import re
from typing import NamedTuple

from git_knowledge.api import Capture, inert_markdown, list_marker, marker, one_line, plain_markdown
from git_knowledge_rules.places import places

_EVERYWHERE = "Everywhere"
_ITEM = re.compile(r"(.*)<!-- git-knowledge: ([0-9a-f]{12}) ([0-9a-f]{4}) -->(.*)")
_LEAD = re.compile(rf"({_EVERYWHERE}|`[^`]+`(?:, `[^`]+`)*): ")


class Rule(NamedTuple):
    capture: str
    places: tuple[str, ...]
    statement: str
    #: As it stands in the file, where a formatter may have wrapped it.
    text: str
    #: Whether somebody has changed it. That tells which of a capture's copies to believe.
    by_hand: bool = False

    @property
    def order(self) -> tuple[tuple[str, ...], str]:
        """Ids are random, so two branches seldom add a line at the same point."""
        return self.places, self.capture


def rule_for(capture: Capture) -> Rule:
    named = places(capture)
    lead = ", ".join(f"`{place}`" for place in named) or _EVERYWHERE
    said = inert_markdown(capture.statement)
    statement = plain_markdown(said)
    line = f"- {lead}: {said} <!-- {marker(capture.id)} {_digest(named, statement)} -->"
    return Rule(capture.id, named, statement, line)


def read_rule(text: str) -> Rule | None:
    bullet = list_marker(text)
    item = _ITEM.fullmatch(one_line(text.removeprefix(bullet)))
    if not item or not bullet:
        return None
    lead = _LEAD.match(item[1])
    named = tuple(re.findall("`([^`]+)`", lead[1])) if lead else ()
    statement = plain_markdown(item[1][lead.end() if lead else 0 :] + item[4])
    return Rule(item[2], named, statement, text, item[3] != _digest(named, statement))


def _digest(named: tuple[str, ...], statement: str) -> str:
    return hashlib.sha256(one_line(" ".join([*named, statement])).encode()).hexdigest()[:4]
