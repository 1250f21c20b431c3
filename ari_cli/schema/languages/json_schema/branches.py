"""How to tell, at a union, the objects of one definition from those of its other branches."""

from functools import cache
from typing import NamedTuple

from ari_cli.schema.fields import NO_SIGNS, BranchSigns, tag_text
from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.merged import MergedSchema, may_be
from ari_cli.schema.languages.json_schema.merging import definition_name
from ari_cli.schema.languages.json_schema.outline import Definition, Outline

_Tags = dict[str, frozenset[str]]  # by key, the texts of the values that it may have


class _Branch(NamedTuple):
    shape: MergedSchema
    stated_tags: _Tags  # by a discriminator or an `if`

    @property
    def keys(self) -> set[str]:
        return {step for step in self.shape.children if isinstance(step, str)}


class _Sides(NamedTuple):
    own: list[_Branch]  # those that have the definition
    rivals: list[_Branch]


class Branches:
    """Each method takes the shape at a place, and one or two definitions that this shape has."""

    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self.signs = cache(self._signs)
        self._sides_at = cache(self._sides)

    def exclude_each_other(self, union: MergedSchema, one: MergedSchema, other: MergedSchema) -> bool:
        rivals = {branch.shape for branch in self._sides_at(union, one).rivals}
        if all(branch.shape in rivals for branch in self._sides_at(union, other).own):
            return True
        tags, other_tags = dict(self.signs(union, one).tags), dict(self.signs(union, other).tags)
        return any(set(tags[key]).isdisjoint(other_tags[key]) for key in tags.keys() & other_tags.keys())

    def _signs(self, union: MergedSchema, wanted: MergedSchema) -> BranchSigns:
        """None are needed if every branch has the definition, or if the shape only extends it."""
        own, rivals = self._sides_at(union, wanted)
        if not rivals:
            return NO_SIGNS
        own_tags = self._common_tags(own)
        own_keys = {key for branch in own for key in branch.keys}
        common_keys = {step for step, child in union.children.items() if child.firm and isinstance(step, str)}
        stated = {key for branch in own for key in branch.stated_tags}
        tag_keys: set[str] = set()
        other_keys: set[str] = set()
        shared_keys: set[str] = set()
        for rival in rivals:
            keys, required = rival.keys | common_keys, rival.shape.required | union.required
            telling = _telling_keys(own_tags, self._tags(rival), keys, stated)
            tag_keys |= telling
            if telling.isdisjoint(required | stated):  # so its objects may come without their tag
                foreign = keys - own_keys - common_keys
                other_keys |= foreign
                if foreign.isdisjoint(required):
                    shared_keys |= (keys & own_keys) - telling
        only_own = own_keys - shared_keys if shared_keys else set()
        required_keys = {key for key in only_own if all(key in each.shape.required for each in own)}
        return BranchSigns(
            tags=tuple((key, tuple(sorted(own_tags[key]))) for key in sorted(tag_keys)),
            other_keys=tuple(sorted(other_keys)),
            shared_keys=tuple(sorted(shared_keys)),
            own_keys=tuple(sorted(only_own)),
            required_keys=tuple(sorted(required_keys)),
        )

    def _sides(self, union: MergedSchema, wanted: MergedSchema) -> _Sides:
        """Down through the unions and intersections that the shape is made of."""
        stated: dict[Definition, _Tags] = {}

        @cache  # branches may share their parts
        def sides_of(shape: MergedSchema) -> tuple[set[MergedSchema], set[MergedSchema]]:
            holders = [part for part in shape.parts if self._outline.has(part, wanted)]
            if not holders:
                return {shape}, set()
            stated.update(self._stated_tags(shape.parts[0].node))
            inner = list(map(sides_of, holders))
            if not shape.is_union:  # one part that always has the definition is enough
                return inner[0] if all(rivals for _, rivals in inner) else ({shape}, set())
            others = {part for part in shape.parts if part not in holders and may_be(part, "object")}
            return {each for own, _ in inner for each in own}, others.union(*(rivals for _, rivals in inner))

        def branches(shapes: set[MergedSchema]) -> list[_Branch]:
            return [_Branch(shape, stated.get(self._outline.definition(shape), {})) for shape in shapes]

        return _Sides(*map(branches, sides_of(union)))

    def _stated_tags(self, node: Subschema | None) -> dict[Definition, _Tags]:
        """What a schema says of its branches, though they do not say it themselves."""
        if node is None:
            return {}
        stated: dict[Definition, _Tags] = {}
        for key, tag, branch in _discriminated(node):
            tags = stated.setdefault(self._outline.definition(self._outline.shape_of(branch)), {})
            tags[key] = tags.get(key, frozenset()) | {tag}
        if "if" in node.parts and "then" in node.parts:
            condition, then = (self._outline.shape_of(node.parts[keyword]) for keyword in ("if", "then"))
            stated[self._outline.definition(then)] = self._tags(_Branch(condition, {}))
        stated.pop(frozenset(), None)  # which all branches without members would share
        return stated

    def _tags(self, branch: _Branch) -> _Tags:
        """A branch's own list of values outranks a stated tag that is not in it."""
        tags = dict(branch.stated_tags)
        for key in branch.keys:
            member = self._outline.member(branch.shape, key)
            if member and member.enum:
                listed = frozenset(tag_text(value) for value, _ in member.enum.values())
                tags[key] = (listed & tags.get(key, listed)) or listed
        return tags

    def _common_tags(self, branches: list[_Branch]) -> _Tags:
        """The keys whose values all of them list, each with all those values."""
        common, *others = map(self._tags, branches)
        for tags in others:
            common = {key: values | tags[key] for key, values in common.items() if key in tags}
        return common


def _telling_keys(own: _Tags, rival: _Tags, rival_keys: set[str], stated: set[str]) -> set[str]:
    """Those whose value says that an object is not the rival's, even if the rival would allow any."""
    telling = set()
    for key, values in own.items():
        if key in rival:
            tells = values.isdisjoint(rival[key])
        else:
            tells = key in stated or (key in rival_keys and len(values) == 1)
        if tells:
            telling.add(key)
    return telling


def _discriminated(node: Subschema) -> list[tuple[str, str, Subschema]]:
    """The key of the tag, one of its values, and the branch that this stands for."""
    found = [(node.tag_property, tag, subtype) for tag, subtype in node.subtypes.items()]
    discriminator = node.place.value.get("discriminator")
    if not isinstance(discriminator, dict) or not isinstance(key := discriminator.get("propertyName"), str):
        return found
    mapping = discriminator["mapping"] if isinstance(discriminator.get("mapping"), dict) else {}
    for branch in (*node.parts.get("oneOf", ()), *node.parts.get("anyOf", ())):
        if "$ref" in branch.parts:
            name = definition_name(branch.parts["$ref"].place)
            spellings = name, branch.place.value["$ref"]
            tags = [tag for tag, named in mapping.items() if named in spellings] or filter(None, [name])
            found += [(key, tag, branch) for tag in tags]
    return found
