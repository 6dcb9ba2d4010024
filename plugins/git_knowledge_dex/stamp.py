"""The comment in a document that names its capture, and remembers what we wrote.

A short digest of each written part tells our text from text typed by hand, which is never replaced, and a part that
somebody deleted from one that is still to be written. It is in the document so that every clone knows the same.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple

from git_knowledge.api import formatted_words, marked_ids, marker

#: The rule was added. If it is missing, a person removed it, and it is not put back.
PROMOTED = "promoted"
#: We removed the rule because its capture no longer held. It comes back if that holds again.
WITHDRAWN = "withdrawn"


class Stamp(NamedTuple):
    capture: str | None = None
    digests: frozenset[str] = frozenset()
    #: Whether somebody else wrote the document.
    imported: bool = True
    #: `PROMOTED`, `WITHDRAWN`, or "" if it never had a rule in the instructions file.
    promotion: str = ""

    def line(self) -> str:
        words = [marker(self.capture or ""), *["imported"] * self.imported, self.promotion]
        return f"<!-- {' '.join([*filter(None, words), *sorted(self.digests)])} -->"

    def wrote(self, part: str, text: str) -> bool:
        return is_among(self.digests, part, text)


def read_stamp(line: str) -> Stamp | None:
    comment = re.fullmatch(r"<!--([\w :-]*)-->", line.strip())
    if not comment or not (ids := marked_ids(line)):
        return None
    words = comment[1].split()
    digests = frozenset(word for word in words if re.fullmatch("[0-9a-f]{5}", word))
    promotion = next((word for word in words if word in (PROMOTED, WITHDRAWN)), "")
    return Stamp(ids[0], digests, "imported" in words, promotion)


def digest(part: str, text: str) -> str:
    """The same however the text is wrapped or respelled, so that a formatter does not make it somebody else's."""
    return _hashed(part, text.split() if part == "citation" else formatted_words(text))


def is_among(digests: Collection[str], part: str, text: str) -> bool:
    """Whether a part has one of the digests. In some stored files, emphasis and bullets were hashed as typed."""
    return digest(part, text) in digests or _hashed(part, text.split()) in digests


def _hashed(part: str, words: list[str]) -> str:
    return hashlib.sha256("".join([part, *words]).encode(errors="replace")).hexdigest()[:5]
