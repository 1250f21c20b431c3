from tests.support import ROOT

BEFORE, AFTER = (ROOT / "fixtures/examples" / name for name in ("customers.csv", "contacts.jsonl"))
INPUTS = BEFORE, AFTER, "--examples", BEFORE, AFTER


def test_the_demo_from_a_table_to_json_and_its_check(ari, tmp_path):
    assert "paired 7 examples by their key, $.Mail = $.email" in ari("map", *INPUTS, "-o", "m.jsonl").stderr
    lines = ari("apply", "m.jsonl", BEFORE, "--trust", "confident").stdout.splitlines()
    assert lines[-1] == (
        '{"id":"C-02718","name":"Frances Allen","email":"fran@compilers.example","since":"2023-08-04",'
        '"status":"active","revenue_cents":1234,"country":"CA","phones":[{"type":"mobile","number":"555-0173"}],'
        '"tags":["late","vip"],"version":2}'
    )
    ari("check", "m.jsonl", "--fail-on", "error")
    mapping = tmp_path / "m.jsonl"
    mapping.write_text(mapping.read_text().replace('"scale":"100"', '"scale":"1000"'))
    found = ari("check", "m.jsonl", "--fail-on", "error", "--format", "text", status=1).stdout
    assert "[example-mismatch] $.revenue_cents:" in found
    assert "line 1: expected 125000, got 1250000 (and 6 more examples)" in found


def test_the_stages_give_the_bytes_of_map_and_hold_no_value(ari):
    features = ari("featurize", *INPUTS).stdout
    scores = ari("score", stdin=features).stdout
    mapping = ari("solve", stdin=scores).stdout
    assert mapping == ari("map", *INPUTS).stdout
    assert not any(value in features + scores + mapping for value in ("Byron", "analytical", "555-01"))


def test_files_in_the_wrong_order_are_refused(ari):
    said = ari("map", BEFORE, AFTER, "--examples", AFTER, BEFORE, status=2).stderr
    assert "its records have no field of the source schema" in said


def test_a_rerun_without_the_examples_says_that_they_are_no_longer_tests(ari):
    ari("map", *INPUTS, "-o", "m.jsonl")
    said = ari("map", BEFORE, AFTER, "-o", "m.jsonl").stderr
    assert "`ari check` will no longer replay" in said and "contacts.jsonl" in said
