"""Hints and concepts, as evidence and as constraints; and the gathering of all else that users bring."""
