"""Which fields of a schema name a kind, as `billing_city` and `billing.city` name "billing"."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import NamedTuple

from ari_cli.language.encoder import bundled_encoder
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.spelling import Speller
from ari_cli.language.words import split_words, squashed
from ari_cli.meaning.kinds import Kind
from ari_cli.meaning.vocabulary import vocabulary
from ari_cli.schema.fields import Field
from ari_cli.schema.tree import FieldTree

Terms = frozenset[str]
_LEVELS = 2  # of the containers whose names count for a field


class Naming(NamedTuple):
    field: Field
    kinds: tuple[Kind, ...]  # one for each key, as "home" and "phone" may be a `use` and a `system`
    prefix: str  # the words of its own name that are not the rest, as `ship to`
    rest: Terms  # of its own name
    context: Terms  # the rest of its containers' names
    bearer: Field  # itself, or else the nearest container whose name has one of the kinds
    bearers_rest: Terms
    is_literal: bool  # it has the kinds' own words, and no synonyms
    is_container: bool
    has_peers: bool = False  # another field has the same rest, and names another kind


class KindWords:
    """`fields` may name the kinds of a list among the `listing` ones."""

    def __init__(self, fields: FieldTree, listing: FieldTree, lexicon: Lexicon) -> None:
        self._fields, self._listing, self._lexicon = fields, listing, lexicon
        # Many fields share a name, and many lists a definition.
        self.terms, self.namings = cache(self._terms), cache(self._namings)

    def _namings(self, kinds: tuple[Kind, ...]) -> list[Naming]:
        """In schema order."""
        named: dict[int, dict[str, tuple[Kind, Terms]]] = defaultdict(dict)
        for kind in kinds:
            for terms in self._spellings(kind):
                for position in set.intersection(*map(self._users, terms)):
                    rival = named[position].get(kind.key)
                    if rival is None or self._rank(kind, terms) > self._rank(*rival):
                        named[position][kind.key] = kind, terms
        found = [self._naming(self._fields[at], list(named[at].values())) for at in sorted(named)]
        uses = Counter(rest for rest, _ in {(naming.rest, naming.kinds) for naming in found})
        return [naming._replace(has_peers=bool(naming.rest) and uses[naming.rest] > 1) for naming in found]

    def concepts(self, terms: Terms) -> set[str]:
        """The broader ones."""
        named = filter(None, (self._lexicon.concepts.entries.get((term,)) for term in terms))
        return {self._lexicon.broader[concept] for concept in named}

    def _rank(self, kind: Kind, terms: Terms) -> tuple[int, bool]:
        """`work_mobile_phone` names "work mobile" rather than "work"; `office_phone` "office" first."""
        return len(terms), terms == self.terms(kind.wording)

    def _naming(self, field: Field, found: list[tuple[Kind, Terms]]) -> Naming:
        used = frozenset(term for _, terms in found for term in terms)
        rest = self.terms(field.name) - used
        bearer = next(
            each
            for each in (field, *self._fields.ancestors(field.path))
            if not used.isdisjoint(self.terms(each.name))
        )
        return Naming(
            field,
            kinds=tuple(kind for kind, _ in found),
            prefix=" ".join(word for word in split_words(field.name) if rest.isdisjoint(self.terms(word))),
            rest=rest,
            context=self._context(field) - used,
            bearer=bearer,
            bearers_rest=self.terms(bearer.name) - used,
            is_literal=all(terms == self.terms(kind.wording) for kind, terms in found),
            is_container=bool(self._fields.children(field.path)),
        )

    def _spellings(self, kind: Kind) -> Iterator[Terms]:
        if terms := self.terms(kind.wording):
            yield terms
        if len(terms) == 1:
            yield from (frozenset({synonym}) for synonym in _synonyms().get(min(terms), ()))

    def _terms(self, name: str) -> Terms:
        return self._lexicon.terms(self._speller.text(split_words(name)))

    @cached_property
    def _speller(self) -> Speller:
        """It parts `homephone`."""
        return Speller(self._lexicon, bundled_encoder(), (), ())

    def _context(self, field: Field) -> Terms:
        above = islice(self._fields.ancestors(field.path), _LEVELS)
        return frozenset(term for container in above for term in self.terms(container.name))

    def _users(self, term: str) -> set[int]:
        """The positions of the fields that have it in their own or their containers' names.

        A field with a namesake needs no slot: `email` goes to `email` before it goes into `contacts`.
        """
        level = self._bearers.get(term, [])
        users = [field for field in level if squashed(field.name) not in self._listed_names]
        for _ in range(_LEVELS):
            level = [child for field in level for child in self._fields.children(field.path)]
            users += level
        return {self._fields.positions[field.path] for field in users}

    @cached_property
    def _bearers(self) -> dict[str, list[Field]]:
        bearers = defaultdict(list)
        for field in self._fields:
            for term in self.terms(field.name):
                bearers[term].append(field)
        return bearers

    @cached_property
    def _listed_names(self) -> set[str]:
        return {squashed(field.name) for field in self._listing if "*" not in field.path}


@cache
def _synonyms() -> dict[str, list[str]]:
    groups = [line.split() for line in vocabulary()["kinds"]["synonyms"].strip().splitlines()]
    return {word: [other for other in group if other != word] for group in groups for word in group}
