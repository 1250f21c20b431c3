from decimal import Decimal

import pytest

from ari_cli.schema.paths import Filter, Wildcard, canonical_path, parse_path
from ari_cli.schema.reader import schema_from_document
from ari_cli.support.errors import AriError

TEXT = {"type": "string"}
PHONE = {"type": "object", "properties": {"type": TEXT, "number": TEXT}}
FIELDS = schema_from_document(
    {
        "properties": {
            "phones": {"type": "array", "items": PHONE},
            "tags": {"type": "array", "items": TEXT},
            "labels": {"type": "object", "additionalProperties": {"type": "integer"}},
            "by_place": {"type": "object", "additionalProperties": PHONE},
            "either": {
                "oneOf": [
                    {"type": "array", "items": PHONE},
                    {"type": "array", "prefixItems": [{"properties": {"text": TEXT}}]},
                ]
            },
            "name": TEXT,
        }
    }
).fields


@pytest.mark.parametrize(
    ("written", "canonical"),
    [
        ("$.a[?@.type=='mobile'].b", "$.a[?@.type=='mobile'].b"),
        ('$.a[ ?( @["type"] == "mobile" ) ].b', "$.a[?@.type=='mobile'].b"),
        ("$.a[?'x' == @.k]", "$.a[?@.k=='x']"),
        ("$.a[?@.z==true && @.k[0].n==1.50]", "$.a[?@.k[0].n==1.5&&@.z==true]"),
        ("$.a[?@.n==1e2][?@==null]", "$.a[?@.n==100][?@==null]"),
        ("""$.a[?@['a-b']=="it's ] && @.x==1"]""", r"$.a[?@['a-b']=='it\'s ] && @.x==1']"),
    ],
)
def test_a_filter_has_one_spelling(written, canonical):
    assert canonical_path(written) == canonical
    assert parse_path(canonical) == parse_path(written)


def test_a_filter_keeps_the_types_of_its_values():
    _, step = parse_path("$.a[?@.b.c==0.1&&@.d=='1'&&@.e==true]")
    assert isinstance(step, Filter)
    assert step.conditions == [(("b", "c"), Decimal("0.1")), (("d",), "1"), (("e",), True)]
    assert Filter.of([(("e",), True)]) != Filter.of([(("e",), 1)])


@pytest.mark.parametrize(
    "test",
    ["@.a!='x'", "@.a>1", "@.a", "@.a==1||@.a==2", "@.a==@.b", "@[*]==1", "@.a=='\\q'", "(@.a==1", "@.a==x"],
)
def test_only_equality_is_a_filter(test):
    with pytest.raises(AriError, match="from character 4 on"):
        parse_path(f"$.a[?{test}]")


@pytest.mark.parametrize(
    ("path", "field", "types"),
    [
        ("$.phones[?@.type=='work'].number", "$.phones[*].number", ("string",)),
        ("$.phones[2].number", "$.phones[*].number", ("string",)),
        ("$.phones[0]", "$.phones", ("object",)),
        ("$.tags[1]", "$.tags", ("string",)),
        ("$.labels.env", "$.labels", ("integer",)),
        ("$.by_place.home.number", "$.by_place.*.number", ("string",)),
        ("$.either[0].text", "$.either[0].text", ("string",)),
        ("$.either[0].number", "$.either[*].number", ("string",)),
    ],
)
def test_a_path_to_one_element_finds_the_field_of_all(path, field, types):
    assert FIELDS[FIELDS.find(path)].path == field
    assert FIELDS.get(path).types == types
    assert FIELDS.spelled(path) == path


@pytest.mark.parametrize(
    "path", ["$", "$.name[0]", "$.phones[0].x", "$.phones.number", "$.tags[0][0]", "$.x[0]"]
)
def test_no_other_path_finds_a_field(path):
    assert (FIELDS.find(path), FIELDS.get(path), FIELDS.steps_of(path)) == (None, None, None)


def test_a_wildcard_is_spelled_as_the_schema_has_it():
    assert FIELDS.steps_of("$.by_place[*].number") == ("by_place", Wildcard.VALUES, "number")


def test_objects_are_of_one_definition_by_their_declaration():
    assert FIELDS.definition_of(parse_path("$.by_place.*")) == parse_path("$.phones[*]")
    assert FIELDS.definition_of(parse_path("$.either[0]")) == parse_path("$.either[0]")  # only TEXT is shared
