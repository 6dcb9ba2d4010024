"""Turns what a person gives, as flags or in an editor, into a wording, and classifies it."""

from __future__ import annotations

import re
from argparse import Namespace
from dataclasses import fields, replace

from git_knowledge.api import Wording, kind_for
from git_knowledge_dex.commands import SECTION_FLAGS
from git_knowledge_dex.document import Document
from git_knowledge_dex.editing import as_markdown, set_part
from git_knowledge_dex.formats import DECISION, LEARNING, PATTERN, RESEARCH, Format, detail_name
from git_knowledge_dex.holdings import holding_of, split_tags
from git_knowledge_dex.writing import parts_of

_HINT = "<!-- Say what to do under the first ## heading, and cite code as path:line. Empty sections are left out. -->"
_RESEARCH = re.compile(r"(?i)\b(?:investigat|benchmark(?:ed|ing)|researched|experiment(?:ed|s)|spike\b|compared \w+)")
_DECISION = re.compile(r"(?i)\b(?:decided|chose|chosen|opted|settled on|went with|trade-?off)\b")
_PATTERN = re.compile(r"(?i)\b(?:convention|pattern|recipe|workflow)\b|^(?:to \w+|when(?:ever)? \w+ing)\b[^.]*, \w+")
_REUSABLE = re.compile(r"(?i)\b(?:always|never|prefer)\b")


def classify(wording: Wording) -> Format:
    """A statement is a learning unless it, or a section that was given with it, says otherwise."""
    names = {detail_name(title) for title in RESEARCH.sections} | {"environment"}
    if names & wording.details.keys() or _RESEARCH.search(wording.statement):
        return RESEARCH
    if _DECISION.search(wording.statement):
        return DECISION
    if "when to apply" in wording.details or _PATTERN.search(wording.statement):
        return PATTERN
    return DECISION if wording.alternatives else LEARNING


def sounds_reusable(statement: str) -> bool:
    return bool(_REUSABLE.search(statement))


def in_format(wording: Wording, form: Format) -> Wording:
    guessed = kind_for(wording.statement)
    return replace(wording, kind=guessed if guessed in form.kinds else form.kinds[0])


def from_flags(args: Namespace) -> Wording:
    environment = getattr(args, "environment", None)
    wording = Wording(
        statement=args.statement or "",
        title=args.title,
        tags=split_tags(",".join(args.tag)),
        scope=args.scope,
        reason=args.reason,
        details={"environment": environment} if environment else {},
    )
    return with_sections(wording, args)


def with_sections(wording: Wording, args: Namespace) -> Wording:
    """The wording with the entries that flags add to its sections."""
    details = dict(wording.details)
    for title, flag in SECTION_FLAGS.items():
        if entries := getattr(args, flag, None):
            name = detail_name(title)
            details[name] = "\n".join(filter(None, [details.get(name), _listed(flag, entries)]))
    alternatives = (*wording.alternatives, *(getattr(args, "alternative", None) or ()))
    return replace(wording, details=details, alternatives=alternatives)


def enlarged(known: Wording, given: Wording) -> Wording:
    """The known wording, with whatever reason, sections and alternatives were given besides."""
    more = {name: _joined(known.details.get(name, ""), text) for name, text in given.details.items()}
    return replace(
        known,
        reason=_joined(known.reason, given.reason),
        details={**known.details, **more},
        alternatives=tuple(dict.fromkeys([*known.alternatives, *given.alternatives])),
    )


def _joined(old: str, new: str) -> str:
    return old if new in old else f"{old}\n\n{new}".strip()


def _listed(flag: str, entries: list[str]) -> str:
    if flag == "example":
        return "\n\n".join(entries)
    numbered = flag in ("finding", "step")
    return "\n".join(f"{f'{number}.' if numbered else '-'} {entry}" for number, entry in enumerate(entries, 1))


def as_document(wording: Wording, form: Format) -> Document:
    """The document to fill in, with every section of its format."""
    head = ["# ", "", "Tags: ", *["Environment: "] * (form is RESEARCH), "", _HINT, ""]
    document = Document("\n".join([*head, *(f"## {title}\n" for title in form.sections)]), form)
    for name, text in parts_of(wording).items():
        document = set_part(document, name, as_markdown(name, text))
    return document


def from_document(text: str, form: Format) -> Wording:
    document = Document(text.replace(_HINT, ""), form)
    holding = holding_of("", document)
    wording = Wording(**{item.name: getattr(holding, item.name) for item in fields(Wording)})
    return replace(wording, statement=document.value("statement"), scope=document.value("scope"))
