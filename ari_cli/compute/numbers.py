"""Exact decimal arithmetic. Only a quotient or a power that has no end is rounded."""

import operator
from collections.abc import Callable
from decimal import (
    ROUND_HALF_UP,
    Context,
    Decimal,
    DecimalException,
    DivisionByZero,
    InvalidOperation,
    Overflow,
    Rounded,
    Underflow,
)
from typing import Any

from ari_cli.compute.arguments import Number, as_integer, as_number, not_a
from ari_cli.compute.limits import MOST_DIGITS
from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.scalars import Rejection, shown

_ROUNDED_DIGITS = 28
_ALWAYS_TRAPPED: list[Any] = [DivisionByZero, InvalidOperation, Overflow, Underflow]


def _context(digits: int, traps: list[Any]) -> Context:
    return Context(digits, ROUND_HALF_UP, Emin=-MOST_DIGITS, Emax=MOST_DIGITS - 1, traps=traps)


_EXACT = _context(MOST_DIGITS, [*_ALWAYS_TRAPPED, Rounded])
_WIDE = _context(MOST_DIGITS, _ALWAYS_TRAPPED)
_NEAREST = _context(_ROUNDED_DIGITS, _ALWAYS_TRAPPED)
_SHORT = _context(_ROUNDED_DIGITS, [*_ALWAYS_TRAPPED, Rounded])
_UNITS = {places: Decimal(f"1e{-places}") for places in range(-100, 101)}  # to round to
_TOO_LARGE = 10**MOST_DIGITS
_NUMBERS = frozenset({int, Decimal})
# More than a cast takes: whoever calls `number` means to lose a leading zero or a plus sign.
_NUMBER_TEXT = lazy_pattern(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")


def _too_long() -> Rejection:
    return Rejection(f"the number would have more than {MOST_DIGITS} digits")


def _exactly(
    of_integers: Callable[[int, int], int], of_decimals: Callable[[Number, Number], Decimal]
) -> Callable[[Any, Any], Number]:
    def apply(left: Any, right: Any) -> Number:
        if type(left) is int and type(right) is int and abs(whole := of_integers(left, right)) < _TOO_LARGE:
            return whole
        if type(left) not in _NUMBERS or type(right) not in _NUMBERS:
            left, right = as_number(left), as_number(right)
        try:
            result = of_decimals(left, right)
        except DecimalException:
            raise _too_long() from None
        return result or result.copy_abs()  # never -0

    return apply


add = _exactly(operator.add, _EXACT.add)
subtract = _exactly(operator.sub, _EXACT.subtract)
multiply = _exactly(operator.mul, _EXACT.multiply)


def as_decimal(value: Any) -> Decimal:
    """Also refuses a number beyond the limits, such as 1E+999999999, before anything spells it out."""
    try:
        return _EXACT.plus(as_number(value))
    except DecimalException:
        raise _too_long() from None


def divide(left: Any, right: Any) -> Number:
    if type(left) not in _NUMBERS or type(right) not in _NUMBERS:
        left, right = as_number(left), as_number(right)
    if not right:
        raise Rejection("division by zero")
    try:
        return _plainly(_SHORT.divide(left, right))  # several times quicker, and nearly always enough
    except DecimalException:
        return _exact_or_nearest(Context.divide, left, right)


def power(base: Any, exponent: Any) -> Number:
    base, exponent = as_decimal(base), as_decimal(exponent)
    is_whole = exponent == exponent.to_integral_value()
    if (base == 0 and exponent <= 0) or (base < 0 and not is_whole):
        raise Rejection(f"{shown(base)} has no power of {shown(exponent)}")
    return _exact_or_nearest(Context.power, base, exponent)


def _exact_or_nearest(
    operation: Callable[[Context, Number, Number], Decimal], left: Number, right: Number
) -> Number:
    try:
        result = operation(_EXACT, left, right)
    except DecimalException:
        try:
            result = operation(_NEAREST, left, right)
        except DecimalException:
            raise _too_long() from None
    return _plainly(result)


def _plainly(number: Decimal) -> Number:
    """1000 / 0.1 would be spelled 1.000E+4."""
    return int(number) if number == number.to_integral_value() else number


def floor_divide(left: Any, right: Any) -> int:
    left, right = as_decimal(left), as_decimal(right)
    if not right:
        raise Rejection("division by zero")
    try:
        quotient, rest = _EXACT.divmod(left, right)
    except DecimalException:
        raise _too_long() from None
    # Decimals divide towards zero, and Python's `//` downwards.
    return int(quotient) - 1 if rest and (rest < 0) != (right < 0) else int(quotient)


def remainder(left: Any, right: Any) -> Number:
    return subtract(left, multiply(floor_divide(left, right), right))


def negative(value: Any) -> Number:
    return subtract(0, value)


def absolute(value: Any) -> Number | None:
    if value is None:
        return None
    return negative(value) if as_number(value) < 0 else as_number(value)


def rounded(value: Any, digits: Any = 0) -> Number | None:
    """Half goes away from zero, as on an invoice."""
    places = digits if type(digits) is int else as_integer(digits)
    unit = _UNITS.get(places)
    if unit is None:
        raise not_a("a count of digits from -100 to 100", digits)
    if value is None:
        return None
    try:
        result = _WIDE.quantize(value if type(value) is Decimal else as_number(value), unit)
    except DecimalException:
        raise _too_long() from None
    if places <= 0:
        return int(result)
    return result or result.copy_abs()  # never -0


def floor(value: Any) -> int | None:
    return None if value is None else floor_divide(value, 1)


def ceiling(value: Any) -> int | None:
    return None if value is None else -floor_divide(negative(value), 1)


def number(value: Any) -> Number | None:
    if type(value) is bool:
        return int(value)
    if type(value) is not str:
        return None if value is None else as_number(value)
    if not _NUMBER_TEXT.fullmatch(text := value.strip()):
        raise not_a("a number", value)
    result = as_decimal(Decimal(text))
    return result if "." in text or result != int(result) else int(result)


def integer(value: Any) -> int | None:
    """Cuts off the fraction."""
    return None if value is None else int(as_decimal(number(value)))
