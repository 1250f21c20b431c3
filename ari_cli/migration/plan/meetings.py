"""Under a same row: which source object becomes which target object."""

from collections.abc import Collection, Hashable, Sequence

from ari_cli.migration.plan.nodes import SourceSteps, declared, is_key, within
from ari_cli.migration.plan.recursion import ObjectPair
from ari_cli.schema.paths import Steps, parse_path, prefixes
from ari_cli.schema.tree import FieldTree


class Meetings:
    """An object stays in its place, unless a row `moves` it or one above it, or has `taken` it whole."""

    def __init__(
        self,
        sources: FieldTree,
        targets: FieldTree,
        moves: Sequence[ObjectPair] = (),
        taken: Collection[SourceSteps] = (),
    ) -> None:
        self._sources, self._targets, self._taken = sources, targets, taken
        self._moves: list[ObjectPair] = [((), ()), *moves]

    def move_into(self, target: Steps) -> ObjectPair:
        """The nearest one at or above it."""
        return max((move for move in self._moves if within(target, move[1])), key=lambda move: len(move[1]))

    def source_of(self, target: Steps) -> SourceSteps | None:
        start, end = self.move_into(target)
        source = (*start, *target[len(end) :])
        on_the_way = {source[:depth] for depth in range(len(start) + 1, len(source) + 1)}
        is_elsewhere = any(place in self._taken for place in on_the_way) or any(
            moved in on_the_way for moved, _ in self._moves
        )
        return None if is_elsewhere or self._sources.declared(declared(source)) is None else source

    def target_of(self, source: SourceSteps) -> Steps | None:
        start, end = max(
            (move for move in self._moves if within(source, move[0])), key=lambda move: len(move[0])
        )
        target = (*end, *declared(source[len(start) :]))
        return None if self._targets.declared(target) is None else target

    def home(self, reads: Sequence[SourceSteps], target: Steps | None) -> ObjectPair:
        """The deepest two objects that meet, and that hold all that a row reads and writes."""
        if target is None:
            above = (self.target_of(reads[0][:depth]) for depth in range(len(reads[0])))
            candidates = [place for place in above if place is not None]
        else:
            candidates = sorted(prefixes([target]), key=len)
        for place in reversed(candidates):
            source = self.source_of(place)
            if source is None or not all(_leads_to_member(source, steps) for steps in reads):
                continue
            if (target is None or _leads_to_member(place, target)) and self._is_whole_object(source, place):
                return source, place
        return (), ()

    def _is_whole_object(self, source: SourceSteps, target: Steps) -> bool:
        """Rows for one element, or for one key of a map, say nothing of the others of its definition."""
        start = len(self.move_into(target)[1])
        if (self._targets.declared(target) or target)[start:] != target[start:]:
            return False
        ends = (self._sources, declared(source)), (self._targets, target)
        return all(
            any(isinstance(step, str) for step in tree.next_steps(tree.listed(end))) for tree, end in ends
        )

    def key(self, home: ObjectPair, reads: Sequence[SourceSteps], target: Steps | None) -> Hashable:
        """Equal for rows that name the same places of the same two definitions."""
        source, place = home
        definitions = self._sources.definition_of(declared(source)), self._targets.definition_of(place)
        return definitions, tuple(steps[len(source) :] for steps in reads), target and target[len(place) :]


def _leads_to_member(place: SourceSteps, steps: SourceSteps) -> bool:
    """And not to an element, where a union has both."""
    rest = steps[len(place) :] if within(steps, place) else ()
    return bool(rest) and is_key(rest[0])


def row_key(sources: FieldTree, targets: FieldTree, source: str | None, target: str | None) -> Hashable:
    """Under a same row, one of the rows with this key says it for all. No container is taken to move."""
    meetings = Meetings(sources, targets)
    reads = [] if source is None else [parse_path(source)]
    written = None if target is None else parse_path(target)
    return meetings.key(meetings.home(reads, written), reads, written)
