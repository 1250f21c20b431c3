"""The functions of the language. Each takes and gives JSON values, and raises only Rejection."""

from collections.abc import Callable, Sequence
from functools import cache
from inspect import Signature, signature
from typing import Any, Literal, NamedTuple, TypeVar

from ari_cli.compute import dates, encodings, iso_codes, lists, numbers, patterns, pieces, tables, texts

_Argument = TypeVar("_Argument")


class Function(NamedTuple):
    call: Callable[..., Any]
    is_costly: bool = False  # slow, or its result can be far larger than its arguments
    literals: tuple[str, ...] = ()  # parameters that must be written out in the expression
    peeks: bool = False  # it does not go through all of its first argument
    lists: Literal["none", "first", "only", "all"] = "none"  # which of its arguments are lists

    def lists_among(self, arguments: Sequence[_Argument]) -> Sequence[_Argument]:
        if self.lists == "first" or (self.lists == "only" and len(arguments) == 1):
            return arguments[:1]
        return arguments if self.lists == "all" else ()


FUNCTIONS: dict[str, Function] = {
    # Text
    "str": Function(texts.text_of),
    "lower": Function(texts.lower),
    "upper": Function(texts.upper),
    "title": Function(texts.title),
    "trim": Function(texts.trim),
    "trim_left": Function(texts.trim_left),
    "trim_right": Function(texts.trim_right),
    "pad_left": Function(texts.pad_left),
    "pad_right": Function(texts.pad_right),
    "starts_with": Function(texts.starts_with),
    "ends_with": Function(texts.ends_with),
    "replace": Function(texts.replace, is_costly=True),
    "split": Function(pieces.split),
    "join": Function(pieces.join, is_costly=True, lists="first"),
    "format": Function(texts.formatted),
    # Regular expressions
    "matches": Function(patterns.matches, is_costly=True, literals=("pattern",)),
    "extract": Function(patterns.extract, is_costly=True, literals=("pattern",)),
    "extract_all": Function(patterns.extract_all, is_costly=True, literals=("pattern",)),
    "regex_replace": Function(patterns.regex_replace, is_costly=True, literals=("pattern",)),
    # Numbers
    "number": Function(numbers.number),
    "float": Function(numbers.number),
    "int": Function(numbers.integer),
    "round": Function(numbers.rounded),
    "floor": Function(numbers.floor),
    "ceil": Function(numbers.ceiling),
    "abs": Function(numbers.absolute),
    # Lists
    "len": Function(lists.length, peeks=True),
    "sum": Function(lists.total, lists="first"),
    "min": Function(lists.least, lists="only"),
    "max": Function(lists.greatest, lists="only"),
    "first": Function(lists.first, lists="only"),
    "any": Function(lists.any_true, lists="first"),
    "all": Function(lists.all_true, lists="first"),
    "sorted": Function(lists.in_order, lists="first"),
    "unique": Function(lists.unique, lists="first"),
    "flatten": Function(lists.flatten, lists="first"),
    "compact": Function(lists.compact),
    "enumerate": Function(lists.numbered, is_costly=True, lists="first"),
    "zip": Function(lists.zipped, is_costly=True, lists="all"),
    # Objects
    "get": Function(tables.get, peeks=True),
    "keys": Function(tables.keys),
    "values": Function(tables.values),
    "items": Function(tables.items),
    # Dates
    "date": Function(dates.date, is_costly=True, literals=("read", "write", "also_read")),
    "add_days": Function(dates.add_days, is_costly=True),
    "add_seconds": Function(dates.add_seconds, is_costly=True),
    "days_between": Function(dates.days_between, is_costly=True),
    "seconds_between": Function(dates.seconds_between, is_costly=True),
    # Codes
    "country": Function(iso_codes.country),
    "language": Function(iso_codes.language),
    "currency": Function(iso_codes.currency),
    # JSON and hashes
    "to_json": Function(encodings.to_json, is_costly=True),
    "from_json": Function(encodings.from_json, is_costly=True),
    "md5": Function(encodings.md5),
    "sha1": Function(encodings.sha1),
    "sha256": Function(encodings.sha256),
    "uuid5": Function(encodings.uuid5, is_costly=True),
}


@cache
def signature_of(name: str) -> Signature:
    return signature(FUNCTIONS[name].call)
