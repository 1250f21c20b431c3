"""When Python looks for garbage, in a process that is ari's own."""

import gc

_NEW_OBJECTS = 300_000  # between two searches; a small `ari map` makes fewer
_YOUNG_SEARCHES = 30  # between two that also walk the objects which survived one


def collect_seldom() -> None:
    """Nearly all that ari makes lives until its work ends, or is freed without a search."""
    gc.set_threshold(_NEW_OBJECTS, _YOUNG_SEARCHES)
