"""From examples to evidence: rows that reproduce them, and what they leave open.

`structure` goes down the records after, and makes a goal of each target. `search` asks the `operations` for
terms that meet it, and `goals` weighs them. `rows` and `certainty` turn the best into offers. Last, the best
rows are run on the examples as `apply` would run them, so that each count is true.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import MAX_EMAX, MIN_EMIN, localcontext
from typing import Any, NamedTuple

from ari_cli.artifacts.mapping_rows import Computed, Match, Tally, Unmatched
from ari_cli.artifacts.offers import ExampleEvidence, Offer, OfferedRow
from ari_cli.examples.advised_rows import with_advised
from ari_cli.examples.attempts import Attempt
from ari_cli.examples.offering import Offering, best_rows, with_doubt
from ari_cli.examples.pairs import Examples
from ari_cli.examples.replay import Difference, Outcome, names_in, outcome_at, try_rows
from ari_cli.examples.selection import selected, survey
from ari_cli.examples.start import other_records, start_of
from ari_cli.examples.structure import StructureSearch
from ari_cli.examples.telling_records import TellingRecord, most_telling
from ari_cli.examples.workable import workable
from ari_cli.schema.paths import format_path, parse_path, prefixes
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

_COUNTEREXAMPLES, _MOST_COUNTEREXAMPLES = 10, 100  # for each row, and in all


@dataclass(frozen=True)
class Lesson:
    """Only `evidence` may be written to a file. The rest holds the examples' values."""

    evidence: ExampleEvidence
    gaps: list[Difference]  # an example for each target that nothing explains
    failures: list[Difference]  # the first example that each row does not reproduce
    undeclared: list[str]  # places in the records after that the target schema lacks
    telling_records: list[TellingRecord]

    @property
    def rows(self) -> list[OfferedRow]:
        """The best for each target. One that is not `confident` is not proven."""
        return best_rows(self.evidence.offers)

    @property
    def unexplained(self) -> list[str]:
        return [gap.path for gap in self.gaps]


def learn(examples: Examples, advised: Sequence[OfferedRow] = ()) -> Lesson:
    pairs, sources = list(enumerate(examples.pairs)), examples.source.fields
    before = survey((number, examples.before.records[at]) for number, pair in pairs for at in pair.before)
    after = survey((number, examples.after.records[at]) for number, pair in pairs for at in pair.after)
    others = other_records(examples)
    chosen = selected(examples, before, after)
    found = _search(examples, chosen, others, advised)
    # A rule may fail on an example that the search has not seen, which then has something to teach.
    failing = {
        each.example for outcome in found.outcomes.values() for each in outcome.failures[:_COUNTEREXAMPLES]
    }
    unseen = sorted(failing.difference(chosen))
    if unseen:
        found = _search(examples, sorted([*chosen, *unseen[:_MOST_COUNTEREXAMPLES]]), others, advised)
    shown_sources = before.filled(sources)
    evidence = ExampleEvidence(
        offers=tuple(_counted(offer, found.outcomes.get(offer.row.target)) for offer in found.offers),
        unexplained=tuple(map(_unexplained, found.gaps)),
        shown_sources=tuple(shown_sources),
        shown_targets=tuple(after.filled(examples.target.fields)),
    )
    if any(path not in shown_sources for path in sources.positions):
        for number, record in others.items():
            new = [path for path in survey([(0, record)]).filled(sources) if path not in shown_sources]
            found.open_points[number] |= {path: path for path in new if not sources.children(path)}
    failures = [each for outcome in found.outcomes.values() for each in outcome.failures[:1]]
    return Lesson(evidence, found.gaps, failures, found.undeclared, most_telling(found.open_points))


class _Round(NamedTuple):
    offers: list[Offer]
    outcomes: dict[str | None, Outcome]  # by target, on all examples
    gaps: list[Difference]
    undeclared: list[str]
    open_points: dict[int, dict[Hashable, str]]


def _search(
    examples: Examples, chosen: list[int], others: dict[int, Any], advised: Sequence[OfferedRow]
) -> _Round:
    some = replace(examples, pairs=[examples.pairs[number] for number in chosen])
    start, target = start_of(some, others), examples.target
    structure = StructureSearch(
        target.fields, is_inferred=target.inferred, is_cell=examples.after.is_table, rows=start.rows
    )
    with localcontext(Emin=MIN_EMIN, Emax=MAX_EMAX):  # a record may hold 1e9999999
        attempts = structure.explain_all(start.scope, (), start.wanted)
        offering = Offering(attempts)
    offers = with_advised(workable(offering.offers, some, list(others.values())), advised, some)
    undeclared = list(dict.fromkeys(map(format_path, structure.undeclared)))
    return _Round(
        offers,
        _outcomes(offers, examples),
        list(_gaps(attempts, offers, examples, chosen)),
        undeclared,
        offering.open_points,
    )


def _outcomes(offers: list[Offer], examples: Examples) -> dict[str | None, Outcome]:
    rows = best_rows(offers)
    made = try_rows(rows, examples) or [ABSENT] * len(examples.pairs)
    outcomes = {}
    for row in rows:
        if row.examples:
            tried, failures = outcome_at(row.target or "", made, examples)
            # An example that another row rejects says nothing of this one.
            own = [
                each
                for each in failures
                if not isinstance(each.got, Rejection) or _is_at_fault(row, each.got)
            ]
            outcomes[row.target] = Outcome(tried - len(failures) + len(own), own)
    return outcomes


def _counted(offer: Offer, outcome: Outcome | None) -> Offer:
    """With its final count, and a doubt if it fails on an example. Rivals fare as the best offer does."""
    if outcome is None:
        return offer
    row = offer.row.model_copy(update={"examples": Tally(reproduced=outcome.reproduced, of=outcome.tried)})
    if outcome.failures:
        lines = ", ".join(str(each.line) for each in outcome.failures[:3])
        more = " and others" if len(outcome.failures) > 3 else ""
        row = with_doubt(row, f"it does not reproduce the example on line {lines}{more}")
    if isinstance(row, Match | Computed):
        chance = 0.99 if row.status == "confident" else 0.9 * (outcome.reproduced + 1) / (outcome.tried + 2)
        row = row.model_copy(update={"confidence": round(chance, 2)})
    return offer.model_copy(update={"row": row})


def _is_at_fault(row: OfferedRow, rejection: Rejection) -> bool:
    paths = row.inputs.values() if isinstance(row, Computed) else filter(None, [row.source])
    return any(names_in(path) == names_in(rejection.path) for path in paths)


def _gaps(
    attempts: Sequence[Attempt], offers: Sequence[Offer], examples: Examples, chosen: list[int]
) -> Iterator[Difference]:
    fields = examples.target.fields
    written = {parse_path(offer.row.target or "") for offer in offers if offer.row.examples}
    general = {fields.declared(steps) for steps in written}
    above = prefixes(filter(None, general))
    for attempt in attempts:
        goal = attempt.goal
        declared = fields.declared(goal.target) or ()
        is_written = goal.target in written or declared in written
        is_inside_written = not general.isdisjoint(prefixes([declared]))
        if goal.wanted and not (is_written or is_inside_written or declared in above):
            at = min(goal.wanted)
            number = chosen[goal.scope.shown.records[at]]
            line = examples.line(examples.pairs[number])
            yield Difference(number, line, format_path(goal.target), goal.wanted[at], ABSENT)


def _unexplained(gap: Difference) -> Unmatched:
    note = f"nothing explains its values, such as that of the example on line {gap.line}"
    return Unmatched(source=None, target=gap.path, status="needs-review", note=note)
