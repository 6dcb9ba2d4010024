"""What an agent needs to know before touching some paths, within a budget."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

from git_knowledge.lookup.candidates import Candidates, IndexRow, is_covered, is_within
from git_knowledge.lookup.moves import as_committed
from git_knowledge.lookup.nearness import Work
from git_knowledge.lookup.places import Place
from git_knowledge.model.captures import LINES, PROJECT, Capture
from git_knowledge.session.session import Session
from git_knowledge.store.catalog import Filter
from git_knowledge.text.invisible import revealed
from git_knowledge.text.plain import one_line
from git_knowledge.tracking.citations.mark import is_restored
from git_knowledge.tracking.citations.verify import Verified, every_citation, verify

DEFAULT_BUDGET = 800

_APPROVED = Filter(statuses=("approved", "stale"), applying=True, for_agents=True)
_RULES_HEADING, _PATHS_HEADING, _TASK_HEADING = "Project rules:", "About these paths:", "About this work:"
_CAUSES = {"reverted": "reverted", "marked": "marked outdated"}
_BATCH = 24
# So many captures are read in full to be ranked, and so many that stand elsewhere may come in by the task's words.
_MOST_RANKED, _MOST_ELSEWHERE, _MOST_TASK_WORDS = 300, 5, 60
# After this many in a row that do not fit, the budget counts as spent.
_MOST_MISSES = 5


@dataclass(frozen=True, kw_only=True)
class Briefing:
    """The knowledge that `context` gives an agent."""

    #: Empty when nothing applies.
    text: str
    #: Those in the text, in its order, with their present paths and lines.
    captures: list[Capture]
    #: How many more apply, but did not fit.
    omitted: int
    #: The ids of those left out because the named lines say the same.
    in_sight: tuple[str, ...] = ()


class _Queue(NamedTuple):
    """What may go under one heading, the most needed first. The rest is read only if there is room for it."""

    heading: str
    ranked: list[Verified]
    rest: list[str]


class _Section(NamedTuple):
    lines: list[str]
    captures: list[Capture]

    @property
    def cost(self) -> int:
        return sum(map(tokens, self.lines))


def tokens(line: str) -> int:
    """Estimates a line's tokens cautiously: 3.5 ASCII characters to a token, and a token for any other."""
    plain = len(line.encode("ascii", "ignore"))
    return -(-2 * (plain + 1) // 7) + len(line) - plain


def context(
    session: Session,
    places: Sequence[Place],
    budget: int = DEFAULT_BUDGET,
    only: Collection[str] | None = None,
    task: str = "",
) -> Briefing:
    """What an agent may be told at HEAD, nearest to the places and the task first. `only` restricts it to some ids."""
    if session.head is None:
        return Briefing(text="", captures=[], omitted=0)
    # Agents' hooks ask about one file after another, and none of those calls should have to wait.
    every_citation(session, session.head)
    candidates = Candidates(session, session.head, _APPROVED)
    unknown = [place for place in places if not candidates.at(place.path)]
    old_names = as_committed(session, [place.path for place in unknown])
    places = list(dict.fromkeys([*places, *map(Place, old_names, (place.spans for place in unknown))]))
    paths = list(dict.fromkeys(place.path for place in places))
    work = Work(session.repo, places, task)
    rules, local = _queues(session, candidates, paths, work, only)
    total = sum(len(queue.ranked) + len(queue.rest) for queue in (rules, local))
    sections = _fill(session, rules, local, paths, budget)
    if sum(len(section.captures) for section in sections) < total:
        sections = _fill(session, rules, local, paths, budget - tokens(_omission(total)))
    captures = [capture for section in sections for capture in section.captures]
    lines = [line for section in sections for line in section.lines]
    if (omitted := total - len(captures)) and tokens(_omission(omitted)) <= budget:
        lines.append(_omission(omitted))
    text = "".join(f"{line}\n" for line in lines)
    return Briefing(text=text, captures=captures, omitted=omitted, in_sight=tuple(sorted(work.in_sight)))


def _omission(number: int) -> str:
    return f"({number:,} more omitted; raise --budget)"


def _queues(
    session: Session, candidates: Candidates, paths: Sequence[str], work: Work, only: Collection[str] | None
) -> tuple[_Queue, _Queue]:
    """The project's rules, and what concerns the work."""
    files = [path for path in paths if not candidates.is_folder(path)]
    folders = [path for path in paths if path not in files]
    found = [
        candidates.project_wide(),
        candidates.citing(files),
        candidates.covering(paths),
        candidates.citing(folders),
        candidates.mentioning(work.task_words[:_MOST_TASK_WORDS], _MOST_RANKED // 2),
    ]
    *settled, mentioning = (
        [item for item in tier if item.citation != "gone" and (only is None or item.id in only)]
        for tier in _settled(session, candidates, found, files, folders)
    )
    rules, *tiers = ([item.id for item in sorted(tier, key=lambda item: (-item.score, item.id))] for tier in settled)
    tier_of = {name: number for number, tier in reversed(list(enumerate(tiers))) for name in tier}
    matches, ruling = dict.fromkeys(item.id for item in mentioning), set(rules)
    local = [name for name in dict.fromkeys(chain(*tiers)) if name not in ruling]
    others = [name for name in matches if name not in ruling and name not in tier_of][:_BATCH]
    elsewhere = list(filter(work.is_about, _verified(session, others)))[:_MOST_ELSEWHERE]
    # What a named file holds is always read, to tell its comments from what the reader cannot see.
    read = set(local if work.is_specific else tiers[0])
    rules.sort(key=lambda name: name not in tier_of)

    def queue(heading: str, ids: list[str], wanted: Collection[str], extra: list[Verified]) -> _Queue:
        first = sorted((name for name in ids if name in wanted), key=lambda name: name not in matches)[:_MOST_RANKED]
        items, taken = [*_verified(session, first), *extra], set(first)
        levels = {item.capture.id: tier_of.get(item.capture.id, len(tiers)) for item in items}
        ranked = work.ranked(items, levels, keep_copies=heading == _RULES_HEADING)
        return _Queue(heading, ranked, [name for name in ids if name not in taken])

    return (
        queue(_RULES_HEADING, rules, {*matches, *tier_of} if work.is_specific else (), []),
        queue(_TASK_HEADING if elsewhere else _PATHS_HEADING, local, read, elsewhere),
    )


def _settled(
    session: Session, candidates: Candidates, tiers: list[list[IndexRow]], files: list[str], folders: list[str]
) -> list[list[IndexRow]]:
    """Drops from the tiers what agents are not told. A capture is read in full only if the index cannot tell."""
    everything = {item.id: item for tier in (*tiers, candidates.rescoped()) for item in tier}
    tree = session.catalog.viewpoint.tree
    plain = {key: item for key, item in everything.items() if not item.doubtful}
    if plain and tree.trust != "everyone":
        asked = [item.version for item in plain.values() if item.arrived or tree.trust == "merged"]
        held = {version for version, written in tree.written(asked, trusted=True).items() if written.current}
        untold = set(asked) - held
        plain = {key: item for key, item in plain.items() if item.version not in untold}
    settled = [[item for item in tier if item.id in plain] for tier in tiers]
    mentioning = {item.id for item in tiers[-1]}
    for found in _verified(session, [key for key, item in everything.items() if item.doubtful]):
        capture, present = found.capture, [item.path for item in found.present()]
        belongs = (
            capture.scope == PROJECT,
            any(path in files for path in present),
            is_covered(capture, [*files, *folders], candidates),
            any(is_within(path, folder) for path in present for folder in folders),
            capture.id in mentioning,
        )
        for tier in compress(settled, belongs) if capture.is_knowledge else ():
            tier.append(everything[capture.id]._replace(citation=found.citation))
    return settled


def _fill(session: Session, rules: _Queue, local: _Queue, paths: Sequence[str], budget: int) -> list[_Section]:
    """Shares the budget between rules and local knowledge. Each may use half, and whatever the other leaves."""
    first = _section(session, rules, paths, budget // 2)
    second = _section(session, local, paths, budget - first.cost)
    return [_section(session, rules, paths, budget - second.cost), second]


def _section(session: Session, queue: _Queue, paths: Sequence[str], budget: int) -> _Section:
    section = _Section([queue.heading], [])
    left, misses = budget - section.cost, 0
    for verification in chain(queue.ranked, _verified(session, queue.rest)):
        line = _line(session, verification, paths)
        misses = misses + 1 if tokens(line) > left else 0
        if misses == _MOST_MISSES:
            break
        if not misses:
            section.lines.append(line)
            section.captures.append(verification.capture)
            left -= tokens(line)
    return section if section.captures else _Section([], [])


def _verified(session: Session, ids: list[str]) -> Iterator[Verified]:
    for start in range(0, len(ids), _BATCH):
        yield from verify(session, session.catalog.select(_APPROVED, among=ids[start : start + _BATCH]))


def _line(session: Session, verification: Verified, paths: Sequence[str]) -> str:
    capture, present = verification.capture, verification.present()
    near = [item for item in present if any(is_within(item.path, path) for path in paths)] or present
    places = [] if capture.scope in (LINES, PROJECT) else [capture.scope]
    places += [f"{item.path}:{item.lines[0]}" for item in near[:1] if item.lines]
    where = f" ({one_line(revealed(', '.join(places)))})" if places else ""
    return f"- {capture.kind}{_warning(session, verification)}: {capture.statement}{where}"


def _warning(session: Session, verification: Verified) -> str:
    flag = "" if is_restored(session, verification) else verification.capture.flag
    if not flag and verification.citation != "changed":
        return ""
    return f" [{_CAUSES.get(flag, 'code changed since')}; check]"
