from decimal import Decimal

import pytest

from ari_cli.schema.languages.json_schema.dialects import DRAFT_4, DRAFT_7, DRAFT_2020
from ari_cli.schema.reader import read_roots, read_schema, schema_from_document
from ari_cli.support.errors import AriError
from tests.schema.reading import by_path, paths, ref, validator, write
from tests.support import object_schema, rows_of

INVOICE = object_schema(total="number")
COMPONENTS = {"Invoice": INVOICE, "InvoiceLine": object_schema(sku="string"), "Code": {"type": "string"}}
OPENAPI = {"openapi": "3.0.3", "components": {"schemas": COMPONENTS}}
MESSAGE = {"payload": {"$ref": "#/components/schemas/Invoice"}}


@pytest.mark.parametrize(
    ("document", "fragment"),
    [
        (OPENAPI, "Invoice"),
        (OPENAPI, "/components/schemas/Invoice"),
        (OPENAPI | {"openapi": "3.1.0"}, "Invoice"),
        ({"swagger": "2.0", "definitions": COMPONENTS}, "Invoice"),
        ({"asyncapi": "2.6.0", "components": {"messages": {"Sent": {"payload": INVOICE}}}}, "Sent"),
        (
            {"asyncapi": "3.0.0", "components": {"messages": {"Sent": {"payload": {"schema": INVOICE}}}}},
            "Sent",
        ),
        (
            {"asyncapi": "3.0.0", "components": {"schemas": COMPONENTS, "messages": {"Invoice": MESSAGE}}},
            "Invoice",
        ),
        (OPENAPI | {"paths": {"/a": {"content": {"application/json": {"schema": INVOICE}}}}}, "/paths/~1a"),
        ({"$defs": {"a": INVOICE | {"$anchor": "bill"}}}, "bill"),
        (COMPONENTS, "Invoice"),
    ],
)
def test_a_component_is_chosen_by_name_or_pointer(tmp_path, document, fragment):
    assert paths(read_schema(f"{write(tmp_path / 'api#1.json', document)}#{fragment}")) == ["$.total"]


@pytest.mark.parametrize(
    ("argument", "listed"),
    [
        ("invoice.json", "Invoice, InvoiceLine, Code"),
        ("invoice.json#invoice_line", "InvoiceLine, Invoice, Code"),
    ],
)
def test_definitions_are_listed_nearest_first(ari, tmp_path, argument, listed):
    write(tmp_path / "invoice.json", OPENAPI)
    assert listed in ari("fields", argument, status=2).stderr


def test_an_ambiguous_name_is_refused(tmp_path):
    file = write(
        tmp_path / "a.json", {"$defs": {"A": INVOICE}, "definitions": {"A": object_schema(b="null")}}
    )
    with pytest.raises(AriError, match=r"#/\$defs/A or #/definitions/A"):
        read_schema(f"{file}#A")


def test_every_root_with_fields_is_read(tmp_path):
    assert [schema.name for schema in read_roots(write(tmp_path / "a.json", OPENAPI))] == [
        "Invoice",
        "InvoiceLine",
    ]
    assert [paths(schema) for schema in read_roots(write(tmp_path / "b.json", INVOICE))] == [["$.total"]]


@pytest.mark.parametrize("dialect", [{"$schema": DRAFT_4}, {"$schema": "http://custom.invalid/meta#"}, {}])
def test_old_spellings_keep_their_meaning(dialect):
    document = object_schema(
        size={"minimum": 0, "exclusiveMinimum": True},
        pair={"items": [{"type": "string"}], "additionalItems": False},
    )
    schema = schema_from_document(dialect | document | {"dependencies": {"pair": ["size"]}})
    is_valid = validator(schema)
    assert (paths(schema), schema.warnings) == (["$.size", "$.pair", "$.pair[0]"], ())
    assert is_valid({"size": Decimal("0.1"), "pair": ["a"]})
    assert not any(map(is_valid, [{"size": 0}, {"size": 1, "pair": ["a", "b"]}, {"pair": ["a"]}]))


@pytest.mark.parametrize(("dialect", "accepted"), [(DRAFT_7, True), (DRAFT_2020, False)])
def test_the_dialect_decides_whether_siblings_of_a_reference_validate(dialect, accepted):
    document = object_schema(a=ref("Text") | {"maxLength": 1}) | {"$defs": {"Text": {"type": "string"}}}
    assert validator(schema_from_document(document | {"$schema": dialect}))({"a": "ab"}) is accepted


def test_nullable_admits_null_and_nothing_else():
    nullable = {"nullable": True}
    document = object_schema(a={"enum": ["x"]} | nullable, b={"allOf": [INVOICE]} | nullable, c="string")
    is_valid = validator(schema_from_document(document))
    assert is_valid({"a": None, "b": None})
    assert not any(map(is_valid, [{"a": "y"}, {"b": 1}, {"c": None}]))


@pytest.mark.parametrize(
    ("breach", "place"),
    [
        ({"type": "text"}, "/type"),
        ({"minLength": "3"}, "/minLength"),
        ({"required": True}, "/required"),
        ({"description": None}, "/description"),
        ({"pattern": "("}, "/pattern"),
        ({"properties": []}, "/properties"),
        ({"items": "string"}, "/items"),
        (None, ""),
    ],
)
def test_a_harmless_breach_is_a_warning_with_its_place(breach, place):
    schema = schema_from_document({"$schema": DRAFT_7} | object_schema(a=breach, b="integer"))
    assert paths(schema) == ["$.a", "$.b"]
    assert [warning.partition(": ")[0] for warning in schema.warnings] == [f"the schema#/properties/a{place}"]
    assert validator(schema)({"a": "x", "b": 1})
    assert not validator(schema)({"a": "x", "b": "1"})


def test_a_pattern_as_browsers_read_it():
    is_valid = validator(schema_from_document(object_schema(a={"pattern": r"^[\w-.]+$"})))
    assert is_valid({"a": "a-b.c"})
    assert not is_valid({"a": "a b"})


@pytest.mark.parametrize(
    "breach",
    [
        {"properties": [{"name": "b"}]},
        {"properties": {"$ref": "#/$defs/b"}},
        {"properties": {"b": [INVOICE]}},
        {"allOf": INVOICE},
        {"$ref": None},
    ],
)
def test_a_breach_that_hides_fields_is_an_error(breach):
    with pytest.raises(AriError, match="#/properties/a"):
        schema_from_document(object_schema(a=breach))


def test_yaml_is_read_as_version_1_2(tmp_path):
    text = """
    base: &base {type: string, title: Base}
    required: [404]
    properties:
      404: {<<: *base, title: Own}
      1.10: {enum: [NO, 010, 12:30, 0000-00-00, 0x1F, 1e3, "7", !!str 8, ~, True]}
      null: {type: [string, null]}
    """
    fields = by_path(read_schema(write(tmp_path / "a.yaml", text)))
    assert (fields["$['404']"].title, fields["$['404']"].types, fields["$['404']"].required) == (
        "Own",
        ("string",),
        True,
    )
    assert fields["$['1.10']"].enum == ("NO", 10, "12:30", "0000-00-00", 31, 1000.0, "7", "8", None, True)
    assert fields["$.null"].types == ("string", "null")


@pytest.mark.parametrize(
    "text",
    [
        '\ufeff\r\n{"properties":\r\n{"größe": {}}}',
        "# Sizes\r\nproperties:\r\n  größe: {}\r\n",
        "größe;\n1;\n",
    ],
)
def test_standard_input_needs_no_suffix(ari, text):
    assert [row["name"] for row in rows_of(ari("fields", stdin=text).stdout)] == ["größe"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.json", "", "is empty"),
        ("a.json", '{"properties": {"a": {},\n}}', "line 2, column 1: not JSON .a comma follows"),
        ("a.json", '// note\n{"type": "object"}', "no comments"),
        ("a.json", '{"properties": {"a": {}}, "properties": {"b": {}}}', "'properties' appears twice"),
        ("a.json", '{"properties": {"\\ud800": {}}}', "surrogate"),
        ("a.json", '{"title": "ß"}'.encode("latin-1"), "line 1: not UTF-8"),
        ("a.json", '{"title": "a"}'.encode("utf-16"), "not UTF-8"),
        ("a.json", '{"type": "string"}', "declares no fields"),
        ("a.json", "true", "no fields"),
        ("a.yaml", "a: 1\n\tb: 2", "line 2: not YAML"),
        ("a.yaml", "a: 1\na: 2", "line 2: the key 'a' appears twice"),
        ("a.yaml", "a: 1\n---\nb: 2", "2 YAML documents"),
        ("a.yaml", "a: &a [*a]", "no finished anchor"),
        ("a.yaml", "- a", "is not a schema"),
        ("a.txt", "Dear reader\nthis is prose\n", "not JSON, YAML or a table"),
        ("a.xsd", "<schema/>", "has no <schema> of the namespace"),
    ],
)
def test_an_unreadable_file_gets_its_cause(tmp_path, name, content, cause):
    with pytest.raises(AriError, match=f"{name}.*{cause}"):
        read_schema(write(tmp_path / name, content))
