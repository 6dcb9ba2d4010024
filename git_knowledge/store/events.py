"""The files of the record: how they are named and encoded, and what shape they must have.

They may come from anyone who can push, so nothing is believed until it has been checked here.
"""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from git_knowledge.model.captures import CONFIDENCES, Evidence, Wording
from git_knowledge.text.plain import is_inside

FORMAT_VERSION = 1
LARGEST = 1_000_000

Json = dict[str, Any]
Check = Callable[[Any], bool]
_as_json = json.JSONEncoder(ensure_ascii=False, sort_keys=True, check_circular=False).encode
_UNWRITABLE = re.compile("[\ud800-\udc7f\udd00-\udfff]")


def _matches(pattern: str) -> Check:
    compiled = re.compile(pattern)
    return lambda value: isinstance(value, str) and compiled.fullmatch(value) is not None


def _list_of(check: Check) -> Check:
    return lambda value: isinstance(value, list) and all(map(check, value))


def _map_of(check: Check) -> Check:
    return lambda value: isinstance(value, dict) and all(map(check, value.values()))


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_span(value: object) -> bool:
    return isinstance(value, list) and [type(end) for end in value] == [int, int] and 1 <= value[0] <= value[1] < 2**31


def _is_path(value: object) -> bool:
    """A name that is not UTF-8 has one surrogate for each odd byte. No other surrogate can be given to git."""
    return isinstance(value, str) and is_inside(value) and len(value) <= 4096 and not _UNWRITABLE.search(value)


is_capture_id = _matches("[0-9a-f]{12}")
is_object_id = _matches("[0-9a-f]{40}|[0-9a-f]{64}")
_is_name = _matches("[0-9a-f]{24}")
_is_word = _matches(r"[a-z][a-z0-9_.-]{0,60}")

# A field means the same in every event that has it.
_EVENT_FIELDS: dict[str, Check] = {
    **dict.fromkeys(("by", "origin", "cycle", "name", "editor"), _is_text),
    **dict.fromkeys(("wording", "evidence", "restates"), _is_name),
    **dict.fromkeys(("after", "replaces", "clears", "events"), _list_of(_is_name)),
    **dict.fromkeys(("commit", "base"), is_object_id),
    "at": _matches(r"[12]\d{3}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T\d\d:\d\d:\d\dZ"),
    "keys": _list_of(is_capture_id),
    "confidence": lambda value: value in CONFIDENCES,
    "score": lambda value: type(value) in (int, float) and 0 <= value <= 1,
    "targets": _list_of(_is_text),
    "options": _map_of(_is_text),
    "successor": is_capture_id,
    "blobs": lambda value: _map_of(is_object_id)(value) and all(map(_is_path, value)),
    "cause": _is_word,
    "patches": _list_of(is_object_id),
}
#: Each known type of event, with the fields that it cannot do without.
REQUIRED = {
    "propose": ("wording",),
    "edit": ("wording",),
    "approve": ("wording",),
    "reject": (),
    "supersede": (),
    "relink": ("commit",),
    "recite": ("commit",),
    "flag": ("commit", "cause"),
    "trace": ("commit", "patches"),
    "set-aside": (),
    "share": (),
    "retract": ("events",),
    "forget": (),
    "cycle": ("commit", "name"),
}
_WORDING_FIELDS: dict[str, Check] = {
    **dict.fromkeys(("statement", "title", "scope", "reason"), _is_text),
    **dict.fromkeys(("tags", "alternatives"), _list_of(_is_text)),
    "kind": _is_word,
    "details": _map_of(_is_text),
}
_EVIDENCE_FIELDS: dict[str, Check] = {
    **dict.fromkeys(("quote", "source", "digest"), _is_text),
    **dict.fromkeys(("commit", "blob"), is_object_id),
    "type": _is_word,
    "path": _is_path,
    "lines": _is_span,
    "inferred": lambda value: isinstance(value, bool),
}


def encode(value: Mapping[str, Any]) -> bytes:
    # A path that is not UTF-8 holds lone surrogates, which this turns into their JSON escapes.
    return (_as_json(value) + "\n").encode(errors="backslashreplace")


def name_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def put(files: dict[str, bytes], value: Json, ending: str) -> str:
    """Adds an event or a text to a folder, and returns its name."""
    content = encode(value)
    name = name_of(content)
    files[f"{name}.{ending}"] = content
    return name


def wording_json(wording: Wording) -> Json:
    fields = {name: getattr(wording, name) for name in _WORDING_FIELDS}
    # In the order in which they will be read back.
    fields["details"] = dict(sorted(wording.details.items()))
    return {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items() if value}


def evidence_json(evidence: tuple[Evidence, ...]) -> Json:
    return {"evidence": [item.to_json() for item in evidence]}


def known_wording(text: Json) -> Json:
    return _known(text, _WORDING_FIELDS)


def known_evidence(text: Json) -> list[Json]:
    return [_known(item, _EVIDENCE_FIELDS) for item in text.get("evidence", ())]


def _known(value: Json, checks: Mapping[str, Check]) -> Json:
    return {name: item for name, item in value.items() if name in checks and item is not None}


@dataclass
class Decoded:
    """The sound files of one folder of the record, by name, and what is wrong with each of the others."""

    events: dict[str, Json] = field(default_factory=dict)
    texts: dict[str, Json] = field(default_factory=dict)
    damaged: dict[str, str] = field(default_factory=dict)
    #: Those of the texts that are not in the folder, but in this clone's local copy.
    at_home: list[str] = field(default_factory=list)

    @property
    def is_forgotten(self) -> bool:
        return any(event["type"] == "forget" for event in self.events.values())


def decode(subject: str, files: Mapping[str, bytes], parsed: Mapping[str, Json] | None = None) -> Decoded:
    """Reads the folder of a capture or a cycle. `subject` is the folder's name.

    `parsed` has, by name, the values of files that were just encoded. They are checked, but not parsed again.
    """
    decoded = Decoded()
    for file_name, content in files.items():
        name, _, ending = file_name.partition(".")
        if ending not in ("event", "text", "branch"):
            continue
        try:
            if len(content) > LARGEST:
                raise ValueError("it is larger than 1 MB")
            value = parsed[name] if parsed and name in parsed else _parse(name, content)
            if ending == "event":
                decoded.events[name] = _checked_event(subject, value)
            else:
                decoded.texts[name] = _checked_text(value)
        except (ValueError, RecursionError) as error:
            decoded.damaged[file_name] = str(error)
    return decoded


def _parse(name: str, content: bytes) -> Json:
    if name != name_of(content):
        raise ValueError("its name does not match its content")
    value = json.loads(content)
    if not isinstance(value, dict):
        raise ValueError("it is not a JSON object")
    return value


def _checked_event(subject: str, event: Json) -> Json:
    if not _is_text(event.get("type")):
        raise ValueError("it has no type")
    if event.get("commit" if event["type"] == "cycle" else "capture") != subject:
        raise ValueError("it belongs in another folder")
    if event["type"] in REQUIRED:
        _check(event, _EVENT_FIELDS, ("after", "at", "by", *REQUIRED[event["type"]]))
    else:
        _check(event, {name: _EVENT_FIELDS[name] for name in ("after", "at", "by", "commit")}, ("after",))
    return {name: value for name, value in event.items() if value is not None}


def _checked_text(text: Json) -> Json:
    if "statement" in text:
        _check(text, _WORDING_FIELDS, ("statement", "title", "kind"))
    if "evidence" in text:
        if not _list_of(lambda item: isinstance(item, dict))(text["evidence"]):
            raise ValueError("its evidence is not valid")
        for item in text["evidence"]:
            _check(item, _EVIDENCE_FIELDS, ("type",))
    return text


def _check(value: Json, checks: Mapping[str, Check], required: tuple[str, ...]) -> None:
    for name in required:
        if value.get(name) is None:
            raise ValueError(f"it has no {name}")
    for name, item in value.items():
        if item is not None and name in checks and not checks[name](item):
            raise ValueError(f"its {name} is not valid")
