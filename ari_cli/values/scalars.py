"""JSON values as records hold them, and the casts that lose nothing."""

import re
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, DecimalException, Inexact, localcontext
from typing import Any, Literal

import msgspec

JsonType = Literal["array", "boolean", "integer", "null", "number", "object", "string"]
TYPES_OF_VALUES: dict[type, JsonType] = {
    list: "array",
    bool: "boolean",
    int: "integer",
    type(None): "null",
    float: "number",
    Decimal: "number",
    dict: "object",
    str: "string",
}
# No leading zeros or plus signs: 01234 is a code, and as a number it would lose a digit.
_is_number = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?").fullmatch
TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0"), False),
}
# As people and spreadsheets write them in German, French, Spanish, Portuguese, Italian and Dutch.
_TRUTHS_IN_ANY_LANGUAGE = TRUTHS | {
    **dict.fromkeys(
        ["ja", "oui", "si", "sí", "sì", "sim", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar"],
        True,
    ),
    **dict.fromkeys(["nein", "non", "não", "nao", "nee", "falsch", "faux", "falso", "onwaar"], False),
}
SCALAR_TYPES: tuple[JsonType, ...] = ("integer", "number", "boolean", "string")  # in the order of casting
MAX_DIGITS = 4000  # Python refuses to print integers much longer than this
EXACT = Context(prec=MAX_DIGITS, traps=[Inexact])
_is_short_integer = re.compile("-?[1-9][0-9]{0,99}").fullmatch

decode_exactly = msgspec.json.Decoder(float_hook=Decimal).decode
encoder = msgspec.json.Encoder(decimal_format="number")


class Rejection(Exception):
    """Why one record cannot be migrated."""

    def __init__(self, reason: str, path: str = "") -> None:
        self.reason = reason
        self.path = path


def json_type(value: Any) -> JsonType:
    return TYPES_OF_VALUES.get(type(value), "number")


def differ(one: Any, other: Any) -> bool:
    """To Python, though not to JSON, true is 1."""
    return one != other or (type(one) is bool) != (type(other) is bool)


def json_text(value: Any) -> str:
    return encoder.encode(value).decode()


def shown(value: Any) -> str:
    text = json_text(value)
    return text if len(text) <= 60 else text[:57] + "..."


def exact(value: Any) -> Any:
    """A value from a mapping or a schema, with decimals for its floats."""
    return decode_exactly(encoder.encode(value))


def admits(types: Sequence[JsonType], wanted: JsonType) -> bool:
    return not types or wanted in types or (wanted == "integer" and "number" in types)


def all_admitted(given: set[JsonType], wanted: set[JsonType]) -> bool:
    return not wanted or (bool(given) and all(admits(list(wanted), kind) for kind in given))


def to_text(value: Any) -> str | None:
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    if type(value) is Decimal and abs(value.adjusted()) < 100:
        return format(value, "f")
    return None if value is None or type(value) in (list, dict) else json_text(value)


def to_number(value: Any) -> int | Decimal | None:
    if type(value) is str:
        try:
            return Decimal(value) if _is_number(value) else None
        except DecimalException:
            return None
    if type(value) is Decimal:
        return value
    return int(value) if isinstance(value, int) else None


def to_integer(value: Any) -> int | None:
    if type(value) is str and _is_short_integer(value):
        return int(value)
    number = to_number(value)
    if not isinstance(number, Decimal):
        return number
    if number.adjusted() >= MAX_DIGITS or number != number.to_integral_value():
        return None
    return int(number)


def to_boolean(value: Any) -> bool | None:
    if type(value) is str:
        return _TRUTHS_IN_ANY_LANGUAGE.get(value.lower())
    return bool(value) if value in (0, 1) else None


_CASTS: dict[JsonType, Callable[[Any], Any]] = {
    "integer": to_integer,
    "number": to_number,
    "boolean": to_boolean,
    "string": to_text,
}


def cast_order(types: Sequence[JsonType]) -> list[JsonType]:
    return [wanted for wanted in SCALAR_TYPES if wanted in types]


def caster(types: Sequence[JsonType]) -> Callable[[Any], Any]:
    kept = {kind for kind, name in TYPES_OF_VALUES.items() if name == "null" or admits(types, name)}
    casts = [_CASTS[wanted] for wanted in cast_order(types)]
    wanted = " or ".join(name for name in types if name != "null") or "null"

    def cast(value: Any) -> Any:
        if type(value) in kept:
            return value
        for attempt in casts:
            if (result := attempt(value)) is not None:
                return result
        raise Rejection(f"{shown(value)} cannot become {wanted} without loss")

    return cast


def scaled(value: Any, factor: Decimal) -> Decimal:
    number = None if type(value) is bool else to_number(value)
    if number is None:
        raise Rejection(f"{shown(value)} is not a number")
    try:
        return EXACT.multiply(number, factor)
    except DecimalException:
        raise Rejection(f"{shown(value)} has too many digits to scale exactly") from None


def all_scaled(numbers: Sequence[int | Decimal], factor: Decimal) -> list[Decimal] | None:
    """None if `scaled` would reject one."""
    try:
        with localcontext(EXACT):
            return [number * factor for number in numbers]
    except DecimalException:
        return None
