"""Reads the files of many small trees in bulk, which is several times faster than asking for each object."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from git_knowledge.errors import KnowledgeError
from git_knowledge.git.process import FRUGAL, decode, encode
from git_knowledge.git.repository import Repository

# Up to this many objects are asked of the running reader. More take a process of their own.
_FEW = 100
_TREES_AT_ONCE = 5_000


def read_folders(repo: Repository, trees: Iterable[str | None]) -> Iterator[dict[str, bytes]]:
    """The plain files directly in each tree, by name. None is an empty tree."""
    entry = re.compile(rb"(\d+) ([^\0]*)\0(.{%d})" % (32 if repo.object_format == "sha256" else 20), re.DOTALL)
    remaining = iter(trees)
    while batch := list(islice(remaining, _TREES_AT_ONCE)):
        named = list(dict.fromkeys(filter(None, batch)))
        listings = {
            tree: {decode(name): blob.hex() for mode, name, blob in entry.findall(content) if mode == b"100644"}
            for tree, content in zip(named, _contents(repo, named), strict=True)
        }
        folders = [listings[tree] if tree else {} for tree in batch]
        contents = _contents(repo, [blob for folder in folders for blob in folder.values()])
        for folder in folders:
            yield dict(zip(folder, contents, strict=False))


def tree_id(repo: Repository, files: Mapping[str, bytes]) -> str:
    """The id of the tree that holds just these plain files."""
    hashed = getattr(hashlib, repo.object_format)
    blobs = [(encode(name), hashed(b"blob %d\0%s" % (len(text), text)).digest()) for name, text in files.items()]
    tree = b"".join([b"100644 %s\0%s" % entry for entry in sorted(blobs)])
    return str(hashed(b"tree %d\0%s" % (len(tree), tree)).hexdigest())


def _contents(repo: Repository, ids: Sequence[str]) -> Iterator[bytes]:
    if len(ids) <= _FEW:
        for object_id in ids:
            if not (found := repo.read(object_id)):
                raise missing(object_id)
            yield found.content
        return
    command = (*FRUGAL, "cat-file", "--batch=%(objectsize)", "--buffer")
    with repo.git.spooled(*command, stdin="\n".join([*ids, ""]).encode()) as output:
        for object_id in ids:
            if not (size := output.readline()[:-1]).isdigit():
                raise missing(object_id)
            yield output.read(int(size) + 1)[:-1]


def missing(object_id: str) -> KnowledgeError:
    return KnowledgeError(f"object {object_id} is missing", "run `git knowledge doctor` and `git fsck`")
