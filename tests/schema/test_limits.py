from functools import reduce

import pytest

from ari_cli.schema.languages.json_schema.documents import MAX_FILE_BYTES
from ari_cli.schema.reader import read_schema, schema_from_document
from ari_cli.support.errors import AriError
from tests.schema.reading import by_path, fields_of, paths, ref, validator, write
from tests.support import object_schema, rows_of


def cut(fields):
    return {path: field.unexpanded for path, field in fields.items() if field.unexpanded}


def wide(count, prefix="f"):
    return object_schema(**{f"{prefix}{number}": "string" for number in range(count)})


def test_the_budget_cuts_breadth_first_and_says_so(ari, tmp_path):
    write(tmp_path / "a.json", object_schema(a=object_schema(deep=wide(2)), b=wide(2), c=wide(2)))
    done = ari("fields", "a.json", "--max-fields", 7)
    rows = rows_of(done.stdout)
    assert [row["path"] for row in rows] == ["$.a", "$.a.deep", "$.b", "$.b.f0", "$.b.f1", "$.c"]
    assert [row["path"] for row in rows if "unexpanded" in row] == ["$.a.deep", "$.c"]
    assert "$.a.deep and 1 more left unexpanded (over the budget)" in done.stderr


@pytest.mark.parametrize(
    ("explosive", "reason"),
    [
        ({"anyOf": [{"type": "string"}, wide(21)]}, "a string or an object"),
        ({"items": {"oneOf": [wide(1, f"k{number}") for number in range(21)]}}, "a union of over 20 objects"),
    ],
)
def test_explosive_unions_are_left_alone_only_over_budget(explosive, reason):
    document = object_schema(a=explosive, b=wide(5))
    assert cut(fields_of(document, max_fields=28)) == {}
    assert cut(fields_of(document, max_fields=27)) == {"$.a": reason}


def test_a_definition_used_everywhere_is_left_alone_over_budget():
    kinds = {
        f"k{number}": object_schema(id="string", extension={"items": ref("Extension")})
        for number in range(12)
    }
    document = object_schema(**{name: ref(name) for name in kinds}) | {
        "$defs": kinds | {"Extension": wide(9)}
    }
    expected = {f"$.{name}.extension": "a definition used nearly everywhere" for name in kinds}
    assert cut(fields_of(document, max_fields=100)) == expected


def test_an_explosive_graph_stays_within_the_default_budget():
    links = object_schema(**{f"to{number}": ref(number) for number in range(30)})
    definitions = {
        str(number): object_schema(next=ref(number + 1), other=ref(number + 1)) for number in range(40)
    }
    schema = schema_from_document(links | {"$defs": definitions | {"40": wide(1)}})
    assert 19_990 < len(schema.fields) <= 20_000
    assert validator(schema)({"to0": {"next": {}}})


def test_top_level_fields_are_never_dropped():
    with pytest.raises(AriError, match=r"6 fields at the top.*--max-fields"):
        schema_from_document(wide(6), max_fields=5)


def test_depth_is_cut_at_32():
    schema = schema_from_document(reduce(lambda inner, _: object_schema(a=inner), range(95), {}))
    assert cut(by_path(schema)) == {"$" + ".a" * 32: "deeper than 32 levels"}
    assert not validator(schema)(reduce(lambda inner, _: {"a": inner}, range(90), 1))


def test_a_lattice_of_allof_is_merged_once():
    definitions = {"40": object_schema(x=wide(1))}
    for level in range(40):
        halves = [{"$ref": f"#/$defs/{level + 1}"} | object_schema(x=wide(1)) for _ in range(2)]
        definitions[str(level)] = {"allOf": halves}
    assert paths(schema_from_document(ref(0) | {"$defs": definitions})) == ["$.x", "$.x.f0"]


ALIASES = "a0: &a0 x\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 30))
CHAIN = ref(0) | {"$defs": {str(number): ref(number + 1) for number in range(2000)} | {"2000": wide(1)}}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("deep.json", '{"items":' * 300 + '{"type":"null"}' + ',"type":"array"}' * 300, "200 levels"),
        ("deeper.json", '{"items":' * 100_000, "200 levels"),
        ("deep.yaml", "items: " + "[" * 300, "200 levels"),
        ("aliases.yaml", ALIASES, "aliases expand to more than 250,000"),
        ("chain.json", CHAIN, "more than 100 schemas"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_input_past_a_limit_is_refused(tmp_path, name, content, cause):
    with pytest.raises(AriError, match=cause):
        read_schema(write(tmp_path / name, content))


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with pytest.raises(AriError, match="larger than 64 MB"):
        read_schema(write(tmp_path / "a.json", b"{\n" + b" " * MAX_FILE_BYTES + b"}"))
