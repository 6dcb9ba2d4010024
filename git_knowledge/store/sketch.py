"""Glances at a capture's files for just enough to find it later, so that checking and folding it can wait."""

from __future__ import annotations

import json
from collections.abc import Mapping

from git_knowledge.model.captures import LINES
from git_knowledge.store.events import name_of
from git_knowledge.store.rows import Sketch, cited_version, label, searchable

_parse = json.JSONDecoder().raw_decode


def sketch(capture_id: str, tree: str, files: Mapping[str, bytes]) -> Sketch | None:
    """Names every key, commit, successor and file that the fold could give it, or more, and keeps its text.

    None means: fold it now. That is for one that is forgotten, has a scope, lacks a text or looks damaged, since no
    label would lead to it.
    """
    try:
        return _sketch(capture_id, tree, files)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _sketch(capture_id: str, tree: str, files: Mapping[str, bytes]) -> Sketch | None:
    labels, cited = {label("key", capture_id)}, set()
    named: set[str | None] = set()
    texts: set[str | None] = {None}
    wordings, evidence = [], []
    for file_name, content in files.items():
        name, _, ending = file_name.partition(".")
        if ending not in ("event", "text", "branch") or name != name_of(content):
            return None
        value = _parse(content.decode())[0]
        if ending == "event":
            if value.get("type") == "forget":
                return None
            named.update((value.get("wording"), value.get("evidence")))
            for key in value.get("keys", ()):
                labels.add(label("key", key))
            labels.update(label(kind, value[kind]) for kind in ("commit", "successor") if value.get(kind))
        else:
            if value.get("scope", LINES) != LINES:
                return None
            texts.add(name)
            evidence += value.get("evidence", ())
            if "statement" in value:
                wordings.append(value)
    if not named or not named <= texts:
        return None
    for item in evidence:
        if "path" in item:
            labels.add(label("path", item["path"]))
            cited.add(cited_version(item["path"], item.get("blob")))
    # Encoding also shows that each is text, and that the index can hold it.
    found = tuple(map(str.encode, searchable(wordings[0], evidence))) if len(wordings) == 1 else None
    return Sketch(capture_id, tree, labels, cited, found)
