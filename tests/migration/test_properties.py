"""Seeded random schemas, mappings and records."""

import json
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest

from ari_cli.schema.paths import Wildcard, child_path
from tests.migration.harness import (
    ENGINES,
    REJECTED,
    Migration,
    comparable,
    exact,
    list_of,
    map_of,
    nullable,
    row,
    text,
)
from tests.support import object_schema

NAMES = [
    *(
        "a",
        "b",
        "id",
        "a.b",
        "ship-to",
        "two words",
        "",
        "0",
        "*",
        "$",
        "é😀",
        "it's",
        'say "hi"',
        "back\\slash",
    ),
    *(
        "\\(1 + 1)",
        "`tick`",
        "line\nbreak",
        "\u2028",
        "=1+1",
        "/* note",
        "#",
        "{x}",
        "constructor",
        "__proto__",
    ),
]
TEXTS = [*NAMES, "01234", "12", "-1.25", "true", "No", "in progress", "a;b"]


def moment(rng):
    return datetime(1950, 1, 1, tzinfo=UTC) + timedelta(
        days=rng.randrange(50_000), seconds=rng.choice([0, 0, 4567])
    )


@dataclass
class Leaf:
    source: dict
    target: dict
    make: object
    convert: dict | None = None


def copied(schema, make):
    return Leaf(schema, schema, make)


def dates(read, write, make, **more):
    return Leaf({}, {}, make, {"date": {"read": read, "write": write, **more}})


NUMBER, INTEGER = {"type": "number"}, {"type": "integer"}
COPIES = [
    copied(nullable("string"), lambda rng: rng.choice([None, *TEXTS])),
    copied(NUMBER, lambda rng: rng.randrange(-(10**9), 10**9) / 1000),
    copied({"type": "boolean"}, lambda rng: rng.random() < 0.5),
    copied({}, lambda rng: rng.choice([None, [], [[]], [1], [None], [[1], [2, 3]], {}, {"a": None}, 0, ""])),
]
BIG = copied(INTEGER, lambda rng: rng.randrange(-(10**30), 10**30))
CONVERSIONS = [
    Leaf(INTEGER, text(), lambda rng: rng.randrange(-(10**15), 10**15)),
    Leaf(text(), NUMBER, lambda rng: rng.choice(["0", "12", "-1.25", "1e-7", "3.50"] * 4 + TEXTS[-7:])),
    Leaf(NUMBER, INTEGER, lambda rng: rng.randrange(10**6) / rng.choice([100] * 9 + [1000]), {"scale": 100}),
    Leaf(text(), list_of("string"), lambda rng: rng.choice(TEXTS), {"split": {"separator": ";"}}),
    Leaf(
        list_of("string"),
        text(),
        lambda rng: rng.choices(TEXTS, k=rng.randrange(3)),
        {"join": {"separator": ";"}},
    ),
    Leaf(
        list_of("integer"),
        INTEGER,
        lambda rng: [1, 2, 3][: rng.randrange(4)],
        {"pick": {"position": 1}, "default": 0},
    ),
    Leaf(text(), text(), lambda rng: rng.choice(NAMES), {"lookup": dict(pairwise(NAMES))}),
    dates("epoch-milliseconds", "date-time", lambda rng: rng.randrange(-(10**12), 4 * 10**12)),
    dates("date-time", "epoch-seconds", lambda rng: moment(rng).isoformat().replace("+00:00", "-03:30")),
    dates("epoch-seconds", "%d/%m/%Y %H:%M", lambda rng: int(moment(rng).timestamp()), drop_time=True),
    dates("%m/%d/%Y", "date-time", lambda rng: moment(rng).strftime("%m/%d/%Y"), zone="UTC"),
]


def random_object(rng, leaves, rows, source="$", target="$", depth=0):
    """Its two schemas, and a maker of values. Some members move into an object that only the target has."""
    count = rng.randint(1, 4)
    group, *names = rng.sample(NAMES, count + 1)
    sources, targets, grouped, makers = {}, {}, {}, {}
    for key, name in zip(rng.sample(NAMES, count), names, strict=True):
        holder, place = (grouped, child_path(target, group)) if rng.random() < 0.3 else (targets, target)
        paths = child_path(source, key), child_path(place, name)
        sources[key], holder[name], makers[key] = random_field(rng, leaves, rows, *paths, depth)
    if grouped:
        targets[group] = object_schema(**grouped)

    def make():
        return {key: maker() for key, maker in makers.items() if rng.random() < 0.8}

    return object_schema(**sources), object_schema(**targets), make


def random_field(rng, leaves, rows, source, target, depth):
    if depth > 2 or rng.random() < 0.55:
        leaf = rng.choice(leaves)
        rows.append(row(source, target, **leaf.convert or {}))
        return leaf.source, leaf.target, lambda: leaf.make(rng)
    rows.append(row(source, target))
    step = rng.choice([None, Wildcard.ITEMS, Wildcard.ITEMS, Wildcard.VALUES])
    paths = (child_path(path, step) if step else path for path in (source, target))
    *schemas, inner = random_object(rng, leaves, rows, *paths, depth + 1)
    around, make = {
        None: (dict, inner),
        Wildcard.ITEMS: (list_of, lambda: [inner() for _ in range(rng.randrange(3))]),
        Wildcard.VALUES: (map_of, lambda: {key: inner() for key in rng.sample(NAMES, rng.randrange(3))}),
    }[step]
    return *(nullable(around(schema)) for schema in schemas), lambda: make() if rng.random() < 0.9 else None


def random_migration(seed, leaves, folder):
    rows = []
    source, target, make = random_object(random.Random(seed), leaves, rows)
    return Migration(folder, source, target, rows), [json.dumps(make()) for _ in range(8)]


@pytest.mark.parametrize("seed", range(60))
def test_a_renaming_and_its_inverse_give_the_record_back(seed, tmp_path):
    forth, lines = random_migration(seed, [*COPIES, BIG], tmp_path)
    assert REJECTED not in forth.apply(lines)
    assert not forth.summary.dropped
    migrated = (tmp_path / "out.jsonl").read_text("utf-8").split("\n")[:-1]
    back = Migration(
        tmp_path, forth.target, forth.source, [row(pair["target"], pair["source"]) for pair in forth.rows]
    )
    assert comparable(back.apply(migrated)) == comparable(list(map(exact, lines)))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("seed", range(30))
def test_exported_programs_agree_with_apply(seed, engine, tmp_path):
    migration, lines = random_migration(seed, COPIES + CONVERSIONS, tmp_path)
    results = migration.apply(lines)
    assert results != [REJECTED] * len(lines)
    assert comparable(ENGINES[engine](migration, lines)) == comparable(results)
