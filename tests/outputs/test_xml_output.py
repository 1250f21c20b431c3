from decimal import Decimal
from xml.etree import ElementTree as ET

import pytest
import xmlschema
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ari_cli.schema.reader import read_schema, schema_from_document
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection, json_text
from tests.records.xml_trips import read, written, xsd
from tests.support import FIXTURES

CATALOG = FIXTURES / "xml" / "catalog.xsd"
TEXT = {"type": "string"}
texts = st.text(st.characters(exclude_categories=("Cs", "Cc"), exclude_characters="\ufffe\uffff"), max_size=5)
texts |= st.sampled_from(
    ["", " ", "\r\n", "1", "true", "]]>", "_x0020_", "@a", "#text", "{a}b", "item", "xmlns"]
)
numbers = st.integers() | st.decimals(-1000, 1000, places=2).filter(bool)
values = st.recursive(
    st.none() | st.booleans() | numbers | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=6,
)
LINE = {"type": "object", "properties": {"sku": TEXT}}
PROPERTIES = {
    "name": (TEXT, texts),
    "unit price": ({"type": ["number", "null"]}, st.none() | numbers),
    "either": ({"type": ["string", "integer", "boolean"]}, texts | st.integers() | st.booleans()),
    "tags": (
        {"type": ["array", "null"], "items": {"type": ["string", "null"]}},
        st.none() | st.lists(st.none() | texts),
    ),
    "grid": (
        {"type": "array", "items": {"type": "array"}},
        st.lists(st.lists(values, max_size=2), max_size=2),
    ),
    "lines": (
        {"type": "array", "items": LINE},
        st.lists(st.fixed_dictionaries({}, optional={"sku": texts, "other": values}), max_size=3),
    ),
    "things": ({"type": "array"}, st.lists(values, max_size=3)),
    "labels": ({"type": "object", "additionalProperties": TEXT}, st.dictionaries(texts, texts, max_size=2)),
    "anything": ({}, values),
    "id": (TEXT | {"xml": {"attribute": True}}, texts),
}
PLAIN = schema_from_document(
    {"type": "object", "properties": {key: both[0] for key, both in PROPERTIES.items()}}
)


@settings(max_examples=150)
@given(
    st.lists(
        st.fixed_dictionaries({}, optional={key: both[1] for key, both in PROPERTIES.items()}), max_size=2
    )
)
@example([{"things": [" "]}])
def test_records_of_a_json_schema_come_back_unchanged(records):
    text = written(records, PLAIN)
    assert len(ET.fromstring(text)) == len(records)
    back = read(text, PLAIN)
    assert back == records
    assert sorted(json_text(back)) == sorted(json_text(records))  # 1 is not true, and 1.50 keeps its zero


books = st.fixed_dictionaries(
    {
        "isbn": st.from_regex(r"[0-9]{13}", fullmatch=True),
        "title": texts,
        "author": st.lists(texts, min_size=1, max_size=2),
        "price": st.fixed_dictionaries({"value": numbers, "currency": st.just("EUR")}),
    },
    optional={"published": st.dates().map(str)},
)
BOOK, OTHER_LIBRARY = read_schema(f"{CATALOG}#book"), xmlschema.XMLSchema(CATALOG)


@settings(max_examples=30)
@given(st.lists(books, max_size=3))
def test_records_of_an_xsd_are_valid_and_come_back_unchanged(records):
    text = written(records, BOOK)
    OTHER_LIBRARY.validate(text)
    assert read(text, BOOK) == records


def test_openapi_says_how_elements_are_named():
    tags = {"type": "array", "items": TEXT | {"xml": {"name": "tag"}}, "xml": {"wrapped": True}}
    note = TEXT | {"xml": {"name": "Note", "namespace": "urn:n", "prefix": "n"}}
    properties = {"id": {"type": "integer", "xml": {"attribute": True}}, "tags": tags, "note": note}
    schema = schema_from_document({"type": "object", "properties": properties, "xml": {"name": "pet"}})
    records = [{"id": 1, "tags": ["a"], "note": "b"}]
    text = written(records, schema)
    assert '<pet xmlns:n="urn:n" id="1"><tags><tag>a</tag></tags><n:Note>b</n:Note></pet>' in "".join(
        line.strip() for line in text.splitlines()
    )
    assert read(text, schema) == records


def test_a_character_that_xml_lacks_rejects_the_record():
    with pytest.raises(Rejection, match="U\\+0000") as caught:
        written([{"lines": [{"sku": "a"}, {"sku": "\0"}]}], PLAIN)
    assert caught.value.path == "$.lines[1].sku"


ORDER = """<xs:element name="order"><xs:complexType><xs:sequence>
  <xs:element name="day" type="xs:date" minOccurs="0"/>
  <xs:sequence minOccurs="0"><xs:element name="a" type="xs:token"/>
    <xs:element name="b" type="xs:int"/></xs:sequence>
  </xs:sequence><xs:attribute name="id" type="xs:ID"/>
  <xs:attribute name="n" type="xs:int"/></xs:complexType></xs:element>"""
ORDERS = """<xs:element name="orders"><xs:complexType><xs:sequence>
  <xs:element ref="order" maxOccurs="unbounded"/></xs:sequence></xs:complexType>
  <xs:unique name="u"><xs:selector xpath="order"/><xs:field xpath="@n"/></xs:unique></xs:element>"""


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"a": "x"}, "Missing child"),
        ({"day": "2023-02-30"}, "xs:date"),
        ({"a": " x", "b": 1}, "folds spaces"),
    ],
)
def test_a_record_that_the_xsd_would_not_hold_is_rejected(tmp_path, record, cause):
    with pytest.raises(Rejection, match=cause):
        written([record], xsd(tmp_path, ORDER))


def test_several_records_need_an_element_that_lists_them(tmp_path):
    two = [{"n": 1}, {"n": 2}]
    with pytest.raises(AriError, match="at most 1 <order>"):
        written(two, xsd(tmp_path, ORDER))
    listed = xsd(tmp_path, ORDER + ORDERS, "order")
    assert ET.fromstring(written(two[:1], listed)).tag == "order"
    assert [order.get("n") for order in ET.fromstring(written(two, listed))] == ["1", "2"]
    whole = xsd(tmp_path, ORDER + ORDERS)
    assert read(written([{"order": [one]} for one in two], whole), whole) == [{"order": two}]


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ([], "needs one"),
        ([{"n": 1}, {"n": 1}], "Duplicate key"),
        ([{"id": "a"}, {"id": "a"}], "'a' occurs twice"),
    ],
)
def test_a_document_that_is_not_valid_as_a_whole_is_refused(tmp_path, records, cause):
    with pytest.raises(AriError, match=cause):
        written(records, xsd(tmp_path, ORDER + ORDERS, "order"))


def test_xsd_1_1_is_checked_too(tmp_path):
    body = ORDER.replace("</xs:complexType>", '<xs:assert test="@n &lt; 5"/></xs:complexType>')
    schema = xsd(tmp_path, body)
    assert read(written([{"n": 4}], schema), schema) == [{"n": 4}]
    with pytest.raises(Rejection, match="assert"):
        written([{"n": 5}], schema)


def test_apply_writes_a_valid_catalog(ari, tmp_path):
    stock = FIXTURES / "xml" / "stock.xml"
    ari("map", stock, f"{CATALOG}#book", "-o", "m.jsonl")
    ari("apply", "m.jsonl", stock, "--trust", "all", "-o", "out.xml")
    first, second = OTHER_LIBRARY.to_dict(tmp_path / "out.xml")["book"]
    assert first["price"] == {"@currency": "EUR", "$": Decimal("19.90")}
    assert (first["title"], second["author"]) == ("Tides & Currents", ["Ana Ruiz", "Tom Okafor"])


def test_a_local_time_is_a_valid_constant_for_an_xsd(ari, tmp_path):
    (tmp_path / "t.xsd").write_text(
        '<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema"><xs:element name="file"><xs:complexType>'
        '<xs:attribute name="id" type="xs:string"/><xs:attribute name="made" type="xs:dateTime"/>'
        "</xs:complexType></xs:element></xs:schema>"
    )
    (tmp_path / "s.json").write_text('{"properties":{"id":{"type":"string"}}}')
    ari("map", "s.json", "t.xsd", "-o", "m.jsonl")
    ari("review", "m.jsonl", "--constant", "made=2027-01-04T10:00:00", "--accept-group", "$")
    ari("check", "m.jsonl")
    ari("review", "m.jsonl", "--constant", "made=tomorrow")
    assert "limit-mismatch" in ari("check", "m.jsonl", status=1).stdout
