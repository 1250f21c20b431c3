"""From a term to the plainest row that does the same."""

import keyword
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion, Split
from ari_cli.artifacts.mapping_rows import Computed, Match, Unmatched
from ari_cli.artifacts.offers import OfferedRow
from ari_cli.compute.functions import FUNCTIONS
from ari_cli.examples.attempts import Attempt
from ari_cli.examples.choosing import trial
from ari_cli.examples.columns import FAILED, Column
from ari_cli.examples.terms import Term, as_written, literal, placeholder, runnable
from ari_cli.language.words import split_words
from ari_cli.migration.suggest.conversions import suggest
from ari_cli.schema.fields import value_types
from ari_cli.schema.paths import Steps, format_path, prefixes
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import admits, json_type

_VARIABLES = {"a", "b", "k", "p", "v"}  # of the comprehensions that operations write


class RowWriter:
    """What row a term needs also depends on the other rows."""

    def __init__(self, attempts: Sequence[Attempt]) -> None:
        best = [(attempt.goal.target, attempt.fits[0].term) for attempt in attempts if attempt.fits]
        self._read = {column.path for _, term in best for column in term.columns}
        self._above_read = prefixes(column.steps for _, term in best for column in term.columns)
        self._splits = [
            (term.columns[0].path, term.convert.split)
            for _, term in best
            if term.convert and term.convert.split
        ]
        self._above_written = prefixes(target for target, term in best if term.columns)

    def row(self, attempt: Attempt, term: Term) -> OfferedRow:
        target = format_path(attempt.goal.target)
        if term.constant is not ABSENT and (
            attempt.is_companion or self._always_appears(attempt.goal.target)
        ):
            return Unmatched(
                source=None, target=target, status="confident", constant=as_written(term.constant)
            )
        convert = self._conversion(attempt, term)
        if convert is not None:
            source = term.columns[0].path
            stated = None if convert == NO_CONVERSION else convert
            return Match(source=source, target=target, status="confident", convert=stated)
        return self._computed(attempt, term)

    def _always_appears(self, target: Steps) -> bool:
        """A constant stays out of an optional object as long as the other rows put nothing into it."""
        elements = [depth for depth, step in enumerate(target) if not isinstance(step, str | int)]
        start = elements[-1] + 2 if elements else 1
        return self._above_written.isdisjoint(target[:end] for end in range(start, len(target)))

    def _conversion(self, attempt: Attempt, term: Term) -> Conversion | None:
        """None if a match would do something else than the term."""
        goal, convert = attempt.goal, term.convert
        if convert is None:
            return None
        (column,) = term.columns
        keeps_empty_text = (
            term.is_copy and goal.types == {str} and (not attempt.blanks or "" in attempt.blanks)
        )
        # A match from outside a list wants an element to go into, and one from above another row only aligns.
        if (
            (column.has_empty_text and not keeps_empty_text)
            or column.level < len(goal.scope.bases) - 1
            or (not column.is_plain and column.steps in self._above_read)
            or (convert.split and not self._takes_every_piece(column, convert.split))
        ):
            return None
        if not (convert.says_what_values_mean or convert.split or convert.join):
            stated = suggest(column.field, goal.field, guess=False)
            if stated.forbids_copy or (
                stated.conversion and stated.conversion.says_what_values_mean and not stated.is_guess
            ):
                return None  # `apply` would convert by what the schemas say, which the examples deny
        return convert.model_copy(
            update=_cast(attempt, term, column, convert) | _for_blanks(attempt, column, convert)
        )

    def _takes_every_piece(self, column: Column, split: Split) -> bool:
        """A piece that no match takes would reject its record."""
        alike = [
            each for path, each in self._splits if path == column.path and each.separator == split.separator
        ]
        most = max(str(value).count(split.separator) for value in column.known_values)
        last = min([most, *(each.position or 0 for each in alike if each.rest)])
        return split.position is None or {each.position for each in alike} >= set(range(last + 1))

    def _computed(self, attempt: Attempt, term: Term) -> Computed:
        goal, text, columns = attempt.goal, runnable(term), list(term.columns)
        if text.startswith("(") and term.is_copy:
            text = text[1:-1]
        if _has_needless_places(attempt, term):
            text = f"first([int(v) if v == int(v) else v for v in compact([{text}])])"
        blank = attempt.usual_blank
        if blank in ("", []) and not term.is_total:
            text = f"first({text}, {literal(blank)})"
        if term.is_total and _needs_an_anchor(attempt, term):
            anchors = [column for column in goal.scope.plain_columns if not column.is_ever_blank]
            columns += sorted(anchors, key=lambda column: column.path not in self._read)[:1]
        inputs: dict[str, str] = {}
        for column in columns:
            name = _name_for(column, inputs)
            inputs[name], text = column.path, text.replace(placeholder(column), name)
        return Computed(target=format_path(goal.target), inputs=inputs, compute=text, status="confident")


def _cast(attempt: Attempt, term: Term, column: Column, convert: Conversion) -> dict[str, Any]:
    """It would happen anyway; on the row, a reader sees it."""
    wanted = value_types(attempt.goal.field)
    if convert.scale and _has_needless_places(attempt, term):
        return {"cast": "integer"}
    is_plain_copy = not convert.says_what_values_mean and column.is_plain and not convert.split
    if not is_plain_copy or len(wanted) != 1 or wanted & {"object", "array"}:
        return {}
    is_needed = any(not admits(list(wanted), json_type(value)) for value in column.known_values)
    return {"cast": min(wanted)} if is_needed else {}


def _has_needless_places(attempt: Attempt, term: Term) -> bool:
    """Whether it gives 4500.00 where the examples have 4500, and the target would take that as it is."""
    goal = attempt.goal
    if goal.types != {int} or "number" not in goal.field.types:
        return False
    results = goal.scope.results(term, list(goal.wanted)) + trial(goal, term).results
    decimals = [result for result in results if type(result) is Decimal]
    return any("." in str(each) for each in decimals) and all(
        each == each.to_integral_value() for each in decimals
    )


def _for_blanks(attempt: Attempt, column: Column, convert: Conversion) -> dict[str, Any]:
    if convert.default is not ABSENT:
        return {}
    blank = attempt.usual_blank
    steps: dict[str, Any] = {}
    takes_null = None in attempt.blanks or (not attempt.blanks and admits(attempt.goal.field.types, "null"))
    if not takes_null and (None in column.values or None in column.other_values):
        steps["omit_null"] = True
    is_filled_in = any(column.values[at] != blank for at in attempt.goal.blank)
    if blank in (None, "", []) and is_filled_in:
        steps["default"] = blank
    return steps


def _needs_an_anchor(attempt: Attempt, term: Term) -> bool:
    """A row all of whose inputs are absent gives nothing, so it may have to name a further one."""
    scope = attempt.goal.scope
    for of_others in False, True:
        inputs = zip(
            *(column.other_values if of_others else column.values for column in term.columns), strict=True
        )
        absent = [at for at, values in enumerate(inputs) if all(value is ABSENT for value in values)]
        if absent:
            return scope.results(term, absent[:1], of_others=of_others)[0] not in (None, FAILED)
    return False


def _name_for(column: Column, taken: Collection[str]) -> str:
    names = [split_words(step) for step in column.steps if isinstance(step, str)]
    for count in 1, 2:
        name = "_".join(word for words in names[-count:] for word in words)[-40:]
        if _is_free(name, taken):
            return name
    stem = "_".join(names[-1]) if names and "_".join(names[-1]).isidentifier() else "value"
    options = (stem, f"the_{stem}", *(f"value_{number}" for number in range(1, len(taken) + 2)))
    return next(name for name in options if _is_free(name, taken))


def _is_free(name: str, taken: Collection[str]) -> bool:
    is_reserved = keyword.iskeyword(name) or name in FUNCTIONS or name in _VARIABLES or name == "position"
    return name.isidentifier() and not is_reserved and name not in taken
