"""An adviser's rows, which count as far as they reproduce the examples."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ari_cli.artifacts.mapping_rows import Computed, Match, Tally, pairs_in
from ari_cli.artifacts.offers import SURE, Offer, OfferedRow
from ari_cli.compute.syntax import ParsedText
from ari_cli.examples.comparing import differences
from ari_cli.examples.offering import best_rows
from ari_cli.examples.pairs import Examples
from ari_cli.examples.replay import distinct_values_at, outcome_at, outside_lists, try_rows
from ari_cli.schema.paths import Steps, parse_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection

_FEWEST_FOR_PROOF = 3  # examples
# These hold a table, a pattern, a fallback or a date format, any of which may fit only the examples.
_FITTED_FUNCTIONS = frozenset(
    {"get", "first", "replace", "matches", "extract", "extract_all", "regex_replace", "date"}
)


def with_advised(offers: list[Offer], advised: Sequence[OfferedRow], examples: Examples) -> list[Offer]:
    """Advice takes the place of rows that it does better than, or as well as if they are unproven."""
    for change in _changes(advised):
        key = _target_of(change[0])[0]
        # Only the rows around it can be in its way, or line its lists up.
        around = [offer for offer in offers if _target_of(offer.row)[:1] == (key,)]
        place = outside_lists(change[0].target or "") if len(change) > 1 else _target_of(change[0])
        ousted = [offer for offer in around if _target_of(offer.row)[: len(place)] == place]
        kept = best_rows([offer for offer in around if offer not in ousted])
        made = try_rows([*change, *kept], examples)
        if made is None:
            continue
        gain = _errors(try_rows(best_rows(around), examples), key, examples) - _errors(made, key, examples)
        is_unproven = any(row.status != "confident" for row in best_rows(ousted))
        if gain > 0 or (gain == 0 and is_unproven):
            offered = [offer for row in change if (offer := _offer(row, made, examples, has_rival=gain == 0))]
            if offered:
                offers = [*(offer for offer in offers if offer not in ousted), *offered]
    return offers


def _target_of(row: OfferedRow) -> Steps:
    return parse_path(row.target or "")


def _changes(advised: Sequence[OfferedRow]) -> Iterator[list[OfferedRow]]:
    """All rows that fill one list or one text together, and then each row alone."""
    together = defaultdict(list)
    for row in advised:
        if row.target:
            together[outside_lists(row.target)].append(row)
    for rows in together.values():
        if len(rows) > 1:
            yield rows
        yield from ([row] for row in rows)


def _errors(made: list[Any] | None, key: object, examples: Examples) -> int:
    """The values below one key of the record that are not as expected. A rejected record lacks them all."""
    errors = 0
    for pair, result in zip(examples.pairs, made or [None] * len(examples.pairs), strict=True):
        if isinstance(result, Rejection):
            errors, result = errors + 1, None
        found = differences(examples.expected(pair), result, is_cell=examples.after.is_table)
        errors += sum(key in steps[:2] for steps, _, _ in found)  # under `each`, a position comes first
    return errors


def _offer(row: OfferedRow, made: list[Any], examples: Examples, *, has_rival: bool) -> Offer | None:
    """A rival is a row of ari's own that does as well, so the examples leave open which is right."""
    outcome = outcome_at(row.target or "", made, examples)
    if 2 * outcome.reproduced <= outcome.tried:
        return None
    is_copy = isinstance(row, Match) and row.convert is None
    is_proven = (
        not outcome.failures
        and outcome.reproduced >= _FEWEST_FOR_PROOF
        and distinct_values_at(row.target or "", examples) > 1
        and (is_copy or not (has_rival or _may_be_fitted(row)))
    )
    row = row.model_copy(
        update={
            "status": "confident" if is_proven else "needs-review",
            "note": None if is_proven else "advised, and the examples do not prove it",
            "examples": Tally(reproduced=outcome.reproduced, of=outcome.tried),
        }
    )
    is_one_of_several = isinstance(row, Match) and row.convert and row.convert.join
    source, target = examples.source.fields, examples.target.fields
    fields = [(source.get(one), target.get(other)) for one, other in pairs_in(row)]
    pair = next(((one.path, other.path) for one, other in fields if one and other), None)
    return Offer(row=row, pair=None if is_one_of_several else pair, weight=SURE)


def _may_be_fitted(row: OfferedRow) -> bool:
    """An adviser may have seen the examples, and then a rule that tells cases apart proves nothing."""
    if isinstance(row, Computed):
        return not row.inputs or any(map(_tells_cases_apart, ast.walk(ParsedText(row.compute).tree)))
    if isinstance(row, Match):
        convert = row.convert
        return convert is not None and bool(convert.lookup or convert.date or convert.default is not ABSENT)
    return True


def _tells_cases_apart(node: ast.AST) -> bool:
    match node:
        case ast.IfExp() | ast.BoolOp() | ast.Compare():
            return True
        case ast.comprehension(ifs=conditions):
            return bool(conditions)
        case ast.Subscript(container, key):
            is_table = isinstance(container, ast.Dict | ast.List | ast.Tuple | ast.Constant)
            return is_table or any(isinstance(inner, ast.Name) for inner in ast.walk(key))
        case ast.Call(ast.Name(function)):
            return function in _FITTED_FUNCTIONS
    return False
