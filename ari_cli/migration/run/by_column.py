"""A plain plan over many flat records at once, which saves most of the calls for each record.

It gives up on a batch in which anything is amiss. That batch then goes record by record.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import compress, repeat
from operator import is_, is_not
from typing import Any

from ari_cli.migration.plan import nodes
from ari_cli.migration.plan.claims import Claim, Fate
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.calculation import calculated, fitting_types
from ari_cli.migration.run.operations import converter
from ari_cli.schema.paths import ROOT, child_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_rules import Dates
from ari_cli.values.date_shuffles import date_shuffle
from ari_cli.values.scalars import Rejection, all_scaled

Column = Sequence[Any]  # with ABSENT where a record has no value
Table = dict[str, Column]  # by the key of the source record
_Maker = Callable[[Table, int], Column]  # also takes the number of records


class NotPlain(Exception):
    pass


class ColumnPlan:
    def __init__(self, plan: Plan, *, drop_unmapped: bool) -> None:
        """Raises NotPlain for a plan that does more than to copy, convert, compute and nest single values."""
        if plan.record_types != ("object",) or not all(map(_is_plain, plan.claims)):
            raise NotPlain
        self._make = _maker(plan.root)
        self._carried = {steps[0] for steps, fate in plan.claims if fate is Fate.CARRIED}
        self._dropped = {steps[0] for steps, fate in plan.claims if fate is Fate.DROPPED}
        self._drop_unmapped = drop_unmapped
        self._unless_null = {steps[0] for steps, fate in plan.claims if fate is Fate.CARRIED_UNLESS_NULL}

    def made(self, table: Table) -> tuple[Column, Counter[str]]:
        """The records, and the counts of dropped values. Raises Rejection if any needs a closer look."""
        dropped: Counter[str] = Counter()
        for key, column in table.items():
            if key in self._carried:
                continue
            if key in self._unless_null:
                count = sum(map(is_, column, repeat(None)))
            else:
                count = sum(map(is_not, column, repeat(ABSENT)))
                if count and key not in self._dropped and not self._drop_unmapped:
                    raise Rejection("no row decides on a value")
            if count:
                dropped[child_path(ROOT, key)] = count
        records = self._make(table, len(next(iter(table.values()))))
        if _has_absent(records):
            raise Rejection("a record holds nothing that is carried")
        return records, dropped


def _is_plain(claim: Claim) -> bool:
    return len(claim.steps) == 1 and isinstance(claim.steps[0], str) and isinstance(claim.fate, Fate)


def _maker(node: nodes.Node) -> _Maker:
    match node:
        case nodes.Value(read):
            return _value(_key_of(read), node.operations)
        case nodes.Calculated(inputs, None) if inputs:
            return _calculated(node, list(map(_key_of, inputs)))
        case nodes.Constant(value):
            return lambda table, count: [value] * count
        case nodes.Otherwise(first, nodes.Constant(default)):
            make = _maker(first)
            return lambda table, count: [
                default if value is ABSENT else value for value in make(table, count)
            ]
        case nodes.Members():
            return _members(node)
    raise NotPlain


def _key_of(read: nodes.Read) -> str:
    key = read.steps[0] if len(read.steps) == 1 else None
    if not isinstance(key, str) or read.scope != 0 or read.gathers or read.is_shared:
        raise NotPlain
    return key


def _calculated(node: nodes.Calculated, keys: list[str]) -> _Maker:
    from ari_cli.compute.compiler import FAILURES, evaluator_in_parts  # most mappings have no use for it

    evaluate: Any = evaluator_in_parts(node.expression)[0]
    make_one, fitting = calculated(node), fitting_types(node) - {type(None)}

    def make(table: Table, count: int) -> Column:
        columns = [table.get(key) or [ABSENT] * count for key in keys]
        if not any(map(_has_absent, columns)):
            with suppress(*FAILURES):
                results = list(map(evaluate, zip(*columns, strict=True)))
                if _types(results) <= fitting:
                    return results
        return [make_one([dict(zip(keys, inputs, strict=True))]) for inputs in zip(*columns, strict=True)]

    return make


def _value(key: str, operations: Sequence[nodes.Operation]) -> _Maker:
    convert = converter(operations)
    sweeps = list(map(_sweep, operations))

    def swept(values: Column) -> Column:
        results: Column | None = values
        for sweep in sweeps:
            results = None if results is None else sweep(results)
        return list(map(convert, values)) if results is None else results

    def make(table: Table, count: int) -> Column:
        column = table.get(key) or [ABSENT] * count
        if not operations:
            return column
        if not _has_absent(column):
            return swept(column)
        results = iter(swept([value for value in column if value is not ABSENT]))
        return [ABSENT if value is ABSENT else next(results) for value in column]

    return make


def _sweep(operation: nodes.Operation) -> Callable[[Column], Column | None]:
    """The operation on a whole column. It gives None where it has no shorter way."""
    if isinstance(operation, Dates) and (shuffle := date_shuffle(operation)):
        return lambda values: shuffle(values) if _types(values) == {str} else None
    if isinstance(operation, nodes.Scale):
        return lambda values: (
            all_scaled(values, operation.factor) if _types(values) <= {int, Decimal} else None
        )
    if isinstance(operation, nodes.Cast) and set(operation.types) - {"null"} == {"integer"}:
        return _whole_numbers
    return lambda values: None


def _whole_numbers(values: Column) -> Column | None:
    types = _types(values)
    if types <= {int}:
        return values
    if not types <= {int, Decimal} or max(values) > 10**30 or min(values) < -(10**30):
        return None
    whole = list(map(int, values))
    return whole if whole == list(values) else None


def _members(node: nodes.Members) -> _Maker:
    makers = {name: _maker(member) for name, member in node.members.items()}

    def make(table: Table, count: int) -> Column:
        columns = {name: make_member(table, count) for name, make_member in makers.items()}
        records: list[Any] = [{} for _ in range(count)]
        has_full_column = False
        for name, column in columns.items():
            if not _has_absent(column):
                has_full_column = True
                for record, value in zip(records, column, strict=True):
                    record[name] = value
                continue
            for record, value in compress(
                zip(records, column, strict=True), map(is_not, column, repeat(ABSENT))
            ):
                record[name] = value
        for name, blank in node.blanks.items():
            for record in filter(None, records):
                record.setdefault(name, blank)
        return records if has_full_column else [record or ABSENT for record in records]

    return make


def _types(values: Column) -> set[type]:
    return set(map(type, values))


def _has_absent(column: Column) -> bool:
    """By type, since comparing a Decimal with anything else is slow."""
    return type(ABSENT) in _types(column)
