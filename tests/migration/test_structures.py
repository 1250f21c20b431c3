"""Filters, positions, computed rows, unions and recursion. The exports must agree, or refuse by row."""

import json
import pickle
from typing import NamedTuple

import pytest

from ari_cli.api.guard import OutputGuard
from ari_cli.api.saved_mapping import PlanOptions, SavedMapping
from ari_cli.migration.run.transform import maker
from ari_cli.support.errors import AriError
from tests.migration.harness import (
    ENGINES,
    REJECTED,
    Migration,
    comparable,
    computed,
    exact,
    list_of,
    map_of,
    nullable,
    objects,
    row,
    text,
)
from tests.support import object_schema as obj


class Case(NamedTuple):
    source: dict
    target: dict
    rows: list
    records: list  # pairs of before and after; None when rejected
    unmapped: tuple = ()  # pairs of a record that only `apply` rejects, and the path that it names
    dropped: dict = {}  # noqa: RUF012


def kind(name, holder="phones"):
    return f"$.{holder}[?@.type=='{name}']"


def phone(name, number):
    return {"type": name, "number": number}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


PHONE = obj(type=text(enum=["mobile", "work", "fax"]), number="string") | {"required": ["type", "number"]}
PHONES, NAMED = obj(phones=list_of(PHONE)), obj(mobile="string", work="string")
MOBILE, WORK, FAX = phone("mobile", "1"), phone("work", "2"), phone("fax", "3")
TO_FIELDS = [row(kind("mobile") + ".number", "$.mobile"), row(kind("work") + ".number", "$.work")]
LICENSES = {
    "oneOf": [
        list_of(obj(id="string", ref="string") | {"required": ["id"]}),
        {
            "type": "array",
            "prefixItems": [obj(expression="string", ref="string") | {"required": ["expression"]}],
            "minItems": 1,
            "maxItems": 1,
        },
    ]
}
LINES = obj(rate="number", lines=objects(price="number", qty="integer", type="string"))
TWO_LINES = {"lines": [{"price": 1.5, "qty": 2, "type": "a"}, {"price": 0.5, "qty": 2, "type": "b"}]}
DROP_LINES = [row(f"$.lines[*].{name}", None) for name in ("price", "qty", "type")]


def node(label, children, **more):
    return obj(**{label: "string", children: list_of({"$ref": "#"})}, **more)


def folders(name, children, size):
    folder = obj(**{name: "string", children: list_of({"anyOf": [ref("Folder"), ref("File")]})})
    return ref("Folder") | {"$defs": {"Folder": folder, "File": obj(**{name: "string", size: "integer"})}}


def staff(name, team, title, members):
    person, group = (
        obj(**{name: "string", team: ref("Team")}),
        obj(**{title: "string", members: list_of(ref("Person"))}),
    )
    return obj(boss=ref("Person")) | {"$defs": {"Person": person, "Team": group}}


CASES = {
    "kinds into fields": Case(
        PHONES,
        NAMED,
        TO_FIELDS,
        [
            ({"phones": [WORK, MOBILE]}, {"mobile": "1", "work": "2"}),
            ({"phones": []}, {}),
            ({"phones": [WORK, WORK]}, None),
        ],
        unmapped=[
            ({"phones": [MOBILE, FAX]}, "$.phones[1]"),
            ({"phones": [WORK | {"x": 1}]}, "$.phones[0].x"),
        ],
    ),
    "other kinds are dropped by decision": Case(
        PHONES,
        NAMED,
        [*TO_FIELDS, row("$.phones[*].number", None), row("$.phones[*].type", None)],
        [({"phones": [FAX, MOBILE, FAX]}, {"mobile": "1"})],
        dropped={"$.phones[*].number": 2, "$.phones[*].type": 2},
    ),
    "one kind is dropped": Case(
        PHONES,
        NAMED,
        [TO_FIELDS[0], row(kind("fax"), None)],
        [({"phones": [FAX, MOBILE, FAX]}, {"mobile": "1"})],
        unmapped=[({"phones": [WORK]}, "$.phones[0]")],
        dropped={kind("fax"): 2},
    ),
    "fields into kinds, in the order of the rows": Case(
        obj(mobile=nullable("string"), work="string"),
        obj(phones=list_of(PHONE | {"properties": PHONE["properties"] | {"main": {"type": "boolean"}}})),
        [
            row("$.work", kind("work") + ".number"),
            row("$.mobile", kind("mobile") + ".number", omit_null=True),
            {"target": kind("mobile") + ".main", "constant": True},
        ],
        [
            ({"mobile": "1", "work": "2"}, {"phones": [WORK, MOBILE | {"main": True}]}),
            ({"mobile": None, "work": "2"}, {"phones": [WORK]}),
            ({}, {}),
        ],
        dropped={"$.mobile": 1},
    ),
    "a required list of kinds may be empty": Case(
        NAMED,
        PHONES | {"required": ["phones"]},
        [row("$.work", kind("work") + ".number")],
        [({}, {"phones": []})],
    ),
    "all elements of a kind": Case(
        PHONES,
        obj(mobiles=list_of("integer"), others=list_of(PHONE)),
        [
            row(kind("mobile") + ".number", "$.mobiles"),
            row(kind("work") + ".number", kind("fax", "others") + ".number"),
        ],
        [
            (
                {"phones": [MOBILE, WORK, MOBILE, WORK]},
                {"mobiles": [1, 1], "others": [phone("fax", "2")] * 2},
            ),
            ({"phones": [{"type": "work"}]}, {"mobiles": []}),
        ],
        unmapped=[({"phones": [WORK, phone("mobile", "x")]}, "$.phones[1].number")],
    ),
    "several lists into one list of kinds": Case(
        obj(mobiles=list_of("string"), work="string", rest=list_of(PHONE)),
        PHONES,
        [
            row("$.mobiles", kind("mobile") + ".number"),
            row("$.work", kind("work") + ".number"),
            row("$.rest[*]", "$.phones[*]"),
        ],
        [
            ({"mobiles": ["1", "1"], "work": "2", "rest": [FAX]}, {"phones": [MOBILE, MOBILE, WORK, FAX]}),
            ({"mobiles": []}, {}),
        ],
    ),
    "a filter compares types, in each element of a list": Case(
        obj(lines=objects(tags=objects(key={}, meta=obj(on="boolean"), value="string"))),
        obj(rows=objects(one="string", props=objects(id=obj(n="number"), text="string"))),
        [
            row("$.lines[*].tags[?@.key==1 && @.meta.on==true].value", "$.rows[*].one"),
            row("$.lines[*].tags[?@.key=='1'].value", "$.rows[*].props[?@.id.n==0.5].text"),
        ],
        [
            (
                {
                    "lines": [
                        {
                            "tags": [
                                {"key": "1", "value": "a"},
                                {"key": 1, "meta": {"on": True}, "value": "b"},
                            ]
                        },
                        {},
                    ]
                },
                {"rows": [{"one": "b", "props": [{"id": {"n": 0.5}, "text": "a"}]}, {}]},
            )
        ],
        unmapped=[({"lines": [{"tags": [{"key": True, "meta": {"on": True}}]}]}, "$.lines[0].tags[0]")],
    ),
    "an object into its kind": Case(
        obj(work=obj(number="string")),
        PHONES,
        [row("$.work", kind("work"))],
        [
            ({"work": {"number": "2"}}, {"phones": [WORK]}),
            ({"work": WORK}, {"phones": [WORK]}),
            ({"work": FAX}, None),
        ],
    ),
    "positions in plain lists": Case(
        obj(street=list_of("string"), first="string", second="string"),
        obj(line1="string", line2="string", names=objects(name="string")),
        [
            *(row("$.street[0]", "$.line1"), row("$.street[1]", "$.line2"), row("$.street", None)),
            *(row("$.second", "$.names[1].name"), row("$.first", "$.names[0].name")),
        ],
        [
            ({"street": ["a", "b", "c"]}, {"line1": "a", "line2": "b"}),
            ({"first": "a", "second": "b"}, {"names": [{"name": "a"}, {"name": "b"}]}),
            ({"second": "b"}, None),
        ],
        dropped={"$.street[*]": 1},
    ),
    "keys of a map": Case(
        obj(meta=map_of("string"), labels=map_of("string"), env="string"),
        obj(order="integer", tags=map_of("string")),
        [row("$.meta.order", "$.order"), row("$.labels", "$.tags"), row("$.env", "$.tags.env")],
        [
            (
                {"meta": {"order": "7"}, "labels": {"a": "b"}, "env": "c"},
                {"order": 7, "tags": {"a": "b", "env": "c"}},
            ),
            ({"labels": {"env": "b"}, "env": "c"}, None),
        ],
        unmapped=[({"meta": {"other": "x"}}, "$.meta.other")],
    ),
    "a list into a list or a tuple": Case(
        obj(licenses=objects(id="string", expression="string", ref="string")),
        obj(licenses=LICENSES),
        [
            *(row(f"$.licenses[*].{name}", f"$.licenses[*].{name}") for name in ("id", "ref")),
            *(row(f"$.licenses[*].{name}", f"$.licenses[0].{name}") for name in ("expression", "ref")),
        ],
        [
            (same, same)
            for same in (
                {"licenses": [{"id": "MIT", "ref": "a"}, {"id": "ISC", "ref": "b"}]},
                {"licenses": [{"expression": "MIT OR ISC", "ref": "a"}]},
                {"licenses": []},
            )
        ],
        unmapped=[({"licenses": [{"id": "MIT"}, {"expression": "ISC"}]}, "$.licenses[1].expression")],
    ),
    "an id or an object": Case(
        obj(customer={"anyOf": [text(), obj(id="string", name="string")]}),
        obj(customer_id="string", name="string"),
        [
            row("$.customer", "$.customer_id"),
            row("$.customer.id", "$.customer_id"),
            row("$.customer.name", "$.name"),
        ],
        [
            ({"customer": "c1"}, {"customer_id": "c1"}),
            ({"customer": {"id": "c1", "name": "A"}}, {"customer_id": "c1", "name": "A"}),
        ],
        unmapped=[({"customer": {"x": 1}}, "$.customer.x")],
    ),
    "one object or a list of them": Case(
        obj(tool={"anyOf": [obj(name="string"), objects(name="string")]}, by="string"),
        obj(tools=objects(title="string", by="string")),
        [
            row("$.tool.name", "$.tools[*].title"),
            row("$.tool[*].name", "$.tools[*].title"),
            row("$.by", "$.tools[*].by"),
        ],
        [
            ({"tool": {"name": "a"}, "by": "x"}, {"tools": [{"title": "a", "by": "x"}]}),
            ({"tool": [{"name": "a"}, {"name": "b"}]}, {"tools": [{"title": "a"}, {"title": "b"}]}),
        ],
    ),
    "recursion": Case(
        node("name", "children", cents="integer", secret="string"),
        node("label", "kids", price="number", version="integer"),
        [
            *(row("$.name", "$.label"), row("$.children", "$.kids"), row("$.cents", "$.price", scale="0.01")),
            *(row("$.secret", None), {"target": "$.version", "constant": 2}),
        ],
        [
            (
                {
                    "children": [
                        {"name": "a", "children": [{"cents": 150, "secret": "x", "children": []}]},
                        {},
                    ]
                },
                {
                    "version": 2,
                    "kids": [
                        {"label": "a", "version": 2, "kids": [{"price": 1.5, "version": 2, "kids": []}]},
                        {"version": 2},
                    ],
                },
            )
        ],
        unmapped=[
            ({"children": [{}, {"children": [{"new": 1}]}]}, "$.children[1].children[0].new"),
            ({"children": [{}, {"children": [{"cents": "x"}]}]}, "$.children[1].children[0].cents"),
        ],
        dropped={"$.secret": 1},
    ),
    "mutual recursion": Case(
        staff("name", "team", "title", "members"),
        staff("who", "leads", "what", "staff"),
        [
            *(row("$.boss.name", "$.boss.who"), row("$.boss.team.title", "$.boss.leads.what")),
            row("$.boss.team.members", "$.boss.leads.staff"),
        ],
        [
            (
                {
                    "boss": {
                        "team": {
                            "members": [{"name": "a", "team": {"title": "t", "members": [{"name": "b"}, {}]}}]
                        }
                    }
                },
                {
                    "boss": {
                        "leads": {
                            "staff": [{"who": "a", "leads": {"what": "t", "staff": [{"who": "b"}, {}]}}]
                        }
                    }
                },
            ),
            ({}, {}),
        ],
    ),
    "recursion through a plain value, a null and a map": Case(
        obj(
            op="string",
            left={"anyOf": [{"type": ["number", "null"]}, {"$ref": "#"}]},
            named=map_of({"$ref": "#"}),
        ),
        obj(
            sign="string",
            a={"anyOf": [{"type": ["number", "null"]}, {"$ref": "#"}]},
            by=map_of({"$ref": "#"}),
        ),
        [row("$.op", "$.sign"), row("$.left", "$.a"), row("$.named", "$.by")],
        [
            (
                {"left": {"op": "+", "left": {"left": 1}, "named": {"k": {"op": "-", "left": None}}}},
                {"a": {"sign": "+", "a": {"a": 1}, "by": {"k": {"sign": "-", "a": None}}}},
            )
        ],
    ),
    "recursion in one branch of a union": Case(
        folders("name", "children", "size"),
        folders("title", "entries", "bytes"),
        [
            *(row("$.name", "$.title"), row("$.children", "$.entries")),
            *(
                row("$.children[*].name", "$.entries[*].title"),
                row("$.children[*].size", "$.entries[*].bytes"),
            ),
        ],
        [
            (
                {
                    "children": [
                        {"name": "f", "size": 1},
                        {"name": "d", "children": [{"name": "g", "size": 2}]},
                    ]
                },
                {
                    "entries": [
                        {"title": "f", "bytes": 1},
                        {"title": "d", "entries": [{"title": "g", "bytes": 2}]},
                    ]
                },
            )
        ],
    ),
    "recursion that starts lower in the target": Case(
        node("name", "children"),
        obj(title="string", sections=list_of(ref("Section")))
        | {"$defs": {"Section": obj(heading="string", of="string", parts=list_of(ref("Section")))}},
        [
            *(row("$.name", "$.title"), row("$.name", "$.sections[*].of")),
            *(
                row("$.children[*].name", "$.sections[*].heading"),
                row("$.children[*].children", "$.sections[*].parts"),
            ),
        ],
        [
            (
                {"name": "r", "children": [{"name": "a", "children": [{"name": "b"}]}]},
                {
                    "title": "r",
                    "sections": [{"heading": "a", "of": "r", "parts": [{"heading": "b", "of": "r"}]}],
                },
            )
        ],
    ),
    "a record that is a list of lists": Case(
        list_of(objects(a="string")),
        list_of(objects(b="string")),
        [row("$[*][*].a", "$[*][*].b")],
        [([[{"a": "x"}], []], [[{"b": "x"}], []])],
    ),
    "a fraction of a second that the pattern does not name": Case(
        obj(a="string"),
        obj(b="string"),
        [row("$.a", "$.b", date={"read": "%Y-%m-%d %H:%M:%S", "write": "date-time", "zone": "UTC"})],
        [
            ({"a": "2024-03-18 09:30:00.123456789"}, {"b": "2024-03-18T09:30:00.123456789Z"}),
            ({"a": "2024-03-18 09:30:00"}, {"b": "2024-03-18T09:30:00Z"}),
        ],
    ),
    "a lookup with a fallback": Case(
        obj(a={}),
        obj(b={}),
        [row("$.a", "$.b", lookup={"x": 1}, otherwise=0)],
        [({"a": "x"}, {"b": 1}), ({"a": "y"}, {"b": 0}), ({"a": None}, {"b": None})],
    ),
}
COMPUTED = {
    "one value below the matching list, and a list elsewhere": Case(
        LINES,
        obj(total="string", rows=objects(n="integer", sum="number", share="number", type="string")),
        [
            row("$.lines[*].type", "$.rows[*].type"),
            computed("$.rows[*].n", "position() + 1"),
            computed(
                "$.rows[*].sum",
                "price * qty * rate",
                price="$.lines[*].price",
                qty="$.lines[*].qty",
                rate="$.rate",
            ),
            computed("$.rows[*].share", "own / sum(all)", own="$.lines[*].price", all="$.lines[*].price"),
            computed("$.total", "sum(prices)", prices="$.lines[*].price"),
        ],
        [
            (
                TWO_LINES | {"rate": 2},
                {
                    "total": "2.0",
                    "rows": [
                        {"n": 1, "sum": 6, "share": 0.75, "type": "a"},
                        {"n": 2, "sum": 2, "share": 0.25, "type": "b"},
                    ],
                },
            ),
            ({"lines": []}, {"total": "0", "rows": []}),
            ({}, {}),
        ],
        unmapped=[({"rate": 1, "lines": [{"price": 1, "qty": 1}, {"price": 1}]}, "$.lines[1].price")],
    ),
    "computed rows alone walk a list": Case(
        obj(tags=list_of("string")),
        obj(codes=list_of("string")),
        [computed("$.codes[*]", "upper(tag)", tag="$.tags[*]")],
        [({"tags": ["a", "b"]}, {"codes": ["A", "B"]})],
    ),
    "filters in inputs and targets": Case(
        LINES,
        obj(a="integer", totals=objects(type="string", value="number", unit="string")),
        [
            computed("$.a", "qty + 1", qty=kind("a", "lines") + ".qty"),
            computed(kind("b", "totals") + ".value", "sum(all) or None", all=kind("b", "lines") + ".price"),
            {"target": kind("b", "totals") + ".unit", "constant": "kg"},
            *DROP_LINES,
        ],
        [
            ({"lines": [{"type": "a", "qty": 2}]}, {"a": 3}),
            (
                {"lines": [{"type": "b", "price": 2}] * 2},
                {"totals": [{"type": "b", "value": 4, "unit": "kg"}]},
            ),
            ({"lines": [{"type": "a", "qty": 2}] * 2}, None),
        ],
    ),
    "an input hides no value from the matches inside it": Case(
        LINES,
        obj(n="integer", total="number", rows=objects(type="string")),
        [
            row("$.lines[*].type", "$.rows[*].type"),
            computed("$.n", "len(lines)", lines="$.lines"),
            computed("$.total", "sum(line['price'] for line in lines)", lines="$.lines"),
        ],
        [({"lines": [{"type": "a", "price": 2}]}, {"n": 1, "total": 2, "rows": [{"type": "a"}]})],
        unmapped=[({"lines": [{"qty": 1}]}, "$.lines[0].qty"), ({"lines": [{"new": 1}]}, "$.lines[0].new")],
    ),
    "a drop inside an input is counted": Case(
        LINES,
        obj(total="number"),
        [computed("$.total", "sum(line['price'] for line in lines)", lines="$.lines"), *DROP_LINES[:2]],
        [(TWO_LINES, {"total": 2})],
        dropped={"$.lines[*].qty": 2},
    ),
    "a count hides no value in recursion": Case(
        node("name", "children"),
        node("name", "kids", n="integer"),
        [row("$.name", "$.name"), row("$.children", "$.kids"), computed("$.n", "len(all)", all="$.children")],
        [({"children": [{"children": []}]}, {"n": 1, "kids": [{"n": 0, "kids": []}]})],
        unmapped=[({"children": [{"new": 1}]}, "$.children[0].new")],
    ),
    "the elements of a kind are counted and searched": Case(
        LINES,
        obj(n="integer", has="boolean", total="number"),
        [
            computed("$.n", "len(lines)", lines=kind("a", "lines")),
            computed("$.has", "2 in counts", counts=kind("a", "lines") + ".qty"),
            computed("$.total", "sum(line['qty'] for line in lines)", lines=kind("a", "lines")),
        ],
        [({"lines": [{"type": "a", "qty": 2}] * 3}, {"n": 3, "has": True, "total": 6})],
    ),
    "a result is fitted to its target": Case(
        obj(a="number"),
        obj(whole="integer", many=list_of("string")),
        [computed("$.whole", "a * 2", a="$.a"), computed("$.many", "a", a="$.a")],
        [({"a": 1.5}, {"whole": 3, "many": ["1.5"]}), ({"a": 1.25}, None)],
    ),
    "pairs and maps": Case(
        obj(pairs=objects(key="string", value="string"), map=map_of("string")),
        obj(pairs=objects(key="string", value="string"), map=map_of("string")),
        [
            computed("$.map", "{p['key']: p['value'] for p in pairs}", pairs="$.pairs"),
            computed("$.pairs", "[{'key': k, 'value': v} for k, v in items(m)]", m="$.map"),
        ],
        [
            (
                {"pairs": [{"key": "a", "value": "b"}], "map": {"c": "d"}},
                {"map": {"a": "b"}, "pairs": [{"key": "c", "value": "d"}]},
            )
        ],
    ),
    "computed rows in recursion": Case(
        node("name", "children"),
        node("name", "kids", below=list_of("string")),
        [
            *(computed("$.name", "upper(name)", name="$.name"), row("$.children", "$.kids")),
            computed("$.below", "names", names="$.children[*].name"),
        ],
        [
            (
                {"children": [{"name": "a", "children": [{"name": "b"}]}]},
                {"below": ["a"], "kids": [{"name": "A", "below": ["b"], "kids": [{"name": "B"}]}]},
            )
        ],
    ),
}


def lines_and_results(case):
    lines = [json.dumps(before) for before, _ in case.records]
    return lines, comparable(
        [REJECTED if after is None else exact(json.dumps(after)) for _, after in case.records]
    )


@pytest.mark.parametrize("name", CASES | COMPUTED)
def test_apply(name, tmp_path):
    case = (CASES | COMPUTED)[name]
    migration, (lines, results) = Migration(tmp_path, *case[:3]), lines_and_results(case)
    assert comparable(migration.apply(lines)) == results, migration.rejects
    assert migration.summary.dropped == case.dropped
    migration.apply([json.dumps(record) for record, _ in case.unmapped])
    assert [reject["path"] for reject in migration.rejects.values()] == [path for _, path in case.unmapped]


@pytest.mark.parametrize("engine", ["jq library", "JSONata"])
@pytest.mark.parametrize("name", CASES)
def test_exported_program(name, engine, tmp_path):
    lines, results = lines_and_results(CASES[name])
    assert comparable(ENGINES[engine](Migration(tmp_path, *CASES[name][:3]), lines)) == results


@pytest.mark.parametrize("to", ["jq", "jsonata"])
def test_exports_refuse_computed_rows(to, tmp_path):
    migration = Migration(
        tmp_path, NAMED, NAMED, [row("$.work", "$.work"), computed("$.mobile", "m", m="$.mobile")]
    )
    with pytest.raises(AriError, match=r"apply`:\n.*line 2: \$.mobile: a computed row$"):
        migration.export(to)


def test_exports_refuse_further_date_formats(tmp_path):
    dates = {"read": "date", "also_read": ["%d/%m/%Y"], "write": "date"}
    with pytest.raises(AriError, match=r"line 1: .*also_read"):
        Migration(tmp_path, NAMED, NAMED, [row("$.work", "$.work", date=dates)]).export("jq")


def test_a_plan_can_be_pickled(tmp_path):
    case = COMPUTED["computed rows in recursion"]
    migration = Migration(tmp_path, *case[:3])
    plan = SavedMapping(migration.mapping, PlanOptions(**migration.schemas), print, OutputGuard()).plan()
    before, after = case.records[0]
    assert maker(pickle.loads(pickle.dumps(plan)).root)([before]) == after


def test_a_record_that_is_too_deep_is_rejected_alone(tmp_path):
    rows = [row("$.name", "$.label"), row("$.children", "$.kids")]
    migration = Migration(tmp_path, node("name", "children"), node("label", "kids"), rows)
    results = migration.apply(['{"children":[' * depth + "{}" + "]}" * depth for depth in (100, 101, 400)])
    assert json.dumps(results[0]).count("kids") == 100
    assert ["100 levels" in reject["reason"] for reject in migration.rejects.values()] == [True, True]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row(kind("mobil") + ".number", kind("work") + ".number")], 'is never "mobil"'),
        (
            [row("$.phones[?@.typ=='work'].number", kind("work") + ".number")],
            "did you mean $.phones[*].type?",
        ),
        ([row("$.phones[?@.number==1].number", kind("work") + ".number")], "is never integer"),
        ([row("$.phones[0].number", "$.phones[0].number")], "$.phones[0].type: the target is required"),
        ([row("$.phones[0].number", "$.phones[?@=='x']")], "cannot build an element"),
        ([computed("$.phones", "[len(n)]", n=kind("work") + ".number")], "write str(n) or [x for x in n]"),
        ([computed("$.phones", "position()")], "position() needs a target in a list"),
        ([computed("$.phones", "p", p="$.fones")], "did you mean $.phones?"),
        ([computed("$.phones", "p", p="$.phones"), row("$.phones", "$.phones")], "also written by"),
        (
            [computed("$.phones", "p", p="$.phones") | {"status": "confident"}],
            "not accepted yet: 1 computed row",
        ),
    ],
)
def test_refusals(rows, message, tmp_path):
    with pytest.raises(AriError) as refusal:
        Migration(tmp_path, PHONES, PHONES, rows).apply([])
    assert message in str(refusal.value)


def test_an_input_that_only_goes_into_the_elements_of_an_empty_list_is_not_lost(tmp_path):
    source = obj(shop="string", lines=objects(sku="string"))
    target = obj(rows=objects(sku="string", shop="string"))
    rows = [
        row("$.lines[*].sku", "$.rows[*].sku"),
        {"target": "$.rows[*].shop", "from": {"shop": "$.shop"}, "compute": "upper(shop)"},
    ]
    lines = ['{"shop":"a","lines":[{"sku":"x"}]}', '{"shop":"a","lines":[]}', '{"lines":[]}']
    results = Migration(tmp_path, source, target, rows).apply(lines)
    assert results == [{"rows": [{"sku": "x", "shop": "A"}]}, REJECTED, {"rows": []}]
