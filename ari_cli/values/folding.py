"""One spelling for names and codes that differ only in letter case and separators."""

import re

# Not between digits (1.5 is not 15), and not at either end (A- is not A).
_SEPARATORS = re.compile(r"(?<=[^\W\d_])[-_. /]+(?=[^\W_])|(?<=\d)[-_. /]+(?=[^\W\d_])")


def folded(text: str) -> str:
    return _SEPARATORS.sub("", text).casefold()
