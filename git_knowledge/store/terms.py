"""Splits text into the terms that the full-text index holds, and that queries are made of."""

from __future__ import annotations

import re

_WORD = r"[^\W_]+(?:[+#]+(?!\w))?"
_HUMP = r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
# Kana, Han, Hangul and Thai, in which spaces do not separate words.
_UNSPACED = "([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f]+)"
_ONLY_WORDS = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))


def terms(text: str, *, query: bool = False) -> list[str]:
    """Words and the parts of identifiers. Unspaced scripts give pairs of characters, and for the index singles."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFKC", text)
    text = text.replace("'", "").replace("’", "")
    pieces = [text] if text.isascii() else re.split(_UNSPACED, text)
    found: list[str] = []
    for run in pieces[1::2]:
        pairs = [run[start : start + 2] for start in range(len(run) - 1)]
        found += (pairs or [run]) if query else [*pairs, *run]
    for word in _words(" ".join(pieces[::2])):
        if word.islower() or word[1:].islower() or len(parts := re.split(_HUMP, word)) == 1:
            found.append(word)
        else:
            found += parts if query else [*parts, word]
    return " ".join(found).lower().replace("+", "plus").replace("#", "sharp").split()


def _words(text: str) -> list[str]:
    if text.isascii() and "+" not in text and "#" not in text:
        # The same result in a fifth of the time, for nearly every text.
        return text.encode().translate(_ONLY_WORDS).decode().split()
    return re.findall(_WORD, text)
