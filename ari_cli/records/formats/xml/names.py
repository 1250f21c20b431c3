"""Names in XML, and those that ari gives to what has none."""

import re
from collections.abc import Container
from typing import Any, TypeAlias

Element: TypeAlias = Any  # of lxml, which has no types

XSD = "http://www.w3.org/2001/XMLSchema"
XSI = "http://www.w3.org/2001/XMLSchema-instance"
XML = "http://www.w3.org/XML/1998/namespace"
ARI = "urn:ari:json"
XSI_TYPE, XSI_NIL = f"{{{XSI}}}type", f"{{{XSI}}}nil"
JSON_TYPE = f"{{{ARI}}}type"  # on an element whose schema leaves its JSON type open
# Attributes that say how to read an element, and are none of its data.
DIRECTIONS = frozenset(
    {XSI_NIL, XSI_TYPE, JSON_TYPE, f"{{{XSI}}}schemaLocation", f"{{{XSI}}}noNamespaceSchemaLocation"}
)
SPACE = " \t\r\n"
RECORDS, RECORD, ITEM = "records", "record", "item"  # elements that the schema does not name
TEXT_KEY, MARKUP_KEY, TYPE_KEY, NIL_KEY = "#text", "#markup", "xsi:type", "xsi:nil"

_LATIN = "A-Z_a-z\xc0-\xd6\xd8-\xf6\xf8-\u0131"
_START = _LATIN + "\u0132-\u02ff\u0370-\u037d\u037f-\u1fff\u2070-\u218f\u2c00-\u2fef\u3001-\ud7ff"
is_name = re.compile(f"[{_START}][{_START}0-9.\xb7\u0300-\u036f-]*").fullmatch
# The letters that parsers of XML 1.0's earlier editions, such as expat, also take in a name.
_PORTABLE = _LATIN + (
    "\u0134-\u013e\u0141-\u0148\u014a-\u017e\u0391-\u03a1\u03a3-\u03ce\u0401\u0410-\u044f\u0451\u05d0-\u05ea"
    "\u0621-\u063a\u0641-\u064a\u3041-\u3094\u30a1-\u30fa\u4e00-\u9fa5\uac00-\ud7a3"
)
_ESCAPED = re.compile("_x([0-9A-Fa-f]{4}|00(?:0[0-9A-Fa-f]|10)[0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(f"^[^{_PORTABLE}]|[^{_PORTABLE}0-9.-]|_(?=x[0-9A-Fa-f]{{4}}|x_$)")


def split_tag(tag: str) -> tuple[str, str]:
    """The namespace and the local name in `{namespace}name`."""
    namespace, _, name = tag.rpartition("}")
    return namespace[1:], name


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def join_tag(namespace: str | None, name: str) -> str:
    return f"{{{namespace}}}{name}" if namespace else name


def escaped(key: str) -> str:
    """Any key as a name, in the way of SQL/XML and .NET: `unit price` is `unit_x0020_price`."""
    return _NEEDS_ESCAPE.sub(lambda found: _escape(ord(found[0])), key) or "_x_"


def _escape(code: int) -> str:
    return f"_x{code:04X}_" if code <= 0xFFFF else f"_x{code:08X}_"


def unescaped(name: str) -> str:
    return "" if name == "_x_" else _ESCAPED.sub(_character, name)


def _character(escape: re.Match[str]) -> str:
    code = int(escape[1], 16)
    return escape[0] if 0xD800 <= code <= 0xDFFF else chr(code)


def free_key(keys: list[str], *taken: Container[str]) -> str:
    """The first that is not taken, or else the last."""
    return next((key for key in keys if not any(key in table for table in taken)), keys[-1])


def is_list_of(holder: str, item: str) -> bool:
    """Whether the name of an element says that it lists the other: `entries` or `EntryList` for `entry`."""
    holder, item = holder.lower(), item.lower()
    endings = ("s", "es", "list", "_list", "-list", "set", "array", "collection")
    return holder in (f"{item[:-1]}ies", f"arrayof{item}", *(item + ending for ending in endings))
