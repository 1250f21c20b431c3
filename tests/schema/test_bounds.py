import json
from decimal import Decimal

import pytest

from ari_cli.artifacts.common import FieldRow, field_rows
from ari_cli.schema.languages.json_schema.dialects import DRAFT_4
from ari_cli.schema.reader import read_schema
from tests.schema.reading import fields_of, validator, write

LIMITS = {"minimum", "maximum", "excludes_minimum", "excludes_maximum", "multiple_of"}
LIMITS |= {"min_items", "max_items", "unique_items"}
LIST = {"type": "array"}


@pytest.mark.parametrize(
    ("declared", "expected"),
    [
        ({"exclusiveMinimum": 0, "maximum": 5}, {"minimum": 0, "excludes_minimum": True, "maximum": 5}),
        ({"maximum": 5, "exclusiveMaximum": True}, {"maximum": 5, "excludes_maximum": True}),
        ({"maximum": 5, "exclusiveMaximum": False}, {"maximum": 5}),
        ({"minimum": 3, "exclusiveMinimum": 0}, {"minimum": 3}),
        ({"allOf": [{"minimum": 1}, {"exclusiveMinimum": 1}]}, {"minimum": 1, "excludes_minimum": True}),
        ({"allOf": [{"maximum": 1}, {"exclusiveMaximum": 1}]}, {"maximum": 1, "excludes_maximum": True}),
        ({"allOf": [{"exclusiveMaximum": 9}, {"maximum": 1}]}, {"maximum": 1}),
        ({"anyOf": [{"exclusiveMinimum": 1}, {"minimum": 1}]}, {"minimum": 1}),
        ({"anyOf": [{"maximum": 1}, {"exclusiveMaximum": 2}]}, {"maximum": 2, "excludes_maximum": True}),
        ({"anyOf": [{"exclusiveMinimum": 1}, {"type": "number"}]}, {}),
        ({"divisibleBy": 5}, {"multiple_of": 5}),
        ({"allOf": [{"multipleOf": 0.1}, {"multipleOf": 0.25}]}, {"multiple_of": 0.5}),
        ({"oneOf": [{"multipleOf": 0.1}, {"multipleOf": 0.25}]}, {"multiple_of": 0.05}),
        ({"oneOf": [{"multipleOf": 2}, {"type": "integer"}]}, {}),
        (
            {"allOf": [{"minItems": 1, "maxItems": 9}, {"minItems": 2, "uniqueItems": True}]},
            {"min_items": 2, "max_items": 9, "unique_items": True},
        ),
        ({"anyOf": [LIST | {"maxItems": 2, "uniqueItems": True}, LIST | {"maxItems": 4}]}, {"max_items": 4}),
        ({"anyOf": [{"type": "string"}, LIST | {"maxItems": 3}]}, {"max_items": 3}),
        ({"if": {"minItems": 1}, "then": {"maxItems": 3}}, {}),
        (
            {"minItems": 1, "items": {"maxItems": 2, "items": {"exclusiveMinimum": 0}}},
            {"min_items": 1, "minimum": 0, "excludes_minimum": True},
        ),
    ],
)
def test_limits_hold_through_intersections_and_unions(declared, expected):
    field = fields_of({"properties": {"n": declared}})["$.n"]
    assert field.model_dump(include=LIMITS, exclude_defaults=True) == expected


def test_draft_4_excludes_by_a_flag():
    field = fields_of({"$schema": DRAFT_4, "properties": {"n": {"minimum": 0, "exclusiveMinimum": True}}})[
        "$.n"
    ]
    assert (field.minimum, field.excludes_minimum) == (0, True)


@pytest.mark.parametrize("suffix", [".json", ".yaml"])
@pytest.mark.parametrize(
    ("written", "held", "printed"),
    [
        ("5", 5.0, "5.0"),
        ("0.1", 0.1, "0.1"),
        ("9223372036854775807", 2**63 - 1, "9223372036854775807"),
        ("99999999999999999.99", Decimal("99999999999999999.99"), '"99999999999999999.99"'),
        ("1e400", Decimal("1e400"), '"1E+400"'),
    ],
)
def test_a_bound_keeps_every_digit_in_an_artifact(tmp_path, suffix, written, held, printed):
    text = '{"properties": {"n": {"maximum": NUMBER}}}'.replace("NUMBER", written)
    fields = read_schema(write(tmp_path / f"s{suffix}", text)).fields
    assert f'"maximum":{printed}' in fields[0].model_dump_json()
    line = next(field_rows(fields, fields)).line()
    for field in fields[0], FieldRow.model_validate(json.loads(line)):
        assert (field.maximum, type(field.maximum)) == (held, type(held))


@pytest.mark.parametrize("suffix", [".json", ".yaml"])
@pytest.mark.parametrize(
    ("keywords", "valid", "invalid"),
    [
        ('"maximum": 99999999999999999.99', "99999999999999999.99", "100000000000000000"),
        ('"maximum": 1e23', "100000000000000000000000", "100000000000000000000001"),
        ('"exclusiveMinimum": 1e-400', "1e-399", "0"),
        ('"multipleOf": 0.10000000000000000001', "0.20000000000000000002", "0.2"),
        ('"const": 0.10000000000000000001', "0.10000000000000000001", "0.1"),
        ('"enum": [1, 0.10000000000000000001]', "0.10000000000000000001", "0.1"),
    ],
)
def test_validation_sees_every_digit(tmp_path, suffix, keywords, valid, invalid):
    schema = read_schema(write(tmp_path / f"s{suffix}", '{"properties": {"n": {' + keywords + "}}}"))
    is_valid = validator(schema)
    assert is_valid({"n": Decimal(valid)})
    assert not is_valid({"n": Decimal(invalid)})
    assert not schema.warnings


@pytest.mark.parametrize(
    "titles",
    [
        {"x-enum-descriptions": ["Paid", "Refunded"]},
        {"enumDescriptions": ["Paid", "Refunded"]},
        {"x-enumDescriptions": {"3": "Refunded", "1": "Paid"}},
        {"meta:enum": {"1": "Paid", "3": "Refunded", "4": "Unused"}},
    ],
)
def test_descriptions_of_codes_are_their_titles(titles):
    assert fields_of({"properties": {"n": {"enum": [1, 3]} | titles}})["$.n"].enum_titles == (
        "Paid",
        "Refunded",
    )
