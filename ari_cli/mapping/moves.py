"""Where the paths of an earlier mapping lead in the present schemas."""

from collections.abc import Iterator, Sequence
from functools import cache

from ari_cli.artifacts.mapping_rows import Change, Computed, MappingRow, Rejected, Shape
from ari_cli.mapping.decisions import path_on, paths_in
from ari_cli.mapping.elements import has_filter, qualifiers
from ari_cli.mapping.shapes import recorded_shape
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Field, Side
from ari_cli.schema.paths import Filter, Place, Step, Steps, Wildcard, format_path, parse_path
from ari_cli.schema.tree import Trees


class Moves:
    """A path keeps its filters and positions when its field, or a field that a filter reads, is renamed."""

    def __init__(self, rows: Sequence[MappingRow], trees: Trees) -> None:
        self._rows, self._trees = rows, trees
        self._has_tuples = cache(lambda side: any(isinstance(steps[-1], int) for steps in trees[side].at))
        self._renamed = {side: self._follow(side) for side in SIDES}

    def path_now(self, side: Side, path: str) -> str | None:
        spelled = self._trees[side].spelled(path)
        if not self._renamed[side] or (spelled is not None and not has_filter(path)):
            return spelled
        steps, general = parse_path(path), self._general(side, path)
        field = self._renamed[side].get(format_path(general))
        if field is None and spelled is None:
            return None
        if field is not None and steps == general:
            return field.path
        moved = self._narrowed(side, steps, general, parse_path(field.path) if field else general)
        return moved and self._trees[side].spelled(moved)

    def field_now(self, side: Side, path: str | None) -> Field | None:
        return self._trees[side].get(path) or self._trees[side].get(path and self.path_now(side, path))

    def changes(self, row: MappingRow) -> Iterator[Change]:
        for side, path in paths_in(row):
            if self.path_now(side, path) not in (None, self._trees[side].spelled(path)):
                role = "input" if isinstance(row, Computed) and side == "source" else side
                yield Change(id="field-moved", message=f"the {role} was {path}")

    def _general(self, side: Side, path: str) -> Steps:
        """The path of the field as it was, with a wildcard for each step to one element."""
        tree, steps = self._trees[side], parse_path(path)

        def is_to_an_element(depth: int, step: Step) -> bool:
            if not isinstance(step, int):
                return isinstance(step, Filter)
            declared = tree.declared(steps[: depth + 1])
            return declared[-1] is Wildcard.ITEMS if declared else not self._has_tuples(side)

        return tuple(Wildcard.ITEMS if is_to_an_element(*each) else each[1] for each in enumerate(steps))

    def _narrowed(self, side: Side, steps: Steps, general: Steps, new: Steps) -> str | None:
        """The new field's path, narrowed as the old one was."""
        depths = [depth for depth, step in enumerate(general) if isinstance(step, Wildcard)]
        result = list(new)
        if isinstance(general[-1], Wildcard) and not isinstance(new[-1], Wildcard):
            result.append(Wildcard.ITEMS)  # a path may end in an element, which is no field
        new_depths = [depth for depth, step in enumerate(result) if isinstance(step, Wildcard)]
        if len(depths) != len(new_depths):
            return None
        for depth, new_depth in zip(depths, new_depths, strict=True):
            step = steps[depth]
            if isinstance(step, Filter):
                element = general[: depth + 1]
                step = Filter.of(
                    (self._place_now(side, element, place, new_depth), value)
                    for place, value in step.conditions
                )
            result[new_depth] = step
        return format_path(result)

    def _place_now(self, side: Side, element: Steps, place: Place, new_depth: int) -> Place:
        field = self._renamed[side].get(format_path((*element, *place)))
        inside = parse_path(field.path)[new_depth + 1 :] if field else ()
        return tuple(step for step in inside if isinstance(step, str | int)) or place

    def _follow(self, side: Side) -> dict[str, Field]:
        """By the general paths of the fields that are gone."""
        tree = self._trees[side]
        paths = [path for row in self._rows for on, path in paths_in(row) if on == side]
        paths += [qualifier.path for path in paths for qualifier in qualifiers(path)]
        if all(tree.get(path) is not None for path in paths):
            return {}
        from ari_cli.mapping.renames import KnownField, follow_renames

        general = {path: format_path(self._general(side, path)) for path in paths}
        known, other = dict.fromkeys(general.values(), KnownField()), OTHER_SIDE[side]
        for row in self._rows:
            for path, shape in _recorded_shapes(row, side):
                counterpart = self._trees[other].get(path_on(row, other))
                known[general[path]] = KnownField(shape, None if isinstance(row, Computed) else counterpart)
        return follow_renames(known, [path for path in known if tree.get(path) is None], tree)


def _recorded_shapes(row: MappingRow, side: Side) -> list[tuple[str, Shape | None]]:
    if isinstance(row, Computed) and side == "source":
        return [(path, row.input_shapes[path]) for path in row.inputs.values() if path in row.input_shapes]
    path = path_on(row, side)
    return [] if path is None or isinstance(row, Rejected) else [(path, recorded_shape(row, side))]
