"""Plans what becomes of each capture's rule, and notes that in its document's stamp."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from git_knowledge.api import Capture, Edit, Entry, Files, KnowledgeError, Project, is_generated
from git_knowledge_dex.document import Document
from git_knowledge_dex.editing import claimed
from git_knowledge_dex.instructions import BUDGET
from git_knowledge_dex.offers import Offers, change_of_kind
from git_knowledge_dex.promotion import Promoter
from git_knowledge_dex.rulebook import Rulebook, doubtful
from git_knowledge_dex.stamp import PROMOTED, WITHDRAWN

_KEPT_FOR_RULES = 10
_POINTER = "- Before changing a file, search {docs}/ for its path: lessons and decisions are kept there."


class RulePlanner:
    def __init__(self, project: Project, files: Files, entries: Sequence[Entry]) -> None:
        self._project, self._console, self._files, self._entries = project, project.console, files, entries
        self._is_approval = any(entry.fresh for entry in entries)
        self._may_ask = self._is_approval and project.console.interactive
        self._reference_material: list[str] = []

    def settle(self, entry: Entry, document: Document, path: str, *, is_reworded: bool = False) -> Document:
        """Adds, rewords or removes the rule of a document that is to be at `path`."""
        capture, holding, book = entry.capture, entry.holding, self._book
        if capture.status != "approved":
            if book and holding and holding.path != path:
                book.follow(capture, holding.path, path)
            return claimed(document, capture.id, WITHDRAWN) if self._retire(capture, path) else document
        if book and holding and not book.follow(capture, holding.path, path) and is_reworded:
            self._console.note(f"The rule at {book.place(capture.id, path)} was worded by hand, so it stays as it is.")
        return self._promote(entry, document, path)

    def has_rule(self, capture_id: str, path: str) -> bool:
        """Whether a rule still leads to a document, or may do."""
        return not self._book or bool(self._book.place(capture_id, path))

    def point_to(self, docs: str) -> None:
        """Tells agents of the folder, unless their instructions name it. It is said once, with the first document."""
        if not self._book or f"{docs}/" in (file := self._book.instructions).text:
            return
        lasts = not is_generated(file.text) and not self._project.ignored([self._files.real_path(file.path)])
        if self._files.exists(file.path) and lasts and len(file.lines) < BUDGET - _KEPT_FOR_RULES:
            with suppress(KnowledgeError):
                self._book.keep(file.with_item(_POINTER.format(docs=docs), {}))
                return
        if self._is_approval:
            self._console.note(f"To point agents to {docs}/: git knowledge dex init --reminder")

    def edits(self) -> list[Edit]:
        if ids := self._reference_material:
            named, example = (f"{ids[0]} gets", ids[0]) if len(ids) == 1 else (f"{len(ids):,} captures get", "ID")
            self._console.warn(f"{named} no rule, as decisions and research never do; {change_of_kind(example)}")
        if not self._book:
            return []
        for path in self._book.merged:
            self._console.note(
                f"`apply` settles the conflict between new rules in {path} by keeping both; then `git add` it."
            )
        # A document that was deleted or edited by hand has no entry, but its rule must not outlive its capture.
        strays = self._book.captures() - {entry.capture.id for entry in self._entries}
        if strays and not self._is_approval:
            for capture in doubtful(self._project, self._book):
                if capture.id in strays:
                    self._retire(capture, None)
        return self._book.edits()

    @cached_property
    def _promoter(self) -> Promoter:
        return Promoter(self._project, self._files, may_ask=self._may_ask)

    @cached_property
    def _book(self) -> Rulebook | None:
        """None if the instructions file is unreadable or in conflict. Documents are written all the same."""
        with suppress(KnowledgeError):
            self._promoter.book.instructions.require_no_conflict()
            return self._promoter.book
        return None

    @cached_property
    def _offers(self) -> Offers:
        return Offers(self._console, self._promoter, [entry.capture for entry in self._entries if not entry.holding])

    def _retire(self, capture: Capture, path: str | None) -> bool:
        """Whether the rule went. One that is merely in doubt may well hold, so its removal is only offered."""
        book, successor = self._book, capture.superseded_by
        if not book or not book.place(capture.id, path):
            return False
        removed = capture.status in ("superseded", "rejected") and book.remove(capture.id, path)
        if place := book.place(capture.id, path):
            problem = f"the rule at {place} is {capture.status}, but agents still read it"
            self._console.warn(f"{problem}; `git knowledge dex demote {capture.id}` removes it")
            return removed
        if successor and not book.place(successor, None):
            said = f"The rule of {capture.id} is {capture.status}, so it goes"
            self._console.note(f"{said}; `git knowledge dex promote {successor}` adds the new one.")
        return removed

    def _promote(self, entry: Entry, document: Document, path: str) -> Document:
        capture, promotion = entry.capture, document.stamp.promotion
        asked = capture.options.get("promote") == "yes"
        if not document.form.promotable:
            self._reference_material += [capture.id] * (asked and entry.fresh)
            return document
        if promotion == PROMOTED:
            if asked and entry.fresh and self._book and not self._book.place(capture.id, path):
                self._console.note(f"Its rule was removed: `git knowledge dex promote {capture.id}` brings it back.")
            return document
        due = asked or promotion == WITHDRAWN
        is_new_here = not entry.holding or entry.holding.path != path
        if not due and not (is_new_here and self._may_ask and self._book and self._offers.accepted(capture)):
            return document
        try:
            promoted = self._promoter.promote(capture, path)
        except KnowledgeError as error:
            if asked and entry.fresh and not promotion:
                raise
            way_out = f"; `git knowledge dex demote {capture.id}` stops trying" if due else ""
            self._console.warn(f"{capture.id} is not promoted: {error}{way_out}")
            return document
        # Where the person changed their mind at the budget, the wish in the record must not be acted on later.
        return claimed(document, capture.id, PROMOTED) if promoted or due else document
