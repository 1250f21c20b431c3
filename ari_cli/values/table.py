"""Many flat records at once, as columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

Column = Sequence[Any]  # with ABSENT where a record has no value
_PARTS = 16  # into which a column is cut, in the search for a rejected value


@dataclass
class Table:
    columns: dict[str, Column]  # by key
    count: int
    # The positions of the records that must be looked at one by one. Their values here mean nothing.
    amiss: set[int] = field(default_factory=set)

    def column(self, key: str) -> Column:
        return self.columns.get(key) or [ABSENT] * self.count

    def converted(self, convert_all: Callable[[Column], Column], column: Column, start: int = 0) -> Column:
        """A value for which `convert_all` raises Rejection becomes ABSENT, and its record is amiss."""
        try:
            return convert_all(column)
        except Rejection:
            if len(column) == 1:
                self.amiss.add(start)
                return [ABSENT]
        size = len(column) // _PARTS or 1
        results: list[Any] = []
        for at in range(0, len(column), size):
            results += self.converted(convert_all, column[at : at + size], start + at)
        return results

    def sound(self, column: Column) -> Column:
        """Without the records that are amiss."""
        if not self.amiss:
            return column
        return [value for position, value in enumerate(column) if position not in self.amiss]

    def records(self) -> list[dict[str, Any]]:
        records: list[dict[str, Any]] = [{} for _ in range(self.count)]
        for key, column in self.columns.items():
            for record, value in zip(records, column, strict=True):
                if value is not ABSENT:
                    record[key] = value
        return records


def types_in(column: Column) -> set[type]:
    return set(map(type, column))


def has_absent(column: Column) -> bool:
    """By type, since comparing a Decimal with anything else is slow."""
    return type(ABSENT) in types_in(column)
