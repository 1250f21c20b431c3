"""Generated schemas with instances, checked against independent libraries."""

import random

import jsonpath_rfc9535
import jsonschema
import pytest

from ari_cli.schema.paths import Wildcard, canonical_path, format_path
from ari_cli.schema.reader import schema_from_document
from tests.schema.reading import paths, validator

NAMES = [
    "a",
    "b",
    "type",
    "$ref",
    "items",
    "",
    "*",
    "0",
    "it's",
    'a"b',
    "a\\b",
    "x.y",
    "t[*]",
    "größe",
    "\n",
    "😀",
]
SCALARS = [("string", "text"), ("integer", 7), ("boolean", False), ("null", None)]


class Generator:
    """Each method gives a schema and an instance, and notes where each declared value lies."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.definitions = {}
        self.declared = []  # the steps of its path, and its own location

    def value(self, steps, location, depth):
        if depth > 4 or self.random.random() < 0.25:
            name, instance = self.random.choice(SCALARS)
            return self.random.choice([{"type": name}, {"const": instance}, True]), instance
        kinds = [self.object, self.object, self.array, self.map, self.tuple, self.reference, self.union]
        return self.random.choice(kinds)(steps, location, depth + 1)

    def member(self, step, steps, location, depth):
        self.declared.append(((*steps, step), (*location, step)))
        return self.value((*steps, step), (*location, step), depth)

    def object(self, steps, location, depth):
        schema, instance = {"type": "object", "properties": {}, "allOf": [True]}, {}
        for name in self.random.sample(NAMES, self.random.randint(1, 4)):
            declared, instance[name] = self.member(name, steps, location, depth)
            part = {"properties": {name: declared}}
            ways = [
                part,
                {"if": {"required": [name]}, "then": part},
                {"dependentSchemas": {name: part}},
                None,
            ]
            if way := self.random.choice(ways):
                schema["allOf"].append(way)
            else:
                schema["properties"][name] = declared
        return schema, instance

    def array(self, steps, location, depth):
        items, item = self.value((*steps, Wildcard.ITEMS), (*location, 0), depth)
        return {"type": "array", "items": items}, [item]

    def map(self, steps, location, depth):
        values, value = self.value((*steps, Wildcard.VALUES), (*location, "key"), depth)
        ways = [{"additionalProperties": values}, {"patternProperties": {"^k": values}}]
        return self.random.choice(ways), {"key": value}

    def tuple(self, steps, location, depth):
        members = [self.member(index, steps, location, depth) for index in range(2)]
        return {"prefixItems": [schema for schema, _ in members]}, [instance for _, instance in members]

    def reference(self, steps, location, depth):
        target, instance = self.value(steps, location, depth)
        name = f"d{len(self.definitions)}"
        self.definitions[name] = target
        return {"$ref": f"#/$defs/{name}"}, instance

    def union(self, steps, location, depth):
        count = len(self.declared)
        other, _ = self.value(steps, location, depth)
        self.declared[count:] = [(path, None) for path, _ in self.declared[count:]]
        schema, instance = self.value(steps, location, depth)
        return {"anyOf": self.random.sample([schema, other], 2)}, instance


def damaged(value, chance):
    if chance.random() < 0.15:
        return "wrong"
    if isinstance(value, dict):
        return {name: damaged(inner, chance) for name, inner in value.items()}
    return [damaged(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize("first_seed", range(0, 400, 100))
def test_each_declared_value_lies_at_a_listed_path_that_selects_it(first_seed):
    for seed in range(first_seed, first_seed + 100):
        generator = Generator(seed)
        document, instance = generator.object((), (), 0)
        document["$defs"] = generator.definitions
        schema = schema_from_document(document)
        assert sorted(paths(schema)) == sorted({format_path(steps) for steps, _ in generator.declared}), seed
        selected = {path: jsonpath_rfc9535.find(path, instance) for path in paths(schema)}
        for steps, location in generator.declared:
            assert location is None or location in [node.location for node in selected[format_path(steps)]], (
                seed
            )
        assert all(canonical_path(path) == path for path in selected), seed
        is_valid, broken = validator(schema), damaged(instance, generator.random)
        assert is_valid(instance), seed
        assert is_valid(broken) == jsonschema.Draft202012Validator(document).is_valid(broken), seed
