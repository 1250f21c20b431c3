import pytest

from ari_cli.schema.reader import schema_from_document
from tests.schema.reading import by_path, fields_of, paths, ref, validator
from tests.support import object_schema


def only_field(declared, **definitions):
    return fields_of(object_schema(it=declared) | {"$defs": definitions})["$.it"]


def test_fields_come_depth_first_in_written_order():
    document = {"allOf": [object_schema(z=object_schema(y="string"))], "properties": {"a": {}}}
    assert paths(schema_from_document(document)) == ["$.z", "$.z.y", "$.a"]


def test_a_reference_brings_its_name_and_yields_to_its_siblings():
    money = {"type": "number", "title": "Money", "description": "Any sum.", "minimum": 0, "maximum": 90}
    field = only_field(ref("Money") | {"description": "Net.", "maximum": 99, "x-concept": "net"}, Money=money)
    assert (field.definition, field.title, field.description, field.concept) == (
        "Money",
        "Money",
        "Net.",
        "net",
    )
    assert (field.types, field.minimum, field.maximum) == (("number",), 0, 90)


def test_a_list_is_described_by_its_items():
    code = {"type": "string", "enum": ["a", "b"], "maxLength": 1, "pattern": "^.$", "default": "a"}
    field = only_field({"type": "array", "items": ref("Code"), "examples": [["b"]]}, Code=code)
    assert (field.types, field.item_types, field.definition) == (("array",), ("string",), "Code")
    assert (field.enum, field.examples, field.max_length, field.pattern) == (("a", "b"), ("b", "a"), 1, "^.$")


def test_a_union_of_const_is_an_enum():
    branches = [{"const": "N", "title": "New"}, {"const": "P", "title": "Paid"}, {"type": "null"}]
    field = only_field({"oneOf": branches})
    assert (field.enum, field.enum_titles, field.title) == (("N", "P"), ("New", "Paid"), "")
    assert field.types == ("string", "null")


def test_an_open_union_of_const_gives_only_examples():
    field = only_field({"anyOf": [{"const": "N"}, {"type": "string"}]})
    assert (field.enum, field.examples) == ((), ("N",))


@pytest.mark.parametrize(
    ("declared", "types", "format"),
    [
        ({"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]}, ("string", "null"), "date"),
        ({"anyOf": [{"type": "string", "format": "date"}, {"type": "string"}]}, ("string",), None),
        ({"anyOf": [{"type": "string"}, {}]}, (), None),
        ({"allOf": [{"type": "number"}, {"type": ["integer", "string"]}]}, ("integer",), None),
        ({"type": "string", "nullable": True}, ("string", "null"), None),
        ({"type": ["object", "null"], "allOf": [{"properties": {"a": {}}}]}, ("object", "null"), None),
        ({"properties": {"a": {}}}, ("object",), None),
        ({"enum": [1, 2.5]}, ("number",), None),
    ],
)
def test_merged_types(declared, types, format):
    field = only_field(declared)
    assert (field.types, field.format) == (types, format)


def test_a_field_is_required_only_if_every_branch_requires_it():
    card = object_schema(kind={"const": "card"}, pan="string") | {"required": ["kind", "pan"]}
    bank = object_schema(kind={"const": "bank"}, iban="string") | {"required": ["kind", "iban"]}
    fields = fields_of({"oneOf": [card, bank, {"type": "null"}]})
    assert {path for path, field in fields.items() if field.required} == {"$.kind"}
    assert fields["$.kind"].enum == ("card", "bank")


@pytest.mark.parametrize(
    "sometimes",
    [
        lambda part: {"if": {"required": ["x"]}, "then": part},
        lambda part: {"anyOf": [part, {"required": ["x"]}]},
        lambda part: {"dependentSchemas": {"x": part}},
    ],
)
def test_what_holds_only_sometimes_restricts_nothing(sometimes):
    part = object_schema(mode={"const": "a"}, note=False, extra="string") | {"required": ["extra"]}
    fields = fields_of(object_schema(mode={"enum": ["a", "b"]}, note="string") | sometimes(part))
    assert (fields["$.mode"].enum, fields["$.note"].types) == (("a", "b"), ("string",))
    assert not fields["$.extra"].required


def test_subtypes_that_their_base_lists_keep_their_own_fields():
    definitions = {
        "Pet": object_schema(name="string") | {"oneOf": [ref("Cat"), ref("Dog")]},
        "Cat": {"allOf": [ref("Pet"), object_schema(lives="integer")]},
        "Dog": {"allOf": [ref("Pet"), object_schema(bark="string")]},
    }
    document = object_schema(pet=ref("Pet"), cat=ref("Cat")) | {"$defs": definitions}
    expected = ["$.pet", "$.pet.name", "$.pet.lives", "$.pet.bark", "$.cat", "$.cat.name", "$.cat.lives"]
    assert paths(schema_from_document(document)) == expected


def test_a_shared_base_is_no_recursion():
    owned = {"allOf": [ref("Base"), object_schema(owner={"allOf": [ref("Base")]})]}
    document = owned | {"$defs": {"Base": object_schema(id="string")}}
    assert paths(schema_from_document(document)) == ["$.id", "$.owner", "$.owner.id"]


def test_recursion_is_marked_and_still_validated():
    schema = schema_from_document(
        object_schema(n="integer", children={"type": "array", "items": {"$ref": "#"}})
    )
    assert by_path(schema)["$.children"].unexpanded == "recursive"
    assert validator(schema)({"children": [{"n": 1}]})
    assert not validator(schema)({"children": [{"children": [{"n": "1"}]}]})


def test_a_value_that_holds_itself_is_one_field():
    value = {"anyOf": [{"type": "string"}, {"items": ref("Value")}, {"additionalProperties": ref("Value")}]}
    field = only_field(ref("Value"), Value=value)
    assert (field.types, field.unexpanded) == (("array", "object", "string"), "recursive")


def test_a_union_keeps_the_branches_that_do_not_recur():
    group = object_schema(operator="string", terms={"items": {"oneOf": [ref("Group"), ref("Term")]}})
    document = ref("Group") | {"$defs": {"Group": group, "Term": object_schema(operator="integer", name={})}}
    fields = fields_of(document)
    assert list(fields) == ["$.operator", "$.terms", "$.terms[*].operator", "$.terms[*].name"]
    assert fields["$.terms[*].operator"].types == ("integer",)


def test_recursive_ref_extends_the_outer_schema():
    tree = {"$id": "tree", "$recursiveAnchor": True} | object_schema(next={"$recursiveRef": "#"})
    document = {"$recursiveAnchor": True, "$ref": "tree", "required": ["n"], "$defs": {"tree": tree}}
    is_valid = validator(schema_from_document(document))
    assert is_valid({"n": 1, "next": {"n": 2}})
    assert not is_valid({"n": 1, "next": {}})


def test_one_generic_list_serves_two_item_types():
    def list_of(name):
        item = {"$dynamicAnchor": "item"} | object_schema(**{name: "string"})
        return {"$id": name, "$ref": "list", "$defs": {"item": item}}

    generic = {"$id": "list", "items": {"$dynamicRef": "#item"}, "$defs": {"any": {"$dynamicAnchor": "item"}}}
    document = object_schema(a=list_of("x"), b=list_of("y")) | {"$defs": {"list": generic}}
    assert paths(schema_from_document(document)) == ["$.a", "$.a[*].x", "$.b", "$.b[*].y"]


def test_an_objects_example_serves_its_fields():
    document = object_schema(lines={"items": object_schema(sku="string")})
    fields = fields_of(document | {"examples": [{"lines": [{"sku": "A-1"}, {"sku": "B-2"}]}]})
    assert (fields["$.lines"].examples, fields["$.lines[*].sku"].examples) == ((), ("A-1", "B-2"))
