"""The solver has a row for each slot. A person should see only those that are matched or decided."""

from collections import defaultdict
from collections.abc import Sequence

from ari_cli.artifacts.mapping_rows import MappingRow, Match, Rejected, Unmatched
from ari_cli.mapping.decisions import ends, path_on
from ari_cli.mapping.elements import has_filter, qualifiers
from ari_cli.migration.suggest.suggestion import doubted
from ari_cli.schema.fields import SIDES, Field, Side
from ari_cli.schema.paths import Filter, Wildcard, format_path, parse_path
from ari_cli.schema.slots import without_slots
from ari_cli.schema.tree import FieldTree

_THE_REST = "this drops it only from the elements that no other row takes"


def without_idle_slots(
    rows: Sequence[MappingRow], sources: FieldTree, targets: FieldTree
) -> tuple[MappingRow, ...]:
    """The two trees hold the slots."""
    for side, fields in zip(SIDES, (sources, targets), strict=True):
        if slots := {field.path: field for field in fields if field.slot_in}:
            matched = [getattr(row, side) for row in rows if isinstance(row, Match)]
            used = _UsedSlots([slots[path] for path in matched if path in slots], without_slots(fields), side)
            shown = (used.shown(row, slots) for row in rows)
            rows = [row for row in shown if row is not None]
    # An object that slots fill has lost only the match with their list.
    filled = targets.above(row.target for row in rows if isinstance(row, Match) and has_filter(row.source))
    return tuple(
        _settled(row) if _is_a_question(row) and path_on(row, "target") in filled else row for row in rows
    )


def _is_a_question(row: MappingRow) -> bool:
    return isinstance(row, Unmatched) and row.status == "needs-review"


def _settled(row: MappingRow) -> Unmatched:
    source, target = ends(row)
    return Unmatched(source=source, target=target, status="confident")


class _UsedSlots:
    def __init__(self, slots: Sequence[Field], fields: FieldTree, side: Side) -> None:
        self._fields, self._side = fields, side
        self._lists = {slot.slot_in for slot in slots}
        # For each declared field, the filters through which rows reach it. A filter reaches its own keys.
        self._reached: dict[str, set[Filter]] = defaultdict(set)
        for slot in slots:
            steps = parse_path(slot.path)
            for depth, step in enumerate(steps):
                if isinstance(step, Filter):
                    element = (*steps[:depth], Wildcard.ITEMS)
                    inside = [steps[depth + 1 : end + 1] for end in range(depth + 1, len(steps))]
                    for place in (*inside, *(place for place, _ in step.conditions)):
                        self._reached[format_path((*element, *place))].add(step)

    def shown(self, row: MappingRow, slots: dict[str, Field]) -> MappingRow | None:
        path = path_on(row, self._side)
        if path is None or isinstance(row, Rejected) or row.status == "accepted":
            return row
        if not isinstance(row, Unmatched):
            keys = (self._fields.get(qualifier.path) for qualifier in qualifiers(path))
            is_a_guess = any(key and not (key.enum or key.profile) for key in keys)
            return doubted(row, "the key is taken to be the field's name") if is_a_guess else row
        if path in slots:
            return None
        if path in self._lists:
            return _settled(row)
        if path not in self._reached:
            return row
        if self._side == "target" or self._reaches_every_kind(path):
            return None
        return Unmatched(source=path, target=None, status="needs-review", note=_THE_REST)

    def _reaches_every_kind(self, path: str) -> bool:
        holder = next(field for field in self._fields.ancestors(path) if field.path in self._lists)
        codes = defaultdict(list)
        for step in self._reached[path]:
            if len(step.conditions) == 1:
                ((place, code),) = step.conditions
                codes[format_path((*parse_path(holder.path), Wildcard.ITEMS, *place))].append(code)
        keys = ((self._fields.get(key), taken) for key, taken in codes.items())
        return any(key and key.enum and all(code in taken for code in key.enum) for key, taken in keys)
