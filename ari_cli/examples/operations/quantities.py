"""The numbers that arithmetic starts from: fields, numbers in text, and totals of lists."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ari_cli.examples.columns import Column, items_of
from ari_cli.examples.operations.aggregates import listed, plain_lists
from ari_cli.examples.scopes import Scope
from ari_cli.examples.terms import Term, call, operation, read
from ari_cli.schema.paths import Filter
from ari_cli.support.arrays import Floats

_PLAIN = re.compile(r"\s*[-+]?\d{1,30}(?:\.\d+)?\s*", re.ASCII)
# With a currency or a unit around it, and perhaps in groups of three digits.
_WITH_POINT = re.compile(r"[^\d.-]{0,5}-?[^\d.-]?\d{1,3}(?:[, ']?\d{3}){0,9}(?:\.\d+)?[^\d.-]{0,9}", re.ASCII)
_WITH_COMMA = re.compile(r"[^\d,-]{0,5}-?[^\d,-]?\d{1,3}(?:[. ']?\d{3}){0,9}(?:,\d+)?[^\d,-]{0,9}", re.ASCII)
_MOST_MULTIPLIED = 5  # members of one list


class Quantities(NamedTuple):
    terms: list[Term]
    values: Floats  # a row for each term, with its value in each instance, or NaN

    def only(self, rows: list[int]) -> "Quantities":
        return Quantities([self.terms[row] for row in rows], self.values[rows])


def quantities(scope: Scope) -> Quantities:
    terms = [term for column in scope.plain_columns for term in _numbers_in(column)]
    terms += _totals(scope)
    rows = [list(map(_as_float, scope.results(term, range(scope.size)))) for term in terms]
    return Quantities(terms, np.array(rows, float).reshape(len(terms), scope.size))


def _as_float(value: Any) -> float:
    return float(Decimal(value)) if type(value) in (int, Decimal) else np.nan


def _numbers_in(column: Column) -> Iterator[Term]:
    source, texts = read(column), list(filter(None, column.texts))
    if not column.types & {str, bool}:
        yield source
    elif all(map(_PLAIN.fullmatch, texts)):
        yield call(f"number({source})", source, cost=0.5)
    else:
        if all(map(_WITH_POINT.fullmatch, texts)):
            yield call(f"number(regex_replace({source}, r'[^0-9.-]', ''))", source, cost=3)
        if all(map(_WITH_COMMA.fullmatch, texts)) and any("," in text or "." in text for text in texts):
            digits = f"regex_replace({source}, r'[^0-9,-]', '')"
            yield call(f"number(replace({digits}, ',', '.'))", source, cost=4)


def _totals(scope: Scope) -> Iterator[Term]:
    for column in scope.columns:
        if column.types == {list} and (not column.is_gathered or isinstance(column.steps[-1], Filter)):
            yield call(f"len({listed(column)})", read(column), cost=2)
    members: dict[str, list[tuple[Term, str]]] = {}
    for column, source in scope.shared(plain_lists).items():
        items = [item for value in column.values for item in items_of(value)]
        is_text = all(type(item) is str and _PLAIN.fullmatch(item) for item in items)
        if not is_text and not all(type(item) in (int, Decimal) for item in items):
            continue
        item = "number({})" if is_text else "{}"
        numbers = f"[number(v) for v in {read(column)}]" if is_text else source.text
        yield call(f"sum({numbers})", source, cost=1.5)
        if any(len(items_of(value)) > 1 for value in column.values):
            yield from (call(f"{function}({numbers})", source, cost=4) for function in ("min", "max"))
            yield operation(f"sum({numbers}) / len({source}) if {source} else None", source, cost=4)
        if "[*]" in column.path:
            members.setdefault(column.path.rpartition("[*]")[0], []).append((source, item))
    for found in members.values():
        for (one, first), (other, second) in combinations(found[:_MOST_MULTIPLIED], 2):
            product = f"{first.format('a')} * {second.format('b')}"
            yield call(f"sum({product} for a, b in zip({one}, {other}))", one, other, cost=3)
