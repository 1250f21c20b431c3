"""The scale between two units."""

from decimal import Context, Decimal
from fractions import Fraction

from ari_cli.artifacts.conversions import Conversion
from ari_cli.language.words import split_words
from ari_cli.meaning.reading import Meaning
from ari_cli.meaning.unit_factors import are_comparable, factor_between
from ari_cli.meaning.units import Unit
from ari_cli.migration.suggest.suggestion import Suggestion
from ari_cli.schema.fields import value_types

_ADD_SCALE = 'if the units differ, give the row a "scale"'


def suggest_scale(source: Meaning, target: Meaning) -> Suggestion | None:
    """None if the two agree, or say nothing."""
    if source.units and source.units == target.units:
        return None
    given, wanted = _units(source, target), _units(target, source)
    if source.is_container or target.is_container:
        return _between_containers(given, wanted)
    if given == wanted:
        return None
    if not given or not wanted:
        if not (source.units or target.units):
            return None
        side, units = ("source", given) if given else ("target", wanted)
        return Suggestion(doubt=f"only the {side} states its unit ({_either(units)}); {_ADD_SCALE}")
    stated = _stated(given, wanted)
    if _means_minimum(source, target) or _means_minimum(target, source):
        return Suggestion(doubt=f'{stated}, unless "min" is a minimum; {_ADD_SCALE}')
    if len(given) > 1 or len(wanted) > 1 or not are_comparable(given[0], wanted[0]):
        return Suggestion(doubt=f"{stated}; {_ADD_SCALE}")

    factor, caveat = factor_between(given[0], wanted[0])
    if factor == 1:
        return None
    if factor is None:
        return Suggestion(doubt=f"{stated}, and no fixed scale converts them: {caveat}", forbids_copy=True)
    scale = _as_decimal(factor)
    if Fraction(scale) != factor:
        rounded = Context(prec=10).plus(scale)
        doubt = f'{stated}, and no scale is exact; if rounding will do, add "scale":"{rounded:f}"'
        return Suggestion(doubt=doubt, forbids_copy=True)
    conversion = Conversion(scale=scale)
    if not (source.units and target.units):
        return Suggestion(conversion, f"going by the bounds, {stated}", is_guess=True)
    caveat = caveat or _unsure_of(source, given[0], wanted[0]) or _unsure_of(target, wanted[0], given[0])
    if caveat:
        return Suggestion(conversion, f"{stated}; {caveat}", is_guess=True, forbids_copy=True)
    if not (source.own_units and target.own_units):  # which need not hold for `latency_ms.count`
        return Suggestion(conversion, f"going by the container, {stated}", is_guess=True)
    if source.codes or target.codes:
        return Suggestion(
            conversion, f"{stated}, but some values are codes, which no scale fits", is_guess=True
        )
    if factor.denominator > 1 and value_types(target.field) == {"integer"}:
        return Suggestion(
            conversion,
            f"{stated}, so a value that does not come out whole rejects its record",
            rejects_values=True,
        )
    return Suggestion(conversion)


def _between_containers(given: tuple[Unit, ...], wanted: tuple[Unit, ...]) -> Suggestion | None:
    if not given or not wanted or given == wanted:
        return None
    return Suggestion(doubt=f"{_stated(given, wanted)}, and no scale reaches the values inside")


def _means_minimum(own: Meaning, other: Meaning) -> bool:
    """`delay_min` is not in minutes where it faces `min_delay_ms`."""
    ends_in_min = split_words(own.field.name)[-1:] == ("min",)
    return ends_in_min and not {"min", "minimum"}.isdisjoint(split_words(other.field.name)[:-1])


def _unsure_of(meaning: Meaning, unit: Unit, other: Unit) -> str | None:
    """Why a field's unit may not be what it seems."""
    is_wage = unit.dimension in ("money", "time") and unit.per != other.per
    periods = {each.name for each in (unit, other, unit.per, other.per) if each is not None}
    if not periods.isdisjoint({"day", "week"}) and (is_wage or meaning.is_about_work):
        return "a day is taken as 24 hours and a week as 7 days, though at work they are shorter"
    doubt = meaning.doubt_from(meaning.field.examples)
    return doubt and f"its examples {doubt}"


def _stated(given: tuple[Unit, ...], wanted: tuple[Unit, ...]) -> str:
    return f"the source's unit is {_either(given)} and the target's is {_either(wanted)}"


def _units(own: Meaning, other: Meaning) -> tuple[Unit, ...]:
    """Bounds of 0 and 100 mean a percentage only when they face a proportion."""
    faces_proportion = all(unit.dimension == "proportion" for unit in other.units)
    if not own.units and own.implied_unit and faces_proportion:
        return (own.implied_unit,)
    return own.units


def _either(units: tuple[Unit, ...]) -> str:
    return " or ".join(map(str, units))


def _as_decimal(factor: Fraction) -> Decimal:
    return Context(prec=60).divide(factor.numerator, factor.denominator)
