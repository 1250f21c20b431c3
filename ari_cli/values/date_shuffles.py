"""Many dates at once, where converting them only moves their digits: 31/01/2024 to 2024-01-31."""

import re
from collections.abc import Callable, Sequence
from datetime import datetime

from ari_cli.values.date_rules import Dates

_NAMED = {"date": "%Y-%m-%d"}
_ISO, _INSTANT = "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M:%SZ"
_NUMERIC = re.compile(r"(?:%[YmdHMS]|[-/.:,_ TZ])+")
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")

Shuffle = Callable[[Sequence[str]], list[str] | None]


class _Layout:
    """Where the digits of each part stand, in a line of a pattern."""

    def __init__(self, pattern: str) -> None:
        self.places: dict[tuple[str, int], int] = {}
        line = ""
        for piece in re.findall("%?.", pattern):
            if not piece.startswith("%"):
                line += piece
                continue
            for digit in range(4 if piece == "%Y" else 2):
                self.places[piece, digit] = len(line)
                line += "0"
        self.line = f"{line}\n".encode()

    def filled_from(self, other: "_Layout", lines: bytes) -> list[str]:
        filled = bytearray(self.line * (len(lines) // len(other.line)))
        for digit, place in other.places.items():
            filled[self.places[digit] :: len(self.line)] = lines[place :: len(other.line)]
        return filled.decode().splitlines()


def date_shuffle(dates: Dates) -> Shuffle | None:
    """None if the conversion does more. A shuffle gives None unless each text is a date in full width."""
    read = _NAMED.get(dates.read, dates.read)
    written = _INSTANT if dates.write == "date-time" else _NAMED.get(dates.write, dates.write)
    if not (_NUMERIC.fullmatch(read) and _NUMERIC.fullmatch(written)) or set(dates.zones()) - {None, "UTC"}:
        return None
    given, wanted, iso = _Layout(read), _Layout(written), _Layout(_ISO)
    if not given.places.keys() <= wanted.places.keys():
        return None

    def shuffle(texts: Sequence[str]) -> list[str] | None:
        lines = "\n".join([*texts, ""]).encode()
        if lines.translate(_DIGITS_TO_ZEROS) != given.line * len(texts):
            return None
        stamps = iso.filled_from(given, lines)
        try:
            list(map(datetime.fromisoformat, stamps))
        except ValueError:
            return None
        if "T24" in "".join(stamps):  # which Python takes from 3.14 on
            return None
        return wanted.filled_from(given, lines)

    return shuffle
