"""What a piece of text spells: a number, a truth value, or one of the JSON Schema formats."""

import re
from datetime import date

from ari_cli.support.patterns import lazy_pattern

_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:[Zz]|[+-](?:[01]\d|2[0-3]):[0-5]\d)"
_WHOLE = r"-?(?:0|[1-9]\d*)"  # 01234 and +4930123 are text
_BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_TYPES = {
    "integer": _WHOLE,
    "number": _WHOLE + r"(?:\.\d+(?:[eE][+-]?\d{1,3})?|[eE][+-]\d{1,3})",  # 12E4 is a code
    "boolean": r"(?i:true|false)",
}
_FORMATS = {
    "date": _DATE,
    "date-time": f"{_DATE}[Tt]{_TIME}",
    "time": _TIME,
    "email": r"[\w+-]+(?:\.[\w+-]+)*@(?:[A-Za-z\d]+(?:-+[A-Za-z\d]+)*\.)+[A-Za-z]{2,}",
    "uuid": r"[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}",
    "uri": r"[a-z][a-z\d+.-]*://[\w.-]+(?::\d+)?(?:[/?](?:[\w.~:/?@!$&'()*+,;=-]|%[\da-fA-F]{2})*)?(?:#[\w/-]*)?",
    "ipv4": rf"{_BYTE}(?:\.{_BYTE}){{3}}",
}
_KINDS = _TYPES | _FORMATS
_ANY_KIND = lazy_pattern("|".join(f"({pattern})" for pattern in _KINDS.values()), re.ASCII)
_KIND_OF_GROUP = dict(enumerate(_KINDS, start=1))
FORMATS = frozenset(_FORMATS)


def kind_of(text: str) -> str:
    """A JSON type other than string, a format, or "text"."""
    found = _ANY_KIND.fullmatch(text) if len(text) <= 2000 else None
    if found is None or found.lastindex is None:
        return "text"
    kind = _KIND_OF_GROUP[found.lastindex]
    if kind.startswith("date"):
        try:
            date.fromisoformat(text[:10])
        except ValueError:
            return "text"
    return kind
