"""A plain plan over many flat records at once, which saves most of the calls for each record.

It only notes a record in which anything is amiss. What that is, is found record by record.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import repeat
from operator import is_, is_not
from typing import Any

from ari_cli.migration.plan import nodes, value_steps
from ari_cli.migration.plan.claims import Claim, Fate
from ari_cli.migration.plan.compile import Plan
from ari_cli.migration.run.calculation import calculated, fitting_types
from ari_cli.migration.run.operations import converter
from ari_cli.schema.paths import ROOT, child_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.date_rules import Dates
from ari_cli.values.date_shuffles import date_shuffle
from ari_cli.values.scalars import Rejection, all_scaled
from ari_cli.values.table import Column, Table, has_absent, types_in

_Maker = Callable[[Table], Column]


class NotPlain(Exception):
    pass


class ColumnPlan:
    def __init__(self, plan: Plan, *, drop_unmapped: bool) -> None:
        """Raises NotPlain for a plan that does more than to copy, convert, compute and nest single values."""
        if plan.record_types != ("object",) or not all(map(_is_plain, plan.claims)):
            raise NotPlain
        self._make = _maker(plan.root)
        self._carried, self._unless_null, self._dropped = (
            {claim.steps[0] for claim in plan.claims if claim.fate is fate}
            for fate in (Fate.CARRIED, Fate.CARRIED_UNLESS_NULL, Fate.DROPPED)
        )
        self._drop_unmapped = drop_unmapped

    def made(self, table: Table) -> Column:
        """One record for each of the table's, of which more may then be amiss."""
        if not self._drop_unmapped:
            for key in table.columns.keys() - self._carried - self._unless_null - self._dropped:
                table.amiss.update(at for at, value in enumerate(table.columns[key]) if value is not ABSENT)
        records = self._make(table)
        if has_absent(records):
            table.amiss.update(at for at, record in enumerate(records) if record is ABSENT)
        return records

    def dropped(self, table: Table) -> Counter[str]:
        """How many values the records that are not amiss have lost, by path."""
        counts: Counter[str] = Counter()
        for key, column in table.columns.items():
            if key in self._carried:
                continue
            values = table.sound(column)
            if key in self._unless_null:
                count = sum(map(is_, values, repeat(None)))
            else:
                count = sum(map(is_not, values, repeat(ABSENT)))
            if count:
                counts[child_path(ROOT, key)] = count
        return counts


def _is_plain(claim: Claim) -> bool:
    return len(claim.steps) == 1 and isinstance(claim.steps[0], str) and isinstance(claim.fate, Fate)


def _maker(node: nodes.Node) -> _Maker:
    match node:
        case nodes.Value(read):
            return _value(_key_of(read), node.operations)
        case nodes.Calculated(inputs, None) if inputs:
            return _calculated(node, list(map(_key_of, inputs)))
        case nodes.Constant(value):
            return lambda table: [value] * table.count
        case nodes.Otherwise(first, nodes.Constant(default)):
            make = _maker(first)
            return lambda table: [default if value is ABSENT else value for value in make(table)]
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

    def one_by_one(rows: Column) -> Column:
        return [make_one([dict(zip(keys, inputs, strict=True))]) for inputs in rows]

    def make(table: Table) -> Column:
        columns = list(map(table.column, keys))
        rows = list(zip(*columns, strict=True))
        if not any(map(has_absent, columns)):
            with suppress(Rejection, *FAILURES):
                results = list(map(evaluate, rows))
                if types_in(results) <= fitting:
                    return results
        return table.converted(one_by_one, rows)

    return make


def _value(key: str, operations: Sequence[value_steps.Operation]) -> _Maker:
    if not operations:
        return lambda table: table.column(key)
    convert = converter(operations)
    sweeps = list(map(_sweep, operations))

    def swept(values: Column) -> Column:
        results = values
        for sweep in sweeps:
            if (further := sweep(results)) is None:
                return list(map(convert, values))
            results = further
        return results

    def convert_all(column: Column) -> Column:
        if not has_absent(column):
            return swept(column)
        results = iter(swept([value for value in column if value is not ABSENT]))
        return [ABSENT if value is ABSENT else next(results) for value in column]

    return lambda table: table.converted(convert_all, table.column(key))


def _sweep(operation: value_steps.Operation) -> Callable[[Column], Column | None]:
    """The operation on a whole column. It gives None where it has no shorter way."""
    if isinstance(operation, Dates) and (shuffle := date_shuffle(operation)):
        return lambda values: shuffle(values) if types_in(values) == {str} else None
    if isinstance(operation, value_steps.Scale):
        factor = operation.factor
        return lambda values: all_scaled(values, factor) if types_in(values) <= {int, Decimal} else None
    if isinstance(operation, value_steps.Cast) and set(operation.types) - {"null"} == {"integer"}:
        return _whole_numbers
    return lambda values: None


def _whole_numbers(values: Column) -> Column | None:
    types = types_in(values)
    if types <= {int}:
        return values
    if not types <= {int, Decimal} or max(values) > 10**30 or min(values) < -(10**30):
        return None
    whole = list(map(int, values))
    return whole if whole == list(values) else None


def _members(node: nodes.Members) -> _Maker:
    makers = {name: _maker(member) for name, member in node.members.items()}

    def make(table: Table) -> Column:
        columns = {name: make_member(table) for name, make_member in makers.items()}
        records = Table(columns, table.count).records()
        for name, blank in node.blanks.items():
            for record in filter(None, records):
                record.setdefault(name, blank)
        return records if all(records) else [record or ABSENT for record in records]

    return make
