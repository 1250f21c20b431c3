"""Reading a date by a `strftime` pattern: stricter than `strptime` where that guesses, and much faster."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache

import msgspec

DEFAULT_CENTURY = 1969  # POSIX reads a two-digit year as one of 1969 to 2068
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
OFFSET = r"Z|[-+]\d\d(?::?[0-5]\d(?::?[0-5]\d)?)?"
_MONTH_NUMBERS = {name[:3].lower(): f"{number:02}" for number, name in enumerate(MONTHS, 1)}
_EXPRESSIONS = {
    "Y": r"\d{4}",
    "y": r"\d\d",
    "b": "|".join(_MONTH_NUMBERS),
    "B": "|".join(MONTHS),
    "f": r"\d+",
    "z": OFFSET,
    "p": "[ap]m",
}
_FRACTION = r"(?:\.(?P<f>\d+))?"


class Moment(msgspec.Struct, frozen=True, gc=False):  # several times quicker to make than a named tuple
    """A `datetime`, and the two things that RFC 3339 can say and a `datetime` cannot."""

    clock: datetime
    finer_digits: str = ""  # of the fraction, after the sixth, with no zero at the end
    is_leap_second: bool = False  # the clock then shows second 59


@lru_cache(maxsize=256)
def pattern_reader(pattern: str, century: int | None) -> Callable[[str], Moment | None]:
    """The reader raises ValueError for a day or a time that does not exist."""
    expression = re.compile(_expression(pattern), re.ASCII | re.IGNORECASE)
    matched = expression.fullmatch

    def read(text: str) -> Moment | None:
        found = matched(text)
        return found and moment_of(found.groupdict(), century)

    return read


def _expression(pattern: str) -> str:
    pieces = re.findall(r"[.,]%f|%.|\s+|.", pattern, re.DOTALL)
    # With parts of one digit, 2024111 would be a guess.
    digits = r"\d\d" if re.search("%[YymdHIMS]%[YymdHIMS]", pattern) else r"\d\d?"
    expression = ""
    for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
        if piece[1:] == "%f":
            expression += rf"(?:[{piece[0]}](?P<f>\d+))?"
        elif piece.startswith("%") and piece != "%%":
            expression += f"(?P<{piece[1]}>{_EXPRESSIONS.get(piece[1], digits)})"
        else:
            expression += r"\s+" if piece.isspace() else re.escape(piece[-1])
        ends_seconds = piece == "%S" and (following in ("", "%z") or following[0] not in ".,%")
        if ends_seconds and "%f" not in pattern:  # many programs write a fraction only where there is one
            expression += _FRACTION
    return expression


def moment_of(parts: dict[str, str | None], century: int | None = None) -> Moment:
    """From the texts of its parts, by their letters in a pattern."""
    if (year := parts.get("Y")) is None:
        first = century or DEFAULT_CENTURY
        year = f"{first + (int(parts['y'] or 0) - first) % 100:04}"
    month = parts.get("m") or _MONTH_NUMBERS[(parts.get("b") or parts.get("B") or "")[:3].lower()]
    hour = int(parts.get("H") or 0)
    if twelve := parts.get("I"):
        if not 1 <= int(twelve) <= 12:
            raise ValueError("no such hour")
        hour = int(twelve) % 12 + (12 if (parts.get("p") or "").lower() == "pm" else 0)
    second, fraction, offset = int(parts.get("S") or 0), parts.get("f") or "", parts.get("z")
    clock = datetime(
        int(year),
        int(month),
        int(parts["d"] or 0),
        hour,
        int(parts.get("M") or 0),
        59 if second == 60 else second,
        int(fraction[:6].ljust(6, "0")) if fraction else 0,
        fixed_zone(offset) if offset else None,
    )
    return Moment(clock, fraction[6:].rstrip("0"), second == 60)


@lru_cache(maxsize=256)
def fixed_zone(offset: str) -> tzinfo:
    """From Z, +01, +0100 or +01:00."""
    digits = offset[1:].replace(":", "").ljust(6, "0")
    span = timedelta(hours=int(digits[:2]), minutes=int(digits[2:4]), seconds=int(digits[4:]))
    if not span:
        return UTC
    return timezone(-span if offset.startswith("-") else span)
