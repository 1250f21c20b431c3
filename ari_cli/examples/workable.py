"""Offers that are right one by one may still not work together."""

from collections.abc import Iterator, Sequence
from typing import Any

from ari_cli.artifacts.offers import Offer
from ari_cli.examples.offering import best_rows
from ari_cli.examples.pairs import Examples
from ari_cli.examples.replay import mapping_with
from ari_cli.migration.plan.draft import Draft
from ari_cli.migration.run.transform import maker
from ari_cli.schema.paths import ROOT, Steps, parse_path
from ari_cli.values.scalars import Rejection


def workable(offers: list[Offer], examples: Examples, others: Sequence[Any]) -> list[Offer]:
    """Without the targets whose rows `apply` would refuse, or that would leave a gap in a list."""
    records = [*map(examples.given, examples.pairs), *(() if examples.inputs.group_by else others)]
    while True:
        rows = best_rows(offers)
        draft = Draft(
            mapping_with(rows, examples), examples.source.fields, examples.target.fields, trust="all"
        )
        problems = (each for each in draft.problems if each.rule != "required-unfilled")
        given_up = {rows[each.row].target for each in problems if each.row is not None}
        if not given_up and any(1 in parse_path(row.target or ROOT) for row in rows):
            gaps = set(_gaps(draft, records))
            given_up = {
                row.target
                for row in rows
                if any(_is_after(parse_path(row.target or ROOT), gap) for gap in gaps)
            }
        if not given_up:
            return offers
        offers = [offer for offer in offers if offer.row.target not in given_up]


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
