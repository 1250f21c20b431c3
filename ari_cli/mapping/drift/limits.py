"""Changes of lengths, bounds, patterns and item counts."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction
from typing import Any

from ari_cli.artifacts.conversions import Conversion
from ari_cli.artifacts.mapping_rows import Change
from ari_cli.mapping.drift.types import FieldPair
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.fields import SIDES, Field, is_list, value_types
from ari_cli.values.dates import write_date
from ari_cli.values.scalars import exact

_VALUE_LIMITS = ("min_length", "max_length", "pattern", "minimum", "maximum", "multiple_of")
LIST_LIMITS = ("min_items", "max_items", "unique_items")
_FORMAT_LENGTHS = {"date": 10, "uuid": 36}
_LONGEST_DATE = datetime(2024, 9, 23, 14, 35, 46, tzinfo=UTC)  # in September


def limit_changes(
    convert: Conversion,
    before: FieldPair,
    now: FieldPair,
    limits: tuple[str, ...] = _VALUE_LIMITS + LIST_LIMITS,
) -> Iterator[Change]:
    """A limit that the row's values may break, where the target now allows less or the source more."""
    for limit in limits:
        if all(_stated(old, limit) == _stated(new, limit) for old, new in zip(before, now, strict=True)):
            continue
        gave, gives = (_as_converted(source, convert, limit) for source in (before[0], now[0]))
        has_worsened = not _implies(before[1], now[1], limit) or not _implies(gives, gave, limit)
        if has_worsened and not _implies(gives, now[1], limit) and not _values_fit(convert, *now, limit):
            changes = (
                f"the {side}'s {limit.replace('_', ' ')} was {_stated(old, limit)} "
                f"and is now {_stated(new, limit)}"
                for side, old, new in zip(SIDES, before, now, strict=True)
                if _stated(old, limit) != _stated(new, limit)
            )
            yield Change(id="limit-mismatch", message=", and ".join(changes))


def rule_changes(before: FieldPair, now: FieldPair) -> Iterator[Change]:
    """A rule of the target that the source does not keep, where it held before or is new."""
    for keyword, value in now[1].other_rules:
        is_new = not _keeps(before[1], keyword, value)
        if not _keeps(now[0], keyword, value) and (is_new or _keeps(before[0], keyword, value)):
            message = f'the source may now break the target\'s "{keyword}": {value}'
            yield Change(id="limit-mismatch", message=message)


def _keeps(field: Field, keyword: str, value: str) -> bool:
    own = [stated for key, stated in field.other_rules if key == keyword]
    if keyword == "minProperties" and value.isdigit():
        return int(value) <= max((int(count) for count in own if count.isdigit()), default=0)
    if keyword == "maxProperties" and value.isdigit():
        return any(int(count) <= int(value) for count in own if count.isdigit())
    return value in own


def filler_changes(value: Any, target: Field) -> Iterator[Change]:
    """For a constant or a default. One of the wrong type is the plan's to report."""
    keyword = broken_keyword(target)(exact(value))
    if keyword not in (None, "type"):
        yield Change(id="limit-mismatch", message=f'the value on the row breaks the target\'s "{keyword}"')


def _stated(field: Field, limit: str) -> str:
    value = getattr(field, limit)
    if value is None or value is False:
        return "not set"
    if value is True:
        return "set"
    text = str(value).removesuffix(".0")
    return f"{text} (excluded)" if getattr(field, f"excludes_{limit}", False) else text


def _as_converted(source: Field, convert: Conversion, limit: str) -> Field:
    """The source's limits, as far as they still hold after the conversion."""
    if limit in LIST_LIMITS:
        if convert.split:
            return Field(path=source.path)
        if is_list(source) and not convert.pick:
            return source
        return Field(path=source.path, min_items=1, max_items=1, unique_items=True)
    if convert.lookup is not None or convert.date or convert.join or convert.invert:
        return Field(path=source.path)
    if convert.split:  # a piece is no longer than the whole
        return Field(path=source.path, max_length=source.max_length)
    if convert.scale is not None:
        return _scaled(source, convert.scale)
    if length := _FORMAT_LENGTHS.get(source.format or ""):
        return source.model_copy(update={"min_length": length, "max_length": length})
    return source


def _scaled(source: Field, scale: Decimal) -> Field:
    if scale < 0:
        return Field(path=source.path)
    limits = {"minimum": source.minimum, "maximum": source.maximum, "multiple_of": _step(source)}
    scaled = {key: None if value is None else Decimal(str(value)) * scale for key, value in limits.items()}
    return source.model_copy(update=scaled | {"types": ("number",), "item_types": ()})


def _implies(one: Field, other: Field, limit: str) -> bool:
    """Whether every value within `one`'s limit is within `other`'s."""
    if getattr(other, limit) is None:
        return True
    if limit == "pattern":  # whether one pattern includes another is beyond ari
        return one.pattern == other.pattern
    if limit == "unique_items":
        return one.unique_items or not other.unique_items
    if limit == "multiple_of":
        step = _step(one)
        return step is not None and Fraction(step) % Fraction(str(other.multiple_of)) == 0
    return _reach(one, limit) <= _reach(other, limit)


def _step(field: Field) -> Decimal | None:
    if field.multiple_of is not None:
        return Decimal(str(field.multiple_of))
    return Decimal(1) if value_types(field) == {"integer"} else None


def _reach(field: Field, limit: str) -> tuple[Decimal, bool]:
    """How far out a bound lies, and whether it is itself allowed. Lower bounds are mirrored."""
    bound = getattr(field, limit)
    if bound is None:
        return Decimal(0 if limit in ("min_length", "min_items") else "Infinity"), True
    reach = Decimal(str(bound)) if limit.startswith("max") else Decimal(str(bound)).copy_negate()
    if not getattr(field, f"excludes_{limit}", False):
        return reach, True
    if value_types(field) == {"integer"} and reach == int(reach):
        return Decimal(int(reach) - 1), True
    return reach, False


def _values_fit(convert: Conversion, source: Field, target: Field, limit: str) -> bool:
    """Whether the row can only write a few known values, all within the limit."""
    values: list[Any] = []
    if convert.lookup is not None:
        values = convert.lookup_results
    elif convert.date and limit in ("min_length", "max_length", "pattern"):
        values = [write_date(_LONGEST_DATE, convert.date.write)]
    elif not (convert.says_what_values_mean or convert.cast or convert.split or convert.join):
        values = list(source.enum)
    if limit in LIST_LIMITS or not values:
        return False
    keys = (limit, "excludes_minimum", "excludes_maximum")
    broken = broken_keyword(Field(path=target.path, **{key: getattr(target, key) for key in keys}))
    return not any(broken(exact(value)) for value in values)
