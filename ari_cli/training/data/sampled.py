"""Invented sample values for synthetic pairs. Published mappings have almost none to learn from."""

import string
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random

from ari_cli.features.evidence.ontology import value_type
from ari_cli.schema.fields import Field
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import FieldTree
from ari_cli.training.data.corpus import Case

_TEMPLATES = (
    "Aaaaaa",
    "Aaaaa Aaaaaaa",
    "aaaa aa aaaaa aaa",
    "AA-99999",
    "99999",
    "AAA",
    "aaaaa@aaa.aaa",
    "a9a99aa9",
)
_ALPHABETS = {"A": string.ascii_uppercase, "a": string.ascii_lowercase, "9": string.digits}


def with_samples(case: Case, random: Random) -> Case:
    """Corresponding fields get values of one kind, in half of the pairs the very same ones."""
    same_records, hidden, count = random.random() < 0.5, random.random() < 0.5, random.choice([5, 20, 50])
    sources = {field.path: field for field in case.source.fields}
    models = {target: sources[source] for source, target in sorted(case.gold.pairs)}

    def sampled(schema: Schema, is_target: bool) -> Schema:
        fields = []
        for number, field in enumerate(schema.fields):
            model = models.get(field.path) if is_target else field
            kind = f"{case.name}{(model or field).path}{model is None}"
            draws = Random(f"{kind}{is_target and not same_records}")
            values = [_value(model or field, Random(kind), draws) for _ in range(count)]
            changes: dict[str, object] = {"samples": tuple(values)}
            if schema.fields.children(field.path):
                changes["samples"] = ()
            if is_target and hidden:  # as in a file with no real header
                changes |= {"name": f"c{number}", "title": "", "description": ""}
            fields.append(field.model_copy(update=changes))
        return replace(schema, fields=FieldTree(fields))

    return replace(case, source=sampled(case.source, False), target=sampled(case.target, True))


def _value(field: Field, style: Random, draws: Random) -> object:
    """`style` settles the kind of value, and `draws` the value."""
    kind = value_type(field) or style.choice(["string", "string", "number"])
    if field.enum:
        return draws.choice(field.enum)
    if kind == "boolean":
        return draws.random() < 0.5
    if field.format in ("date", "date-time"):
        moment = datetime(2020, 1, 1) + timedelta(seconds=draws.randrange(10**8))
        return moment.date().isoformat() if field.format == "date" else moment.isoformat()
    if kind == "number":
        return round(draws.random() * 10 ** style.randint(1, 6), None if "integer" in field.types else 2)
    return "".join(draws.choice(_ALPHABETS.get(mark, mark)) for mark in style.choice(_TEMPLATES))
