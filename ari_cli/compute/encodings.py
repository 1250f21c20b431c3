"""JSON as text, and hashes."""

import hashlib
from collections.abc import Callable
from decimal import DecimalException
from typing import Any

import msgspec

from ari_cli.compute.arguments import as_text, not_a
from ari_cli.compute.limits import check_length
from ari_cli.values.scalars import decode_exactly, json_text


def to_json(value: Any) -> str | None:
    if value is None:
        return None
    text = json_text(value)
    check_length(len(text))
    return text


def from_json(text: Any) -> Any:
    if text is None:
        return None
    try:
        return decode_exactly(as_text(text))
    except (msgspec.DecodeError, DecimalException):
        raise not_a("JSON", text) from None


def _hasher(algorithm: str) -> Callable[[Any], str | None]:
    def digest(text: Any) -> str | None:
        if text is None:
            return None
        return hashlib.new(algorithm, as_text(text).encode(), usedforsecurity=False).hexdigest()

    return digest


md5, sha1, sha256 = map(_hasher, ("md5", "sha1", "sha256"))


def uuid5(text: Any, namespace: Any = "6ba7b811-9dad-11d1-80b4-00c04fd430c8") -> str | None:
    """By default in RFC 9562's namespace for URLs."""
    import uuid

    try:
        space = uuid.UUID(as_text(namespace))
    except ValueError:
        raise not_a("a UUID", namespace) from None
    return None if text is None else str(uuid.uuid5(space, as_text(text)))
