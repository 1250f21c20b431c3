"""`ari export` as a command. `test_cases` and `test_properties` run the programs against `apply`."""

import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import jq
import pytest

from tests.migration.harness import ENGINES, REJECTED, Migration, exact_rows, row, run_jq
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


@pytest.mark.parametrize("engine", ENGINES)
def test_a_whole_number_with_a_point_finds_its_key(engine, tmp_path):
    rows = [row("$.a", "$.b", lookup={"1": "open", "10": "shut"}, otherwise="other")]
    migration = Migration(tmp_path, obj(a="number"), obj(b="string"), rows)
    made = ENGINES[engine](migration, ['{"a":1.0}', '{"a":10.00}', '{"a":1.5}'])
    assert made == [{"b": "open"}, {"b": "shut"}, {"b": "other"}]


def test_a_jq_error_names_the_value(tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="integer"), [row("$.a", "$.b")])
    with pytest.raises(ValueError, match='"01234" cannot become integer'):
        jq.compile(migration.export("jq")).input_value({"a": "01234"}).all()


@pytest.mark.parametrize("place", range(3))
def test_the_jq_command_writes_the_good_records_and_fails_for_a_bad_one_anywhere(place, tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="integer"), [row("$.a", "$.b")])
    lines = ['{"a":"1"}', '{"a":"2"}']
    lines.insert(place, '{"a":"x"}')
    done = run_jq(migration, lines)
    assert (done.returncode, exact_rows(done.stdout)) == (5, [{"b": 1}, {"b": 2}])
    assert f'1 of 3 records failed\n  record {place + 1}: "x" cannot become integer' in done.stderr


@pytest.mark.parametrize("broken", ['{"a":', '{"a":oops}', "}", '{"a":"1'])
@pytest.mark.parametrize("place", range(3))
def test_the_jq_command_fails_for_broken_json_anywhere(place, broken, tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="integer"), [row("$.a", "$.b")])
    lines = ['{"a":"1"}'] * 2
    lines.insert(place, broken)
    done = run_jq(migration, lines)
    assert done.returncode != 0
    assert exact_rows(done.stdout) == [{"b": 1}] * place


def test_the_jq_command_counts_the_failures_that_it_does_not_list(tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="integer"), [row("$.a", "$.b")])
    done = run_jq(migration, ['{"a":"x"}', '{"a":"1"}'] * 30)
    assert "30 of 60 records failed" in done.stderr
    assert (done.stderr.count("cannot become"), done.stdout.count("\n")) == (20, 30)


def test_a_jq_library_takes_several_records(tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="integer"), [row("$.a", "$.b")])
    program = jq.compile(migration.export("jq"))
    assert program.input_values([{"a": "1"}, {"a": "2"}]).all() == [{"b": 1}, {"b": 2}]
    with pytest.raises(ValueError, match="cannot become integer"):
        program.input_values([{"a": "1"}, {"a": "x"}, {"a": "2"}]).all()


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


@pytest.mark.parametrize("command", ["parse", "validate"])
def test_the_sssom_command_accepts_the_file(command, ari, tmp_path):
    ari("export", write_jsonl(tmp_path / "mapping.jsonl", ROWS), "--to", "sssom", "-o", "mapping.sssom.tsv")
    sssom = Path(sys.executable).with_name("sssom")
    done = subprocess.run([sssom, command, tmp_path / "mapping.sssom.tsv"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    if command == "parse":
        assert done.stdout.count("skos:exactMatch") == len(ROWS)


@pytest.mark.parametrize("engine", ENGINES)
def test_words_of_other_languages_become_booleans(engine, tmp_path):
    migration = Migration(tmp_path, obj(a="string"), obj(b="boolean"), [row("$.a", "$.b")])
    made = ENGINES[engine](
        migration, [json.dumps({"a": word}) for word in ("Ja", "SÍ", "NÃO", "faux", "peut-être")]
    )
    assert made == [{"b": True}, {"b": True}, {"b": False}, {"b": False}, REJECTED]
