import random

import pytest

import ari_cli
from ari_cli import AriError, pipeline
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Match
from tests.mapping.project import GOLD, ORDERS, Project, choice, pair
from tests.support import object_schema, rows_of, write_jsonl

ADDRESS = object_schema(street="string", city="string")
SOURCE = {
    "ref": "string",
    "email": "string",
    "home": ADDRESS,
    "cents": "integer",
    "fax": "string",
    "age": "integer",
}
TARGET = {"id": "string", "mail": "string", "address": ADDRESS, "price": "number", "origin": "string"}
DECISIONS = [
    pair("ref", "id", note="agreed with billing"),
    pair("email", "mail"),
    pair("home", "address"),
    pair("home.street", "address.street"),
    pair("home.city", "address.city"),
    pair("cents", "price", convert={"scale": "0.01"}),
    pair("fax", None),
    pair("age", None),
    pair(None, "origin", constant="shop"),
    {"kind": "rejected", "pair": ["$.fax", "$.mail"]},
]


def renamed(schema, old, new):
    return {new if name == old else name: value for name, value in schema.items()}


def without(schema, *names):
    return {name: value for name, value in schema.items() if name not in names}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, SOURCE, TARGET).decide(*DECISIONS)


def new_rows(project, **schemas):
    before = project.lines
    project.write(**schemas)
    return rows_of("\n".join(line for line in project.map(keep=project.file).lines if line not in before))


def test_the_same_schemas_give_the_same_lines_with_or_without_keep(project):
    before = project.lines
    assert len(before) == len(DECISIONS)
    assert project.map().lines == project.map(keep=project.file).lines == before
    assert not project.warnings


def test_a_renamed_field_is_followed_with_its_conversion_and_nothing_else_changes(project):
    (row,) = new_rows(project, source=renamed(SOURCE, "cents", "amount_in_cents"))
    assert (row["source"], row["target"], row["status"]) == ("$.amount_in_cents", "$.price", "needs-review")
    assert row["convert"] == {"scale": "0.01"}
    assert "the source was $.cents" in row["note"]
    assert not new_rows(project)


@pytest.mark.parametrize(
    ("source", "target", "followed"),
    [
        (renamed(SOURCE, "ref", "zq9"), None, {"$.zq9": "$.id"}),
        (None, renamed(TARGET, "price", "unitPrice"), {"$.cents": "$.unitPrice"}),
        (None, renamed(TARGET, "price", "cost"), {"$.cents": "$.cost"}),
        (None, renamed(TARGET, "id", "externalKey"), {"$.ref": "$.externalKey"}),
        (
            renamed(SOURCE, "email", "eMail"),
            renamed(TARGET, "mail", "mailAddress"),
            {"$.eMail": "$.mailAddress"},
        ),
        (without(SOURCE, "ref") | {"meta": object_schema(ref="string")}, None, {"$.meta.ref": "$.id"}),
        (
            without(SOURCE, "home") | {"zzz": {"type": "array", "items": ADDRESS}},
            None,
            {"$.zzz": "$.address", "$.zzz[*].street": "$.address.street", "$.zzz[*].city": "$.address.city"},
        ),
    ],
)
def test_renames_and_moves(project, source, target, followed):
    rows = [row for row in new_rows(project, source=source, target=target) if row["kind"] == "match"]
    assert {row["source"]: row["target"] for row in rows} == followed
    assert all(row["status"] == "needs-review" and "changed since" in row["note"] for row in rows)


def test_rejections_constants_and_drops_follow_too(project):
    new_rows(
        project, source=renamed(SOURCE, "fax", "fax_number"), target=renamed(TARGET, "origin", "originSystem")
    )
    assert project.rows[-1] == {"kind": "rejected", "pair": ["$.fax_number", "$.mail"]}
    assert project.row("$.originSystem", "target")["constant"] == "shop"
    assert project.row("$.fax_number")["target"] is None


def test_an_unrelated_new_field_does_not_inherit_a_removed_one(project):
    new_rows(project, source=without(SOURCE, "email") | {"loyalty_tier": "string"})
    assert "note" not in project.row("$.loyalty_tier")
    assert "the source field $.email is gone" in project.warnings[0]


def test_a_changed_type_needs_review_only_if_it_no_longer_fits(project):
    (row,) = new_rows(project, target=TARGET | {"mail": {"type": ["string", "null"]}})
    assert row["status"] == "accepted"
    (row,) = new_rows(project, source=SOURCE | {"ref": "integer"})
    assert row["status"] == "needs-review"
    assert row["note"].startswith("agreed with billing; changed since")


def test_an_empty_target_that_became_required_is_open_again(tmp_path):
    project = Project(tmp_path, {"a": "string"}, {"a": "string", "b": "string"}).decide(pair("a", "a"))
    (row,) = new_rows(project, target=object_schema(a="string", b="string") | {"required": ["b"]})
    assert (row["target"], row["status"]) == ("$.b", "needs-review")


def test_edits_count_as_decisions_though_the_status_stayed(tmp_path):
    fields = {"status": choice("on", "off"), "email": "string", "city": "string"}
    project = Project(tmp_path, fields, fields | {"status": choice("ON", "OFF"), "zq": "string"}).map()
    swapped = {"lookup": {"on": "OFF", "off": "ON"}}
    project.edit_row("$.status", convert=swapped).edit_row("$.email", target="$.zq")
    for _ in range(2):
        assert project.map().row("$.status")["convert"] == swapped
        assert project.pairs["$.email"] == "$.zq"


@pytest.mark.parametrize(
    ("edit", "status", "read"),
    [({"status": "confident"}, "confident", "%m/%d/%Y"), ({"note": "mine"}, "needs-review", "%d/%m/%Y")],
)
def test_an_outdated_date_format_is_replaced_or_needs_review(tmp_path, edit, status, read):
    def dated(description):
        return {"birth_date": {"type": "string", "description": description}}

    project = Project(tmp_path, dated("As DD/MM/YYYY."), {"birth_date": {"type": "string", "format": "date"}})
    project.map().edit_row("$.birth_date", **edit).write(dated("As MM/DD/YYYY."))
    row = project.map().row("$.birth_date")
    assert (row["status"], row["convert"]["date"]["read"]) == (status, read)


def test_proposals_are_replaced(tmp_path):
    project = Project(tmp_path, SOURCE, TARGET)
    fresh = project.map().lines
    write_jsonl(project.file, [pair("age", "mail", status="confident")])
    assert project.map().lines == project.map(keep=project.file).lines == fresh


def test_keep_leaves_the_lines_of_unchanged_proposals_alone(tmp_path):
    fields = {"email": "string", "city": "string"}
    project = Project(tmp_path, fields, fields).map().edit_row("$.city", confidence=0.123)
    assert not new_rows(project)


def test_the_file_written_over_outranks_the_kept_one(project, tmp_path):
    older = write_jsonl(tmp_path / "older.jsonl", [pair("age", "price"), pair("fax", "mail")])
    before = project.lines
    assert project.map(keep=older).lines == before


def test_a_mapping_of_other_schemas_is_not_written_over(project):
    before = project.file.read_bytes()
    project.write({"quux": "boolean"}, {"quux": "boolean"})
    with pytest.raises(AriError, match="not written over"):
        project.map()
    assert project.file.read_bytes() == before
    assert project.map(keep=project.file).pairs == {"$.quux": "$.quux"}


@pytest.mark.parametrize(
    ("damage", "encoding", "cause"),
    [
        ("<<<<<<< HEAD\n{}", "utf-8", "a merge conflict"),
        ("# ours\n{}", "utf-8", "no comments"),
        ("[\n{}]", "utf-8", "a JSON array"),
        ('{}{{"target":"$.id","constant":"\\ud800"}}', "utf-8", "surrogate"),
        ("{}", "utf-16", "not UTF-8"),
    ],
)
def test_a_damaged_mapping_is_not_written_over(project, damage, encoding, cause):
    project.file.write_bytes(content := damage.format(project.file.read_text()).encode(encoding))
    with pytest.raises(AriError, match=f"{cause}.*may hold decisions"):
        project.map()
    assert project.file.read_bytes() == content


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_bare_rows_in_any_key_order_and_line_ending_are_kept(project, ending):
    rows = '\ufeff{"convert":{"scale":"2"},"source":"$.age","target":"$.price"}', "", '{"source":"$.ref"}'
    project.file.write_bytes(ending.join(rows).encode())
    assert project.map().row("$.age")["convert"] == {"scale": "2"}
    assert "$.ref" not in project.pairs


@pytest.mark.parametrize(
    "hints",
    [{"forbid": [pair("ref", "id")]}, {"pin": [pair("fax", "mail")]}, {"pin": [pair("age", "origin")]}],
)
def test_hints_that_contradict_a_decision_name_its_line(project, hints):
    with pytest.raises(AriError, match=r"m\.jsonl, line \d+: the hints"):
        project.map(hints)


def test_solve_keeps_the_decisions_of_its_output_and_no_other_stage_writes_there(ari, project):
    before = project.lines
    features = ari("featurize", "s.json", "t.json").stdout
    ari("solve", "-o", "m.jsonl", stdin=ari("score", stdin=features).stdout)
    assert "may hold decisions" in ari("score", "-o", "m.jsonl", stdin=features, status=2).stderr
    assert "may hold decisions" in ari("featurize", "s.json", "t.json", "-o", "m.jsonl", status=2).stderr
    assert project.lines == before


@pytest.mark.parametrize("seed", range(5))
def test_any_decisions_survive_a_rerun(tmp_path, seed):
    chance = random.Random(seed)
    sources, targets = ([field.path for field in ari_cli.read_schema(file).fields] for file in ORDERS)
    rows = [{"source": chance.choice(sources), "target": target} for target in chance.sample(targets, 12)]
    mapping = ari_cli.map_schemas(*ORDERS, write_jsonl(tmp_path / "m.jsonl", rows))
    accepted = {(row.source, row.target) for row in mapping.matches if row.status == "accepted"}
    assert accepted == {(row["source"], row["target"]) for row in rows}


def test_a_mapping_reopens_from_its_header_and_solves_again_around_a_decision(tmp_path):
    ari_cli.map_schemas(*ORDERS, tmp_path / "m.jsonl", top_k=5, hierarchy="off")
    mapping = ari_cli.read_mapping(tmp_path / "m.jsonl")
    evidence = pipeline.reopen(mapping)
    assert evidence.solve_again(mapping).rows == mapping.rows
    swap = Match(source="$.customer.first_name", target="$.buyer.familyName", status="accepted")
    again = evidence.solve_again(Mapping(mapping.header, (swap,)))
    assert [row.source for row in again.matches if row.target == swap.target] == [swap.source]


def test_reopening_needs_schemas_that_still_have_the_decided_fields(project):
    with pytest.raises(AriError, match="names no source schema"):
        pipeline.reopen(ari_cli.read_mapping(GOLD))
    project.write(without(SOURCE, "ref"))
    with pytest.raises(AriError, match="ari map --keep"):
        pipeline.reopen(ari_cli.read_mapping(project.file))
