"""Merges another record into ours, as the union of the two."""

from __future__ import annotations

from dataclasses import dataclass, field

from git_knowledge.git.folders import read_folders
from git_knowledge.git.objects import Node
from git_knowledge.store.changeset import Changeset
from git_knowledge.store.events import decode, is_capture_id
from git_knowledge.store.record import Record, folder_path, subject_of, tree_in
from git_knowledge.text.plain import is_inside


@dataclass
class Merged:
    #: The captures that are new here, or have new events.
    received: list[str] = field(default_factory=list)
    #: What is wrong with each file that was set aside, by its path.
    damaged: dict[str, str] = field(default_factory=dict)


def take_record(change: Changeset, theirs: Record) -> Merged:
    differing: dict[str, tuple[Node | None, str]] = {}
    for path, ours, node in theirs.differences(change.record.tree):
        if subject := subject_of(path):
            if tree := tree_in(node):
                differing[subject] = ours, tree
        # A path from a later version. If both sides have it, every clone must pick the same one.
        elif node and path != "format" and is_inside(path) and (ours is None or (ours[0] == node[0] and node < ours)):
            change.unknown[path] = node
    merged = Merged()
    folders = read_folders(theirs.objects.repo, [tree for _, tree in differing.values()])
    for (subject, (ours, tree)), offered in zip(differing.items(), folders, strict=True):
        had = change.record.files(subject) if ours else {}
        files = {name: content for name, content in offered.items() if had.get(name) != content}
        decoded = decode(subject, files)
        merged.damaged.update({f"{folder_path(subject)}/{name}": problem for name, problem in decoded.damaged.items()})
        sound = {name: content for name, content in files.items() if name not in decoded.damaged and is_inside(name)}
        if sound:
            change.merge(subject, sound, decoded)
        if ours is None:
            change.offered[subject] = tree
        if is_capture_id(subject) and decoded.events:
            merged.received.append(subject)
    return merged
