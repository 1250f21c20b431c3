"""The route of a match: which element it reads and writes, and the conversion that it runs."""

from dataclasses import replace

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion, Pick
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.migration.plan.filters import check_filters, filters_in
from ari_cli.migration.plan.nodes import Choice, SourceSteps
from ari_cli.migration.plan.regrouping import Regrouping, from_the_record
from ari_cli.migration.plan.routes import Origin, Route, field_of, fitted, steps_to
from ari_cli.migration.plan.value_steps import Only, operations
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.schema.fields import Field, is_list, item_of
from ari_cli.schema.paths import ROOT, Steps, Wildcard, format_path, parse_path
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import admits, cast_order, to_text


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
    more_lists = steps.count(Wildcard.ITEMS) - target.count(
        Wildcard.ITEMS
    )  # in the source than in the target
    more_lists -= regrouping.lists_used_up(steps, target)
    if not (conversion.split or conversion.join):
        if is_list(given) and not is_list(wanted) and more_lists < len(filters_in(target)):
            steps, given = (*steps, Wildcard.ITEMS), item_of(given)
        elif is_list(wanted) and not is_list(given) and more_lists + len(filters_in(steps)) > 0:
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
        filler=fitted(conversion.default, wanted),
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
        advice = f'{found.doubt}; if this is right, add "convert":{derived.as_written()}'
    if found.forbids_copy:
        raise ValueError(f'{advice}. To copy the values as they are, add "scale":1')
    if stated.cast and not (derived.scale or derived.invert):
        return stated, None
    if found.is_guess:
        return stated, advice
    steps = {key: getattr(derived, key) for key in ("invert", "lookup", "date", "scale")}
    doubt = advice if found.rejects_values else None
    return stated.model_copy(update=steps), doubt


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
