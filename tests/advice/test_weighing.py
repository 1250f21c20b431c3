import json
from dataclasses import replace

import pytest

from ari_cli import AriError, PlanOptions, compile_mapping, map_schemas
from ari_cli.artifacts.mapping_rows import Computed, Unmatched, pairs_in
from ari_cli.artifacts.model import write_model
from ari_cli.scoring.model_choice import bundled_model
from tests.support import object_schema, write_jsonl
from tests.support.advisers import ROWS, write_schemas

PAIRS = {(row["source"], row["target"]) for row in ROWS}


def mapped(folder, rows, source=(), target=(), **options):
    advice = write_jsonl(folder / "advice.jsonl", rows)
    return map_schemas(*write_schemas(folder, source, target), folder / "m.jsonl", advice=advice, **options)


def pairs_of(mapping):
    return {pair for row in mapping.rows for pair in pairs_in(row)}


def row_for(mapping, target):
    (row,) = (row for row in mapping.rows if getattr(row, "target", None) == target)
    return row


def migrated(folder, record):
    return compile_mapping(folder / "m.jsonl", options=PlanOptions(trust="all"))(record)


def test_advice_finds_what_names_do_not_tell_and_accepts_nothing(tmp_path):
    assert not pairs_of(map_schemas(*write_schemas(tmp_path))) >= PAIRS
    mapping = mapped(tmp_path, [row | {"status": "accepted", "confidence": 1} for row in ROWS])
    assert pairs_of(mapping) == PAIRS
    assert "accepted" not in {row.status for row in mapping.rows}


def test_a_useless_adviser_changes_no_match_and_adds_no_constant(tmp_path):
    rows = [row | {"target": other["target"]} for row, other in zip(ROWS, ROWS[4:] + ROWS[:4], strict=True)]
    rows.append({"target": "$.version", "constant": 2, "confidence": 1})
    mapping = mapped(tmp_path, rows, target={"version": "integer"})
    plain = map_schemas(*write_schemas(tmp_path, target={"version": "integer"}))
    assert mapping.rows == plain.rows


def test_a_useless_adviser_does_not_spoil_a_capable_one(tmp_path):
    rows = [row | {"target": other["target"]} for row, other in zip(ROWS, ROWS[4:] + ROWS[:4], strict=True)]
    files = write_jsonl(tmp_path / "bad.jsonl", rows), write_jsonl(tmp_path / "good.jsonl", ROWS)
    assert pairs_of(map_schemas(*write_schemas(tmp_path), advice=files)) == PAIRS


def test_a_few_rows_do_not_deny_the_rest(tmp_path):
    assert pairs_of(mapped(tmp_path, ROWS[:2])) >= {(row["source"], row["target"]) for row in ROWS[:6]}


def test_the_stages_give_the_bytes_of_map_and_explain_gives_the_reason(ari, tmp_path):
    extra = {"target": "$.label", "from": {"n": "$.KUNNR", "c": "$.city"}, "compute": "f'{n} {c}'"}
    rows = [*(row | {"reason": "so SAP calls it"} for row in ROWS), extra | {"confidence": 0.9}]
    mapped(tmp_path, rows, target={"label": "string"})
    ari("featurize", "source.json", "target.json", "--advice", "advice.jsonl", "-o", "f.jsonl")
    ari("solve", "-", "-o", "staged.jsonl", stdin=ari("score", "f.jsonl").stdout)
    assert (tmp_path / "staged.jsonl").read_text() == (tmp_path / "m.jsonl").read_text()
    assert "so SAP calls it" not in (tmp_path / "f.jsonl").read_text()
    reasons = json.loads(ari("explain", "m.jsonl", "$.BRSCH").stdout)["matches"][0]["reasons"]
    (reason,) = (each for each in reasons if each["topic"] == "advice")
    assert reason["weight"] > 0
    assert reason["text"].endswith("confidence 0.95: 'so SAP calls it'")


def test_a_model_without_the_pass_still_takes_advice(tmp_path):
    passes = tuple(row for row in bundled_model().passes if row.stage != "advice")
    assert len(passes) < len(bundled_model().passes)
    write_model(replace(bundled_model(), passes=passes), tmp_path / "model.jsonl")
    assert pairs_of(mapped(tmp_path, ROWS, model=tmp_path / "model.jsonl")) == PAIRS


@pytest.mark.parametrize("accepted", [[], ["$.email"], ["$.login"]])
def test_firm_advice_uses_a_field_twice_whichever_is_accepted_first(tmp_path, accepted):
    write_jsonl(
        tmp_path / "m.jsonl", [{"source": "$.email", "target": path} for path in accepted] or ROWS[1:2]
    )
    rows = [*ROWS, {"source": "$.email", "target": "$.login", "confidence": 0.9}]
    assert pairs_of(mapped(tmp_path, rows, target={"login": "string"})) == {*PAIRS, ("$.email", "$.login")}


def test_weak_advice_does_not_use_a_field_twice(tmp_path):
    rows = [*ROWS, {"source": "$.email", "target": "$.login", "confidence": 0.4}]
    assert pairs_of(mapped(tmp_path, rows, target={"login": "string"})) == PAIRS


def test_several_sources_for_one_target_can_be_applied(tmp_path):
    rows = [*ROWS, {"source": "$.TELF2", "target": "$.phone", "confidence": 0.9}]
    assert row_for(mapped(tmp_path, rows, {"TELF2": "string"}), "$.phone").status == "needs-review"
    assert migrated(tmp_path, {"TELF2": "2"}) == {"phone": "2"}


def test_conversions_expressions_constants_and_filters_need_review_and_run(tmp_path):
    contacts = {"type": "array", "items": object_schema(kind="string", value="string")}
    rows = [
        {"source": "$.SPERR", "target": "$.blocked", "convert": {"lookup": {"X": True, "": False}}},
        {"target": "$.label", "from": {"n": "$.KUNNR", "c": "$.city"}, "compute": "f'{n} {c}'"},
        {"target": "$.version", "constant": 2},
        {"source": "$.TELFX", "target": "$.contacts[?@.kind=='fax'].value"},
    ]
    targets = {"blocked": "boolean", "label": "string", "version": "integer", "contacts": contacts}
    advice = [*ROWS, *(row | {"confidence": 0.95} for row in rows)]
    mapping = mapped(tmp_path, advice, {"SPERR": "string", "TELFX": "string"}, targets)
    assert {row_for(mapping, row["target"]).status for row in rows} == {"needs-review"}
    assert not any(isinstance(row, Unmatched) and row.source for row in mapping.rows)
    assert migrated(tmp_path, {"SPERR": "X", "KUNNR": "7", "city": "Ulm", "TELFX": "1"}) == {
        "blocked": True,
        "customer_number": "7",
        "city": "Ulm",
        "label": "7 Ulm",
        "version": 2,
        "contacts": [{"kind": "fax", "value": "1"}],
    }
    assert mapped(tmp_path, advice, {"SPERR": "string", "TELFX": "string"}, targets).rows == mapping.rows


def test_an_advised_expression_is_tried_on_the_samples(tmp_path):
    samples = write_jsonl(tmp_path / "samples.jsonl", [{"NETWR": "1.5"}, {"NETWR": "n/a"}])
    rows = [*ROWS, {"target": "$.net", "from": {"x": "$.NETWR"}, "compute": "number(x)", "confidence": 0.95}]
    mapping = mapped(tmp_path, rows, {"NETWR": "string"}, {"net": "number"}, source_samples=samples)
    assert "1 of 2 sample values would be rejected" in row_for(mapping, "$.net").note


def test_a_stated_unit_outweighs_the_adviser(tmp_path):
    rows = [*ROWS, {"source": "$.wait_seconds", "target": "$.wait_ms", "convert": {"scale": 60}}]
    row = row_for(mapped(tmp_path, rows, {"wait_seconds": "number"}, {"wait_ms": "number"}), "$.wait_ms")
    assert (row.convert.scale, row.status) == (1000, "needs-review")


def test_a_decision_outweighs_the_adviser(tmp_path):
    write_jsonl(
        tmp_path / "m.jsonl",
        [{"source": "$.ZTERM", "target": None}, {"source": "$.KUNNR", "target": "$.industry"}],
    )
    rows = [*ROWS, {"target": "$.label", "from": {"z": "$.ZTERM", "c": "$.city"}, "compute": "z + c"}]
    mapping = mapped(tmp_path, rows, target={"label": "string"})
    assert row_for(mapping, "$.industry").source == "$.KUNNR"
    assert not any(isinstance(row, Computed) for row in mapping.rows)


def test_no_advised_row_goes_inside_a_target_that_is_filled_whole(tmp_path):
    write_jsonl(tmp_path / "m.jsonl", [{"target": "$.meta", "constant": {"version": 1}}])
    rows = [*ROWS, {"target": "$.meta.version", "constant": 2}]
    mapped(tmp_path, rows, target={"meta": object_schema(version="integer")})
    assert migrated(tmp_path, {"city": "Ulm"}) == {"city": "Ulm", "meta": {"version": 1}}


def test_where_the_two_judges_differ_the_row_needs_review(tmp_path):
    rows = [*ROWS, {"source": "$.street", "target": "$.road", "confidence": 0.7}]
    mapping = mapped(tmp_path, rows, {"street": "string"}, {"street": "string", "road": "string"})
    (row,) = (row for row in mapping.matches if row.source == "$.street")
    assert (row.status, "adviser" in row.note) == ("needs-review", True)


def test_unknown_paths_are_counted_and_a_malformed_row_is_refused(tmp_path):
    warnings = []
    assert (
        pairs_of(mapped(tmp_path, [*ROWS, {"source": "$.x", "target": "$.city"}], warn=warnings.append))
        == PAIRS
    )
    assert "dropped 1 row with an unknown path" in warnings[0]
    with pytest.raises(AriError, match=r"advice.jsonl, line 1: confidence"):
        mapped(tmp_path, [ROWS[0] | {"confidence": 2}])


def test_a_capable_adviser_lifts_the_hierarchy_cost(ari, tmp_path):
    def cost(*advice):
        ari("featurize", "source.json", "target.json", *advice, "-o", "f.jsonl")
        return json.loads(ari("score", "f.jsonl").stdout.splitlines()[0])["penalties"]["hierarchy"]

    mapped(tmp_path, ROWS)
    assert cost("--advice", "advice.jsonl") < cost() / 2
