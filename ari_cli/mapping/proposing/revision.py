"""The solver's rows, open to proposals that a plain match cannot express."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Rejected, Unmatched
from ari_cli.mapping.decisions import Subject, paths_in
from ari_cli.schema.fields import Side
from ari_cli.schema.tree import FieldTree, Trees

_LIKELY = 0.5
Proposal = Match | Computed | Unmatched


class Revision:
    """`settled` are the fields of decisions and pins, and `banned` the pairs that a person has ruled out."""

    def __init__(
        self,
        rows: Sequence[MappingRow],
        sources: FieldTree,
        targets: FieldTree,
        settled: Collection[Subject],
        banned: Collection[PathPair],
    ) -> None:
        self.sources, self.targets, self.banned = sources, targets, banned
        self.trees: Trees = {"source": sources, "target": targets}
        self._taken, self._is_revised = set(settled), False
        self._lines: list[list[MappingRow]] = [[row] for row in rows]  # what now stands in each row's place
        self._lines_of: dict[Subject, set[int]] = defaultdict(set)
        for line, row in enumerate(rows):
            for subject in used_by(row):
                self._lines_of[subject].add(line)

    @property
    def rows(self) -> tuple[MappingRow, ...]:
        return tuple(row for line in self._lines for row in line)

    def rows_in_order(self) -> tuple[MappingRow, ...]:
        """A row with no source stands among the targets, where it will stand once it is accepted."""

        def place(row: MappingRow) -> tuple[bool, int]:
            if isinstance(row, Rejected):
                return True, len(self.targets)
            if row.source or row.target is None:
                return False, 0
            position = self.targets.find(row.target)
            return True, len(self.targets) if position is None else position

        return tuple(sorted(_without_needless(self.rows), key=place) if self._is_revised else self.rows)

    @property
    def matches(self) -> list[Match]:
        return [row for row in self.rows if isinstance(row, Match)]

    def is_open(self, side: Side, path: str) -> bool:
        """Whether neither a person nor an earlier proposal has taken the field."""
        return (side, path) not in self._taken

    def is_settled(self, row: MappingRow) -> bool:
        return self._taken.issuperset(used_by(row))

    def rows_of(self, side: Side, path: str) -> list[MappingRow]:
        lines = sorted(self._lines_of.get((side, path), ()))
        return [row for line in lines for row in self._lines[line] if (side, path) in used_by(row)]

    def matches_of(self, side: Side, path: str) -> list[Match]:
        return [row for row in self.rows_of(side, path) if isinstance(row, Match)]

    def propose(self, rows: Sequence[Proposal], covering: Collection[Subject] = ()) -> None:
        """They replace the rows of their fields and of those that they cover. A decision stays."""
        self._put(rows, {subject for row in rows for subject in used_by(row)} | set(covering))

    def fill(self, rows: Sequence[Proposal], covering: Collection[str] = ()) -> None:
        """They replace the rows of their targets and of those covered. Their sources keep other uses."""
        self._put(rows, {("target", path) for path in (*covering, *(row.target for row in rows)) if path})
        self._taken.update(subject for row in rows for subject in used_by(row))

    def _put(self, rows: Sequence[Proposal], subjects: set[Subject]) -> None:
        lines = sorted({line for subject in subjects for line in self._lines_of[subject]})
        for line in lines:
            self._lines[line] = [left for row in self._lines[line] for left in self._left_of(row, subjects)]
        self._taken |= subjects
        self._is_revised = True
        for row in rows:
            line = min(self._lines_of[used_by(row)[0]] or lines)
            self._lines[line].append(row)
            for subject in used_by(row):
                self._lines_of[subject].add(line)
            if not isinstance(row, Unmatched):
                self._settle_containers(row)

    def replace(self, old: MappingRow, new: Proposal) -> None:
        """With a row about some of the same fields, all of which stay open to other proposals."""
        for line in self._lines_of[used_by(new)[0]]:
            self._lines[line] = [new if row is old else row for row in self._lines[line]]

    def _left_of(self, row: MappingRow, subjects: set[Subject]) -> list[MappingRow]:
        own = used_by(row)
        if subjects.isdisjoint(own) or self.is_settled(row):
            return [row]
        return [
            Unmatched(source=path, target=None, status="needs-review")
            if side == "source"
            else Unmatched(source=None, target=path, status="confident")
            for side, path in own
            if (side, path) not in subjects
        ]

    def _settle_containers(self, row: MappingRow) -> None:
        """An unmatched container with a match inside is no question, since its fields have their own rows."""
        for side, path in used_by(row):
            for container in self.trees[side].above([path]):
                for old in self.rows_of(side, container):
                    if isinstance(old, Unmatched) and not self.is_settled(old):
                        self.replace(old, Unmatched(source=old.source, target=old.target, status="confident"))


def _without_needless(rows: Sequence[MappingRow]) -> Iterator[MappingRow]:
    """A field that has lost one of its rows may have another, or may have lost two."""
    said = {subject for row in rows if not isinstance(row, Unmatched) for subject in used_by(row)}
    for row in rows:
        if not isinstance(row, Unmatched) or row.status == "accepted" or row.stale:
            yield row
        elif said.isdisjoint(used_by(row)):
            said.update(used_by(row))
            yield row


def is_likely(match: Match) -> bool:
    return (match.confidence or 0) >= _LIKELY


def used_by(row: MappingRow) -> list[Subject]:
    """The fields that a row reads or writes, or says to be unmatched."""
    return [] if isinstance(row, Rejected) else paths_in(row)
