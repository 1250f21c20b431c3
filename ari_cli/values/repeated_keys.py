"""A JSON decoder keeps only the last of two equal keys, so a value would be lost unnoticed."""

import json
from collections import Counter
from typing import Any

import msgspec

from ari_cli.values.scalars import decode_exactly

_encode = msgspec.json.Encoder().encode  # with decimals as text, which takes half the time


class RepeatedKey(ValueError):
    def __str__(self) -> str:
        return f"the key {self.args[0]!r} appears twice in one object; keep one"


def decode_all(texts: list[bytes]) -> list[Any]:
    """The exact value of each JSON text. Raises RepeatedKey, or whatever the decoder does."""
    values = list(map(decode_exactly, texts))
    if _may_lack_a_key(values, b"".join(texts)):
        for text in texts:
            json.loads(text.decode(), object_pairs_hook=_refuse_repeated_keys, parse_int=str)
    return values


def _may_lack_a_key(values: list[Any], original: bytes) -> bool:
    """The colon of a lost key is missing, unless one that was written as an escape makes up for it."""
    has_escaped_colon = b"\\" in original and b"\\u003a" in original.lower()
    return has_escaped_colon or _encode(values).count(b":") != original.count(b":")


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> None:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise RepeatedKey(key)
