"""Advised rows, run on the examples."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ari_cli.advice.shown_values import as_json, example_values, value_at
from ari_cli.artifacts.advice_rows import Advised
from ari_cli.examples.learning import learn
from ari_cli.examples.pairs import ExamplePair, Examples
from ari_cli.examples.replay import Outcome, outcome_at, outside_lists, try_rows
from ari_cli.schema.fields import Side
from ari_cli.schema.paths import parse_path, prefixes
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

_SHOWN_EXAMPLES, _SHOWN_FAILURES, _LONGEST_VALUE = 10, 2, 1200


class Verifier:
    def __init__(self, examples: Examples, *, send_values: bool) -> None:
        self._examples, self._send_values = examples, send_values
        self._learned = learn(examples).rows

    def values(self, side: Side) -> dict[str, str]:
        """For a listing: those of a few examples, spread over all."""
        examples, count = self._examples, min(len(self._examples.pairs), _SHOWN_EXAMPLES)
        pairs = [examples.pairs[number * len(examples.pairs) // count] for number in range(count)]
        if side == "source":
            return example_values(examples.source.fields, list(map(examples.given, pairs)))
        return example_values(examples.target.fields, list(map(examples.expected, pairs)))

    def unproven(self) -> set[str]:
        """The plain targets for which ari has found no row of its own that the examples prove."""
        fields = self._examples.target.fields
        sure = (row for row in self._learned if row.status == "confident" and row.examples)
        proven = {fields.declared(parse_path(row.target or "")) for row in sure}
        leaves = (field.path for field in fields if not fields.children(field.path))
        return {
            path for path in leaves if proven.isdisjoint([parse_path(path), *prefixes([parse_path(path)])])
        }

    def outcomes(self, rows: Sequence[Advised]) -> list[Outcome | None]:
        """None for a row that cannot be carried out. In a list, the rows around it may line it up."""
        neighbours = defaultdict(list)
        for row in rows:
            neighbours[outside_lists(row.target)].append(row.as_proposal())
        together = {place: try_rows(group, self._examples) for place, group in neighbours.items()}
        outcomes = []
        for row in rows:
            place = outside_lists(row.target)
            learned = [
                own
                for own in self._learned
                if outside_lists(own.target or "") == place and own.target != row.target
            ]
            alone = try_rows([row.as_proposal()], self._examples)
            attempts = [together[place], alone]
            if learned:
                attempts.append(try_rows([row.as_proposal(), *learned], self._examples))
            found = (outcome_at(row.target, made, self._examples) for made in attempts if made is not None)
            outcomes.append(min(found, key=lambda outcome: len(outcome.failures), default=None))
        return outcomes

    def complaint(self, row: Advised, outcome: Outcome | None) -> str:
        """For the adviser. It has values only if the user allows them to be sent."""
        written = row.line(without=("reason", "confidence")).strip()
        if outcome is None:
            return f"Your row {written} cannot be carried out: its lists do not line up, or its types differ."
        parts = [f"Your row {written} fails on {len(outcome.failures)} of {outcome.tried} examples."]
        for failure in outcome.failures[:_SHOWN_FAILURES] if self._send_values else ():
            given = self._inputs(row, self._examples.pairs[failure.example])
            expected, got = _shown(failure.expected), _shown(failure.got)
            parts.append(f"From {given} it must give {expected}, and gives {got}.")
        return " ".join(parts)

    def _inputs(self, row: Advised, pair: ExamplePair) -> str:
        fields, record = self._examples.source.fields, self._examples.given(pair)
        values = (value_at(record, fields.declared(parse_path(path)) or ()) for path in row.sources)
        inputs = (f"{path} = {_shown(value)}" for path, value in zip(row.sources, values, strict=True))
        return ", ".join(inputs) or "no input"


def _shown(value: Any) -> str:
    if isinstance(value, Rejection):
        return f"the error {as_json(value.reason, _LONGEST_VALUE)}"
    return "nothing" if value is ABSENT else as_json(value, _LONGEST_VALUE)
