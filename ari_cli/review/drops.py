"""The sources that a mapping would drop, as one list for a person to read and accept."""

from collections.abc import Sequence
from typing import NamedTuple

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Rejected, Same, Unmatched, pairs_in
from ari_cli.language.words import squashed
from ari_cli.mapping.coverage import without_covered
from ari_cli.mapping.decisions import ends, needs_no_match, paths_in
from ari_cli.mapping.elements import qualifiers
from ari_cli.review.answers import group_rows, open_rows, with_accepted
from ari_cli.schema.paths import ROOT, parse_path
from ari_cli.schema.tree import FieldTree, Trees

_NAMESAKE = 0.1  # as a chance of being the counterpart, whatever the model thinks


class DroppedSource(NamedTuple):
    row: Unmatched
    risk: float  # higher where a counterpart is likelier to have been missed
    remark: str

    def __str__(self) -> str:
        return f"{self.row.source}  ({self.remark})" if self.remark else str(self.row.source)


def drops_by_risk(mapping: Mapping) -> list[DroppedSource]:
    """The unmatched sources that are not accepted, the likeliest mistakes first. It needs no schemas."""
    rows = without_covered(mapping.rows, keeps=needs_no_match)
    unmatched = [row for row in rows if isinstance(row, Unmatched) and row.status != "accepted"]
    free_targets = {plain_name(row.target): row.target for row in reversed(unmatched) if row.target}
    matched = [source for row in rows for source, _ in pairs_in(row)]
    sources = FieldTree.of_paths([*matched, *(row.source for row in unmatched if row.source)])
    above_matches = sources.above(matched)
    drops = []
    for row in unmatched:
        if row.source is None:
            continue
        risk = sum(other.confidence for other in row.alternatives)
        remarks = [f"closest: {other.path}, {other.confidence:.2f}" for other in row.alternatives[:1]]
        if row.source in above_matches:
            risk, remarks = -1, ["only a container; the fields in it have their own rows"]
        elif namesake := free_targets.get(plain_name(row.source)):
            risk += _NAMESAKE
            remarks.insert(0, f"nothing fills {namesake}")
        drops.append(DroppedSource(row, risk, "; ".join(filter(None, [*remarks, row.note]))))
    return sorted(drops, key=lambda drop: -drop.risk)


def undecided_as_dropped(
    top: str, mapping: Mapping, decisions: Sequence[MappingRow], trees: Trees
) -> list[Unmatched]:
    """Of the source `top` and all below it. A same row speaks for any source that has no row."""
    sources = trees["source"]
    spoken_for: set[str] = set()
    for row in decisions:
        paths = (
            [] if isinstance(row, Rejected) else [path for side, path in paths_in(row) if side == "source"]
        )
        paths += [qualifier.path for path in paths for qualifier in qualifiers(path)]
        fields = [field for path in paths if (field := sources.get(path))]
        spoken_for.update(field.path for field in fields)
        is_copied_whole = isinstance(row, Match) and not trees["target"].children(row.target)
        if is_copied_whole or isinstance(row, Computed):
            spoken_for.update(inner.path for field in fields for inner in sources.descendants(field.path))
    group = [*([] if top == ROOT else [top]), *(field.path for field in sources.descendants(top))]
    if any(isinstance(row, Same) for row in mapping.rows):
        listed = {path for row in open_rows(mapping) for side, path in paths_in(row) if side == "source"}
        group = [path for path in group if path in listed]
    return [
        Unmatched(source=path, target=None, status="accepted") for path in group if path not in spoken_for
    ]


def with_rest_dropped(top: str, mapping: Mapping, trees: Trees) -> Mapping:
    """Beside a match with a filter, solving leaves an open row for the other elements."""
    rows = open_rows(mapping) if top == ROOT else group_rows(mapping, trees, ("source", top))
    return with_accepted(mapping, {ends(row) for row in rows if isinstance(row, Unmatched) and row.source})


def plain_name(path: str) -> str:
    return "".join(squashed(str(step)) for step in parse_path(path)[-1:])
