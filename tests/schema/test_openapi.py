from decimal import Decimal

import pytest

from ari_cli.schema.reader import read_schema
from tests.schema.reading import by_path, paths, validator, write

VERSIONS = ["2.0", "3.0.3", "3.1.0"]
TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
SERVER_SET = INTEGER | {"readOnly": True}


def to(name):
    return {"$ref": f"#/SCHEMAS/{name}"}


def holding(*required, **properties):
    schema = {"type": "object", "properties": properties}
    return schema | {"required": list(required)} if required else schema  # draft 4 refuses an empty list


@pytest.fixture(params=VERSIONS)
def api(request, tmp_path):
    """Reads a component by name, or the request or response of an operation that takes and gives `Body`."""
    if request.param == "2.0":
        table, body = "definitions", "parameters/0"
        operation = {"parameters": [{"in": "body", "name": "body", "schema": to("Body")}]}
        operation["responses"] = {"200": {"$ref": "#/responses/requestBody"}}
        top = {"swagger": "2.0", "responses": {"requestBody": {"description": "", "schema": to("Body")}}}
    else:
        table, body = "components/schemas", "requestBody"
        message = {"content": {"application/json": {"schema": to("Body")}}}
        operation = {"requestBody": {"$ref": "#/components/requestBodies/New"}, "responses": {"200": message}}
        top = {"openapi": request.param, "components": {"requestBodies": {"New": message}}}
    pointers = {"request": f"/paths/~1a/post/{body}", "response": "/paths/~1a/post/responses/200"}

    def read(root, **schemas):
        document = top | {"paths": {"/a": {"post": operation}}}
        if request.param == "2.0":
            document["definitions"] = schemas
        else:
            document["components"] = top["components"] | {"schemas": schemas}
        file = write(tmp_path / "api.json", document)
        write(file, file.read_text().replace("SCHEMAS", table))
        return read_schema(f"{file}#{pointers.get(root, root)}")

    return read


def required(schema):
    return {field.name for field in schema.fields if field.required}


@pytest.mark.parametrize(
    ("root", "expected"), [("request", {"label", "pin"}), ("response", {"id", "label"}), ("Body", {"label"})]
)
def test_what_is_required_depends_on_the_direction(api, root, expected):
    body = holding("id", "label", "pin", id=SERVER_SET, label=INTEGER, pin=INTEGER | {"writeOnly": True})
    schema = api(root, Body=body)
    record, is_valid = dict.fromkeys(expected, 1), validator(schema)
    assert required(schema) == expected
    assert is_valid(record)
    assert not any(is_valid(dict.fromkeys(expected - {name}, 1)) for name in expected)


@pytest.mark.parametrize(
    "item",
    [
        holding("id", id=to("Id")),
        holding("id", id=to("Plain") | {"readOnly": True}),
        holding("id", id={"allOf": [to("Id")]}),
        {"allOf": [holding(id=SERVER_SET), {"required": ["id"]}]},
        {"allOf": [to("Base"), holding(id={"readOnly": True})]},
        holding(id=SERVER_SET) | {"oneOf": [{"required": ["id"]}, {"required": ["name"]}]},
        holding("id", id=SERVER_SET) | {"not": {"required": ["id", "name"]}},
    ],
)
def test_read_only_is_found_wherever_it_is_said(api, item):
    body = holding(items={"type": "array", "items": item}, base=to("Base"))
    schema = api("request", Body=body, Id=SERVER_SET, Plain=INTEGER, Base=holding("id", id=INTEGER))
    assert not by_path(schema)["$.items[*].id"].required
    assert validator(schema)({"items": [{"name": "x"}]})
    assert by_path(schema)["$.base.id"].required
    assert not validator(schema)({"base": {}})


def test_read_only_may_be_said_in_another_branch_further_up(api):
    body = {"allOf": [holding(inner=to("Base")), holding(inner=holding(id={"readOnly": True}))]}
    schema = api("request", Body=body, Base=holding("id", id=INTEGER))
    assert required(schema) == set()
    assert validator(schema)({"inner": {}})


def test_outside_an_api_read_only_is_an_annotation(tmp_path):
    schema = read_schema(write(tmp_path / "s.json", holding("id", id=SERVER_SET)))
    assert required(schema) == {"id"}
    assert not validator(schema)({})


def vehicles(discriminator):
    return {
        "Vehicle": holding("kind", kind=TEXT) | {"discriminator": discriminator},
        "Van": {"allOf": [to("Vehicle"), holding("payload", payload=INTEGER)]},
        "Camper": {"allOf": [to("Van"), holding("beds", beds=INTEGER)]},
        "Bike": {"allOf": [to("Vehicle"), holding(gears=INTEGER, kind={"enum": ["Bike"]})]},
        "Fleet": holding(all={"type": "array", "items": to("Vehicle")}, best={"allOf": [to("Van")]}),
    }


@pytest.mark.parametrize(
    ("discriminator", "tag"),
    [
        ("kind", "Van"),
        ({"propertyName": "kind"}, "Van"),
        ({"propertyName": "kind", "mapping": {"van": "#/SCHEMAS/Van"}}, "van"),
        ({"propertyName": "kind", "mapping": {"van": "Van", "other": "Vehicle"}}, "van"),
    ],
)
def test_a_parent_brings_in_its_subtypes(api, discriminator, tag):
    schema = api("Vehicle", **vehicles(discriminator))
    assert paths(schema) == ["$.kind", "$.payload", "$.beds", "$.gears"]
    assert required(schema) == {"kind"}
    assert by_path(schema)["$.kind"].enum == ()
    is_valid = validator(schema)
    assert is_valid({"kind": tag, "payload": 9})
    assert is_valid({"kind": "Bike"})
    assert is_valid({"kind": "unlisted"})
    assert not is_valid({"kind": tag})
    assert not is_valid({"kind": tag, "payload": "9"})
    assert not is_valid({"kind": "Camper", "beds": 2})


def test_a_subtype_has_its_descendants_fields_and_not_its_siblings(api):
    schemas = vehicles({"propertyName": "kind", "mapping": {"bike": "Bike", "van": "Van"}})
    assert paths(api("Bike", **schemas)) == ["$.kind", "$.gears"]
    assert paths(api("Van", **schemas)) == ["$.kind", "$.payload", "$.beds"]
    schemas["Bike"]["discriminator"] = schemas["Vehicle"]["discriminator"]
    assert paths(api("Bike", **schemas)) == ["$.kind", "$.gears"]


def test_subtypes_come_in_at_any_depth(api):
    schema = api("Fleet", **vehicles("kind"))
    assert {"$.all[*].gears", "$.all[*].beds", "$.best.beds"} <= set(paths(schema))
    assert "$.best.gears" not in paths(schema)
    assert not validator(schema)({"all": [{"kind": "Van"}]})


def test_subtypes_may_lie_in_other_files(api, tmp_path):
    write(tmp_path / "vehicle.json", holding(kind=TEXT) | {"discriminator": {"propertyName": "kind"}})
    write(tmp_path / "van.json", {"allOf": [{"$ref": "vehicle.json"}, holding(payload=INTEGER)]})
    schemas = {"Vehicle": {"$ref": "vehicle.json"}, "Van": {"$ref": "van.json"}}
    schemas["Bike"] = {"allOf": [to("Vehicle"), holding(gears=INTEGER)]}
    assert paths(api("Vehicle", **schemas)) == ["$.kind", "$.payload", "$.gears"]
    assert paths(api("Van", **schemas)) == ["$.kind", "$.payload"]
    assert paths(api("Bike", **schemas)) == ["$.kind", "$.gears"]


def test_a_subtype_that_holds_its_parent_ends(api):
    schemas = vehicles("kind") | {"Tow": {"allOf": [to("Vehicle"), holding(load=to("Vehicle"))]}}
    schema = api("Vehicle", **schemas)
    assert by_path(schema)["$.load"].unexpanded == "recursive"
    assert not validator(schema)({"kind": "Tow", "load": {"kind": "Van"}})


def test_a_parent_that_holds_itself_recurs_whole_in_a_subtype(api):
    schemas = vehicles("kind")
    schemas["Vehicle"]["properties"]["trailer"] = to("Vehicle")
    schema = api("Bike", **schemas)
    assert paths(schema) == ["$.kind", "$.trailer", "$.gears"]
    assert by_path(schema)["$.trailer"].unexpanded == "recursive"


def test_a_mapping_that_leads_nowhere_is_a_warning(api):
    schema = api("Vehicle", **vehicles({"propertyName": "kind", "mapping": {"bus": "#/SCHEMAS/Bus"}}))
    [warning] = schema.warnings
    assert "Vehicle/discriminator: reference" in warning


@pytest.mark.parametrize(
    ("declared", "valid", "invalid"),
    [
        (INTEGER | {"format": "int32"}, [2**31 - 1, -(2**31)], [2**31, -(2**31) - 1]),
        (INTEGER | {"format": "int32", "minimum": 0, "maximum": 2**40}, [0], [-1, 2**31]),
        (INTEGER | {"format": "int64"}, [2**63 - 1, -(2**63)], [2**63, -(2**63) - 1]),
        ({"type": "number", "format": "int32"}, [Decimal("2.0")], [Decimal("2.5")]),
        (TEXT | {"format": "int64"}, ["-9223372036854775808"], ["9223372036854775808", "1.5", ""]),
        (TEXT | {"format": "byte"}, ["", "YQ==", "YWI=", "YW+/"], ["YQ", "Y===", "a b=", "YQ==YQ=="]),
    ],
)
def test_the_formats_of_openapi_are_validated(api, declared, valid, invalid):
    is_valid = validator(api("Body", Body=holding(n=declared)))
    assert [value for value in valid + invalid if is_valid({"n": value})] == valid
