"""Take the examples through rows as `apply` would, and compare what comes out."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from ari_cli.artifacts.mapping import Mapping, new_header
from ari_cli.artifacts.mapping_rows import MappingRow
from ari_cli.examples.comparing import differences, essence
from ari_cli.examples.pairs import Examples
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.plan.nodes import Node
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.run.cell_needs import cell_needs
from ari_cli.migration.run.navigation import gather
from ari_cli.migration.run.transform import maker
from ari_cli.schema.paths import ROOT, Steps, Wildcard, format_path, parse_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, shown


class Difference(NamedTuple):
    example: int  # the position of its pair; a line may hold several, as in a JSON array
    line: int  # in the file of the records after
    path: str
    expected: Any
    got: Any  # a Rejection, if the record was rejected

    def __str__(self) -> str:
        if isinstance(self.got, Rejection):
            return f"the example is rejected: {self.got.reason}"
        expected, got = (
            "nothing" if value is ABSENT else shown(value) for value in (self.expected, self.got)
        )
        return f"expected {expected}, got {got}"


class Outcome(NamedTuple):
    tried: int  # the examples in which the row or its target has a value
    failures: list[Difference]  # one for each example that it does not reproduce

    @property
    def reproduced(self) -> int:
        return self.tried - len(self.failures)


def names_in(path: str) -> tuple[str, ...]:
    """The same for all elements of a list."""
    return tuple(step for step in parse_path(path or ROOT) if isinstance(step, str))


def outside_lists(target: str) -> Steps:
    """The target itself, or the outermost list that it lies in, whose rows stand or fall together."""
    return tuple(takewhile(lambda step: isinstance(step, str), parse_path(target)))


def mapping_with(rows: Sequence[MappingRow], examples: Examples) -> Mapping:
    inputs = examples.inputs
    return Mapping(new_header(each=inputs.each, group_by=inputs.group_by, into=inputs.into), tuple(rows))


def draft_of(mapping: Mapping, examples: Examples) -> Draft:
    return Draft(mapping, examples.source.fields, examples.target.fields, trust="all")


def refusals(draft: Draft) -> list[Problem]:
    """Rows may be tried though others are still to fill a required target."""
    return [problem for problem in draft.problems if problem.rule != "required-unfilled"]


def results(root: Node, mapping: Mapping, examples: Examples) -> list[Any]:
    """For each pair, what the plan makes of it, or a Rejection."""
    source, make, records = examples.source, maker(root), None
    if examples.before.is_table:
        needs = cell_needs(mapping, source.fields, examples.target.fields, is_inferred=source.inferred)
        records = examples.before.read(needs)
    made = []
    for pair in examples.pairs:
        unread = [records[at] for at in pair.before if isinstance(records[at], Rejection)] if records else []
        try:
            made.append(unread[0] if unread else make([examples.given(pair, records)]))
        except Rejection as rejection:
            made.append(rejection)
    return made


def all_differences(made: Sequence[Any], examples: Examples) -> Iterator[Difference]:
    for number, (pair, result) in enumerate(zip(examples.pairs, made, strict=True)):
        if isinstance(result, Rejection):
            yield Difference(number, examples.line(pair), result.path, ABSENT, result)
            continue
        records = result if examples.inputs.each and result is not ABSENT else [result] * len(pair.after)
        for at, record in zip(pair.after, records, strict=True):
            expected = examples.after.records[at]
            for steps, *values in differences(expected, record, is_cell=examples.after.is_table):
                yield Difference(number, examples.after.lines[at], format_path(steps), *values)


def outcome_at(target: str, made: Sequence[Any], examples: Examples) -> Outcome:
    """Of one target, whatever the rest of each record holds."""
    steps, is_cell = _steps_to(target, examples), examples.after.is_table
    tried, failures = 0, []
    for number, (pair, result) in enumerate(zip(examples.pairs, made, strict=True)):
        expected = _value_at(examples.expected(pair), steps)
        got = result if isinstance(result, Rejection) else _value_at(result, steps)
        if type(expected) is type(got) is str and expected == got:  # most values, at no further call
            tried += expected != ""
            continue
        essences = essence(expected, is_cell=is_cell), essence(got, is_cell=is_cell)
        tried += essences != (None, None)
        if essences[0] != essences[1]:
            failures.append(Difference(number, examples.line(pair), target, expected, got))
    return Outcome(tried, failures)


def distinct_values_at(target: str, examples: Examples) -> int:
    """How many different values the records after have there."""
    steps = _steps_to(target, examples)
    return len({essence(_value_at(examples.expected(pair), steps)) for pair in examples.pairs} - {None})


def _steps_to(target: str, examples: Examples) -> Steps:
    steps = parse_path(target)
    return (Wildcard.ITEMS, *steps) if examples.inputs.each else steps


def _value_at(record: Any, steps: Steps) -> Any:
    """Below a list, the values of its elements."""
    for depth, step in enumerate(steps):
        if type(step) is not str:
            found = gather([record], (Wildcard.ITEMS, *steps[depth:]), "")
            return found[0] if len(found) == 1 else found or ABSENT
        record = record.get(step, ABSENT) if type(record) is dict else ABSENT
    return record


def try_rows(rows: Sequence[MappingRow], examples: Examples) -> list[Any] | None:
    """The results of these rows alone. None if they cannot be carried out together."""
    mapping = mapping_with(rows, examples)
    draft = draft_of(mapping, examples)
    return None if refusals(draft) else results(draft.layout.root, mapping, examples)
