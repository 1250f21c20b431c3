"""`ari export` as a command. `test_cases` and `test_properties` run the programs against `apply`."""

import csv
import io
import json

import jq
import pytest

from tests.migration.harness import ENGINES, REJECTED, Migration, row
from tests.support import object_schema as obj
from tests.support import write_jsonl

ODD = "$['=1+1 #\"é\\t']"
ROWS = [
    {
        "source": ODD,
        "target": "$.x",
        "status": "confident",
        "confidence": 0.9,
        "note": "=SUM(A1)\nsecond line",
    },
    row("$.b", "$.y", scale=100),
    row("$.c", None),
    {"target": "$.z", "constant": -1},
    {"kind": "rejected", "pair": ["$.c", "$.z"]},
]


@pytest.mark.parametrize("to", ["jq", "jsonata"])
def test_a_program_holds_no_unseen_guess(to, ari, tmp_path):
    migration = Migration(
        tmp_path, obj(a="string"), obj(b="string"), [row("$.a", "$.b") | {"status": "confident"}]
    )
    assert "--trust" in ari("export", *migration.arguments, "--to", to, status=2).stderr
    ari("export", *migration.arguments, "--to", to, "--trust", "confident", "-o", "program")
    write_jsonl(migration.mapping, [row("$.a", "$.b")])
    assert (tmp_path / "program").read_text("utf-8") == migration.export(to)


def test_what_a_language_cannot_express_is_refused_by_row(ari, tmp_path):
    rows = [
        row("$.a", "$.v"),
        row("$.a", "$.w", date={"read": "%d %b %Y", "write": "date"}),
        row("$.a", "$.x", date={"read": "date", "write": "date-time", "zone": "Europe/Paris"}),
        {"target": "$.y", "constant": 9007199254740993},
        row("$.a", "$.z", scale="0.01", cast="string"),
        row("$.a", "$._jsonata_x"),
    ]
    target = obj(v={}, w={}, x={}, y={}, z={}, _jsonata_x={})
    done = ari("export", *Migration(tmp_path, obj(a={}), target, rows).arguments, "--to", "jsonata", status=2)
    assert [f"line {line}:" in done.stderr for line in range(1, 7)] == [False, *[True] * 5]
    assert done.stdout == ""


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("source", "target"), [("integer", "integer"), ("integer", "string"), ("string", "integer")]
)
def test_a_program_fails_rather_than_round_an_integer(engine, source, target, tmp_path):
    given, wanted = ({"integer": int, "string": str}[kind](2**53 + 1) for kind in (source, target))
    migration = Migration(tmp_path, obj(a=source), obj(b=target), [row("$.a", "$.b")])
    assert ENGINES[engine](migration, [json.dumps({"a": given})]) in ([{"b": wanted}], [REJECTED])


def test_a_jq_error_names_the_value(tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="integer"), [row("$.a", "$.b")])
    with pytest.raises(ValueError, match='"01234" cannot become integer'):
        jq.compile(migration.export("jq")).input_value({"a": "01234"}).all()


def test_csv_keeps_text_as_text(ari, tmp_path):
    table = ari("export", write_jsonl(tmp_path / "mapping.jsonl", ROWS), "--to", "csv").stdout
    assert list(csv.reader(io.StringIO(table))) == [
        ["source", "target", "kind", "status", "confidence", "convert", "note"],
        [ODD, "$.x", "match", "confident", "0.9", "", "'=SUM(A1)\nsecond line"],
        ["$.b", "$.y", "match", "accepted", "", '{"scale":"100"}', ""],
        ["$.c", "", "unmatched", "accepted", "", "", ""],
        ["", "$.z", "unmatched", "accepted", "", '{"constant":-1}', ""],
    ]


@pytest.mark.filterwarnings("ignore")
def test_the_sssom_package_loads_every_row(ari, tmp_path):
    from sssom.parsers import parse_sssom_table

    ari("export", write_jsonl(tmp_path / "mapping.jsonl", ROWS), "--to", "sssom", "-o", "mapping.sssom.tsv")
    loaded = parse_sssom_table(tmp_path / "mapping.sssom.tsv")
    rows = loaded.df.fillna("").to_dict("records")
    assert {(each["subject_label"], each["predicate_modifier"], each["object_label"]) for each in rows} == {
        (ODD, "", "$.x"),
        ("$.b", "", "$.y"),
        ("$.c", "", ""),
        ("", "", "$.z"),
        ("$.c", "Not", "$.z"),
    }
    assert len(loaded.to_mapping_set().mappings) == len(ROWS)
