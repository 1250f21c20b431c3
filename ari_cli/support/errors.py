"""What users are told: one kind of error, and warnings."""

from collections.abc import Callable
from functools import cache

Warn = Callable[[str], None]


class AriError(Exception):
    """ari could not run. The message names the file, the place and the next step."""


def once_each(warn: Warn) -> Warn:
    """For work that is done twice, and would give each warning twice."""
    return cache(warn)
