"""What a mapping does with one field, in a sentence or two."""

from collections import defaultdict
from functools import cached_property

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import (
    Computed,
    Match,
    Rejected,
    Same,
    Status,
    StatusRow,
    constant_of,
    pairs_in,
)
from ari_cli.mapping.decisions import Subject, formula_of, path_on, paths_in
from ari_cli.mapping.elements import qualifiers, unfiltered
from ari_cli.mapping.same_row import copied_pairs
from ari_cli.review.answers import pair_of
from ari_cli.schema.fields import OTHER_SIDE, RECURSIVE, SIDES, Side
from ari_cli.schema.slots import without_slots
from ari_cli.schema.tree import Trees
from ari_cli.values.absence import ABSENT

_STANDING: dict[Status, str] = {
    "accepted": "This is an accepted decision.",
    "confident": "ari is confident of this.",
    "needs-review": "This needs review.",
}


class Summaries:
    """Rows count for the field that their path finds, so one with a filter counts for its `[*]` form."""

    def __init__(self, mapping: Mapping, trees: Trees) -> None:
        self._mapping, self._trees = mapping, trees
        self._rows: dict[Subject, list[tuple[StatusRow, str]]] = defaultdict(list)  # with the path on each
        self._filters: dict[Subject, StatusRow] = {}  # by the field that one reads or writes
        self._above_matches: set[Subject] = set()
        self._same = next((row for row in mapping.rows if isinstance(row, Same)), None)
        for row in mapping.rows:
            if not isinstance(row, Rejected):
                self._add(row)

    def _add(self, row: StatusRow) -> None:
        for side, path in paths_in(row):
            tree = self._trees[side]
            # With slots among the fields, a filter finds its own, and not the `[*]` form.
            for found in {field.path for form in (path, unfiltered(path)) if (field := tree.get(form))}:
                self._rows[side, found].append((row, path))
            if pairs_in(row):
                self._above_matches.update((side, above.path) for above in tree.ancestors(path))
            for qualifier in qualifiers(path):
                self._filters.setdefault((side, qualifier.path), row)

    def of(self, subject: Subject) -> tuple[Status | None, str]:
        row, said = self._said(subject)
        if row is None:
            return None, "It has no row in the mapping; `ari map --keep` adds one."
        return row.status, f"{said}. {_STANDING[row.status]}" + (f" Note: {row.note}" if row.note else "")

    def is_left_to_same_row(self, source: str) -> bool:
        return self._same is not None and ("source", source) not in self._rows

    def copied_pair(self, subject: Subject) -> PathPair | None:
        """The pair that the same row copies, if this field is in one."""
        counterpart = self._counterparts.get(subject)
        return None if counterpart is None else pair_of(subject, counterpart)

    def _said(self, subject: Subject) -> tuple[StatusRow | None, str]:
        side, path = subject
        rows = self._rows.get(subject, [])
        matches = [(row, own) for row, own in rows if isinstance(row, Match)]
        computed = [row for row, _ in rows if isinstance(row, Computed)]
        sentences = [self._of_matches(matches, subject)] if matches else []
        for row in computed:
            role = (
                "It is computed" if side == "target" else f"It is an input of {row.target}, which is computed"
            )
            sentences.append(f"{role} as {formula_of(row)}")
        if sentences:
            return matches[0][0] if matches else computed[0], ". ".join(sentences)
        if subject in self._filters:
            return self._filters[subject], "Filters read it" if side == "source" else "Filters fill it"
        if rows and constant_of(rows[0][0]) is not ABSENT:
            return rows[0][0], "A constant fills it"
        if rows and subject in self._above_matches:
            return rows[0][0], "It has no counterpart, but fields below it have"
        if rows:
            return rows[0][0], "It has no counterpart"
        for above in self._trees[side].ancestors(path):
            for outer, _ in self._rows.get((side, above.path), []):
                if isinstance(outer, Computed):
                    return (
                        outer,
                        f"It lies in {above.path}, and {outer.target} is computed as {formula_of(outer)}",
                    )
        return self._same, self._under_same(side, path) if self._same else ""

    def _of_matches(self, matches: list[tuple[Match, str]], subject: Subject) -> str:
        side, path = subject
        counterparts = (
            f"{path_on(row, OTHER_SIDE[side])}" + ("" if own == path else f" (as {own})")
            for row, own in matches
        )
        said = f"It matches {' and '.join(counterparts)}"
        if any(map(self._recurs, (row for row, _ in matches))):
            said += "; both recur, so the rows of their definition hold at every depth"
        return said

    def _recurs(self, row: Match) -> bool:
        fields = self._trees["source"].get(row.source), self._trees["target"].get(row.target)
        return all(field is not None and field.unexpanded == RECURSIVE for field in fields)

    def _under_same(self, side: Side, path: str) -> str:
        if counterpart := self._counterparts.get((side, path)):
            return f"The same row copies it {'to' if side == 'source' else 'from'} {counterpart}"
        for above in self._trees[side].ancestors(path):
            if above.repeats:
                return f"It has no row of its own; the rows at {above.repeats[0].place} hold here too"
        if side == "target":
            return "The same row copies nothing to it"
        return "The target has no such field, so the same row keeps it under its name"

    @cached_property
    def _counterparts(self) -> dict[Subject, str]:
        """For both ends of each pair that the same row copies."""
        found: dict[Subject, str] = {}
        if self._same:
            sources, targets = (without_slots(self._trees[side]) for side in SIDES)
            for source, target in copied_pairs(self._mapping, sources, targets):
                found["source", source.path], found["target", target.path] = target.path, source.path
        return found
