"""Compile a mapping into a plan, or into the list of what stands in its way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ari_cli.artifacts.mapping import Mapping, Match
from ari_cli.errors import AriError
from ari_cli.migration.audit import Claim, Fate, route_claims
from ari_cli.migration.draft import Draft, Trust
from ari_cli.migration.layout import blank
from ari_cli.migration.nodes import Node
from ari_cli.migration.problems import Problem, counted, listing
from ari_cli.migration.shapes import Tree
from ari_cli.schema.fields import Field, JsonType
from ari_cli.schema.paths import Wildcard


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
    sources: Sequence[Field],
    targets: Sequence[Field],
    *,
    trust: Trust = "accepted",
    omit_nulls: bool = False,
) -> Plan:
    """With `trust="confident"`, rows that need review are left out."""
    trees = Tree(sources, "source"), Tree(targets, "target")
    draft = Draft(mapping, *trees, trust=trust, omit_nulls=omit_nulls)
    left_out = draft.left_out
    if left_out and trust == "accepted":
        matches = sum(isinstance(origin.row, Match) for origin in left_out)
        unsure = sum(origin.row.status == "needs-review" for origin in left_out)
        raise AriError(
            f"{left_out[0].place}: {counted(matches, 'match')} and "
            f"{counted(len(left_out) - matches, 'dropped source field')} are not accepted yet. "
            "Decide them with `ari review`, or pass --trust confident "
            f"(leaves out the {unsure:,} marked needs-review) or --trust all"
        )
    if draft.problems:
        raise AriError(f"the mapping cannot be carried out:{listing(draft.problems)}")
    if all(route.aligns for route in draft.routes):
        advice = "review it, or pass --trust all" if left_out else "add a match"
        raise AriError(f"the mapping has no row that carries a value; {advice}")
    warnings = []
    if left_out:
        rows = listing([f"{origin.place}: {origin.subject}" for origin in left_out])
        warnings.append(f"left out {counted(len(left_out), 'row')} marked needs-review:{rows}")
    if doubts := [
        route.origin.problem("bad-conversion", route.doubt) for route in draft.routes if route.doubt
    ]:
        warnings.append(f"some values may have no conversion:{listing(doubts)}")
    claims = [
        *(claim for route in draft.routes for claim in route_claims(route)),
        *(Claim(steps, Fate.DROPPED) for steps in draft.dropped),
        *draft.layout.claims,
    ]
    root = draft.layout.root
    record_types: dict[JsonType, None] = {
        "object" if isinstance(step, str) or step is Wildcard.VALUES else "array": None
        for step in trees[0].children(())
    }
    has_proposals = any(route.origin.row.status != "accepted" for route in draft.routes if route.source)
    return Plan(root, blank(root), tuple(claims), (*record_types,), has_proposals, tuple(warnings))


def plan_problems(
    mapping: Mapping, sources: Sequence[Field], targets: Sequence[Field], *, trust: Trust = "all"
) -> list[Problem]:
    """Everything that keeps the trusted rows from being carried out, in row order. Never raises."""
    return Draft(mapping, Tree(sources, "source"), Tree(targets, "target"), trust=trust).problems
