"""Reads a JSON object that somebody else wrote, within limits."""

import json
from typing import Any

from git_knowledge.api import KnowledgeError

_DEEPEST = 100


def json_object(content: str | bytes, name: str, megabytes: int, hint: str) -> dict[str, Any]:
    if len(content) > megabytes * 10**6:
        raise KnowledgeError(f"{name} is larger than {megabytes} MB", hint)
    too_deep = KnowledgeError(f"{name} is nested more than {_DEEPEST} levels deep", hint)
    try:
        value = json.loads(content)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise KnowledgeError(f"{name} is not valid JSON: {error}", hint) from None
    if not isinstance(value, dict):
        raise KnowledgeError(f"{name} does not hold a JSON object", hint)
    level: list[Any] = [value]
    for _ in range(_DEEPEST):
        inner = (item for outer in level for item in (outer.values() if isinstance(outer, dict) else outer))
        level = [item for item in inner if isinstance(item, dict | list)]
    if level:
        raise too_deep
    return value
