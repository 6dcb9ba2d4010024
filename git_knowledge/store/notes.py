"""The notes that show each commit's captures to plain `git log`. They are derived from the record."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping

from git_knowledge.git.objects import FOLDER, Node, Objects
from git_knowledge.git.process import decode, encode
from git_knowledge.model.captures import Evidence
from git_knowledge.store.events import Json, is_object_id
from git_knowledge.store.state import VISIBLE, State
from git_knowledge.store.view import EVERYWHERE, status_at
from git_knowledge.text.keys import fingerprint
from git_knowledge.text.plain import one_line

_MARKED = re.compile(r"\s*\[knowledge [0-9a-f]{12}\] ")
# Git nests notes one level for each 256 times as many.
_DEEPEST = 5


def note_line(capture_id: str, status: str, wording: Json, evidence: Iterable[Json]) -> str:
    """`evidence` is what the capture cites at the note's commit."""
    cited = next((item for item in evidence if item.get("path")), None)
    place = f" ({one_line(Evidence(path=cited['path'], lines=cited.get('lines')).place)})" if cited else ""
    return f"[knowledge {capture_id}] {status} {wording['kind']}: {one_line(wording['statement'])}{place}"


def note_lines(states: Iterable[State], commits: Iterable[str]) -> dict[str, list[str]]:
    """The lines that these captures have in the note of each of these commits."""
    lines: dict[str, list[str]] = {commit: [] for commit in commits}
    for state in states:
        if state.status in VISIBLE and state.status != "set-aside" and not state.private:
            for commit in lines.keys() & state.commits:
                cited = (item for anchor in state.anchors if anchor.commit == commit for item in anchor.evidence)
                status = status_at(state, EVERYWHERE)[0]
                lines[commit].append(note_line(state.id, status, state.wordings[state.wording], cited))
    return lines


def written_by_people(note: str) -> list[str]:
    return [line for line in note.removesuffix("\n").split("\n") if note and not _MARKED.match(line)]


def paragraphs(note: str) -> list[str]:
    """What people wrote in a note, in the pieces that are proposed: each line, unless it only continues the last."""
    pieces: list[str] = []
    unfinished = False
    for line in map(str.strip, written_by_people(note)):
        if unfinished and line[:1].islower():
            pieces[-1] += f"\n{line}"
        elif line:
            pieces.append(line)
        unfinished = bool(line) and not line.endswith((".", "!", "?"))
    return pieces


class Notes:
    """The notes as one commit of the notes ref has them."""

    def __init__(self, objects: Objects, commit: str | None) -> None:
        self._objects = objects
        self.commit = commit if commit and objects.is_commit(commit) else None
        self._tree = objects.tree_of(self.commit)
        self._folders: dict[str | None, dict[str, Node]] = {}

    def read(self, commit: str) -> str:
        return "".join(decode(self._objects.read(blob)) for blob in self._blobs(commit).values())

    def changed_since(self, other: Notes | None) -> Iterator[str]:
        """The commits whose notes are new or different here."""
        for path, _, node in self._objects.differences(other._tree if other else None, self._tree, _DEEPEST):
            if node and is_object_id(commit := path.replace("/", "")):
                yield commit

    def commit_with(
        self, lines: Mapping[str, Iterable[str]], forgotten: Collection[str] = (), *, alone: bool = False
    ) -> str | None:
        """A commit in which each given commit's note has just those lines of ours, or None if they all do already.

        Lines that people wrote are kept, unless they are the source of a capture whose keys are in `forgotten`.
        With `alone` it is always made, and has no parent.
        """
        changes: dict[str, Node | None] = {}
        for commit, ours in lines.items():
            old = self.read(commit)
            doomed = {
                line for piece in paragraphs(old) if fingerprint(piece) in forgotten for line in piece.split("\n")
            }
            kept = [line for line in written_by_people(old) if line.strip() not in doomed]
            new = "".join(f"{line}\n" for line in (*kept, *sorted(ours)))
            if new != old:
                changes.update(dict.fromkeys(self._blobs(commit)))
                if new:
                    changes[f"{commit[:2]}/{commit[2:]}"] = self._objects.add_blob(encode(new))
        if not changes and not (alone and self.commit):
            return None
        tree = self._objects.edit_tree(self._tree, changes)
        return self._objects.add_commit(
            tree, [self.commit] if self.commit and not alone else [], "Update knowledge notes"
        )

    def _blobs(self, commit: str) -> dict[str, str]:
        """A commit's note by path. Git chooses the depth, and may leave the same note at two."""
        found = {}
        tree, prefix, rest = self._tree, "", commit
        while tree:
            if tree not in self._folders:
                self._folders[tree] = self._objects.entries(tree)
            entries = self._folders[tree]
            if rest in entries and entries[rest][0] != FOLDER:
                found[prefix + rest] = entries[rest][1]
            mode, target = entries.get(rest[:2], (0, ""))
            tree, prefix, rest = target if mode == FOLDER else None, f"{prefix}{rest[:2]}/", rest[2:]
        return found
