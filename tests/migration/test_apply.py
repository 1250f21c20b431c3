"""`ari apply` as a command: its inputs, refusals, rejects and failures."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.migration.harness import REJECTED, Migration, exact_rows, objects, row
from tests.support import FIXTURES, rows_of, write_jsonl
from tests.support import object_schema as obj

ORDERS = FIXTURES / "orders"
MANY = 40_000  # enough records for workers to start


@pytest.fixture
def simple(tmp_path):
    rows = [row("$.a", "$.b"), row("$.secret", None)]
    return Migration(tmp_path, obj(a="string", secret="string"), obj(b="integer"), rows)


def many_lines(bad=()):
    return "".join(f'{{"a":"{"x" if n in bad else n}","secret":"{"s" * 40}"}}\n' for n in range(1, MANY + 1))


def test_from_two_schemas_to_valid_records(ari, tmp_path):
    ari("map", ORDERS / "source.schema.json", ORDERS / "target.schema.json", "-o", "maps/orders.jsonl")
    arguments = "apply", "maps/orders.jsonl", ORDERS / "records.jsonl", "-o", "out.jsonl"
    refusal = ari(*arguments, status=2).stderr
    assert all(way in refusal for way in ("ari review", "--trust confident", "--trust all"))
    assert not (tmp_path / "out.jsonl").exists()
    assert "3 read, 3 written, 0 rejected" in ari(*arguments, "--trust", "all").stderr
    first = rows_of((tmp_path / "out.jsonl").read_text("utf-8"))[0]
    assert (first["orderDateTime"], first["orderStatus"]) == ("2025-03-14T09:26:53Z", "PAID")


def test_orders_come_out_byte_for_byte(ari):
    schemas = "--source", ORDERS / "source.schema.json", "--target", ORDERS / "target.schema.json"
    done = ari("apply", ORDERS / "gold.jsonl", ORDERS / "records.jsonl", *schemas)
    assert done.stdout == (ORDERS / "migrated.jsonl").read_text("utf-8")


def test_rows_that_need_review_move_nothing_unless_trusted(ari, tmp_path):
    rows = [row("$.a", "$.x") | {"status": "confident"}, row("$.b", "$.y") | {"status": "needs-review"}]
    migration = Migration(tmp_path, obj(a="string", b="string"), obj(x="string", y="string"), rows)

    def run(*options, status=0):
        return ari("apply", *migration.arguments, *options, stdin='{"a":"1","b":"2"}\n', status=status)

    assert "2 matches" in run("--drop-unmapped", status=2).stderr
    assert "line 2: $.b -> $.y" in run("--trust", "confident", status=2).stderr
    partial = run("--trust", "confident", "--drop-unmapped")
    assert rows_of(partial.stdout) == [{"x": "1"}]
    assert "1  $.b" in partial.stderr
    assert rows_of(run("--trust", "all").stdout) == [{"x": "1", "y": "2"}]


def test_a_dropped_field_must_be_accepted_too(ari, simple):
    write_jsonl(simple.mapping, [simple.rows[0], simple.rows[1] | {"status": "confident"}])
    assert "1 dropped source field" in ari("apply", *simple.arguments, status=2).stderr


def test_a_dry_run_shows_records_and_writes_nothing(ari, simple, tmp_path):
    write_jsonl(simple.mapping, [each | {"status": "needs-review"} for each in simple.rows])
    done = ari(
        "apply",
        *simple.arguments,
        "--dry-run",
        "-o",
        "out",
        stdin='{"a":"1","secret":""}\n{"a":"x"}\n',
        status=1,
    )
    first, second = rows_of(done.stdout)
    assert first == {
        "line": 1,
        "before": {"a": "1", "secret": ""},
        "after": {"b": 1},
        "dropped": ["$.secret"],
    }
    assert second["path"] == "$.a"
    assert "not accepted" in done.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.jsonl", '\ufeff{"a":"1"}\r\n\r\n{"a":"2"}'),
        ("array.json", '[\n {"a": "1"},\n {"a": "2"}\n]\n'),
        ("documents.json", '{\n "a": "1"\n}\n{\n "a": "2"\n}\n'),
        ("table.csv", "A;Secret\r\n1;\r\n2;\r\n"),
    ],
)
def test_every_form_of_input(name, content, ari, simple, tmp_path):
    (tmp_path / name).write_bytes(content.encode())
    assert ari("apply", *simple.arguments, name).stdout == '{"b":1}\n{"b":2}\n'


def test_cells_get_the_types_of_the_source_schema(ari, tmp_path):
    schema = obj(zip="string", code="integer", paid="boolean", buyer=obj(debt="number"), tags="array")
    paths = "$.zip", "$.code", "$.paid", "$.buyer.debt", "$.tags"
    migration = Migration(tmp_path, schema, schema, [row(path, path) for path in paths])
    table = 'zip,code,paid,buyer.debt,tags\n01234,7,FALSE,19.90,"[1,2]"\n,,true,,\n1,007,no,1,\n'
    done = ari("apply", *migration.arguments, "--rejects", "rejects", stdin=table, status=1)
    assert (
        done.stdout
        == '{"zip":"01234","code":7,"paid":false,"buyer":{"debt":19.90},"tags":[1,2]}\n{"paid":true}\n'
    )
    (reject,) = rows_of((tmp_path / "rejects").read_text())
    assert (reject["line"], reject["path"], reject["record"]["code"]) == (4, "$.code", "007")


def test_a_typed_cell_may_differ_from_its_enum_in_spelling(ari, tmp_path):
    schema = obj(id="integer", status={"enum": ["on_hold"]})
    migration = Migration(tmp_path, schema, schema, [row("$.id", "$.id"), row("$.status", "$.status")])
    done = ari("apply", *migration.arguments, stdin="id,status\n 1 ,On Hold \n")
    assert rows_of(done.stdout) == [{"id": 1, "status": "on_hold"}]


def test_rejects_can_be_replayed(ari, simple, tmp_path):
    lines = '{"a":"1"}\n\n{"a":"one","secret":0.10}\n{"a":\n' + "[" * 5000 + "]" * 5000
    done = ari("apply", *simple.arguments, "--rejects", "first", stdin=lines, status=1)
    assert "4 read, 1 written, 3 rejected" in done.stderr
    unknown, broken, _ = exact_rows((tmp_path / "first").read_text())
    assert (unknown["line"], unknown["path"], str(unknown["record"]["secret"])) == (3, "$.a", "0.10")
    assert (broken["line"], broken["text"]) == (4, '{"a":')
    write_jsonl(simple.mapping, [row("$.a", "$.b", lookup={"one": 1}), simple.rows[1]])
    done = ari("apply", *simple.arguments, "first", "--rejects", "second", status=1)
    assert done.stdout == '{"b":1}\n'
    assert rows_of((tmp_path / "second").read_text())[0]["text"] == '{"a":'


def test_with_no_rejects_file_the_first_reject_stops_the_run(ari, simple, tmp_path):
    (tmp_path / "out").write_text("earlier")
    done = ari("apply", *simple.arguments, "-o", "out", stdin='{"a":"1"}\n{"a":"x"}\n{"a":"3"}\n', status=1)
    assert "line 2: $.a:" in done.stderr
    assert "--rejects" in done.stderr
    assert (tmp_path / "out").read_text() == "earlier"


def test_unmapped_values_are_rejected_or_counted(tmp_path):
    source = obj(lines=objects(a="integer", old="string", forgotten="string"))
    rows = [row("$.lines[*].a", "$.x[*].b"), row("$.lines[*].old", None)]
    migration = Migration(tmp_path, source, obj(x=objects(b="integer")), rows)
    lines = ['{"lines":[{"old":""},{"old":""}]}', '{"lines":[{"old":""},{"forgotten":""}]}', '{"new key":0}']
    assert migration.apply(lines) == [{"x": [{}, {}]}, REJECTED, REJECTED]
    assert [reject["path"] for reject in migration.rejects.values()] == [
        "$.lines[1].forgotten",
        "$['new key']",
    ]
    assert migration.summary.dropped == {"$.lines[*].old": 2}
    assert REJECTED not in migration.apply(lines, drop_unmapped=True)
    assert migration.summary.dropped == {"$.lines[*].old": 3, "$.lines[*].forgotten": 1, "$['new key']": 1}


def test_a_drop_inside_a_whole_copy_is_pointed_out(ari, tmp_path):
    migration = Migration(
        tmp_path, obj(a=obj(b="string")), obj(x="object"), [row("$.a", "$.x"), row("$.a.b", None)]
    )
    assert "line 2: $.a.b" in ari("apply", *migration.arguments).stderr


def test_workers_keep_order_and_line_numbers(ari, simple, tmp_path):
    bad = {5, MANY - 7}
    done = ari("apply", *simple.arguments, "-j", 3, "--rejects", "rejects", stdin=many_lines(bad), status=1)
    assert [record["b"] for record in rows_of(done.stdout)] == [n for n in range(1, MANY + 1) if n not in bad]
    assert [reject["line"] for reject in rows_of((tmp_path / "rejects").read_text())] == sorted(bad)
    assert f"{MANY - 2:,}  $.secret" in done.stderr


@pytest.mark.parametrize(
    "outputs",
    [
        ["-o", "link"],
        ["--rejects", "in.jsonl"],
        ["-o", "mapping.jsonl"],
        ["-o", "target.json"],
        ["-o", "x", "--rejects", "./x"],
    ],
)
def test_no_input_is_overwritten(outputs, ari, simple, tmp_path):
    (tmp_path / "link").symlink_to(write_jsonl(tmp_path / "in.jsonl", [{"a": "1"}]))
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    ari("apply", *simple.arguments, "in.jsonl", *outputs, status=2)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_full_disk_leaves_no_file(ari, simple, tmp_path):
    before = set(tmp_path.iterdir())
    done = ari(
        *("apply", *simple.arguments, "-o", "out", "--rejects", "rejects"),
        stdin=many_lines(),
        status=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    assert "out: cannot be written" in done.stderr
    assert set(tmp_path.iterdir()) == before


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
@pytest.mark.parametrize(
    ("victim", "number", "status"),
    [
        ("main", signal.SIGKILL, -9),
        ("group", signal.SIGTERM, 143),
        ("group", signal.SIGINT, 130),
        ("worker", signal.SIGKILL, 2),
    ],
)
def test_a_kill_leaves_no_output_and_no_worker(victim, number, status, simple, tmp_path):
    command = [sys.executable, "-m", "ari_cli", "apply", *simple.arguments, "-j", "2", "-o", tmp_path / "out"]
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        process.stdin.write(many_lines())
        while (
            len(workers := Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()) < 2
        ):
            time.sleep(0.01)
        os.kill({"main": process.pid, "group": -process.pid, "worker": int(workers[0])}[victim], number)
        errors = process.communicate(many_lines(), timeout=60)[1]  # it ends when every worker has
    assert process.returncode == status
    assert "Traceback" not in errors
    assert not (tmp_path / "out").exists()
    assert not list(tmp_path.glob(".*"))


def test_the_target_schema_may_span_files(ari, tmp_path):
    (tmp_path / "code.json").write_text(json.dumps({"type": "string", "maxLength": 2}))
    migration = Migration(tmp_path, obj(a="string"), obj(b={"$ref": "code.json"}), [row("$.a", "$.b")])
    assert migration.apply(['{"a":"DE"}', '{"a":"DEU"}']) == [{"b": "DE"}, REJECTED]


def test_bare_rows_need_their_schemas(ari, simple):
    assert "--source SCHEMA" in ari("apply", simple.mapping, status=2).stderr
