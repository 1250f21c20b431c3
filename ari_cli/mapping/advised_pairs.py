"""Advice beside the rows of a mapping: which advisers the solver followed, and where it did not agree."""

from collections.abc import Iterable, Sequence

from ari_cli.artifacts.advice_rows import Opinion
from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.mapping_rows import MappingRow, Match, pairs_in
from ari_cli.schema.tree import FieldTree

_FOLLOWED_SHARE = 0.5  # of an adviser's rows
_REAL_RIVAL = 0.3  # an alternative's confidence, as a share of the match's


class AdvisedPairs:
    """Pairs are compared by their declared fields, whichever element of a list they name."""

    def __init__(
        self, advice: Sequence[Opinion], rows: Iterable[MappingRow], sources: FieldTree, targets: FieldTree
    ) -> None:
        self._sources, self._targets = sources, targets
        self._made = {self.declared(pair) for row in rows for pair in pairs_in(row)}
        self.followed = [opinion for opinion in advice if self._is_followed(opinion)]
        self._advised = {self.declared(pair) for opinion in self.followed for pair in opinion.pairs}
        self._target_for = dict(sorted(self._advised - self._made))
        self._source_for = {target: source for source, target in sorted(self._advised - self._made)}

    def declared(self, pair: PathPair) -> PathPair:
        return declared_path(self._sources, pair[0]), declared_path(self._targets, pair[1])

    def is_advised(self, match: Match) -> bool:
        return self.declared((match.source, match.target)) in self._advised

    def has_made_any(self, pairs: Iterable[PathPair]) -> bool:
        return any(self.declared(pair) in self._made for pair in pairs)

    def dispute(self, match: Match) -> str | None:
        """What the other judge would have, if the adviser and ari's own evidence differ on this match."""
        source, target = self.declared((match.source, match.target))
        if not self.is_advised(match):
            if source in self._target_for:
                return f"the adviser would put it in {self._target_for[source]}"
            if target in self._source_for:
                return f"the adviser would take it from {self._source_for[target]}"
            return None
        for other in match.alternatives:
            is_rival = other.confidence >= _REAL_RIVAL * (match.confidence or 1)
            if is_rival and self.declared((source, other.path)) not in self._advised:
                return f"this follows the adviser, but other evidence points to {other.path}"
        return None

    def _is_followed(self, opinion: Opinion) -> bool:
        made = [self.has_made_any(row.pairs) for row in opinion.rows if row.pairs]
        return sum(made) >= _FOLLOWED_SHARE * len(made)


def declared_path(fields: FieldTree, path: str) -> str:
    position = fields.find(path)
    return path if position is None else fields[position].path
