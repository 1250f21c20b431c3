from decimal import Decimal

import pytest
import xmlschema

from ari_cli.schema.reader import read_schema, schema_from_document
from ari_cli.support.errors import AriError
from tests.records.xml_trips import read, written, xsd

XSI = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"'
XS = 'xmlns:xs="http://www.w3.org/2001/XMLSchema"'


def element(name, kind="xs:string", more=""):
    return f'<xs:element name="{name}" type="{kind}" {more}/>'


def root(content, name="r", more=""):
    return f'<xs:element name="{name}"><xs:complexType {more}>{content}</xs:complexType></xs:element>'


def sequence(*parts, more=""):
    return f"<xs:sequence {more}>{''.join(parts)}</xs:sequence>"


def restricted(name, base, facets):
    restriction = f'<xs:restriction base="{base}">{facets}</xs:restriction>'
    return f'<xs:simpleType name="{name}">{restriction}</xs:simpleType>'


def extension(name, base, content, kind="complex"):
    derivation = f'<xs:{kind}Content><xs:extension base="{base}">{content}</xs:extension></xs:{kind}Content>'
    return f'<xs:complexType name="{name}">{derivation}</xs:complexType>'


MANY, OPTIONAL = 'minOccurs="0" maxOccurs="unbounded"', 'minOccurs="0"'
A, B, C = element("a"), element("b"), element("c")
SHAPES = f'<xs:complexType name="Shape">{sequence(A)}</xs:complexType>' + extension(
    "Circle", "Shape", sequence(element("radius", "xs:int"))
)
AMOUNT = extension("Amount", "xs:decimal", '<xs:attribute name="unit"/>', "simple")
CASES = {
    "types": (
        root(
            sequence(
                element("n", "xs:int"),
                element("d", "xs:decimal"),
                element("t", "xs:boolean"),
                element("at", "xs:dateTime", MANY),
            )
        ),
        "<r><n> +007 </n><d>.50</d><t>1</t><at>2024-01-02T03:04:05</at><at>2024-01-02T03:04:05Z</at></r>",
        {"n": 7, "d": Decimal("0.50"), "t": True, "at": ["2024-01-02T03:04:05", "2024-01-02T03:04:05Z"]},
    ),
    "a code of digits": (
        restricted("Zip", "xs:integer", r'<xs:pattern value="\d{5}"/>')
        + root(sequence(element("zip", "Zip"))),
        "<r><zip>01234</zip></r>",
        {"zip": "01234"},
    ),
    "letters of any script": (
        restricted("Word", "xs:string", r'<xs:pattern value="\w+\p{Lu}$"/>')
        + root(sequence(element("w", "Word"))),
        "<r><w>éÖ$</w></r>",
        {"w": "éÖ$"},
    ),
    "lists and unions": (
        '<xs:simpleType name="L"><xs:list itemType="xs:int"/></xs:simpleType>'
        '<xs:simpleType name="U"><xs:union memberTypes="xs:int xs:date"/></xs:simpleType>'
        + root(sequence(element("l", "L"), element("u", "U"))),
        "<r><l>1  2</l><u>3</u></r>",
        {"l": [1, 2], "u": "3"},
    ),
    "attributes": (
        AMOUNT
        + root(
            sequence(element("a", "Amount")) + '<xs:attribute name="a"/><xs:attribute name="b" default="x"/>'
        ),
        '<r a="1"><a unit="m">2</a></r>',
        {"@a": "1", "a": {"unit": "m", "value": 2}},
    ),
    "choices whose order differs": (
        root(f"<xs:choice>{sequence(A, C)}{sequence(B, C, A)}</xs:choice>"),
        "<r><b>1</b><c>2</c><a>3</a></r>",
        {"a": "3", "b": "1", "c": "2"},
    ),
    "one name twice": (
        root(sequence(A, B, A)),
        "<r><a>1</a><b>2</b><a>3</a></r>",
        {"a": ["1", "3"], "b": "2"},
    ),
    "a repeated group": (
        f'<xs:group name="G">{sequence(A, element("b", more=OPTIONAL))}</xs:group>'
        + root(f'<xs:group ref="G" {MANY}/>'),
        "<r><a>1</a><a>2</a><b>3</b></r>",
        {"a_b": [{"a": "1"}, {"a": "2", "b": "3"}]},
    ),
    "xsi:type": (
        SHAPES + root(sequence(element("s", "Shape", MANY))),
        f'<r {XSI}><s><a>1</a></s><s xsi:type="Circle"><a>2</a><radius>3</radius></s></r>',
        {"s": [{"a": "1"}, {"xsi:type": "Circle", "a": "2", "radius": 3}]},
    ),
    "a substitution group": (
        SHAPES
        + element("shape", "Shape", 'abstract="true"')
        + element("circle", "Circle", 'substitutionGroup="shape"')
        + root(sequence('<xs:element ref="shape"/>')),
        "<r><circle><a>2</a><radius>3</radius></circle></r>",
        {"circle": {"a": "2", "radius": 3}},
    ),
    "nil": (
        SHAPES
        + AMOUNT
        + root(
            sequence(
                *(
                    element(name, kind, 'nillable="true"')
                    for name, kind in [("n", "xs:int"), ("s", "Shape"), ("m", "Amount")]
                )
            )
        ),
        f'<r {XSI}><n xsi:nil="true"/><s xsi:nil="1"/><m xsi:nil="true" unit="kg"/></r>',
        {"n": None, "s": None, "m": {"unit": "kg", "xsi:nil": True}},
    ),
    "wildcards": (
        root(
            sequence(A, f'<xs:any namespace="##other" processContents="lax" {MANY}/>')
            + '<xs:anyAttribute processContents="lax"/>'
        ),
        '<r xmlns:x="urn:x" x:k="1"><a>2</a><x:a u="3"><x:b>4</x:b><x:b>5</x:b></x:a></r>',
        {"a": "2", "any": {"@{urn:x}k": "1", "{urn:x}a": {"@u": "3", "b": ["4", "5"]}}},
    ),
    "mixed content": (
        f'<xs:complexType name="P" mixed="true">{sequence(element("b", more=MANY))}</xs:complexType>'
        + root(sequence(element("p", "P", MANY))),
        "<r><p>1 &lt; 2</p><p>x <b>y</b> z</p></r>",
        {"p": [{"value": "1 < 2"}, {"markup": "x <b>y</b> z"}]},
    ),
    "data inside a text": (
        root(sequence(A, element("n", "xs:int")), more='mixed="true"'),
        "<r>Dear <a>Ann</a>, no. <n>7</n>.</r>",
        {"markup": "Dear <a>Ann</a>, no. <n>7</n>.", "a": "Ann", "n": 7},
    ),
    "recursion": (
        root(sequence(A, f'<xs:element ref="r" {MANY}/>')),
        "<r><a>1</a><r><a>2</a><r><a>3</a></r></r></r>",
        {"a": "1", "r": [{"a": "2", "r": [{"a": "3"}]}]},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_a_construct_is_read_and_written(tmp_path, case):
    body, text, record = CASES[case]
    schema = xsd(tmp_path, body)
    assert schema.warnings == ()
    assert read(text, schema) == [record]
    again = written([record], schema)
    xmlschema.validate(again, tmp_path / "s.xsd")
    assert read(again, schema) == [record]
    assert list(schema_from_document(schema.standalone()).fields) == list(schema.fields)


def test_namespaces_are_those_of_the_schema(tmp_path):
    (tmp_path / "parts").mkdir()
    other = f'<xs:schema {XS} targetNamespace="urn:o">{element("id")}</xs:schema>'
    (tmp_path / "parts" / "o.xsd").write_text(other, "utf-8")
    imports = '<xs:import namespace="urn:o" schemaLocation="parts/o.xsd"/>'
    imports += '<xs:import namespace="http://www.w3.org/XML/1998/namespace"/>'
    body = imports + root(
        sequence(element("id"), '<xs:element ref="o:id"/>') + '<xs:attribute ref="xml:lang"/>'
    )
    schema = xsd(tmp_path, body, attributes='targetNamespace="urn:m" xmlns:m="urn:m" xmlns:o="urn:o"')
    assert [path.name for path in schema.files] == ["s.xsd", "o.xsd"]
    record = {"lang": "en", "id": "1", "o:id": "2"}
    text = written([record], schema)
    assert '<m:r xmlns:m="urn:m" xmlns:o="urn:o" xml:lang="en">\n  <id>1</id>\n  <o:id>2</o:id>' in text
    assert read(f'<Envelope xmlns:x="urn:x"><Body>{text.partition("?>")[2]}</Body></Envelope>', schema) == [
        record
    ]


def test_facets_and_documentation_are_evidence(tmp_path):
    def noted(text):
        return f"<xs:annotation><xs:documentation>{text}</xs:documentation></xs:annotation>"

    structured = (
        "<Component><ComponentType>BBIE</ComponentType><Definition>How far it is.</Definition></Component>"
    )
    body = restricted(
        "State",
        "xs:token",
        f'<xs:enumeration value="O">{noted("Open")}</xs:enumeration><xs:enumeration value="C"/>',
    )
    body += restricted("Sum", "xs:decimal", '<xs:minInclusive value="0"/><xs:fractionDigits value="2"/>')
    body += restricted("Short", "xs:string", '<xs:maxLength value="35"/>')
    parts = (
        f'<xs:element name="s" type="State">{noted(structured)}</xs:element>',
        element("t", "Sum"),
        element("u", "Short", OPTIONAL),
    )
    state, total, short = xsd(tmp_path, body + root(sequence(*parts))).fields
    assert (state.description, state.enum, state.enum_titles) == ("How far it is.", ("O", "C"), ("Open", ""))
    assert (total.minimum, total.multiple_of, total.definition, total.required) == (0, 0.01, "Sum", True)
    assert (short.max_length, short.required) == (35, False)


def test_the_schemas_inside_a_wsdl_refer_to_each_other(tmp_path):
    (tmp_path / "s.wsdl").write_text(
        f"""<definitions xmlns="http://schemas.xmlsoap.org/wsdl/" {XS} xmlns:t="urn:t"><types>
        <xs:schema targetNamespace="urn:m"><xs:import namespace="urn:t"/>
          {root(sequence(element("p", "t:P")), "Get")}{root(sequence(B), "GetResponse")}</xs:schema>
        <xs:schema targetNamespace="urn:t"><xs:complexType name="P">{sequence(A)}</xs:complexType></xs:schema>
        </types></definitions>""",
        "utf-8",
    )
    with pytest.raises(AriError, match=r"several roots.*: GetResponse, Get$"):
        read_schema(tmp_path / "s.wsdl")
    for fragment, paths in ("get", ["$.p", "$.p.a"]), ("{urn:m}Get", ["$.p", "$.p.a"]), ("/Get/p", ["$.a"]):
        assert [field.path for field in read_schema(f"{tmp_path}/s.wsdl#{fragment}").fields] == paths


def test_an_import_comes_only_from_the_schemas_folders(tmp_path):
    (tmp_path / "own" / ".git").mkdir(parents=True)
    (tmp_path / "copies").mkdir()
    kind = f'<xs:complexType name="P">{sequence(A)}</xs:complexType>'
    other = f'<xs:schema {XS} targetNamespace="urn:o">{kind}</xs:schema>'
    (tmp_path / "copies" / "o.xsd").write_text(other, "utf-8")
    for location in "../copies/o.xsd", "https://example.invalid/o.xsd":
        body = f'<xs:import namespace="urn:o" schemaLocation="{location}"/>' + root(
            sequence(element("p", "o:P"))
        )
        schema = xsd(tmp_path / "own", body, attributes='xmlns:o="urn:o"')
        assert [field.path for field in schema.fields] == ["$.p"]
        assert "nothing is fetched" in schema.warnings[0]
        whole = read_schema(tmp_path / "own" / "s.xsd", ref_dirs=[tmp_path / "copies"])
        assert ([field.path for field in whole.fields], whole.warnings) == (["$.p", "$.p.a"], ())


def test_a_type_that_derives_from_itself_is_a_fault(tmp_path):
    body = extension("T", "T", sequence(A)) + root(sequence(B, element("t", "T")))
    assert "ircular" in xsd(tmp_path, body).warnings[0]


def test_an_entity_is_not_expanded(tmp_path):
    text = f'<!DOCTYPE s [<!ENTITY e "a">]><xs:schema {XS}>{root(sequence(element("&e;")))}</xs:schema>'
    (tmp_path / "s.xsd").write_text(text, "utf-8")
    with pytest.raises(AriError, match="never expanded"):
        read_schema(tmp_path / "s.xsd")


def test_keys_are_evidence(tmp_path):
    def rule(kind, name, selector, field, more=""):
        inside = f'<xs:selector xpath="{selector}"/><xs:field xpath="{field}"/>'
        return f'<xs:{kind} name="{name}" {more}>{inside}</xs:{kind}>'

    tables = sequence(root('<xs:attribute name="n"/>', "artist"), root(sequence(A), "album"))
    rules = rule("key", "k", "artist", "@n") + rule("keyref", "f", "album", "a", 'refer="k"')
    body = f'<xs:element name="r"><xs:complexType>{tables}</xs:complexType>{rules}</xs:element>'
    notes = {field.path: field.description for field in xsd(tmp_path, body).fields if field.description}
    assert notes == {"$.artist.n": "Primary key.", "$.album.a": "Refers to artist."}


def test_a_redefined_type_restricts_its_original(tmp_path):
    (tmp_path / "first.xsd").write_text(f"<xs:schema {XS}>{AMOUNT}</xs:schema>", "utf-8")
    narrower = extension("Amount", "Amount", '<xs:minInclusive value="1"/>', "simple")
    narrower = narrower.replace("extension", "restriction")
    body = f'<xs:redefine schemaLocation="first.xsd">{narrower}</xs:redefine>'
    value = xsd(tmp_path, body + root(sequence(element("m", "Amount")))).fields.get("$.m.value")
    assert (value.types, value.minimum) == (("number",), 1)
