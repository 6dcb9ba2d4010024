"""The seven answers to a nudge."""

from __future__ import annotations

from typing import NamedTuple


class Answer(NamedTuple):
    key: str
    label: str
    #: The command that takes it back.
    way_back: str


# "Not now" is last, because the last choice is what the end of input gives.
ANSWERS = {
    "skill": Answer("s", "yes, add it to the project-knowledge skill", "undo"),
    "notes": Answer("c", "yes, add it to the notes in CLAUDE.md", "undo"),
    "skip": Answer("k", "skip this category, in every project", "nudge unskip {category}"),
    "less": Answer("l", "ask less often", "nudge mode {mode} --cooldown {minutes:.0f}"),
    "stop": Answer("q", "stop asking in this project, but keep staging", "nudge mode {mode}"),
    "never": Answer("x", "turn nudges off for good in this project", "nudge enable"),
    "not-now": Answer("n", "not now", "nudge respond --id {id}"),
}
