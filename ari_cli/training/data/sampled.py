"""Invented sample values for synthetic pairs. Published mappings have few to learn from."""

import string
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from ari_cli.features.evidence.ontology import FORMAT_CONCEPTS, value_type
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.language.words import split_words
from ari_cli.schema.fields import Field
from ari_cli.schema.profiles import profile_of
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import FieldTree
from ari_cli.training.data.corpus import Case

_ANY_TEXT = "Aaaaaa", "Aaaaa Aaaaaaa", "aaaa aa aaaaa aaa", "AA-99999", "99999", "AAA", "a9a99aa9"
# By concept, the ways in which a system may write it.
_TEMPLATES = {
    "email": ("aaaaa@aaaa.org", "aaaa.aaaaaa@aaaaa.com"),
    "phone": ("+99 999 9999999", "(999) 999-9999", "0999999999"),
    "fax": ("+99 999 9999999",),
    "url": ("https://aaaaa.com/aaaa", "www.aaaaaa.org"),
    "ip": ("10.99.9.99",),
    "postal_code": ("99999", "AA9 9AA"),
    "latitude": ("49.99999",),
    "longitude": ("-9.99999",),
    "street": ("99 Aaaaaa Street",),
    "id": ("99999999-9999-4999-8999-999999999999", "9999999", "AA-99999"),
}
_CHOICES = {"country": ("US", "DE", "FR", "GB", "JP"), "currency": ("USD", "EUR", "GBP")}
_VAGUE_NAMES = "info", "field", "entry", "data"
_DATES = "%Y-%m-%d", "%m/%d/%Y", "%d.%m.%Y", "%Y-%m-%dT%H:%M:%SZ"
_ALPHABETS = {"A": string.ascii_uppercase, "a": string.ascii_lowercase, "9": string.digits}
_LEFT_EMPTY = 0.03, 0.2  # of the fields with a counterpart, and of those without


def with_samples(case: Case, random: Random) -> Case:
    """Corresponding fields get values of one kind: the very same ones, or others, or on one side only."""
    same_records, hidden, one_side = (random.random() < chance for chance in (0.4, 0.6, 0.5))
    count = random.choice([5, 20, 50])
    sources = {field.path: field for field in case.source.fields}
    models = {target: sources[source] for source, target in sorted(case.gold.pairs)}
    matched = {path for pair in case.gold.pairs for path in pair}

    def sampled(schema: Schema, is_target: bool) -> Schema:
        fields = []
        for number, field in enumerate(schema.fields):
            model = models.get(field.path) if is_target else field
            kind = f"{case.name}{(model or field).path}{model is None}"
            draws = Random(f"{kind}{is_target and not same_records}")
            changes: dict[str, object] = {}
            is_empty = random.random() < _LEFT_EMPTY[field.path not in matched]
            if not (schema.fields.children(field.path) or is_empty):
                concept = _concept(model or field)
                values = Counter(_value(model or field, concept, Random(kind), draws) for _ in range(count))
                changes |= {"samples": tuple(values), "profile": profile_of(values, tuple(values), None)}
                # As in a file with no real header. With no values across, only a known kind can be found.
                if hidden and not is_target and (concept or not one_side) and random.random() < 0.7:
                    name = random.choice([f"c{number}", *_VAGUE_NAMES, *split_words(field.name)[:-1]])
                    changes |= {"name": name, "title": "", "description": ""}
            fields.append(field.model_copy(update=changes))
        return replace(schema, fields=FieldTree(fields))

    target = case.target if one_side else sampled(case.target, True)
    return replace(case, source=sampled(case.source, False), target=target)


def _concept(field: Field) -> str:
    """Of those whose values have a form of their own."""
    lexicon = built_in_lexicon()
    named = lexicon.concepts.entries_in(lexicon.rewritten(split_words(field.name)))
    concept = FORMAT_CONCEPTS.get(field.format or "") or (named[-1] if named else "")
    return concept if concept in (*_TEMPLATES, *_CHOICES, "instant") else ""


def _value(field: Field, concept: str, style: Random, draws: Random) -> object:
    """`style` settles the kind of value, and `draws` the value."""
    kind = value_type(field) or style.choice(["string", "string", "number"])
    if field.enum:
        return str(draws.choice(field.enum))
    if kind == "boolean":
        return draws.random() < 0.5
    if concept == "instant":
        return (datetime(2020, 1, 1) + timedelta(seconds=draws.randrange(10**8))).strftime(
            style.choice(_DATES)
        )
    if concept in _CHOICES:
        return draws.choice(_CHOICES[concept])
    if kind == "number" and concept in ("", "id"):
        return round(draws.random() * 10 ** style.randint(1, 6), None if "integer" in field.types else 2)
    template = style.choice(_TEMPLATES.get(concept, _ANY_TEXT))
    return "".join(draws.choice(_ALPHABETS.get(mark, mark)) for mark in template)
