"""A field: one place in a record that a schema declares."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import pydantic

from ari_cli.schema.paths import ROOT
from ari_cli.schema.profiles import ValueProfile
from ari_cli.support.deferred import Deferred
from ari_cli.values.folding import folded
from ari_cli.values.scalars import JsonType, json_text, to_text
from ari_cli.values.spellings import Spelling

Side = Literal["source", "target"]
RECURSIVE = "recursive"  # one reason for a field to be unexpanded
SIDES: tuple[Side, Side] = "source", "target"
OTHER_SIDE: dict[Side, Side] = {"source": "target", "target": "source"}

_LONGEST_INTEGER = 100  # in digits; 1e400 stays as short as it was written

_End = TypeVar("_End")


def end_on(pair: tuple[_End, _End], side: Side) -> _End:
    source, target = pair
    return source if side == "source" else target


def as_number(written: int | float | Decimal | str) -> int | float | Decimal:
    """A float unless that would round it; then an int, or failing that a Decimal."""
    try:
        number = Decimal(str(written))
    except ArithmeticError:
        raise ValueError("expected a number") from None
    if not number.is_finite():
        raise ValueError("expected a finite number")
    if Decimal(repr(float(number))) == number:
        return float(number)
    is_integer = number.adjusted() < _LONGEST_INTEGER and number == number.to_integral_value()
    return int(number) if is_integer else number


# A float stands for its shortest spelling, so compare two of these as Decimal(str(number)).
# In JSON a Decimal is written as text, which no reader rounds.
Number = Annotated[
    int | float | Decimal,
    pydantic.PlainValidator(as_number, json_schema_input_type=float | str),
    pydantic.PlainSerializer(lambda number: number, return_type=Any),
]


class BranchSigns(NamedTuple):
    """What tells whether an object is of a certain branch of a union."""

    tags: tuple[tuple[str, tuple[str, ...]], ...] = ()  # keys, each with the texts of its values there
    other_keys: tuple[str, ...] = ()  # an object with one of these is of another branch
    # Keys of both this branch and one that may show no sign. An object then needs one of `own_keys`.
    shared_keys: tuple[str, ...] = ()
    own_keys: tuple[str, ...] = ()
    required_keys: tuple[str, ...] = ()  # those of `own_keys` that no object of this branch lacks

    def against(self) -> "BranchSigns":
        """Only those by which an object shows that it is of another branch."""
        return BranchSigns(self.tags, self.other_keys)


NO_SIGNS = BranchSigns()


def tag_text(value: Any) -> str:
    return value if type(value) is str else json_text(value)


class Repeat(NamedTuple):
    """An object in a field, whose definition is listed at another place first."""

    route: str  # from the field to the object, as `[*]` in a list of them
    place: str
    is_part: bool = False  # the object extends that definition, or has it as one branch
    signs: BranchSigns = NO_SIGNS


class Field(Deferred, frozen=True):
    """For an array of scalars, `format`, `enum`, `examples` and the bounds describe its items."""

    path: str
    parent: str = ROOT
    name: str = ""
    types: tuple[JsonType, ...] = ()  # none declared: any value
    item_types: tuple[JsonType, ...] = ()
    # In a list of lists, those of the innermost items. Only the reading of cells needs them.
    innermost_types: tuple[JsonType, ...] = pydantic.Field(default=(), exclude=True, repr=False)
    required: bool = False  # within its parent
    null_is_absent: bool = False  # its format has no other way to say that a value is absent
    format: str | None = None
    # Of XML's dates and times. Only the trial of a value needs it.
    is_offset_optional: bool = pydantic.Field(default=False, exclude=True, repr=False)
    title: str = ""
    description: str = ""
    other_descriptions: tuple[str, ...] = ()  # of a plain value, in further branches of a union
    definition: str = ""  # the name of the definition that it refers to
    concept: str | None = None  # x-concept
    enum: tuple[Any, ...] = ()
    enum_titles: tuple[str, ...] = ()  # in step with `enum`, where the schema explains its values
    examples: tuple[Any, ...] = ()  # the schema's own, with its default
    minimum: Number | None = None
    maximum: Number | None = None
    excludes_minimum: bool = False  # the bound itself is not allowed
    excludes_maximum: bool = False
    multiple_of: Number | None = None
    min_length: int | None = None
    max_length: int | None = None
    min_items: int | None = None  # of the list itself
    max_items: int | None = None
    unique_items: bool = False
    pattern: str | None = None
    unit_text: str = ""  # x-unit or unit
    other_rules: tuple[tuple[str, str], ...] = ()  # keywords such as `not`, each with its value as JSON
    map_values: "Field | None" = None  # of a map that has no fields below it
    unexpanded: str | None = None  # why nothing is listed below it
    repeats: tuple[Repeat, ...] = ()
    in_branch: bool = False  # only some branches of a union declare it
    slot_in: str | None = None  # for a slot, the path of its list; see slots.py
    profile: ValueProfile | None = None  # where a sample has values for it
    # Users' data, so never serialized or printed.
    samples: tuple[Any, ...] = pydantic.Field(default=(), exclude=True, repr=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def _read_older_key(cls, row: Any) -> Any:
        """Older features and scores files hold the date formats under `sampled_dates`."""
        if not isinstance(row, dict) or "sampled_dates" not in row:
            return row
        others = {key: value for key, value in row.items() if key != "sampled_dates"}
        return {"profile": {"date_formats": row["sampled_dates"]}} | others


def sampled_date_formats(field: Field) -> tuple[str, ...]:
    return field.profile.date_formats if field.profile else ()


def sampled_spellings(fields: Iterable[Field]) -> dict[str, Spelling]:
    return {
        field.path: field.profile.spelling for field in fields if field.profile and field.profile.spelling
    }


def own_types(field: Field) -> set[JsonType]:
    return set(field.types) - {"null"}


def is_list(field: Field) -> bool:
    return own_types(field) == {"array"}


def item_of(field: Field) -> Field:
    """An element of a list, as if it were a field."""
    types = field.item_types if is_list(field) else ()
    limits = {"min_items": None, "max_items": None, "unique_items": False}
    return field.model_copy(update={"types": types, "item_types": (), "required": False} | limits)


def value_of(field: Field) -> Field:
    """A value of a map, as if it were a field."""
    values = field.map_values or Field(path=field.path)
    return values.model_copy(update={"path": field.path, "parent": field.parent, "name": field.name})


def value_types(field: Field) -> set[JsonType]:
    """The types of the field or, in a list, of its items. None declared means any."""
    types = own_types(field)
    if "array" in types:
        return (types | set(field.item_types)) - {"array", "null"} if field.item_types else set()
    return types


def spellings(field: Field) -> dict[str, str]:
    """The text values of the field's enum by their folded text, where that tells them apart."""
    if any(isinstance(value, list | dict) for value in field.enum):
        return {}
    by_text = {to_text(value) or "": value for value in field.enum if value is not None}
    alike = defaultdict(list)
    for text, value in by_text.items():
        alike[folded(text)].append(value)
    return {key: first for key, (first, *others) in alike.items() if type(first) is str and not others}


def type_in_words(field: Field) -> str:
    items = f" of {' or '.join(sorted(field.item_types))}" if field.item_types else ""
    types = (name + items if name == "array" else name for name in sorted(field.types))
    return (" or ".join(types) or "any type") + (f" ({field.format})" if field.format else "")
