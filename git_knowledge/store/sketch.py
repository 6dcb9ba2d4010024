"""Takes from a plain capture's files just enough to find it later, so that folding it can wait.

A capture is plain if it has one wording, for its lines, and has only been proposed, moved with its commits, and
approved or rejected. So it is staged, approved or rejected, and the same at every revision.
"""

from __future__ import annotations

import json
from collections.abc import Mapping

from git_knowledge.model.captures import LINES
from git_knowledge.store.events import Decoded, Json, name_of
from git_knowledge.store.rows import Sketch, cited_version, label, searchable

_PLAIN_TYPES = {"propose", "relink", "trace", "share", "approve", "reject"}
_TYING = ("propose", "relink")
_parse = json.JSONDecoder().raw_decode


def glance(capture_id: str, tree: str, files: Mapping[str, bytes]) -> Sketch | None:
    """Like `sketch`, for files whose shape has not been checked. The fold checks it later."""
    parsed = Decoded()
    try:
        for file_name, content in files.items():
            name, _, ending = file_name.partition(".")
            if ending not in ("event", "text", "branch") or name != name_of(content):
                return None
            (parsed.events if ending == "event" else parsed.texts)[name] = _parse(content.decode())[0]
        return sketch(capture_id, tree, parsed)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def sketch(capture_id: str, tree: str, folder: Decoded) -> Sketch | None:
    """Names every key, commit and file that the fold could give it, and perhaps more, and keeps its text.

    None means: fold it now.
    """
    if not (wording := _plain_wording(folder)):
        return None
    labels, cited = {label("key", capture_id)}, set()
    evidence = [item for text in folder.texts.values() for item in text.get("evidence", ())]
    try:
        for event in folder.events.values():
            for key in event.get("keys", ()):
                labels.add(label("key", key))
            if "commit" in event:
                labels.add(label("commit", event["commit"]))
        for item in evidence:
            if "path" in item:
                labels.add(label("path", item["path"]))
                cited.add(cited_version(item["path"], item.get("blob")))
        # Encoding also shows that each is text, and that the index can hold it.
        texts = tuple(map(str.encode, searchable(wording, evidence)))
        return Sketch(capture_id, tree, labels, cited, texts, _last_commits(folder))
    except (UnicodeEncodeError, TypeError, AttributeError):
        return None


def _plain_wording(folder: Decoded) -> Json | None:
    """The wording of a capture that is plain and has all its texts."""
    types, wordings = set(), set()
    for event in folder.events.values():
        if "restates" in event or ("evidence" in event and event["evidence"] not in folder.texts):
            return None
        types.add(event["type"])
        wordings.add(event.get("wording"))
    wordings.discard(None)
    if len(wordings) != 1 or "propose" not in types or not types <= _PLAIN_TYPES or {"approve", "reject"} <= types:
        return None
    wording = folder.texts.get(wordings.pop() or "", {})
    return wording if "statement" in wording and wording.get("scope", LINES) == LINES else None


def _last_commits(folder: Decoded) -> str:
    ties = {name: event for name, event in folder.events.items() if event["type"] in _TYING}
    replaced = {name for event in ties.values() for name in event.get("replaces", ())}
    return " ".join([event["commit"] for name, event in ties.items() if name not in replaced and "commit" in event])


def outline(folder: Decoded) -> tuple[str, Json, dict[str, list[Json]]]:
    """What the fold would give a plain capture: its status, its wording, and the evidence at each of its commits."""
    status = "staged"
    wording: Json = {}
    cited: dict[str, list[Json]] = {}
    for _, _, event in sorted((len(event["after"]), name, event) for name, event in folder.events.items()):
        status = {"approve": "approved", "reject": "rejected"}.get(event["type"], status)
        wording = folder.texts.get(event.get("wording", ""), wording)
        if event["type"] in _TYING and "commit" in event:
            evidence = folder.texts.get(event.get("evidence", ""), {}).get("evidence", ())
            cited.setdefault(event["commit"], []).extend(evidence)
    return status, wording, cited
