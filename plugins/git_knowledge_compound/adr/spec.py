"""What the living spec says: its status, its components, and whether it is ready for promotion."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from git_knowledge.api import markdown_prose
from git_knowledge_compound.adr.record import Record
from git_knowledge_compound.markup import LabelledDocument, table_rows
from git_knowledge_compound.words import is_blank, mentions

ACTIVE, LIVING = "IMPLEMENTATION-ACTIVE", "LIVING-SPEC"
BUILD_ORDER = r"scaffolding|build order"
# An answer of ours, or one that somebody typed below a question.
_ANSWER = r"^\W*\d{4}-\d\d-\d\d, .*\bQ[123]: |^\W*(?:A[123]|answer|response)\W{0,3}:\W*(?!\{)\w"
# A formatter may join the list to the label above it, or wrap it.
_LISTED = r"\b(?:COMPONENTS|CASCADES)[*_ ]*:(.*(?:\n(?![\w ]+:)`?\w.*)*)"


def status_of(readme: LabelledDocument) -> str:
    """The first backticked value, since the choices may be listed after it."""
    value = readme.value("DPS STATUS").upper()
    match = re.search(r"`([^`]*)`", value) or re.search(r"([A-Z-]+)", value)
    return match[1] if match else ""


def components(blueprint: LabelledDocument) -> dict[str, list[str]]:
    """The files or modules of each component in the registry."""
    rows = table_rows(blueprint, blueprint.section("component registry"))
    named = ((markdown_prose(row[0]).strip("`"), row[1]) for row in rows if len(row) > 1)
    return {name: re.findall(r"[\w.*/@-]+", re.sub(r"<br */?>", " ", files)) for name, files in named if name}


def touched_components(blueprint: LabelledDocument, paths: Iterable[str]) -> list[str]:
    paths = list(paths)
    return [
        name
        for name, places in components(blueprint).items()
        if any(_covers(place, path) for place in places for path in paths)
    ]


def _covers(place: str, path: str) -> bool:
    """A place is a file, a folder, a glob or a dotted module, and may leave out leading folders such as src."""
    place = place.removeprefix("./").strip("/")
    forms = {place, place.replace(".", "/")} if any(map(str.isalnum, place)) else set()
    return any(fnmatchcase(f"/{path}", f"*/{form}{ending}") for form in forms for ending in ("", "/*", ".*"))


def in_impact_radius(record: Record, names: Iterable[str]) -> list[str]:
    """Those of the components that a record lists."""
    lines = record.document.lines[record.section.body : record.section.end]
    radius = "\n".join(lines).upper().partition("IMPACT RADIUS")[2]
    listed = " ".join(re.findall(_LISTED, radius))
    return [name for name in names if mentions(name, listed)]


def intent_lines(blueprint: LabelledDocument, label: str) -> range:
    """The lines of one label of SYSTEM INTENT. They are in a fence, and may continue below the label."""
    section = blueprint.section("system intent")
    numbers = range(section.body, section.end) if section else range(0)
    spelled = label.replace("_", "[-_ ]")
    start = next((n for n in numbers if re.match(rf"\s*{spelled}\s*:", blueprint.lines[n], re.IGNORECASE)), None)
    if start is None:
        return range(0)
    end = start + 1
    while end in numbers and not re.match(r"\s*(?:$|```|~~~|[A-Z][A-Z_ -]+:)", blueprint.lines[end]):
        end += 1
    return range(start, end)


def has_loop_answer(blueprint: LabelledDocument) -> bool:
    section = blueprint.section(BUILD_ORDER) or blueprint.section("learning loop")
    lines = blueprint.lines[section.body : section.end] if section else []
    return any(re.search(_ANSWER, line, re.IGNORECASE) for line in lines)


def scope_log_is_updated(blueprint: LabelledDocument) -> bool:
    """Whether it has a change besides the initial scope, and no review is pending."""
    rows = [row for row in table_rows(blueprint, blueprint.section("scope boundary log")) if len(row) > 2]
    changes = [row for row in rows if not is_blank(row[2]) and not row[2].lower().startswith("initial")]
    return bool(changes) and not any("pending" in row[-1].lower() for row in rows)
