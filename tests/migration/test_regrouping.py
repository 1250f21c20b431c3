"""The plan's half of `each` and `group_by`: what it makes of one source record, or of one group."""

import pytest

from ari_cli.artifacts.mapping import read_mapping
from ari_cli.export.languages import JQ
from ari_cli.export.programs import render_program
from ari_cli.migration.plan.compile import compile_plan
from ari_cli.migration.run.transform import maker
from ari_cli.schema.reader import schema_from_document
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection
from tests.migration.harness import computed, list_of, objects, row
from tests.support import object_schema as obj
from tests.support import write_jsonl

NESTED = obj(
    id="string",
    total="integer",
    buyer=obj(name="string"),
    tags=list_of("string"),
    lines=objects(sku="string", price="integer", n="integer", unit="string", taxes=objects(rate="integer")),
)
FLAT = obj(id="string", name="string", sku="string", price="integer", n="integer", rates=list_of("integer"))


def plan_of(folder, source, target, rows, **keys):
    header = {"kind": "header", "artifact": "mapping", "version": 2} | keys
    mapping = read_mapping(write_jsonl(folder / "m.jsonl", [header, *rows]))
    return compile_plan(mapping, *(schema_from_document(schema).fields for schema in (source, target)))


def made(plan, value):
    try:
        return maker(plan.root)([value])
    except Rejection as rejection:
        return rejection.path


def test_each_element_makes_a_record(tmp_path):
    rows = [row("$.id", "$.id"), row("$.lines[*].sku", "$.sku"), row("$.lines[*].taxes[*].rate", "$.rates")]
    rows += [computed("$.n", "position() + 1"), computed("$.price", "2 * price", price="$.lines[*].price")]
    plan = plan_of(tmp_path, NESTED, FLAT, rows, each="$.lines")
    lines = [{"sku": "a", "price": 1, "taxes": [{"rate": 5}, {"rate": 7}]}, {}]
    assert made(plan, {"id": "1", "lines": lines}) == [
        {"id": "1", "sku": "a", "price": 2, "n": 1, "rates": [5, 7]},
        {"id": "1", "n": 2},
    ]
    assert made(plan, {"id": "1", "lines": []}) == made(plan, {"id": "1"}) == "$.lines[*]"
    assert made(plan, {"lines": [{}, {"sku": {}, "price": "x"}]}) == "$.lines[1].price"


def test_each_in_a_nested_list_loses_no_parent(tmp_path):
    rows = [row("$.lines[*].sku", "$.sku"), row("$.lines[*].taxes[*].rate", "$.n")]
    plan = plan_of(tmp_path, NESTED, FLAT, rows, each="$.lines[*].taxes")
    taxed = {"sku": "a", "taxes": [{"rate": 5}, {"rate": 7}]}
    assert made(plan, {"lines": [taxed, taxed]}) == [{"sku": "a", "n": 5}, {"sku": "a", "n": 7}] * 2
    assert made(plan, {"lines": [taxed, {"sku": "b"}]}) == "$.lines[*].taxes[*]"


def test_each_of_a_list_of_plain_values(tmp_path):
    plan = plan_of(tmp_path, NESTED, FLAT, [row("$.tags", "$.name")], each="$.tags")
    assert made(plan, {"tags": ["a", "b"]}) == [{"name": "a"}, {"name": "b"}]


def test_the_rows_of_a_group_make_one_record(tmp_path):
    rows = [
        row("$.id", "$.id"),
        row("$.name", "$.buyer.name", default="nobody"),
        row("$.sku", "$.lines[*].sku"),
    ]
    rows += [computed("$.total", "sum(prices)", prices="$.price"), computed("$.lines[*].n", "position() + 1")]
    rows += [
        computed("$.lines[*].price", "2 * price", price="$.price"),
        {"target": "$.lines[*].unit", "constant": "kg"},
    ]
    plan = plan_of(tmp_path, FLAT, NESTED, rows, group_by=["$.id"], into="$.lines")
    group = [
        {"id": "1", "sku": "a", "price": 1},
        {"id": "1", "name": "A"},
        {"id": "1", "name": "", "price": 2},
    ]
    lines = [{"sku": "a", "price": 2, "n": 1, "unit": "kg"}, {"price": 4, "n": 2, "unit": "kg"}]
    assert made(plan, group) == {"id": "1", "total": 3, "buyer": {"name": "A"}, "lines": lines}
    assert made(plan, [{"id": "1", "name": "A"}, {"id": "1", "name": "B"}]) == "$.name"
    with pytest.raises(AriError, match="group_by"):
        render_program(plan, JQ)


def test_an_input_is_the_groups_one_value_unless_it_is_used_as_a_list(tmp_path):
    total = "sum(p * n for p, n in zip(prices, counts)) if name == 'US' else 0"
    rows = [row("$.sku", "$.lines[*].sku"), computed("$.id", "name[0]", name="$.name")]
    rows.append(computed("$.total", total, prices="$.price", counts="$.n", name="$.name"))
    plan = plan_of(tmp_path, FLAT, NESTED, rows, group_by=["$.id"], into="$.lines")
    group = [{"name": "US", "price": 2, "n": 3}, {"price": 1, "n": 1}]
    assert made(plan, group) == {"id": "U", "total": 7}
    assert made(plan, [*group, {"name": "DE"}]) == "$.name"


def test_a_group_into_a_list_in_a_list(tmp_path):
    rows = [row("$.id", "$.id"), row("$.sku", "$.lines[*].sku"), row("$.n", "$.lines[*].taxes[*].rate")]
    rows.append(computed("$.lines[*].price", "sum(prices)", prices="$.price"))
    plan = plan_of(tmp_path, FLAT, NESTED, rows, group_by=["$.id"], into="$.lines[*].taxes")
    group = [{"id": "1", "sku": "a", "price": 1, "n": 7}, {"id": "1", "sku": "a", "price": 2, "n": 19}]
    lines = [{"sku": "a", "price": 3, "taxes": [{"rate": 7}, {"rate": 19}]}]
    assert made(plan, group) == {"id": "1", "lines": lines}
    assert made(plan, [*group, {"id": "1", "sku": "b"}]) == "$.sku"


def test_a_group_into_a_list_of_plain_values(tmp_path):
    plan = plan_of(tmp_path, FLAT, NESTED, [row("$.n", "$.tags")], group_by=["$.id"], into="$.tags")
    assert made(plan, [{"n": 1}, {}, {"n": 2}]) == {"tags": ["1", "2"]}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"each": "$.line"}, "did you mean $.lines?"),
        ({"each": "$.buyer"}, "no list"),
        ({"group_by": ["$.lines[*].sku"], "into": "$.lines"}, "lies in a list"),
        ({"group_by": ["$.id"], "into": "$.lines[0].taxes"}, "has a filter or a position"),
    ],
)
def test_a_header_that_names_no_such_list_is_refused(keys, message, tmp_path):
    with pytest.raises(AriError) as refusal:
        plan_of(tmp_path, NESTED, NESTED, [row("$.id", "$.id")], **keys)
    assert message in str(refusal.value)
