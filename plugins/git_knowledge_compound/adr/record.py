"""One ADR, in any style: ten-part, either dialect of the living spec, Nygard or MADR."""

from __future__ import annotations

import posixpath
import re
from dataclasses import dataclass, replace
from functools import cached_property

from git_knowledge.api import Heading, list_marker, markdown_prose
from git_knowledge_compound.adr.status import STATUS, SUPERSEDED, TITLE_MARK, banners, status_in, table_values
from git_knowledge_compound.dates import first_date
from git_knowledge_compound.markup import LabelledDocument, Paragraph, first_labelled
from git_knowledge_compound.words import is_blank, says

CONTEXT = r"context|background|problem"
DECISION = r"(?:the )?decisions?(?: outcome)?\W*(?:$|\(|and\b)"
GLOSSARY = r"definitions|terminology|terms\W*$|glossary"
CONSEQUENCES = r"(?:(?:positive|negative) )?consequences"
ALTERNATIVES = r"alternatives|(?:considered|rejected) (?:options|alternatives)|options considered"
RETROSPECTIVE = r"(?:cycle )?retrospective"
DEBTS = r"known debts?"

_SPEC_HEADING = r"\W*(ADR-\d+)\b\s*[:—–-]?\s*(.*)"
_TITLE_PREFIX = r"^(?:ADR[ #-]{0,2}\d*\s*[:.—–-]|\d+[.:])\s*"
_SUPERSEDES = r"(?:super[sc]edes|replaces)"
_STATUS = r"(?:(?:adr|decision|current) )?status"
_LEVELS = r"\b(?:HIGH|MEDIUM|LOW)\b"
_LONGEST_HEADLINE = 100


@dataclass(frozen=True)
class Record:
    """A view of a document as it is now: read the records again after editing it."""

    document: LabelledDocument
    section: Heading
    title: str
    #: As in ADR-007, for one of several records in a file, else "".
    id: str = ""

    @property
    def name(self) -> str:
        """What our files call it."""
        file = posixpath.basename(self.document.path)
        return f"{file}#{self.id}" if self.id else file

    @property
    def headline(self) -> str:
        """What it decides, or "". A ten-part record has a part for that, and its heading only names the feature."""
        titles = (self.value("title").rstrip(".") if self.is_ten_part else "", self.title)
        return next((title for title in titles if 0 < len(title) <= _LONGEST_HEADLINE), "")

    @property
    def number(self) -> int | None:
        match = re.match(r"(?:adr[-_]?)?(\d{1,6})(?!\d|-\d\d-\d\d)", self.id or self.name, re.IGNORECASE)
        return int(match[1]) if match else None

    @property
    def is_ten_part(self) -> bool:
        return bool(self.part("next cycle trigger") or (self.part("title") and self.part("owner")))

    @property
    def is_per_cycle(self) -> bool:
        """Such a record is written for every branch, so its decision need not matter to any other."""
        return self.is_ten_part or bool(self.id) or bool(self.part(RETROSPECTIVE))

    @property
    def lacks_retrospective(self) -> bool:
        """A ten-part record needs one. "No surprises" is one, but a template's placeholders are not."""
        texts = [item.text for item in self.document.paragraphs(self.part(RETROSPECTIVE))]
        return self.is_ten_part and all(re.search(r"(?:\}|\?|TBD|TODO)\W*$", text) for text in texts)

    def part(self, name: str) -> Heading | None:
        return self.document.section(name, self.section)

    def paragraphs(self, *names: str) -> list[Paragraph]:
        """Those of the named parts that are filled in."""
        title = self.document.title
        parts = (part for name in names for part in self.document.sections(name, self.section) if part != title)
        found = (item for part in parts for item in self.document.paragraphs(part))
        return [item for item in dict.fromkeys(found) if not is_blank(item.text)]

    @property
    def decision_part(self) -> Heading | None:
        """Some teams call it the proposal, and keep that name once it is accepted."""
        return self.part(DECISION) or (self.part(r"proposal\W*$") if self.value("status") else None)

    @property
    def decision_paragraphs(self) -> list[Paragraph]:
        """MADR keeps its consequences below the decision, so subsections count only if there is nothing above them."""
        part = self.decision_part
        for section in (self.document.opening(part), part) if part else ():
            if found := [item for item in self.document.paragraphs(section) if not is_blank(item.text)]:
                return found
        return []

    def value(self, name: str) -> str:
        """A label's value or, if the name is a heading, the text below it."""
        text = markdown_prose(self.document.value(name, self.section))
        text = text or " ".join(item.text for item in self.paragraphs(rf"{name}\W*$"))
        return "" if is_blank(text) else text

    @cached_property
    def status(self) -> str:
        """In lower case, or "unknown". A record that gives none counts as accepted. In a log, the last one holds."""
        if self.successor:
            return "superseded"
        # A banner is put on later, often above a status that nobody updates.
        if announced := next((status for status, _ in self._banners if status not in ("accepted", "proposed")), ""):
            return announced
        dated = (item.text for item in self.paragraphs(rf"{_STATUS}\W*$") if first_date(item.text))
        logged = [text for text in dated if re.match(rf"[\W\d]*(?:{STATUS})", text, re.IGNORECASE)]
        said = [*reversed(logged), *self.status_texts, *(status for status, _ in self._banners)]
        return next(filter(None, map(status_in, said)), "unknown" if self.status_texts else "accepted")

    @cached_property
    def status_texts(self) -> list[str]:
        """What stands where a status is expected, the likeliest first. A link to an older record is no status."""
        texts = [markdown_prose(self.document.value(_STATUS, self._head))]
        listed = self.paragraphs(rf"{_STATUS}\W*$")
        texts.append(" ".join(_task_box(self.document.lines[item.start]) + item.text for item in listed))
        texts += map(markdown_prose, reversed(self._cells(_STATUS)))
        # Further down, the label may as well define a term.
        if re.match(rf"\W*(?:{STATUS})", below := self.value(_STATUS), re.IGNORECASE):
            texts.append(below)
        if part := self.part(rf"{_STATUS}\W*$"):
            texts += [markdown_prose(line) for _, line in self.document.visible(part) if line[:1] in ("|", "<")]
        return [
            text
            for text in texts
            if not is_blank(text) and (status_in(text) or not says(f"^{_SUPERSEDES}|^amends", text))
        ]

    @cached_property
    def _head(self) -> Heading:
        """What stands above the first of its parts. A status further down may be that of something else."""
        parts = (self.part(CONTEXT), self.decision_part, self.part(ALTERNATIVES))
        return replace(self.section, end=min((part.start for part in parts if part), default=self.section.end))

    @cached_property
    def _banners(self) -> list[tuple[str, str]]:
        title = self.section if self.id else self.document.title
        mark = re.search(TITLE_MARK, _unnumbered(title), re.IGNORECASE)
        first = next(
            (
                part.start
                for part in self.document.sections(within=self._head)
                if part != title and not re.match(rf"\W*(?:{STATUS})", part.title, re.IGNORECASE)
            ),
            self._head.end,
        )
        found = banners(self.document, replace(self._head, end=first))
        return [*([(status_in(mark[0]), mark[0])] if mark else []), *found]

    def _cells(self, name: str) -> list[str]:
        sections = filter(None, (self._head, self.part(rf"{_STATUS}\W*$")))
        return next(filter(None, (table_values(self.document, section, name) for section in sections)), [])

    @property
    def is_retired(self) -> bool:
        return self.status in ("superseded", "deprecated")

    @cached_property
    def successor(self) -> str:
        """How it refers to the record that replaces it, or ""."""
        return self._link(f"(?:{SUPERSEDED}|replaced)(?::? [\\d-]{{10}})?[ _-]by")

    @cached_property
    def predecessors(self) -> str:
        return self._link(_SUPERSEDES)

    def replaces(self, other: Record) -> bool:
        if not (self.predecessors or other.successor):
            return False
        return other.is_meant_by(self.predecessors) or self.is_meant_by(other.successor)

    def retires(self, other: Record) -> bool:
        """Whether it is in force and replaces all of the other, even if nobody has marked that one so."""
        if not self.replaces(other) or self.name == other.name or self.status != "accepted":
            return False
        is_neighbour = posixpath.dirname(self.document.path) == posixpath.dirname(other.document.path)
        return is_neighbour and not says(r"part|section", f"{self.value('status')} {self.predecessors}")

    def is_meant_by(self, reference: str) -> bool:
        if files := re.findall(r"[^\s/(\[`]+\.md\b", reference):
            return self.name in files
        numbers = re.findall(r"(?:^\W*|ADR[- ]?)(\d{1,6})\b", reference, re.IGNORECASE | re.MULTILINE)
        return any(int(number) == self.number for number in numbers)

    @property
    def confidence(self) -> str:
        match = re.search(_LEVELS, self.document.value("confidence", self.section).upper())
        return match[0] if match else ""

    def _link(self, words: str) -> str:
        """Every reference to a record that follows the words."""
        parts = self.paragraphs(rf"{_STATUS}\W*$", r"links\W*$")
        opening = (first_labelled(line) for _, line in self.document.unwrapped(self._head))
        texts = [self.document.value(_STATUS, self.section), *(item.markdown for item in parts)]
        texts += [*self._cells(_STATUS), *(text for _, text in self._banners)]
        texts += [
            line for line in opening if re.match(rf"[^\w|]*(?:this (?:adr|decision) )?{words}\b", line, re.IGNORECASE)
        ]
        found = [match[1] for text in texts if (match := re.search(rf"\b{words}[:*\s]+(.*)", text, re.IGNORECASE))]
        found += [self.document.value(words, self.section), *self._cells(words)]
        return "\n".join(dict.fromkeys(text for text in found if re.search(r"\d|\.md", text) and "{" not in text))


def _task_box(line: str) -> str:
    return "".join(list_marker(line).partition("[")[1:])


def _unnumbered(title: Heading | None) -> str:
    return re.sub(_TITLE_PREFIX, "", markdown_prose(title.title), flags=re.IGNORECASE) if title else ""


def records(document: LabelledDocument) -> list[Record]:
    """The records of a file that holds several, or its one record, or none if it has no part named Decision."""
    title = document.title
    several = [
        Record(document, heading, markdown_prose(match[2]), match[1])
        for heading in document.sections()
        if heading.level == 2 and (match := re.match(_SPEC_HEADING, heading.title))
    ]
    if several:
        return several
    name = re.sub(
        _TITLE_PREFIX, "", re.sub(TITLE_MARK, "", _unnumbered(title), flags=re.IGNORECASE), flags=re.IGNORECASE
    )
    # `adr new use-helm` leaves its argument as the title.
    name = name.replace("-", " ") if re.fullmatch(r"[a-z\d]+(?:-[a-z\d]+){2,}", name) else name
    record = Record(document, document.whole, name)
    return [record] if record.decision_part else []
