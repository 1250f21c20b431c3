"""What the search found for one target, and which of several ways to build a container is best."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ari_cli.examples.comparing import leaves
from ari_cli.examples.goals import Fit, Goal
from ari_cli.schema.paths import Steps
from ari_cli.values.absence import ABSENT


@dataclass(frozen=True)
class Attempt:
    goal: Goal
    fits: list[Fit]  # the best first; none if nothing explains it
    blanks: tuple[Any, ...] = ()  # what stands in the target where it has no value
    is_companion: bool = False  # a constant that is there whenever something else is in its object
    walks: tuple[tuple[Steps, Steps], ...] = ()  # each source element, and the target element that it makes
    share: float = 1.0  # of the examples, those whose lists have as many elements as the walks make

    @property
    def is_exact(self) -> bool:
        return bool(self.fits) and self.fits[0].is_exact

    @property
    def is_plainly_exact(self) -> bool:
        """With no constant, table, pattern or condition."""
        return self.is_exact and not self.fits[0].term.traits

    @property
    def usual_blank(self) -> Any:
        """What the examples have in the target where they have no value; ABSENT if they differ."""
        blanks = self.blanks
        return blanks[0] if blanks and all(blank == blanks[0] for blank in blanks) else ABSENT


def best_of(ways: Iterator[list[Attempt]], whole: list[Attempt]) -> list[Attempt]:
    """The earlier ways hold for lists of any length, so they win a tie. A flawless one ends the search."""
    best, best_merit = whole, _merit(whole) if whole and whole[0].fits else float("-inf")
    for rank, attempts in enumerate(ways):
        is_walk = any(attempt.walks for attempt in attempts)
        merit = _merit(attempts) * (1.2 if is_walk else 1) - 0.01 * rank
        if attempts and merit > best_merit:
            best, best_merit = attempts, merit
        exact = [each for each in best if each.is_exact and each.share == 1]
        follows_long_lists = any(each.walks and max(each.goal.scope.shown.positions) > 1 for each in exact)
        if attempts and (len(exact) == len(best) or (follows_long_lists and 3 * len(exact) > len(best))):
            break
    return best


def _merit(attempts: list[Attempt]) -> float:
    """The plain values that come out right, less those that do not, and a little for each rule."""
    merit = 0.0
    for attempt in attempts:
        for fit in attempt.fits[:1]:
            right = sum(1 for at in fit.right for _ in leaves(attempt.goal.wanted[at]))
            merit += right * (attempt.share**2 - len(fit.wrong) / len(fit.right)) - 0.5
    return merit
