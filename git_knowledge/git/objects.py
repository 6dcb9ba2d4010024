"""Reads the objects of our own refs through git, and builds and writes them through dulwich.

Only that part of dulwich is used. Its refs, notes and config lose data under reftable, sha256 or concurrent writers.
"""

from __future__ import annotations

import io
import os
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from dulwich.file import PERM_EVERYBODY, PERM_GROUP, FileLocked, GitFile, adjust_shared_perm
from dulwich.object_format import get_object_format
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tree, parse_tree

from git_knowledge.git.folders import missing
from git_knowledge.git.process import decode, encode
from git_knowledge.git.reader import Reader
from git_knowledge.git.repository import Repository

FILE = 0o100644
FOLDER = 0o040000
#: A tree entry: its mode and its object's id.
Node = tuple[int, str]

_SHARING = {"group": PERM_GROUP, "true": PERM_GROUP, "1": PERM_GROUP, "all": PERM_EVERYBODY, "2": PERM_EVERYBODY}
# Each loose object costs an fsync and a disk block, so more than this many go into one pack.
_MOST_LOOSE = 40
_READ_ONLY = 0o444
_RETRIES = 5
# The top of the record is passed on the way to every folder, and a few versions of it are compared.
_TREES_KEPT = 64


class Objects:
    """Reads and writes git objects. New ones wait in memory, and can be read back, until `flush`."""

    def __init__(self, repo: Repository) -> None:
        self.repo = repo
        self._format = get_object_format(repo.object_format)
        # A filter can leave replacements for our commits too.
        self._reader = Reader(repo.git.offline(), "--no-replace-objects")
        self._parsed = lru_cache(_TREES_KEPT)(self._parse)
        self._new: dict[str, ShaFile] = {}

    def close(self) -> None:
        self._reader.close()

    def read(self, object_id: str) -> bytes:
        if object_id in self._new:
            return self._new[object_id].as_raw_string()
        # In a partial clone, the repository's reader fetches what is missing.
        if found := self._reader.read(object_id) or self.repo.read(object_id):
            return found.content
        raise missing(object_id)

    def is_commit(self, object_id: str) -> bool:
        if object_id in self._new:
            return isinstance(self._new[object_id], Commit)
        found = self._reader.read(object_id)
        return found.type == "commit" if found else bool(self.repo.present([object_id]))

    def tree_of(self, commit: str | None) -> str | None:
        return decode(self.read(commit).split(None, 2)[1]) if commit else None

    def entries(self, tree: str | None) -> dict[str, Node]:
        return dict(self._parsed(tree)) if tree else {}

    def _parse(self, tree: str) -> dict[str, Node]:
        parsed = parse_tree(self.read(tree), self._format.oid_length)
        return {decode(name): (mode, target.decode()) for name, mode, target in parsed}

    def differences(
        self, old: str | None, new: str | None, depth: int, prefix: str = ""
    ) -> Iterator[tuple[str, Node | None, Node | None]]:
        """Each path at which two trees differ, with both its nodes. Folders `depth` levels down are not opened."""
        if old == new:
            return
        before, after = self.entries(old), self.entries(new)
        for name in sorted(before.keys() | after.keys()):
            was, now = before.get(name), after.get(name)
            if was == now:
                continue
            if depth > 1 and all(node[0] == FOLDER for node in (was, now) if node):
                yield from self.differences(
                    was[1] if was else None, now[1] if now else None, depth - 1, f"{prefix}{name}/"
                )
            else:
                yield prefix + name, was, now

    def add_blob(self, content: bytes) -> Node:
        return FILE, self._add(Blob.from_string(content))

    def edit_tree(self, tree: str | None, changes: Mapping[str, Node | None]) -> str | None:
        """The tree with each path set, or removed for None. An empty tree is None."""
        before = self.entries(tree)
        entries = dict(before)
        below: dict[str, dict[str, Node | None]] = {}
        for path, node in changes.items():
            name, deeper, rest = path.partition("/")
            if deeper:
                below.setdefault(name, {})[rest] = node
            elif node:
                entries[name] = node
            else:
                entries.pop(name, None)
        for name, inner in below.items():
            mode, target = entries.pop(name, (FILE, ""))
            if edited := self.edit_tree(target if mode == FOLDER else None, inner):
                entries[name] = FOLDER, edited
        if entries == before:
            return tree
        return self._add_tree(entries) if entries else None

    def add_commit(self, tree: str | None, parents: Sequence[str], message: str) -> str:
        commit = Commit()
        commit.tree = ObjectID((tree or self._add_tree({})).encode())
        commit.parents = [ObjectID(parent.encode()) for parent in parents]
        commit.author = commit.committer = encode(self.repo.identity)
        commit.author_time = commit.commit_time = int(time.time())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = encode(f"{message}\n")
        return self._add(commit)

    def flush(self) -> None:
        """Writes the new objects to disk. The caller holds the store's lock."""
        while self._new:
            try:
                if len(self._new) > _MOST_LOOSE:
                    self._write_pack()
                else:
                    for object_id, item in self._new.items():
                        self._write_loose(object_id, item)
                self._new.clear()
            except FileLocked as error:
                # Git takes no lock on an object, so a writer of ours was killed while it held this one.
                os.remove(error.lockfilename)

    def _write_loose(self, object_id: str, item: ShaFile) -> None:
        """Dulwich's object store would do this too, but importing it takes longer than the writing."""
        place = object_id[:2], object_id[2:]
        with suppress(FileNotFoundError, PermissionError):
            # If it is there already, this keeps gc from pruning it before our refs lead to it.
            os.utime(os.path.join(self.repo.objects_dir, *place))
            return
        content = item.as_legacy_object()
        for _ in range(_RETRIES):
            # Gc removes empty folders, and so may take the one that was just made for this object.
            with suppress(FileNotFoundError):
                self._write_file(*place, content)
                return
        self._write_file(*place, content)

    def _write_pack(self) -> None:
        """Writes a pack and its index. `add_objects` would read the pack back, which is slower than writing it."""
        from dulwich.pack import UnpackedObject, write_pack_data, write_pack_index_v2

        records = (
            UnpackedObject(item.type_num, decomp_chunks=item.as_raw_chunks(), sha=bytes.fromhex(object_id))
            for object_id, item in self._new.items()
        )
        pack, index = io.BytesIO(), io.BytesIO()
        entries, checksum = write_pack_data(
            pack, records, self._format, num_records=len(self._new), compression_level=1
        )
        write_pack_index_v2(index, sorted((name, *place) for name, place in entries.items()), checksum)
        # Git sees a pack only once its index is there.
        for ending, content in ((".pack", pack), (".idx", index)):
            self._write_file("pack", f"pack-{checksum.hex()}{ending}", content.getvalue())

    def _write_file(self, folder: str, name: str, content: bytes) -> None:
        sharing = _SHARING.get(self.repo.config.get("core.sharedrepository", [""])[-1])
        folder = os.path.join(self.repo.objects_dir, folder)
        with suppress(FileExistsError):
            os.mkdir(folder)
            adjust_shared_perm(folder, sharing)
        with GitFile(os.path.join(folder, name), "wb", mask=_READ_ONLY, fsync=True, shared_perm=sharing) as file:
            file.write(content)

    def discard(self) -> None:
        self._new.clear()

    def _add_tree(self, entries: Mapping[str, Node]) -> str:
        tree = Tree()
        for name, (mode, target) in entries.items():
            tree.add(encode(name), mode, ObjectID(target.encode()))
        return self._add(tree)

    def _add(self, item: ShaFile) -> str:
        item.object_format = self._format
        # `item.id` would be SHA-1 even in a sha256 repository.
        object_id = item.get_id(self._format).decode()
        self._new[object_id] = item
        return object_id
