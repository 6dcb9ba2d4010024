"""Flags the captures of reverted commits, and clears the flag when the revert is itself reverted."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from git_knowledge.capture.merges.naming import origin_of
from git_knowledge.git.graph import Node, nodes, reverts_in, walk
from git_knowledge.git.repository import Repository
from git_knowledge.session.session import Session
from git_knowledge.store.changeset import Changeset
from git_knowledge.store.state import State
from git_knowledge.tracking.citations.verify import UNCHANGED

#: For each revert, the commits that it takes out (above 0) or puts back (below 0).
Reverts = dict[str, dict[str, int]]

_CAUSE = "reverted"
_REVERTS = re.compile(
    r"^[ *]*This reverts commit ([0-9a-f]{7,64})\b(?:,\s+reversing\s+changes made to (\w+))?", re.MULTILINE
)
# All that is left of a revert when GitHub squashes it under its pull request's description.
_REVERTS_REQUEST = re.compile(r"^Reverts [\w./-]*#(\d+)", re.MULTILINE)
_DEEPEST = 8


def find_reverts(repo: Repository, revisions: Sequence[str]) -> Reverts:
    """Oldest first."""
    found = reverts_in(repo, revisions, "--reverse", "--topo-order")
    # A long history has thousands, and most name one ordinary commit. One process reads all of those.
    named = {name for node in found for name, _ in _REVERTS.findall(node.message) if len(name) in (40, 64)}
    plain = {node.id: node for node in nodes(repo, repo.present(named)).values() if len(node.parents) < 2}
    return {node.id: dict(effect) for node in found if (effect := _effect(repo, node, plain))}


def _effect(repo: Repository, revert: Node, plain: Mapping[str, Node], depth: int = 0) -> Counter[str]:
    effect: Counter[str] = Counter()
    for commit, mainline in _targets(repo, revert) if depth < _DEEPEST else ():
        if not repo.present([commit]):
            effect[commit] += 1
            continue
        for node in [plain[commit]] if commit in plain and not mainline else _brought_in(repo, commit, mainline):
            effect[node.id] += 1
            effect.subtract(_effect(repo, node, plain, depth + 1))
    return effect


def _brought_in(repo: Repository, commit: str, mainline: str) -> list[Node]:
    """Reverting a merge takes out all that it brought in."""
    before = repo.resolve(mainline or f"{commit}^")
    return walk(repo, [commit, f"^{before}"]) if before else walk(repo, [commit], "--no-walk")


def _targets(repo: Repository, revert: Node) -> Iterator[tuple[str, str]]:
    """Each commit that a message says is reverted, with the parent that is kept if it names one."""
    named = _REVERTS.findall(revert.message)
    for name, mainline in named:
        if commit := name if len(name) in (40, 64) else repo.resolve(name):
            yield commit, mainline
    if not named and revert.subject.startswith("Revert") and (request := _REVERTS_REQUEST.search(revert.message)):
        earlier = walk(repo, revert.parents[:1], "--first-parent", f"--grep=#{request[1]}", "--max-count=20")
        yield from ((node.id, "") for node in earlier if origin_of(node).number == request[1])


def mark_reverts(session: Session, states: Sequence[State], reverts: Reverts) -> list[str]:
    """Returns the captures that are newly flagged, and not cleared again by a later one of these reverts."""
    touching: dict[str, list[str]] = {}
    for revert, effect in reverts.items():
        for commit in effect:
            touching.setdefault(commit, []).append(revert)
    flagged = set()
    concerned = {state.id: {item for commit in state.commits for item in touching.get(commit, ())} for state in states}
    if any(concerned.values()):
        with session.store.change("flag") as change:
            for capture, own in concerned.items():
                for revert in filter(own.__contains__, reverts if own else ()):
                    if _flag(session.repo, change, capture, revert, reverts[revert]):
                        flagged.add(capture)
                    elif _clear(session.repo, change, capture, revert, reverts[revert]):
                        flagged.discard(capture)
    return sorted(flagged)


def _balance(state: State, effect: Mapping[str, int]) -> int:
    """Counts only the commits that taught it. To revert one that reworded or retired it says nothing against it."""
    return sum(effect.get(commit or "", 0) for commit in {anchor.commit for anchor in state.teaching_anchors()})


def _flag(repo: Repository, change: Changeset, capture: str, revert: str, effect: Mapping[str, int]) -> bool:
    state = change.state(capture)
    if _balance(state, effect) <= 0 or any((flag.commit, flag.cause) == (revert, _CAUSE) for flag in state.flags):
        return False
    # `bootstrap` and `add` tie captures to whichever commit is HEAD, which may have nothing to do with them.
    if not _was_said_by(state, effect) and _cites_other_lines(repo, state, revert, effect):
        return False
    change.add(capture, "flag", commit=revert, cause=_CAUSE)
    return True


def _was_said_by(state: State, effect: Mapping[str, int]) -> bool:
    """Whether it quotes the message or the note of a reverted commit, or of one that was rewritten as that."""
    saying: set[str] = set()
    for anchor in state.anchors:
        if any(item["type"] in ("message", "note") for item in anchor.evidence) or saying.intersection(anchor.replaces):
            saying.add(anchor.event)
    return any(anchor.event in saying and effect.get(anchor.commit or "", 0) > 0 for anchor in state.anchors)


def _cites_other_lines(repo: Repository, state: State, revert: str, effect: Mapping[str, int]) -> bool:
    """Whether the revert leaves all the lines that it cites, if any, as they were."""
    from git_knowledge.tracking.citations.follow import follow

    cited = [item for anchor in state.anchors if effect.get(anchor.commit or "", 0) > 0 for item in anchor.items()]
    if not any(item.path for item in cited):
        return True
    before, after = (follow(repo, cited, commit) for commit in (repo.resolve(f"{revert}^") or revert, revert))
    return all(
        now.citation in UNCHANGED or (now.citation, now.diff) == (was.citation, was.diff)
        for was, now in zip(before, after, strict=True)
    )


def _clear(repo: Repository, change: Changeset, capture: str, revert: str, effect: Mapping[str, int]) -> bool:
    state = change.state(capture)
    # The first release also flags a capture when a mere rewording of it is reverted.
    was_flagged_wrongly = _balance(state, effect) == 0 and any(flag.commit == revert for flag in state.flags)
    if _balance(state, effect) >= 0 and not was_flagged_wrongly:
        return False
    cleared = {event for anchor in state.anchors if anchor.commit == revert for event in anchor.clears}
    flags = [flag for flag in state.flags if flag.cause == _CAUSE and flag.event not in cleared]
    earlier = repo.ancestors({flag.commit for flag in flags}, [revert])
    if clears := [flag.event for flag in flags if flag.commit in ({revert} if was_flagged_wrongly else earlier)]:
        change.add(capture, "recite", commit=revert, clears=clears)
    return bool(clears)
