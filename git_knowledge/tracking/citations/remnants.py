"""Finds what is left of a passage that was edited."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from git_knowledge.tracking.citations.passage import DISTINCTIVE, Passage, weight, words
from git_knowledge.tracking.citations.version import Version

# The share of its words that a passage must keep to be itself: at all, beyond doubt, and in a new place.
_TRACE, _MOST, _NEARLY_ALL = 0.25, 0.5, 0.7
_ABOUT_AS_MUCH = 0.9
_MOST_TRIES, _WIDEST_GAP = 8, 100
# The rows that an edit may add and still be taken whole.
_SLACK = 4


class Match(NamedTuple):
    passage: Passage
    #: Whether it says just the same.
    same: bool
    #: The share of the words that it kept.
    share: float = 1.0

    @property
    def certain(self) -> bool:
        """Whether there is no need to look for the passage anywhere else."""
        return self.share >= _MOST


def edited_copy(old: Passage, new: Version, taken: Collection[int] = ()) -> Match | None:
    """Rows outside `taken` that say nearly all that the passage did, with at least one of its rows as it was."""
    if old.weight < 2 * DISTINCTIVE:
        return None
    starts = sorted(index for row in old.telling for index in new.indexes_of(row) if index not in taken)
    if not starts:
        return None
    reach = 2 * len(old.rows)
    apart = [
        start for start, previous in zip(starts, [-reach, *starts], strict=False) if start - previous >= reach // 2
    ]
    nearby = (range(max(start - reach, 0), min(start + reach, len(new.rows))) for start in apart[:_MOST_TRIES])
    best = max(filter(None, (_likest(old, new, indexes, taken) for indexes in nearby)), key=old.share_in, default=None)
    if best is None or (share := old.share_in(best)) < _NEARLY_ALL:
        return None
    return Match(_trimmed(_tightened(best, old), old), False, share)


def _tightened(place: Passage, old: Passage) -> Passage:
    """A run of the passage's own length, if that says about as much of it as a far longer place does."""
    size, new = len(old.rows), place.version
    if len(place.rows) <= size + _SLACK:
        return place
    starts = range(max(place.start - _SLACK, 0), min(place.end + _SLACK, len(new.rows)) - size + 1)
    runs = (Passage(new, start, start + size) for start in starts)
    best = max(runs, key=lambda run: (old.share_in(run), sum(map(str.__eq__, run.rows, old.rows))))
    return best if old.share_in(best) >= _ABOUT_AS_MUCH * old.share_in(place) else place


def _trimmed(place: Passage, old: Passage) -> Passage:
    """Trims neighbours that only share its words, such as a twin function.

    Around the rows that it kept, the passage has as many as before, and any further one that says what those lack.
    """
    new, kept = place.version, [row for row in old.telling if place.rows.count(row) == 1]
    if not kept:
        return place
    then, now = (sorted(map(each.rows.index, kept)) for each in (old, place))
    start = place.start + max(now[0] - then[0], 0)
    end = min(place.start + now[-1] - then[-1] + len(old.rows), place.end)
    lacking = old.vocabulary - Passage(new, start, end).vocabulary
    for index in (*range(start - 1, place.start - 1, -1), *range(end, place.end)):
        row = new.rows[index]
        said = Counter(words([row]))
        gain = weight((said & lacking).elements())
        if gain and (row in old.rows or 2 * gain >= weight([row])):
            start, end, lacking = min(start, index), max(end, index + 1), lacking - said
    return Passage(new, start, end)


def _likest(old: Passage, new: Version, indexes: Iterable[int], taken: Collection[int] = ()) -> Passage | None:
    """The run of these rows that has the most of the passage's words and the fewest others."""
    best, found = 0.0, None
    total, start = 0.0, 0
    for index in indexes:
        if total <= 0:
            total, start = 0.0, index
        known = () if index in taken else old.vocabulary
        for word in words([new.rows[index]]):
            total += len(word) if word in known else -len(word) / 2
        if total > best:
            best, found = total, (start, index + 1)
    return Passage(new, *found) if found else None


def gap_around(old: Passage, new: Version, kept: dict[int, int]) -> Passage:
    """All that now stands between the nearest rows that were kept above and below the passage."""
    above = next((kept[index] for index in range(old.start - 1, -1, -1) if index in kept), -1)
    below = next((kept[index] for index in range(old.end, len(old.version.rows)) if index in kept), len(new.rows))
    return Passage(new, above + 1, below)


def remnant_of(old: Passage, gap: Passage, own: set[int], kept: dict[int, int]) -> Match | None:
    """What stands in the passage's old place, if that can be called an edit of it."""
    new = gap.version
    if len(gap.rows) > len(old.rows) + _WIDEST_GAP:
        # So much was rewritten that the place tells nothing, but for the rows that were kept.
        if not own:
            return None
        gap = Passage(new, max(min(own) - len(old.rows), gap.start), min(max(own) + len(old.rows), gap.end))
    if not gap.rows:
        return None
    fenced = (old.start == 0 or old.start - 1 in kept) and (old.end == len(old.version.rows) or old.end in kept)
    if fenced and len(gap.rows) <= len(old.rows) + _SLACK and (own or 2 * len(gap.rows) >= len(old.rows)):
        # Just these rows were replaced, so whatever stands there is their edit.
        place = _with_ends(old, gap, gap, kept)
        return Match(_trimmed(place, old), False, old.share_in(place)) if place.weight else None
    core = _likest(old, new, range(gap.start, gap.end)) or gap
    worded = [index for index in own if weight([new.rows[index]])]
    place = _with_ends(old, Passage(new, min([core.start, *worded]), max([core.end - 1, *worded]) + 1), gap, kept)
    if not own and len(place.rows) > 2 * len(old.rows) + _SLACK:
        # In a table or a list, every row shares words with it.
        starts = range(place.start, place.end - len(old.rows) + 1)
        place = max((Passage(new, start, start + len(old.rows)) for start in starts), key=old.share_in)
    share = old.share_in(place)
    return Match(_trimmed(place, old), False, share) if share >= _TRACE else None


def _with_ends(old: Passage, core: Passage, gap: Passage, kept: dict[int, int]) -> Passage:
    """Ends a remnant at the passage's own first and last rows or, where those were edited, at about its length."""
    start = kept.get(old.start, core.start)
    end = kept.get(old.end - 1, core.end - 1) + 1
    if old.end - 1 not in kept:
        end = min(max(end, start + len(old.rows)), gap.end)
    if old.start not in kept:
        start = max(min(start, end - len(old.rows)), gap.start)
    return Passage(core.version, start, end) if start < end else core
