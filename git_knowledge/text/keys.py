"""Names for statements and passages. These are part of the stored format, and must never change."""

from __future__ import annotations

import unicodedata
from itertools import repeat

_QUOTES = "`\"'‘’“”"


def normalise(statement: str) -> str:
    text = unicodedata.normalize("NFKC", statement).casefold()
    for quote in _QUOTES:
        text = text.replace(quote, "")
    return " ".join(filter(None, map(str.rstrip, text.split(), repeat(".,;:!?。、"))))


def statement_key(statement: str) -> str:
    """A capture's id if it is first proposed with this statement."""
    return _sha256(normalise(statement))[:12]


def fingerprint(passage: str) -> str:
    """The same for a passage however it is wrapped, indented or commented."""
    return statement_key("passage " + "".join(filter(str.isalnum, unicodedata.normalize("NFKC", passage))))


def digest(cited: str) -> str:
    """Identifies cited lines, after redaction, whatever their white space."""
    return _sha256("".join(cited.split()))[:16]


def _sha256(text: str) -> str:
    # Read commands need only `normalise`, and loading OpenSSL would cost them 5 ms.
    import hashlib

    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
