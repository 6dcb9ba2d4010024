"""Joins a list that somebody typed to the sentence that it finishes."""

from __future__ import annotations

import re

from git_knowledge.text.markdown import list_marker
from git_knowledge.text.patterns import lazy_pattern

_CONJUNCTION = lazy_pattern(r"\b(?:but|because|since|although|whereas|unless|so that|and|or):?$")
_STANDS_ALONE = lazy_pattern(r"(?i)\b(?:always|never|must|should|do not|don['’]t|use|prefer|avoid|is|are)\b")
_LONGEST_FRAGMENT, _SHORTEST_LEAD = 6, 4


def joined_lists(text: str) -> str:
    """The text with a list on the line of its lead-in, if that stops at a conjunction or the items are mere fragments.

    Any other list stays as it is, since each of its items may make a point of its own. No other line moves.
    """
    lines, done, start = text.split("\n"), list[str](), 0
    while start < len(lines):
        lead = lines[start].rstrip()
        is_cut = bool(_CONJUNCTION.search(lead[-12:]))
        opens = is_cut or (lead.endswith(":") and len(lead.split()) >= _SHORTEST_LEAD)
        items, end = _list_below(lines, start) if opens else ([], start + 1)
        if items and lead[0] != "#" and (is_cut or all(map(_is_fragment, items))):
            done.append(f"{lead} {'; '.join(re.sub(r'[.,;]$', '', item) for item in items)}.")
            done += [""] * (end - start - 1)
            start = end
        else:
            done.append(lines[start])
            start += 1
    return "\n".join(done)


def _is_fragment(item: str) -> bool:
    return len(item.split()) <= _LONGEST_FRAGMENT and not _STANDS_ALONE.search(item)


def _list_below(lines: list[str], lead: int) -> tuple[list[str], int]:
    """The items that follow a line, and the line after them. An item's own list is indented below it."""
    items, end = list[str](), lead + 1
    least = _indent(lines[lead]) + 1 if list_marker(lines[lead]) else 0
    for number in range(lead + 1, len(lines)):
        line = lines[number]
        if not line.strip():
            continue
        if (bullet := list_marker(line)) and _indent(line) >= least:
            items.append(line.removeprefix(bullet).strip())
        elif items and number == end and not bullet and _indent(line):
            items[-1] += f" {line.strip()}"
        else:
            break
        end = number + 1
    return items, end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
