"""The tree of the record: where each file lives, and what differs between two versions of it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.objects import FILE, FOLDER, Node, Objects
from git_knowledge.store.events import FORMAT_VERSION, is_capture_id, is_object_id

#: The contents of one folder, by file name.
Folder = dict[str, bytes]
#: The messages of the commits that go to a remote, and of those that begin a history anew.
PUBLISH, FRESH_START = "Publish knowledge", "Start afresh"


class NotARecord(KnowledgeError):
    """Raised when one of our refs points at something that is not a record."""


def folder_path(subject: str) -> str:
    """Where a capture's files live or, given a commit, a cycle's."""
    return f"{'captures' if is_capture_id(subject) else 'cycles'}/{subject[:2]}/{subject}"


def subject_of(path: str) -> str | None:
    """The capture or commit that a folder is for, or None for a path that this version does not know."""
    subject = path.rpartition("/")[2]
    return subject if (is_capture_id(subject) or is_object_id(subject)) and path == folder_path(subject) else None


def tree_in(node: Node | None) -> str | None:
    """The id of a node that is a folder."""
    return node[1] if node and node[0] == FOLDER else None


class Record:
    """The record as one commit has it. With no commit it is empty."""

    def __init__(self, objects: Objects, commit: str | None, name: str = "refs/knowledge/main") -> None:
        self.objects = objects
        self.commit = commit
        self.tree = objects.tree_of(commit)
        self._listings: dict[str, dict[str, Node]] = {}
        if commit:
            self._check_version(name)

    def _check_version(self, name: str) -> None:
        mode, blob = self.objects.entries(self.tree).get("format", (FOLDER, ""))
        version = self.objects.read(blob).strip() if mode == FILE else b""
        if not version.isdigit() or len(version) > 9:
            raise NotARecord(f"{name} is not a knowledge record", "git knowledge doctor --repair")
        if int(version) > FORMAT_VERSION:
            raise KnowledgeError(
                f"{name} is in format {int(version)}, and this version reads up to {FORMAT_VERSION}",
                "upgrade git-knowledge",
            )

    def folder(self, subject: str) -> Node | None:
        return self._listing(folder_path(subject).rpartition("/")[0]).get(subject)

    def _listing(self, path: str) -> dict[str, Node]:
        """The entries of a folder above those of the captures, each of which is parsed once."""
        if path not in self._listings:
            above, _, name = path.rpartition("/")
            tree = tree_in(self._listing(above).get(name)) if path else self.tree
            self._listings[path] = self.objects.entries(tree)
        return self._listings[path]

    def nodes_in(self, folder: Node | None) -> dict[str, Node]:
        entries = self.objects.entries(tree_in(folder))
        return {name: node for name, node in entries.items() if node[0] == FILE}

    def files(self, subject: str) -> Folder:
        return self.read(self.nodes_in(folder)) if (folder := self.folder(subject)) else {}

    def read(self, nodes: Mapping[str, Node]) -> Folder:
        return {name: self.objects.read(blob) for name, (_, blob) in nodes.items()}

    def differences(self, other_tree: str | None) -> Iterator[tuple[str, Node | None, Node | None]]:
        """Each folder or unknown path that is not the same in another tree, with its node there and its node here."""
        return self.objects.differences(other_tree, self.tree, depth=3)

    def changed_since(self, other_tree: str | None) -> Iterator[tuple[str, Node | None]]:
        """Each capture or cycle whose folder is not the same in another tree, with its node here."""
        for path, _, node in self.differences(other_tree):
            if subject := subject_of(path):
                yield subject, node

    def format_file(self) -> dict[str, Node]:
        return {"format": self.objects.add_blob(b"%d\n" % FORMAT_VERSION)}

    def commit_with(self, changes: Mapping[str, Node | None], message: str, *, alone: bool = False) -> str | None:
        """A commit on top of this one with those paths set or removed, or None if that changes nothing.

        With `alone` it has no parent, so that it leads to nothing that was ever removed.
        """
        version = self.format_file() if changes and not self.commit else {}
        tree = self.objects.edit_tree(self.tree, {**changes, **version})
        if alone and self.commit:
            return self.objects.add_commit(tree, [], FRESH_START)
        if tree == self.tree:
            return None
        return self.objects.add_commit(tree, [self.commit] if self.commit else [], message)


def readable_record(objects: Objects, target: str | None, name: str = "a remote's knowledge") -> Record:
    """The record that a remote's ref points at, or an empty one if somebody pushed something else there."""
    try:
        return Record(objects, target if target and objects.is_commit(target) else None, name)
    except NotARecord:
        return Record(objects, None)
