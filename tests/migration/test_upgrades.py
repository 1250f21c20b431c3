"""The same row: whatever no other row names stays in its place."""

import json

import pytest

from ari_cli.migration.plan.meetings import row_key
from ari_cli.schema.reader import schema_from_document
from ari_cli.support.errors import AriError
from tests.migration.harness import (
    REJECTED,
    Migration,
    computed,
    list_of,
    map_of,
    nullable,
    objects,
    row,
    text,
)
from tests.support import object_schema as obj
from tests.support import write_jsonl

SAME = {"kind": "same"}
CLOSED = {"additionalProperties": False}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def bom(version, **differences):
    part = obj(
        name="string", parts=list_of(ref("Part")), props=objects(key="string", value="string"), **differences
    )
    top = obj(
        version=text(const=version),
        meta=obj(main=ref("Part")),
        parts=list_of(ref("Part")),
        by=map_of(ref("Part")),
    )
    return top | {"$defs": {"Part": part | CLOSED}}


OLD, NEW = (
    bom("1", author="string", modified="boolean", hash="string"),
    bom("2", authors=objects(name="string")),
)
ROWS = [
    SAME,
    {"target": "$.version", "constant": "2"},
    row("$.parts[*].author", "$.parts[*].authors[0].name"),
    row("$.parts[*].hash", "$.parts[*].props[?@.key=='hash'].value"),
    row("$.parts[*].modified", None),
]


def migrated(folder, source, target, rows, *records, **options):
    migration = Migration(folder, source, target, rows)
    results = migration.apply(list(map(json.dumps, records)), **options)
    paths = iter(reject["path"] for reject in migration.rejects.values())
    return [next(paths) if result == REJECTED else result for result in results], migration.summary.dropped


def everywhere(part):
    nested = {"name": "n", "parts": [{}, {"parts": [part]}]}
    return {"meta": {"main": part, "undeclared": [1]}, "parts": [part, nested], "by": {"k": nested}}


def test_rows_hold_wherever_their_definitions_meet(tmp_path):
    kept = {"key": "a", "value": "b"}
    before = {"name": "x", "author": "A", "modified": True, "hash": "h", "props": [kept]}
    after = {"name": "x", "authors": [{"name": "A"}], "props": [kept, {"key": "hash", "value": "h"}]}
    results, dropped = migrated(tmp_path, OLD, NEW, ROWS, everywhere(before) | {"version": "1"}, {})
    assert results == [everywhere(after) | {"version": "2"}, {"version": "2"}]
    assert dropped == {"$.version": 1, "$.parts[*].modified": 4}


def test_a_field_that_the_target_lacks_is_not_lost(tmp_path):
    with pytest.warns(UserWarning, match=r"the target has no such field.*\n.*\$.parts\[\*\].modified"):
        results, _ = migrated(tmp_path, OLD, NEW, ROWS[:-1], {"parts": [{"parts": [{"modified": True}]}]})
    assert results == ["$.parts[0].parts[0]"]


def test_a_rejection_names_the_place_in_the_record(tmp_path):
    rows = [*ROWS[:2], ROWS[2] | {"convert": {"lookup": {"B": "C"}}}, *ROWS[3:]]
    results, _ = migrated(tmp_path, OLD, NEW, rows, {"by": {"k": {"parts": [{}, {"author": "A"}]}}})
    assert results == ["$.by.k.parts[1].author"]


def test_rows_hold_where_no_fields_are_listed(ari, tmp_path):
    def schema(zip_code):
        far = obj(a="string", b="string", c=obj(home=ref("Address")))
        return obj(home=ref("Address"), far=far) | {"$defs": {"Address": obj(**{zip_code: "string"})}}

    migration = Migration(tmp_path, schema("zip"), schema("postcode"), [])
    header = {"kind": "header", "artifact": "mapping", "version": 2, "max_fields": 3}
    write_jsonl(migration.mapping, [header, SAME, row("$.home.zip", "$.home.postcode")])
    done = ari("apply", *migration.arguments, stdin='{"far":{"a":"1","c":{"home":{"zip":"2"}}}}')
    assert "$.far left unexpanded" in done.stderr
    assert json.loads(done.stdout) == {"far": {"a": "1", "c": {"home": {"postcode": "2"}}}}


def test_a_container_moves_with_the_rest_of_its_fields(tmp_path):
    source = obj(
        lines=objects(sku="string", qty="integer"),
        owner=obj(name="string", id="string"),
        info=obj(a={}, b={}),
    )
    target = obj(
        rows=objects(code="string", qty="integer"), owners=objects(name="string"), id="string", a={}, b={}
    )
    rows = [
        SAME,
        row("$.lines", "$.rows"),
        row("$.lines[*].sku", "$.rows[*].code"),
        row("$.owner", "$.owners"),
    ]
    rows += [row("$.owner.id", "$.id"), row("$.info.a", "$.a"), row("$.info.b", "$.b")]
    record = {"lines": [{"sku": "s", "qty": 1}], "owner": {"name": "n", "id": "i"}, "info": {"a": 1}}
    assert migrated(tmp_path, source, target | CLOSED, rows, record, {"info": {"a": 1, "new": 2}})[0] == [
        {"rows": [{"code": "s", "qty": 1}], "owners": [{"name": "n"}], "id": "i", "a": 1},
        "$",
    ]


def test_rows_write_into_the_elements_of_a_list_that_stays(tmp_path):
    source = obj(currency="string", lines=objects(sku="string", price="integer", qty="integer"))
    target = obj(lines=objects(code="string", price="integer", currency="string", n="integer", sum="integer"))
    rows = [
        *(SAME, row("$.currency", "$.lines[*].currency"), row("$.lines[*].sku", "$.lines[*].code")),
        computed("$.lines[*].n", "position() + 1"),
        computed("$.lines[*].sum", "price * qty", price="$.lines[*].price", qty="$.lines[*].qty"),
    ]
    record = {"currency": "EUR", "lines": [{"sku": "s", "price": 2, "qty": 3}, {"note": "x"}]}
    lines = [{"code": "s", "price": 2, "sum": 6, "n": 1}, {"note": "x", "n": 2}]
    results, _ = migrated(tmp_path, source, target, rows, record, {"lines": []}, {"currency": "EUR"})
    assert results == [{"lines": [line | {"currency": "EUR"} for line in lines]}, {"lines": []}, "$.currency"]


def test_a_filter_takes_its_element_out(tmp_path):
    source = obj(props=objects(key="string", value="string"))
    target = obj(props=objects(key="string", value="string"), color="string")
    other = {"key": "size", "value": "2"}
    rows = [SAME, row("$.props[?@.key=='color'].value", "$.color"), row("$.props[?@.key=='old']", None)]
    record = {"props": [{"key": "color", "value": "red"}, {"key": "old"}, other]}
    results, dropped = migrated(tmp_path, source, target, rows, record)
    assert (results, dropped) == ([{"props": [other], "color": "red"}], {"$.props[?@.key=='old']": 1})


def test_no_value_is_overwritten_or_cut_short(tmp_path):
    fields = obj(a="string", b="string", name="string", first="string")
    rows = [SAME, row("$.a", "$.b"), row("$.name", "$.first", split={"separator": " ", "position": 0})]
    records = {"a": "1"}, {"b": "2"}, {"a": "1", "b": "2"}, {"name": "x"}, {"name": "x y"}
    results, _ = migrated(tmp_path, fields, fields, rows, *records)
    assert results == [{"b": "1"}, {"b": "2"}, "$.b", {"first": "x"}, "$.name"]


@pytest.mark.filterwarnings("error")
def test_rows_hold_in_a_subtype_and_in_their_branch_of_a_union(tmp_path):
    def schema(name):
        definitions = {
            "Card": obj(**{name: "string"}, last4="string"),
            "Bank": obj(name="string", iban="string"),
        }
        gift = {"allOf": [ref("Card"), obj(note="string")]}
        return obj(card=ref("Card"), gift=gift, any=list_of({"anyOf": [ref("Card"), ref("Bank")]})) | {
            "$defs": definitions
        }

    bank = {"name": "b", "iban": "DE"}
    record = {"gift": {"name": "g", "note": "n"}, "any": [bank, {"name": "c", "last4": "1"}]}
    results, _ = migrated(
        tmp_path, schema("name"), schema("holder"), [SAME, row("$.card.name", "$.card.holder")], record
    )
    assert results == [{"gift": {"holder": "g", "note": "n"}, "any": [bank, {"holder": "c", "last4": "1"}]}]


def test_omitted_nulls_are_counted(tmp_path):
    source, target = (obj(inner=obj(a=kind, b=nullable("string"))) for kind in (nullable("string"), "string"))
    record = {"inner": {"a": None, "b": None}}
    assert migrated(tmp_path, source, target, [SAME], record)[0] == ["$.inner.a"]
    assert migrated(tmp_path, source, target, [SAME], record, omit_nulls=True) == (
        [{"inner": {"b": None}}],
        {"$.inner.a": 1},
    )


def test_a_row_may_be_repeated_at_another_place(tmp_path):
    rows = [*ROWS, row("$.meta.main.hash", "$.meta.main.props[?@.key=='hash'].value")]
    results, _ = migrated(tmp_path, OLD, NEW, rows, {"meta": {"main": {"hash": "h"}}})
    assert results == [{"version": "2", "meta": {"main": {"props": [{"key": "hash", "value": "h"}]}}}]


@pytest.mark.parametrize(
    ("rows", "target", "message"),
    [
        ([SAME | {"status": "confident"}, *ROWS[1:]], NEW, "not accepted yet: 1 same row"),
        ([*ROWS, row("$.meta.main.name", "$.meta.main.authors[0].name")], NEW, "holds here too"),
        (
            ROWS,
            obj(id="string", **NEW["properties"]) | {"$defs": NEW["$defs"], "required": ["id", "parts"]},
            r"`:\n.*\$.id: .*$",
        ),
    ],
)
def test_refusals(rows, target, message, tmp_path):
    with pytest.raises(AriError, match=message):
        migrated(tmp_path, OLD, target, rows)


def test_the_exports_refuse_it(tmp_path):
    with pytest.raises(AriError, match="line 1: the same row"):
        Migration(tmp_path, OLD, NEW, ROWS).export("jq")


def test_a_record_that_is_too_deep_is_rejected_alone(tmp_path):
    migration = Migration(tmp_path, OLD, NEW, ROWS)
    results = migration.apply(
        ['{"parts":[' * depth + '{"author":"A"}' + "]}" * depth for depth in (99, 101, 400)]
    )
    assert '"authors"' in json.dumps(results[0])
    assert ["100 levels" in reject["reason"] for reject in migration.rejects.values()] == [True, True]


def test_rows_for_one_definition_have_one_key():
    trees = [schema_from_document(schema).fields for schema in (OLD, NEW)]
    keys = [
        row_key(*trees, f"{place}.{name}", None)
        for name in ("hash", "name")
        for place in ("$.parts[*]", "$.meta.main")
    ]
    assert keys[0] == keys[1] != keys[2] == keys[3]


def test_a_list_moves_into_an_object_of_its_own_name(tmp_path):
    tools = objects(name="string", vendor="string")
    target = obj(tools={"oneOf": [tools, obj(components=objects(name="string"))]})
    rows = [SAME, row("$.tools[*].name", "$.tools.components[*].name")]
    records = {"tools": [{"name": "a"}]}, {"tools": []}, {"tools": [{"name": "a", "vendor": "v"}]}
    results, _ = migrated(tmp_path, obj(tools=tools), target, rows, *records)
    assert results == [{"tools": {"components": [{"name": "a"}]}}, {"tools": {"components": []}}, "$.tools"]


def test_unions_that_recur_in_several_branches(tmp_path):
    def schema(name):
        branches = [obj(next=ref("Step"), **{key: "string"}) for key in (name, "other")]
        return obj(first=ref("Step")) | {
            "$defs": {"Step": {"anyOf": [*branches, obj(next=ref("Last"))]}, "Last": obj(next=ref("Step"))}
        }

    rows = [SAME, row("$.first.old", "$.first.new")]
    results, _ = migrated(
        tmp_path, schema("old"), schema("new"), rows, {"first": {"next": {"next": {"old": "x"}}}}
    )
    assert results == [{"first": {"next": {"next": {"new": "x"}}}}]
