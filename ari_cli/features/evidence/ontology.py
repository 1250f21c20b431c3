"""Ontology evidence: types, formats, enums, bounds, concepts, and roles that must agree."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from ari_cli.features.pairs import Columns, Pairs, low_and_high
from ari_cli.features.schema_views import SchemaViews
from ari_cli.language.lexicon import Lexicon
from ari_cli.language.words import Words
from ari_cli.schema.fields import Field
from ari_cli.support.arrays import Floats

_FORMAT_CONCEPTS = {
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
    types = {"number" if name == "integer" else name for name in field.item_types or field.types} - {"null"}
    return types.pop() if len(types) == 1 else ""


def _type_columns(pairs: Pairs) -> Columns:
    def differ(name: str) -> Floats:
        ends = pairs.each(
            lambda side: [kind == name if (kind := value_type(f)) else np.nan for f in side.fields]
        )
        return np.abs(ends[0] - ends[1])

    def bounds(field: Field) -> tuple[object, ...]:
        stated = field.minimum, field.maximum, field.min_length, field.max_length, field.pattern
        return stated if any(bound is not None for bound in stated) else ()

    lists = pairs.each(lambda side: ["array" in field.types for field in side.fields])
    return {
        "same_type": pairs.equal(lambda side: [value_type(field) for field in side.fields]),
        "same_declared_type": pairs.equal(lambda side: [frozenset(f.types) - {"null"} for f in side.fields]),
        "same_format": pairs.equal(lambda side: [field.format for field in side.fields]),
        "same_bounds": pairs.equal(lambda side: [bounds(field) for field in side.fields]),
        "one_boolean": differ("boolean"),
        "one_object": differ("object"),
        "one_list": np.abs(lists[0] - lists[1]),
        "enums": np.add(*pairs.each(lambda side: [bool(field.enum) for field in side.fields])),
    }


def named_concepts(words: Words, lexicon: Lexicon) -> list[str]:
    return [concept for _, concept in lexicon.concepts.scan(words) if concept]


def field_concepts(side: SchemaViews, lexicon: Lexicon) -> list[str]:
    """What each field holds: its tag, else the last concept that its label names, else its format's."""
    named = cache(lambda words: named_concepts(words, lexicon))
    return [
        field.concept or (named(label) or [_FORMAT_CONCEPTS.get(field.format or "", "")])[-1]
        for field, label in zip(side.fields, side.words["label"], strict=True)
    ]


def broader_concepts(side: SchemaViews, lexicon: Lexicon) -> list[str]:
    return [lexicon.broader.get(concept, concept) for concept in field_concepts(side, lexicon)]


def _concept_columns(pairs: Pairs) -> Columns:
    lexicon = pairs.lexicon
    concepts = {id(side): field_concepts(side, lexicon) for side in (pairs.source, pairs.target)}
    names = {concept: number for number, concept in enumerate(lexicon.broader)}

    def mentions(side: SchemaViews, view: str) -> Floats:
        marks = np.zeros((len(side.fields), len(names)), np.float32)
        named = cache(lambda words: [names[c] for c in named_concepts(words, lexicon)])
        for row, words in enumerate(side.words[view]):
            marks[row, named(words)] = 1
        return marks

    def own(side: SchemaViews) -> Floats:
        numbers = np.array([names.get(concept, -1) for concept in concepts[id(side)]])
        return np.asarray(numbers[:, None] == np.arange(len(names)), np.float32)

    def broader(side: SchemaViews) -> list[str]:
        return [lexicon.broader.get(concept, concept) for concept in concepts[id(side)]]

    def is_time(side: SchemaViews) -> list[bool]:
        return [
            kind == "time" or field.format in ("date", "date-time")
            for kind, field in zip(broader(side), side.fields, strict=True)
        ]

    source, target = pairs.source, pairs.target
    return {
        "same_concept": pairs.equal(lambda side: concepts[id(side)]),
        "same_broader_concept": pairs.equal(broader),
        "concepts": np.add(*pairs.each(lambda side: [bool(concept) for concept in concepts[id(side)]])),
        "one_time": np.abs(np.subtract(*pairs.each(is_time))),
        "one_identifier": np.abs(
            np.subtract(*pairs.each(lambda side: [k == "identifier" for k in broader(side)]))
        ),
        **low_and_high(
            "concept_mentioned",
            pairs.inner(own(source), mentions(target, "all")),
            pairs.inner(mentions(source, "all"), own(target)),
        ),
    }


def _role_columns(pairs: Pairs) -> Columns:
    roles = [role for rivals in pairs.lexicon.roles for role in rivals]
    groups = np.array([number for number, rivals in enumerate(pairs.lexicon.roles) for _ in rivals])
    rivalry = ((groups[:, None] == groups) & ~np.eye(len(roles), dtype=bool)).astype(np.float32)
    numbers: dict[str, list[int]] = {}
    for number, role in enumerate(roles):
        for word in role:
            numbers.setdefault(word, []).append(number)

    def marks(phrases: Sequence[Words]) -> Floats:
        found = [
            (row, n) for row, words in enumerate(phrases) for word in words for n in numbers.get(word, ())
        ]
        marked = np.zeros((len(phrases), len(roles)), np.float32)
        marked[*np.array(found, np.intp).reshape(-1, 2).T] = 1
        return marked

    def opposed(marked: Floats) -> Floats:
        return np.asarray(np.minimum(marked @ rivalry, 1) * (1 - marked))

    columns: Columns = {}
    for view in ("label", "path"):
        left, right = marks(pairs.source.words[view]), marks(pairs.target.words[view])
        shared = np.nan_to_num(pairs.inner(left, right))
        clashes = pairs.inner(left, opposed(right)), pairs.inner(opposed(left), right)
        columns[f"{view}_roles_shared"] = shared
        columns[f"{view}_roles_clash"] = np.nan_to_num(np.minimum(*clashes))
        columns[f"{view}_roles_alone"] = left.sum(1)[pairs.sources] + right.sum(1)[pairs.targets] - 2 * shared
    negations = pairs.lexicon.negations
    negated = pairs.each(lambda side: [not negations.isdisjoint(words) for words in side.words["label"]])
    columns["one_negated"] = np.abs(negated[0] - negated[1])
    columns["same_digits"] = pairs.equal(
        lambda side: [tuple(w.lstrip("0") for w in words if w.isdigit()) for words in side.words["label"]]
    )
    return columns
