"""The route of a computed row, and how much of its inputs it carries."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.compute.expression import Expression
from ari_cli.migration.plan.filters import check_filters
from ari_cli.migration.plan.inputs import Input, fields_named_in, input_of
from ari_cli.migration.plan.nodes import declared
from ari_cli.migration.plan.quoted_keys import check_quoted_keys
from ari_cli.migration.plan.regrouping import from_the_record
from ari_cli.migration.plan.routes import Origin, Route, field_of
from ari_cli.migration.plan.value_steps import result_operations
from ari_cli.schema.paths import Steps, prefixes
from ari_cli.schema.tree import FieldTree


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
