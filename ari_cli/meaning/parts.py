"""Fields that hold the whole or a part of a person's name, a moment, or a street address."""

from collections import defaultdict
from functools import cache, lru_cache
from typing import Literal, NamedTuple, get_args

from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import Words, split_words
from ari_cli.meaning.reading import meaning_of
from ari_cli.meaning.vocabulary import phrases, vocabulary
from ari_cli.schema.fields import Field, is_list, own_types, value_types
from ari_cli.schema.tree import TOP, FieldTree
from ari_cli.values.dates import has_time

Topic = Literal["name", "moment", "street"]
Terms = frozenset[str]
WHOLE = -1  # in place of a part's position
FIRST_NAME, MIDDLE_NAME, LAST_NAME = range(3)
DAY, CLOCK = range(2)


class Piece(NamedTuple):
    topic: Topic
    position: int
    qualifier: Terms  # the rest of its name: whose name, which moment, which address
    field: Field


class Parts(NamedTuple):
    """Siblings that belong together."""

    topic: Topic
    qualifier: Terms
    parent: str
    pieces: list[Piece]  # in order

    @property
    def is_complete(self) -> bool:
        return {piece.position for piece in self.pieces} >= {0, LAST_NAME if self.topic == "name" else 1}


@cache
def part_words(key: str) -> Terms:
    return frozenset(vocabulary()["parts"][key].split())


@lru_cache(maxsize=1 << 14)
def terms_of(name: str) -> Terms:
    words = [part for word in split_words(name) for part in _run_together().get(word, (word,))]
    return built_in_lexicon().terms(tuple(words))


@cache
def _run_together() -> dict[str, Words]:
    return {"".join(phrase): phrase for phrase in phrases(vocabulary()["parts"]["run_together"])}


def pieces_of(fields: FieldTree) -> list[Piece]:
    pieces = []
    for field, parent, children in zip(fields, fields.parents, fields.child_counts, strict=True):
        if not children and (field.format or field.profile or _may_name_a_piece(field.name)):
            pieces += _readings(field, None if parent == TOP else fields[parent])
    return pieces


def groups_of(pieces: list[Piece]) -> list[Parts]:
    found: dict[tuple[Topic, Terms, str], dict[int, Piece]] = defaultdict(dict)
    for piece in pieces:
        if piece.position != WHOLE:
            group = found[piece.topic, piece.qualifier, piece.field.parent]
            # `address1` outranks `address` as the first line.
            if piece.position not in group or "1" in terms_of(piece.field.name):
                group[piece.position] = piece
    groups = (Parts(*key, [group[position] for position in sorted(group)]) for key, group in found.items())
    return [parts for parts in groups if parts.is_complete]


def may_be_a_persons(name: Piece, fields: FieldTree) -> bool:
    """Neither `company_name` nor `attachment.name` is."""
    if "full" in terms_of(name.field.name):
        return True
    if name.qualifier or (parent := fields.get(name.field.parent)) is None:
        return name.qualifier <= part_words("owners")
    if not terms_of(parent.name).isdisjoint(part_words("owners") | part_words("people")):
        return True
    beside = {term for sibling in fields.children(parent.path) for term in terms_of(sibling.name)}
    return not beside.isdisjoint(part_words("personal"))


@lru_cache(maxsize=1 << 14)
def _may_name_a_piece(name: str) -> bool:
    """It spares most fields a closer look."""
    has_a_word = any(terms_of(name) & part_words(topic) for topic in get_args(Topic))
    return has_a_word or split_words(name)[-1:] == ("at",)


def _readings(field: Field, parent: Field | None) -> list[Piece]:
    """A field may be read in two ways: `address` is a whole, but beside `address2` it is the first line."""
    if field.enum or not value_types(field) <= {"string", "integer", "number"}:
        return []
    terms = terms_of(field.name)
    if not is_list(field) and (moment := _of_a_moment(field, terms)):
        return [moment]
    if not value_types(field) <= {"string"} or field.format:
        return []
    return _of_a_name(field, terms, parent) or _of_a_street(field, terms)


def _of_a_name(field: Field, terms: Terms, parent: Field | None) -> list[Piece]:
    if is_list(field):
        return []
    in_a_name = parent is not None and "name" in terms_of(parent.name)
    if in_a_name or terms in ({"given"}, {"family"}):  # the lexicon knows "given name", but not "given"
        terms = terms_of(f"{field.name} name")
    for position, text in enumerate(vocabulary()["parts"]["names"]):
        for phrase in map(frozenset, phrases(text)):
            if phrase <= terms:
                return [Piece("name", position, terms - phrase, field)]
    if "name" in terms:
        return [Piece("name", WHOLE, terms - {"name"} - part_words("whole"), field)]
    return []


def _of_a_street(field: Field, terms: Terms) -> list[Piece]:
    if terms.isdisjoint(part_words("street")):
        return []
    qualifier = terms - part_words("street") - part_words("whole")
    numbers = qualifier & {"1", "2", "3", "4"}
    if len(numbers) == 1 and not is_list(field):
        return [Piece("street", int(min(numbers)) - 1, qualifier - numbers, field)]
    whole = Piece("street", WHOLE, qualifier, field)
    return [whole] if is_list(field) else [whole, whole._replace(position=0)]


def _of_a_moment(field: Field, terms: Terms) -> Piece | None:
    qualifier = terms - part_words("moment")
    is_number = "string" not in own_types(field) and bool(field.types)
    ends_in_at = len(words := split_words(field.name)) > 1 and words[-1] == "at"
    if qualifier == terms and not (ends_in_at or field.format or field.profile):
        return None
    dates = meaning_of(field).dates
    if dates and dates.is_date and dates.formats:
        return Piece("moment", WHOLE if has_time(dates.formats[0]) else DAY, qualifier, field)
    if is_number or field.format not in (None, "time", "partial-time"):
        return None
    if field.format:
        return Piece("moment", CLOCK, qualifier, field)
    if ends_in_at or "timestamp" in terms or terms >= {"date", "time"}:
        return Piece("moment", WHOLE, qualifier, field)
    if "date" in terms or "time" in terms:
        return Piece("moment", DAY if "date" in terms else CLOCK, qualifier, field)
    return None
