"""Ontology evidence: types, formats, enums, bounds, concepts, and roles that must agree."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache

import numpy as np

from ari_cli.artifacts.columns import Column, Columns, low_and_high
from ari_cli.features.pairs import Pairs
from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import Words
from ari_cli.schema.fields import Field, own_types
from ari_cli.support.arrays import Floats, Indexes

FORMAT_CONCEPTS = {
    "date": "instant",
    "date-time": "instant",
    "time": "instant",
    "duration": "duration",
    "email": "email",
    "hostname": "host",
    "ipv4": "ip",
    "ipv6": "ip",
    "uri": "url",
    "url": "url",
    "uuid": "id",
}


def ontology_columns(pairs: Pairs) -> Columns:
    return _type_columns(pairs) | _concept_columns(pairs) | _role_columns(pairs)


def value_type(field: Field) -> str:
    """The one type of a field's values, or of its items; empty if there is none or several."""
    return _one_type(field.item_types or field.types)


@cache
def _one_type(names: tuple[str, ...]) -> str:
    types = {"number" if name == "integer" else name for name in names} - {"null"}
    return types.pop() if len(types) == 1 else ""


def _type_columns(pairs: Pairs) -> Columns:
    def same(key: Callable[[Field], Hashable]) -> Floats:
        return pairs.equal(lambda side: [key(field) for field in side.fields])

    def only_one(test: Callable[[Field], float]) -> Floats:
        return pairs.gap(lambda side: [test(field) for field in side.fields])

    return {
        Column("same_type", "types", "raises"): same(value_type),
        Column("same_declared_type", "types", "raises"): same(lambda field: frozenset(own_types(field))),
        Column("same_format", "types", "raises"): same(lambda field: field.format),
        Column("same_bounds", "types", "raises"): same(_bounds),
        Column("one_boolean", "types", "lowers"): only_one(lambda field: _holds(field, "boolean")),
        Column("one_object", "types", "lowers"): only_one(lambda field: _holds(field, "object")),
        Column("one_list", "types", "lowers"): only_one(lambda field: "array" in field.types),
        Column("enums", "types", "either"): pairs.total(lambda side: [bool(f.enum) for f in side.fields]),
    }


def _holds(field: Field, json_type: str) -> float:
    """1 or 0; NaN where the field has no one type."""
    found = value_type(field)
    return float(found == json_type) if found else np.nan


def _bounds(field: Field) -> tuple[object, ...]:
    stated = field.minimum, field.maximum, field.min_length, field.max_length, field.pattern
    return stated if stated.count(None) < len(stated) else ()


def field_concepts(side: SchemaViews, lexicon: Lexicon) -> list[str]:
    """What each field holds: its tag, else the last concept that its label names, else its format's."""
    concepts = []
    for field, label in zip(side.fields, side.words["label"], strict=True):
        if field.concept:
            concepts.append(field.concept)
        elif named := lexicon.concepts.entries_in(label):
            concepts.append(named[-1])
        else:
            concepts.append(FORMAT_CONCEPTS.get(field.format or "", ""))
    return concepts


def broader_concepts(side: SchemaViews, lexicon: Lexicon) -> list[str]:
    return [lexicon.broader.get(concept, concept) for concept in field_concepts(side, lexicon)]


def _concept_columns(pairs: Pairs) -> Columns:
    lexicon, source, target = pairs.lexicon, pairs.source, pairs.target
    concepts = cache(lambda side: field_concepts(side, lexicon))
    numbers = {concept: number for number, concept in enumerate(lexicon.broader)}

    def mentioned(side: SchemaViews) -> Floats:
        """(fields, concepts): 1 for each concept that any of the field's words name."""
        marks = np.zeros((len(side.fields), len(numbers)), np.float32)
        for row, words in enumerate(side.words["all"]):
            for concept in lexicon.concepts.entries_in(words):
                marks[row, numbers[concept]] = 1
        return marks

    def held(side: SchemaViews) -> Indexes:
        """The number of the concept that each field holds, or -1."""
        return np.array([numbers.get(concept, -1) for concept in concepts(side)])

    def mentions(marks: Floats, fields: Indexes, sought: Indexes) -> Floats:
        """Whether each field mentions that concept. NaN where it mentions none, or none is sought."""
        return np.where(np.take(marks.any(axis=1), fields) & (sought >= 0), marks[fields, sought], np.nan)

    def broader(side: SchemaViews) -> list[str]:
        return [lexicon.broader.get(concept, concept) for concept in concepts(side)]

    def has_concept(side: SchemaViews) -> list[bool]:
        return [bool(concept) for concept in concepts(side)]

    def is_identifier(side: SchemaViews) -> list[bool]:
        return [kind == "identifier" for kind in broader(side)]

    def is_time(side: SchemaViews) -> list[bool]:
        return [
            kind == "time" or field.format in ("date", "date-time")
            for kind, field in zip(broader(side), side.fields, strict=True)
        ]

    return {
        Column("same_concept", "concepts", "raises"): pairs.equal(concepts),
        Column("same_broader_concept", "concepts", "raises"): pairs.equal(broader),
        Column("concepts", "concepts", "either"): pairs.total(has_concept),
        Column("one_time", "concepts", "lowers"): pairs.gap(is_time),
        Column("one_identifier", "concepts", "lowers"): pairs.gap(is_identifier),
        **low_and_high(
            Column("concept_mentioned", "concepts", "raises"),
            mentions(mentioned(target), pairs.targets, held(source)[pairs.sources]),
            mentions(mentioned(source), pairs.sources, held(target)[pairs.targets]),
        ),
    }


def _role_columns(pairs: Pairs) -> Columns:
    roles = [role for rivals in pairs.lexicon.roles for role in rivals]
    groups = np.array([number for number, rivals in enumerate(pairs.lexicon.roles) for _ in rivals])
    # (roles, roles): 1 for two different roles of one group, such as billing and shipping.
    rivalry = ((groups[:, None] == groups) & ~np.eye(len(roles), dtype=bool)).astype(np.float32)
    roles_of_word: dict[str, list[int]] = {}
    for number, role in enumerate(roles):
        for word in role:
            roles_of_word.setdefault(word, []).append(number)

    def played(phrases: Sequence[Words]) -> Floats:
        """(fields, roles): 1 for each role that the field's phrase names."""
        marks = np.zeros((len(phrases), len(roles)), np.float32)
        for row, words in enumerate(phrases):
            for word in words:
                for number in roles_of_word.get(word, ()):
                    marks[row, number] = 1
        return marks

    def opposed(marks: Floats) -> Floats:
        """(fields, roles): 1 for the rivals of a field's roles, unless it plays those too."""
        return np.asarray(np.minimum(marks @ rivalry, 1) * (1 - marks))

    def is_negated(side: SchemaViews) -> list[bool]:
        return [not pairs.lexicon.negations.isdisjoint(label) for label in side.words["label"]]

    def digits(side: SchemaViews) -> list[Words]:
        return [tuple(word.lstrip("0") for word in label if word.isdigit()) for label in side.words["label"]]

    columns: Columns = {}
    for view in ("label", "path"):
        left, right = played(pairs.source.words[view]), played(pairs.target.words[view])
        shared = np.nan_to_num(pairs.inner(left, right))
        clashes = np.minimum(pairs.inner(left, opposed(right)), pairs.inner(opposed(left), right))
        named = left.sum(axis=1)[pairs.sources] + right.sum(axis=1)[pairs.targets]
        columns[Column(f"{view}_roles_shared", "roles", "raises")] = shared
        columns[Column(f"{view}_roles_clash", "roles", "lowers")] = np.nan_to_num(clashes)
        columns[Column(f"{view}_roles_alone", "roles", "lowers")] = named - 2 * shared
    columns[Column("one_negated", "roles", "lowers")] = pairs.gap(is_negated)
    columns[Column("same_digits", "roles", "raises")] = pairs.equal(digits)
    return columns
