"""Which of our files a capture belongs in."""

from __future__ import annotations

import re
from enum import Enum

from git_knowledge.api import PROJECT, Capture

#: The plugin's name, as an origin and as a target.
NAME = "compound"


class Role(Enum):
    """Each value is the section of a wiki entry that lists such captures."""

    TERM = "New Domain Terms Added to CONTEXT.md"
    PATTERN = "Bug Patterns"
    GOTCHA = "Gotchas Captured"
    DECISION = "Architectural Decisions Promoted"
    SPEC = "DPS Arc 2 Updates"


# The keys of a capture's details. They are stored, so they must not change.
ADR, CHORE, PATTERN, SIGHTING = "adr", "chore", "pattern", "sighting"
OWNER, TRIGGER, OUTCOME, FEATURE = "owner", "trigger", "outcome", "feature"
ROOT_CAUSE, DO_INSTEAD, TARGET, CONFIDENCE = "root cause", "do instead", "target", "confidence"

# A bug pattern's sightings, and what the wiki says of each.
FIRST, SECOND, AGAIN, RESOLVED = "first", "second", "again", "resolved"
SIGHTINGS = {
    FIRST: "observed but no debt",
    SECOND: "new PATTERN-DEBT",
    AGAIN: "existing updated",
    RESOLVED: "existing resolved",
}

#: The chore of closing a debt.
RESOLVE = "resolve debt"
#: The chore of moving a gotcha's `last_seen` forward. Its details give the gotcha's id as TARGET, and its CLAIM.
REFRESH, CLAIM = "refresh gotcha", "claim"

# Changes to the living spec, in the order in which they are made.
CONFIRM, LOWER, DRAFT, NOTE = "confirm ADR", "lower confidence", "draft ADR", "spec note"
ASSUMING, DRIFT, LOOP, PROMOTE = "assuming", "will drift if", "learning loop", "promote spec"
SPEC_CHORES = (CONFIRM, LOWER, DRAFT, NOTE, ASSUMING, DRIFT, LOOP, PROMOTE)

_GENERAL = (
    r"\b(?:from now on|going forward|(?:project|repo|repository|system|company)-wide|everywhere"
    r"|(?:across|throughout) (?:the (?:whole |entire )?(?:project|code ?base|system|repo\w*)|all|every|services)"
    r"|(?:all|every|any|no) (?:new |future |other )(?:\w+ ){0,2}?(?:must|should|will|shall|may|uses?|go(?:es)?)"
    r"|(?:all|every|any|no) (?:\w+ ){0,2}?(?:services?|modules?|components?|features?|packages?|endpoints?|clients?)"
    r"|(?:is|as|be|becomes) (?:the|our|a) (?:\w+ )?(?:standard|convention|policy))\b"
    r"|^(?:always|never|we (?:will )?(?:always|never)|(?:all|every) (?:[\w`-]+ ){1,4}(?:must|shall|should))\b"
)
_LOCAL = (
    r"\b(?:(?:only|just) (?:for|in|to) this|this (?:\w+ ){1,2}(?:only|alone)|local to|for now|for the time being)\b"
)


def is_local(text: str) -> bool:
    return bool(re.search(_LOCAL, text, re.IGNORECASE))


def is_general(text: str) -> bool:
    """Whether a sentence says that it holds beyond the feature at hand."""
    return bool(re.search(_GENERAL, text, re.IGNORECASE)) and not is_local(text)


def approver_of(capture: Capture) -> str:
    """The name, without the address."""
    return capture.approver.partition(" <")[0]


def spec_text(capture: Capture) -> str:
    """What a change puts in the spec: its statement, without the label that opens it."""
    return capture.statement.partition(": ")[2] or capture.statement


def is_promotion(capture: Capture) -> bool:
    return capture.details.get(CHORE) == PROMOTE


def role_of(capture: Capture) -> Role | None:
    """None for what has no place here, such as a decision that concerns one feature."""
    details = capture.details
    if details.get(PATTERN) and details.get(SIGHTING) in SIGHTINGS:
        return Role.PATTERN
    if details.get(CHORE) == REFRESH:
        return Role.GOTCHA
    if CHORE in details:
        return Role.SPEC if details[CHORE] in SPEC_CHORES else None
    if capture.kind == "term":
        return Role.TERM
    if capture.kind in ("risk", "lesson", "fact"):
        return Role.GOTCHA
    if capture.kind in ("decision", "preference", "workflow"):
        # An ADR's decision got its scope when it was proposed, and a reviewer may have changed that.
        general = capture.scope == PROJECT or (ADR not in details and is_general(capture.statement))
        return Role.DECISION if general else None
    return None
