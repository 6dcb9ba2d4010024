"""The health state file: how many cycles there have been since the last check."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from typing import Any

from git_knowledge.api import KnowledgeError
from git_knowledge_compound.dates import first_date

_COUNT, _CYCLE, _CHECK = "cycles_since_health_check", "last_cycle_recorded", "last_health_check"
_WHOLE = r"[0-9]{1,9}(?:\.0)?"


@dataclass
class HealthState:
    #: The whole file, so that keys which we do not know are kept.
    fields: dict[str, Any]

    @classmethod
    def parse(cls, path: str, text: str | None) -> HealthState:
        if text is None:
            return cls({"schema_version": 1, _COUNT: 0, _CYCLE: None, _CHECK: None})
        hint = "correct it, or delete it to start counting again"
        try:
            fields = json.loads(text)
        except RecursionError:
            raise KnowledgeError(f"{path} is nested too deeply", hint) from None
        except ValueError as error:
            raise KnowledgeError(f"{path} is not valid JSON: {error}", hint) from None
        if not isinstance(fields, dict) or not re.fullmatch(_WHOLE, str(fields.get(_COUNT, 0))):
            raise KnowledgeError(f"{path} must be an object in which {_COUNT} is a count", hint)
        if str(fields.get("schema_version", 1)) not in ("1", "1.0"):
            raise KnowledgeError(f"{path} has a schema_version other than 1", "upgrade git-knowledge")
        return cls(fields)

    @property
    def text(self) -> str:
        return json.dumps(self.fields, indent=2, ensure_ascii=False) + "\n"

    @property
    def cycles(self) -> int:
        return int(float(self.fields.get(_COUNT, 0)))

    @property
    def last_cycle(self) -> str:
        return self._day(_CYCLE)

    @property
    def last_check(self) -> str:
        return self._day(_CHECK)

    def _day(self, key: str) -> str:
        """In a form that sorts, or "" if there is no readable date."""
        return str(first_date(str(self.fields.get(key))) or "")

    def record_cycles(self, number: int, day: str) -> None:
        self.fields |= {_COUNT: self.cycles + number, _CYCLE: max(self.last_cycle, day) or None}

    def record_run(self, day: str) -> None:
        self.fields |= {_COUNT: 0, _CHECK: day}
