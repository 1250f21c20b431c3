"""Counts and lists, as messages put them."""

from collections.abc import Sequence

_SHOWN = 20


def listing(items: Sequence[object]) -> str:
    lines = [*map(str, items[:_SHOWN]), *[f"and {len(items) - _SHOWN:,} more"] * (len(items) > _SHOWN)]
    return "".join(f"\n  {line}" for line in lines)


def some(values: Sequence[str]) -> str:
    return ", ".join(map(repr, values[:5])) + (f" and {len(values) - 5} more" if len(values) > 5 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 'es' if noun.endswith('ch') else 's'}"
