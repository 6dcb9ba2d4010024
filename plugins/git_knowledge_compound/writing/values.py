"""Values in the YAML that these Markdown files hold without a fence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from git_knowledge.api import inert_markdown, list_marker, one_line, yaml_string, yaml_text


def quoted(text: str) -> str:
    """A YAML string. What Markdown would take for HTML, a link or an import is spelled as an escape."""
    value = yaml_string(one_line(text))
    # With YAML's own backslashes hidden, each one that comes back stands before a character to escape.
    pieces = inert_markdown(value.replace("\\", "/")).split("\\")
    unsafe = set(accumulate(map(len, pieces[:-1])))
    return "".join(f"\\u{ord(letter):04x}" if place in unsafe else letter for place, letter in enumerate(value))


def scalar(text: str) -> str:
    """A YAML string, without quotes where it needs none."""
    is_bare = yaml_string(text, bare=r"[A-Za-z][\w./-]*|\d{4}-\d\d-\d\d-[\w.-]+|\d+-[a-z][\w.-]*") == text
    return text if is_bare else quoted(text)


def _field_spans(lines: Sequence[str]) -> dict[str, range]:
    """The lines of each key of one block. A value goes on for as long as lines are indented below its key."""
    spans: dict[str, range] = {}
    indent, key = None, ""
    for number, line in enumerate(line.replace("\t", "    ") for line in lines):
        margin = _margin(line)
        match = re.match(r"([A-Za-z][\w-]*):(?:\s|$)", line[len(margin) :])
        if match and (indent is None or len(margin) <= indent):
            indent, key = len(margin), match[1].lower()
            spans[key] = range(number, number + 1)
        elif key:
            spans[key] = range(spans[key].start, number + 1)
    return spans


def _margin(line: str) -> str:
    return list_marker(line) or line.removesuffix(line.lstrip())


def unjoined(lines: Sequence[str], keys: str) -> list[str]:
    """A block with a line for each key, though a formatter has filled it as a paragraph. `keys` is their pattern."""
    text = " ".join(map(str.strip, lines))
    found = [match for match in re.finditer(rf'"(?:[^"\\]|\\.)*"|(?<!\S)({keys}):(?!\S)', text) if match[1]]
    starts = {len(list_marker(text)), *accumulate(len(line.strip()) + 1 for line in lines)}
    # One key too many may be a word of a value.
    if len({match[1] for match in found} - {match[1] for match in found if match.start() in starts}) < 2:
        return list(lines)
    cuts = [0, *(match.start() for match in found if match.start() > len(list_marker(text))), len(text)]
    first, *rest = (text[start:end].strip() for start, end in pairwise(cuts))
    return [lines[0].removesuffix(lines[0].lstrip()) + first, *(" " * len(_margin(lines[0])) + line for line in rest)]


def read_fields(lines: Sequence[str]) -> dict[str, str]:
    return {key: _read_field(lines, span) for key, span in _field_spans(lines).items()}


def _read_field(lines: Sequence[str], span: range) -> str:
    return yaml_text(" ".join(lines[number].strip() for number in span).partition(":")[2])


def write_field(lines: list[str], key: str, value: str) -> None:
    """Sets a key of a block, keeping its padding."""
    spans = _field_spans(lines)
    if span := spans.get(key):
        head = re.match(r"[^:]*: *", lines[span.start])
        assert head is not None
        lines[span.start : span.stop] = [f"{head[0] if head[0].endswith(' ') else head[0] + ' '}{value}"]
        return
    indent = re.sub(r"[^\t]", " ", _margin(lines[min(span.start for span in spans.values())])) if spans else "  "
    lines.append(f"{indent}{key}: {value}")
