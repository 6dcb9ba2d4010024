"""The categories that the user never wants to be asked about, in any project."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from git_knowledge.api import Edit, Heading, Project, headings, list_marker
from git_knowledge_nudge.sections import append_under, is_titled

#: Below the home folder. The first that has a list is used; the second is where older installations keep it.
_FILES = (".overdeck/context/global.md", ".claude/CLAUDE.md")
_SECTION, _BLOCK = "AI Suggestion Preferences", "knowledge-capture"
_LABEL = r"(?i:[*_`]*skip[*_`]*:[*_]*)"


class _SkipLine(NamedTuple):
    #: With its bullet. An item of a list below "skip:" has only that.
    label: str
    listed: str
    #: A comment or an aside in brackets.
    remark: str

    @property
    def names(self) -> list[str]:
        return re.findall(r"\w[\w-]*", self.listed)


def _skip_lines(lines: list[str], numbers: range) -> Iterator[tuple[int, _SkipLine]]:
    is_open = False
    for number in (number for number in numbers if lines[number].strip()):
        bullet = list_marker(lines[number]).rstrip()
        label = rf"{re.escape(bullet)}\s*{_LABEL}" + (f"|{re.escape(bullet)}" if is_open and bullet else "")
        if match := re.fullmatch(rf"({label})(.*?)(\s*(?:<!--|\(|#).*|)", lines[number]):
            yield number, _SkipLine(*match.groups())
        # A list goes on only below a "skip:" that names nothing itself.
        is_open = match is not None and (match[1] == bullet or not match[2].strip())


class SkipList:
    def __init__(self, project: Project) -> None:
        paths = [(Path.home() / name).as_posix() for name in _FILES]
        for path in paths:
            project.allow_folder(path)
        texts = {path: project.files().read(path) or "" for path in paths}
        self.path = next((path for path, text in texts.items() if _block(text)), paths[0])
        self._text = texts[self.path]
        self._lines = self._text.split("\n")
        block = _block(self._text)
        self._skip_lines = dict(_skip_lines(self._lines, range(block.body, block.end))) if block else {}

    @property
    def categories(self) -> list[str]:
        return [name.lower() for line in self._skip_lines.values() for name in line.names]

    def adding(self, category: str) -> Edit:
        if category in self.categories:
            return Edit(self.path, self._text)
        lines = list(self._lines)
        if self._skip_lines:
            number, line = max(self._skip_lines.items())
            lines[number] = f"{line.label}{line.listed.rstrip(', ')}{',' if line.names else ''} {category}{line.remark}"
        elif block := _block(self._text):
            lines.insert(block.body, f"skip: {category}")
        else:
            new_block = [f"### {_BLOCK}", f"skip: {category}"]
            return Edit(self.path, append_under(self.path, self._text, _SECTION, new_block))
        return Edit(self.path, "\n".join(lines))

    def removing(self, category: str) -> Edit:
        lines = list(self._lines)
        for number, line in reversed(self._skip_lines.items()):
            kept = [name for name in line.names if name.lower() != category]
            if kept != line.names:
                text = f"{line.label} {', '.join(kept)}".rstrip() + line.remark
                lines[number : number + 1] = [] if text == line.label and ":" not in text else [text]
        return Edit(self.path, "\n".join(lines))


def _block(text: str) -> Heading | None:
    if _BLOCK not in text.lower():
        return None
    outline = headings(text)
    sections = [heading for heading in outline if is_titled(heading, _SECTION)]
    blocks = (heading for heading in outline if is_titled(heading, _BLOCK))
    return next((block for block in blocks if any(item.start < block.start < item.end for item in sections)), None)
