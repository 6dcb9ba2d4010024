"""Tells new text from text that was only moved, re-wrapped or touched up, by its runs of three words."""

from __future__ import annotations

import re
import string
from collections.abc import Callable, Sequence
from functools import cached_property

from git_knowledge.api import Commit, lazy_pattern
from git_knowledge_history.files import file_type
from git_knowledge_history.markup import plain
from git_knowledge_history.passages import ProsePassage

Triples = set[tuple[str, str, str]]

_REMOVED_LINE = lazy_pattern(r"\n-(.*)")
_NEGATIONS = ("not", "never")
_ANCHOR = lazy_pattern(r"\w+")
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_UNSPACED = r"([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff])"


def bare_words(text: str) -> list[str]:
    """A text's words without case, punctuation or comment markers. In scripts without spaces each letter is one."""
    if not text.isascii():
        text = re.sub(_UNSPACED, r" \1 ", text)
    # Translating bytes is several times faster than any pattern, and whole files pass through here.
    return text.lower().encode(errors="replace").translate(_PUNCTUATION).decode().split()


def triples(text: str) -> Triples:
    words = bare_words(text)
    return set(zip(words, words[1:], words[2:], strict=False))


def holds(content: str, passage: str, sentences: Sequence[str] = ()) -> bool:
    """Whether a file has a passage, or else each of these sentences from it, however they are wrapped and marked."""
    if _has_words(content, passage, str):
        return True
    return bool(sentences) and all(_has_words(content, sentence, plain) for sentence in sentences)


def _has_words(content: str, text: str, prepare: Callable[[str], str]) -> bool:
    # Only the surroundings of the text's longest word are compared, since a file may be long.
    anchor = max(_ANCHOR.findall(text), key=len, default="")
    words = " ".join(bare_words(text))
    span = len(text) * 3 // 2 + 100
    position = content.find(anchor)
    while position >= 0:
        if words in " ".join(bare_words(prepare(content[max(0, position - span) : position + 2 * span]))):
            return True
        position = content.find(anchor, position + span)
    return False


class OldText:
    """The text that was there before a commit. Most commits add nothing to compare with it, so it is read on demand."""

    def __init__(self, commit: Commit) -> None:
        self._commit = commit

    def shares(self, passage: ProsePassage, sentences: Sequence[str]) -> list[float]:
        """How much of each sentence, from 0 to 1, the commit removed somewhere or found in this passage."""
        unchanged = triples(plain(passage.unchanged)) if passage.unchanged else set()
        if not unchanged and not self._removed:
            return [0.0] * len(sentences)
        shares = []
        for own in map(triples, sentences):
            new = own.difference(self._removed, unchanged)
            # One word can turn an old sentence into its opposite, and one number can correct it.
            is_corrected = len(new) <= 3 and any(middle in _NEGATIONS or middle.isdigit() for _, middle, _ in new)
            shares.append(1 - len(new) / len(own) if own and not is_corrected else 0.0)
        return shares

    @cached_property
    def _removed(self) -> Triples:
        patches = (change.patch for change in self._commit.changes if file_type(change.old_path or change.path))
        return triples(plain(" ".join([line for patch in patches for line in _REMOVED_LINE.findall(patch)])))
