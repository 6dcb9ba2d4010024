"""Reads proposals and judgements that a person or a program wrote as JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from git_knowledge.errors import KnowledgeError
from git_knowledge.model.captures import Evidence
from git_knowledge.model.contracts import Judgement, Proposal

Parsed = TypeVar("Parsed")


def parse_lines(text: str, name: str) -> list[Proposal]:
    example = '{"statement": "...", "kind": "risk", "evidence": [{"path": "a.py", "lines": [4, 9]}]}'
    return parse_objects(text, name, proposal_from_json, example)


def parse_objects(text: str, name: str, make: Callable[[object], Parsed], example: str) -> list[Parsed]:
    """Parses one JSON object a line. Any mistake fails the whole file, so that it can be fixed and given again."""
    if shape := re.match(r"\s*(?:(\[)\s*\{|\{\s*\n)", text):
        hint = f"nothing was added; `jq -c '{'.[]' if shape[1] else '.'}'` converts it"
        raise KnowledgeError(f"{name}, line 1: each line must hold one whole JSON object", hint)
    parsed = []
    for number, line in enumerate(text.split("\n"), 1):
        # Agents put their answers in a code fence.
        if re.fullmatch(r"(?:```\w*)?", line.strip()):
            continue
        try:
            parsed.append(make(json.loads(line)))
        except (ValueError, RecursionError, KnowledgeError) as error:
            hint = f"nothing was added; a line looks like {example}"
            raise KnowledgeError(f"{name}, line {number}: {_cause(error)}", hint) from None
    return parsed


def judgement_from_json(value: object) -> Judgement:
    if not isinstance(value, dict) or not _strings(value, "ids"):
        raise KnowledgeError('an answer must be a JSON object with "ids"')
    words = {name: _typed(value, name, str, "") for name in ("statement", "title", "kind")}
    if bool(words["statement"]) == _typed(value, "set_aside", bool, False):
        raise KnowledgeError('give either "statement" or "set_aside": true')
    return Judgement(ids=_strings(value, "ids"), **words)


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    return f"not valid JSON: {error.msg}" if isinstance(error, json.JSONDecodeError) else str(error)


def proposal_from_json(value: object) -> Proposal:
    """Makes a proposal from the fields that `--json` prints, ignoring others. Raises `KnowledgeError` if invalid."""
    if not isinstance(value, dict):
        raise KnowledgeError("a capture must be a JSON object")
    if not value.get("statement"):
        raise KnowledgeError('"statement" is missing')
    evidence = value.get("evidence") or []
    details = _typed(value, "details", dict, {})
    if not all(isinstance(text, str) for text in details.values()):
        raise KnowledgeError('"details" must hold only strings')
    return Proposal(
        **{name: _typed(value, name, str, "") for name in ("statement", "title", "kind", "scope", "reason")},
        tags=_strings(value, "tags"),
        alternatives=_strings(value, "alternatives"),
        details=details,
        evidence=tuple(map(_evidence, evidence if isinstance(evidence, list) else [evidence])),
        confidence=_typed(value, "confidence", str, "high"),
        passage=_typed(value, "passage", str, ""),
        score=0.9,
    )


def parse_place(place: str) -> tuple[str, tuple[int, int]]:
    """Parses `PATH:LINE` or `PATH:FIRST-LAST` into a path and its lines."""
    match = re.fullmatch(r"(.+):(\d{1,9})(?:[-,](\d{1,9}))?", place, re.DOTALL)
    if not match:
        raise KnowledgeError(f"{place} is not a citation", "write PATH:LINE or PATH:FIRST-LAST")
    return match[1], (int(match[2]), int(match[3] or match[2]))


def _evidence(value: object) -> Evidence:
    if not isinstance(value, dict):
        raise KnowledgeError('"evidence" must be a list of objects')
    lines = value.get("lines")
    span: list[Any] = lines if isinstance(lines, list) else [lines]
    if lines is not None and (len(span) not in (1, 2) or any(type(end) is not int for end in span)):
        raise KnowledgeError('"lines" must be [FIRST, LAST]')
    return Evidence(
        type=_typed(value, "type", str, "lines"),
        commit=_typed(value, "commit", str, None),
        path=_typed(value, "path", str, None),
        lines=None if lines is None else (span[0], span[-1]),
        quote=_typed(value, "quote", str, ""),
        inferred=_typed(value, "inferred", bool, False),
        source=_typed(value, "source", str, ""),
    )


def _typed(value: dict[str, Any], name: str, kind: type, default: object) -> Any:
    if value.get(name) is None:
        return default
    if not isinstance(value[name], kind):
        wanted = {str: "a string", list: "a list", dict: "an object", bool: "true or false"}[kind]
        raise KnowledgeError(f'"{name}" must be {wanted}')
    return value[name]


def _strings(value: dict[str, Any], name: str) -> tuple[str, ...]:
    items = _typed(value, name, list, [])
    if not all(isinstance(item, str) for item in items):
        raise KnowledgeError(f'"{name}" must be a list of strings')
    return tuple(items)
