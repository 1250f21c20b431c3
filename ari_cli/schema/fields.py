"""A field: one place in a record that a schema declares."""

from collections.abc import Sequence
from typing import Any, Literal

import pydantic

from ari_cli.schema.paths import ROOT, Step, Wildcard, canonical_path, parse_path
from ari_cli.support.deferred import Deferred
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import JsonType

Side = Literal["source", "target"]
SIDES: tuple[Side, Side] = "source", "target"


class Field(Deferred, frozen=True):
    """For an array of scalars, `format`, `enum`, `examples` and the bounds describe its items."""

    path: str
    parent: str = ROOT
    name: str = ""
    types: tuple[JsonType, ...] = ()  # none declared: any value
    item_types: tuple[JsonType, ...] = ()
    required: bool = False  # within its parent
    format: str | None = None
    title: str = ""
    description: str = ""
    definition: str = ""  # the name of the definition that it refers to
    concept: str | None = None  # x-concept
    enum: tuple[Any, ...] = ()
    enum_titles: tuple[str, ...] = ()  # in step with `enum`, where a union of const has them
    examples: tuple[Any, ...] = ()  # the schema's own, with its default
    minimum: float | None = None
    maximum: float | None = None
    min_length: int | None = None
    max_length: int | None = None
    pattern: str | None = None
    unexpanded: str | None = None  # why nothing is listed below it
    sampled_dates: tuple[str, ...] = ()  # the date formats that all its samples have
    # Users' data, so never serialized or printed.
    samples: tuple[Any, ...] = pydantic.Field(default=(), exclude=True, repr=False)


def own_types(field: Field) -> set[JsonType]:
    return set(field.types) - {"null"}


def is_list(field: Field) -> bool:
    return own_types(field) == {"array"}


def value_types(field: Field) -> set[JsonType]:
    """The types of the field or, in a list, of its items. None declared means any."""
    types = own_types(field)
    if "array" in types:
        return (types | set(field.item_types)) - {"array", "null"} if field.item_types else set()
    return types


def type_in_words(field: Field) -> str:
    items = f" of {' or '.join(sorted(field.item_types))}" if field.item_types else ""
    types = (name + items if name == "array" else name for name in sorted(field.types))
    return (" or ".join(types) or "any type") + (f" ({field.format})" if field.format else "")


def parent_indexes(fields: Sequence[Field]) -> list[int]:
    """The position of each field's parent; -1 at the top."""
    positions = {field.path: position for position, field in enumerate(fields)}
    return [positions.get(field.parent, -1) for field in fields]


class FieldIndex:
    """Finds a field by any spelling of its path."""

    def __init__(self, fields: Sequence[Field], side: Side) -> None:
        self.side = side
        self.positions = {field.path: position for position, field in enumerate(fields)}
        self._by_steps: dict[tuple[Step, ...], int] = {}

    def find(self, path: str) -> int | None:
        if path in self.positions:
            return self.positions[path]
        if (position := self.positions.get(canonical_path(path))) is not None:
            return position
        if not self._by_steps:
            self._by_steps = {_one_wildcard(known): at for known, at in self.positions.items()}
        return self._by_steps.get(_one_wildcard(path))

    def require(self, path: str, place: str) -> int:
        """The field's position, or an error that starts with `place` and suggests the nearest path."""
        try:
            position = self.find(path)
        except AriError as error:
            raise AriError(f"{place}: {error}") from None
        if position is not None:
            return position
        from rapidfuzz import fuzz, process

        nearest = process.extractOne(path, list(self.positions), scorer=fuzz.ratio, processor=str.casefold)
        advice = f"did you mean {nearest[0]}?" if nearest else "it has no fields"
        raise AriError(f"{place}: the {self.side} schema has no field {path}; {advice}")


def _one_wildcard(path: str) -> tuple[Step, ...]:
    """RFC 9535 gives `.*` and `[*]` one meaning."""
    return tuple(Wildcard.ITEMS if isinstance(step, Wildcard) else step for step in parse_path(path))
