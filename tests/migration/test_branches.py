"""The rows of a definition hold in its branches of a union, and in no other."""

import json

import pytest

from tests.migration.harness import ENGINES, REJECTED, Migration, list_of, row, text
from tests.support import object_schema as obj


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def required(*names):
    return {"required": list(names)}


def extending(base, **properties):
    return {"allOf": [ref(base), obj(**properties)]}


def sizes(folder, definitions, union, pets, scaled=("Cat",)):
    """Each definition in `scaled` has a row that makes its `size` ten times as large."""
    places = {name: ref(name) for name in scaled}
    schema = obj(**places, pet=union) | {"$defs": definitions}
    rows = [{"kind": "same"}, *(row(f"$.{name}.size", f"$.{name}.size", scale=10) for name in scaled)]
    lines = [json.dumps({"pet": pet | {"size": 1}}) for pet in pets]
    results = Migration(folder, schema, schema, rows).apply(lines)
    return [result if result == REJECTED else result["pet"]["size"] for result in results]


EITHER = {"anyOf": [ref("Cat"), ref("Dog")]}
UNTAGGED = {name: obj(kind="string", size="number") for name in ("Cat", "Dog")}
TAGGED = {name: obj(kind=text(const=name), size="number") for name in ("Cat", "Dog")}
FAMILY = {
    "Pet": obj(kind="string") | {"discriminator": {"propertyName": "kind"}},
    "Cat": extending("Pet", size="number"),
    "Dog": extending("Pet", size="number"),
}
BY_CONDITIONS = [{"if": obj(kind=text(const=name)), "then": ref(name)} for name in UNTAGGED]


@pytest.mark.parametrize(
    ("definitions", "union"),
    [
        (TAGGED, EITHER),
        (TAGGED, {"anyOf": [EITHER, {"type": "null"}]}),
        (TAGGED, obj(kind="string", size="number") | EITHER),
        (UNTAGGED, EITHER | {"discriminator": {"propertyName": "kind"}}),
        (UNTAGGED, obj(kind="string") | {"allOf": BY_CONDITIONS}),
        (FAMILY, ref("Pet")),
    ],
)
def test_a_tag_tells_branches_with_the_same_keys_apart(tmp_path, definitions, union):
    assert sizes(tmp_path, definitions, union, [{"kind": "Cat"}, {"kind": "Dog"}]) == [10, 1]


def test_a_discriminator_may_name_its_values(tmp_path):
    union = EITHER | {"discriminator": {"propertyName": "kind", "mapping": {"c": "#/$defs/Cat", "d": "Dog"}}}
    assert sizes(tmp_path, UNTAGGED, union, [{"kind": "c"}, {"kind": "d"}]) == [10, 1]


def test_a_required_tag_outranks_a_stray_key(tmp_path):
    definitions = TAGGED | {
        "Dog": obj(kind=text(const="Dog"), size="number", bark="string") | required("kind")
    }
    assert sizes(tmp_path, definitions, EITHER, [{"kind": "Cat", "bark": "no"}]) == [10]


def test_the_rows_of_a_base_hold_in_each_branch_that_extends_it(tmp_path):
    definitions = {
        "Pet": obj(size="number"),
        "Cat": extending("Pet", purr="string"),
        "Dog": extending("Pet", bark="string"),
        "Box": obj(size="number", lid="string") | required("lid"),
    }
    union = {"anyOf": [ref("Cat"), ref("Dog"), ref("Box")]}
    pets = [{"purr": "x"}, {"bark": "x"}, {"lid": "x"}]
    assert sizes(tmp_path, definitions, union, pets, scaled=["Pet"]) == [10, 10, 1]


def test_an_object_gets_the_rows_of_all_its_definitions(tmp_path):
    definitions = {
        "Pet": obj(size="number"),
        "Cat": extending("Pet", age="number"),
        "Dog": extending("Pet", bark="string"),
        "Box": obj(lid="string"),
    }
    union = {"anyOf": [ref("Cat"), ref("Dog"), ref("Box")]}
    schema = obj(base=ref("Pet"), cat=ref("Cat"), any=list_of(union)) | {"$defs": definitions}
    rows = [
        {"kind": "same"},
        row("$.base.size", "$.base.size", scale=10),
        row("$.cat.age", "$.cat.age", scale=12),
    ]
    record = {"any": [{"size": 1, "age": 1}, {"size": 1, "bark": "x"}]}
    (result,) = Migration(tmp_path, schema, schema, rows).apply([json.dumps(record)])
    assert result == {"any": [{"size": 10, "age": 12}, {"size": 10, "bark": "x"}]}


@pytest.mark.parametrize(("needed", "unsigned"), [([], REJECTED), (["purr"], 1)])
def test_an_object_that_shows_no_sign_of_its_branch_is_not_guessed_at(tmp_path, needed, unsigned):
    cat, dog = obj(size="number", purr="string") | required(*needed), obj(size="number", bark="string")
    pets = [{"purr": "x"}, {"bark": "x"}, {}]
    assert sizes(tmp_path, {"Cat": cat, "Dog": dog}, EITHER, pets) == [10, 1, unsigned]


@pytest.mark.parametrize("engine", ["apply", *ENGINES])
def test_a_tag_tells_where_a_definition_recurs(tmp_path, engine):
    def tree(**more):
        folder = obj(kind=text(const="dir"), kids=list_of({"oneOf": [ref("Dir"), ref("File")]}), **more)
        return ref("Dir") | {"$defs": {"Dir": folder, "File": obj(kind=text(const="file"))}}

    rows = [row(path, path) for path in ("$.kind", "$.kids", "$.kids[*].kind")]
    migration = Migration(
        tmp_path, tree(), tree(mode="integer"), [*rows, {"target": "$.mode", "constant": 7}]
    )
    lines = ['{"kids":[{"kind":"file"},{"kind":"dir"}]}']
    results = migration.apply(lines) if engine == "apply" else ENGINES[engine](migration, lines)
    assert results == [{"mode": 7, "kids": [{"kind": "file"}, {"kind": "dir", "mode": 7}]}]
