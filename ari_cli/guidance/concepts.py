"""Concept tags, from hints and from `x-concept`, and the relations between them."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import combinations, product

from ari_cli.artifacts.hints import Concept
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import split_words
from ari_cli.schema.fields import Field, Side
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError


def concept_name(tag: str) -> str:
    """One spelling for postalCode, Postal-Code and postal_code."""
    return "_".join(split_words(tag)) or tag


def tagged(fields: FieldTree, side: Side, concepts: Mapping[str, Concept], place: str) -> FieldTree:
    """A tag in the hints overrides the schema's own."""
    hinted: dict[int, str] = {}
    for name, concept in concepts.items():
        for path in getattr(concept, side):
            position = fields.require(path, side, f"{place}: concept {name}")
            other = hinted.setdefault(position, name)
            if other != name:
                raise AriError(
                    f"{place}: {path} is tagged both {other} and {name}; keep the narrower tag, "
                    "and give its concept a `broader` one"
                )
    tags = [hinted.get(position, field.concept) for position, field in enumerate(fields)]
    if not any(tags):
        return fields  # with the indexes that it has built
    return FieldTree(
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
        found = [name]
        while broader := self._broader.get(found[-1]):
            if broader in found:
                raise AriError(
                    f"{self._place}: the concept {broader} is broader than itself; remove one `broader`"
                )
            found.append(broader)
        return found

    def are_disjoint(self, one: str, other: str) -> bool:
        pairs = product(self.lineage(one), self.lineage(other))
        return one != other and any(frozenset(pair) in self._disjoint for pair in pairs)

    def named_by_tags(self, fields: FieldTree, others: FieldTree) -> FieldTree:
        """Fields that share a concept with the other schema go by its name, which any model then sees.

        Where several share one, their own names still tell them apart.
        """
        own, theirs = (Counter(field.concept for field in side if field.concept) for side in (fields, others))
        if not own:
            return fields
        shared = {tag: self._meeting(tag, own, theirs) for tag in own}
        their_shares = Counter(self._meeting(tag, theirs, own) for tag in theirs.elements())
        own_shares = Counter(shared[tag] for tag in own.elements())

        def named(field: Field) -> Field:
            if not (concept := shared.get(field.concept or "")):
                return field
            is_alone = own_shares[concept] == their_shares[concept] == 1
            own_words = () if is_alone else split_words(field.name)
            words = dict.fromkeys((*own_words, *split_words(concept)))
            return field.model_copy(update={"name": " ".join(words) or concept, "concept": concept})

        return FieldTree(map(named, fields))

    def _meeting(self, tag: str, own: Collection[str], theirs: Collection[str]) -> str | None:
        """The concept under which a tag meets one of the other schema's: itself, or a broader one."""
        above = next((name for name in self.lineage(tag) if name in theirs), None)
        if above is not None:
            # A broader concept that this schema has too is left to the fields that bear it.
            return above if above == tag or above not in own else None
        meets_narrower = any(other not in own and tag in self.lineage(other) for other in theirs)
        return tag if meets_narrower else None
