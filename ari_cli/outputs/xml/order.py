"""The order of an element's children, where writing them name by name would break the content model."""

from collections import Counter
from typing import Any

Particle = dict[str, Any]  # {"key" | "sequence" | "choice": ..., "min": ..., "max": ...}


def arranged(content: Particle, counts: Counter[str]) -> list[str]:
    """One key for each child. What has no place comes last, and fails validation."""
    keys = _take(content, counts) or []
    return keys + list((counts - Counter(keys)).elements())


def _take(particle: Particle, left: Counter[str]) -> list[str] | None:
    """As much as the particle can hold. None if something that it requires is missing."""
    least, most = particle["min"], particle["max"]
    if key := particle.get("key"):
        count = left[key] if most is None else min(left[key], most)
        return [key] * count if count >= least else None
    taken: list[str] = []
    rounds = 0
    while most is None or rounds < most:
        once = _take_once(particle, left)
        if not once:
            return None if once is None and rounds < least else taken
        taken += once
        left = left - Counter(once)
        rounds += 1
    return taken


def _take_once(particle: Particle, left: Counter[str]) -> list[str] | None:
    if "choice" in particle:
        options = (_take(part, left) for part in particle["choice"])
        return max((option for option in options if option is not None), key=len, default=None)
    taken: list[str] = []
    for position, part in enumerate(parts := particle["sequence"]):
        needed_later = Counter[str]()
        for later in parts[position + 1 :]:
            needed_later[later.get("key", "")] += later["min"]
        if (keys := _take(part, left - needed_later)) is None:
            return None
        taken += keys
        left = left - Counter(keys)
    return taken
