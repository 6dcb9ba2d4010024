"""Splits a sentence into words and finds the groups of cue words in it."""

from __future__ import annotations

from functools import cache
from itertools import pairwise
from typing import NamedTuple

from git_knowledge.api import lazy_pattern
from git_knowledge_history.cue_groups import CUE_GROUPS

_PUNCTUATION = rb'!"#$%&()*+,/:;<=>?@[\]^`{|}~'
_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))
_QUOTED_CODE = lazy_pattern(r"`[^`]{1,200}`|https?://\S+")
_START = "^"


class Sentence(NamedTuple):
    text: str
    #: Its words in lower case, quoted code included.
    words: list[str]
    #: The cue groups that it has, each once for each of its entries that was found.
    cues: list[str]


def words_of(text: str) -> list[str]:
    """A text's words in lower case. `os.path`, `don't` and `thread-safe` are one word each."""
    # Every passage comes through here, and these steps take a third of the time of one pattern.
    spaced = (
        f" {text} ".lower().replace("’", "'").replace("—", " ").encode(errors="replace").translate(_SPACES).decode()
    )
    return spaced.replace(". ", " ").replace("' ", " ").replace(" '", " ").replace(" - ", " ").split()


def single_word_cues() -> dict[str, list[str]]:
    """The groups of each cue that is one word."""
    return _cue_table().words


def analyse(text: str) -> Sentence:
    words = words_of(text)
    # `must` or `first` in backticks is a name, not a cue.
    prose = [_START, *(words_of(_QUOTED_CODE.sub(" _ ", text)) if "`" in text or "://" in text else words)]
    table = _cue_table()
    cues = [group for word in table.words.keys() & prose for group in table.words[word]]
    for pair in table.phrases.keys() & pairwise(prose):
        for last, group in table.phrases[pair]:
            if not last or (last in prose and (*pair, last) in zip(prose, prose[1:], prose[2:], strict=False)):
                cues.append(group)
    return Sentence(text, words, cues)


class _Table(NamedTuple):
    #: The groups of each single word.
    words: dict[str, list[str]]
    #: By their first two words, the phrases' third words ("" for none) and groups.
    phrases: dict[tuple[str, str], list[tuple[str, str]]]


@cache
def _cue_table() -> _Table:
    table = _Table({}, {})
    for group, entries in CUE_GROUPS.items():
        for entry in entries.split(","):
            first, *rest = entry.replace(_START, f"{_START} ").split()
            if rest:
                table.phrases.setdefault((first, rest[0]), []).append(("".join(rest[1:]), group))
            else:
                table.words.setdefault(first, []).append(group)
    return table
