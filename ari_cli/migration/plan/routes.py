"""Each row of a mapping on its own: where its value comes from, where it goes, and how it changes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ari_cli.artifacts.conversions import ABSENT, NO_CONVERSION, Conversion, Pick
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, StatusRow
from ari_cli.compute.expression import Expression
from ari_cli.migration.plan.filters import check_filters, filters_in
from ari_cli.migration.plan.inputs import Input, fields_named_in, input_of
from ari_cli.migration.plan.nodes import Choice, Only, Operation, Option, SourceSteps, declared
from ari_cli.migration.plan.problems import Problem, Rule
from ari_cli.migration.plan.quoted_keys import check_quoted_keys
from ari_cli.migration.plan.regrouping import Regrouping, from_the_record
from ari_cli.migration.plan.value_steps import operations, result_operations
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.migration.suggest.suggestion import as_json
from ari_cli.schema.fields import Field, Side, is_list
from ari_cli.schema.paths import ROOT, Steps, Wildcard, format_path, parse_path, prefixes
from ari_cli.schema.tree import FieldTree, item_of
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection, admits, cast_order, caster, exact, to_text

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
    return Route(origin, None, target, filler=_fitted(value, field_of(targets, target)))


def computed_route(
    origin: Origin, inputs: Sequence[Steps], target: Steps, sources: FieldTree, targets: FieldTree
) -> Route:
    assert isinstance(origin.row, Computed)
    expression = origin.row.expression()
    check_quoted_keys(expression, inputs, sources)
    check_filters(target, targets, "target")
    read = []
    for name, steps in zip(origin.row.inputs, inputs, strict=True):
        check_filters(steps, sources, "source")
        read.append(
            input_of(name, from_the_record(steps, sources, targets), field_of(sources, steps), expression)
        )
    fitting = result_operations(field_of(targets, target))
    return Route(origin, None, target, operations=fitting, expression=expression, inputs=tuple(read))


def with_parts_of_inputs(
    routes: Sequence[Route], dropped: Collection[Steps], sources: FieldTree
) -> list[Route]:
    """An object or a list that is an input counts as carried, unless other rows reach inside it.

    Where matches do, it carries only the fields that it names. So `len(lines)` hides no unmapped value.
    """
    if not any(route.inputs for route in routes):
        return list(routes)
    matched = [route for route in routes if route.source and not route.aligns]
    entered = prefixes(declared(route.source or ()) for route in matched)
    entered |= {declared(route.source or ()) for route in matched if route.calls}
    above_drops = prefixes(dropped)

    def narrowed(each: Input, expression: Expression) -> Input:
        steps = declared(each.steps)
        if not (sources.next_steps(sources.listed(steps)) or field_of(sources, steps).unexpanded):
            return each
        if steps in entered:
            return each._replace(carried=fields_named_in(expression, each.steps, sources))
        if steps in above_drops:
            return each._replace(
                carried=(each.steps, *fields_named_in(expression, each.steps, sources)), yields_to_drops=True
            )
        return each

    return [
        replace(route, inputs=tuple(narrowed(each, route.expression) for each in route.inputs))
        if route.expression
        else route
        for route in routes
    ]


def of_plain_branch(route: Route, sources: FieldTree, targets: FieldTree) -> Route:
    """For a row from a field that has rows below it. If that is an id or an object, this row takes the id."""
    assert route.source is not None
    given, wanted = field_of(sources, route.source), field_of(targets, route.target)
    plain = cast_order(given.types)
    if not plain or admits(wanted.types, "object") or admits(wanted.types, "array"):
        return route
    return replace(route, operations=(Only(tuple(plain)), *route.operations))


def match_route(
    origin: Origin,
    source: Steps,
    target: Steps,
    sources: FieldTree,
    targets: FieldTree,
    regrouping: Regrouping,
    *,
    aligns: bool,
    omit_nulls: bool,
) -> Route:
    """Raises ValueError for a conversion that does not fit the two fields."""
    assert isinstance(origin.row, Match)
    conversion = origin.row.convert or NO_CONVERSION
    check_filters(source, sources, "source")
    check_filters(target, targets, "target")
    given, wanted = field_of(sources, source), field_of(targets, target)
    omit_nulls = omit_nulls or given.null_is_absent or wanted.null_is_absent
    steps: SourceSteps = source
    if conversion.pick:
        steps = _picked(conversion.pick, source, sources, whole=is_list(given) and not is_list(wanted))
        if len(steps) > len(source):
            given = item_of(given)
    steps = from_the_record(steps, sources, targets)
    if aligns:
        if conversion.model_copy(update={"pick": None}) != NO_CONVERSION:
            raise ValueError("this row only aligns two containers; convert the fields below them instead")
        return Route(origin, steps, target, aligns=True)

    # A list of plain values lines up with a list of objects, as in $.tags -> $.labels[*].name.
    if (*steps, Wildcard.ITEMS) == regrouping.each and not is_list(wanted) and not conversion.join:
        steps, given = regrouping.each, item_of(given)
    if (*target, Wildcard.ITEMS) == regrouping.into:
        target, wanted = regrouping.into, item_of(wanted)
    surplus = (
        steps.count(Wildcard.ITEMS) - target.count(Wildcard.ITEMS) - regrouping.lists_used_up(steps, target)
    )
    is_text_and_list = conversion.split or conversion.join
    if surplus < len(filters_in(target)) and is_list(given) and not is_list(wanted) and not is_text_and_list:
        steps, given = (*steps, Wildcard.ITEMS), item_of(given)
    elif (
        surplus + len(filters_in(steps)) > 0
        and is_list(wanted)
        and not is_list(given)
        and not is_text_and_list
    ):
        target, wanted = (*target, Wildcard.ITEMS), item_of(wanted)

    stated = conversion
    conversion, doubt = _with_certain_steps(stated, given, wanted)
    omit_null = conversion.omit_null or (omit_nulls and not admits(wanted.types, "null"))
    return Route(
        origin,
        steps,
        target,
        conversion=conversion,
        operations=operations(conversion, given, wanted, omit_null=omit_null),
        filler=_fitted(conversion.default, wanted),
        doubt=doubt,
        is_reinterpreted=(conversion.scale, conversion.invert) != (stated.scale, stated.invert),
    )


def _with_certain_steps(stated: Conversion, source: Field, target: Field) -> tuple[Conversion, str | None]:
    """A row that says nothing about its values gets what is certain. Also returns any doubt that is left."""
    if stated.says_what_values_mean or stated.split or stated.join:
        return stated, None
    found = suggest(source, target, guess=False)
    derived = found.conversion or NO_CONVERSION
    advice = found.doubt
    if found.is_guess:
        advice = f'{found.doubt}; if this is right, add "convert":{as_json(derived)}'
    if found.forbids_copy:
        raise ValueError(f'{advice}. To copy the values as they are, add "scale":1')
    if stated.cast and not (derived.scale or derived.invert):
        return stated, None
    if found.is_guess:
        return stated, advice
    steps = {key: getattr(derived, key) for key in ("invert", "lookup", "date", "scale")}
    doubt = advice if found.rejects_values else None
    return stated.model_copy(update=steps), doubt


def _fitted(value: Any, target: Field) -> Any:
    if value is ABSENT:
        return value
    if value is None and not admits(target.types, "null"):
        raise ValueError("the target cannot be null; give it another value")
    try:
        return caster(target.types)(exact(value))
    except Rejection as rejection:
        raise ValueError(f"{rejection.reason}; give a value of the target's type") from None


def _picked(pick: Pick, source: Steps, sources: FieldTree, *, whole: bool) -> SourceSteps:
    """With `whole`, the source field is itself the list to pick from."""
    steps = (*source, Wildcard.ITEMS) if is_list(field_of(sources, source)) else source
    lists = [depth for depth, step in enumerate(steps) if step is Wildcard.ITEMS]
    try:
        if pick.list is not None:
            lists = [depth for depth in lists if steps[:depth] == parse_path(pick.list)]
        elif not whole and len(lists) > 1:
            lists = [depth for depth in lists if depth < len(source)]
        if not lists:
            raise ValueError("the source lies in no such list; remove the pick, or correct its list")
        element = steps[: lists[-1] + 1]
        where = []
        for key, value in pick.where.items():
            below = parse_path(ROOT + key[1:]) if key.startswith(("@.", "@[")) else (key,)
            steps_to(sources, format_path((*element, *below)), "source")
            if any(isinstance(step, Wildcard) for step in below):
                raise ValueError(f"pick: {key} names many values; name one")
            where.append((below, to_text(value) or ""))
    except AriError as error:
        raise ValueError(str(error)) from None
    return (*element[:-1], Choice(pick.position, tuple(where)), *source[len(element) :])
