import json
from decimal import Decimal

import pytest

from ari_cli.schema.reader import read_schema, schema_from_document
from ari_cli.support.errors import AriError
from tests.records.xml_trips import contents, read

TEXT = {"type": "string"}


def plain(**properties):
    return schema_from_document({"type": "object", "properties": properties})


@pytest.mark.parametrize(
    ("text", "records"),
    [
        ("<r><p><n>a</n></p><p><n>007</n></p></r>", [{"n": "a"}, {"n": "007"}]),
        ('<r><all><p n="1"/><p n="2"/></all></r>', [{"n": "1"}, {"n": "2"}]),
        ("<people><person><n>a</n></person><person><n>b</n></person></people>", [{"n": "a"}, {"n": "b"}]),
        ("<orders><order><n>a</n></order></orders>", [{"n": "a"}]),
        ("<order><n>a</n><to><city>b</city></to></order>", [{"n": "a", "to": {"city": "b"}}]),
        ("<r><p><t>a</t></p><p><t>b</t><t>c</t></p></r>", [{"t": ["a"]}, {"t": ["b", "c"]}]),
        (
            '<r><p><v u="m">1</v></p><p><v>2</v></p></r>',
            [{"v": {"u": "m", "value": "1"}}, {"v": {"value": "2"}}],
        ),
        ('<p id="1"><id>2</id></p>', [{"@id": "1", "id": "2"}]),
        ('<p xmlns:a="urn:a"><link>1</link><a:link>2</a:link></p>', [{"link": "1", "a:link": "2"}]),
        (
            "<p><d>A <b>bold</b> &amp; more</d><n>1</n></p>",
            [{"d": {"markup": "A <b>bold</b> &amp; more"}, "n": "1"}],
        ),
        ("<p><d><![CDATA[a<b]]>c<!-- x -->d</d></p>", [{"d": "a<bcd"}]),
        ("<r><p><n> 1 </n><s/></p><p><n/><s> a </s></p></r>", [{"n": "1", "s": ""}, {"s": " a "}]),
        ("<note>hello</note>", [{"value": "hello"}]),
        ('\n<?xml version="1.0"?><records/>', []),
    ],
)
def test_a_file_is_its_own_schema(text, records):
    assert read(text) == records


def test_an_unclear_file_lists_the_choices():
    text = "<feed><title>t</title><entry><n>1</n></entry><entry><n>2</n></entry><end>2</end></feed>"
    with pytest.raises(AriError, match=r"r.xml#entry.*entry \(2\), feed \(the whole file\)"):
        read(text)
    with pytest.raises(AriError, match=r"has no element <row>.*entry \(2\)"):
        read(text, fragment="row")
    assert read(text, fragment="feed") == [{"title": "t", "entry": [{"n": "1"}, {"n": "2"}], "end": "2"}]
    chosen = contents(text, fragment="ENTRY")
    assert [raw.value for raw in chosen.records] == [{"n": "1"}, {"n": "2"}]
    assert "'/feed/title'" in "".join(chosen.warnings)
    assert "'/feed/end'" in "".join(chosen.warnings)


def test_a_json_schema_finds_its_records_and_types_them():
    schema = plain(
        id={"type": "integer"},
        zip={"type": "integer"},
        tags={"type": "array", "items": TEXT},
        price={"type": "object", "properties": {"value": {"type": "number"}, "currency": TEXT}},
    )
    text = """<export><meta><id>9</id></meta><all>
        <p id="1"><zip>01234</zip><tags><tag>a</tag><tag>b</tag></tags></p>
        <p><id>2</id><zip/><tags>c</tags><price currency="EUR">1.50</price></p></all></export>"""
    assert read(text, schema) == [
        {"id": 1, "zip": "01234", "tags": ["a", "b"]},
        {"id": 2, "tags": ["c"], "price": {"currency": "EUR", "value": Decimal("1.50")}},
    ]


def test_what_the_schema_does_not_declare_stays_in_the_record():
    text = '<p new="1">loose<a unit="m">1</a><b>2</b><b>3</b><c><d>4</d></c></p>'
    assert read(text, plain(a=TEXT, b=TEXT)) == [
        {"a": "1", "b": ["2", "3"], "@new": "1", "a/@unit": "m", "c": {"d": "4"}, "#text": "loose"}
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "iso-8859-1"])
def test_a_file_states_its_own_encoding(encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?><p><n>Zoë</n></p>'
    assert read(text.encode(encoding)) == [{"n": "Zoë"}]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('<!DOCTYPE p [<!ENTITY e "x">]><p><n>&e;</n></p>', "never expanded"),
        ('<!DOCTYPE p SYSTEM "p.dtd"><p n="a&e;"/>', "never expanded"),
        ("<p>\n<n>a&nbsp;</n></p>", "line 2: not well-formed XML.*nbsp"),
        ("<p>\n<n>a</p>", "line 2: not well-formed XML"),
        ("<r><p><n>a</n></p><p><n>b", "not well-formed XML"),
        ("<p><x:n>a</x:n></p>", "not well-formed XML.*prefix"),
        (b"<p><n>Zo\xeb</n></p>", "--encoding"),
    ],
)
def test_a_faulty_file_gets_its_cause(text, cause):
    with pytest.raises(AriError, match=cause):
        read(text)


def test_a_dtd_is_not_opened(tmp_path):
    (tmp_path / "p.dtd").write_text("no DTD at all", "utf-8")
    assert read(f'<!DOCTYPE p SYSTEM "{tmp_path / "p.dtd"}"><p><n>a</n></p>') == [{"n": "a"}]


def test_records_come_before_the_file_is_read_to_its_end():
    rows = "".join(f"<p><n>{number}</n><pad>{'x' * 500}</pad></p>\n" for number in range(4000))
    records, numbers = contents(f"<r>{rows}<broken></r>", plain(n={"type": "integer"})).records, []
    with pytest.raises(AriError, match="line 4001"):
        numbers.extend(raw.value["n"] for raw in records)
    assert len(numbers) > 3000
    assert numbers == list(range(len(numbers)))


def test_last_months_file_reads_this_months(ari, tmp_path):
    (tmp_path / "old.xml").write_text(
        '<r><p sku="1"><qty>2</qty></p><p sku="2"><qty>3</qty></p></r>', "utf-8"
    )
    (tmp_path / "new.xml").write_text('<r><p sku="12E3"><qty>4</qty></p><p><lot>5</lot></p></r>', "utf-8")
    target = {"type": "object", "properties": {"sku": TEXT, "qty": {"type": "integer"}}}
    (tmp_path / "t.json").write_text(json.dumps(target), "utf-8")
    assert [field.path for field in read_schema(tmp_path / "old.xml").fields] == ["$.sku", "$.qty"]
    ari("map", "old.xml", "t.json", "-o", "m.jsonl")
    done = ari("apply", "m.jsonl", "new.xml", "--trust", "all", "--rejects", "no.jsonl", status=1)
    assert done.stdout == '{"sku":"12E3","qty":4}\n'
    assert json.loads((tmp_path / "no.jsonl").read_text("utf-8"))["path"] == "$.lot"
