"""Picks the captures that a change could disturb, without following any citation."""

from __future__ import annotations

from collections.abc import Collection

from git_knowledge.session.session import Session
from git_knowledge.store.citation_cache import may_stand_in
from git_knowledge.store.state import Json
from git_knowledge.text.plain import clean
from git_knowledge.text.secrets.redact import REDACTED
from git_knowledge.tracking.citations.blob_cache import BlobCache, Unavailable

_NOT_LETTERS = bytes(code for code in range(256) if not bytes([code]).isalnum())
# To search more text than this for each quote would cost as much as to follow it.
_MOST_TEXT = 2_000_000


def exposed(session: Session, base: str, changed: Collection[str]) -> list[str]:
    """Those that cite a changed file, and those whose quote stood in one at the base, since it may have moved there."""
    ids = may_stand_in(session.store, base, changed)
    if not ids or (text := _letters_at(session, base, changed)) is None:
        return ids

    def is_exposed(item: Json) -> bool:
        return item["path"] in changed or _letters(item.get("quote", "").partition(REDACTED)[0]) in text

    return [
        state.id
        for state in session.store.index.each_state(ids)
        if any(is_exposed(item) for anchor in state.anchors for item in anchor.evidence if "path" in item)
    ]


def _letters_at(session: Session, commit: str, paths: Collection[str]) -> bytes | None:
    """The letters of these files, or None if they are too many or the clone lacks one."""
    blobs, text = BlobCache.at(session.repo, commit, paths), bytearray()
    try:
        for path in paths:
            text += _letters(blobs.unsplit(blobs.blob_now(path)).text)
            if len(text) > _MOST_TEXT:
                return None
    except Unavailable:
        return None
    return bytes(text)


def _letters(text: str) -> bytes:
    """Its ASCII letters and digits, which no wrapping or indenting alters."""
    return clean(text).encode(errors="ignore").translate(None, _NOT_LETTERS)
