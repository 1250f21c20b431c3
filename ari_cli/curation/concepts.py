"""Concept tags, from hints and from `x-concept`, and the relations between them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from ari_cli.artifacts.hints import Concept
from ari_cli.errors import AriError
from ari_cli.features.lexicon import Lexicon
from ari_cli.features.words import split_words
from ari_cli.schema.fields import Field, FieldIndex, Side


def concept_name(tag: str) -> str:
    """One spelling for postalCode, Postal-Code and postal_code."""
    return "_".join(split_words(tag)) or tag


def tagged(
    fields: Sequence[Field], side: Side, concepts: Mapping[str, Concept], place: str
) -> tuple[Field, ...]:
    """A tag in the hints overrides the schema's own."""
    index = FieldIndex(fields, side)
    hinted: dict[int, str] = {}
    for name, concept in concepts.items():
        for path in getattr(concept, side):
            if (other := hinted.setdefault(index.require(path, f"{place}: concept {name}"), name)) != name:
                raise AriError(
                    f"{place}: {path} is tagged both {other} and {name}; keep the narrower tag, "
                    "and give its concept a `broader` one"
                )
    tags = (hinted.get(position, field.concept) for position, field in enumerate(fields))
    return tuple(
        field.model_copy(update={"concept": concept_name(tag)}) if tag else field
        for field, tag in zip(fields, tags, strict=True)
    )


class Ontology:
    """The built-in concepts, with a person's own on top."""

    def __init__(self, concepts: Mapping[str, Concept], lexicon: Lexicon, place: str) -> None:
        own = {concept_name(name): concept for name, concept in concepts.items()}
        self._place = place
        self._broader = {name: above for name, above in lexicon.broader.items() if above != name}
        self._broader |= {name: concept_name(each.broader) for name, each in own.items() if each.broader}
        self._disjoint = {frozenset(pair) for group in lexicon.disjoint for pair in combinations(group, 2)}
        stated = [(name, concept_name(other)) for name, each in own.items() for other in each.disjoint]
        for name, other in stated:
            if name in self.lineage(other) or other in self.lineage(name):
                raise AriError(
                    f"{place}: {name} and {other} are disjoint, yet one is broader; drop a relation"
                )
        self._disjoint |= set(map(frozenset, stated))
        self.lexicon = lexicon.with_concepts(
            {term: name for name, concept in own.items() for term in concept.terms},
            {name: self.lineage(name)[-1] for name in (*lexicon.broader, *own)},
        )

    def lineage(self, name: str) -> list[str]:
        """The concept, then ever broader ones."""
        found = {name: None}
        while (name := self._broader.get(name, "")) != "":
            if name in found:
                raise AriError(
                    f"{self._place}: the concept {name} is broader than itself; remove one `broader`"
                )
            found[name] = None
        return list(found)

    def are_disjoint(self, one: str, other: str) -> bool:
        pairs = product(self.lineage(one), self.lineage(other))
        return one != other and any(frozenset(pair) in self._disjoint for pair in pairs)

    def kindred(
        self, sources: Sequence[Field], targets: Sequence[Field]
    ) -> Iterator[tuple[list[str], list[str]]]:
        """The source and target paths under one tag. Failing that, those under a tag and a broader one."""
        left, right = _by_tag(sources), _by_tag(targets)
        for tag, paths in left.items():
            shared = next((name for name in self.lineage(tag) if name in right), None)
            if shared and (shared == tag or shared not in left):
                yield paths, right[shared]
        for tag, paths in right.items():
            shared = next((name for name in self.lineage(tag) if name in left), None)
            if shared and shared not in right:
                yield left[shared], paths


def _by_tag(fields: Sequence[Field]) -> dict[str, list[str]]:
    paths: dict[str, list[str]] = {}
    for field in fields:
        if field.concept:
            paths.setdefault(field.concept, []).append(field.path)
    return paths
