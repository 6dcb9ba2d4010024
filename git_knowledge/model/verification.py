"""What `verify` and `why` return. It stands apart from the other contracts because an agent's hook needs no other."""

from __future__ import annotations

from dataclasses import dataclass

from git_knowledge.model.captures import Capture, Evidence


@dataclass(frozen=True, kw_only=True)
class Verification:
    """The result of checking a capture's cited lines against the present code."""

    #: Its evidence has the present paths and lines. What is gone or unverifiable stays as it was cited.
    capture: Capture
    #: "intact", "moved", "changed", "gone" or "unverifiable". It is "gone" only if all the cited lines are.
    citation: str
    #: The cited lines that are not gone.
    present: tuple[Evidence, ...] = ()
    #: From the cited lines to the changed ones, redacted.
    diff: str = ""
