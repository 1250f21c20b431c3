"""Records before and after. The exported programs must give the same results as `apply`."""

import json
from typing import NamedTuple

import pytest

from tests.migration.harness import (
    ENGINES,
    REJECTED,
    Migration,
    comparable,
    exact,
    exact_rows,
    list_of,
    map_of,
    nullable,
    objects,
    row,
    text,
)
from tests.support import FIXTURES, rows_of
from tests.support import object_schema as obj


class Case(NamedTuple):
    source: dict
    target: dict
    rows: list
    records: dict  # JSON text before and after; None when rejected
    exported: bool = True  # false: the exports refuse it, or only `apply` sees what is wrong


def value(source, target, records, exported=True, **convert):
    """One field on each side."""
    wrapped = {
        f'{{"a":{before}}}': after and ("{}" if after == "absent" else f'{{"b":{after}}}')
        for before, after in records.items()
    }
    return Case(obj(a=source), obj(b=target), [row("$.a", "$.b", **convert)], wrapped, exported)


def dated(read, write, records, exported=True, **more):
    return value({}, {}, records, exported, date={"read": read, "write": write, **more})


PHONES = obj(phones=objects(type="string", number="string"))
NAME = obj(first=nullable("string"), last="string")
PAIR = {"type": "array", "prefixItems": [{"type": "number"}, {"type": "number"}]}
CASES = {
    "nest and flatten": Case(
        obj(a=obj(b=obj(c="integer")), d="string"),
        obj(c="integer", x=obj(y=obj(d="string"))),
        [row("$.a.b.c", "$.c"), row("$.d", "$.x.y.d")],
        {
            '{"a":{"b":{"c":1}},"d":""}': '{"c":1,"x":{"y":{"d":""}}}',
            '{"a":{"b":{}}}': "{}",
            "5": None,
            "[]": None,
        },
    ),
    "lists within lists": Case(
        obj(a=objects(b=objects(c="integer"))),
        obj(x=objects(y=objects(z="string"))),
        [row("$.a[*].b[*].c", "$.x[*].y[*].z")],
        {'{"a":[{"b":[{"c":1},{}]},{},{"b":[]}]}': '{"x":[{"y":[{"z":"1"},{}]},{},{"y":[]}]}'},
    ),
    "a list of lists": Case(
        obj(a=list_of(objects(b="integer"))),
        obj(x=list_of(objects(y="integer"))),
        [row("$.a[*][*].b", "$.x[*][*].y")],
        {
            '{"a":[[{"b":1}]]}': '{"x":[[{"y":1}]]}',
            '{"a":[[],[{"b":1},{"b":2}]]}': '{"x":[[],[{"y":1},{"y":2}]]}',
        },
    ),
    "null lists and elements": Case(
        obj(a=nullable(list_of(nullable(obj(b="integer"))))),
        obj(x=nullable(list_of(nullable(obj(y="integer"))))),
        [row("$.a[*].b", "$.x[*].y")],
        {'{"a":null}': '{"x":null}', '{"a":[null,{"b":1}]}': '{"x":[null,{"y":1}]}', "{}": "{}"},
    ),
    "null and empty objects": Case(
        obj(a=nullable(obj(b="integer"))),
        obj(x=nullable(obj(y="integer"))),
        [row("$.a", "$.x"), row("$.a.b", "$.x.y")],
        {'{"a":null}': '{"x":null}', '{"a":{}}': '{"x":{}}', "{}": "{}"},
    ),
    "a map": Case(
        obj(a=map_of(obj(b="string"))),
        obj(x=map_of(obj(y="string"))),
        [row("$.a.*.b", "$.x.*.y")],
        {'{"a":{"en":{"b":"1"},"d.e":{}}}': '{"x":{"en":{"y":"1"},"d.e":{}}}', '{"a":{}}': '{"x":{}}'},
    ),
    "a map with a named key": Case(
        obj(a=map_of(obj(b="string")) | obj(n="integer")),
        obj(x=map_of(obj(y="string")) | obj(m="integer")),
        [row("$.a.*.b", "$.x.*.y"), row("$.a.n", "$.x.m")],
        {'{"a":{"en":{"b":"1"},"n":1}}': '{"x":{"en":{"y":"1"},"m":1}}', '{"a":{"m":{"b":"1"},"n":1}}': None},
    ),
    "a tuple into fields": Case(
        obj(a=PAIR),
        obj(lon="number", lat="number"),
        [row("$.a[0]", "$.lon"), row("$.a[1]", "$.lat")],
        {'{"a":[1.5,2]}': '{"lon":1.5,"lat":2}', '{"a":[1]}': '{"lon":1}'},
    ),
    "fields into a tuple": Case(
        obj(lon="number", lat="number"),
        obj(a=PAIR),
        [row("$.lon", "$.a[0]"), row("$.lat", "$.a[1]")],
        {'{"lat":2,"lon":1}': '{"a":[1,2]}', '{"lon":1}': '{"a":[1]}', '{"lat":2}': None},
    ),
    "fields into a list of one": Case(
        obj(a="string"),
        obj(x=objects(y="string")),
        [row("$.a", "$.x[*].y")],
        {'{"a":"1"}': '{"x":[{"y":"1"}]}', "{}": "{}"},
    ),
    "a list of one into fields": Case(
        obj(x=objects(y="string")),
        obj(a="string"),
        [row("$.x[*].y", "$.a")],
        {'{"x":[{"y":"1"}]}': '{"a":"1"}', '{"x":[]}': "{}", '{"x":[{"y":"1"},{"y":"2"}]}': None},
    ),
    "plain items into objects": Case(
        obj(a=list_of("string")),
        obj(x=objects(y="string")),
        [row("$.a", "$.x[*].y")],
        {'{"a":["1","2"]}': '{"x":[{"y":"1"},{"y":"2"}]}', '{"a":[]}': '{"x":[]}'},
    ),
    "objects into plain items": Case(
        obj(x=objects(y="string")),
        obj(a=list_of("string")),
        [row("$.x[*].y", "$.a")],
        {'{"x":[{"y":"1"}]}': '{"a":["1"]}', '{"x":[{},{"y":"2"}]}': None},
    ),
    "a value into every element": Case(
        obj(unit="string", a=objects(b="integer")),
        obj(x=objects(y="integer", unit="string")),
        [row("$.a[*].b", "$.x[*].y"), row("$.unit", "$.x[*].unit")],
        {
            '{"unit":"m","a":[{"b":1},{}]}': '{"x":[{"y":1,"unit":"m"},{"unit":"m"}]}',
            '{"unit":"m","a":[]}': None,
        },
    ),
    "records that are arrays": Case(
        objects(a="integer"),
        objects(b="integer"),
        [row("$[*].a", "$[*].b")],
        {
            '[{"a":1},{"a":2}]': '[{"b":1},{"b":2}]',
            '[{"a":1}]': '[{"b":1}]',
            '{"a":1}': '{"b":1}',
            "[]": "[]",
        },
    ),
    "a plain value in an object's place": Case(
        obj(a={"anyOf": [text(), obj(id="string")]}),
        obj(x={"anyOf": [text(), obj(key="string")]}),
        [row("$.a", "$.x"), row("$.a.id", "$.x.key")],
        {'{"a":"7"}': '{"x":"7"}', '{"a":{"id":"7"}}': '{"x":{"key":"7"}}'},
    ),
    "copied whole": value(obj(c="integer"), "object", {'{"c":1,"more":[[null]]}': '{"c":1,"more":[[null]]}'}),
    "a value into a list": value("integer", list_of("string"), {"1": '["1"]'}),
    "items are converted": value(
        list_of("string"), list_of("integer"), {'["1"]': "[1]", "[]": "[]", '["x"]': None}
    ),
    "a list of one into a value": value(list_of("string"), "integer", {'["1"]': "1", "[]": "absent"}),
    "text to integer": value(
        "string",
        "integer",
        {'"12"': "12", '"-3.0"': "-3", '"1e3"': "1000"}
        | dict.fromkeys(['"01234"', '"+1"', '" 1"', '"1\\n"', '"1_0"', '"١"', '""', '"1.5"', '"1,000"']),
    ),
    "text to number": value("string", "number", {'"19.90"': "19.90", '"NaN"': None, '"Infinity"': None}),
    "number to text": value("number", "string", {"1.5": '"1.5"', "1e-7": '"0.0000001"', "1e2": '"100"'}),
    "every digit": value("number", "string", {"19.90": '"19.90"', "0." + "1" * 40: f'"0.{"1" * 40}"'}, False),
    "text to boolean": value(
        "string", "boolean", {'"TRUE"': "true", '"no"': "false", '"0"': "false", '""': None}
    ),
    "number to boolean": value("integer", "boolean", {"0": "false", "1": "true", "2": None}),
    "boolean to text": value("boolean", "string", {"false": '"false"'}),
    "boolean to integer": value("boolean", "integer", {"true": "1"}),
    "enum spelling": value(
        text(enum=["in_progress", "done", "lost"]),
        text(enum=["IN-PROGRESS", "Done", "Lust"]),
        {'"in_progress"': '"IN-PROGRESS"', '"done"': '"Done"', '"lost"': None},
    ),
    "enum values that only look alike": value(
        text(enum=["A-", "1.5", "b"]),
        text(enum=["A", "15", "B"]),
        {'"A-"': None, '"1.5"': None, '"b"': '"B"'},
    ),
    "free text into an enum": value(
        "string",
        text(enum=["IN_PROGRESS", "a", "A"]),
        {'"in progress"': '"IN_PROGRESS"', '"a"': '"a"', '"A"': '"A"'},
    ),
    "boolean into an enum": value("boolean", text(enum=["Y", "N"]), {"true": '"Y"', "false": '"N"'}),
    "lookup": value(
        {},
        {},
        {"1": '"one"', "false": "null", '"x"': "[[]]", "2": None, "null": "null"},
        lookup={"1": "one", "false": None, "x": [[]]},
    ),
    "scale up": value(
        "number", "integer", {"19.99": "1999", "-0.07": "-7", "0": "0", "0.001": None}, scale=100
    ),
    "scale down": value({}, "number", {"1999": "19.99", '"5"': "0.05", "true": None}, scale="0.01"),
    "scale by any factor": value("number", "number", {"1.1": "2.794"}, scale=2.54),
    "default": Case(
        obj(a=nullable("boolean")),
        obj(b=nullable("boolean")),
        [row("$.a", "$.b", default=True)],
        {"{}": '{"b":true}', '{"a":false}': '{"b":false}', '{"a":null}': '{"b":null}'},
    ),
    "null left out": value(nullable("string"), "string", {"null": "absent"}, omit_null=True),
    "null replaced": value(nullable("string"), "string", {"null": '"-"'}, omit_null=True, default="-"),
    "null where none may be": value(nullable("string"), "string", {"null": None}, False),
    "constants": Case(
        obj(a="string"),
        obj(version="integer", x=obj(y="string", unit="string")),
        [
            row("$.a", "$.x.y"),
            {"target": "$.version", "constant": 2},
            {"target": "$.x.unit", "constant": "m"},
        ],
        {'{"a":"1"}': '{"version":2,"x":{"y":"1","unit":"m"}}', "{}": '{"version":2}'},
    ),
    "join": Case(
        NAME,
        obj(name=nullable("string")),
        [
            row("$.first", "$.name", join={"position": 1, "separator": ", "}),
            row("$.last", "$.name", join={"position": 0}),
        ],
        {
            '{"first":"A","last":"B"}': '{"name":"B, A"}',
            '{"first":"A"}': '{"name":"A"}',
            '{"first":null}': '{"name":null}',
            "{}": "{}",
        },
    ),
    "split": Case(
        obj(name="string"),
        NAME,
        [
            row("$.name", "$.first", split={"separator": " ", "position": 0}),
            row("$.name", "$.last", split={"separator": " ", "position": 1, "rest": True}),
        ],
        {
            '{"name":"A van B"}': '{"first":"A","last":"van B"}',
            '{"name":""}': '{"first":""}',
            '{"name":1}': None,
        },
    ),
    "a piece that no row takes": value(
        "string", "string", {'"A"': '"A"', '"A B"': None}, False, split={"separator": " ", "position": 0}
    ),
    "split into a list": value(
        "string", list_of("integer"), {'"1.2"': "[1,2]", '"1"': "[1]", '""': "[]"}, split={"separator": "."}
    ),
    "join a list": value(
        list_of({}),
        "string",
        {'["a",1]': '"a;1"', "[]": '""', '["a;b"]': None, "[null]": None},
        join={"separator": ";"},
    ),
    "pick by qualifier": Case(
        PHONES,
        obj(mobile="string"),
        [row("$.phones[*].number", "$.mobile", pick={"where": {"type": "mobile"}})],
        {
            '{"phones":[{"type":"home","number":"1"},{"type":"mobile","number":"2"}]}': '{"mobile":"2"}',
            '{"phones":[{"number":"1"}]}': "{}",
            '{"phones":[{"type":"mobile","number":"1"},{"type":"mobile","number":"2"}]}': None,
        },
    ),
    "pick by position": value(
        list_of("integer"), "integer", {"[1,2,3]": "3", "[]": "absent"}, pick={"position": -1}
    ),
    "epoch from the description": value(
        {"type": "integer", "description": "Milliseconds since the epoch."},
        text(format="date-time"),
        {
            "1700000000120": '"2023-11-14T22:13:20.120Z"',
            "-1500": '"1969-12-31T23:59:58.500Z"',
            "0": '"1970-01-01T00:00:00Z"',
        },
    ),
    "an epoch of unknown unit is not guessed": value(
        "integer", text(format="date-time"), {"1700000000": None}, False
    ),
    "day and month are not guessed": value(
        text(examples=["03/04/2025"]), text(format="date"), {'"13/04/2025"': None}, False
    ),
    "a date pattern": dated(
        "%d/%m/%Y",
        "date",
        {
            '"03/04/2025"': '"2025-04-03"',
            '"3/4/2025"': '"2025-04-03"',
            '"04/13/2025"': None,
            '"30/02/2025"': None,
        },
    ),
    "a date without separators": dated("%Y%m%d", "%d.%m.%Y", {"20241101": '"01.11.2024"', '"2024111"': None}),
    "to an epoch": dated(
        "date-time",
        "epoch-seconds",
        {
            '"2023-11-14T23:13:20+01:00"': "1700000000",
            '"2023-11-14t22:13:20.5z"': "1700000000.5",
            '"2023-11-14T22:13:20"': None,
            '"9999-12-31T00:00:00Z"': "253402214400",
        },
    ),
    "to an epoch with more digits than a double has": dated(
        "date-time", "epoch-seconds", {'"2023-11-14T22:13:20.0000001Z"': "1700000000.0000001"}, False
    ),
    "a time is not cut off": dated(
        "date-time",
        "date",
        {
            '"2025-01-02T00:00:00Z"': '"2025-01-02"',
            '"2025-01-02T00:00:01Z"': None,
            '"2025-01-02T00:00:00+01:00"': None,
        },
    ),
    "a time is cut off on request": dated(
        "date-time", "date", {'"2025-01-02T23:30:00-05:00"': '"2025-01-02"'}, drop_time=True
    ),
    "local time in UTC": dated(
        "%Y-%m-%d %H:%M", "date-time", {'"2025-01-02 03:04"': '"2025-01-02T03:04:00Z"'}, zone="UTC"
    ),
    "local time in a zone": dated(
        "%Y-%m-%d %H:%M",
        "date-time",
        {'"2025-07-01 12:00"': '"2025-07-01T12:00:00+02:00"', '"2025-10-26 02:30"': None},
        False,
        zone="Europe/Paris",
    ),
    "formats are validated": value(
        "string", text(format="email"), {'"a@example.com"': '"a@example.com"', '"a"': None}, False
    ),
    "a repeated key": value("integer", "integer", {'1,"a":2': None, "1": "1"}, False),
    "an undeclared key": value("integer", "integer", {'1,"new":null': None}, False),
    "what JSON forbids": value({}, {}, dict.fromkeys(["NaN", '"\\ud800"']), False),
}


def expected(case):
    return comparable([REJECTED if after is None else exact(after) for after in case.records.values()])


@pytest.mark.parametrize("name", CASES)
def test_apply(name, tmp_path):
    case = CASES[name]
    assert comparable(Migration(tmp_path, *case[:3]).apply([*case.records])) == expected(case)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case.exported])
def test_exported_program(name, engine, tmp_path):
    case = CASES[name]
    assert comparable(ENGINES[engine](Migration(tmp_path, *case[:3]), [*case.records])) == expected(case)


@pytest.mark.parametrize(
    "case", rows_of((FIXTURES / "migration.jsonl").read_text("utf-8")), ids=lambda case: case["name"]
)
def test_fixture(case, ari, tmp_path):
    migration = Migration(tmp_path, case["source_schema"], case["target_schema"], case["mapping"])
    records = case["records"]
    bad = [line for line, record in enumerate(records, 1) if record["out"] is None]
    lines = "".join(record["in"] + "\n" for record in records)
    done = ari(
        "apply", *migration.arguments, "--rejects", "rejects.jsonl", stdin=lines, status=int(bool(bad))
    )
    wanted = [exact(record["out"]) for record in records if record["out"]]
    assert comparable(exact_rows(done.stdout)) == comparable(wanted)
    rejects = rows_of((tmp_path / "rejects.jsonl").read_text("utf-8"))
    assert [reject["line"] for reject in rejects] == bad
    for reject in rejects:
        given = records[reject["line"] - 1]["in"]
        assert reject["reason"]
        assert reject.get("text") == given or reject["record"] == json.loads(given)
