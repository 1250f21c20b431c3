"""Changes of type, format and enum."""

from collections.abc import Callable, Iterator

from ari_cli.artifacts.conversions import Conversion
from ari_cli.artifacts.mapping_rows import Change
from ari_cli.meaning.reading import meaning_of
from ari_cli.migration.suggest.code_tables import code_table
from ari_cli.schema.fields import SIDES, Field, Side, type_in_words
from ari_cli.support.wording import some
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import JsonType, admits, to_text

FieldPair = tuple[Field, Field]  # a source and a target
Locate = Callable[[Side, str | None], Field | None]  # the field that a row's path stands for today
_Types = tuple[JsonType, ...]
_WIDER_FORMATS = frozenset({("int32", "int64"), ("float", "double")})
_ANY: _Types = ("array", "boolean", "null", "number", "object", "string")


def type_changes(convert: Conversion, before: FieldPair, now: FieldPair) -> Iterator[Change]:
    if _types_hold(convert, before, now) and _formats_hold(convert, before, now):
        return
    changes = (
        f"the {side} was {type_in_words(old)} and is now {type_in_words(new)}"
        for side, old, new in zip(SIDES, before, now, strict=True)
        if type_in_words(old) != type_in_words(new)
    )
    yield Change(id="type-mismatch", message=", and ".join(changes))


def enum_changes(
    convert: Conversion, before: FieldPair, now: FieldPair, *, is_recorded: bool
) -> Iterator[Change]:
    """Values that were stranded before were there for the reviewer to see, if the row recorded them."""
    known = set(_stranded(convert, *before)) if is_recorded else set()
    if stranded := [value for value in _stranded(convert, *now) if value not in known]:
        yield Change(id="enum-mismatch", message=f"no target value for {some(stranded)}")
    elif _needs_listed_values(convert, *now) and not _needs_listed_values(convert, *before):
        message = "the source may hold any value, and only listed ones can be carried"
        yield Change(id="enum-mismatch", message=message)


def _types_hold(convert: Conversion, before: FieldPair, now: FieldPair) -> bool:
    if not _kinds_hold(convert, *(field.types for field in (*before, *now))):
        return False
    are_lists = all("array" in field.types for field in now)
    return not are_lists or _kinds_hold(convert, *(field.item_types for field in (*before, *now)))


def _kinds_hold(
    convert: Conversion, was_given: _Types, was_taken: _Types, given: _Types, taken: _Types
) -> bool:
    """Whether each type that the source gives still arrives as one that the target takes."""
    reads_one_type = convert.says_what_values_mean or convert.split is not None
    for kind in given or _ANY:
        if kind == "null" and convert.omit_null:
            continue
        is_copied = kind == "null" or not (reads_one_type or convert.cast or convert.join)
        if not admits(was_given, kind):  # new, so no conversion was written for it
            if not admits(taken, kind) or (reads_one_type and kind != "null"):
                return False
        elif not (is_copied and admits(taken, kind)):
            # It arrived as it was, or else converted to any type that the target took.
            converted = [result for result in was_taken or _ANY if result != "null"]
            results = [kind] if is_copied and admits(was_taken, kind) else converted
            if not all(admits(taken, result) for result in results):
                return False
    return True


def _formats_hold(convert: Conversion, before: FieldPair, now: FieldPair) -> bool:
    source, target = now
    if (source.format, target.format) == (before[0].format, before[1].format):
        return True
    if convert.date is not None:
        return False
    if target.format in (None, source.format):
        return True
    return _is_within(source.format, before[0].format) and _is_within(before[1].format, target.format)


def _is_within(narrow: str | None, wide: str | None) -> bool:
    return wide in (None, narrow) or (narrow, wide) in _WIDER_FORMATS


def _stranded(convert: Conversion, source: Field, target: Field) -> list[str]:
    """The source's listed values that would not arrive as one of the target's."""
    if not source.enum or convert.split or convert.join or convert.invert or convert.scale:
        return []
    if convert.lookup is None:
        found = (
            code_table(meaning_of(source), meaning_of(target), {}, guess=False, similarity=None)
            if target.enum
            else None
        )
        return list(found.open) if found else []
    allowed = {None, *map(to_text, target.enum)}
    texts = (text for value in source.enum if value is not None and (text := to_text(value)) is not None)
    results = {text: convert.lookup.get(text, convert.otherwise) for text in texts}
    return [
        text
        for text, result in results.items()
        if result is ABSENT or (target.enum and to_text(result) not in allowed)
    ]


def _needs_listed_values(convert: Conversion, source: Field, target: Field) -> bool:
    is_closed = bool(source.enum) or "boolean" in source.types or bool(convert.invert)
    return not is_closed and convert.otherwise is ABSENT and bool(target.enum or convert.lookup)
