"""Which objects of a schema are of one definition, however they refer to it."""

from collections.abc import Hashable, Iterator

from ari_cli.schema.languages.json_schema.graph import Subschema
from ari_cli.schema.languages.json_schema.merged import NOTHING, Child, MergedSchema
from ari_cli.schema.languages.json_schema.merging import Merger
from ari_cli.schema.paths import Step, Steps, Wildcard

Definition = frozenset[Subschema]  # those that declare an object's members


class Outline:
    """A schema as a graph of shapes. Unlike its list of fields, this is neither cut short nor unrolled."""

    def __init__(self, top: MergedSchema, merger: Merger) -> None:
        self._merger = merger
        self._shared: dict[MergedSchema, MergedSchema] = {}
        self._by_children: dict[int, MergedSchema] = {}  # `_shared` keeps these tables alive
        self._by_declarations: dict[Hashable, MergedSchema] = {}
        self._definitions: dict[MergedSchema, Definition] = {}
        self.top = self.shared(top)

    @classmethod
    def of(cls, root: Subschema) -> "Outline":
        merger = Merger()
        return cls(merger.shape(root), merger)

    def shared(self, shape: MergedSchema) -> MergedSchema:
        """One shape stands for all with the same declarations. Recursive unions merge into ever new ones."""
        if shape not in self._shared:
            if id(shape.children) not in self._by_children:
                declarations = frozenset(
                    (step, child.firm, leaf.declared)
                    for step, child in shape.children.items()
                    for leaf in _leaves(child)
                )
                first = self._by_declarations.setdefault((declarations, self.definition(shape)), shape)
                self._by_children[id(shape.children)] = first
            self._shared[shape] = self._by_children[id(shape.children)]
        return self._shared[shape]

    def below(self, shape: MergedSchema | None, step: Step) -> MergedSchema | None:
        """A key that is no member leads to the values of a map, and any step into a list to its items."""
        if shape is None:
            return None
        wildcard = Wildcard.VALUES if isinstance(step, str) or step is Wildcard.VALUES else Wildcard.ITEMS
        child = shape.children.get(step) or shape.children.get(wildcard)
        inner = NOTHING if child is None else self._merger.below(child)
        return None if inner is NOTHING else self.shared(inner)

    def member(self, shape: MergedSchema | None, name: str) -> MergedSchema | None:
        """Its own shape, and not a shared one, so with its types and notes."""
        child = shape.children.get(name) if shape else None
        return None if child is None else self._merger.below(child)

    def shape_of(self, node: Subschema) -> MergedSchema:
        return self._merger.shape(node)

    def has(self, shape: MergedSchema, other: MergedSchema) -> bool:
        """Whether it has the other one's definition, perhaps among more."""
        definition = self.definition(other)
        return shape is other or (bool(definition) and definition <= self.definition(shape))

    def at(self, steps: Steps, start: MergedSchema | None) -> MergedSchema | None:
        for step in steps:
            start = self.below(start, step)
        return start

    def definition(self, shape: MergedSchema) -> Definition:
        """One definition holds another where it extends it, or is a union with it as a branch."""
        if shape not in self._definitions:
            owners = (owner for step, child in members(shape).items() for owner in _owners(step, child))
            self._definitions[shape] = frozenset(owners)
        return self._definitions[shape]


def members(shape: MergedSchema) -> dict[Step, Child]:
    return {step: child for step, child in shape.children.items() if not isinstance(step, Wildcard)}


def _owners(step: Step, child: Child) -> Iterator[Subschema]:
    """The subschemas that declare this member. Its own may be shared with others, as by a YAML alias."""
    return (owner for leaf in _leaves(child) for owner in leaf.within if _declares(owner, step))


def _leaves(child: Child) -> Iterator[Child]:
    pending, seen = [child], {child}
    while pending:
        current = pending.pop()
        if isinstance(current.declared, Subschema):
            yield current
        else:
            pending += [part for part in current.declared if part not in seen]
            seen.update(current.declared)


def _declares(owner: Subschema, step: Step) -> bool:
    if isinstance(step, int):
        return step < len(owner.parts.get("prefixItems", ()))
    return step in owner.parts.get("properties", ())
