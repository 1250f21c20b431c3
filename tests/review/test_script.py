import pytest

import ari_cli
from tests.review.customers import accepted_in, edit_row, mapped, rejected_in, row_of, rows_in
from tests.support import object_schema, rows_of, write_json, write_jsonl


def test_accepting_changes_nothing_but_the_status_and_needs_no_schema(ari, tmp_path):
    file = mapped(tmp_path)
    for source in "$.id", "$.rep", "$.address.zip":
        edit_row(file, source, status="needs-review")
    before = rows_in(file)
    (tmp_path / "shop.json").unlink()
    done = ari(
        "review", file, "--accept-confident", "--accept", "id", "--accept-group", "$['address']", "--list"
    )

    def is_named(row):
        return row["status"] == "confident" or (row["source"] or "").startswith(("$.id", "$.address"))

    assert rows_in(file) == [row | {"status": "accepted"} if is_named(row) else row for row in before]
    left = rows_of(done.stdout)
    assert row_of(file, "$.rep") in left and all(row["status"] == "needs-review" for row in left)


def test_a_group_holds_only_what_lies_below_its_field(ari, tmp_path):
    paths = "$.a", "$.a.b", "$.a[*].c", "$.a['x y']", "$.ab", "$['a.b']"
    rows = [{"kind": "unmatched", "source": path, "status": "needs-review"} for path in paths]
    file = write_jsonl(tmp_path / "m.jsonl", rows)
    ari("review", file, "--accept-group", "$.a")
    assert accepted_in(file) == {(path, None) for path in paths[:4]}


def test_a_choice_displaces_its_rival_and_what_follows_is_not_accepted_unseen(ari, tmp_path):
    file = mapped(tmp_path)
    ari(
        "review",
        file,
        "--match",
        "first_name=familyName",
        "--no-source",
        "$.telephone",
        "--accept-group",
        "$",
    )
    assert accepted_in(file) >= {
        ("$.first_name", "$.familyName"),
        (None, "$.telephone"),
        ("$.id", "$.contactId"),
    }
    assert rejected_in(file) == {("$.first_name", "$.givenName"), ("$.phone", "$.telephone")}
    rival = row_of(file, "$.last_name")
    assert rival["target"] != "$.familyName" and rival["status"] != "accepted"

    ari("review", file, "--reopen", "$.first_name", "--match", "$.phone -> $.telephone")
    assert rejected_in(file) == set()
    assert row_of(file, "$.first_name")["target"] == "$.givenName"
    assert ("$.phone", "$.telephone") in accepted_in(file) and (None, "$.telephone") not in accepted_in(file)


def test_decisions_and_edits_survive_other_answers_and_label_features(ari, tmp_path):
    file = mapped(tmp_path, "$.tier", "$.email")
    lookup = {"lookup": {"basic": "GOLD", "gold": "GOLD"}}
    edit_row(file, "$.tier", convert=lookup)
    decided = accepted_in(file)
    ari("review", file, "--reject", "$.email=$.emailAddress")
    assert accepted_in(file) == decided and row_of(file, "$.tier")["convert"] == lookup
    rows = rows_of(ari("featurize", "shop.json", "crm.json", "--gold", file).stdout)
    labelled = {(row["source"], row["target"]): row for row in rows if row["kind"] == "pair"}
    assert labelled["$.email", "$.emailAddress"]["rejected"] and labelled["$.id", "$.contactId"]["label"] == 1


def test_a_new_pair_gets_a_sure_conversion_and_never_a_guessed_one(ari, tmp_path):
    source = object_schema(**{"a=b": "integer", "x": {"enum": ["canceled", "zebra"]}})
    target = object_schema(y="string", z={"enum": ["CANCELLED", "OPEN"]})
    write_json(tmp_path / "s.json", source), write_json(tmp_path / "t.json", target)
    file = write_jsonl(tmp_path / "m.jsonl", [{"source": "$.x"}, {"source": "$['a=b']"}])
    schemas = "--source", "s.json", "--target", "t.json"
    done = ari("review", file, *schemas, "--match", "$['a=b']=$.y", "--match", "x=z")
    assert row_of(file, "$['a=b']")["convert"] == {"cast": "string"}
    assert "convert" not in row_of(file, "$.x") and "zebra" in done.stderr


def test_a_required_target_is_warned_of_until_a_constant_fills_it(ari, tmp_path):
    target = object_schema(city="string", version="string", copies="integer", tags="array")
    write_json(tmp_path / "s.json", object_schema(city="string"))
    write_json(tmp_path / "t.json", target | {"required": ["version"]})
    ari("map", "s.json", "t.json", "-o", "m.jsonl")
    assert "--constant '$.version=VALUE'" in ari("review", "m.jsonl", "--accept-group", "$").stderr
    constants = [f"--constant={text}" for text in ("$.version=1.10", "copies=2", 'tags=["a=b"]')]
    assert "warning" not in ari("review", "m.jsonl", *constants).stderr
    assert rows_of(ari("apply", "m.jsonl", stdin='{"city":"Ely"}').stdout) == [
        {"city": "Ely", "version": "1.10", "copies": 2, "tags": ["a=b"]}
    ]


def test_a_target_that_is_left_out_takes_no_match_at_any_depth(ari, tmp_path):
    file = mapped(tmp_path)
    ari("review", file, "--leave-out", "postalAddress")
    rows = [row for row in rows_in(file) if (row.get("target") or "").startswith("$.postalAddress")]
    assert len(rows) > 3 and {(row["source"], row["status"]) for row in rows} == {(None, "accepted")}
    assert row_of(file, "$.email")["target"] == "$.emailAddress"


def test_a_piped_mapping_goes_to_standard_output(ari, tmp_path):
    piped = ari("review", "-", "--accept-group", "$", stdin=mapped(tmp_path).read_text("utf-8")).stdout
    assert ari("check", stdin=piped).stdout == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "needs a terminal"),
        ("--accept $.emial", "did you mean $.email?"),
        ("--accept-confident --match $.email", "write SOURCE=TARGET"),
        ("--constant $.telephone", "write TARGET=VALUE"),
        ("--match $.email=$.email", "the target schema has no field $.email"),
        ("--accept $.email --reject $.email=$.emailAddress", "both accept and reject"),
        ("--match $.email=$.telephone --no-source $.telephone", "a counterpart and none"),
        ("--match $.id=$.telephone", "forbid"),
        ("--accept-confident -o shop.json", "is also an input"),
        ("--accept-confident -o other.jsonl", "may hold decisions"),
    ],
)
def test_a_bad_call_saves_nothing(ari, tmp_path, options, message):
    hints = write_json(tmp_path / "hints.json", {"forbid": [{"source": "$.id", "target": "$.telephone"}]})
    file = mapped(tmp_path, hints=hints)
    ari_cli.write_mapping(ari_cli.read_mapping(file), tmp_path / "other.jsonl")
    before = {each: each.read_bytes() for each in tmp_path.iterdir()}
    assert message in ari("review", file, *options.split(), status=2).stderr
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == before


def test_a_row_pointed_elsewhere_by_hand_leaves_no_stale_row_to_accept(ari, tmp_path):
    rows = [
        {"kind": "match", "source": "$.a", "target": "$.y", "status": "needs-review"},
        {"kind": "unmatched", "target": "$.y", "status": "confident"},
    ]
    file = write_jsonl(tmp_path / "m.jsonl", rows)
    ari("review", file, "--accept-confident")
    assert accepted_in(file) == {("$.a", "$.y")}


def test_a_column_is_named_as_its_header_has_it(ari, tmp_path):
    columns = {"Art.-Nr.": "a", "Letzte Änderung": "b", "Donneur d'ordre": "c", "Weight [kg]": "d"}
    source = write_json(tmp_path / "s.json", object_schema(**dict.fromkeys(columns, "string")))
    target = write_json(tmp_path / "t.json", object_schema(**dict.fromkeys(columns.values(), "string")))
    ari("map", source, target, "-o", "m.jsonl")
    ari("review", "m.jsonl", *(f"--match={name}={field}" for name, field in columns.items()))
    done = ari("apply", "m.jsonl", write_jsonl(tmp_path / "r.jsonl", [{name: name for name in columns}]))
    assert rows_of(done.stdout) == [{field: name for name, field in columns.items()}]


def test_a_pair_is_judged_with_the_lists_that_are_matched_around_it(ari, tmp_path):
    details = {"type": "array", "items": object_schema(ustrd="string")}
    source = object_schema(ntry={"type": "array", "items": object_schema(details=details)})
    target = object_schema(lines={"type": "array", "items": object_schema(memo="string")})
    write_json(tmp_path / "s.json", source)
    write_json(tmp_path / "t.json", target)
    ari("map", "s.json", "t.json", "-o", "m.jsonl")
    ari("review", "m.jsonl", "--no-target", "ntry")
    done = ari(
        "review", "m.jsonl", "--match", "ntry=lines", "--match", "ntry[*].details[*].ustrd=lines[*].memo"
    )
    assert "unclear which source list" not in done.stderr
    record = {"ntry": [{"details": [{"ustrd": "rent"}]}, {"details": [{"ustrd": "fee"}]}]}
    done = ari("apply", "m.jsonl", "--trust", "all", write_jsonl(tmp_path / "r.jsonl", [record]))
    assert rows_of(done.stdout) == [{"lines": [{"memo": "rent"}, {"memo": "fee"}]}]


def test_a_column_of_flags_in_another_language_is_inverted(ari, tmp_path):
    (tmp_path / "s.csv").write_text("Nr;Gesperrt\n1;Nein\n2;Ja\n")
    ari("map", "s.csv", write_json(tmp_path / "t.json", object_schema(active="boolean")), "-o", "m.jsonl")
    inverted = "--match", "Gesperrt=active", "--convert", 'Gesperrt={"invert":true}'
    assert "rejected" not in ari("review", "m.jsonl", *inverted, "--drop-group", "$").stderr
    assert rows_of(ari("apply", "m.jsonl", "s.csv").stdout) == [{"active": True}, {"active": False}]
