"""Holds a range's proposals back until it is known which of them the range itself took away again."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from git_knowledge.api import Evidence, Project, Proposal, Skip, decode_text
from git_knowledge_history.files import is_generated
from git_knowledge_history.novelty import Triples, holds, triples
from git_knowledge_history.offers import Offer

_SAME_TEXT = 0.5


@dataclass(eq=False, slots=True)
class _Text:
    """Some sentences of a passage, followed from commit to commit."""

    #: Where they are now. "" for a message.
    path: str
    passage: str
    sentences: Sequence[str]
    #: Whether a later commit changed that file.
    touched: bool = False

    def triples(self) -> Triples:
        return triples(" ".join(self.sentences))


class Survivors:
    """Follows proposals through later commits: renames, reverts, moves, rewordings and removals."""

    def __init__(self, project: Project, tip: str) -> None:
        self._held: list[tuple[_Text, Proposal]] = []
        self._copies: list[tuple[_Text, Callable[[], Proposal]]] = []
        self._subjects: dict[str, str] = {}
        self._by_path: defaultdict[str, list[_Text]] = defaultdict(list)
        #: Each revert and the commits that it undid, by the first seven digits of their ids.
        self._reverts: dict[str, set[str]] = {}
        self._at_tip = lru_cache(maxsize=8)(lambda path: decode_text(project.blob(f"{tip}:{path}") or b""))

    def add(self, offer: Offer) -> None:
        """Takes in the next commit. Text that it moved or reworded is proposed only in place of a held original."""
        if offer.reverted:
            self._reverts[offer.commit[:7]] = {commit_id[:7] for commit_id in offer.reverted}
        watched = [(old, new) for old, new in offer.changed if old in self._by_path]
        for path, texts in [(new, self._by_path.pop(old, [])) for old, new in watched]:
            for text in texts:
                text.path, text.touched = path, True
            self._by_path[path] += texts
        for proposal, sentences in offer.proposals:
            self._subjects[offer.commit] = offer.subject
            self._held.append((self._watch(proposal.evidence[0].path or "", proposal.passage, sentences), proposal))
        for passage, sentences, propose in offer.copies if watched else ():
            self._copies.append((self._watch(passage.path, passage.text, sentences), propose))

    def _watch(self, path: str, passage: str, sentences: Sequence[str]) -> _Text:
        text = _Text(path, passage, sentences)
        if path:
            self._by_path[path].append(text)
        return text

    def results(self) -> Iterator[Proposal | Skip]:
        """What still stands at the tip, and a skip for everything else."""
        in_files = sorted((text for text, _ in self._held if text.path), key=lambda text: text.path)
        losses = {text: self._loss(text) for text in in_files}
        reverted: set[str] = set()
        for revert, undone in reversed(self._reverts.items()):
            if revert not in reverted:
                reverted |= undone
        for text, proposal in self._held:
            commit_id = proposal.evidence[0].commit or ""
            reason = losses.get(text, "reverted within the range" if commit_id[:7] in reverted else "")
            if not reason:
                yield proposal
            elif text.path and (later := self._later_wording(text)):
                # The first wording's lines are gone, and would make the capture stale from birth. Its commit stays.
                evidence = (*later.evidence, *self._by_subject(commit_id))
                yield replace(later, evidence=evidence, score=proposal.score, explanation=proposal.explanation)
            else:
                yield Skip(reason=reason, statement=proposal.statement, source=commit_id[:12])

    def _by_subject(self, commit_id: str) -> list[Evidence]:
        subject = self._subjects[commit_id]
        return [Evidence(type="message", commit=commit_id, quote=subject)] if any(map(str.isalnum, subject)) else []

    def _loss(self, text: _Text) -> str:
        content = self._at_tip(text.path)
        # A hunk far down a file does not show the notice at its top.
        if is_generated(content):
            return "generated"
        return "removed within the range" if text.touched and not holds(content, text.passage, text.sentences) else ""

    def _later_wording(self, original: _Text) -> Proposal | None:
        wording = original.triples()
        longest = sorted(" ".join(original.sentences).split(), key=len)[-4:]
        for copy, propose in reversed(self._copies):
            # Triples take time, so they are made only for a copy that has the original's longest words.
            if sum(map(copy.passage.__contains__, longest)) < 2:
                continue
            if len(wording & copy.triples()) > _SAME_TEXT * len(wording) and not self._loss(copy):
                return propose()
        return None
