"""Regular expressions that cost nothing until they are used."""

import re
from typing import Any, cast


class _LazyPattern:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> Any:
        """Only asked once for each method, which is then kept."""
        setattr(self, name, found := getattr(re.compile(*self._arguments), name))
        return found


def lazy_pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    """Like `re.compile`. Most runs need few of ari's patterns, and to compile all would slow every start."""
    return cast("re.Pattern[str]", _LazyPattern(source, flags))
