"""What the translations of several languages have in common."""

from collections.abc import Iterable, Sequence
from typing import Any


def one_of_keys(keys: Sequence[str], *, is_optional: bool) -> dict[str, Any]:
    """The schema of an object that has just one of these keys, or none if that `is_optional`."""
    present = [{"required": [key]} for key in keys]
    return {"oneOf": [*present, {"not": {"anyOf": present}}] if is_optional else present}


def names_ending_in(full_names: Iterable[str], name: str) -> list[str]:
    """`Order` and `v1.order` both find `shop.v1.Order`. Those in the same letter case win."""
    alike = [full for full in full_names if f".{full}".casefold().endswith(f".{name}".casefold())]
    return [full for full in alike if full.endswith(name)] or alike
