"""Offers that are right one by one may still not work together."""

from collections.abc import Iterator, Sequence
from typing import Any

from ari_cli.artifacts.offers import Offer, OfferedRow
from ari_cli.examples.offering import best_rows
from ari_cli.examples.pairs import Examples
from ari_cli.examples.replay import draft_of, mapping_with, refusals
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.run.transform import maker
from ari_cli.schema.paths import ROOT, Steps, parse_path
from ari_cli.values.scalars import Rejection


def workable(offers: list[Offer], examples: Examples, others: Sequence[Any]) -> list[Offer]:
    """Without the targets whose rows `apply` would refuse, or that would leave a gap in a list."""
    records = [*map(examples.given, examples.pairs), *(() if examples.inputs.group_by else others)]
    while True:
        rows = best_rows(offers)
        draft = draft_of(mapping_with(rows, examples), examples)
        given_up = {rows[each.row].target for each in refusals(draft) if each.row is not None}
        given_up = given_up or _after_gaps(rows, draft, records)
        if not given_up:
            return offers
        offers = [offer for offer in offers if offer.row.target not in given_up]


def _after_gaps(rows: Sequence[OfferedRow], draft: Draft, records: Sequence[Any]) -> set[str | None]:
    targets = {row.target: parse_path(row.target or ROOT) for row in rows}
    writes_second_element = any(1 in steps for steps in targets.values())
    gaps = set(_gaps(draft, records)) if writes_second_element else set()
    return {target for target, steps in targets.items() if any(_is_after(steps, gap) for gap in gaps)}


def _gaps(draft: Draft, records: Sequence[Any]) -> Iterator[Steps]:
    make = maker(draft.layout.root)
    for record in records:
        try:
            make([record])
        except Rejection as rejection:
            yield parse_path(rejection.path or ROOT)


def _is_after(target: Steps, gap: Steps) -> bool:
    if not gap or len(target) < len(gap) or target[: len(gap) - 1] != gap[:-1]:
        return False
    own, empty = target[len(gap) - 1], gap[-1]
    return isinstance(own, int) and isinstance(empty, int) and own > empty
