import json

from tests.mapping.project import GOLD, ORDERS, Project
from tests.review.customers import RIGHT, accepted_in, mapped, row_of, rows_in
from tests.review.terminal import DOWN, ENTER, Terminal
from tests.support import object_schema, rows_of, write_json, write_jsonl

DROPPED = {"$.customer.accepts_newsletter", "$.items[*].thumbnail_url", "$.session_token", "$.deliver_by"}


def map_with_a_miss(ari, folder):
    """Without its description, `deliver_by` finds no target."""
    source = json.loads(ORDERS[0].read_text("utf-8"))
    del source["properties"]["deliver_by"]["description"]
    ari("map", write_json(folder / "s.json", source), ORDERS[1], "-o", "m.jsonl")


def test_the_demo_drops_nothing_that_has_a_counterpart(ari):
    dropped = {row["source"] for row in rows_of(ari("map", *ORDERS).stdout)[1:] if row["target"] is None}
    assert dropped == {row["source"] for row in rows_of(GOLD.read_text("utf-8")) if row["target"] is None}


def test_a_source_is_dropped_unread_only_if_the_target_has_no_room(tmp_path):
    target = {"email": "string", "city": "string"}
    project = Project(
        tmp_path, {"email": "string", "home": object_schema(city="string"), "zq": "boolean"}, target
    )
    assert project.map().row("$.home")["status"] == "confident"
    project.write(target=target | {"wx": "string"})
    assert project.map().row("$.zq")["status"] == "needs-review"


def test_drops_are_listed_by_risk_and_accepted_together(ari, tmp_path):
    map_with_a_miss(ari, tmp_path)
    ari("review", "m.jsonl", "--accept-confident")
    listed = rows_of(ari("review", "m.jsonl", "--list-drops").stdout)
    risks = [sum(other["confidence"] for other in row.get("alternatives", ())) for row in listed]
    assert {row["source"] for row in listed} == DROPPED
    assert risks == sorted(risks, reverse=True) and risks[0] > risks[-1]
    done = ari("review", "m.jsonl", "--match", "deliver_by=delivery.requestedDeliveryDate", "--accept-drops")
    dropped = {source for source, target in accepted_in(tmp_path / "m.jsonl") if target is None}
    assert dropped == DROPPED - {"$.deliver_by"} == {source for source in DROPPED if source in done.stderr}
    assert any(row["status"] == "needs-review" for row in rows_in(tmp_path / "m.jsonl"))


def test_a_free_namesake_goes_first(ari, tmp_path):
    rows = [
        {"source": "$.a", "alternatives": [{"path": "$.x", "confidence": 0.02}]},
        {"source": "$.b.ID"},
        {"target": "$.id"},
    ]
    write_jsonl(tmp_path / "m.jsonl", [row | {"status": "needs-review"} for row in rows])
    assert (
        ari("review", "m.jsonl", "--accept-drops").stderr.splitlines()[1] == "  $.b.ID  (nothing fills $.id)"
    )


def test_the_terminal_asks_about_the_last_drops_in_one_step(ari, tmp_path):
    map_with_a_miss(ari, tmp_path)
    file = tmp_path / "m.jsonl"
    rows = rows_of(file.read_text())
    write_jsonl(
        file,
        [rows[0], *(row if row["source"] in DROPPED else row | {"status": "accepted"} for row in rows[1:])],
    )
    with Terminal(tmp_path, "review", "m.jsonl") as terminal:
        terminal.see("Drop the values of these 4 sources?")
        terminal.press(DOWN + "\t", "Source  $.")
        terminal.press("d", "Drop the values of these 4 sources?")
        terminal.press(ENTER, "Every row is decided")
        assert terminal.finish() == 0
    assert {(source, None) for source in DROPPED} <= accepted_in(file)


def test_dropping_a_group_spares_what_is_decided_also_in_the_same_call(ari, tmp_path):
    file = mapped(tmp_path)
    ari("review", file, "--accept", "address.zip", "--drop-group", "address")
    assert {("$.address.city", None), ("$.address.zip", RIGHT["$.address.zip"])} <= accepted_in(file)
    assert row_of(file, "$.email")["status"] != "accepted"
    done = ari(
        "review", file, "--compute", "givenName=upper(first_name)", "--accept", "email", "--drop-group", "$"
    )
    assert "1 row left" in done.stderr
    (left,) = (row for row in rows_in(file) if row["status"] == "needs-review")
    assert left["target"] == "$.contactId"  # it is required, and its source was dropped
    used = {row["source"] for row in rows_in(file) if row["kind"] == "match"}
    assert used == {"$.address.zip", "$.email"} and ("$.first_name", None) not in accepted_in(file)


def test_dropping_a_group_covers_the_elements_that_no_filter_takes(ari, tmp_path):
    balances = {"type": "array", "items": object_schema(code="string", amount="number")}
    source = write_json(tmp_path / "s.json", object_schema(balances=balances))
    ari("map", source, write_json(tmp_path / "t.json", object_schema(opening="number")), "-o", "m.jsonl")
    done = ari(
        "review", "m.jsonl", "--match", "balances[?@.code=='OPBD'].amount=opening", "--drop-group", "$"
    )
    assert "Every row is decided" in done.stderr
    record = {"balances": [{"code": "CLBD", "amount": 2}, {"code": "OPBD", "amount": 1}]}
    assert rows_of(ari("apply", "m.jsonl", write_jsonl(tmp_path / "r.jsonl", [record])).stdout) == [
        {"opening": 1}
    ]
