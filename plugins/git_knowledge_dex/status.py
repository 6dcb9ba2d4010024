"""The `Status:` line, which says that a document no longer holds."""

from __future__ import annotations

import re

from git_knowledge.api import Capture
from git_knowledge_dex.formats import RESEARCH, Format

_WORDS = {
    "stale": "outdated|out of date|stale",
    "superseded": "superseded|deprecated|obsolete|replaced",
    "rejected": "rejected",
}
_CAUSES = {"changed": "the cited code changed", "gone": "the cited code is gone", "reverted": "its commit was reverted"}
_EARLIER = "; was "


def status_of(value: str) -> str:
    """The status of a capture that the line's value stands for."""
    return next((status for status, words in _WORDS.items() if re.match(rf"(?i)\W*(?:{words})\b", value)), "approved")


def status_value(capture: Capture, form: Format, present: str, successor: str) -> str:
    """What the line should say, or "" for no line. What somebody wrote there is kept, and comes back in time."""
    if status_of(present) == capture.status and (present or form is not RESEARCH):
        return present
    earlier = present if status_of(present) == "approved" else present.partition(_EARLIER)[2]
    if capture.status == "approved":
        return earlier or ("current" if form is RESEARCH else "")
    if capture.status == "stale":
        value = f"outdated ({_CAUSES[capture.flag]})" if capture.flag in _CAUSES else "outdated"
    else:
        value = f"superseded by {successor}" if successor else capture.status
    goes_without_saying = not earlier or (earlier == "current" and form is RESEARCH)
    return value if goes_without_saying else f"{value}{_EARLIER}{earlier}"
