"""Mappings that do not turn one record into one record: their header's `each`, or `group_by` and `into`."""

from dataclasses import dataclass, field

from ari_cli.artifacts.mapping import Mapping
from ari_cli.migration.plan.nodes import Choice, SourceSteps, within
from ari_cli.migration.plan.problems import Problem
from ari_cli.schema.fields import Side
from ari_cli.schema.paths import Filter, Steps, Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError


@dataclass(frozen=True)
class Regrouping:
    each: SourceSteps = ()  # the source elements, each of which makes a record
    into: Steps = ()  # the target elements, one of which each row of a group makes
    problems: list[Problem] = field(default_factory=list)

    @classmethod
    def of(cls, mapping: Mapping, sources: FieldTree, targets: FieldTree) -> "Regrouping":
        header, problems = mapping.header, []

        def located(key: str, path: str, fields: FieldTree, side: Side) -> Steps:
            try:
                return _located(key, path, fields, side)
            except (AriError, ValueError) as error:
                problems.append(Problem("bad-header", None, mapping.name, path, f'"{key}": {error}'))
                return ()

        each = located("each", header.each, sources, "source") if header.each else ()
        into = located("into", header.into, targets, "target") if header.into else ()
        for path in header.group_by:
            located("group_by", path, sources, "source")
        if bool(header.group_by) != bool(header.into):
            advice = '"group_by" and "into" go together; `ari map --group-by` writes both'
            problems.append(Problem("bad-header", None, mapping.name, "the header", advice))
        return cls(from_the_record(each, sources, targets), into, problems)

    def __bool__(self) -> bool:
        return bool(self.each or self.into)

    def lists_used_up(self, source: SourceSteps, target: Steps) -> int:
        """How many more of a row's source lists than of its target lists have no counterpart by design."""
        return _lists_in_common(source, self.each) - _lists_in_common(target, self.into)


ONE_TO_ONE = Regrouping()


def _lists_in_common(steps: SourceSteps, other: SourceSteps) -> int:
    depths = (depth for depth, step in enumerate(other) if step is Wildcard.ITEMS)
    return sum(within(steps, other[: depth + 1]) for depth in depths)


def _located(key: str, path: str, fields: FieldTree, side: Side) -> Steps:
    steps = fields.steps_of(path)
    if steps is None:
        raise ValueError(fields.no_such_field(path, side))
    if key != "group_by":
        is_element = steps[-1] is Wildcard.ITEMS or (key == "each" and isinstance(steps[-1], Filter))
        steps = steps if is_element else (*steps, Wildcard.ITEMS)
        declared = fields.declared(steps)
        if not declared or declared[-1] is not Wildcard.ITEMS:
            raise ValueError("this is no list; name one")
    if Wildcard.VALUES in steps:
        raise ValueError("this lies in a map, whose keys would be lost; name a field outside")
    if key == "into" and not all(isinstance(step, str) or step is Wildcard.ITEMS for step in steps):
        raise ValueError("this has a filter or a position; write [*] in its place")
    in_record = steps[1:] if fields.is_list else steps
    if key == "group_by" and not all(isinstance(step, str) for step in in_record[:-1]):
        raise ValueError("this lies in a list; name a field outside")
    return steps


def from_the_record(steps: SourceSteps, sources: FieldTree, targets: FieldTree) -> SourceSteps:
    if steps[:1] == (Wildcard.ITEMS,) and sources.is_list and not targets.is_list:
        return (Choice(), *steps[1:])  # each element of the source is a record of its own
    return steps
