"""The fixtures for Postgres, MySQL and SQLite are real dumps. The others are written in their tools' way."""

import json
import random
import sqlite3
from contextlib import closing, suppress
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ari_cli.records.record_files import read_records
from ari_cli.schema.languages.protocol import SchemaFile
from ari_cli.schema.languages.sql.language import read
from ari_cli.schema.reader import read_schema, schema_at, schema_from_document
from ari_cli.support.errors import AriError
from tests.schema.reading import by_path, paths, validator, write
from tests.support import ROOT

TABLES = ROOT / "fixtures" / "tables"
DUMPS = {
    "pg_dump.sql#public.orders": "id customer_id status channel total discount quantity code tags grid extra"
    " token placed_at paid_at due cutoff note cents",
    "pg_dump.sql#CUSTOMERS": "id email key Full_Name home street zip is_vip",
    "mysqldump.sql#customers": "id key email photo is_vip level",
    "mysqldump.sql#shop.orders": "id customer_id status flags channel total quantity placed_at changed_at"
    " extra cents",
    "sqlite_schema.sql#customers": "id key Full_Name anything is_vip",
    "sqlite_schema.sql#search": "title body",
    "ssms.sql": "OrderID CustomerID Status Quantity Price Total Notes Phone IsGift 2024_Sales Placed Version"
    " Coupon Points",
    "dbms_metadata.sql#orders": "ID CUSTOMER_ID STATUS TOTAL PLACED PAID_AT WAIT CENTS NOTE coupon points",
    "bigquery_ddl.sql": "id total code tags lines sku size width range placed_at paid_at",
}


def table(script, name=""):
    content = script if isinstance(script, bytes) else script.encode()
    return schema_at(read(SchemaFile(content, "t.sql", ".sql", None), name))


def names(schema):
    return " ".join(field.name.replace(" ", "_") for field in schema.fields)


def dumped(argument):
    return read_schema(f"{TABLES}/{argument}")


@pytest.mark.parametrize("argument", DUMPS)
def test_a_dump_lists_every_column_and_its_translation_reads_back(argument):
    schema = dumped(argument)
    assert (names(schema), schema.warnings) == (DUMPS[argument], ())
    assert list(schema_from_document(schema.standalone()).fields) == list(schema.fields)


@pytest.mark.parametrize(
    ("argument", "path", "facts"),
    [
        ("pg_dump.sql#public.orders", "id", {"required": False, "description": "Primary key."}),
        (
            "pg_dump.sql#public.orders",
            "customer_id",
            {"required": True, "description": "References customers.id."},
        ),
        (
            "pg_dump.sql#public.orders",
            "status",
            {"enum": ("new", "paid", "on hold", "shipped"), "title": "order_status"},
        ),
        ("pg_dump.sql#public.orders", "channel", {"enum": ("web", "shop", None), "max_length": 10}),
        (
            "pg_dump.sql#public.orders",
            "total",
            {"description": "Sum with tax, in euros; it's never negative", "minimum": 0},
        ),
        ("pg_dump.sql#public.orders", "discount", {"maximum": 100, "types": ("number",), "required": False}),
        ("pg_dump.sql#public.orders", "quantity", {"minimum": -5, "maximum": 99}),
        ("pg_dump.sql#public.orders", "code", {"min_length": 3, "max_length": 3}),
        ("pg_dump.sql#public.orders", "note", {"examples": ("it's; a \\",)}),
        ("pg_dump.sql#archive.orders", "total", {"multiple_of": 0.01}),
        ("pg_dump.sql#customers", "home.zip", {"description": "Postal code"}),
        ("mysqldump.sql#customers", "email", {"description": "Where we write; it's unique"}),
        ("mysqldump.sql#customers", "is_vip", {"types": ("boolean",)}),
        ("mysqldump.sql#customers", "level", {"types": ("integer", "null")}),
        ("mysqldump.sql#customers", "id", {"minimum": 0, "maximum": 2**32 - 1}),
        ("mysqldump.sql#orders", "quantity", {"minimum": -5, "examples": (1,)}),
        ("mysqldump.sql#orders", "channel", {"enum": ("web", "shop", None)}),
        ("sqlite_schema.sql#customers", "id", {"description": "our number for them. Primary key."}),
        ("sqlite_schema.sql#orders", "id", {"required": False, "maximum": 2**63 - 1}),
        ("ssms.sql", "Status", {"enum": ("P", "N"), "description": "N = New, P = Paid"}),
        ("ssms.sql", "Price", {"description": "Unit price, in dollars", "required": True}),
        ("ssms.sql", "Quantity", {"required": False, "excludes_minimum": True, "maximum": 99}),
        ("ssms.sql", "Phone", {"max_length": 25}),
        ("ssms.sql", "Version", {"required": False, "format": None}),
        ("dbms_metadata.sql", "TOTAL", {"required": True, "description": "The customer's sum"}),
        ("dbms_metadata.sql", "PAID_AT", {"format": "date-time"}),
        ("dbms_metadata.sql", "PLACED", {"format": "sql-timestamp"}),
        ("bigquery_ddl.sql", "id", {"description": 'The "order" number; unique. Primary key.'}),
        ("bigquery_ddl.sql", "lines[*].sku", {"required": True, "description": "Article"}),
        ("bigquery_ddl.sql", "paid_at", {"format": "date-time"}),
    ],
)
def test_what_a_dump_says_of_a_column_survives(argument, path, facts):
    field = by_path(dumped(argument))[f"$.{path}"]
    assert {key: getattr(field, key) for key in facts} == facts


@pytest.mark.parametrize(
    ("declared", "loadable", "unloadable"),
    [
        ("numeric(4,2)", ["99.99", "-0.07", "19.900", "1", "null"], ["100", "0.001", "-100"]),
        ("numeric(30,10)", ["12345678901234567890.0123456789"], ["1.00000000001", "1e20"]),
        ("numeric(2,-2)", ["9900"], ["50", "10000"]),
        ("smallint not null", ["32767"], ["32768", "null", "1.5"]),
        ("int unsigned", ["4294967295"], ["-1"]),
        ("varchar(2)", ['"äö"'], ['"abc"']),
        (
            "timestamp(3)",
            ['"2024-03-18 09:30:00.25"'],
            ['"2024-03-18T09:30:00Z"', '"2024-03-18 09:30:00.0001"'],
        ),
        ("timestamp with time zone", ['"2024-03-18T09:30:00Z"'], ['"2024-03-18 09:30:00"']),
        ("int check (0 < a and (a < 3 or a = 7))", ["1", "7"], ["0"]),
        ("int check (a is null or a between 1 and 2)", ["null", "2"], ["3"]),
        ("int check (a not between 1 and 2)", ["0", "3"], ['"x"']),
        ("int check (b is null or a > 0), b int", ["-1"], ['"x"']),
        ("int check (a > 2 * 3), check (a is not null)", ["7"], ["null"]),
        ("text check (a <> '')", ['"x"'], ['""']),
        ("text array", ['["x", null]'], ['"x"', "[1]"]),
    ],
)
def test_a_table_takes_what_can_be_loaded_into_it(declared, loadable, unloadable):
    is_valid = validator(table(f"create table t (a {declared})"))
    taken = [text for text in loadable + unloadable if is_valid({"a": json.loads(text, parse_float=Decimal)})]
    assert taken == loadable


@pytest.mark.parametrize(
    ("script", "columns"),
    [
        (
            "create table t (key text unique, index int, period date, fulltext tsvector, key2 int)",
            "key index period fulltext key2",
        ),
        (
            "create table t (primary BOOL, check STRING(3), unique INT64, range INT64)",
            "primary check unique range",
        ),
        ("create table t (a int, key as (a + 1), spatial geometry(Point, 4326))", "a key spatial"),
        (
            "create table t (date date, key date (date), unique date (date), index i using btree (date))",
            "date",
        ),
        ("create table t (constraint pk primary key (a), a int, exclude using gist (a with =),)", "a"),
        ('create table "t" ("a" int unsigned, key "i" ("a"), key enum(\'a\'))', "a key"),
        ("create table p (a int); create table t (like p including all, b int)", "a b"),
        ("create table p (a int); create table t (b int) inherits (p); alter table p add c int", "a b c"),
        ("create table p (a int); create table t partition of p for values in (1)", "a"),
        (
            "create table t (a int); alter table t add force bit, partition int, add overflow int, lock=none",
            "a force partition overflow",
        ),
        ("create table t (a int, b int); alter table t drop column a, rename b to c, drop key c", "c"),
        ("create table t (a int); alter table t change a b int after comment, add index (b)", "b"),
        (
            "create table t (a int); create table n (a int, b int); drop table t; alter table n rename to t",
            "a b",
        ),
        ("create table t (a int); create table if not exists t (b int); create temp table t (c int)", "a"),
        ("create table t (a int); drop table t; create table if not exists t (b int)", "b"),
        (
            "create table t (a jsonb); select $x$it's$x$; do $$ begin alter table t add b int; end $$;"
            " alter table t add c int",
            "a b c",
        ),
        (
            "create table dbo.t (a int)\nalter table t add b int\nselect x, y from t\n"
            "exec sp_rename 't.a', 'c'",
            "c b",
        ),
        ("create table t (a int); insert into audit values ('x;\ny'); alter table t add b int", "a b"),
        ("GRANT CREATE TABLE TO me;\r\ncreate table ${schema}.t (a int -- it's (\r\n, b int);", "a b"),
        ("create type t from int; create table t (a t); create type t from bit", "a"),
        ("create domain d as d[]; create table t (a d)", "a"),
        (
            b"create table t (a int) engine=InnoDB; insert into t values ('\xff\\'');"
            b" alter table t add b int",
            "a b",
        ),
    ],
)
def test_no_column_is_lost_and_none_is_made_up(script, columns):
    assert names(table(script, "t")) == columns


def test_later_statements_change_a_column():
    fields = by_path(
        table(
            "create type mood as enum ('sad'); alter type mood add value 'ok';"
            "alter type mood rename value 'sad' to 'low';"
            "create table t (a int not null check (a > 0), b text, c mood not null);"
            "alter table t alter a drop not null, drop constraint t_a_check,"
            " alter column b type varchar(3) using b::text, alter b set not null;"
        )
    )
    assert (fields["$.a"].required, fields["$.a"].minimum) == (False, -(2**31))
    assert (fields["$.b"].required, fields["$.b"].max_length) == (True, 3)
    assert fields["$.c"].enum == ("low", "ok")


def test_a_comment_belongs_to_the_column_beside_or_below_it():
    schema = table(
        "create table t ( -- the table\n  a int, -- first\n  -- second,\n  -- in two lines\n  b int,\n"
        "  -- old varchar(3) NOT NULL,\n  c varchar(3) /* third */\n  , d int -- fourth\n)"
    )
    descriptions = [field.description for field in schema.fields]
    assert descriptions == ["first", "second, in two lines", "third", "fourth"]


@pytest.mark.parametrize(
    ("script", "name", "message"),
    [
        ("create table a (x int); create table b (x int)", "", "as in 't.sql#a': a, b"),
        ("create table orders (x int)", "order", "has no table order; choose a table"),
        ("create table a.t (x int); create table b.t (x int)", "t", "choose #a.t or #b.t"),
        ("select 1", "", "has no CREATE TABLE"),
        ("\ncreate table t (a int,\n b int", "", "line 2: this bracket is never closed"),
        ("create table t (a int\n b int)", "", "line 2: a comma is missing before b"),
        ("create table t (a int), b int)", "", "closed too early"),
        ("create table t (a int) inherits (p)", "", "takes columns from p"),
        ("create table t as select 1", "", "come from a query"),
        ("create table t (a int); create view v as select 1", "v", "a view does not declare"),
        ("create table t (a int check " + "(" * 100, "", "nest more than"),
        (b"create table t (\n\xe4 int)", "", "line 2: not UTF-8 text"),
        ("create table t (a int)".encode("utf-16"), "", "pass --encoding"),
    ],
)
def test_what_cannot_be_read_is_named(script, name, message):
    with pytest.raises(AriError, match=message):
        table(script, name)


def test_a_column_that_is_added_inside_a_string_gets_a_warning():
    schema = table("create table t (a int);\nexec('ALTER TABLE [t] ADD b int')")
    assert "line 2: an ALTER TABLE inside a string is not read" in schema.warnings[0]


def test_a_script_in_another_encoding(tmp_path):
    file = write(tmp_path / "t.sql", "create table [größe] ([höhe] int)\r\nGO\r\n".encode("utf-16"))
    assert names(read_schema(f"{file}#GRÖßE", encoding="utf-16")) == "höhe"


def test_a_damaged_dump_gives_a_message_or_a_table():
    chance, read_whole = random.Random(0), 0
    for argument in list(DUMPS) * 15:
        file, _, name = argument.partition("#")
        words = (TABLES / file).read_text("utf-8").split(" ")
        for _ in range(4):
            words[chance.randrange(len(words))] = chance.choice(words)
        with suppress(AriError):
            read_whole += bool(table(" ".join(words), name).fields)
    assert read_whole > 20


_NAMES = st.sampled_from(["key", "period", "a b", "it's", 'q"', "x;--", "(", "end", "go"]) | st.text(
    "abé_", min_size=1
)
_TYPES = st.sampled_from(["", "int", "text", "varchar(9)", "double precision", "numeric(5, 2)", "my_type"])
_TAILS = st.sampled_from(
    ["", "unique", "default 'a,\\'", "default (1 + 2)", "-- a, b\n", "/* ) */", "check (1)"]
)


@settings(max_examples=60)
@given(st.dictionaries(_NAMES, st.tuples(_TYPES, st.booleans(), _TAILS), min_size=1, max_size=6))
def test_columns_are_those_that_sqlite_sees(columns):
    items = [
        '"{}" {} {} {}'.format(name.replace('"', '""'), declared, "not null" * is_filled, tail)
        for name, (declared, is_filled, tail) in columns.items()
    ]
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("create table t (\n" + ",\n".join(items) + ")")
        seen = database.execute("select name, \"notnull\" and dflt_value is null from pragma_table_info('t')")
        expected = [(name, bool(required)) for name, required in seen]
        script = "\n".join(database.iterdump())
    assert [(field.name, field.required) for field in table(script).fields] == expected


def test_a_csv_export_goes_into_another_table_without_the_columns_that_it_fills_itself(ari, tmp_path):
    target = "create table t (id serial, made timestamp default now(), tags text[], paid_at timestamptz)"
    write(tmp_path / "t.sql", target)
    rows = "".join(f'{{"source":"$.{name}","target":"$.{name}"}}\n' for name in ("tags", "paid_at"))
    write(tmp_path / "m.jsonl", rows)
    schemas = "--source", f"{TABLES}/pg_dump.sql#public.orders", "--target", "t.sql"
    options = "--drop-unmapped", "-o", "out.csv", "--rejects", "r.jsonl"
    done = ari("apply", "m.jsonl", TABLES / "pg_orders.csv", *schemas, *options, status=1)
    assert "the record has no value" in done.stderr  # the second order has neither
    assert (tmp_path / "out.csv").read_text("utf-8").splitlines() == [
        "tags,paid_at",
        '"{""a"",""b c""}",2024-03-18T09:31:00.250Z',
    ]


def test_a_sqlite_database_is_a_schema_and_records(ari, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.executescript(
            "create table other (x); create table item (sku text, price real, photo blob);"
            "insert into item values ('007', 19.9, x'00ff'), ('inf', 9e999, null), (null, 0.1, null);"
        )
    assert paths(read_schema(f"{tmp_path}/shop.db#Item")) == ["$.sku", "$.price", "$.photo"]
    rows = "".join(f'{{"source":"$.{name}","target":"$.{name}"}}\n' for name in ("sku", "price", "photo"))
    write(tmp_path / "m.jsonl", rows)
    schemas = "--source", "shop.db#item", "--target", "shop.db#item"
    done = ari("apply", "m.jsonl", "shop.db#item", *schemas, "--rejects", "r.jsonl", status=1)
    assert done.stdout == '{"sku":"007","price":19.9,"photo":"00ff"}\n{"sku":null,"price":0.1,"photo":null}\n'
    assert "infinite number" in done.stderr
    assert "choose one of its tables" in ari("apply", "m.jsonl", "shop.db", *schemas, status=2).stderr


@pytest.mark.parametrize("end", ["\r", "\r\n"])
def test_any_line_end(end):
    script = "-- Orders\nCREATE TABLE t (\n  a int, -- first\n  b int\n)\nGO\nALTER TABLE t ADD c int\n"
    assert table(script.replace("\n", end)).fields == table(script).fields
    with pytest.raises(AriError, match="line 4: a comma is missing"):
        table(script.replace(",", "").replace("\n", end))


def test_a_column_keeps_its_type_when_that_is_renamed():
    script = """
        CREATE TYPE role AS ENUM ('user');
        CREATE TABLE t (a role NOT NULL, b role[]);
        CREATE TYPE role_new AS ENUM ('user', 'admin');
        ALTER TABLE t ALTER COLUMN a TYPE role_new USING (a::text::role_new);
        ALTER TYPE role RENAME TO role_old;
        ALTER TYPE role_new RENAME TO role;
    """
    assert [field.enum for field in table(script).fields] == [("user", "admin"), ("user", None)]


def test_a_row_of_a_database_that_json_cannot_hold_costs_only_itself(ari, tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as database, database:
        database.execute("CREATE TABLE t (a real, b text)")
        database.execute("INSERT INTO t VALUES (1.5, 'x'), (-1e999, 'y'), (2, CAST(x'e9' AS text)), (3, 'z')")
    write(tmp_path / "m.jsonl", '{"source":"$.a","target":"$.a"}\n{"source":"$.b","target":"$.b"}\n')
    done = ari(
        "apply", "m.jsonl", "t.db", "--source", "t.db", "--target", "t.db", "--rejects", "r.jsonl", status=1
    )
    assert done.stdout.splitlines() == ['{"a":1.5,"b":"x"}', '{"a":3.0,"b":"z"}']


@pytest.mark.parametrize("declared", ["boolean", "tinyint(1)", "bit"])
def test_the_flags_of_a_database_are_booleans_as_its_schema_says(ari, tmp_path, declared):
    with closing(sqlite3.connect(tmp_path / "t.db")) as database, database:
        database.execute(f"CREATE TABLE t (a {declared}, b integer)")
        database.execute("INSERT INTO t VALUES (1, 1), (0, 0), (NULL, NULL)")
    write(tmp_path / "m.jsonl", '{"source":"$.a","target":"$.a"}\n{"source":"$.b","target":"$.b"}\n')
    done = ari("apply", "m.jsonl", "t.db", "--source", "t.db", "--target", "t.db")
    assert done.stdout.splitlines() == ['{"a":true,"b":1}', '{"a":false,"b":0}', '{"a":null,"b":null}']


def test_a_json_column_of_a_database_holds_what_its_text_spells(tmp_path):
    with closing(sqlite3.connect(tmp_path / "t.db")) as database, database:
        database.execute("CREATE TABLE t (a JSON, b text)")
        database.executemany(
            "INSERT INTO t VALUES (?, ?)", [(each, each) for each in ('{"x":1}', "{x", None)]
        )
    assert [raw.value for raw in read_records(tmp_path / "t.db")] == [
        {"a": {"x": 1}, "b": '{"x":1}'},
        {"a": "{x", "b": "{x"},
        {"a": None, "b": None},
    ]
