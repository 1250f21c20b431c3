"""The few records whose answers would settle most of what is open."""

from collections.abc import Hashable
from typing import NamedTuple

_MOST_RECORDS = 5


class TellingRecord(NamedTuple):
    record: int  # its position in the source's sample, from 0
    paths: list[str]  # the fields that it would tell about


def most_telling(points: dict[int, dict[Hashable, str]]) -> list[TellingRecord]:
    """`points` has, for each record, what its answer would settle and the path that this is about."""
    telling: list[TellingRecord] = []
    left = dict(sorted(points.items()))
    while len(telling) < _MOST_RECORDS and any(left.values()):
        record = max(left, key=lambda each: (len(set(left[each].values())), len(left[each])))
        settled = left.pop(record)
        telling.append(TellingRecord(record, sorted(set(settled.values()))))
        left = {
            other: {point: path for point, path in own.items() if point not in settled}
            for other, own in left.items()
        }
    return telling
