"""The value that a text stands for, by the type that the schema gives it."""

import re
from decimal import Decimal
from typing import Any

from ari_cli.records.formats.xml.names import SPACE
from ari_cli.records.formats.xml.shapes import Shape
from ari_cli.values.scalars import MAX_DIGITS

_SPACES = re.compile(f"[{SPACE}]+")
_ONE_SPACE = re.compile("[\t\r\n]")
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_EXPONENT = "(?:[eE][-+]?[0-9]{1,9})?"
# XSD says that 007 and +7 are 7. Under any other schema they may be codes, so they stay text.
_is_xsd_number = re.compile(rf"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+){_EXPONENT}").fullmatch
_is_json_number = re.compile(rf"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?{_EXPONENT}").fullmatch


def value_of(text: str, shape: Shape, *, is_xsd: bool) -> Any:
    """A text that is not of its type stays text, so that only a row which needs it rejects the record."""
    if shape.is_words:
        words = _SPACES.split(text.strip(SPACE))
        return [value_of(word, shape.items, is_xsd=is_xsd) for word in words if word]
    if shape.admits_text:
        return _with_spaces(text, shape.whitespace) if shape.whitespace else text
    word = text.strip(SPACE)
    is_numeric = "number" in shape.types or "integer" in shape.types
    if is_numeric and (number := number_of(word, is_xsd=is_xsd)) is not None:
        return number
    return _TRUTHS.get(word, word) if "boolean" in shape.types else word


def number_of(word: str, *, is_xsd: bool = False) -> int | Decimal | None:
    if len(word) > MAX_DIGITS or not (_is_xsd_number if is_xsd else _is_json_number)(word):
        return None
    return int(word) if word.lstrip("+-").isdigit() else Decimal(word)


def marked_value(text: str, json_type: str) -> Any:
    """Of an element that names its own JSON type."""
    if json_type == "number" and (number := number_of(text.strip(SPACE))) is not None:
        return number
    if json_type == "boolean":
        return _TRUTHS.get(text.strip(SPACE), text)
    return None if json_type == "null" and not text else text


def _with_spaces(text: str, rule: str) -> str:
    if rule == "replace":
        return _ONE_SPACE.sub(" ", text)
    if rule == "trim":
        return text.strip(SPACE)
    return _SPACES.sub("" if rule == "remove" else " ", text).strip(" ")
