"""What waits for the audit: an entry of a backlog, or an idea's file."""

from __future__ import annotations

import hashlib
import re
from dataclasses import dataclass
from datetime import date
from typing import Any

from git_knowledge.api import Wording, inert_markdown, list_marker, marked_ids, marker, one_line, plain_markdown

#: The kind of capture that each bucket's items become.
KINDS = {
    "insight": "lesson",
    "decision": "decision",
    "feedback": "preference",
    "project": "fact",
    "reference": "reference",
    "idea": "idea",
    "rule": "preference",
}
_LABELS = {"decision": "Decision", "idea": "Proposal", "insight": "", "rule": ""}
_CODE = r"(?P<code>`+).*?(?P=code)"
_KNOWN = r"content|decision|proposal|why|motivation|alternatives\s+considered|how\s+to\s+apply|consequences|source"
# Aria's own labels count anywhere, since a formatter joins their lines into one paragraph.
_FIELD = re.compile(
    rf"{_CODE}|(?<!\S)(?:\*\*|__)(?P<known>(?i:{_KNOWN}))(?::(?:\*\*|__)|(?:\*\*|__):)"
    r"|^\*\*(?P<other>[A-Z][\w ]{1,30}):\*\*",
    re.MULTILINE,
)
_COMMENT = re.compile(r"(?<!\\)<!-- git-knowledge: \w+ -->")
_NOT_SAID = re.compile(rf"{_CODE}|(?<!\\)<!--(?s:(?!<!--).)*?-->|^(?:---+|___+)[ \t]*$", re.MULTILINE)
_NOT_GIVEN = "Not given."


@dataclass(frozen=True, kw_only=True)
class Item:
    bucket: str
    #: None if it cannot be read.
    day: date | None
    project: str
    #: As Markdown, like the body.
    title: str
    body: str
    #: Where it is, once it has been written, and for an entry the lines that it takes up, counted from 0.
    path: str = ""
    span: tuple[int, int] = (0, 0)

    @property
    def capture(self) -> str | None:
        return next(iter(marked_ids(" ".join(_COMMENT.findall(self.body)))), None)

    @property
    def id(self) -> str:
        """Its capture's or, for what aria wrote, one made from its text."""
        text = f"{self.path}\n{self.day}\n{self.title}\n{self.body}"
        return self.capture or hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]

    @property
    def fields(self) -> dict[str, str]:
        """The plain text under each bold label. What comes before the first has the label ""."""
        body = _NOT_SAID.sub(lambda match: match[0] if match["code"] else "", self.body)
        labels = [match for match in _FIELD.finditer(body) if not match["code"]]
        names = ["", *(one_line(match["known"] or match["other"]).capitalize() for match in labels)]
        edges = [0, *(edge for match in labels for edge in match.span()), len(body)]
        texts = (_plain(body[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
        return {name: text for name, text in zip(names, texts, strict=True) if text not in ("", _NOT_GIVEN)}

    @property
    def wording(self) -> Wording:
        fields = self.fields
        said = (fields[label] for label in ("Content", "Decision", "Proposal", "") if label in fields)
        alternatives = fields.get("Alternatives considered")
        return Wording(
            statement=next(said, plain_markdown(self.title)),
            title=plain_markdown(self.title),
            kind=KINDS[self.bucket],
            reason=fields.get("Why") or fields.get("Motivation", ""),
            alternatives=tuple(alternatives.split("; ")) if alternatives else (),
        )

    def to_json(self) -> dict[str, Any]:
        wording = self.wording
        return {
            "id": self.id,
            "bucket": self.bucket,
            "date": self.day and self.day.isoformat(),
            "project": self.project,
            "title": wording.title,
            "statement": wording.statement,
            "path": self.path,
        }


def _plain(markdown: str) -> str:
    return plain_markdown("\n".join(line.removeprefix(list_marker(line)) for line in markdown.split("\n")))


def _inert(text: str) -> str:
    """Markdown in which nothing is taken for a label."""
    return _FIELD.sub(lambda match: match[0] if match["code"] else f"\\{match[0]}", inert_markdown(text))


def body_for(bucket: str, wording: Wording, source: str, capture: str | None) -> str:
    """The body that aria would write for this bucket, and our marker."""
    label = _LABELS.get(bucket, "Content")
    opening = f"**{label}:** " if label else "- " if bucket == "insight" else ""
    fields = {"Why": wording.reason}
    if bucket == "decision":
        alternatives = "; ".join(wording.alternatives)
        fields = {"Why": wording.reason or _NOT_GIVEN, "Alternatives considered": alternatives or _NOT_GIVEN}
    elif bucket == "idea":
        fields = {"Motivation": wording.reason or _NOT_GIVEN}
    elif wording.reason[1:] in wording.statement:
        fields = {}
    lines = [opening + _inert(wording.statement)]
    lines += [f"**{name}:** {_inert(text)}" for name, text in {**fields, "Source": source}.items() if text]
    lines += [f"<!-- {marker(capture)} -->"] if capture else []
    return ("\n\n" if bucket in ("idea", "insight") else "\n").join(lines)


def day_in(text: str) -> date | None:
    found = re.match(r"\[?(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text)
    try:
        return date(*map(int, found.groups())) if found else None
    except ValueError:
        return None
