"""Whether the examples prove a term, and which of the source's other records would help."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from ari_cli.examples.attempts import Attempt
from ari_cli.examples.choosing import Trial, trial
from ari_cli.examples.comparing import is_blank
from ari_cli.examples.goals import Fit

_LIKELY_RIVAL = 3.0  # bits below the best
_PROOF = 8.0  # bits of evidence
_MOST_FOR_A_GUESS = 9.0  # bits that a proven pattern or condition may cost
_FEWEST = 2  # examples, for a copy
_FEWEST_FOR_MORE = 3
_FEWEST_FOR_A_GUESS = 5  # for a constant, a pattern or a condition


class Verdict(NamedTuple):
    doubt: str | None
    # By record of the source's sample: what its answer would settle.
    open_points: dict[int, set[Hashable]]


def verdict(attempt: Attempt, fit: Fit) -> Verdict:
    goal, tried = attempt.goal, trial(attempt.goal, fit.term)
    records = goal.scope.others.records
    points: dict[int, set[Hashable]] = defaultdict(set)
    doubts = []

    def doubt(reason: str, instances: list[int]) -> None:
        doubts.append(reason)
        for at in instances:
            # Each new code is a point of its own.
            code = repr(fit.term.columns[0].other_values[at]) if "partial-lookup" in fit.term.traits else None
            points[records[at]].add((goal.target, reason, code))

    if failures := tried.failures:
        doubt(f"it would reject {_of_the_sample(failures, records)}", failures)
    if lost := _lost(attempt, fit, tried):
        why = "lacks the code of" if "partial-lookup" in fit.term.traits else "gives no value for"
        doubt(f"it {why} {_of_the_sample(lost, records)}", lost)
    if unlike := _with_other_places(attempt, tried):
        doubt(f"it gives other decimal places than any example for {_of_the_sample(unlike, records)}", unlike)
    if guessed := sorted(fit.term.guessed):
        doubt(f"no example settles its condition for {_of_the_sample(guessed, records)}", guessed)
    if longer := _with_longer_lists(attempt, fit):
        doubt(f"no example has as long a list as {_of_the_sample(longer, records)}", longer)
    elif not records and _reads_a_lone_element(attempt, fit):
        doubts.append("no example has a list of several elements")
    for rival in attempt.fits:
        if rival is not fit and rival.worth >= fit.worth - _LIKELY_RIVAL and rival.net >= fit.net:
            differing = tried.differs_from(trial(goal, rival.term))
            if differing or (len(tried.results) < len(fit.right) and _may_differ(fit, rival)):
                doubt(f"{_in_words(fit, rival)} fits the examples as well", differing)
                break
    if not _is_shown_enough(attempt, fit):
        doubts.append("too few different examples show it")
    return Verdict("; ".join(doubts[:2]) or None, points)


def _of_the_sample(instances: list[int], records: list[int]) -> str:
    return f"{len({records[at] for at in instances}):,} of the source's other records"


def _lost(attempt: Attempt, fit: Fit, tried: Trial) -> list[int]:
    """The other instances that have an input and get no result, if no example is like that."""
    columns = fit.term.columns
    if "partial-lookup" not in fit.term.traits and any(
        not is_blank(column.values[at]) for at in attempt.goal.blank for column in columns
    ):
        return []
    return [at for at in tried.blanks if any(not is_blank(column.other_values[at]) for column in columns)]


def _with_other_places(attempt: Attempt, tried: Trial) -> list[int]:
    """Of amounts in text, which may have to be padded or rounded in a way that no example shows."""
    goal = attempt.goal
    places = {len(text.partition(".")[2]) for text in goal.texts.values()}
    if goal.types != {str} or not goal.is_numeric or places == {0} or len(places) > 2:
        return []
    results = enumerate(tried.results)
    return [at for at, text in results if type(text) is str and len(text.partition(".")[2]) not in places]


def _with_longer_lists(attempt: Attempt, fit: Fit) -> list[int]:
    """The examples must show an element being passed over, or the rule may as well be to take all."""
    scope = attempt.goal.scope
    longer: set[int] = set()
    for column in fit.term.columns:
        both = zip(
            column.list_lengths(scope.shown.values), column.list_lengths(scope.others.values), strict=True
        )
        for (position, shown), (_, others) in both:
            if max(shown) == position + 1:
                longer.update(at for at, length in enumerate(others) if length > position + 1)
    return sorted(longer)


def _reads_a_lone_element(attempt: Attempt, fit: Fit) -> bool:
    shown = attempt.goal.scope.shown.values
    return any(max(lengths) == 1 for column in fit.term.columns for _, lengths in column.list_lengths(shown))


def _may_differ(fit: Fit, rival: Fit) -> bool:
    """With no other records to try. Two spellings of one rule are no rivals; two date formats are."""
    if {*fit.term.columns} != {*rival.term.columns}:
        return True
    one, other = (each.term.convert and each.term.convert.date for each in (fit, rival))
    return bool(one and other and one.read != other.read)


def _in_words(fit: Fit, rival: Fit) -> str:
    others = [column.path for column in rival.term.columns if column not in fit.term.columns]
    if others:
        return f"a rule on {others[0]}"
    return "another rule" if rival.term.columns else "a constant"


def _is_shown_enough(attempt: Attempt, fit: Fit) -> bool:
    goal, term = attempt.goal, fit.term
    examples = goal.scope.examples_among(fit.right)
    if not term.columns:
        is_the_only_value = goal.field.enum == (term.constant,)
        return is_the_only_value or examples >= _FEWEST_FOR_A_GUESS
    distinct = len({goal.essences[at] for at in fit.right})
    if term.is_copy:
        return examples >= _FEWEST and (fit.evidence >= _PROOF or goal.likeness(term.columns[0]) >= 0.75)
    if term.traits & {"pattern", "condition"}:
        is_tried = bool(goal.scope.others.values) and term.cost <= _MOST_FOR_A_GUESS
        return is_tried and examples >= _FEWEST_FOR_A_GUESS and fit.evidence >= _PROOF
    # A few codes or a flag cannot give as much evidence as values that are all different.
    proof = _PROOF / 4 if 2 * distinct <= examples or "lookup" in term.traits else _PROOF
    return examples >= _FEWEST_FOR_MORE and distinct > 1 and fit.evidence >= proof
