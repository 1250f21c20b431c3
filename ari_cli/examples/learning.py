"""From examples to evidence: rows that reproduce them, and what they leave open.

`structure` goes down the records after, and makes a goal of each target. `search` asks the `operations` for
terms that meet it, and `goals` weighs them. `rows` and `certainty` turn the best into offers. Last, the best
rows are run on the examples as `apply` would run them, so that each count is true.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ari_cli.artifacts.mapping_rows import Computed, Match, Tally, Unmatched
from ari_cli.artifacts.offers import ExampleEvidence, Offer, OfferedRow
from ari_cli.examples.comparing import leaves
from ari_cli.examples.offering import Offering, with_doubt
from ari_cli.examples.pairs import Examples
from ari_cli.examples.questions import Question, worth_asking
from ari_cli.examples.replay import Difference, Outcome, mapping_with, names_in, outcome_at, try_rows
from ari_cli.examples.roots import root_of
from ari_cli.examples.structure import Explainer, Finding
from ari_cli.examples.suggestions import best_rows, with_suggested
from ari_cli.migration.plan.draft import Draft
from ari_cli.schema.paths import format_path, parse_path, prefixes
from ari_cli.schema.tree import FieldTree
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

MOST_LEARNED = 2000  # pairs; `check` replays all


@dataclass(frozen=True)
class Lesson:
    """Only `evidence` may be written to a file. The rest holds the examples' values."""

    evidence: ExampleEvidence
    gaps: list[Difference]  # an example for each target that nothing explains
    failures: list[Difference]  # the first example that each row does not reproduce
    undeclared: list[str]  # places in the records after that the target schema lacks
    questions: list[Question]

    @property
    def rows(self) -> list[OfferedRow]:
        """The best for each target. One that is not `confident` is not proven."""
        return best_rows(self.evidence.offers)

    @property
    def unexplained(self) -> list[str]:
        return [gap.path for gap in self.gaps]


def learn(examples: Examples, suggested: Sequence[OfferedRow] = ()) -> Lesson:
    examples = replace(examples, pairs=examples.pairs[:: 1 + (len(examples.pairs) - 1) // MOST_LEARNED])
    root, target = root_of(examples), examples.target
    explainer = Explainer(
        target.fields, is_inferred=target.inferred, is_cell=examples.after.is_table, rows=root.rows
    )
    findings = explainer.explain_all(root.scope, (), root.wanted)
    offering = Offering(findings)
    offers = with_suggested(_workable(offering.offers, examples), suggested, examples)
    offers, failures = _replayed(offers, examples)
    gaps = list(_gaps(findings, offers, examples))
    shown_sources = _filled(
        (examples.before.records[at] for pair in examples.pairs for at in pair.before), examples.source.fields
    )
    shown_targets = _filled(
        (examples.after.records[at] for pair in examples.pairs for at in pair.after), target.fields
    )
    evidence = ExampleEvidence(
        offers=tuple(offers),
        unexplained=tuple(map(_unexplained, gaps)),
        shown_sources=tuple(shown_sources),
        shown_targets=tuple(shown_targets),
    )
    points = offering.open_points
    for number, record in root.others.items():
        unseen = _filled([record], examples.source.fields).keys() - shown_sources.keys()
        points[number] |= {path: path for path in sorted(unseen) if not examples.source.fields.children(path)}
    undeclared = list(dict.fromkeys(map(format_path, explainer.undeclared)))
    return Lesson(evidence, gaps, failures, undeclared, worth_asking(points))


def _workable(offers: list[Offer], examples: Examples) -> list[Offer]:
    """Without the targets whose rows `apply` would refuse."""
    while True:
        rows = best_rows(offers)
        draft = Draft(
            mapping_with(rows, examples), examples.source.fields, examples.target.fields, trust="all"
        )
        refused = {
            rows[each.row].target
            for each in draft.problems
            if each.row is not None and each.rule != "required-unfilled"
        }
        if not refused:
            return offers
        offers = [offer for offer in offers if offer.row.target not in refused]


def _replayed(offers: list[Offer], examples: Examples) -> tuple[list[Offer], list[Difference]]:
    """Each offer with its final count, and a doubt if it fails on an example."""
    rows = [row for row in best_rows(offers) if row.examples]
    made = try_rows(best_rows(offers), examples) or []
    outcomes: dict[str | None, Outcome] = {}
    for row in rows:
        outcome = outcome_at(row.target or "", made, examples)
        # Another row may have rejected the record. If this one did, the search has counted that.
        own = [
            each
            for each in outcome.failures
            if not isinstance(each.got, Rejection) or _is_at_fault(row, each.got)
        ]
        outcomes[row.target] = Outcome(outcome.tried, own)

    def counted(offer: Offer) -> Offer:
        outcome = outcomes.get(offer.row.target)
        if outcome is None:
            return offer
        row = offer.row.model_copy(
            update={"examples": Tally(reproduced=outcome.reproduced, of=outcome.tried)}
        )
        if outcome.failures:
            lines = ", ".join(str(each.line) for each in outcome.failures[:3])
            more = " and others" if len(outcome.failures) > 3 else ""
            row = with_doubt(row, f"it does not reproduce the example on line {lines}{more}")
        if isinstance(row, Match | Computed):
            chance = (
                0.99 if row.status == "confident" else 0.9 * (outcome.reproduced + 1) / (outcome.tried + 2)
            )
            row = row.model_copy(update={"confidence": round(chance, 2)})
        return offer.model_copy(update={"row": row})

    return list(map(counted, offers)), [
        each for outcome in outcomes.values() for each in outcome.failures[:1]
    ]


def _is_at_fault(row: OfferedRow, rejection: Rejection) -> bool:
    paths = row.inputs.values() if isinstance(row, Computed) else filter(None, [row.source])
    return any(names_in(path) == names_in(rejection.path) for path in paths)


def _gaps(findings: Sequence[Finding], offers: Sequence[Offer], examples: Examples) -> Iterator[Difference]:
    fields = examples.target.fields
    written = {parse_path(offer.row.target or "") for offer in offers if offer.row.examples}
    general = {fields.declared(steps) for steps in written}
    above = prefixes(filter(None, general))
    for finding in findings:
        goal = finding.goal
        declared = fields.declared(goal.target) or ()
        is_covered = (
            goal.target in written or (declared in written) or not general.isdisjoint(prefixes([declared]))
        )
        if goal.wanted and not is_covered and declared not in above:
            at = min(goal.wanted)
            pair = examples.pairs[goal.scope.shown.records[at]]
            yield Difference(examples.line(pair), format_path(goal.target), goal.wanted[at], ABSENT)


def _unexplained(gap: Difference) -> Unmatched:
    note = f"nothing explains its values, such as that of the example on line {gap.line}"
    return Unmatched(source=None, target=gap.path, status="needs-review", note=note)


def _filled(records: Iterable[Any], fields: FieldTree) -> dict[str, None]:
    """The paths of the fields in which some of the records have a value, in schema order."""
    places = {place for record in records for place, _ in leaves(record)}
    found = {
        field.path
        for place in places
        for end in range(len(place))
        if (field := fields.field_at(place[: end + 1]))
    }
    return dict.fromkeys(sorted(found, key=fields.positions.__getitem__))
