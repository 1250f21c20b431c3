"""Cells of a table that do not mean the text that they show."""

import re
from contextlib import suppress
from typing import Any

from ari_cli.support.patterns import lazy_pattern
from ari_cli.values.repeated_keys import decode_all
from ari_cli.values.scalars import decode_exactly, json_text

_ZERO_DATES = ("0000-00-00", "0000-00-00 00:00:00", "0000-00-00 00:00:00.000", "0000-00-00 00:00:00.000000")
NULL_MARKERS = frozenset({"NULL", "\\N", *_ZERO_DATES})
# How a spreadsheet shows a number of 12 digits or more. The other digits are gone.
# LibreOffice keeps 15, and pads the exponent.
ROUNDED = re.compile(r"\d(?:[.,]\d{1,14})?E\+0?(?:1[1-9]|[2-9]\d)")
# How pandas and others write a long id that has been through a double.
ROUNDED_BY_PROGRAM = lazy_pattern(r"\d\.\d{6,17}e\+(?:1[6-9]|[2-9]\d)")

_ITEM = r"""(?:"(?:[^"\\]|\\.)*"|[^\s",{}\\][^",{}\\]*)"""
_POSTGRES_TOKEN = lazy_pattern(rf"{_ITEM}|\S", re.DOTALL)
_POSTGRES_ITEM = lazy_pattern(_ITEM, re.DOTALL)
_POSTGRES_MARKS = {"{": "[", "}": "]", ",": ","}
_QUOTED = r"""(?:'[^'\\]*'|"[^"\\]*")"""
_PYTHON_LIST = lazy_pattern(rf"\[{_QUOTED}(?:, ?{_QUOTED})*\]")
_PYTHON_ITEM = lazy_pattern(_QUOTED)


class ExactCell(str):
    """The file says that it is just this: a workbook's number or date, or a quoted "NULL" that is text."""

    __slots__ = ()


def container_in(cell: str, *, prefers_list: bool) -> list[Any] | dict[str, Any] | None:
    """A list or an object as JSON, or a list as Postgres or pandas writes it. `{}` could be either."""
    if not cell.startswith(("[", "{")):
        return None
    if cell == "{}" and prefers_list:
        return []
    with suppress(ValueError, RecursionError, ArithmeticError):
        decoded: list[Any] | dict[str, Any] = decode_all([cell.encode()])[0]
        return decoded
    if cell.startswith("{"):
        return _postgres_array(cell)
    if _PYTHON_LIST.fullmatch(cell):
        return [item[1:-1] for item in _PYTHON_ITEM.findall(cell)]
    return None


def _postgres_array(cell: str) -> list[Any] | None:
    """Of any dimension. With brackets for its braces, and its items as JSON, it is JSON."""
    as_json = "".join(map(_postgres_token_as_json, _POSTGRES_TOKEN.findall(cell)))
    try:
        items: list[Any] = decode_exactly(as_json)
    except (ValueError, RecursionError):
        return None
    return items


def _postgres_token_as_json(token: str) -> str:
    if not _POSTGRES_ITEM.fullmatch(token):
        return _POSTGRES_MARKS.get(token, "?")
    if token.startswith('"'):
        return json_text(re.sub(r"(?s)\\(.)", r"\1", token[1:-1]))
    return "null" if token == "NULL" else json_text(token.rstrip())
