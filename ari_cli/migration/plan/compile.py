"""Compile a mapping into a plan, or into the list of what stands in its way."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match, StatusRow, Unmatched
from ari_cli.migration.plan.claims import Claim
from ari_cli.migration.plan.draft import Draft, Trust
from ari_cli.migration.plan.forms import blank
from ari_cli.migration.plan.nodes import Node, is_key
from ari_cli.migration.plan.problems import Problem
from ari_cli.migration.plan.routes import Origin
from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.outline import Outline
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.wording import counted, listing
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import JsonType

_NOUNS = "same row", "match", "computed row", "constant", "dropped source field"


@dataclass(frozen=True)
class Plan:
    root: Node
    blank: Any  # the result for a record of which nothing is carried; ABSENT when there can be none
    claims: tuple[Claim, ...]  # what becomes of each source value
    record_types: tuple[JsonType, ...]  # object, array or both
    has_proposals: bool  # it rests on rows that are not accepted
    warnings: tuple[str, ...]
    is_regrouped: bool = False  # it does not turn one record into one record


def compile_plan(
    mapping: Mapping,
    sources: FieldTree,
    targets: FieldTree,
    *,
    trust: Trust = "accepted",
    omit_nulls: bool = False,
    drop_unmapped: bool = False,
    roots: tuple[Subschema | None, Subschema | None] = (None, None),
) -> Plan:
    """With `trust="confident"` and `drop_unmapped`, rows that need review are left out.

    A same row needs the `roots` of the two schemas, since its rows also hold where no fields are listed.
    """
    draft = Draft(mapping, sources, targets, trust=trust, omit_nulls=omit_nulls)
    if draft.left_out and not (trust == "confident" and drop_unmapped):
        raise AriError(_untrusted(draft.left_out, trust))
    if draft.problems:
        raise AriError(
            "the mapping cannot be carried out; correct these rows, by hand or with `ari review`:"
            + listing(draft.problems)
        )
    root: Node
    warnings = list(_warnings(draft))
    if draft.same and draft.homes:
        from ari_cli.migration.plan.unnamed import unnamed_fields  # few mappings have a use for these
        from ari_cli.migration.plan.upgrade import Upgrade

        upgrade = Upgrade(
            draft.homes, _outline(roots[0]), _outline(roots[1]), str(draft.same), omit_nulls=omit_nulls
        )
        root, claims = upgrade.root, upgrade.claims
        unnamed = unnamed_fields(draft.homes, sources, targets, upgrade.homes_at)
        if lacking := [field.path for field, counterpart in unnamed if counterpart is None]:
            advice = "kept under their names, though the target has no such field; move or drop them by a row"
            warnings.append(f"{advice}:{listing(lacking)}")
    elif all(route.aligns for route in draft.routes):
        advice = "review it, or pass --trust all" if draft.left_out else "add a match"
        raise AriError(f"the mapping has no row that carries a value; {advice}")
    else:
        root, claims = draft.layout.root, draft.layout.claims
    record_types: dict[JsonType, None] = {
        "object" if is_key(step) else "array": None for step in sources.next_steps(())
    }
    origins = [*(route.origin for route in draft.routes if route.reads), *filter(None, [draft.same])]
    has_proposals = any(origin.row.status != "accepted" for origin in origins)
    made_of_nothing = ABSENT if draft.same else blank(root)
    return Plan(
        root,
        made_of_nothing,
        tuple(claims),
        (*record_types,),
        has_proposals,
        tuple(warnings),
        bool(draft.regrouping),
    )


def _outline(root: Subschema | None) -> Outline:
    if root is None:
        raise AriError(
            "a same row needs both schemas themselves, and not only their fields; pass the schemas"
        )
    return Outline.of(root)


def plan_problems(
    mapping: Mapping, sources: FieldTree, targets: FieldTree, *, trust: Trust = "all"
) -> list[Problem]:
    """Everything that keeps the trusted rows from being carried out, in row order. Never raises."""
    return Draft(mapping, sources, targets, trust=trust).problems


def _untrusted(origins: Sequence[Origin], trust: Trust) -> str:
    counts = Counter(_noun(origin.row) for origin in origins)
    rows = " and ".join(counted(counts[noun], noun) for noun in _NOUNS if counts[noun])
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


def _noun(row: StatusRow) -> str:
    if isinstance(row, Unmatched):
        return "dropped source field" if row.source else "constant"
    return "match" if isinstance(row, Match) else f"{row.kind} row"


def _warnings(draft: Draft) -> Iterator[str]:
    doubts = [f"{route.origin}: {route.doubt}" for route in draft.routes if route.doubt]
    reinterpreted = [
        f"{route.origin}: {route.conversion.as_written()}" for route in draft.routes if route.is_reinterpreted
    ]
    for what, rows in (
        ('converted as the schemas say; to copy instead, add "scale":1 or "invert":false', reinterpreted),
        ("left out, as they are marked needs-review", draft.left_out),
        ("some values may have no conversion", doubts),
        ("not dropped, as a parent is copied whole; match the fields to keep instead", draft.carried_anyway),
    ):
        if rows:
            yield f"{what}:{listing(rows)}"
