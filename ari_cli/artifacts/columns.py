"""A column: one measure of a candidate pair, declared by the code that computes it."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ari_cli.support.arrays import Floats

# What `explain` files a column under; review/reasons.py puts each in words.
Topic = Literal[
    "names",
    "meaning",
    "descriptions",
    "paths",
    "parents",
    "children",
    "position",
    "types",
    "concepts",
    "roles",
    "values",
    "neighbours",
    "rivals",
    "habits",
    "memory",
    "advice",
    "other",
]

# What a larger value may do to a score. Trees are held to it, which is what carries over to unseen domains.
Direction = Literal["raises", "lowers", "either"]


@dataclass(frozen=True)
class Column:
    """Stored models find a column by its name, so one that changes its meaning must get a new name."""

    name: str  # `kind.measure`, once the columns of its kind are gathered
    topic: Topic = "other"
    direction: Direction = "either"

    @property
    def kind(self) -> str:
        return self.name.partition(".")[0]

    def named(self, name: str) -> Self:
        return type(self)(name, self.topic, self.direction)

    def suffixed(self, suffix: str) -> Self:
        return self.named(f"{self.name}_{suffix}")


# A value for each pair. Missing evidence is NaN, never zero.
Columns = dict[Column, Floats]


def of_kind(kind: str, columns: Columns) -> Columns:
    return {column.named(f"{kind}.{column.name}"): values for column, values in columns.items()}


def low_and_high(column: Column, one: Floats, other: Floats) -> Columns:
    """A measure of both ends, sorted, so that it reads the same whichever schema is the source."""
    return {column.suffixed("low"): np.minimum(one, other), column.suffixed("high"): np.fmax(one, other)}
