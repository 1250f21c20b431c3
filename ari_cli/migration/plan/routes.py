"""Each row of a mapping on its own: where its value comes from, where it goes, and how it changes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, StatusRow
from ari_cli.compute.expression import Expression
from ari_cli.migration.plan.filters import check_filters
from ari_cli.migration.plan.inputs import Input
from ari_cli.migration.plan.nodes import Option, SourceSteps, declared
from ari_cli.migration.plan.problems import Problem, Rule
from ari_cli.migration.plan.value_steps import Only, Operation
from ari_cli.schema.fields import Field, Side, item_of
from ari_cli.schema.paths import ROOT, Steps
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, admits, caster, exact

_WEIGHTS = {"accepted": 1e6, "confident": 1e3, "needs-review": 1.0}


@dataclass(frozen=True)
class Origin:
    """A row, and where it was read."""

    index: int
    place: str
    row: StatusRow

    @cached_property
    def weight(self) -> float:
        """Of two rows that contradict each other, the lighter one is reported."""
        confidence = self.row.confidence if isinstance(self.row, Match | Computed) else None
        return _WEIGHTS[self.row.status] * (1 + (confidence or 0))

    @cached_property
    def subject(self) -> str:
        if isinstance(self.row, Same):
            return "the same row"
        return " -> ".join(path for path in (self.row.source, self.row.target) if path)

    def __str__(self) -> str:
        return f"{self.place}: {self.subject}"

    def problem(self, rule: Rule, advice: str) -> Problem:
        return Problem(rule, self.index, self.place, self.subject, advice)


@dataclass(frozen=True, eq=False)
class Route:
    origin: Origin
    source: SourceSteps | None  # None for a constant, and for a computed row
    target: Steps
    aligns: bool = False  # it carries nothing, and only says that two containers correspond
    conversion: Conversion = NO_CONVERSION
    operations: tuple[Operation, ...] = ()
    filler: Any = ABSENT  # the constant or the default
    doubt: str | None = None
    is_reinterpreted: bool = False  # it scales or inverts by what the schemas say, though its row does not
    expression: Expression | None = None
    inputs: tuple[Input, ...] = ()
    calls: tuple[Option, ...] = ()  # its value is made by the rows of a definition

    @property
    def reads(self) -> list[SourceSteps]:
        return [each.steps for each in self.inputs] if self.source is None else [self.source]

    @property
    def uses_position(self) -> bool:
        return self.expression is not None and self.expression.uses_position

    @property
    def only(self) -> Only | None:
        return next((operation for operation in self.operations if isinstance(operation, Only)), None)


def steps_to(fields: FieldTree, path: str, side: Side) -> Steps:
    """Raises ValueError, with the nearest path."""
    if (steps := fields.steps_of(path)) is None:
        raise ValueError(fields.no_such_field(path, side))
    return steps


def field_of(fields: FieldTree, steps: SourceSteps) -> Field:
    """For steps that `steps_to` gave, or those and one more into a list."""
    if not steps:
        return Field(path=ROOT)
    return fields.field_at(declared(steps)) or item_of(field_of(fields, steps[:-1]))


def constant_route(origin: Origin, value: Any, target: Steps, targets: FieldTree) -> Route:
    check_filters(target, targets, "target")
    return Route(origin, None, target, filler=fitted(value, field_of(targets, target)))


def fitted(value: Any, target: Field) -> Any:
    if value is ABSENT:
        return value
    if value is None and not admits(target.types, "null"):
        raise ValueError("the target cannot be null; give it another value")
    try:
        return caster(target.types)(exact(value))
    except Rejection as rejection:
        raise ValueError(f"{rejection.reason}; give a value of the target's type") from None
