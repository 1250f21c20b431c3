"""The functions that make lists and maps."""

from typing import Any

from ari_cli.migration.plan import nodes
from ari_cli.migration.run.makers import Maker, MakerOf, merged, presence_reader, reader, two_values
from ari_cli.migration.run.navigation import filter_test, locate
from ari_cli.schema.paths import Wildcard, child_path
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection, shown


def slots(node: nodes.Slots, maker: MakerOf) -> Maker:
    makers = [None if slot is None else maker(slot) for slot in node.slots]

    def make(scopes: list[Any]) -> Any:
        made = [slot(scopes) if slot else ABSENT for slot in makers]
        while made and made[-1] is ABSENT:
            made.pop()
        if ABSENT in made:
            gap = child_path(node.path, made.index(ABSENT))
            raise Rejection(
                'nothing fills this position, so later ones would shift; give it a "default"', gap
            )
        return made or ABSENT

    return make


def each(node: nodes.Each, make_item: Maker) -> Maker:
    read = reader(node.read)
    spread = [(presence_reader(value), value.path) for value in node.spread]
    is_map, named_keys = node.wildcard is Wildcard.VALUES, frozenset(node.named_keys)
    container_type = dict if is_map else list
    meets = filter_test(node.only) if node.only else None
    is_plain = not (node.only or node.skips or node.is_numbered)

    def make(scopes: list[Any]) -> Any:
        source: Any = read(scopes)
        if type(source) is not container_type:
            check_nothing_is_spread(scopes)
            return None if source is None and node.keeps_null else ABSENT
        elements: Any = source
        if not is_plain:
            return make_some(scopes, elements)
        if is_map:
            keys = [key for key in source if key not in named_keys]
            elements = [source[key] for key in keys]
        made: list[Any] = []
        inner_scopes = [*scopes, None]  # the last is each element in turn
        try:
            for element in elements:
                inner_scopes[-1] = element
                value = make_item(inner_scopes)
                made.append(_stand_in(node, element) if value is ABSENT else value)
        except Rejection as rejection:
            place = keys[len(made)] if is_map else len(made)
            raise locate(rejection, node.read.path, node.wildcard, place) from None
        if spread and not made:
            check_nothing_is_spread(scopes)
        return dict(zip(keys, made, strict=True)) if is_map else made

    def make_some(scopes: list[Any], elements: list[Any]) -> Any:
        made: list[Any] = []
        for position, element in enumerate(elements):
            if meets is None or meets(element):
                try:
                    value = make_item(
                        [*scopes, element, len(made)] if node.is_numbered else [*scopes, element]
                    )
                    if value is not ABSENT or not node.skips:
                        made.append(_stand_in(node, element) if value is ABSENT else value)
                except Rejection as rejection:
                    raise locate(rejection, node.read.path, node.only or node.wildcard, position) from None
        if not made:
            check_nothing_is_spread(scopes)
        return ABSENT if node.skips and not made else made

    def check_nothing_is_spread(scopes: list[Any]) -> None:
        for read_value, value_path in spread:
            if read_value(scopes) is not ABSENT:
                reason = f"it goes into each element of {node.read.path}, and there is none"
                raise Rejection(f"{reason}; give its row another target, or none", value_path)

    return make


def _stand_in(node: nodes.Each, element: Any) -> Any:
    """What keeps the place of an element of which nothing is carried."""
    if element is None:
        return None
    if node.blank is not ABSENT:
        return node.blank
    if isinstance(node.item, nodes.Calculated):
        reason = "it gives None for one element, so later ones would shift; compute the whole list instead"
        raise Rejection(f"{node.item.place}: {reason}", node.item.path)
    if isinstance(node.item, nodes.Value):
        path = node.item.read.path
    else:
        path = child_path(node.read.path, node.wildcard)
    raise Rejection('it is absent, so later elements would shift; add a "default"', path)


def records(node: nodes.Records, make_nested: Maker) -> Maker:
    def make(scopes: list[Any]) -> Any:
        made = [make_nested(scopes)]
        for path in node.paths:
            if any(type(each) is not list or not each for each in made):
                raise Rejection("each of these elements makes a record, and there is none", path)
            made = [item for each in made for item in each]
        return made

    return make


def marked(node: nodes.Marked, make_element: Maker) -> Maker:
    def make(scopes: list[Any]) -> Any:
        made = make_element(scopes)
        if made is ABSENT:
            return ABSENT
        if type(made) is not dict:
            advice = 'give the row "omit_null"' if made is None else "match it to a field of the element"
            raise Rejection(f"{shown(made)} is no object, so it cannot be this element; {advice}", node.path)
        return merged(node.marks, made, node.path)

    return make


def concatenated(node: nodes.Concatenated, maker: MakerOf) -> Maker:
    parts = [maker(part) for part in node.parts]

    def make(scopes: list[Any]) -> Any:
        made: Any = ABSENT
        for part in parts:
            if (value := part(scopes)) is ABSENT:
                continue
            if made is ABSENT or made is None:
                made = value
            elif type(made) is list and type(value) is list:
                made = made + value
            elif value is not None:
                raise two_values(node.path)
        return made

    return make
