"""Plans the documents, the rules and the sharpen log for approved captures."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from git_knowledge.api import Capture, Documents, Edit, Entry, Files, Holding, KnowledgeError, Project, marked_ids
from git_knowledge_dex.discovery import discover, free_path
from git_knowledge_dex.document import Document
from git_knowledge_dex.document_set import DocumentSet
from git_knowledge_dex.editing import set_stamp
from git_knowledge_dex.file_checks import read_markdown, require_no_conflict
from git_knowledge_dex.formats import FORMAT_OF_KIND
from git_knowledge_dex.in_line import FEWEST_REMEMBERED, InLine
from git_knowledge_dex.quality import problems
from git_knowledge_dex.rule_planning import RulePlanner
from git_knowledge_dex.sharpen.log import log_edits
from git_knowledge_dex.writing import changed_parts, converted, date_of, is_misfiled, mark_status, new_document, updated

_LIVE = ("approved", "stale")
_ID_IN_NAME = 6


class Planner:
    def __init__(self, project: Project, files: Files, entries: Sequence[Entry]) -> None:
        self._project, self._console, self._files, self._entries = project, project.console, files, entries
        self._layout = discover(files)
        self._rules = RulePlanner(project, files, entries)
        self._paths = {entry.capture.id: entry.holding.path for entry in entries if entry.holding}
        self._edits: dict[str, Edit] = {}

    def plan(self) -> list[Edit]:
        # New documents come first, so that one which they supersede can name them.
        new = [entry for entry in self._entries if not entry.holding and entry.capture.kind in FORMAT_OF_KIND]
        for entry in new:
            self._create(entry)
        self._update_all([(entry, entry.holding) for entry in self._entries if entry.holding])
        self._warn_of_copies()
        written = [(entry.capture, self._paths[entry.capture.id]) for entry in new]
        if new and new[0].fresh and self._project.ignored([path for _, path in written]):
            self._console.warn(f"git ignores {self._layout.docs}/, so nobody else will get these documents")
        if new and self._shelf.is_empty():
            self._rules.point_to(self._layout.docs)
        return [*self._edits.values(), *self._rules.edits(), *log_edits(self._files, self._layout.docs, written)]

    @cached_property
    def _shelf(self) -> DocumentSet:
        return DocumentSet(self._files)

    @cached_property
    def _held(self) -> Documents:
        return self._shelf.holdings(self._project)

    @cached_property
    def _unreadable(self) -> dict[str, tuple[str, str]]:
        """The path and the text of each capture's document that cannot be read, where that much is known."""
        found: dict[str, tuple[str, str]] = {}
        for path in (skip.source for skip in self._held.skipped):
            with suppress(KnowledgeError):
                text = read_markdown(self._files, path)
                found |= dict.fromkeys(marked_ids(text), (path, text))
        return found

    def _warn_of_copies(self) -> None:
        """Two people can each write a capture's document, under different names, and then merge."""
        kept = {entry.capture.id: entry.holding.path for entry in self._entries if entry.holding}
        for holding in self._held.marked(kept) if kept else ():
            if holding.path != (first := kept[holding.capture or ""]):
                self._console.warn(f"{holding.path} repeats {first}, and is not kept up to date; delete one")

    def _create(self, entry: Entry) -> None:
        capture = entry.capture
        # A document that a merge left in conflict holds nothing, but must not be written a second time.
        if capture.id in self._unreadable:
            require_no_conflict(*self._unreadable[capture.id])
        document = new_document(capture)
        path = self._paths[capture.id] = self._free_path(document, date_of(capture), capture)
        for problem in problems(document) if entry.fresh else ():
            self._console.warn(f"{capture.id} is {problem}")
        self._edits[path] = Edit(path, self._rules.settle(entry, document, path).text)

    def _update_all(self, held: Sequence[tuple[Entry, Holding]]) -> None:
        in_line = InLine(self._project) if len(held) >= FEWEST_REMEMBERED else None
        for entry, holding in held:
            capture, path = entry.capture, holding.path
            is_plain = capture.status == "approved" and not (
                entry.fresh or entry.edited or "promote" in capture.options or not holding.statement
            )
            if not in_line or not is_plain or self._rules.has_rule(capture.id, path):
                self._update(entry, holding)
            elif (key := in_line.key(capture, path, self._shelf.text(path))) in in_line:
                in_line.add(key)
            else:
                self._update(entry, holding)
                # What becomes of a rule depends on the instructions file too.
                is_same = path not in self._edits and self._paths[capture.id] == path
                if is_same and not self._shelf.document(path).stamp.promotion:
                    in_line.add(key)
        if in_line:
            in_line.save()

    def _update(self, entry: Entry, holding: Holding) -> None:
        capture, path = entry.capture, holding.path
        before = document = self._shelf.document(path)
        is_settled = path in self._shelf.settled
        if is_settled:
            self._console.note(
                f"`apply` settles the conflict in {path}; then `git add` it. "
                "To choose between two wordings, first check out one side of it."
            )
        if is_settled and capture.kind in FORMAT_OF_KIND:
            fresh = new_document(capture, {"date": [before.value("date") or date_of(capture)]})
            document = set_stamp(fresh, fresh.stamp._replace(promotion=before.stamp.promotion))
        if capture.status in _LIVE and capture.kind in FORMAT_OF_KIND:
            document, path = self._reworded(entry, document, path)
        successor = posixpath.basename(self._paths.get(capture.superseded_by or "", capture.superseded_by or ""))
        document = mark_status(document, capture, successor)
        is_reworded = document.value("statement") != before.value("statement")
        document = self._rules.settle(entry, document, path, is_reworded=is_reworded)
        if capture.status == "rejected" and before.is_all_ours and not self._rules.has_rule(capture.id, path):
            self._edits[path] = Edit(path, None)
        elif is_settled or document.text != before.text:
            self._edits[path] = Edit(path, document.text, moved_from=None if path == holding.path else holding.path)

    def _reworded(self, entry: Entry, document: Document, path: str) -> tuple[Document, str]:
        capture = entry.capture
        changes, held_back = changed_parts(document, entry)
        if held_back:
            self._console.warn(
                f"{path} was edited by hand, so its {' and '.join(held_back)} will stay; "
                "`git knowledge apply --adopt` records that"
            )
        is_renamed = self._keeps_removed_name(document, capture, path)
        if not is_misfiled(document, capture) and not is_renamed:
            return updated(document, capture, changes, fresh=entry.fresh), path
        date = re.match(r"\d{4}-\d\d-\d\d", posixpath.basename(path))
        misfiled = is_misfiled(document, capture)
        moved = (
            converted(document, capture, changes)
            if misfiled
            else updated(document, capture, changes, fresh=entry.fresh)
        )
        self._paths[capture.id] = self._free_path(moved, date[0] if date else date_of(capture), capture)
        return moved, self._paths[capture.id]

    def _keeps_removed_name(self, document: Document, capture: Capture, path: str) -> bool:
        """Whether a file that was never committed is called after a name that has been edited out of its title."""
        names = {
            word.casefold()
            for word in re.findall(r"\w+", document.value("title"))[1:]
            if not word.isalpha() or not word.islower()
        }
        removed = names - set(re.findall(r"\w+", capture.title.casefold()))
        is_ours = not document.stamp.imported and not removed.isdisjoint(
            re.findall(r"[^\W_]+", posixpath.basename(path))
        )
        return is_ours and self._project.blob(f"HEAD:{path}") is None

    def _free_path(self, document: Document, date: str, capture: Capture) -> str:
        start = f"{self._layout.docs}/{document.form.folder}/{date}-"
        # Another branch or clone may be writing a capture of the same title today, and nothing here can see it.
        return free_path(self._files, start, capture.title, self._edits, tag=f"-{capture.id[:_ID_IN_NAME]}")
