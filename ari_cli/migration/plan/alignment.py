"""Which source list or map gives a target list or map its elements."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ari_cli.migration.plan.nodes import SourceSteps, is_key, source_path, within
from ari_cli.migration.plan.routes import Route
from ari_cli.migration.plan.scopes import Scopes
from ari_cli.schema.paths import Filter, Wildcard

_CONTAINER_VOTES = 100  # a match of the two lists themselves counts for this many rows


def align(
    routes: Sequence[Route], containers: Sequence[Route], depth: int, scopes: Scopes
) -> tuple[SourceSteps | None, dict[Route, str]]:
    """The collection to walk for the step at `depth` of the routes' targets, and who cannot follow it.

    A row with as many lists on both sides votes for its outermost one. A row with fewer source lists fits
    any choice. A row with more fits whichever of its lists the others choose.
    """
    step = routes[0].target[depth]
    wildcard = step if isinstance(step, Wildcard) else Wildcard.ITEMS

    def lists_of(steps: SourceSteps) -> list[SourceSteps]:
        return [found for found in scopes.unwalked(steps) if found[-1] is wildcard]

    def needed(route: Route) -> int:
        return 1 + route.target[depth + 1 :].count(wildcard)

    lists = {
        route: lists_of(route.source) for route in routes if route.source is not None and not route.aligns
    }
    surplus = {route: len(found) - needed(route) for route, found in lists.items()}
    votes: dict[SourceSteps, float] = defaultdict(float)
    for route, found in lists.items():
        if surplus[route] == 0:
            votes[found[0]] += route.origin.weight
    inputs = [(route, each, lists_of(each.steps)) for route in routes for each in route.inputs]
    read = [*lists.values(), *(found for _, _, found in inputs)]
    for container in containers:
        collection = (*(container.source or ()), wildcard)
        if any(collection in found for found in read):
            votes[collection] += _CONTAINER_VOTES * container.origin.weight
    # Inputs fit any choice, so they only speak where no match does. To them, a filter is one element.
    if not votes and step is wildcard:
        for route, each, found in inputs:
            left = len(found) - 1 if each.is_listed else len(found)  # the expression may take the last whole
            if left >= needed(route):
                votes[found[0]] += route.origin.weight
    if not votes and wildcard is Wildcard.ITEMS and (common := _common_elements(routes, depth, scopes)):
        votes[common] = 1

    target = source_path(routes[0].target[:depth])
    if not votes:
        advice = f"it is unclear which source list fills {target}; match that list to it, or reject this pair"
        if wildcard is Wildcard.VALUES:
            return None, dict.fromkeys(routes, f"the map {target} needs keys; fill it from one source map")
        return None, {route: advice for route in lists if surplus[route] > 0}
    chosen = max(votes, key=votes.__getitem__)
    advice = (
        f"{target} takes its elements from {source_path(chosen[:-1])}, and this row reads another list; "
        'reject this pair, or give it a "pick"'
    )
    return chosen, {
        route: advice
        for route, found in lists.items()
        if surplus[route] >= 0 and chosen not in found and not within(chosen, found[-1])
    }


def _common_elements(routes: Sequence[Route], depth: int, scopes: Scopes) -> SourceSteps | None:
    """Where filters count as lists on both sides: the one that all rows read first."""
    firsts = set()
    for route in routes:
        later = sum(step is Wildcard.ITEMS or isinstance(step, Filter) for step in route.target[depth + 1 :])
        if route.source is not None and not route.aligns:
            found = scopes.unwalked(route.source, with_filters=True)
            is_even = len(found) == 1 + later and found[0][-1] is not Wildcard.VALUES
            firsts.add(found[0] if is_even else None)
    return firsts.pop() if len(firsts) == 1 else None


def are_of_different_types(one: SourceSteps, other: SourceSteps) -> bool:
    """Whether one way leads into an object where the other leads into a list, so that no record has both."""
    for step, other_step in zip(one, other, strict=False):
        if step != other_step:
            return is_key(step) != is_key(other_step)
    return False


def by_position(routes: Sequence[Route]) -> list[Route]:
    """Where one source list fills both `[*]` and `[0]` of a target, `[0]` takes the element at that position.

    So it is when the target is either a list or a tuple.
    """
    positioned = {route for route in routes if int in map(type, route.target)}
    if not positioned:
        return list(routes)
    walks = {
        (route.target[:depth], collection)
        for route in routes
        for depth, step in enumerate(route.target)
        if step is Wildcard.ITEMS and (collection := _level_with(route, depth))
    }
    placed = []
    for route in routes:
        for depth, step in enumerate(route.target if route in positioned else ()):
            collection = _level_with(route, depth) if isinstance(step, int) else None
            if route.source and collection and (route.target[:depth], collection) in walks:
                route = replace(route, source=(*collection[:-1], step, *route.source[len(collection) :]))
        placed.append(route)
    return placed


def _level_with(route: Route, depth: int) -> SourceSteps | None:
    """The source list that lies in as many lists as the step at `depth` of the target does."""
    source = route.source or ()
    lists = [source[: at + 1] for at, step in enumerate(source) if step is Wildcard.ITEMS]
    level = route.target[:depth].count(Wildcard.ITEMS)
    return lists[level] if level < len(lists) else None
