"""Reads a document, ours or anybody's, as named parts that each know their lines.

The parts are "title", "statement", "reason", "alternatives", "preamble", the metadata in lower case, and a detail for
each other section.
"""

from __future__ import annotations

import re
from itertools import pairwise

from git_knowledge.api import Heading, front_matter_end, headings, plain_markdown
from git_knowledge_dex.citations import Citation, read_citations
from git_knowledge_dex.formats import FORMATS, Format, detail_name
from git_knowledge_dex.markup import fenced_lines, list_items, plain_block
from git_knowledge_dex.metadata import LABEL, Field, read_field, unjoined
from git_knowledge_dex.stamp import Stamp, read_stamp

_TITLE_START = re.compile(r" {0,3}(?:#+[ \t]+)?")
#: Where other people's documents put what ours have in their first section, the likeliest first.
_DIRECTIVES = "rule|pattern|decision|tl;?dr|summary|(?:key )?(?:takeaway|lesson|learning|insight)s?|solution|fix"


class Document:
    def __init__(self, text: str, form: Format) -> None:
        """`form` is that of its folder. A document that we wrote keeps its own, wherever it is moved."""
        self.text = text
        #: They differ from those of the text where a formatter has joined the metadata.
        self.lines, self._joined = unjoined(text)
        text = "\n".join(self.lines)
        self._code = fenced_lines(self.lines)
        self.stamp_line, self.stamp = self._find_stamp()
        outline = headings(text)
        self.title = outline[0] if outline and outline[0].level == 1 else None
        self.sections = [heading for heading in outline if heading.level == 2]
        first = self.sections[0].title if self.sections and not self.stamp.imported else ""
        self.form = next((other for other in FORMATS if other.directive == first), form)
        self.front_matter_end = front_matter_end(text)
        self.parts: dict[str, list[int]] = {"title": [self.title.start]} if self.title else {}
        #: The parts that are metadata.
        self.fields: dict[str, Field] = {}
        #: The citations that we wrote, and that nobody has changed.
        self.citations: dict[range, Citation] = {}
        self._read_sections(self._read_head())

    def value(self, name: str) -> str:
        """A part as plain text, or "" if it is missing."""
        if name not in self.parts:
            return ""
        if name == "title" and self.title:
            return plain_markdown(self.title.title)
        if name in self.fields:
            return self.fields[name].value
        if name == "statement":
            return plain_markdown(re.sub(r"(?m)^(?:> ?|[-*+] )", "", "\n".join(self.raw(name))))
        return "\n".join(list_items(self.raw(name))) if name == "alternatives" else plain_block(self.raw(name))

    def raw(self, name: str) -> list[str]:
        return [self.lines[number] for number in self.parts.get(name, ())]

    @property
    def title_mark(self) -> str:
        """What stands before the title on its line."""
        mark = _TITLE_START.match(self.lines[self.title.start]) if self.title else None
        return mark[0] if mark else "# "

    def section(self, title: str) -> Heading | None:
        return next((item for item in self.sections if detail_name(item.title) == detail_name(title)), None)

    @property
    def is_all_ours(self) -> bool:
        """Whether we wrote every word of it, so that nothing of anybody's goes with it."""
        texts = [name for name in self.parts if name not in ("date", "status")]
        known = {number for lines in (*self.parts.values(), *self.citations) for number in lines}
        known |= {heading.start for heading in self.sections}
        others = (line for number, line in enumerate(self.lines) if number not in known and number != self.stamp_line)
        is_ours = not self.stamp.imported and all(self.stamp.wrote(name, self.value(name)) for name in texts)
        status = self.value("status")
        return is_ours and not "".join(others).strip() and bool(re.fullmatch(r"|current|outdated( \(.*\))?", status))

    def line_in_file(self, number: int) -> int:
        """Where one of `lines` stands in the text, counted from 1."""
        added = len(self.lines) - 1 - self.text.count("\n")
        return 1 + (number if number < self._joined.start else max(number - added, self._joined.start))

    @property
    def line_count(self) -> int:
        return len(self.lines) - (not self.lines[-1])

    def _find_stamp(self) -> tuple[int | None, Stamp]:
        for number, line in enumerate(self.lines):
            if line.startswith("<!--") and number not in self._code and (stamp := read_stamp(line)):
                return number, stamp
        return None, Stamp()

    def _read_head(self) -> list[int]:
        """Takes the metadata from above the first section, and returns the other lines there."""
        title = range(self.title.start, self.title.body) if self.title else ()
        taken, rest = {*title, self.stamp_line}, []
        for number in range(self.sections[0].start if self.sections else len(self.lines)):
            if number in taken:
                continue
            in_front = number < self.front_matter_end
            found = None if number in self._code else read_field(self.lines, number, is_yaml=in_front)
            if found and found[0] not in self.parts:
                name, field = found
                self.fields[name] = field
                self.parts[name] = list(range(number, number + 1 + len(field.more)))
                taken.update(self.parts[name])
            elif not in_front:
                rest.append(number)
        return rest

    def _read_sections(self, preamble: list[int]) -> None:
        bodies = {"preamble": preamble}
        ends = [heading.start for heading in self.sections[1:]] + [len(self.lines)]
        for heading, end in zip(self.sections, ends, strict=False):
            name = detail_name(plain_markdown(heading.title))
            cites = name in (detail_name(self.form.citations), detail_name(self.form.directive))
            ours = self._take_citations(heading.body, end) if cites else set()
            body = [number for number in range(heading.body, end) if number not in ours and number != self.stamp_line]
            bodies.setdefault(name, []).extend(body)
        for name in self._directive_order(list(bodies)):
            candidates = self._without_labelled(preamble) if name == "preamble" else bodies[name]
            if statement := self._first_paragraph(candidates):
                self.parts["statement"] = statement
                bodies[name] = sorted(set(bodies[name]).difference(statement))
                break
        fields = {detail_name(self.form.reason): "reason", detail_name(self.form.alternatives): "alternatives"}
        for name, body in bodies.items():
            filled = [number for number in body if self.lines[number].strip()]
            if filled:
                part = self.parts.setdefault(fields.get(name, name), [])
                part += [number for number in body if filled[0] <= number <= filled[-1]]

    def _take_citations(self, start: int, end: int) -> set[int]:
        taken: set[int] = set()
        for span, citation in read_citations(self.lines, start, end) if self.stamp.digests else ():
            if span.start not in taken and citation.is_in(self.stamp):
                self.citations[span] = citation
                taken.update(span)
        return taken

    def _directive_order(self, names: list[str]) -> list[str]:
        """The parts in which to look for the statement."""
        own = [name for name in names if name == detail_name(self.form.directive)]
        alike = [name for name in names if re.fullmatch(f"(?:section: )?(?:the )?(?:{_DIRECTIVES})", name.lower())]
        return [*own, *alike, *names]

    def _first_paragraph(self, body: list[int]) -> list[int]:
        found: list[int] = []
        for previous, number in pairwise([-1, *body]):
            if found and number != previous + 1:
                break
            line = self.lines[number].strip()
            is_prose = number not in self._code and not re.match(r"#+ |\||<|!\[|[-*_=]{3,}$", line)
            if line and is_prose:
                found.append(number)
            elif found and (line or not self._leads_on(found[-1])):
                break
        return found

    def _without_labelled(self, preamble: list[int]) -> list[int]:
        """Leaves out lines such as "Author: Ada", and those that go on from them."""
        labelled: set[int] = set()
        for number in preamble:
            if label := LABEL.match(self.lines[number]):
                if not re.fullmatch(_DIRECTIVES, label[1].lower()):
                    labelled.add(number)
            elif number - 1 in labelled and self.lines[number].strip():
                labelled.add(number)
        return [number for number in preamble if number not in labelled]

    def _leads_on(self, number: int) -> bool:
        """Whether a paragraph of somebody else's only introduces the list that follows it."""
        return self.stamp.imported and self.lines[number].rstrip("* ").endswith(":")
