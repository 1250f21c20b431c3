"""The slots of a schema's lists of kinds, for those kinds that the other schema names.

`mobile_phone` calls for the slot `$.phones[?@.type=='mobile'].number`. A kind that no field names gets none,
so slots add little to any schema, and a path holds no sampled code whose words are not in a schema.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ari_cli.features.kind_fit import ListFit
from ari_cli.features.kind_words import KindWords, Naming
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import singular, split_words, squashed
from ari_cli.meaning.kinds import Kind, element_members, key_and_value, kinds_of
from ari_cli.schema.fields import Field, item_of
from ari_cli.schema.paths import Filter, Wildcard, child_path, parse_path
from ari_cli.schema.tree import FieldTree

_MOST_SLOTS = 400  # fields, of one schema; the shallowest lists come first
_LARGEST_ELEMENT = 60  # fields


@dataclass(frozen=True)
class Slotted:
    """Pairs hold a path of this schema, then one of the other."""

    fields: FieldTree
    allowed: set[tuple[str, str]]  # a slot may only meet a field that names its kind
    plain: set[tuple[str, str]]  # those whose names leave no doubt of it
    compared: FieldTree  # the fields, with each slot under the name of a field that plainly names it


class _Slot(NamedTuple):
    field: Field
    counterparts: list[Field]
    namesakes: list[Field]


def slotted(fields: FieldTree, others: FieldTree, lexicon: Lexicon) -> Slotted:
    slots: dict[str, list[_Slot]] = {}
    room, words = _MOST_SLOTS, KindWords(others, fields, lexicon)
    for field, kinds in _lists_of_kinds(fields, others):
        found = list(_ListOfKinds(field, fields, words).slots(kinds))
        if 0 < len(found) <= room:
            slots[field.path] = found
            room -= len(found)
    if not slots:
        return Slotted(fields, set(), set(), fields)
    listed: list[Field] = []
    for field in fields:  # each list follows its slots, as their sibling
        listed += [*(slot.field for slot in slots.get(field.path, ())), field]
    every = [slot for found in slots.values() for slot in found]
    renamed = {
        slot.field.path: slot.field.model_copy(update={"name": slot.namesakes[0].name})
        for slot in every
        if slot.namesakes
    }
    return Slotted(
        FieldTree(listed),
        allowed={(slot.field.path, other.path) for slot in every for other in slot.counterparts},
        plain={(slot.field.path, other.path) for slot in every for other in slot.namesakes},
        compared=FieldTree(renamed.get(field.path, field) for field in listed),
    )


def _lists_of_kinds(fields: FieldTree, others: FieldTree) -> Iterator[tuple[Field, list[Kind]]]:
    """A list of objects that the other schema has under the same name simply corresponds."""
    their_lists = {squashed(other.name) for other in others if _lists_objects(other, others)}
    their_objects = {
        squashed(other.name): others.children(other.path) for other in others if "object" in other.types
    }
    lists = [
        field for field in fields if _lists_objects(field, fields) and squashed(field.name) not in their_lists
    ]
    for field in sorted(lists, key=lambda field: len(parse_path(field.path))):
        members = element_members(field, fields)
        kinds = kinds_of(members) + _guessed_keys(members, their_objects.get(squashed(field.name), []))
        if len(members) > 1 and kinds:
            yield field, kinds


def _guessed_keys(members: list[Field], named: list[Field]) -> list[Kind]:
    """Where nothing tells the keys of a list of pairs, the `named` members of its counterpart do."""
    pair = key_and_value(members) if named else None
    if pair is None or pair.key.enum or pair.key.profile or key_and_value(named):
        return []
    return [Kind(pair.key.name, field.name, field.name) for field in named]


def _lists_objects(field: Field, fields: FieldTree) -> bool:
    return "array" in field.types and bool(fields.children(field.path))


class _ListOfKinds:
    def __init__(self, field: Field, fields: FieldTree, words: KindWords) -> None:
        self._list, self._words = field, words
        self._members = element_members(field, fields)
        self._inside = list(fields.descendants(field.path))
        self._fit = ListFit(field.name, self._members, words)
        self._element = child_path(field.path, Wildcard.ITEMS)

    def slots(self, kinds: list[Kind]) -> Iterator[_Slot]:
        if len(self._inside) > _LARGEST_ELEMENT:
            return
        by_kinds: dict[tuple[Kind, ...], list[Naming]] = defaultdict(list)
        for naming in self._words.namings(tuple(kinds)):
            # A field in more lists than this one has many values for its one element.
            is_single = naming.field.path.count("[*]") <= self._list.path.count("[*]")
            if is_single and self._fit.may_mean_an_element(naming):
                by_kinds[naming.kinds].append(naming)
        for named, namings in by_kinds.items():
            yield from self._slots_of(named, namings)

    def _slots_of(self, kinds: tuple[Kind, ...], namings: list[Naming]) -> Iterator[_Slot]:
        keys = {child_path(self._element, kind.key) for kind in kinds}
        inside = [field for field in self._inside if field.path not in keys]
        values = self._fit.borne_out([naming for naming in namings if not naming.is_container], inside)
        fitting = self._fit.fitting(values, inside)
        if not inside or not fitting:
            return
        element = child_path(self._list.path, Filter.of(((kind.key,), kind.code) for kind in kinds))
        wording = " ".join(kind.wording for kind in kinds)
        name = f"{wording} {' '.join(map(singular, split_words(self._list.name)))}"
        main = self._fit.main_value([member for member in self._members if member.path not in keys])

        # Slots take the form of the other schema: `billing.city`, or else `billing_city`.
        bearers = {naming.bearer.path for naming in values}
        containers = [
            naming.field for naming in namings if naming.is_container and naming.bearer.path in bearers
        ]
        top, prefix = self._list.parent, fitting[0].prefix or wording
        if containers and len(inside) > 1:
            top, prefix = element, ""
            yield _Slot(self._slot(item_of(self._list), element, self._list.parent, name), containers, [])
        for field in inside:
            is_main, is_member = field is main, field.parent == self._list.path
            # A name that is only the kind means the element's main value.
            counterparts = self._fit.fitting(values, [field]) if is_main else [n for n in values if n.rest]
            namesakes = [n.field for n in counterparts if self._fit.plainly_names(n, field, is_main=is_main)]
            slot = self._slot(
                field,
                path=element + field.path.removeprefix(self._element),
                parent=top if is_member else element + field.parent.removeprefix(self._element),
                name=name if is_main else f"{prefix if is_member else ''} {field.name}".strip(),
            )
            allowed = [naming.field for naming in counterparts]
            if not is_main:
                allowed += containers
            if allowed:
                yield _Slot(slot, allowed, namesakes)

    def _slot(self, field: Field, path: str, parent: str, name: str) -> Field:
        facts = {"path": path, "parent": parent, "name": name, "slot_in": self._list.path}
        # The field's values are those of all kinds together.
        return field.model_copy(update=facts | {"examples": (), "samples": (), "profile": None})
