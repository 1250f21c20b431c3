"""The rows that drop a source value."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ari_cli.migration.plan.routes import Origin
from ari_cli.schema.paths import Steps, parse_path, prefixes
from ari_cli.schema.tree import FieldTree


class Drop(NamedTuple):
    origin: Origin
    steps: Steps


def all_drops(origins: Sequence[Origin], sources: FieldTree) -> list[Drop]:
    """A key that the schema does not declare can be dropped too."""
    return [
        Drop(origin, sources.steps_of(origin.row.source) or parse_path(origin.row.source))
        for origin in origins
        if origin.row.source is not None and origin.row.target is None
    ]


def not_above(drops: Sequence[Drop], read: Collection[Steps], sources: FieldTree) -> list[Drop]:
    """The row of a container drops nothing if some of its fields are read, since each field has a row."""
    above = prefixes(read)
    return [drop for drop in drops if not (drop.steps in above and sources.next_steps(drop.steps))]


def lies_in(drop: Drop, values: set[Steps]) -> bool:
    return not values.isdisjoint(prefixes([drop.steps]))
