"""The numbers in a schema's text, which keep every digit."""

from decimal import Decimal
from typing import Any

_LAST_EXACT_INTEGER = 2**53  # of a float


def parse_real(text: str) -> float | Decimal:
    """A float where the validator reads that as the written number, since it compares floats faster."""
    written, nearest = Decimal(text), float(text)
    if abs(nearest) <= _LAST_EXACT_INTEGER and Decimal(repr(nearest)) == written:
        return nearest
    return written


def with_floats(value: Any) -> Any:
    """Plain JSON, for the enum values and examples that fields show and artifacts hold."""
    if isinstance(value, dict):
        return {key: with_floats(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [with_floats(inner) for inner in value]
    return float(value) if isinstance(value, Decimal) else value
