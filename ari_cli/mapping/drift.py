"""Whether a match still holds, given the shapes that its fields had when it was written."""

from collections.abc import Iterator
from typing import Literal

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion
from ari_cli.artifacts.mapping import Match, Shape
from ari_cli.meaning.reading import Meaning
from ari_cli.migration.suggest.code_tables import code_table
from ari_cli.schema.fields import Field, type_in_words
from ari_cli.support.wording import some
from ari_cli.values.scalars import JsonType, admits, to_text

Misfit = tuple[Literal["type-mismatch", "enum-mismatch"], str]
_ANY: tuple[JsonType, ...] = ("array", "boolean", "null", "number", "object", "string")


def as_it_was(field: Field, shape: Shape | None) -> Field:
    if shape is None or shape == Shape.of(field):
        return field
    titles = dict(zip(map(repr, field.enum), field.enum_titles, strict=False))
    kept_titles = tuple(titles.get(repr(value), "") for value in shape.enum)
    return field.model_copy(update=vars(shape) | {"enum_titles": kept_titles})


def misfits(row: Match, source: Field, target: Field) -> Iterator[Misfit]:
    """Only what is new since the row was written: the rest was there for its reviewer to see."""
    before = as_it_was(source, row.source_shape), as_it_was(target, row.target_shape)
    recorded = row.source_shape is not None and row.target_shape is not None
    if recorded and before[0] is source and before[1] is target:
        return
    convert = row.convert or NO_CONVERSION
    if not _types_hold(convert, before, (source, target)):
        changes = (
            f"the {side} was {type_in_words(old)} and is now {type_in_words(new)}"
            for side, old, new in zip(("source", "target"), before, (source, target), strict=True)
            if type_in_words(old) != type_in_words(new)
        )
        yield "type-mismatch", ", and ".join(changes)
    known = set(_stranded(convert, *before)) if recorded else set()
    if stranded := [value for value in _stranded(convert, source, target) if value not in known]:
        yield "enum-mismatch", f"no target value for {some(stranded)}"
    elif _needs_listed_values(convert, source, target) and not _needs_listed_values(convert, *before):
        yield "enum-mismatch", "the source may hold any value, and only listed ones can be carried"


def _types_hold(convert: Conversion, before: tuple[Field, Field], now: tuple[Field, Field]) -> bool:
    reads_one_type = bool(convert.lookup or convert.date or convert.scale or convert.split)
    for key in "types", "item_types":
        was_given, was_taken, given, taken = (getattr(field, key) for field in (*before, *now))
        if key == "item_types" and not all("array" in field.types for field in now):
            continue
        for kind in given or _ANY:
            if kind == "null" and convert.omit_null:
                continue
            is_new = not admits(was_given, kind)
            if is_new and (not admits(taken, kind) or (reads_one_type and kind != "null")):
                return False
            copied = kind == "null" or not (reads_one_type or convert.cast or convert.join)
            if copied and admits(taken, kind):
                continue
            results = [kind] if copied and admits(was_taken, kind) else [*{*(was_taken or _ANY)} - {"null"}]
            if not is_new and not all(admits(taken, result) for result in results):
                return False
    formats = [field.format for field in now]
    if formats == [field.format for field in before]:
        return True
    return convert.date is None and (formats[1] is None or formats[0] == formats[1])


def _stranded(convert: Conversion, source: Field, target: Field) -> list[str]:
    """The source's listed values that would not arrive as one of the target's."""
    if not source.enum or convert.split or convert.join:
        return []
    if convert.lookup is None:
        found = (
            code_table(Meaning(source), Meaning(target), {}, guess=False, similarity=None)
            if target.enum
            else None
        )
        return list(found.open) if found else []
    allowed = {None, *map(to_text, target.enum)}
    texts = (text for value in source.enum if value is not None and (text := to_text(value)) is not None)
    return [
        text
        for text in texts
        if text not in convert.lookup or (target.enum and to_text(convert.lookup[text]) not in allowed)
    ]


def _needs_listed_values(convert: Conversion, source: Field, target: Field) -> bool:
    return not source.enum and "boolean" not in source.types and bool(target.enum or convert.lookup)
