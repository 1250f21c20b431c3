"""The rows that tell which source list gives a target list its elements, for trying one row alone."""

from collections import defaultdict

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, Match
from ari_cli.mapping.decisions import ends
from ari_cli.schema.paths import Steps, Wildcard, parse_path

_VOTERS = 8  # with all rows of a large list, trying each of them would take minutes


class ListRows:
    """A doubtful proposal could only mislead, so none is among them."""

    def __init__(self, mapping: Mapping) -> None:
        self.mapping = mapping
        self._at: dict[Steps, list[Match]] = defaultdict(list)
        self._inside: dict[Steps, list[Match]] = defaultdict(list)
        for row in mapping.matches:
            if row.status != "needs-review":
                steps = parse_path(row.target)
                self._at[steps].append(row)
                for place in _lists_on_the_way(steps):
                    self._inside[place].append(row)

    def around(self, row: Match | Computed) -> list[Match]:
        """For each list that the target lies in: the match of that list, or else some of the rows in it."""
        found: list[Match] = []
        for place in _lists_on_the_way(parse_path(row.target)):
            others = [
                other for other in self._at[place] or self._inside[place] if not _is_replaced(other, row)
            ]
            voters = [other for other in others if other.status == "accepted"] or others
            found += voters[:: 1 + len(voters) // _VOTERS]
        return list({id(other): other for other in found}.values())


def _is_replaced(other: Match, row: Match | Computed) -> bool:
    return other.target == row.target if isinstance(row, Computed) else ends(other) == ends(row)


def _lists_on_the_way(steps: Steps) -> list[Steps]:
    return [steps[:depth] for depth, step in enumerate(steps) if isinstance(step, Wildcard)]
