"""Guesses names and extents in source code of any language, from its keywords and its indentation."""

from __future__ import annotations

from collections.abc import Sequence

from git_knowledge.api import lazy_pattern

_MODIFIERS = (
    r"pub(?:\(\w+\))?|export|default|async|static|public|private|protected|internal|final|abstract|override|unsafe"
    r"|const|inline|suspend|open|data|sealed"
)
_KEYWORDS = r"def|defp|class|fn|fun|function|func(?: \([^()]{1,80}\))?|struct|enum|trait|interface|type|module|sub"
_STATEMENTS = "return|else|if|new|throw|await|case|yield|raise|assert|go|defer|not|and|or|for|while|with|elif|let|match"
_DEFINITION = lazy_pattern(
    rf"\s*(?:(?:{_MODIFIERS}) ){{0,5}}(?:(?:{_KEYWORDS}) (?:self\.)?(\w+)"
    # In C and its kin a function starts with its type, not a keyword.
    rf"|(?!(?:{_STATEMENTS})\b)[\w<>\[\],:]+ [\w<>\[\], *&]{{0,60}}?\b(\w+)\((?:[^;]*[,{{)]|)$)"
)
_VARIABLE = lazy_pattern(r"\s*(?:[\w<>\[\]()]+ ){0,4}?(\w{3,})\??(?:: | = |[;,]$|\()")
_CONDITION = lazy_pattern(r"\s*(?:\} *)?(?:(?:else +|els?)?if|unless|case|when|except|catch|rescue)\b")
_LONGEST_LINE = 200
_GUARDED_LINES = 6
_LOOK_BACK = 200


def defined_name(line: str) -> str:
    """The function or type that a line defines, or ""."""
    match = _DEFINITION.match(line[:_LONGEST_LINE].rstrip())
    name = (match[1] or match[2]) if match else ""
    return "" if name in ("func", "function") else name


def declared_name(line: str) -> str:
    """The field, constant or method on a line that is known to declare one, or ""."""
    match = _VARIABLE.match(line[:_LONGEST_LINE].rstrip())
    return match[1] if match else ""


def enclosing_name(lines: Sequence[str], index: int, heading: str) -> str:
    """The function or type that a line is in. `heading` is git's guess, for when that is above the lines."""
    margin = _indent(next((line for line in lines[index : index + 3] if line.strip()), ""))
    for line in reversed(lines[max(0, index - _LOOK_BACK) : index]):
        if not margin:
            return ""
        if _indent(line) < margin and line.lstrip()[:1] not in ")]{#":
            if name := defined_name(line):
                return name
            margin = _indent(line)
    return defined_name(heading) if margin else ""


def guarded_lines(lines: Sequence[str], first: int, last: int, markers: tuple[str, ...]) -> list[int]:
    """The indexes of the code under the comment at `first` to `last`: to the next gap, comment or end of a block."""
    margin = _indent(lines[first]) - 1
    guarded = []
    for index in range(last + 1, min(len(lines), last + 1 + _GUARDED_LINES)):
        line = lines[index].strip()
        if not line and index == last + 1:
            continue
        if not line or line.startswith(markers) or _indent(lines[index]) < margin:
            break
        guarded.append(index)
    return guarded


def opens_a_branch(lines: Sequence[str], first: int) -> bool:
    """Whether the comment at `first` is the first thing under a condition, which it then usually explains."""
    above = lines[first - 1] if first else ""
    return bool(_CONDITION.match(above)) and _indent(above) < _indent(lines[first])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
