"""From what was found for each target to the offers among which the solver chooses."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ari_cli.artifacts.mapping_rows import Match, Tally, Unmatched
from ari_cli.artifacts.offers import BY_NAME, SURE, Offer, OfferedRow
from ari_cli.examples.attempts import Attempt
from ari_cli.examples.certainty import verdict
from ari_cli.examples.columns import Column
from ari_cli.examples.goals import Fit, Goal
from ari_cli.examples.rows import RowWriter
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.paths import Wildcard, format_path, prefixes
from ari_cli.values.absence import ABSENT

_NAMES_MAY_DECIDE = 8.0  # bits below the best
_MOST_OFFERS = 6


class Offering:
    def __init__(self, attempts: Sequence[Attempt]) -> None:
        self._writer = RowWriter(attempts)
        # By record of the source's sample: what its answer would settle, and the path that this is about.
        self.open_points: dict[int, dict[Hashable, str]] = defaultdict(dict)
        targets = [attempt.goal.target for attempt in attempts if attempt.fits]
        # The lists whose elements are written by position, of which there is a second.
        self._tuples = {target[: target.index(1)] for target in targets if 1 in target}
        self.offers = [offer for attempt in attempts for offer in self._offers(attempt)]
        self.offers += _alignments(attempts, self.offers)

    def _offers(self, attempt: Attempt) -> Iterator[Offer]:
        goal = attempt.goal
        if not goal.wanted:
            yield from _always_blank(attempt)
        # Another rule for an element might leave a gap before the next.
        is_in_tuple = not self._tuples.isdisjoint(prefixes([goal.target]))
        for fit in attempt.fits[:1] if is_in_tuple else _contenders(attempt):
            doubt, points = verdict(attempt, fit)
            row = self._writer.row(attempt, fit.term).model_copy(update={"examples": _tally(goal, fit)})
            if fit is attempt.fits[0]:
                for record, own in points.items():
                    self.open_points[record] |= dict.fromkeys(own, format_path(goal.target))
            column = _main_column(goal, fit)
            pair = (column.field.path, goal.field.path) if column else None
            yield Offer(row=with_doubt(row, doubt), pair=pair, weight=_weight(attempt, fit) if pair else 0)


def best_rows(offers: Sequence[Offer]) -> list[OfferedRow]:
    """The first for each target."""
    firsts: dict[str | None, OfferedRow] = {}
    for offer in offers:
        firsts.setdefault(offer.row.target, offer.row)
    return list(firsts.values())


def with_doubt(row: OfferedRow, doubt: str | None) -> OfferedRow:
    found = doubted(row, doubt) if doubt else row
    assert isinstance(found, OfferedRow)
    return found


def _main_column(goal: Goal, fit: Fit) -> Column | None:
    return max(fit.term.columns, key=goal.likeness, default=None)


def _contenders(attempt: Attempt) -> list[Fit]:
    """The best term on each field, among those that the examples cannot tell from the very best."""
    by_field: dict[str | None, Fit] = {}
    for fit in attempt.fits:
        best, column = attempt.fits[0], _main_column(attempt.goal, fit)
        is_alike = fit.term.cost <= best.term.cost + 1 or not fit.term.columns
        if fit.net >= best.net and fit.worth >= best.worth - _NAMES_MAY_DECIDE and is_alike:
            by_field.setdefault(column.field.path if column else None, fit)
    return list(by_field.values())[:_MOST_OFFERS]


def _weight(attempt: Attempt, fit: Fit) -> float:
    best = attempt.fits[0]
    return round(SURE - (best.worth - fit.worth), 2) if best.term.columns else BY_NAME


def _tally(goal: Goal, fit: Fit) -> Tally:
    records = goal.scope.shown.records
    failed = {records[at] for at in fit.wrong | fit.missed}
    tried = failed | {records[at] for at in fit.right}
    return Tally(reproduced=len(tried - failed), of=len(tried))


def _always_blank(attempt: Attempt) -> Iterator[Offer]:
    """A null or an empty value that every example has. Any match by name outranks it."""
    blank, target = attempt.usual_blank, attempt.goal.target
    is_at_top = len(target) == 1 and type(target[0]) is str
    if is_at_top and len(attempt.blanks) > 1 and blank is not ABSENT:
        row = Unmatched(source=None, target=format_path(target), status="confident", constant=blank)
        yield Offer(row=with_doubt(row, "it is empty in every example"))


def _alignments(attempts: Sequence[Attempt], offers: Sequence[Offer]) -> list[Offer]:
    """A match of each two lists, so that no row is in doubt about which one it follows."""
    sure = {offer.row.target for offer in offers if offer.row.status == "confident"}
    lists: dict[tuple[str, str], bool] = {}
    for attempt in attempts:
        for source, target in attempt.walks if attempt.fits else ():
            if len(source) > 1 and len(target) > 1 and isinstance(source[-1], Wildcard):
                pair = format_path(source[:-1]), format_path(target[:-1])
                lists[pair] = lists.get(pair, False) or format_path(attempt.goal.target) in sure
    return [
        Offer(row=Match(source=source, target=target, status="confident" if is_sure else "needs-review"))
        for (source, target), is_sure in lists.items()
    ]
