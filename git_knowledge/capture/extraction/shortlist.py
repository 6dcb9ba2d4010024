"""Has an editor keep, drop, merge and reword what the rules found, before it is staged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from git_knowledge.capture.extraction.cards import ask_editor, keeps_its_words, make_cards, reworded
from git_knowledge.capture.gate.evidence import EvidenceChecker
from git_knowledge.capture.gate.held import held_by_tree
from git_knowledge.capture.gate.lookalikes import related_in_store
from git_knowledge.capture.gate.screen import Candidate, screen
from git_knowledge.model.contracts import Judgement, Proposal, Skip, Source
from git_knowledge.session.session import Session
from git_knowledge.store.state import LIMIT, State
from git_knowledge.text.similarity import DUPLICATE

_THRESHOLD = 0.08
_TIMES_THE_LIMIT = 3
_MOST_EVIDENCE = 20


@dataclass
class Listed:
    """A proposal on the shortlist."""

    proposal: Proposal
    checked: Candidate
    #: Whether the rules alone propose it too.
    is_offline: bool
    #: The capture that it already is.
    known: State | None
    #: Whether the tree's instructions or knowledge files say it, which the gate could not tell once it is reworded.
    is_written: bool

    @property
    def is_open(self) -> bool:
        """Whether an editor may judge it."""
        item = self.proposal
        if item.verbatim or keeps_its_words(item, item.score) or item.superseded_by is not None:
            return False
        return self.known.is_unedited if self.known else not self.is_written and not self.checked.private


def widened(source: Source) -> Source:
    """The source that gives the shortlist."""
    limit = source.limit and source.limit * (_TIMES_THE_LIMIT if source.kind == "tree" else 1)
    return replace(source, limit=limit, threshold=_THRESHOLD if source.threshold is None else source.threshold)


def shortlist(session: Session, source: Source, offline: Sequence[Proposal], wide: Sequence[Proposal]) -> list[Listed]:
    """Checks and redacts the offline proposals, and those that only the widened source gives."""
    if source.kind == "tree":
        wide = sorted(wide, key=lambda item: -item.score)[: widened(source).limit]
    checker, listed, offline_keys = EvidenceChecker(session.repo), [], set[str]()
    held = held_by_tree(session)
    for number, proposal in enumerate([*offline, *wide]):
        checked, is_offline = screen(proposal, checker), number < len(offline)
        if isinstance(checked, Skip) or not (is_offline or offline_keys.isdisjoint(checked.keys)):
            continue
        offline_keys.update(checked.keys if is_offline else ())
        own = {item.path for item in checked.evidence}
        is_written = any(how == DUPLICATE and item.path not in own for how, item in held.related(checked.shape))
        listed.append(Listed(proposal, checked, is_offline, _known(session, checked), is_written))
    return listed


def _known(session: Session, checked: Candidate) -> State | None:
    index = session.store.index
    if not index.has_any():
        return None
    states = [
        state for keys in ([checked.key], checked.keys) for state in index.states(index.labelled("key", keys)).values()
    ]
    states = states or [state for how, state in related_in_store(index, checked.wording.statement) if how == DUPLICATE]
    return next((state for state in states if not state.private or state.status == "rejected"), None)


def edited(
    session: Session, source: Source, offline: Sequence[Proposal], wide: Sequence[Proposal]
) -> list[Proposal | Skip]:
    """Returns the editor's version of the shortlist. Whatever it did not judge stands as it does offline."""
    listed = shortlist(session, source, offline, wide)
    sent = {str(number): item for number, item in enumerate(listed) if item.is_open}
    cards = make_cards(session, {name: (item.checked.wording, item.checked.evidence) for name, item in sent.items()})
    staged_offline = {id(item) for item in sorted(offline, key=lambda item: -item.score)[: source.limit]}
    found: list[Proposal | Skip] = []
    judged: set[int] = set()
    new_words: dict[str, str] = {}
    for answer in ask_editor(session, cards):
        if isinstance(answer, Skip):
            found.append(answer)
            continue
        members = [sent[name] for name in answer.ids]
        judged.update(id(item.proposal) for item in members)
        if answer.statement:
            kept, *repeats = _merged(members, answer)
            found += [kept, *repeats]
            new_words |= {item.proposal.statement: kept.statement for item in members}
        else:
            found += (_dropped(item, answer, id(item.proposal) in staged_offline) for item in members)
    # What is known goes to the gate too, where it counts towards the limit, so that a second run adds nothing.
    known = {id(item.proposal): item.known for item in listed if item.known and not item.is_open}
    for item in [*offline, *(item.proposal for item in listed if not item.is_offline and id(item.proposal) in known)]:
        if id(item) not in judged:
            state, successor = known.get(id(item)), item.superseded_by
            is_aside = state is not None and state.status == "set-aside" and state.set_aside_by != LIMIT
            successor = successor and new_words.get(successor, successor)
            found.append(replace(item, superseded_by=successor, set_aside=item.set_aside or is_aside))
    return found


def _merged(members: Sequence[Listed], answer: Judgement) -> Iterator[Proposal]:
    """One proposal with all their evidence. If they are several captures already, all but one are set aside."""
    capture = next((item.known.id for item in members if item.known), None)
    same = [item for item in members if not item.known or item.known.id == capture]
    filed = next((item.proposal for item in members if item.proposal.details), members[0].proposal)
    yield replace(
        reworded(filed, answer),
        evidence=tuple(dict.fromkeys(cited for item in members for cited in item.proposal.evidence))[:_MOST_EVIDENCE],
        passage=same[0].proposal.passage,
        former_keys=tuple(key for item in same for key in item.checked.keys),
        score=max(item.proposal.score for item in members),
        editor=answer.editor,
        set_aside=False,
    )
    yield from (replace(item.proposal, set_aside=True, editor=answer.editor) for item in members if item not in same)


def _dropped(item: Listed, answer: Judgement, was_expected: bool) -> Proposal | Skip:
    if was_expected or item.known:
        return replace(item.proposal, set_aside=True, editor=answer.editor)
    return item.checked.skip("passed over", f"{answer.editor} did not keep it")
