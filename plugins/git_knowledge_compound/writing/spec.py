"""Makes the approved changes to the living spec, in the dialect found."""

from __future__ import annotations

import re
from dataclasses import dataclass

from git_knowledge.api import Capture, KnowledgeError, inert_markdown, one_line
from git_knowledge_compound import roles
from git_knowledge_compound.adr import spec
from git_knowledge_compound.adr.record import Record, records
from git_knowledge_compound.dates import DATE
from git_knowledge_compound.locations import SPEC_ADRS, SPEC_BLUEPRINT, SPEC_FILES, SPEC_README
from git_knowledge_compound.markup import Label, LabelledDocument, comment
from git_knowledge_compound.words import affirms, is_blank, mentions, says
from git_knowledge_compound.writing.workspace import Workspace

_BASES = r"\b(?:INITIAL|IMPLEMENTATION|METRICS|REVIEW)\b"
_LEVELS = ("HIGH", "MEDIUM", "LOW")


class NotPossible(KnowledgeError):
    """The spec no longer has what a change needs."""


@dataclass
class SpecChange:
    """Each method returns the line that the wiki logs, as plain text."""

    workspace: Workspace
    capture: Capture
    cycle: str

    def make(self) -> str:
        status = spec.status_of(self.workspace.document(SPEC_README))
        if status not in (spec.ACTIVE, spec.LIVING):
            raise NotPossible(f"the spec's status is {status or 'not given'}")
        return {
            roles.CONFIRM: self._confirm,
            roles.LOWER: self._lower,
            roles.DRAFT: self._draft,
            roles.NOTE: self._note,
            roles.ASSUMING: lambda: self._intent("ASSUMING"),
            roles.DRIFT: lambda: self._intent("WILL_DRIFT_IF"),
            roles.LOOP: self._loop,
            roles.PROMOTE: self._promote,
        }[self.capture.details[roles.CHORE]]()

    @property
    def _day(self) -> str:
        return self.capture.approved_at[:10]

    @property
    def _blueprint(self) -> LabelledDocument:
        if not self.workspace.document(SPEC_BLUEPRINT).lines:
            raise NotPossible(f"there is no {SPEC_BLUEPRINT}")
        return self.workspace.document(SPEC_BLUEPRINT)

    @property
    def _records(self) -> list[Record]:
        return records(self.workspace.document(SPEC_ADRS))

    @property
    def _text(self) -> str:
        """Upstream's check fails on the name of an ADR that does not exist as it is spelled."""
        ids = {record.number: record.id for record in self._records}
        text = roles.spec_text(self.capture)
        return re.sub(r"ADR-(\d{1,9})", lambda match: ids.get(int(match[1]), f"ADR {match[1]}"), text)

    def _target(self) -> Record:
        name = self.capture.details.get(roles.TARGET, "")
        for record in self._records:
            if record.id == name:
                return record
        raise NotPossible(f"{SPEC_ADRS} has no {name}")

    def _confirm(self) -> str:
        record = self._target()
        document = record.document
        basis = "— `IMPLEMENTATION`" if _is_template(record) else "(IMPLEMENTATION)"
        label = document.label("LAST CONFIRMED", record.section)
        if label and re.search(DATE, label.value):
            value = re.sub(_BASES, "IMPLEMENTATION", re.sub(DATE, self._day, label.value, count=1), count=1)
            document.revalue(label, ".+", value)
        else:
            _set_label(record, "LAST CONFIRMED", f"{self._day} {basis}")
        return f"LAST CONFIRMED updated: {record.id}"

    def _lower(self) -> str:
        record, level = self._target(), self.capture.details.get(roles.CONFIDENCE, "")
        level = max(level if level in _LEVELS else "LOW", record.confidence or "HIGH", key=_LEVELS.index)
        label = record.document.label("CONFIDENCE", record.section)
        if not label or not record.document.revalue(label, rf"\b(?:{'|'.join(_LEVELS)})\b", level):
            _set_label(record, "CONFIDENCE", f"`{level}`" if _is_template(record) else level)
        record = self._target()
        if level == "LOW" and is_blank(record.value("VALIDATION TARGET")):
            target = inert_markdown(f"Settle what {self.cycle} found: {self._text}")
            _set_label(record, "VALIDATION TARGET", f"{target} {comment(self.capture.id)}")
        return f"Confidence lowered: {record.id} is {level}"

    def _draft(self) -> str:
        old = self._target()
        digits = len(old.id) - len("ADR-") if old.id.startswith("ADR-0") else 1
        name = f"ADR-{max(record.number or 0 for record in self._records) + 1:0{digits}}"
        title = inert_markdown(f"Replace {old.id} ({old.title})")
        if _is_template(old):
            head = [f"## {name} — {title}", "", "**Status:** 🟡 PROPOSED", f"**Date:** {self._day}"]
        else:
            comments = [f"<!-- dps:id={name} -->", "<!-- dps:type=adr -->"]
            head = [f"## {name}: {title}", *comments, "", f"**DATE:** {self._day}", "**STATUS:** PROPOSED"]
        context = inert_markdown(f"The cycle {self.cycle} overturned {old.id}: {self._text}")
        body = [
            "",
            "### Context",
            "",
            f"{context} {comment(self.capture.id)}",
            "",
            "### Decision",
            "",
            "To be decided.",
        ]
        old.document.append(self._records[-1].section, ["---", "", *head, f"**Supersedes:** {old.id}", *body])
        return f"New ADR drafted: {name}, to replace {old.id}"

    def _note(self) -> str:
        """Below its component or, with none, in the last table of spec notes."""
        blueprint, text, component = self._blueprint, self._text, self.capture.details.get(roles.TARGET, "")
        is_question = "?" in text or says("unclear", text)
        kind = "QUESTION" if is_question else "TENSION" if says("conflict|contradict", text) else "OBSERVATION"
        specifications = blueprint.section("component specifications")
        section = blueprint.section(rf"{re.escape(component)}(?![\w-])", specifications) if component else None
        if not (specifications and section) and (row := _last_note_row(blueprint)):
            author = roles.approver_of(self.capture)
            cells = (self._day, author, component or self.cycle, f"`{kind}`", text, "Update spec")
            indent = blueprint.lines[row].partition("|")[0]
            written = " | ".join(inert_markdown(cell).replace("|", "\\|") for cell in cells)
            blueprint.lines.insert(row + 1, f"{indent}| {written} |")
        else:
            section = section or blueprint.opening(
                blueprint.require("component specifications", "5. COMPONENT SPECIFICATIONS")
            )
            note = f"> **SPEC NOTE** ({self._day}, {self.cycle}, `{kind}`): {inert_markdown(text)}"
            blueprint.append(blueprint.opening(section), [f"{note} {comment(self.capture.id)}"])
        return f"Spec note{f' on {component}' if component else ''}: {text}"

    def _intent(self, label: str) -> str:
        """The old value stays, and the new line is dated. Its indent keeps it from closing the fence."""
        blueprint = self._blueprint
        lines = spec.intent_lines(blueprint, label)
        if not lines:
            raise NotPossible(f"SYSTEM INTENT in {SPEC_BLUEPRINT} has no {label}")
        indent = " " * max(blueprint.lines[lines.start].index(":") + 2, 4)
        is_fenced = lines.start not in dict(blueprint.visible())
        text = one_line(self._text) if is_fenced else inert_markdown(self._text)
        blueprint.lines.insert(lines.stop, f"{indent}[{self._day}] {text}")
        return f"{label} updated: {self._text}"

    def _loop(self) -> str:
        """The questions are inside a fence, once for each phase, so answers get a section of their own."""
        blueprint = self._blueprint
        parent = blueprint.require(spec.BUILD_ORDER, "8. SCAFFOLDING & BUILD ORDER")
        section = blueprint.require("learning loop", "LEARNING LOOP RESPONSES", parent)
        answer = f"{self._day}, {self.cycle}, {self._question}: {inert_markdown(self._text)}"
        blueprint.append(section, [f"{blueprint.bullet(section)}{answer} {comment(self.capture.id)}"])
        return f"Learning Loop: {self._text}"

    @property
    def _question(self) -> str:
        """They ask about surprises, about decisions of low confidence, and about failures in production."""
        text = self._text
        if affirms(r"in production|incident|outage", text):
            return "Q3"
        return "Q2" if any(item.confidence == "LOW" and mentions(item.id, text) for item in self._records) else "Q1"

    def _promote(self) -> str:
        """Upstream checks that all four files agree on these labels."""
        check_promotion(self.workspace)
        values = {
            "PROMOTED BY": inert_markdown(roles.approver_of(self.capture)),
            "PROMOTED AT": self._day,
            "PROMOTION BASIS": f"Learning Loop answered, scope log updated and metrics confirmed after {self.cycle}",
        }
        for document in map(self.workspace.document, SPEC_FILES):
            if status := document.label("DPS STATUS"):
                document.revalue(status, spec.ACTIVE, spec.LIVING)
            for name, value in values.items():
                if label := document.label(name):
                    _overwrite(document, label, value)
        return f"Spec promoted to: {spec.LIVING}"


def check_promotion(workspace: Workspace) -> None:
    blueprint = workspace.document(SPEC_BLUEPRINT)
    if not spec.has_loop_answer(blueprint):
        raise NotPossible("the Learning Loop has no answer yet", "approve the cycle's Learning Loop answer first")
    if not spec.scope_log_is_updated(blueprint):
        raise NotPossible("the Scope Boundary Log has no reviewed change", f"bring it up to date in {SPEC_BLUEPRINT}")


def _is_template(record: Record) -> bool:
    """The other dialect, written at commit time, has a colon after the id."""
    return not re.match(r"\W*ADR-\d+\s*:", record.section.title)


def _overwrite(document: LabelledDocument, label: Label, value: str) -> None:
    if not (label.value.startswith("`") and document.revalue(label, "`[^`]*`", f"`{value}`")):
        document.revalue(label, ".*", value)


def _set_label(record: Record, name: str, value: str) -> None:
    """A label that is missing goes below the record's confidence or, failing that, its status."""
    document = record.document
    if label := document.label(name, record.section):
        _overwrite(document, label, value)
        return
    beside = document.label("CONFIDENCE", record.section)
    line = f"**{name}{' ' if name == 'CONFIDENCE' else ''}:** {value}"
    if beside and document.lines[beside.line].startswith("#"):
        document.lines.insert(beside.end, f"### {name}: {value}")
    elif _is_template(record) and (beside := beside or document.label("status", record.section)):
        document.lines.insert(beside.end, line)
    else:
        document.append(record.section, [line if _is_template(record) else f"### {name}: {value}"])


def _last_note_row(blueprint: LabelledDocument) -> int | None:
    section = blueprint.section(spec.BUILD_ORDER)
    numbers = range(section.body, section.end) if section else range(0)
    headers = [n for n in numbers if re.match(r"\s*\|\s*Date\s*\|\s*Author\s*\|", blueprint.lines[n], re.IGNORECASE)]
    if not headers:
        return None
    row = headers[-1]
    while row + 1 in numbers and blueprint.lines[row + 1].lstrip().startswith("|"):
        row += 1
    return row
