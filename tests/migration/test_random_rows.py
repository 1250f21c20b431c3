"""Whatever rows are thrown together: no crash, no value lost in silence, and exports that agree."""

import json
import random
import re
from itertools import count

import jq
import jsonata
import pytest

from ari_cli.artifacts.mapping import Mapping, new_header
from ari_cli.artifacts.mapping_rows import Computed, Match, Same, Unmatched
from ari_cli.export.languages import JQ, JSONATA
from ari_cli.export.programs import render_program
from ari_cli.migration.plan.compile import compile_plan
from ari_cli.migration.run.audit import auditor
from ari_cli.migration.run.transform import maker
from ari_cli.schema.reader import schema_from_document
from ari_cli.support.errors import AriError
from ari_cli.values.absence import ABSENT
from ari_cli.values.scalars import Rejection
from tests.migration.harness import list_of, map_of, objects
from tests.support import object_schema as obj

NODE = {"$ref": "#/$defs/Node"}
SCHEMA = schema_from_document(
    obj(
        a="string",
        tags=list_of("string"),
        map=map_of("string"),
        kinds=objects(k="string", v="string", w="string"),
        either={"anyOf": [{"type": "string"}, obj(v="string"), objects(v="string")]},
        tree=NODE,
        trees=list_of(NODE),
    )
    | {
        "$defs": {
            "Node": obj(v="string", w="string", kinds=objects(k="string", v="string"), kids=list_of(NODE))
        }
    }
)
VALUES = [
    *(
        "$.a",
        "$.tags",
        "$.tags[0]",
        "$.tags[*]",
        "$.map.x",
        "$.map.*",
        "$.either",
        "$.either.v",
        "$.either[*].v",
    ),
    *("$.kinds[*].v", "$.kinds[*].w", "$.kinds[0].v", "$.kinds[?@.k=='x'].v", "$.kinds[?@.k=='y'].v"),
    *("$.tree.v", "$.tree.w", "$.tree.kinds[?@.k=='x'].v", "$.tree.kinds[*].v", "$.tree.kids[*].v"),
    *("$.trees[*].v", "$.trees[*].w", "$.trees[*].kinds[?@.k=='y'].v", "$.trees[*].kinds[*].v"),
]
CONTAINERS = ["$.tree", "$.trees", "$.tree.kids", "$.trees[*].kids", "$.kinds", "$.kinds[?@.k=='x']", "$.map"]


def random_rows(rng, *, may_compute):
    for _ in range(rng.randint(1, 4)):
        source, target = rng.choices(CONTAINERS if rng.random() < 0.3 else VALUES, k=2)
        chance = rng.random()
        if chance < 0.1:
            yield Unmatched(source=source, target=None, status="accepted")
        elif chance < 0.2:
            yield Unmatched(source=None, target=target, constant="constant", status="accepted")
        elif chance < 0.3 and may_compute:
            yield Computed(target=target, inputs={"x": source}, compute="x", status="accepted")
        else:
            yield Match(source=source, target=target, status="accepted")


def random_record(rng):
    """Each value is `vN` with a number of its own."""
    numbers = count()

    def value():
        return f"v{next(numbers)}"

    def some(**makers):
        return {key: make() for key, make in makers.items() if rng.random() < 0.55}

    def many(make):
        return lambda: [make() for _ in range(rng.randrange(3))]

    def node(depth=2):
        kids = many(lambda: node(depth - 1)) if depth else list
        return some(
            v=value, w=value, kinds=many(lambda: some(k=lambda: rng.choice("xy"), v=value)), kids=kids
        )

    return some(
        a=value,
        tags=many(value),
        map=lambda: some(x=value, y=value),
        kinds=many(lambda: some(k=lambda: rng.choice("xyz"), v=value, w=value)),
        either=rng.choice([value, lambda: some(v=value), many(lambda: some(v=value))]),
        tree=node,
        trees=many(node),
    )


def plans(seed, attempts, *, is_same=False, may_compute=False):
    rng = random.Random(seed)
    for _ in range(attempts):
        rows = (*[Same(status="accepted")] * is_same, *random_rows(rng, may_compute=may_compute))
        try:
            plan = compile_plan(
                Mapping(new_header(), rows), SCHEMA.fields, SCHEMA.fields, roots=(SCHEMA.root,) * 2
            )
        except AriError:
            continue
        yield rows, plan, [random_record(rng) for _ in range(6)]


def values_in(value):
    return set(re.findall(r"v\d+", json.dumps(value)))


def made_of(plan, record):
    made = maker(plan.root)([record])
    return plan.blank if made is ABSENT else made


def dropped_values(record, paths):
    """All that these paths of the summary may stand for. In recursion, values count under the rows' paths."""
    if "$" in paths:
        return values_in(record)
    names = {re.findall(r"\.(\w+)", re.sub(r"\[\?.*?\]", "", path))[-1] for path in paths}
    if isinstance(record, list):
        return {value for item in record for value in dropped_values(item, paths)}
    if not isinstance(record, dict):
        return set()
    below = (values_in(each) if key in names else dropped_values(each, paths) for key, each in record.items())
    return set().union(*below)


@pytest.mark.parametrize("is_same", [False, True])
def test_each_value_is_carried_or_counted(is_same):
    written = 0
    for rows, plan, records in plans(0, 400, is_same=is_same, may_compute=True):
        audit = auditor(plan.claims, drop_unmapped=True)
        for record in records:
            before, dropped = json.dumps(record), []
            try:
                audit(record, dropped)
                made = made_of(plan, record)
            except Rejection:
                continue
            written += 1
            assert json.dumps(record) == before
            if not any(isinstance(row, Computed) for row in rows):  # an input need not show in a result
                lost = values_in(record) - values_in(None if made is ABSENT else made)
                assert lost <= dropped_values(record, dropped), ([row.line() for row in rows], record, made)
    assert written > 500


def test_exported_programs_agree():
    for rows, plan, records in plans(1, 40):
        program, expression = (
            jq.compile(render_program(plan, JQ)),
            jsonata.Jsonata(render_program(plan, JSONATA)),
        )
        for record in records:
            engines = {
                "apply": (lambda value, plan=plan: made_of(plan, value), Rejection),
                "jq": (lambda value, program=program: program.input_value(value).first(), ValueError),
                "JSONata": (expression.evaluate, jsonata.JException),
            }
            results = {}
            for name, (run, failure) in engines.items():
                try:
                    results[name] = json.loads(json.dumps(run(record)))
                except failure:
                    results[name] = "rejected"
            assert results["jq"] == results["JSONata"] == results["apply"], (
                [row.line() for row in rows],
                record,
            )
