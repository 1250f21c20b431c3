"""The one kind of error that users see."""


class AriError(Exception):
    """ari could not run. The message names the file, the place and the next step."""
