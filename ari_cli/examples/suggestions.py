"""Rows from outside, such as an adviser's, which count as far as they reproduce the examples."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from ari_cli.artifacts.mapping_rows import Computed, Match, Tally, pairs_in
from ari_cli.artifacts.offers import SURE, Offer, OfferedRow
from ari_cli.examples.comparing import differences
from ari_cli.examples.pairs import Examples
from ari_cli.examples.replay import outcome_at, try_rows
from ari_cli.schema.paths import Steps, parse_path
from ari_cli.values.scalars import Rejection

_FEWEST_FOR_PROOF = 3  # examples


def with_suggested(offers: list[Offer], suggested: Sequence[OfferedRow], examples: Examples) -> list[Offer]:
    """A suggestion takes the place of rows that it does better than, or as well as if they are unproven."""
    for change in _changes(suggested):
        targets = [parse_path(row.target or "") for row in change]
        # Only the rows around it can be in its way, or line its lists up.
        around = [offer for offer in offers if _steps(offer)[:1] == targets[0][:1]]
        is_whole_list = len(change) > 1
        places = [_outside_lists(target) for target in targets] if is_whole_list else targets
        ousted = [offer for offer in around if any(_steps(offer)[: len(place)] == place for place in places)]
        kept = best_rows([offer for offer in around if offer not in ousted])
        before, after = try_rows(best_rows(around), examples), try_rows([*change, *kept], examples)
        if after is None:
            continue
        errors = [_errors(made, targets[0][0], examples) for made in (before, after)]
        is_open = any(row.status != "confident" for row in best_rows(ousted))
        if errors[1] < errors[0] or (errors[1] == errors[0] and is_open):
            offered = [offer for row in change if (offer := _offer(row, after, examples))]
            if offered:
                offers = [*(offer for offer in offers if offer not in ousted), *offered]
    return offers


def best_rows(offers: Sequence[Offer]) -> list[OfferedRow]:
    firsts: dict[str | None, OfferedRow] = {}
    for offer in offers:
        firsts.setdefault(offer.row.target, offer.row)
    return list(firsts.values())


def _steps(offer: Offer) -> Steps:
    return parse_path(offer.row.target or "")


def _outside_lists(target: Steps) -> Steps:
    return tuple(takewhile(lambda step: type(step) is str, target))


def _changes(suggested: Sequence[OfferedRow]) -> Iterator[list[OfferedRow]]:
    """All rows that fill one list or one text together, and then each row alone."""
    together = defaultdict(list)
    for row in suggested:
        if row.target:
            together[_outside_lists(parse_path(row.target))].append(row)
    for rows in together.values():
        yield from [rows] if len(rows) > 1 else []
        yield from ([row] for row in rows)


def _errors(made: list[object] | None, key: object, examples: Examples) -> float:
    """The values below one key of the record that are not as expected. A rejected record counts for many."""
    errors = 0
    for pair, result in zip(examples.pairs, made or [None] * len(examples.pairs), strict=True):
        if isinstance(result, Rejection):
            errors, result = errors + 1, None
        found = differences(examples.expected(pair), result, is_cell=examples.after.is_table)
        errors += sum(key in steps[:2] for steps, _, _ in found)
    return errors


def _is_too_simple_to_memorize(row: OfferedRow) -> bool:
    """An adviser may have seen the examples, and fitted a table, a pattern or a condition to them."""
    if isinstance(row, Computed):
        return bool(row.inputs) and not re.search(r"\bif\b|\bget\(|\}\[|extract|regex|matches", row.compute)
    return isinstance(row, Match) and not (row.convert and row.convert.lookup)


def _offer(row: OfferedRow, made: list[object], examples: Examples) -> Offer | None:
    outcome = outcome_at(row.target or "", made, examples)
    if 2 * outcome.reproduced <= outcome.tried:
        return None
    is_proven = (
        not outcome.failures and outcome.reproduced >= _FEWEST_FOR_PROOF and _is_too_simple_to_memorize(row)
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
