"""Which source list or map gives a target list or map its elements."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ari_cli.migration.plan.nodes import Choice, Read, SourceSteps, source_path
from ari_cli.migration.plan.routes import Route
from ari_cli.schema.paths import Wildcard

_CONTAINER_VOTES = 100  # a match of the two lists themselves counts for this many rows


@dataclass(frozen=True)
class Scopes:
    """The source collections that enclosing target collections walk, each ending in its wildcard."""

    walked: tuple[SourceSteps, ...] = ((),)

    def entering(self, collection: SourceSteps) -> "Scopes":
        return Scopes((*self.walked, collection))

    def _innermost(self, steps: SourceSteps) -> SourceSteps:
        return max((walked for walked in self.walked if within(steps, walked)), key=len)

    def unwalked(self, steps: SourceSteps) -> list[SourceSteps]:
        """The collections on the way to `steps` that are still open, outermost first."""
        depths = range(len(self._innermost(steps)), len(steps))
        return [steps[: depth + 1] for depth in depths if isinstance(steps[depth], Wildcard)]

    def read(self, steps: SourceSteps) -> Read:
        """A list that nothing walks must hold one element at most."""
        scope = self._innermost(steps)
        rest = tuple(Choice() if isinstance(step, Wildcard) else step for step in steps[len(scope) :])
        return Read(self.walked.index(scope), rest, source_path(steps))

    def presence(self, steps: SourceSteps, through: SourceSteps = ()) -> Read:
        """The value at `steps`, or the first open collection on the way there that `through` is not in."""
        others = [collection for collection in self.unwalked(steps) if not within(through, collection)]
        return self.read(others[0][:-1] if others else steps)


def within(steps: SourceSteps, prefix: SourceSteps) -> bool:
    return steps[: len(prefix)] == prefix


def align(
    routes: Sequence[Route], containers: Sequence[Route], depth: int, scopes: Scopes
) -> tuple[SourceSteps | None, dict[Route, str]]:
    """The collection to walk for the wildcard at `depth` of the routes' targets, and who cannot follow it.

    A row with as many lists on both sides votes for its outermost one. A row with fewer source lists fits
    any choice. A row with more fits whichever of its lists the others choose.
    """
    wildcard = routes[0].target[depth]
    lists = {
        route: [found for found in scopes.unwalked(route.source) if found[-1] is wildcard]
        for route in routes
        if route.source is not None and not route.aligns
    }
    surplus = {route: len(found) - route.target[depth:].count(wildcard) for route, found in lists.items()}
    votes: dict[SourceSteps, float] = defaultdict(float)
    for route, found in lists.items():
        if surplus[route] == 0:
            votes[found[0]] += route.origin.weight
    for container in containers:
        collection = (*(container.source or ()), wildcard)
        if any(collection in found for found in lists.values()):
            votes[collection] += _CONTAINER_VOTES * container.origin.weight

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
