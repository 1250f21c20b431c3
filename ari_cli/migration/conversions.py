"""From two fields to the conversion between them, and from a conversion to its operations."""

from dataclasses import dataclass
from typing import Any

from ari_cli.artifacts.conversions import EPOCH_DIGITS, Conversion
from ari_cli.migration.crosswalks import Similarity, crosswalk, spellings
from ari_cli.migration.date_formats import suggest_dates
from ari_cli.migration.nodes import (
    Cast,
    Items,
    JoinItems,
    Lookup,
    OmitNull,
    Operation,
    Respell,
    Scale,
    Unwrap,
)
from ari_cli.migration.shapes import is_list, value_types
from ari_cli.migration.values import SCALAR_TYPES, admits, cast_order, exact
from ari_cli.schema.fields import Field, JsonType, json_type
from ari_cli.wording import some


@dataclass(frozen=True)
class Suggestion:
    conversion: Conversion | None = None
    doubt: str | None = None  # what a person should check


def suggest(
    source: Field,
    target: Field,
    *,
    guess: bool,
    hinted: dict[str, Any] | None = None,
    similarity: Similarity | None = None,
) -> Suggestion:
    """Without `guess`, the conversion holds only what is certain, and the doubt tells what is missing."""
    if found := crosswalk(source, target, hinted or {}, guess=guess, similarity=similarity):
        doubts = [f"the lookup guesses at {some(found.guessed)}"] * bool(found.guessed)
        doubts += [f'no target value for {some(found.open)}; add to "lookup"'] * bool(found.open)
        needless = not found.table or (found.changes_nothing and not found.open)
        return Suggestion(None if needless else Conversion(lookup=found.table), "; ".join(doubts) or None)
    if hinted:
        return Suggestion(Conversion(lookup=hinted))
    dates, doubt, guessed = suggest_dates(source, target)
    if dates and guessed and not guess:
        stated = dates.model_dump_json(exclude_defaults=True)
        return Suggestion(None, f'{doubt}; if this is right, add "convert":{{"date":{stated}}}')
    if dates:
        return Suggestion(Conversion(date=dates), doubt)
    given, wanted = value_types(source), value_types(target)
    if given and len(wanted) == 1 and given | wanted <= set(SCALAR_TYPES) and not _fits(given, wanted):
        return Suggestion(Conversion.model_validate({"cast": wanted.pop()}))
    return Suggestion()


def _fits(given: set[JsonType], wanted: set[JsonType]) -> bool:
    return not wanted or (bool(given) and all(admits(list(wanted), kind) for kind in given))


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
    steps += [Items(each, wrap)] if takes_list and (wrap or (each and may_be_list)) else each
    if join and joins_items:
        steps.append(JoinItems(join.separator))
    return tuple(steps)


def _on_each_value(
    conversion: Conversion, given: set[JsonType], wanted: set[JsonType]
) -> tuple[Operation, ...]:
    steps: list[Operation] = []
    if conversion.lookup is not None:
        steps.append(Lookup(exact(conversion.lookup)))
        given = {json_type(value) for value in conversion.lookup.values()} - {"null"}
    if conversion.date:
        steps.append(conversion.date)
        given = {"number" if conversion.date.write in EPOCH_DIGITS else "string"}
    if conversion.scale is not None:
        steps.append(Scale(conversion.scale))
        given = {"number"}
    if conversion.cast:
        steps.append(Cast((conversion.cast,)))
        given = {conversion.cast}
    if not _fits(given, wanted):
        if given and not (given & wanted or (cast_order(list(given)) and cast_order(list(wanted)))):
            raise ValueError(
                f"no conversion turns {' or '.join(sorted(given))} into {' or '.join(sorted(wanted))}; "
                "reject this pair, and match the fields inside instead"
            )
        steps.append(Cast(tuple(sorted(wanted))))
    return tuple(steps)


def item_of(field: Field) -> Field:
    """An element of a list, as if it were a field."""
    types = field.item_types if is_list(field) else ()
    return field.model_copy(update={"types": types, "item_types": (), "required": False})
