"""From a text to its pieces, and back. `convert` does this too."""

from typing import Any

from ari_cli.compute.arguments import as_count, as_list, as_text
from ari_cli.compute.limits import MOST_PIECES, check_length
from ari_cli.values.scalars import Rejection


def split(text: Any, separator: Any = None, limit: Any = None) -> list[str] | None:
    """With no separator, at runs of white space. An empty text has no pieces."""
    if separator is not None and not (separator := as_text(separator)):
        raise Rejection("the separator is empty; for single characters, use extract_all(text, '.')")
    most_cuts = MOST_PIECES if limit is None else as_count(limit, MOST_PIECES - 1)
    return None if text is None else pieces_of(as_text(text), separator, most_cuts)


def pieces_of(text: str, separator: str | None, most_cuts: int = MOST_PIECES) -> list[str]:
    pieces = text.split(separator, most_cuts) if text else []
    if len(pieces) > MOST_PIECES:
        raise Rejection(f"the text has more than {MOST_PIECES:,} pieces")
    return pieces


def join(items: Any, separator: Any = " ") -> str | None:
    """Of the items that are not None."""
    if type(separator) is list:
        raise Rejection("the list comes first, as in join(items, ', ')")
    between = as_text(separator)
    texts = [as_text(item) for item in as_list(items) if item is not None]
    if not texts:
        return "" if items == [] else None
    return joined(texts, between)


def joined(texts: list[str], separator: str) -> str:
    check_length(len(separator) * len(texts))
    return separator.join(texts)
