"""Compile a mapping into a plan, or into the list of what stands in its way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match
from ari_cli.migration.plan.claims import Claim, Fate, route_claims
from ari_cli.migration.plan.draft import Draft, Trust
from ari_cli.migration.plan.layout import blank
from ari_cli.migration.plan.nodes import Node
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Origin
from ari_cli.migration.suggest.suggestion import as_json
from ari_cli.schema.paths import Wildcard
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.wording import counted, listing
from ari_cli.values.scalars import JsonType


@dataclass(frozen=True)
class Plan:
    root: Node
    blank: Any  # the result for a record of which nothing is carried; ABSENT when there can be none
    claims: tuple[Claim, ...]  # what becomes of each source value
    record_types: tuple[JsonType, ...]  # object, array or both
    has_proposals: bool  # it rests on rows that are not accepted
    warnings: tuple[str, ...]


def compile_plan(
    mapping: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    *,
    trust: Trust = "accepted",
    omit_nulls: bool = False,
    drop_unmapped: bool = False,
) -> Plan:
    """With `trust="confident"` and `drop_unmapped`, rows that need review are left out."""
    draft = Draft(mapping, sources, targets, trust=trust, omit_nulls=omit_nulls)
    if draft.left_out and not (trust == "confident" and drop_unmapped):
        raise AriError(_untrusted(draft.left_out, trust))
    if draft.problems:
        raise AriError(
            "the mapping cannot be carried out; correct these rows, by hand or with `ari review`:"
            + listing(draft.problems)
        )
    if all(route.aligns for route in draft.routes):
        advice = "review it, or pass --trust all" if draft.left_out else "add a match"
        raise AriError(f"the mapping has no row that carries a value; {advice}")
    claims = [
        *(claim for route in draft.routes for claim in route_claims(route)),
        *(Claim(steps, Fate.DROPPED) for steps in draft.dropped),
        *draft.layout.claims,
    ]
    root = draft.layout.root
    record_types: dict[JsonType, None] = {
        "object" if isinstance(step, str) or step is Wildcard.VALUES else "array": None
        for step in sources.next_steps(())
    }
    has_proposals = any(route.origin.row.status != "accepted" for route in draft.routes if route.source)
    return Plan(root, blank(root), tuple(claims), (*record_types,), has_proposals, tuple(_warnings(draft)))


def plan_problems(
    mapping: Mapping, sources: FieldTree, targets: FieldTree, *, trust: Trust = "all"
) -> list[Problem]:
    """Everything that keeps the trusted rows from being carried out, in row order. Never raises."""
    return Draft(mapping, sources, targets, trust=trust).problems


def _untrusted(origins: Sequence[Origin], trust: Trust) -> str:
    matches = sum(isinstance(origin.row, Match) for origin in origins)
    counts = (matches, "match"), (len(origins) - matches, "dropped source field")
    rows = " and ".join(counted(count, noun) for count, noun in counts if count)
    if trust == "confident":
        return (
            f"still marked needs-review: {rows}. Decide them with `ari review`, pass --trust all, "
            f"or add --drop-unmapped to leave their values behind:{listing(origins)}"
        )
    unsure = sum(origin.row.status == "needs-review" for origin in origins)
    return (
        f"{origins[0].place}: not accepted yet: {rows}, of which {unsure:,} marked needs-review. "
        "Decide them with `ari review`, or pass --trust confident or --trust all"
    )


def _warnings(draft: Draft) -> Iterator[str]:
    doubts = [f"{route.origin}: {route.doubt}" for route in draft.routes if route.doubt]
    reinterpreted = [
        f"{route.origin}: {as_json(route.conversion)}" for route in draft.routes if route.is_reinterpreted
    ]
    for what, rows in (
        ('converted as the schemas say; to copy instead, add "scale":1 or "invert":false', reinterpreted),
        ("left out, as they are marked needs-review", draft.left_out),
        ("some values may have no conversion", doubts),
        ("not dropped, as a parent is copied whole; match the fields to keep instead", draft.carried_anyway),
    ):
        if rows:
            yield f"{what}:{listing(rows)}"
