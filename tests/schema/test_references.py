import socket

import pytest

from ari_cli.schema.languages.json_schema.dialects import DRAFT_2020
from ari_cli.schema.reader import read_schema, schema_from_document
from ari_cli.support.errors import AriError
from tests.schema.reading import by_path, paths, ref, validator, write
from tests.support import object_schema, write_jsonl

MONEY = object_schema(cents="integer")
DECLARED = {"$schema": DRAFT_2020}
URL = "https://shop.invalid/v1/types/money"
RESOLVED = ["$.price", "$.price.cents"]


def referring(tmp_path, reference, **options):
    return read_schema(
        write(tmp_path / "project/orders/a.json", object_schema(price={"$ref": reference})), **options
    )


@pytest.mark.parametrize(
    ("reference", "file", "content"),
    [
        ("parts/my%20money.json", "orders/parts/my money.json", MONEY),
        ("parts\\money.json", "orders/parts/money.json", MONEY),
        ("../common/money.json", "common/money.json", DECLARED | MONEY),
        ("common/money.json", "common/money.json", DECLARED | MONEY),
        ("types.json#/a/b", "orders/types.json", {"a": {"b": MONEY}}),
        ("types.json#sum", "orders/types.json", {"$defs": {"a": MONEY | {"$anchor": "sum"}}}),
        (URL, "orders/types/money.json", MONEY),
        (URL, "orders/unlike.json", MONEY | {"$id": URL}),
        ("urn:shop:money", "orders/deep/unlike.yaml", "$id: urn:shop:money\nproperties: {cents: {}}"),
    ],
)
def test_a_reference_resolves_from_local_files(tmp_path, reference, file, content):
    other = write(tmp_path / "project" / file, content)
    schema = referring(tmp_path, reference)
    assert (paths(schema), schema.warnings) == (RESOLVED, ())
    assert schema.files == (tmp_path / "project/orders/a.json", other)


def test_a_ref_dir_holds_copies(tmp_path):
    write(tmp_path / "vendor/types/money.json", MONEY)
    schema = referring(tmp_path, URL, ref_dirs=[tmp_path / "vendor"])
    assert by_path(schema)["$.price"].definition == "money"
    assert not validator(schema)({"price": {"cents": "1"}})
    with pytest.raises(AriError, match="is not a folder"):
        referring(tmp_path, URL, ref_dirs=[tmp_path / "missing"])


def test_the_whole_repository_belongs(tmp_path):
    write(tmp_path / "project/common/money.json", MONEY)
    assert "--ref-dir" in referring(tmp_path, "../common/money.json").warnings[0]
    (tmp_path / "project/.git").mkdir()
    assert paths(referring(tmp_path, "../common/money.json")) == RESOLVED
    write(tmp_path / "other/money.json", DECLARED | MONEY)
    assert paths(referring(tmp_path, "../../other/money.json")) == ["$.price"]


def test_a_namesake_with_another_id_is_no_copy(tmp_path):
    write(tmp_path / "project/orders/money.json", MONEY | {"$id": URL.replace("v1", "v2")})
    assert by_path(referring(tmp_path, URL))["$.price"].unexpanded == "unresolved reference"


def test_a_namesake_does_not_stand_in_for_a_broken_file(tmp_path):
    write(tmp_path / "project/orders/money.json", "{")
    write(tmp_path / "project/money.json", DECLARED | MONEY)
    assert "cannot be read" in referring(tmp_path, "money.json").warnings[0]


def test_an_id_inside_an_example_names_nothing():
    document = object_schema(a={"examples": [{"$anchor": "sum"}]}, price={"$ref": "#sum"})
    schema = schema_from_document(document | {"$defs": {"default": MONEY | {"$anchor": "sum"}}})
    assert paths(schema) == ["$.a", *RESOLVED]


def test_an_unresolved_reference_rejects_no_value():
    document = object_schema(
        a={"oneOf": [ref("gone"), {"type": "string"}]}, b={"not": ref("gone")}, c=ref("loop")
    )
    schema = schema_from_document(document | {"$defs": {"loop": ref("loop")}})
    assert validator(schema)({"a": "x", "b": 1, "c": 2})
    assert "circular reference" in schema.warnings[-1]


def test_a_missing_part_of_the_root_is_an_error():
    with pytest.raises(AriError, match="gone leads to no schema"):
        schema_from_document({"allOf": [ref("gone"), MONEY]})


@pytest.mark.parametrize(
    ("reference", "file", "content"),
    [
        ("settings.json", "project/orders/settings.json", {"description": "hunter2", "hunter2": 1}),
        ("settings.json#/db", "project/orders/settings.json", {"db": {"default": "hunter2"}}),
        ("broken.yaml", "project/orders/broken.yaml", "hunter2: 1\nhunter2: 2"),
        (".hidden/a.json", "project/orders/.hidden/a.json", DECLARED | object_schema(hunter2="string")),
        ("../../private/a.json", "private/a.json", object_schema(hunter2="string")),
        ("{file}", "private/a.json", object_schema(hunter2="string")),
        ("file://{file}", "private/a.json", object_schema(hunter2="string")),
        ("link.json", "private/a.json", object_schema(hunter2="string")),
        ("https://a.invalid/../../private/a.json", "private/a.json", object_schema(hunter2="string")),
    ],
)
def test_a_reference_pulls_in_no_unrelated_file(tmp_path, reference, file, content):
    private = write(tmp_path / file, content)
    (tmp_path / "project/orders").mkdir(parents=True, exist_ok=True)
    (tmp_path / "project/orders/link.json").symlink_to(private)
    schema = referring(tmp_path, reference.format(file=private))
    assert (paths(schema), len(schema.warnings)) == (["$.price"], 1)
    assert "hunter2" not in f"{schema} {schema.standalone()}"


def test_a_message_does_not_tell_whether_an_outside_file_exists(tmp_path):
    before = referring(tmp_path, "../../private.json").warnings
    write(tmp_path / "private.json", {"a": 1})
    assert referring(tmp_path, "../../private.json").warnings == before


def test_nothing_is_fetched(ari, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/money.json"
        breach = {"minLength": -1}  # so that both validators run
        write(tmp_path / "a.json", {"$schema": url} | object_schema(price={"$ref": url}, note=breach))
        write_jsonl(tmp_path / "mapping.jsonl", [{"source": "$.price", "target": "$.price"}])
        schemas = "--source", "a.json", "--target", "a.json"
        done = ari("apply", "mapping.jsonl", *schemas, stdin='{"price":1}\n', timeout=60)
        assert (done.stdout, "is not fetched" in done.stderr) == ('{"price":1}\n', True)
        assert "is not fetched" in ari("fields", url, status=2, timeout=60).stderr
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
