"""The best terms for one goal: single operations first, then one of them where another falls short."""

from collections.abc import Iterable, Iterator

from ari_cli.examples.goals import Fit, Goal
from ari_cli.examples.operations.aggregates import aggregates
from ari_cli.examples.operations.arithmetic import arithmetic
from ari_cli.examples.operations.branches import branches
from ari_cli.examples.operations.conditions import flags
from ari_cli.examples.operations.containers import containers
from ari_cli.examples.operations.copies import constants, copies
from ari_cli.examples.operations.dates import dates
from ari_cli.examples.operations.lookups import lookups, standard_codes
from ari_cli.examples.operations.pieces import pieces
from ari_cli.examples.operations.respellings import encodings, respellings
from ari_cli.examples.operations.templates import templates
from ari_cli.examples.terms import Term

_CONVINCING = 12.0  # bits of evidence, after which costlier operations are not tried
_DEEPEST = 3
_MENDED = 4  # the best terms that fall short, for each of which a complement is sought


def search(goal: Goal, depth: int = 0) -> list[Fit]:
    """The best first. `depth` counts the searches that wait for this one."""
    fits: dict[str, Fit] = {}

    def consider(terms: Iterable[Term]) -> None:
        for term in terms:
            if term.text not in fits and (fit := goal.judge(term)):
                fits[term.text] = fit

    for terms in _operations(goal, depth):
        consider(terms)
        if any(_is_convincing(fit) for fit in fits.values()):
            break
    best = _ranked(fits.values())
    if best and not best[0].is_exact and depth < _DEEPEST and not goal.is_part:
        different = {(fit.right, fit.wrong): fit for fit in reversed(best) if _is_a_start(fit)}
        for fit in _ranked(different.values())[: _MENDED if depth == 0 else 1]:
            consider(branches(goal, fit, lambda rest: search(rest, depth + 1)))
    found = _ranked(fits.values())
    # Where a constant does it all, only a rule that does as well can be more than chance.
    if any(fit.is_exact and not fit.term.columns and len(fit.right) > 2 for fit in found):
        return [fit for fit in found if fit.is_exact and not fit.term.traits & {"pattern", "condition"}]
    return found


def _is_a_start(fit: Fit) -> bool:
    return fit.evidence > 0 or not fit.term.columns or (fit.term.is_copy and not fit.wrong)


def _operations(goal: Goal, depth: int) -> Iterator[Iterable[Term]]:
    """The simplest first."""

    def best_term(part: Goal) -> Term | None:
        found = search(part, depth + 1)
        is_good = bool(found) and 4 * found[0].net >= 3 * len(part.wanted)
        return found[0].term if is_good else None

    if goal.types & {list, dict}:
        yield containers(goal)
        if dict not in goal.item_types:
            yield [*lookups(goal), *(constants(goal) if goal.types == {list} else ())]
        return
    yield [*constants(goal), *copies(goal)]
    yield [*respellings(goal), *encodings(goal)]
    yield dates(goal)
    yield [*flags(goal), *standard_codes(goal), *aggregates(goal)]
    yield arithmetic(goal)
    if depth < _DEEPEST:
        yield pieces(goal)
        if not goal.is_numeric or not any("." in text for text in goal.texts.values()):
            yield templates(goal, best_term if depth < _DEEPEST - 1 else None)
    yield lookups(goal)


def _is_convincing(fit: Fit) -> bool:
    """A few examples among many may be mistyped."""
    return fit.evidence >= _CONVINCING and 20 * len(fit.wrong | fit.missed) < len(fit.right)


def _ranked(fits: Iterable[Fit]) -> list[Fit]:
    return sorted(fits, key=lambda fit: -round(fit.worth, 6))
