"""Resolves the merge conflict that comes of two people adding a rule at the same place."""

from __future__ import annotations

import re

from git_knowledge.api import marked_ids
from git_knowledge_dex.instructions import Instructions

_RULES = r"((?:- .*<!-- git-knowledge: [\w ]+ -->\n)*)"
_HUNK = re.compile(rf"^<{{7}} .*\n{_RULES}(?:\|{{7}} .*\n{_RULES})?={{7}}\n{_RULES}>{{7}} .*\n", re.MULTILINE)


def with_both_sides(instructions: Instructions) -> Instructions:
    """Keeps the rules of both sides, in each conflict that holds nothing else. Any other is left to a person."""

    def resolve(hunk: re.Match[str]) -> str:
        ours, base, theirs = hunk.groups("")
        ids = marked_ids(ours + theirs)
        in_code = instructions.text.count("\n", 0, hunk.start()) in instructions.code
        # With a base, an empty side or an id twice, somebody removed or reworded a rule.
        only_added = ours and theirs and not base and len(ids) == len(set(ids))
        return ours + theirs if only_added and not in_code else hunk[0]

    if "<<<<<<< " not in instructions.text:
        return instructions
    return Instructions(instructions.path, _HUNK.sub(resolve, instructions.text))
