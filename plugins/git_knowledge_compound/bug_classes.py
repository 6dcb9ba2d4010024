"""The names of bug patterns."""

from __future__ import annotations

import re

from git_knowledge.api import slug

#: Classes of bug that need no label to be recognised.
COMMON = {
    "race-condition": r"race conditions?|data races?|(?:a|the|another) race\b|TOCTOU",
    "deadlock": r"deadlock",
    "resource-leak": r"(?:memory|connection|handle|descriptor|socket|resource) leak|leak(?:s|ed) memory",
    "off-by-one": r"off.by.one",
    "n-plus-one-query": r"N ?\+ ?1 (?:quer|select|request|call)",
    "endless-retry": r"(?:endless|infinite|unbounded) retr|retr(?:y|ies|ied) (?:forever|without (?:a )?limit)",
    "swallowed-error": r"swallow\w* (?:\w+ )?(?:error|exception)|(?:error|exception)s? (?:\w+ ){1,2}swallowed",
    "stale-cache": r"stale cache|cache (?:\w+ ){1,2}stale",
    "missing-timeout": r"missing timeout|(?:had|has|with) no timeout",
    "null-dereference": r"null (?:pointer|dereference)|nil pointer|NullPointerException",
    "time-zone-bug": r"time ?zone (?:bug|mismatch|error)|naive datetime",
    "integer-overflow": r"integer overflow",
    "injection": r"(?:SQL|shell|command) injection",
    "path-traversal": r"(?:path|directory) traversal",
    "flaky-test": r"flaky tests?|test flakes?",
}


def pattern_key(name: str) -> str:
    """The slug of a pattern, which is the same for all the names of a common one."""
    key = slug(name, 50)
    words = key.replace("-", " ")
    return next((common for common, pattern in COMMON.items() if re.fullmatch(rf"(?:{pattern})\w*", words)), key)
