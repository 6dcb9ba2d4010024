"""Regular expressions that are compiled when first used.

Compiling all of a module's at import takes tens of milliseconds, and a hook that reads two comments needs few of them.

Repeat a group without backtracking as `(?>(?:...)*)`: before 3.11.5, Python matches a possessive group wrongly.
"""

from __future__ import annotations

import re
from typing import Any, cast


class _Lazy:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> Any:
        # Once stored, a method is found without coming here again.
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Use it through its own methods: the functions of `re` will not take it."""
    return cast("re.Pattern[str]", _Lazy(source, flags))
