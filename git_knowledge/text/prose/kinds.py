"""Guesses which kind of knowledge a statement is."""

from __future__ import annotations

from itertools import pairwise

from git_knowledge.text.patterns import lazy_pattern
from git_knowledge.text.prose.words import VERBS

# For each kind, what a sign is worth and the signs: words, pairs of words, and "^ word" for a sentence's first.
_SIGNS = {
    "idea": {6: "^ idea, what if, maybe we, be nice, someday"},
    "lesson": {
        4: "turns out, turned out, root cause, learned, learnt, gotcha, we tried, was reverted, culprit, the hard",
        2: "caused, broke, led to, bug, quirk, regression, used to, previously, failed, crashed, workaround, raised",
        1: "was, were, did, didn't, had, causing, causes, which, returned, could",
    },
    "workflow": {
        4: "^ run, always run, ^ regenerate, ^ deploy, to release, before committing, before pushing, before merging",
        2: "^ to, in sync, also update, pull request, pull requests, regenerate, rerun, contributors",
        1: "run, release, tag, ci, install, update",
    },
    "preference": {
        4: "^ prefer, we prefer, i prefer, by convention, our convention, style guide, always use, never use",
        2: "^ use, ^ don't, ^ do, ^ never, ^ always, ^ avoid, ^ please, convention, prefer",
    },
    "decision": {
        4: "decided, chose, chosen, opted, deliberately, deliberate, intentionally, intentional, on purpose, by design",
        2: "instead, rather than, in favor, in favour, trade-off, not worth, we use, we keep, to avoid, to keep",
        1: "to prevent, simpler, faster, slow, cheaper",
    },
    "risk": {
        3: "must, beware, careful, warning, unsafe, not safe, dangerous, deadlock, attacker, malicious, untrusted",
        2: "otherwise, or else, race, leak, leaks, crash, crashes, corrupt, overflow, panic, hangs, silently, breaks",
        1: "never, cannot, can't, would, may, if, break, fail, fails, lose, lost, requires, need to, needs to, before",
    },
}
_WORD = lazy_pattern(r"[a-z][a-z'-]*|[.;:] |, ")
_QUOTED_CODE = lazy_pattern(r"`[^`]{1,200}`")
_DEFINITION = lazy_pattern(
    r"(?!(?:this|that|it|which|[a-z]+ing \w+ \w+)\b)\W?[a-z_ -]{2,30}\W? "
    r"(?:means|refers to|stands for|is short for|is our (?:word|name|term) for)\b"
)
_REASONS = frozenset(("because", "since", "so", "to avoid", "to prevent", "to keep"))
_ENOUGH = 2
_TABLE = [
    (kind, worth, frozenset(signs.split(", "))) for kind, groups in _SIGNS.items() for worth, signs in groups.items()
]


def kind_for(statement: str) -> str:
    """The kind whose signs are strongest in the statement, or "fact" when there are too few."""
    text = statement[:1000].lower().replace("’", "'")
    if _DEFINITION.match(text):
        return "term"
    words = ["^", *("^" if word[0] in ".;:" else word for word in _WORD.findall(_QUOTED_CODE.sub("x", text)))]
    found = {*words, *map(" ".join, pairwise(words))}
    points = dict.fromkeys(_SIGNS, 0)
    for kind, worth, signs in _TABLE:
        points[kind] += worth * min(len(signs & found), 2)
    orders = (before in ("^", "we") and word in VERBS for before, word in pairwise(words))
    if not _REASONS.isdisjoint(found) and any(orders):
        points["decision"] += 2
    best = max(points, key=points.__getitem__)
    return best if points[best] >= _ENOUGH else "fact"
