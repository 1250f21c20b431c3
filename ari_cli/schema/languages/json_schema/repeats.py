"""Where the object that a field holds is listed first, so that rows written there can hold here."""

from collections import defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

from ari_cli.schema.fields import Repeat
from ari_cli.schema.languages.json_schema.branches import Branches
from ari_cli.schema.languages.json_schema.expansion import Entry
from ari_cli.schema.languages.json_schema.merged import MergedSchema
from ari_cli.schema.languages.json_schema.merging import Merger
from ari_cli.schema.languages.json_schema.outline import Definition, Outline, members
from ari_cli.schema.paths import Wildcard, child_path

_MOST_COLLECTIONS = 8  # arrays and maps between a field and its object


class _Object(NamedTuple):
    route: str  # from the field
    shape: MergedSchema
    definition: Definition
    member_routes: frozenset[str]


def find_repeats(root: Entry, merger: Merger) -> dict[Entry, tuple[Repeat, ...]]:
    outline = Outline(root.member.shape, merger)
    inside: dict[MergedSchema, list[_Object]] = {}
    objects: dict[Entry, list[_Object]] = {}
    first_places: dict[Definition, str] = {}
    incomplete = []
    pending = deque([root])
    while pending:  # breadth first, so that the first place is the shallowest
        entry = pending.popleft()
        pending += [child for child in entry.children if child.children or child.unexpanded]
        shape = outline.shared(entry.member.shape)
        if shape not in inside:
            inside[shape] = list(_objects_in(shape, outline))
        objects[entry] = inside[shape]
        listed = {child.member.route for child in entry.children}
        for held in objects[entry]:
            if not listed.isdisjoint(held.member_routes):
                first_places.setdefault(held.definition, entry.path + held.route)
            if not listed.issuperset(held.member_routes):
                incomplete.append((entry, held))

    repeats: dict[Entry, list[Repeat]] = defaultdict(list)
    for entry, all_held in objects.items():
        for held in all_held:
            if (first := first_places.get(held.definition)) not in (None, entry.path + held.route):
                repeats[entry].append(Repeat(held.route, first))
    branches = Branches(outline)
    for entry, held in incomplete:
        repeats[entry] += _parts_that_recur(entry, held, objects, first_places, branches)
    return {entry: tuple(found) for entry, found in repeats.items()}


def _objects_in(shape: MergedSchema, outline: Outline) -> Iterator[_Object]:
    pending = deque([("", shape)])
    for _ in range(_MOST_COLLECTIONS):
        if not pending:
            break
        route, holder = pending.popleft()
        if definition := outline.definition(holder):
            routes = frozenset(child_path(route, step) for step in members(holder))
            yield _Object(route, holder, definition, routes)
        for wildcard in Wildcard:
            if inner := outline.below(holder, wildcard):
                pending.append((child_path(route, wildcard), inner))


def _parts_that_recur(
    entry: Entry,
    held: _Object,
    objects: dict[Entry, list[_Object]],
    first_places: dict[Definition, str],
    branches: Branches,
) -> list[Repeat]:
    """The definitions above that the object extends, or has as branches. Their fields are left out."""
    parts: dict[Definition, _Object] = {}
    above = entry.parent
    while above is not None:
        parts |= {part.definition: part for part in objects[above] if part.definition < held.definition}
        above = above.parent
    return [
        Repeat(held.route, first_places[definition], True, branches.signs(held.shape, part.shape).against())
        for definition, part in parts.items()
        if definition in first_places and not any(definition < wider for wider in parts)
    ]
