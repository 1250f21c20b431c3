"""One record for each element, and one for a group of rows, through the real commands."""

import json

import pytest

from tests.migration.harness import objects
from tests.support import object_schema, rows_of, write_json, write_jsonl

ORDER = object_schema(order_id="string", email="string", lines=objects(sku="string", quantity="integer"))
LINE = object_schema(order_id="string", email="string", sku="string", quantity="integer")
HEADER = "order_id,email,sku,quantity\n"


@pytest.fixture
def group(ari, tmp_path):
    write_json(tmp_path / "order.json", ORDER)
    (tmp_path / "a.csv").write_text(HEADER + "A,a@example.org,x,1\nA,a@example.org,y,2\n")
    ari("map", "a.csv", "order.json", "--group-by", "order_id", "-o", "m.jsonl")

    def run(rows, status=0):
        (tmp_path / "b.csv").write_text(HEADER + rows)
        return ari("apply", "m.jsonl", "b.csv", "--trust", "all", "--rejects", "x.jsonl", status=status)

    return run


def orders(done):
    return {order["order_id"]: [line["sku"] for line in order["lines"]] for order in rows_of(done.stdout)}


def test_consecutive_rows_become_one_record(group):
    done = group("A,a@example.org,x,1\nA,,y,2\nB,b@example.org,z,3\n")
    assert rows_of(done.stdout)[0] == {
        "order_id": "A",
        "email": "a@example.org",
        "lines": [{"sku": "x", "quantity": 1}, {"sku": "y", "quantity": 2}],
    }
    assert "3 read, 3 written as 2, 0 rejected" in done.stderr


def test_a_key_that_comes_back_stops_the_run(group):
    assert 'line 4: the key "A" comes back' in group("A,,x,1\nB,,y,1\nA,,z,1\n", status=2).stderr


@pytest.mark.parametrize(
    ("second", "written"),
    [
        ("A,other@example.org,y,1", {"B": ["z"], "C": ["w"]}),
        ("A,,y,many", {"B": ["z"], "C": ["w"]}),
        ("A,,y,4E+12", {"B": ["z"], "C": ["w"]}),
        ("A,,y,1,1", {"C": ["w"]}),
        (",,y,1", {"C": ["w"]}),
    ],
)
def test_no_group_is_written_without_a_row_that_may_be_its_own(group, second, written):
    done = group(f"A,a@example.org,x,1\n{second}\nB,,z,1\nC,,w,1\n", status=1)
    assert orders(done) == written
    assert f"4 read, {len(written)} written, {4 - len(written)} rejected" in done.stderr


def test_a_rejected_group_can_be_corrected_and_replayed(group, ari, tmp_path):
    group("A,,x,1\nA,,y,many\n", status=1)
    assert "in line 3 of its group" in rows_of((tmp_path / "x.jsonl").read_text())[0]["reason"]
    (tmp_path / "again.jsonl").write_text((tmp_path / "x.jsonl").read_text().replace('"many"', '"2"'))
    assert orders(ari("apply", "m.jsonl", "again.jsonl", "--trust", "all")) == {"A": ["x", "y"]}


def test_each_element_becomes_a_record_with_its_parents_values(ari, tmp_path):
    write_json(tmp_path / "order.json", ORDER), write_json(tmp_path / "line.json", LINE)
    lines = [{"sku": "x", "quantity": 1}, {"sku": "y", "quantity": 2}]
    records = [{"order_id": "A", "lines": lines}, {"order_id": "B", "lines": []}]
    write_jsonl(tmp_path / "a.jsonl", [*records, {"order_id": "C", "lines": [*lines, {"quantity": "?"}]}])
    ari("map", "order.json", "line.json", "--each", "$.lines", "-o", "m.jsonl")
    done = ari(
        "apply", "m.jsonl", "a.jsonl", "--trust", "all", "--rejects", "x.jsonl", "--to", "csv", status=1
    )
    assert done.stdout == HEADER + "A,,x,1\nA,,y,2\n"
    assert "3 read, 1 written as 2, 2 rejected" in done.stderr
    preview = ari("apply", "m.jsonl", "a.jsonl", "--dry-run", status=1)
    assert len(rows_of(preview.stdout)[0]["after"]) == 2


def test_a_batch_row_groups_too(ari, tmp_path):
    write_json(tmp_path / "order.json", ORDER), write_json(tmp_path / "line.json", LINE)
    row = {"id": "a", "source": "line.json", "target": "order.json", "group_by": ["$.order_id"]}
    ari("batch", write_jsonl(tmp_path / "pairs.jsonl", [row]), "--out-dir", "out", "--jobs", 1)
    header = json.loads(next((tmp_path / "out").glob("a*.jsonl")).read_text().splitlines()[0])
    assert (header["group_by"], header["into"]) == (["$.order_id"], "$.lines")


def test_a_rerun_that_keeps_decisions_keeps_the_grouping(group, ari):
    ari("review", "m.jsonl", "--accept-group", "$")
    ari("map", "a.csv", "order.json", "-o", "m.jsonl")
    assert orders(group("A,,x,1\nA,,y,2\n")) == {"A": ["x", "y"]}


@pytest.mark.parametrize(
    ("path", "cause"), [("$.email", "is no list"), ("$.lines[?@.sku=='x']", "has a filter")]
)
def test_each_takes_a_whole_list(ari, tmp_path, path, cause):
    write_json(tmp_path / "order.json", ORDER)
    assert cause in ari("map", "order.json", "order.json", "--each", path, status=2).stderr
