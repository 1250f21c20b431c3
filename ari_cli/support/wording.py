"""Counts and lists, as messages put them."""

from collections.abc import Sequence

_SHOWN = 20


def listing(items: Sequence[object], most: int = _SHOWN) -> str:
    lines = [str(item) for item in items[:most]]
    if len(items) > most:
        lines.append(f"and {len(items) - most:,} more")
    return "".join(f"\n  {line}" for line in lines)


def some(values: Sequence[str]) -> str:
    return ", ".join(map(repr, values[:5])) + (f" and {len(values) - 5} more" if len(values) > 5 else "")


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    ending = "es" if noun.endswith("ch") else "s"
    return f"{number:,} {noun}{ending}"
