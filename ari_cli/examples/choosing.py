"""Which terms to believe. The source's other records have no answers, but show where a term would fail."""

from dataclasses import replace
from typing import Any, NamedTuple

from ari_cli.examples.codes import names_codes
from ari_cli.examples.columns import FAILED
from ari_cli.examples.comparing import essence, is_blank
from ari_cli.examples.goals import Fit, Goal
from ari_cli.examples.terms import Term
from ari_cli.schema.field_rules import broken_keyword
from ari_cli.schema.paths import Wildcard

_MOST_TRIED = 8  # terms
_BEYOND_CHANCE = 30.0  # bits
_FIRST_LOOK = 300  # other instances, which are enough to rank terms
_NEAR = 8.0  # bits below the best, within which other records may change the order


class Trial(NamedTuple):
    results: list[Any]  # for each other instance; FAILED also where the target would refuse it

    @property
    def failures(self) -> list[int]:
        return [at for at, result in enumerate(self.results) if result is FAILED]

    @property
    def blanks(self) -> list[int]:
        return [at for at, result in enumerate(self.results) if is_blank(result)]

    def differs_from(self, other: "Trial") -> list[int]:
        pairs = enumerate(zip(self.results, other.results, strict=True))
        return [at for at, (one, two) in pairs if essence(one) != essence(two)]


def trial(goal: Goal, term: Term, most: int | None = None) -> Trial:
    instances = range(len(goal.scope.others.values))[:most]
    broken = broken_keyword(goal.field)

    def validated(result: Any) -> Any:
        return FAILED if result is FAILED or (not is_blank(result) and broken(result)) else result

    results = goal.scope.results(term, instances, of_others=True)
    return Trial([validated(goal.fitted(result)) for result in results])


def believable(goal: Goal, fits: list[Fit]) -> list[Fit]:
    """The best first."""
    fits = [fit for fit in fits if _is_believable(goal, fit)]
    if isinstance(goal.target[-1], Wildcard):  # an element that gets no value rejects its record
        fits = [fit for fit in fits if not fit.missed and not trial(goal, fit.term).blanks]
    near = [fit for fit in fits if fit.worth >= fits[0].worth - _NEAR][:_MOST_TRIED]
    near += [fit for fit in fits if not fit.term.columns and fit not in near][:1]
    return sorted((_tried(goal, fit) for fit in near), key=lambda fit: -round(fit.worth, 6))


def _is_believable(goal: Goal, fit: Fit) -> bool:
    right, wrong = len(fit.right), len(fit.wrong)
    if not fit.term.columns:
        is_allowed = goal.field.enum == (fit.term.constant,)
        return is_allowed or (right > 1 and 4 * wrong <= right)
    is_plain_copy = fit.term.is_copy and fit.is_exact
    if fit.is_exact and fit.term.traits & {"lookup", "partial-lookup"}:
        # Where one value is much the commonest, little evidence can be had, and little can go wrong.
        return fit.evidence > -4 and (
            fit.evidence > 0 or names_codes(fit.term.columns[0].words) or _uses(fit) >= 3
        )
    is_mostly_right = 2 * wrong <= right or (3 * wrong <= 2 * right and fit.evidence > _BEYOND_CHANCE)
    return is_mostly_right and (
        fit.evidence > 3 * wrong or (is_plain_copy and len(goal.counts) == 1 and right > 1)
    )


def _uses(fit: Fit) -> float:
    """Of each code of a lookup, on average."""
    return len(fit.right) / len({fit.term.columns[0].texts[at] for at in fit.right})


def _tried(goal: Goal, fit: Fit) -> Fit:
    if not goal.scope.others.values or not fit.term.columns:
        return fit
    tried = trial(goal, fit.term, _FIRST_LOOK)
    usual_blanks = len(goal.blank) / (len(goal.blank) + len(goal.wanted))
    more_blanks = max(0.0, len(tried.blanks) / len(tried.results) - usual_blanks)
    failing = len(tried.failures) / len(tried.results)
    return replace(fit, worth=fit.worth - 8 * more_blanks - (4 + 20 * failing if failing else 0))
