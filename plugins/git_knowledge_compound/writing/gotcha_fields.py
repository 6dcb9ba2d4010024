"""Fills in a gotcha's schema from its capture's own words. What they do not say is marked so, and never invented."""

from __future__ import annotations

import re

from git_knowledge.api import FUNCTION_WORDS, PROJECT, Capture, capitalised, sentences
from git_knowledge_compound.roles import ADR, DO_INSTEAD, FEATURE, ROOT_CAUSE
from git_knowledge_compound.words import full_stop, says
from git_knowledge_compound.writing.values import quoted

NOT_STATED = "Not stated in the source."
_SO = r"(?:, so|(?<!\bis)(?<!\bare)(?<!\bwas)(?<!\bdo)(?<!\bdoing) so) (?!that\b|far\b|much\b|many\b|as\b)"
_CAUSE = (
    r"^(?:because(?: of)?|due to) ([^,]+), (?!.*,)"
    r"|(?<!^)(?<!not )\b(?:because(?: of)?|due to|caused by) (.+?)(?:; |, so |\.?$)"
    r"|\broot cause(?: was| is|:) (.+?)(?:; |, so |\.?$)"
)
# A comma that a list goes on after does not end the phrase.
_PHRASE = r"(.{8,}?)(?:[;:] | — |, (?!(?:[^\s,]+,? ){1,3}(?:and|or) |(?:and|or) )| because |\.?$)"
_CONDITION = rf"(?<!except )(?<!even )(?<!\bas )\b(?:when|whenever|if) {_PHRASE}"
_EXCEPTION = rf"\b(?:unless|except (?:when|if)) {_PHRASE}"
_ORDER = r"^(?:always|never|use|prefer|check|verify|avoid|keep|do not|don't)\b"
_ADVICE = rf"instead(?! of)|next time|in future|from now on|should|must|we (?:would|now|need to|have to)|{_ORDER}"
_OBJECT = r"\S+ (?:the|an?|every|each|all|any|your|our|its?|them)\b"
#: Code, asides and quotations, inside which no clause ends.
_UNBROKEN = r'`[^`]*`|\([^()]*\)|"[^"]*"|“[^”]*”| — [^—]* —(?= )'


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


def _masked(text: str) -> str:
    return re.sub(_UNBROKEN, lambda match: "_" * len(match[0]), text)


def _found(pattern: str, statement: str) -> str:
    """What the pattern's group takes from the first sentence that it matches."""
    for sentence in sentences(statement):
        if match := re.search(pattern, _masked(sentence), re.IGNORECASE):
            return capitalised(sentence[slice(*match.span(match.lastindex or 0))])
    return ""


def _clauses(sentence: str) -> list[tuple[str, bool]]:
    """Each clause, and whether the next follows from it. A "so" that gives a purpose stays within its clause."""
    found, start = [], 0
    for joint in re.finditer(rf"; | — |{_SO}", _masked(sentence)):
        before, after = sentence[start : joint.start()], sentence[joint.end() :]
        is_so = "so" in joint[0]
        # Without a comma, "so" may mean "so that", unless advice follows.
        if is_so and (_opens_with_order(before) or not (joint[0][0] == "," or _opens_with_order(after))):
            continue
        found.append((before, is_so))
        start = joint.end()
    return [*found, (sentence[start:], False)]


def _cause(statement: str) -> str:
    """What follows "because", or else what leads up to a consequence."""
    clauses = (clause for sentence in sentences(statement) for clause in _clauses(sentence))
    leading = (capitalised(text) for text, is_cause in clauses if is_cause)
    return full_stop(_found(_CAUSE, statement) or next(leading, NOT_STATED))


def _remedy(statement: str) -> str:
    """What is labelled as one, or else the last clause that gives advice."""
    if labelled := re.search(r"\bdo differently: (.+)", statement, re.IGNORECASE):
        return full_stop(capitalised(labelled[1]))
    remedy = NOT_STATED
    for sentence in sentences(statement):
        for place, (clause, is_cause) in enumerate(_clauses(sentence)):
            main = _masked(clause).partition(" because ")[0]
            if not is_cause and (says(_ADVICE, main) or _opens_with_order(clause) or (place > 0 and _is_order(clause))):
                remedy = full_stop(capitalised(clause))
    return remedy


def _opens_with_order(clause: str) -> bool:
    """A stricter test, for where a capital may hide a name: the verb must be a usual one, or have an object."""
    lowered = clause[:1].lower() + clause[1:]
    has_object = re.match(_OBJECT, lowered) and not re.match(r"(?:\w+ly|sometimes|often|today|once)\b", lowered)
    return says(_ORDER, clause) or bool(has_object and _is_order(lowered))


def _is_order(clause: str) -> bool:
    """Whether it opens with a bare verb, as "hold it" does, and not with a subject, as "latency doubles" does."""
    first = clause.partition(" ")[0]
    is_bare = re.fullmatch(r"[a-z-]+(?<![^s]s)(?<!ing)(?<![^e]ed)", first) and first not in FUNCTION_WORDS
    has_verb = re.match(r"\S+ (?:(?:\w+ )?(?:is|are|was|were|has|had|can|will)\b|\w+ed\b|\w+s\W*$)", clause)
    # In "progress bars jump", the first two words are the subject.
    after_plural = re.match(r"\S+ \w+[^s\W]s ([a-z]+)\b", clause)
    return bool(is_bare) and not has_verb and not (after_plural and after_plural[1] not in FUNCTION_WORDS)
