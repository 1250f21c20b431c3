"""The number that turns one unit into another."""

from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from ari_cli.meaning.units import Unit
from ari_cli.meaning.vocabulary import vocabulary

# Pint has no money, and no names for these.
_PLAIN_SIZES = {
    "fraction": Fraction(1),
    "percent": Fraction(1, 100),
    "permille": Fraction(1, 1000),
    "basis_point": Fraction(1, 10_000),
    "thousand": Fraction(10**3),
    "million": Fraction(10**6),
    "billion": Fraction(10**9),
}
_DECIMAL_BYTES = frozenset({"kilobyte", "megabyte", "gigabyte", "terabyte"})
_CALENDAR = frozenset({"month", "year"})
_REGIONAL = frozenset({"short_ton", "gallon", "fluid_ounce"})


class Factor(NamedTuple):
    value: Fraction | None  # None: the values differ, and no one number converts them
    caveat: str | None = None  # why there is none, or why it may be wrong


def are_comparable(source: Unit, target: Unit) -> bool:
    pers = [unit.per and unit.per.dimension for unit in (source, target)]
    return source.dimension == target.dimension and pers[0] == pers[1]


def factor_between(source: Unit, target: Unit) -> Factor:
    """For two comparable units."""
    amount = _amount_factor(source, target)
    if source.per is None or target.per is None or amount.value is None:
        return amount
    per = _amount_factor(source.per, target.per)
    if per.value is None:
        return per
    return Factor(amount.value / per.value, amount.caveat or per.caveat)


def _amount_factor(source: Unit, target: Unit) -> Factor:
    names = {source.name, target.name}
    if source.dimension == "money":
        return _money_factor(source, target)
    if len(names) == 1:
        return Factor(Fraction(1))
    if source.dimension == "temperature":
        return Factor(None, "their zeros differ")
    if names & _CALENDAR and names != _CALENDAR:
        return Factor(None, "months and years vary in length")
    if source.name in _PLAIN_SIZES:
        return Factor(_PLAIN_SIZES[source.name] / _PLAIN_SIZES[target.name])
    value = Fraction(_registry().Quantity(Fraction(1), source.name).to(target.name).magnitude)
    if names & _DECIMAL_BYTES:
        return Factor(value, "a kilobyte is taken as 1000 bytes, and may be 1024")
    if names & _REGIONAL:
        return Factor(value, "the US measure is a guess")
    return Factor(value)


def _money_factor(source: Unit, target: Unit) -> Factor:
    if source.currency and target.currency and source.currency != target.currency:
        return Factor(None, "that takes an exchange rate")
    currency, names = source.currency or target.currency, {source.name, target.name}
    digits = 2 if currency is None else vocabulary()["currencies"][currency]["digits"]
    if len(names) == 1 or (names == {"cent", "minor_unit"} and digits == 2):
        return Factor(Fraction(1))
    if currency is None and "minor_unit" in names:
        return Factor(None, "the factor depends on the currency (100 for USD, 1 for JPY)")
    sizes = {
        "major_unit": Fraction(1),
        "minor_unit": Fraction(1, 10**digits),
        "cent": Fraction(1, 100),
        "micro": Fraction(1, 10**6),
    }
    value = sizes[source.name] / sizes[target.name]
    if "cent" in names and (currency is None or digits != 2):
        return Factor(value, "the factor depends on the currency, and 100 cents to the unit is a guess")
    return Factor(value)


@cache
def _registry() -> Any:
    import pint  # a third of a second, so only for two units that differ

    return pint.UnitRegistry(non_int_type=Fraction)
