"""A list of keys and values, such as `[{"key": "env", "value": "prod"}]`, against a map."""

from ari_cli.artifacts.mapping_rows import Computed
from ari_cli.mapping.decisions import Subject
from ari_cli.mapping.proposing.revision import Revision
from ari_cli.meaning.kinds import KeyAndValue, element_members, key_and_value
from ari_cli.schema.fields import OTHER_SIDE, SIDES, Field, Side, own_types, value_types
from ari_cli.schema.tree import FieldTree


def propose_pair_lists(revision: Revision) -> None:
    trees = revision.trees
    for match in revision.matches:
        for side in SIDES:
            other = OTHER_SIDE[side]
            the_map = trees[other].get(getattr(match, other))
            if the_map is None or not _is_map(the_map, trees[other]):
                continue
            # The solver may have taken the map for the list, or for one of its members.
            matched = trees[side].get(getattr(match, side))
            for field in filter(None, (matched, matched and trees[side].get(matched.parent))):
                pair = key_and_value(element_members(field, trees[side]))
                if pair and getattr(match, side) in (field.path, pair.key.path, pair.value.path):
                    _propose(revision, side, field, pair, the_map, trees[side])


def _is_map(field: Field, fields: FieldTree) -> bool:
    return own_types(field) == {"object"} and not fields.children(field.path)


def _propose(
    revision: Revision, side: Side, field: Field, pair: KeyAndValue, the_map: Field, fields: FieldTree
) -> None:
    inside = list(fields.descendants(field.path))
    covered: list[Subject] = [(side, each.path) for each in (field, *inside)]
    if not all(revision.is_open(*subject) for subject in (*covered, (OTHER_SIDE[side], the_map.path))):
        return
    key, value = pair.key.name, pair.value.name
    if side == "source":
        entry = _cast(f"pair[{value!r}]", pair.value, the_map.map_values)
        target, inputs = the_map.path, {"pairs": field.path}
        formula = f"{{pair[{key!r}]: {entry} for pair in pairs}}"
        note = "each key and value of the list becomes an entry of the map"
        if _takes_no_null(the_map.map_values) and not (pair.value.required and _takes_no_null(pair.value)):
            formula, note = f"compact({formula})", f"{note}, unless it has no value"
        if others := [member.name for member in fields.children(field.path) if member not in pair]:
            note += f", and these members are lost: {', '.join(others)}"
    else:
        entry = _cast("value", the_map.map_values, pair.value)
        target, inputs = field.path, {"entries": the_map.path}
        element = f"{{{key!r}: key, {value!r}: {entry}}}"
        if _takes_no_null(pair.value) and not _takes_no_null(the_map.map_values):
            element = f"compact({element})"
        formula = f"[{element} for key, value in items(entries)]"
        note = "each entry of the map becomes a key and a value of the list"
    row = Computed(target=target, inputs=inputs, compute=formula, status="needs-review", note=note)
    revision.propose([row], covering=covered)


def _takes_no_null(field: Field | None) -> bool:
    return field is not None and bool(field.types) and "null" not in field.types


def _cast(value: str, source: Field | None, target: Field | None) -> str:
    given, wanted = (value_types(field) if field else set() for field in (source, target))
    if wanted == {"string"} and given != wanted:
        return f"str({value})"
    return f"number({value})" if given == {"string"} and wanted and wanted <= {"integer", "number"} else value
