"""Tells what agents are told already, by the files that they load."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from git_knowledge.api import Project, Proposal, Skip, agent_files, sentences, stated_blocks
from git_knowledge_history.points import Point, PointIndex

_LONGEST_FILE = 1_000_000
_MOST_OF_IT = 0.5


class Instructed:
    def __init__(self, project: Project, revision: str) -> None:
        self._project, self._revision = project, revision
        self._places: dict[str, str] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        """Each file's text. The working tree adds what is not committed, or not on that branch."""
        committed = self._project.files(self._revision)
        paths = committed.walk("")
        return agent_files(self._project.files(), paths) | agent_files(committed, paths)

    def place_of(self, text: str) -> str:
        """Where the files make the point of a text, or of most of its sentences. "" if nowhere."""
        if self.files and text not in self._places:
            places = {sentence: place for sentence in sentences(text) if (place := self._place(sentence))}
            is_mostly_told = sum(map(len, places)) > _MOST_OF_IT * len(text)
            self._places[text] = next(iter(places.values())) if is_mostly_told else self._place(text)
        return self._places.get(text, "")

    def _place(self, text: str) -> str:
        point = Point(text)
        like = _indexed(tuple(self.files.items())).like(point)
        return next((place for other, place in like if not point.differs_from(other)), "")

    def sift(self, proposals: Iterable[Proposal]) -> Iterator[Proposal | Skip]:
        """Turns into skips those that come from the files, or say what they say. A mark elsewhere is always kept."""
        for proposal in proposals:
            inside = [item for item in proposal.evidence if item.path in self.files]
            place = next((item.place for item in inside if not item.inferred), "")
            if place := place or (self.place_of(proposal.statement) if proposal.score < 1 else ""):
                detail = f"agents already load {place}"
                yield Skip(reason="already written", detail=detail, statement=proposal.statement, source=place)
            else:
                yield replace(proposal, evidence=tuple(item for item in proposal.evidence if item not in inside))


# Every merged branch of a long history is compared with the same files.
@lru_cache(maxsize=1)
def _indexed(files: tuple[tuple[str, str], ...]) -> PointIndex[str]:
    points = [
        (Point(text), f"{path}:{block.start + 1}")
        for path, content in files
        for block in stated_blocks(content[:_LONGEST_FILE])
        for text in dict.fromkeys([*sentences(block.text), block.text])
    ]
    index: PointIndex[str] = PointIndex(point for point, _ in points)
    for point, place in points:
        index.add(point, place)
    return index
