"""Changes of unit, date format, time zone, the meaning of a code, or the sense of a flag."""

from collections.abc import Iterator
from typing import Any

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion
from ari_cli.artifacts.mapping_rows import Change, Shape
from ari_cli.mapping.drift.types import FieldPair
from ari_cli.mapping.shapes import as_it_was, full_shape
from ari_cli.meaning.reading import Meaning, meaning_of
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import SIDES, Field, Side
from ari_cli.support.wording import some
from ari_cli.values.folding import folded
from ari_cli.values.scalars import to_text


def meaning_changes(
    convert: Conversion, shapes: tuple[Shape | None, Shape | None], now: FieldPair
) -> Iterator[Change]:
    """A statement that is only gone changes nothing, and nor does one by which the row is still right."""
    altered: list[str] = []
    added: list[str] = []
    for side, before, field in zip(SIDES, shapes, now, strict=True):
        if before is None or before.partial or before == (after := full_shape(field)):
            continue
        for what, was, is_now in _differences(side, before, after):
            if was:
                altered.append(_altered(side, what, was, is_now))
            else:
                added.append(f"the {side} now states its {what}, {is_now}")
        was_implied, is_implied = (
            Meaning(as_it_was(field, before)).implied_unit,
            meaning_of(field).implied_unit,
        )
        if was_implied and is_implied and was_implied != is_implied:
            altered.append(
                f"going by its bounds, the {side}'s unit was {was_implied} and is now {is_implied}"
            )
        if before.denies != after.denies and meaning_of(field).sense.said.stems:
            found = suggest(*now, guess=False).conversion or NO_CONVERSION
            if bool(found.invert) != bool(convert.invert):
                altered.append(f"the {side}'s description now gives the flag another sense")
    if not (altered or added):
        return
    suggestion = suggest(*now, guess=False)
    if suggestion.doubt is None or (suggestion.rejects_values and not _has_codes(now)):
        is_harmless = _agrees(convert, suggestion)
    else:  # ari cannot tell. Who wrote a conversion presumably knew what is now stated.
        is_harmless = not altered and convert.says_what_values_mean
    if not is_harmless:
        found = suggestion.conversion or NO_CONVERSION
        advice = f" (ari would convert by {found.as_written()})" if found.says_what_values_mean else ""
        yield Change(id="meaning-mismatch", message=", and ".join(altered + added) + advice)


def altered_meanings(side: Side, before: Shape, field: Field) -> Iterator[Change]:
    """For a computed row. ari cannot tell what its expression assumes, so any altered statement counts."""
    after = full_shape(field)
    altered = [
        _altered(side, *difference) for difference in _differences(side, before, after) if difference[1]
    ]
    if before.denies != after.denies:
        altered.append(f"the {side}'s description now gives the flag another sense")
    if altered:
        yield Change(id="meaning-mismatch", message=", and ".join(altered))


def _altered(side: Side, what: str, was: str | None, is_now: str) -> str:
    return f"the {side}'s {what} was {was} and is now {is_now}"


def _differences(side: Side, before: Shape, after: Shape) -> Iterator[tuple[str, str | None, str]]:
    if after.unit and after.unit != before.unit:
        yield "unit", before.unit, after.unit
    if after.zone and after.zone != before.zone:
        yield "time zone", before.zone, after.zone
    # An example that fits more formats than the last one did is no change.
    if after.dates and set(after.dates).isdisjoint(before.dates):
        yield "date format", " or ".join(before.dates[:3]), " or ".join(after.dates[:3])
    if after.codes and not before.codes:
        yield "codes", None, some([f"{code} = {meaning}" for code, meaning in after.codes.items()])
    elif after.codes:
        # What matters is each code that the source gives, and each that the target took.
        # A value that enters or leaves an enum is reported as that.
        for code in after.codes if side == "source" else before.codes:
            was, is_now = before.codes.get(code, ""), after.codes.get(code, "")
            if folded(was) != folded(is_now) and ((was and is_now) or not after.enum):
                yield f"code {code}", repr(was) if was else "unknown", repr(is_now) if is_now else "gone"


def _has_codes(fields: FieldPair) -> bool:
    return any(meaning_of(field).codes for field in fields)


def _agrees(convert: Conversion, suggestion: Suggestion) -> bool:
    found = suggestion.conversion or NO_CONVERSION
    return _effect(convert, found) == _effect(found, found)


def _effect(convert: Conversion, suggested: Conversion) -> tuple[Any, ...]:
    """What a conversion does to the meaning of a value, however it is written."""
    date = convert.date and (convert.date.read, convert.date.write, convert.date.zones())
    lookup = convert.lookup or {}
    codes = {code: to_text(lookup.get(code, code)) for code in suggested.lookup or lookup}
    changed_codes = {code: written for code, written in codes.items() if written != code}
    return convert.scale or 1, bool(convert.invert), date, changed_codes
