"""Finds where a name is defined in source code of any language, from keywords and indentation."""

from __future__ import annotations

import re
from collections.abc import Sequence

_KEYWORDS = "def|defp|defmacro|class|fn|fun|function|func|struct|enum|trait|impl|interface|type|module|sub|define"
_STATEMENTS = "return|else|if|new|throw|await|case|yield|raise|assert|go|defer|not|and|or|for|while|with|elif|match"
_LONGEST_LINE = 300


def definitions(lines: Sequence[str], name: str) -> list[tuple[int, int]]:
    """The first and last line of each definition. `Outer.name` picks those inside `Outer`, where there are some."""
    *outer, last = re.split(r"\.|::|#", name)
    found = [(start + 1, _end(lines, start) + 1) for start in _starts(lines, re.escape(last))]
    if not outer:
        return found
    around = definitions(lines, outer[-1])
    return [
        (first, end)
        for first, end in found
        if outer[-1] in lines[first - 1] or any(top <= first <= bottom for top, bottom in around)
    ]


def _starts(lines: Sequence[str], name: str) -> list[int]:
    # The surest shape that occurs wins: after a keyword, as in C and its kin, and then as a variable or a key.
    shapes = (
        rf"\s*#?(?:[\w()]+ ){{0,5}}(?:{_KEYWORDS})\*? (?:\([^()]*\) |\w+[.:])?{name}(?![\w$])",
        rf"(?!\s*(?:{_STATEMENTS})\b)(?:\s*\w[\w<>\[\],:*&? ]*[ *&:]|){name}(?:<.*>)?\([^;]*$|\s*{name}\(.*\{{$",
        rf"\s*(?:\w+ ){{0,4}}(?:[\w.]+\.(?={name}\s*= *(?:async )?(?:function|\())|){name}\s*(?::|=(?!=))",
    )
    naming = [index for index, line in enumerate(lines) if re.search(name, line)]
    for shape in shapes:
        if starts := [index for index in naming if re.match(shape, lines[index][:_LONGEST_LINE])]:
            return starts
    return []


def _end(lines: Sequence[str], start: int) -> int:
    margin, end = _indent(lines[start]), start
    for index in range(start + 1, len(lines)):
        text = lines[index].strip()
        if not text or (_indent(lines[index]) <= margin and re.fullmatch(r"#.*|\w+:", text)):
            continue
        if _indent(lines[index]) <= margin:
            if not re.match(r"[{})\]]|(?:end|where|rescue|ensure)\b", text) or _indent(lines[index]) < margin:
                break
            if re.fullmatch(r"\}\W*|end", text) and not text.endswith("{"):
                return index
        end = index
    return end


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
