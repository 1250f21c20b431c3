"""The operations that a value goes through, and which of them a row's conversion needs."""

from decimal import Decimal
from typing import Any

from msgspec import Struct

from ari_cli.artifacts.conversions import Conversion, Split
from ari_cli.schema.fields import Field, is_list, spellings, value_types
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_rules import Dates
from ari_cli.values.dates import COUNTS_OF_TIME
from ari_cli.values.scalars import JsonType, admits, all_admitted, cast_order, exact, json_type


class Only(Struct, frozen=True):
    """A value of another type is of another branch of a union, and so is absent here."""

    types: tuple[JsonType, ...]


class OmitNull(Struct, frozen=True):
    pass


class Unwrap(Struct, frozen=True):
    """A list of one becomes its value, and an empty list becomes ABSENT."""


class Lookup(Struct, frozen=True):
    table: dict[str, Any]
    otherwise: Any = ABSENT


class Respell(Struct, frozen=True):
    """A text that differs from one of the target's values only in case or separators becomes that value."""

    table: dict[str, str]  # by folded text


class Scale(Struct, frozen=True):
    factor: Decimal


class Cast(Struct, frozen=True):
    types: tuple[JsonType, ...]  # a value of one of these stays as it is


class Items(Struct, frozen=True):
    """Converts every item of a list, at any depth. With `wrap`, any other value becomes a list of one."""

    operations: tuple["Operation", ...]
    wrap: bool


class JoinItems(Struct, frozen=True):
    separator: str


# All but OmitNull leave null as it is.
Operation = Only | OmitNull | Unwrap | Split | Lookup | Respell | Dates | Scale | Cast | Items | JoinItems


def operations(
    conversion: Conversion, source: Field, target: Field, *, omit_null: bool
) -> tuple[Operation, ...]:
    """Raises ValueError when no value of the source could become a value of the target."""
    split, join = conversion.split, conversion.join
    joins_items = join is not None and join.position is None
    splits_to_list = split is not None and split.position is None
    may_be_list = splits_to_list or admits(source.types, "array")
    takes_list = joins_items or (join is None and admits(target.types, "array"))
    if (split or join) and not admits(source.types if split else target.types, "string"):
        raise ValueError(f"only text can be {'split' if split else 'joined'}; remove that from the row")

    each = _on_each_value(conversion, value_types(source), {"string"} if join else value_types(target))
    is_free_text = (
        conversion.lookup is None and not (source.enum or join) and admits([*value_types(source)], "string")
    )
    if is_free_text and (table := spellings(target)):
        each += (Respell(table),)
    steps: list[Operation] = [split] if split else []
    if may_be_list and not takes_list:
        steps.append(Unwrap())
    if omit_null:
        steps.append(OmitNull())
    wrap = (joins_items or is_list(target)) and not is_list(source)
    if takes_list and (wrap or (each and may_be_list)):
        steps.append(Items(each, wrap))
    else:
        steps += each
    if join and joins_items:
        steps.append(JoinItems(join.separator))
    return tuple(steps)


def _on_each_value(
    conversion: Conversion, given: set[JsonType], wanted: set[JsonType]
) -> tuple[Operation, ...]:
    steps: list[Operation] = []
    if conversion.invert:
        steps += [Cast(("boolean",)), Lookup({"true": False, "false": True})]
        given = {"boolean"}
    if conversion.lookup is not None:
        otherwise = ABSENT if conversion.otherwise is ABSENT else exact(conversion.otherwise)
        steps.append(Lookup(exact(conversion.lookup), otherwise))
        given = {json_type(value) for value in conversion.lookup_results} - {"null"}
    if conversion.date:
        steps.append(conversion.date)
        given = {"number" if conversion.date.write in COUNTS_OF_TIME else "string"}
    if conversion.scale is not None:
        steps.append(Scale(conversion.scale))
        given = {"number"}
    if conversion.cast:
        steps.append(Cast((conversion.cast,)))
        given = {conversion.cast}
    if not all_admitted(given, wanted):
        if given and not (given & wanted or (cast_order(list(given)) and cast_order(list(wanted)))):
            raise ValueError(
                f"no conversion turns {' or '.join(sorted(given))} into {' or '.join(sorted(wanted))}; "
                "reject this pair, and match the fields inside instead"
            )
        steps.append(Cast(tuple(sorted(wanted))))
    return tuple(steps)


def result_operations(target: Field) -> tuple[Operation, ...]:
    """What fits the result of an expression to its target."""
    wanted = value_types(target)
    each: tuple[Operation, ...] = (Cast(tuple(sorted(wanted))),) if wanted else ()
    if table := spellings(target):
        each += (Respell(table),)
    return (Items(each, is_list(target)),) if "array" in target.types else each
