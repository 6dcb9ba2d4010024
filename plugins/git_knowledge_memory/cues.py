"""The English and Chinese phrases by which a sentence in a document is judged."""

from __future__ import annotations

import re
from typing import NamedTuple


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


class Claim(NamedTuple):
    worth: float
    name: str
    #: The kind of capture that it suggests, or "" to let the core tell.
    kind: str


_CLAUSE = r"(?:^|[:;,—] ?|\. |\bplease |\bbut |\bso |\band )"
#: A sentence needs one of these, and the best one counts.
CLAIMS = {
    Claim(0.4, "a prohibition", ""): _any(
        rf"{_CLAUSE}(?:never|do not|don['’]t)\b", r"\b(?:must|should) (?:not|never)\b"
    ),
    Claim(0.4, "a prohibition", "preference"): _any("禁止|严禁|不得|不要(?!求)|不允许|切勿"),
    Claim(0.35, "a requirement", ""): _any(r"\bmust\b", rf"{_CLAUSE}always\b", r"\bshould always\b"),
    Claim(0.35, "a requirement", "preference"): _any("必须|务必|一律|只允许|只能"),
    Claim(0.4, "a decision", "decision"): _any(
        r"\bwe (?:have )?(?:decided|chose|opted|settled|agreed)\b", r"\bdecided (?:to|against)\b", "(?:我们|最终)决定"
    ),
    Claim(0.3, "a deliberate choice", "decision"): _any(r"\b(?:deliberately|intentionally|on purpose|by design)\b"),
    Claim(0.2, "a practice", "decision"): _any(r"\bwe (?:only |never |do not |don't )?(?:use|keep|pin|prefer|avoid)\b"),
    Claim(0.4, "a lesson", "lesson"): _any(
        r"\b(?:turn(?:s|ed) out|root cause|we (?:tried|learned))\b", "根因|教训|踩坑"
    ),
    Claim(0.3, "a warning", "risk"): _any(r"^(?:warning|caution|beware)\b", r"\b(?:silently|deadlocks?|corrupts?)\b"),
    Claim(0.3, "a preference", ""): _any(
        rf"{_CLAUSE}(?:prefer|avoid)\b", r"\buse\b.{2,60}(?:instead of|rather than|, not )"
    ),
    Claim(0.2, "a preference", "preference"): _any("优先|避免|统一使用"),
    Claim(0.3, "a step", "workflow"): _any(
        r"\brun\b.{1,200}\b(?:before|after) \w+ing\b", r"^(?:before|after|when) .{5,80}, (?:run|update)\b"
    ),
    Claim(0.1, "an order", ""): _any(r"^(?:use|keep|run|write|put|pin|name|only|make sure|ensure)\b", r"\bshould\b"),
}
LABEL = _any(r"(decision|decided|lesson|gotcha|risk|rule|convention|constraint|invariant)(?: learned)? ?: (?=\S)")
LABELLED_KINDS = {"decision": "decision", "decided": "decision", "lesson": "lesson", "gotcha": "risk", "risk": "risk"}

REASON = _any(r"\b(?:because|otherwise|since|so that|or else|to avoid|to prevent)\b", ", (?:so|as) ", "因为|否则|以免")
EXPLANATION = _any(r"(?:otherwise|this|that|it|they|doing so|if you do|without)\b", "否则|因为")
SPECIFIC = re.compile(r"`|\d|\w[_/.]\w|(?<=[a-z,] )[A-Z]\w|[\u4e00-\u9fff] ?[A-Za-z]{3}")
RULE_SECTION = _any(
    "rule|convention|guideline|gotcha|pitfall|caveat|decision|lesson|constraint|invariant|polic|risk|style|standard",
    "规则|规范|约定|约束|决策|风险|原则",
)
PASSING_SECTION = _any(
    r"licen[cs]e|code of conduct|acknowledg|sponsor|donat|^change ?log|next steps?|^to-?do\b|open questions",
    r"^examples?\b|future|rejected|alternatives|considered options|non-goals|下一步|待办|示例",
)
#: The items of a list that opens so are conditions, or mean the opposite of what they say.
BINDING_LEAD_IN = _any(r"\b(?:if|unless|where|don't|do not|never|avoid)\b[^.]*:$")
FOLLOWS_ON = _any(
    r"^(?:this|that|these|those|it|they|such|both|here|then|so|but|and|or|otherwise|however|instead|also)\b",
    r"^(?:for example|e\.g|if (?:not|so),)",
)
#: Each means that a statement does not stand alone, or will not stay true.
FLAWS = {
    "it follows on from other text": FOLLOWS_ON,
    "it points at other text": _any(
        r"\b(?:above|below)(?:[.,:;)]|$| tells?\b| shows?\b)",
        r"\b(?:the following|as follows|do (?:this|that|so))\b",
        "以下|如下|上述|[:：,，]$",
    ),
    "it goes on in a list": _any(r"\b(?:because|since|and|or|but|that|if|when|unless|to|of|the|are|is)$"),
    "it is a question": _any("[?？]$"),
    "it will not last": _any(
        r"\b(?:tbd|wip|for now|today|tomorrow|yesterday|this (?:session|week|sprint)|next (?:step|week)|maybe)\b",
        r"^(?:todo|next)\b|本轮|本次",
    ),
    "it is chat": _any(r"\b(?:hesitate|feel free|worry|thanks?|welcome|be afraid|i'll|let me)\b"),
}
