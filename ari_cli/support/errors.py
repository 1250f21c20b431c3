"""What users are told: one kind of error, and warnings."""

from collections.abc import Callable

Warn = Callable[[str], None]


class AriError(Exception):
    """ari could not run. The message names the file, the place and the next step."""
