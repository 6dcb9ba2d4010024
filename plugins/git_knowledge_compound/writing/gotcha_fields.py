"""Fills in a gotcha's schema from its capture's own words. What they do not say is marked so, and never invented."""

from __future__ import annotations

import re

from git_knowledge.api import FUNCTION_WORDS, PROJECT, Capture, capitalised, sentences
from git_knowledge_compound.roles import ADR, DO_INSTEAD, FEATURE, ROOT_CAUSE
from git_knowledge_compound.words import full_stop, says
from git_knowledge_compound.writing.values import quoted

NOT_STATED = "Not stated in the source."
_CAUSE = r"\b(?:because(?: of)?|due to|caused by|root cause(?: was|:)) (.+?)(?:[.;] |,? so |$)"
_CONDITION = r"(?<!except )\b(?:when|whenever|if) ([^,.;:]{8,})"
_EXCEPTION = r"\b(?:unless|except (?:when|if)) (.{8,}?)(?:[,.;:] |\.?$)"
_ADVICE = (
    r"instead|next time|in future|from now on|should|must|we (?:would|now|need to|have to)"
    r"|^(?:always|never|use|prefer|check|verify|avoid|keep|do not|don't)\b"
)
_SO = r",? so (?!that\b|far\b|much\b|many\b)"


def fields_for(capture: Capture, scope: str, subject: str) -> dict[str, str]:
    """As YAML. `subject` is what it concerns, such as a skill, or "". The checker misses a quoted status or date."""
    day, statement = capture.approved_at[:10], capture.statement
    code = [item.path for item in capture.evidence if item.path and not item.path.endswith(".md")]
    subject = subject or ", ".join(dict.fromkeys(code[:3]))
    feature = capture.details.get(FEATURE)
    situation = f"Working with {subject}" if subject else f"Work related to: {feature}" if feature else NOT_STATED
    return {
        "date": day,
        "status": "ACTIVE",
        "source": "retrospective" if ADR in capture.details else "code-review",
        "evidence": "T1",
        "scope": "project" if capture.scope == PROJECT and scope != "skill" else scope,
        "applies_when": quoted(_found(_CONDITION, statement) or situation),
        "avoid_when": quoted(_found(_EXCEPTION, statement) or NOT_STATED),
        "last_seen": day,
        "retire_if": quoted(f"The cited code in {code[0]} is rewritten" if code else "Its root cause is removed"),
        "claim": quoted(statement),
        "root_cause": quoted(capture.details.get(ROOT_CAUSE) or capture.reason or _cause(statement)),
        "do_instead": quoted(capture.details.get(DO_INSTEAD) or _remedy(statement)),
    }


def _found(pattern: str, statement: str) -> str:
    match = re.search(pattern, statement, re.IGNORECASE)
    return capitalised(match[1]) if match else ""


def _cause(statement: str) -> str:
    """What follows "because", or else what leads up to "so"."""
    leading = (parts[0] for sentence in sentences(statement) if len(parts := re.split(_SO, sentence)) > 1)
    return full_stop(_found(_CAUSE, statement) or next(leading, NOT_STATED))


def _remedy(statement: str) -> str:
    """What is labelled as one, or else the last clause that gives advice."""
    if labelled := _found(r"\bdo differently: (.+)", statement):
        return full_stop(labelled)
    remedy = NOT_STATED
    for sentence in sentences(statement):
        for place, clause in enumerate(re.split(rf"; | — |{_SO}", sentence)):
            if says(_ADVICE, clause) or (place > 0 and _is_order(clause)):
                remedy = full_stop(capitalised(clause))
    return remedy


def _is_order(clause: str) -> bool:
    """Whether it opens with a bare verb, as "hold it" does, and not with a subject, as "latency doubles" does."""
    first = clause.partition(" ")[0]
    is_bare = re.fullmatch(r"[a-z-]+(?<![^s]s)(?<!ing)(?<![^e]ed)", first) and first not in FUNCTION_WORDS
    has_verb = re.match(r"\S+ (?:(?:\w+ )?(?:is|are|was|were|has|had|can|will)\b|\w+ed\b|\w+s\W*$)", clause)
    return bool(is_bare) and not has_verb
