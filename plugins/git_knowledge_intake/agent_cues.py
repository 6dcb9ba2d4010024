"""Picks insights and decisions out of what an agent says. Nearly all of that narrates work, so the bar is high."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from git_knowledge.api import Turn, Wording, capitalised

_FLAGS = re.IGNORECASE | re.VERBOSE
# A quick look for these spares splitting most turns into sentences.
_SIGNS = (
    *("root cause", "turns out", "turned out", "gotcha", "★ insight", " is that ", " was that "),
    *(
        " chose ",
        " went with ",
        " opted ",
        "t support ",
        "t respect ",
        "t hono",
        "only supports ",
        "known ",
    ),
)
_BLOCK = re.compile(r"★ Insight[ ─`]*\n(.*?)(?:\n`?─{5}|\Z)", re.DOTALL)
_CAUSE = re.compile(
    r"""(?:the\ )?(?:(?:root\ cause|gotcha)(?::|\ (?:is|was)(?:\ that|:))|(?:real\ )?(?:issue|problem)\ (?:is|was)\ that
    |this\ is\ a\ (?:well-)?known\ (?P<whose>\w+\ )(?:limitation|bug|quirk):
    |(?:it\ )?turn(?:s|ed)\ out,?(?:\ that)?)\ """,
    _FLAGS,
)
_NAME = r"(?:`[^`]{2,50}`|(?-i:[A-Z])[\w./+-]+|\w+[-.]\w+)"
_LIMIT = re.compile(
    rf"""(?!(?:it|this|that|they|we|current|your|standard|plain)\b)(?:the\ )?{_NAME}(?:'s)?(?:\ [\w`'.-]+){{0,3}}
    \ (?:(?:doesn't|does\ not|don't|do\ not)\ (?:support|respect|honou?r)|only\ supports)\ (?!(?:it|this|that)\b)""",
    _FLAGS,
)
_BEHAVIOUR = re.compile(
    r"""\b(?:(?:doesn't|does\ not|don't)\ (?:support|respect|honou?r|follow|preserve|inherit|guarantee|allow|expand)
    |by\ default|silently\ \w+s|rule\ of\ thumb|truncates|caches|treats|strips)\b""",
    _FLAGS,
)
_OWN_CODE = re.compile(r"\b(?:button|row|cell|component|page|calls|isn't working)\b")
_CHOICE = re.compile(r"(?:I|we)\ (?:chose|went\ with|opted\ for)\ (?!option\b|this\b|that\b|it\b)", _FLAGS)
_POINTS_BACK = re.compile(r"\b(?:this|these|here|it|they|that|there's|fix|pr|would|\w+ed)\b", _FLAGS)
_AFTERMATH = re.compile(r",? (?:so|which|causing) .*\b(?:was|were|we|I|our|your)\b.*")
_PASSING = re.compile(
    r"""\b(?:i|me|my|we|our|you|your|likely|probably|might|may|maybe|seems?|if|now|yet|currently|current|still
    |anyway|like\ that|pre-existing|either|was|were|wasn't|weren't|had|is\ \w+ing|lines?\ \d+)\b|:\d+|:$""",
    _FLAGS,
)


def sort(turn: Turn) -> Iterator[tuple[str, Wording]]:
    """A cause that the agent tracked down has the kind "lesson"."""
    lowered = turn.text.lower()
    if not any(sign in lowered for sign in _SIGNS):
        return
    # In its explanatory style Claude Code labels most replies as insights, so the label earns only a second look.
    labelled = {item.statement for item in replace(turn, text="\n\n".join(_BLOCK.findall(turn.text))).statements()}
    for wording in turn.statements():
        if found := _sorted(wording, wording.statement in labelled):
            yield found


def _sorted(wording: Wording, is_labelled: bool) -> tuple[str, Wording] | None:
    sentence = wording.statement
    if _CHOICE.match(sentence) and wording.alternatives and wording.reason:
        return "decision", replace(wording, kind="decision")
    opener = _CAUSE.match(sentence)
    claim = _AFTERMATH.sub(".", sentence[opener.end() if opener else 0 :])
    if len(claim.split()) < 6 or _PASSING.search(claim):
        return None
    # "The `save` function doesn't support…" is about the code in hand, which the agent is about to change.
    if claim.lower().startswith("the `"):
        return None
    is_behaviour = _BEHAVIOUR.search(claim)
    if opener and (opener["whose"] or (is_behaviour and not _OWN_CODE.search(claim))):
        return "insight", Wording(statement=capitalised(claim), kind="lesson")
    is_quirk = is_labelled and is_behaviour and not _POINTS_BACK.search(claim[:60])
    if is_quirk or _LIMIT.match(claim):
        return "insight", Wording(statement=claim, kind="fact")
    return None
