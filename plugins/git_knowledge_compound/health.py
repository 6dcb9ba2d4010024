"""Finds knowledge that is due another look, with upstream's codes and thresholds."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from git_knowledge.api import Filter, KnowledgeError, Project, count
from git_knowledge_compound.adr.record import Record, records
from git_knowledge_compound.dates import dates_in, first_date
from git_knowledge_compound.locations import SPEC_ADRS, Locations, may_be_record
from git_knowledge_compound.markup import Label, LabelledDocument, commented_id
from git_knowledge_compound.state import HealthState
from git_knowledge_compound.writing.gotchas import Gotcha, gotchas, live_gotchas
from git_knowledge_compound.writing.workspace import Workspace

PASS, WARN, FAIL = "PASS", "WARN", "FAIL"
#: For each volatility, the days that a confirmation lasts, and how serious it is when they have passed.
_WINDOWS = {"VOLATILE": (30, FAIL), "WATCHFUL": (90, FAIL), "STABLE": (180, WARN)}
_OTHER_WINDOW = (120, WARN)
_GOTCHA_DAYS, _CALIBRATION_DAYS, _CADENCE_DAYS, _CADENCE_CYCLES = 180, 120, 30, 5


class Problem(NamedTuple):
    code: str
    path: str
    line: int | None
    message: str
    level: str = WARN


class Health:
    def __init__(self, project: Project, today: date) -> None:
        self._project = project
        self._today = today
        self._layout = Locations(project)
        self._files = project.files()
        self._workspace = Workspace(self._files, self._layout)

    def problems(self) -> list[Problem]:
        layout = self._layout
        notes = [path for path in self._files.walk(layout.base) if path.lower().endswith(".md")]
        adrs = [path for path in notes if path.startswith(f"{layout.adrs}/") and may_be_record(path)]
        specs = [path for path in (SPEC_ADRS, f"{layout.base}/DPS_v5/ADR.md") if self._files.exists(path)]
        found = [
            *self._in_each(adrs, lambda document: self._stale(Record(document, document.whole, ""))),
            *self._in_each(specs, self._stale_in_spec),
            *self._in_each(notes, _assumptions),
            *self._in_each(layout.gotcha_files, self._gotchas),
            *self._in_each([layout.calibration], self._calibration),
            *self._cadence(),
        ]
        return list(dict.fromkeys(found))

    def _in_each(self, paths: list[str], check: Callable[[LabelledDocument], Iterator[Problem]]) -> Iterator[Problem]:
        for path in paths:
            try:
                yield from check(self._workspace.document(path))
            except KnowledgeError as error:
                yield Problem("UNREADABLE", path, None, str(error))

    def _age(self, day: date) -> int:
        return (self._today - day).days

    def _stale_in_spec(self, document: LabelledDocument) -> Iterator[Problem]:
        for record in records(document):
            if record.status == "accepted":
                yield from self._stale(record)

    def _stale(self, record: Record) -> Iterator[Problem]:
        document, name = record.document, record.id or "it"
        label = document.label("LAST CONFIRMED", record.section) or _anywhere(record, "LAST CONFIRMED")
        line = (label.line if label else record.section.start) + 1
        if not label or not (day := first_date(label.value)):
            message = f"{name} has no LAST CONFIRMED with a date such as {self._today}"
            yield Problem("ADR_STALE", document.path, line, message)
            return
        given = document.label("VOLATILITY", record.section) or _anywhere(record, "VOLATILITY")
        volatility = "".join(re.findall(r"[A-Z]+", given.value.upper())[:1]) if given else ""
        window, level = _WINDOWS.get(volatility, _OTHER_WINDOW)
        if self._age(day) > window:
            limit = f"{window} for {volatility}" if volatility in _WINDOWS else window
            message = f"{name} was last confirmed {self._age(day)} days ago, and the limit is {limit}"
            yield Problem("ADR_STALE", document.path, line, message, level)

    def _gotchas(self, document: LabelledDocument) -> Iterator[Problem]:
        live = live_gotchas(document)
        changed = self._changed_code({item.capture for item in live if item.capture})
        for item in gotchas(document):
            if item.is_old_form:
                yield Problem("GOTCHA_SCHEMA", document.path, item.start + 1, "it is in the old form, without fields")
        for item in live:
            if message := self._unseen(item):
                yield Problem("GOTCHA_STALE", document.path, item.start + 1, message)
            if message := changed.get(item.capture or "", ""):
                yield Problem("GOTCHA_CODE_CHANGED", document.path, item.start + 1, message)

    def _unseen(self, item: Gotcha) -> str:
        seen = first_date(item.fields.get("last_seen", ""))
        if seen is None:
            return "it has no date in last_seen"
        if item.fields.get("retire_if") and self._age(seen) > _GOTCHA_DAYS:
            return f"it was last seen {self._age(seen)} days ago; retire it if: {item.fields['retire_if']}"
        return ""

    def _changed_code(self, ids: set[str]) -> dict[str, str]:
        captures = [item for item in self._project.captures(Filter(applying=True)) if item.id in ids] if ids else []
        wording = {"changed": "have changed", "gone": "are gone"}
        return {
            item.capture.id: f"the lines that it cites {wording[item.citation]}: git knowledge show {item.capture.id}"
            for item in self._project.verify(captures)
            if item.citation in wording
        }

    def _calibration(self, document: LabelledDocument) -> Iterator[Problem]:
        newest = max(dates_in(document.text), default=None)
        advice = f"check that confidence levels and priorities have proved right, and note it there with {self._today}"
        if newest is None:
            message = "it has no date" if self._files.exists(document.path) else "it is missing"
        elif self._age(newest) > _CALIBRATION_DAYS:
            message = f"the last calibration was {self._age(newest)} days ago"
        else:
            return
        yield Problem("CALIBRATION", document.path, None, f"{message}; {advice}")

    def _cadence(self) -> Iterator[Problem]:
        path = self._layout.state
        if not self._files.exists(path):
            return
        try:
            state = HealthState.parse(path, self._workspace.document(path).text)
        except KnowledgeError as error:
            yield Problem("CADENCE", path, None, str(error))
            return
        checked, advice = first_date(state.last_check), "git knowledge compound health --record-run"
        if state.cycles >= _CADENCE_CYCLES:
            yield Problem("CADENCE_DUE", path, None, f"{count(state.cycles, 'cycle')} since the last check: {advice}")
        elif checked and self._age(checked) > _CADENCE_DAYS:
            yield Problem("CADENCE_DUE", path, None, f"{self._age(checked)} days since the last check: {advice}")
        if checked is None:
            yield Problem("CADENCE", path, None, f"no check is recorded with a date such as {self._today}: {advice}")


def _anywhere(record: Record, name: str) -> Label | None:
    """Upstream takes a plain label from any line, even in a sentence, a fence or a comment."""
    for number in range(record.section.body, record.section.end):
        if match := re.search(rf"{name}:\s*(.*)", record.document.lines[number]):
            return Label(match[1], number, number + 1, match.start(1))
    return None


def _assumptions(document: LabelledDocument) -> Iterator[Problem]:
    """What we wrote down from a retrospective, such as "we assumed one region, but", is no open assumption."""
    ours = {n for item in gotchas(document) if item.capture for n in range(item.start + 1, item.end + 1)}
    for number, line in enumerate(document.lines, 1):
        match = re.search(r"\b(?:assumed|T4)\b", line, re.IGNORECASE)
        if match and (match[0] in ("ASSUMED", "T4") or not (number in ours or commented_id(line))):
            start = max(line.rfind(" ", 0, max(match.start() - 40, 0)), 0)
            yield Problem("UNRESOLVED_ASSUMPTION", document.path, number, line[start : start + 120].strip())
