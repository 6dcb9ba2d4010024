"""Finds the points that several files make, and makes one proposal of each."""

from __future__ import annotations

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, takewhile

from git_knowledge.api import PROJECT, Evidence, Proposal, lazy_pattern, sentences
from git_knowledge_history.candidates import ScoredPassage
from git_knowledge_history.files import file_type
from git_knowledge_history.passages import ProsePassage
from git_knowledge_history.points import Point, PointIndex
from git_knowledge_history.selection import Selection, refers_back

#: The gate takes no more evidence than this.
_MOST_PLACES = 100
_RULE_OR_REASON = frozenset(
    {"reason", "otherwise", "purpose", "consequence", "obligation", "prohibition", "inability", "deliberate"}
    | {"alternative"}
)
_CHOICE = lazy_pattern(
    r"\b(?:instead of|rather than)\b.*\b(?:because|since|so that|to avoid)\b"
    r"|\b(?:[Ww]orks? ?around|[Dd]eliberately|[Ii]ntentionally|on purpose)\b"
)
# The declaration of a field, as in Go or with a colon before its type.
_FIELD = lazy_pattern(r"[A-Z]\w* +[\w.*\[\]]+(?: +`.*`)?|(?:pub |readonly )?\w+\??: [A-Za-z][\w<>\[\] |]*;")
# The same words in more files than this were pasted, as were the passages of two files that share this many.
_MOST_COPIES, _TWINS = 8, 4
_HEADER_LINES = 5
_WORTH_OF_COPY = _WORTH_OF_TEST = 0.5


@dataclass(eq=False)
class Repeat:
    """Passages that make one point. The first, which is the best, gives it its words."""

    members: list[ScoredPassage]
    #: The sentence of the first that the others share, unless they only copy all of it.
    point: Point | None = None
    #: In how many other files somebody thought it worth saying. Pasted text does not count.
    support: float = 0.0

    def from_its_point(self) -> Selection:
        """The first's sentences, less those that describe its one function before the shared one."""
        whole = self.members[0].selection
        start = whole.texts.index(self.point.text) if self.point and self.members[0].passage.documents_owner else 0
        while start and refers_back(whole.texts[start]):
            start -= 1
        return replace(whole, sentences=whole.sentences[start:], before=whole.texts[start - 1]) if start else whole


def find_repeats(candidates: Sequence[ScoredPassage]) -> list[Repeat]:
    """Groups the passages of a tree, given best first, that share a sentence with a rule or a reason."""
    points = {candidate: found for candidate in candidates if (found := _points_of(candidate))}
    index: PointIndex[Repeat] = PointIndex(point for own in points.values() for point in own)
    by_text: dict[str, Repeat] = {}
    for candidate, own in points.items():
        if repeat := by_text.get(candidate.selection.text) or _joined(own, index):
            repeat.members.append(candidate)
        else:
            repeat = Repeat([candidate])
            for point in own:
                index.add(point, repeat)
        by_text[candidate.selection.text] = repeat
    repeats = [each for each in dict.fromkeys(by_text.values()) if len(each.members) > 1]
    twins = _twins(repeats)
    for repeat in repeats:
        repeat.support = _support(repeat.members, twins)
    return repeats


def _points_of(candidate: ScoredPassage) -> list[Point]:
    """Its sentences that give a rule or a reason. Text for users repeats itself for their sake."""
    passage, found = candidate.passage, candidate.selection.sentences
    if passage.role == "document":
        return []
    if passage.style in ("doc comment", "docstring") or _FIELD.fullmatch(passage.code):
        return [Point(each.text) for each in found if _CHOICE.search(each.text)]
    return [Point(each.text) for each in found if _RULE_OR_REASON.intersection(each.cues) or _CHOICE.search(each.text)]


def _joined(points: Sequence[Point], index: PointIndex[Repeat]) -> Repeat | None:
    """The repeat that one of the points belongs to, unless another of them is at odds with it."""
    like = [(point, *found) for point in points for found in index.like(point, same_choice=True)]
    apart = {repeat for point, other, repeat in like if point.differs_from(other)}
    for _, other, repeat in like:
        # The first to join decides which of the passage's sentences the repeat is about.
        if repeat not in apart and repeat.point in (None, other):
            repeat.point = other
            return repeat
    return None


def _twins(repeats: Sequence[Repeat]) -> set[tuple[str, str]]:
    """The pairs of files of which one began as a copy of the other."""
    files = (sorted({each.passage.path for each in repeat.members})[:_MOST_COPIES] for repeat in repeats)
    shared = Counter(pair for paths in files for pair in combinations(paths, 2))
    return {pair for pair, count in shared.items() if count >= _TWINS}


def _support(members: Sequence[ScoredPassage], twins: set[tuple[str, str]]) -> float:
    by_text: defaultdict[str, list[ProsePassage]] = defaultdict(list)
    for member in members:
        by_text[member.selection.text].append(member.passage)
    worths: dict[str, float] = {}
    for first, *copies in by_text.values():
        if len({each.path for each in (first, *copies)}) > _MOST_COPIES:
            return 0.0
        for passage in (first, *(each for each in copies if not _is_pasted(each, first))):
            if not any((min(passage.path, path), max(passage.path, path)) in twins for path in worths):
                worth = (1.0 if passage is first else _WORTH_OF_COPY) * (
                    _WORTH_OF_TEST if passage.role == "test" else 1
                )
                worths.setdefault(passage.path, worth)
    return sum(worths.values()) - max(worths.values())


def _is_pasted(copy: ProsePassage, original: ProsePassage) -> bool:
    """Whether the same words came with a file's header, a whole file, or the description of an interface."""
    is_header = copy.lines[0] <= _HEADER_LINES and original.lines[0] <= _HEADER_LINES and not copy.owner
    return is_header or copy.file_name == original.file_name or copy.style in ("prose", "doc comment", "docstring")


def with_places(proposal: Proposal, places: Iterable[Evidence]) -> Proposal:
    """The proposal with more evidence and, if that is in several files, the narrowest scope that covers them.

    A test that repeats what its code says does not make the point any wider.
    """
    evidence = tuple(dict.fromkeys((*proposal.evidence, *places)))
    paths = {item.path for item in evidence if item.path and not item.inferred}
    paths = {path for path in paths if not _is_test(path)} or paths
    scope = proposal.scope
    if len(paths) > 1:
        folder = posixpath.commonpath(list(paths))
        # A glob cannot name a folder such as `[id]`, so the one above it stands in.
        parts = takewhile(frozenset("*?[]{}").isdisjoint, folder.split("/"))
        scope = f"{plain}/**" if (plain := "/".join(parts)) else PROJECT
    return replace(proposal, evidence=evidence[:_MOST_PLACES], scope=scope)


def _is_test(path: str) -> bool:
    found = file_type(path)
    return found is not None and found.role == "test"


def merged(proposals: Sequence[Proposal]) -> Iterator[Proposal]:
    """Makes one of a range's proposals whose comments say the same in several files.

    What is merged away is not staged, so each of its sentences must be one that the better proposal says too.
    """
    points = {
        place: [Point(text) for text in sentences(proposal.passage)]
        for place, proposal in sorted(enumerate(proposals), key=lambda item: -item[1].score)
        if proposal.score < 1 and _is_in_code(proposal.evidence[0])
    }
    index: PointIndex[int] = PointIndex(point for own in points.values() for point in own)
    results = dict(enumerate(proposals))
    for place, own in points.items():
        saying = [{at for other, at in index.like(point) if not point.differs_from(other)} for point in own]
        path = proposals[place].evidence[0].path
        better = [at for at in set.intersection(*saying or [set()]) if proposals[at].evidence[0].path != path]
        if better:
            kept = with_places(results[min(better)], results.pop(place).evidence)
            results[min(better)] = replace(kept, score=min(0.99, round(kept.score + (1 - kept.score) / 2, 3)))
        else:
            for point in own:
                index.add(point, place)
    yield from results.values()


def _is_in_code(evidence: Evidence) -> bool:
    known = file_type(evidence.path) if evidence.path else None
    return bool(known and known.role in ("code", "config"))
