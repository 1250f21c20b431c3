"""What a row records about who decided it, in format 2 and from format 1."""

import json
import shutil

import pytest

import ari_cli
from tests.mapping.project import ORDERS, Project, choice, pair
from tests.review.terminal import ENTER, Terminal
from tests.support import FIXTURES, rows_of, write_jsonl

FIELDS = {"status": choice("on", "off"), "email": "string", "city": "string"}
SHOUTED = FIELDS | {"status": choice("ON", "OFF")}


def test_a_row_starts_with_what_a_reader_needs_and_lists_no_hopeless_alternative(ari):
    header, *rows = rows_of(ari("map", *ORDERS).stdout)
    assert header["version"] == 2
    assert {tuple(row)[:4] for row in rows} == {("kind", "source", "target", "status")}
    assert min(other["confidence"] for row in rows for other in row.get("alternatives", ())) > 0


def test_a_long_shape_is_written_once_and_every_shape_reads_back(tmp_path):
    long = choice(*(f"value-{number}" for number in range(40)))
    fields = {"first": long, "second": long, "email": "string", "tags": {"type": ["string", "null"]}}
    project = Project(tmp_path, fields, fields | {"email": {"type": "string", "format": "email"}})
    mapping = ari_cli.map_schemas(project.source, project.target, project.file)
    assert project.file.read_text().count("value-39") == 1
    assert (project.row("$.tags")["shape"], project.row("$.email")["source_shape"]) == (
        "string or null",
        "string",
    )
    assert ari_cli.read_mapping(project.file).rows == mapping.rows
    with pytest.raises(ari_cli.AriError, match="line 2: '#0' is no shape"):
        ari_cli.read_mapping(project.edit_row("$.first", shape="#0").file)


def test_an_untouched_proposal_follows_what_ari_proposes_today(tmp_path):
    project = Project(tmp_path, FIELDS, SHOUTED).map({"codes": {"on": "OFF", "off": "ON"}})
    assert project.row("$.status")["convert"] == {"lookup": {"on": "OFF", "off": "ON"}}
    assert project.map().row("$.status")["convert"] == {"lookup": {"on": "ON", "off": "OFF"}}
    assert not project.warnings


@pytest.mark.parametrize(
    "edit",
    [{"convert": None}, {"convert": {"lookup": {"on": "ON"}}}, {"note": "ask"}, {"status": "needs-review"}],
)
def test_any_edit_stays_however_the_file_is_respelled(tmp_path, edit):
    project = Project(tmp_path, FIELDS, SHOUTED).map().edit_row("$.status", **edit)
    project.edit(lambda row: json.loads(json.dumps(row, sort_keys=True)))
    for _ in range(2):
        project.map({"codes": {"on": "OFF", "off": "ON"}})
        assert {key: project.row("$.status").get(key) for key in edit} == edit


def test_two_targets_that_were_swapped_by_hand_stay_swapped(tmp_path):
    project = Project(tmp_path, FIELDS, FIELDS).map()
    project.edit_row("$.email", target="$.status").edit_row("$.status", target="$.email")
    assert project.map().pairs == {"$.status": "$.email", "$.email": "$.status", "$.city": "$.city"}


def test_a_note_holds_no_state(tmp_path):
    project = Project(tmp_path, FIELDS, FIELDS).map({"pin": [pair("email", "city")]})
    assert project.row("$.email")["by"] == "hints"
    project.edit_row("$.email", note="pinned by the hints, see ticket 12")
    assert project.map({"pin": [pair("email", "email")]}).pairs["$.email"] == "$.email"

    project.decide(pair("city", "city")).write(target=FIELDS | {"city": "boolean"})
    project.map().edit_row("$.city", note="ask billing")
    row = project.map().row("$.city")
    assert (row["target"], row["status"], row["stale"][0]["id"]) == (
        "$.city",
        "needs-review",
        "type-mismatch",
    )


@pytest.fixture
def old(tmp_path):
    """A project around a mapping that the first release wrote."""

    def opened(name):
        shutil.copytree(FIXTURES / "version-1", tmp_path, dirs_exist_ok=True)
        project = Project(tmp_path, None, None)
        project.source, project.target = tmp_path / "source.schema.json", tmp_path / "target.schema.json"
        project.file = tmp_path / name
        return project

    return opened


@pytest.mark.parametrize("name", ["proposed.jsonl", "reviewed.jsonl"])
def test_version_1_opens_whole(old, name):
    project = old(name)
    before = project.rows
    ari_cli.write_mapping(ari_cli.read_mapping(project.file), project.file)
    for was, now in zip(before, project.rows, strict=True):
        if "shape" in now and was["kind"] == "match":
            now |= dict.fromkeys(("source_shape", "target_shape"), now["shape"])
        shapes = {key: value | {"partial": True} for key, value in was.items() if key.endswith("shape")}
        assert {key: now[key] for key in was} == was | shapes


def test_decisions_of_version_1_are_checked_kept_and_applied(old, ari):
    project = old("reviewed.jsonl")
    assert project.findings() == [("unreviewed", "$.ref")]
    said = [
        {key: row.get(key) for key in ("source", "target", "status", "convert", "note")}
        for row in project.rows
    ]
    assert [{key: row.get(key) for key in said[0]} for row in project.map().rows] == said
    assert project.row("$.handler")["by"] == "hints"
    ari("review", project.file, "--accept", "$.ref")
    assert "note" not in project.row("$.ref") and project.findings() == []
    done = ari("apply", project.file, stdin='{"ref":"a","due":"02/03/2024","amount":1999}')
    assert rows_of(done.stdout) == [
        {"reference": "a", "due": "2024-03-02", "amount": 19.99, "origin": "shop"}
    ]
    assert '"scale":"0.01"' in done.stderr


def test_untouched_proposals_of_version_1_become_todays(old):
    project = old("proposed.jsonl")
    hints = project.folder / "hints.yaml"
    ari_cli.map_schemas(
        project.source, project.target, project.file, hints=hints, warn=project.warnings.append
    )
    # The pin is a decision, and so keeps the confidence that the earlier model gave it.
    todays = [
        row.model_copy(update={"confidence": 0.24}) if getattr(row, "by", None) == "hints" else row
        for row in ari_cli.map_schemas(project.source, project.target, hints=hints).rows
    ]
    assert list(ari_cli.read_mapping(project.file).rows) == todays
    assert not project.warnings


@pytest.mark.parametrize(
    ("source", "edit"),
    [
        ("$.state", {"convert": {"lookup": {"open": "ON_HOLD", "on_hold": "OPEN"}}}),
        ("$.state", {"convert": None}),
        ("$.due", {"convert": {"date": {"read": "%m/%d/%Y", "write": "date"}}}),
        ("$.due", {"convert": None}),
        ("$.amount", {"convert": {"scale": "0.001"}}),
        ("$.city", {"target": "$.origin"}),
        ("$.city", {"note": "checked"}),
        ("$.city", {"status": "confident", "confidence": 0.5}),
        ("$.city", {"status": "needs-review"}),
        ("$.city", {"note": "ask", "status": "needs-review"}),
        ("$.handler", {"convert": {"default": "nobody"}}),
    ],
)
@pytest.mark.parametrize("is_saved_first", [False, True])
def test_an_edit_of_version_1_is_never_replaced(old, source, edit, is_saved_first):
    project = old("proposed.jsonl").edit_row(source, **edit)
    if is_saved_first:
        ari_cli.write_mapping(ari_cli.read_mapping(project.file), project.file)
    for _ in range(2):
        assert {key: project.map({}).row(source).get(key) for key in edit} == edit


def test_a_pair_of_version_1_that_ari_no_longer_proposes_is_named(old):
    project = old("proposed.jsonl").map({"forbid": [pair("city", "city")]})
    assert "$.city -> $.city" in project.warnings[0]


def test_a_pin_of_version_1_that_was_pointed_elsewhere_is_named(old):
    project = old("proposed.jsonl").edit_row("$.handler", target="$.origin")
    assert project.map({"pin": [pair("handler", "owner")]}).pairs["$.handler"] == "$.owner"
    assert "$.handler -> $.origin" in project.warnings[0]


def test_a_pin_of_version_1_follows_the_hints_quietly_once_they_have_confirmed_it(old):
    project = old("proposed.jsonl").map({"pin": [pair("handler", "owner")]})
    assert project.map({"pin": [pair("handler", "origin")]}).pairs["$.handler"] == "$.origin"
    assert not project.warnings


def test_an_edited_pin_of_version_1_stays_accepted_after_the_hints_let_it_go(old, ari):
    project = old("proposed.jsonl").edit_row("$.handler", convert={"default": "nobody"})
    assert project.map({}).row("$.handler")["status"] == "needs-review"
    ari("review", project.file, "--accept", "$.handler")
    row = project.map({}).row("$.handler")
    assert (row["status"], row["convert"]) == ("accepted", {"default": "nobody"})


def swapped(project):
    project.edit_row("$.city", target="$.reference", alternatives=[])
    return project.edit_row("$.ref", target="$.city", alternatives=[])


def test_a_review_names_the_rows_of_version_1_that_it_replaces(old, ari):
    project = swapped(old("proposed.jsonl"))
    said = ari("review", project.file, "--match", "$.ref=$.city", "--no-target", "$.amount").stderr
    assert "$.city -> $.reference" in said
    assert "$.ref -> $.city" not in said and "$.amount" not in said


def test_a_terminal_review_names_them_once_it_has_saved(old):
    project = swapped(old("proposed.jsonl"))
    with Terminal(project.folder, "review", project.file.name) as terminal:
        terminal.see("0 answered")
        assert terminal.finish() == 0 and "replaced" not in terminal.raw
    with Terminal(project.folder, "review", project.file.name) as terminal:
        terminal.see("0 answered")
        terminal.press(ENTER, "1 answered")
        assert terminal.finish() == 0 and "$.city -> $.reference" in terminal.raw


def test_a_review_keeps_a_doubt_that_was_put_on_a_row_of_version_1(old, ari):
    project = old("proposed.jsonl").edit_row("$.city", status="needs-review")
    ari("review", project.file, "--no-target", "$.amount")
    ari("review", project.file, "--accept-confident")
    assert (project.row("$.city")["status"], project.row("$.email")["status"]) == ("needs-review", "accepted")


@pytest.mark.parametrize(
    ("written", "edited", "message"),
    [
        (
            '"status"',
            '"convert":{"scale":100},"convert":{},"status"',
            'line 2: the key "convert" stands twice',
        ),
        ('"status"', '"convert":{"lookup":{"1":2,"1":3}},"status"', 'line 2: the key "1" stands twice'),
        ('"top_k":8', '"top_k":"many"', "header: top_k"),
    ],
)
def test_a_slip_in_an_edit_gets_one_message(tmp_path, ari, written, edited, message):
    file = Project(tmp_path, {"n": "integer"}, {"n": "integer"}).map().file
    file.write_text(file.read_text("utf-8").replace(written, edited), "utf-8")
    assert message in ari("explain", file, "n", status=2).stderr


@pytest.mark.parametrize(
    ("header", "row", "message"),
    [
        ({"ref_dirs": ["a\0"]}, pair("n", "n"), "ref_dirs: no file name holds a NUL"),
        ({"group_by": ["$.n"]}, pair("n", "n"), '"group_by" and "into" go together'),
        ({}, pair("n", "all[999999999999]"), "positions up to 9999"),
    ],
)
def test_apply_refuses_an_impossible_edit(tmp_path, header, row, message):
    file = Project(tmp_path, {"n": "integer"}, {"n": "integer", "all": "array"}).file
    schemas = {"source_schema": "s.json", "target_schema": "t.json"}
    write_jsonl(file, [{"kind": "header", "artifact": "mapping", "version": 2} | schemas | header, row])
    with pytest.raises(ari_cli.AriError, match=message):
        ari_cli.compile_mapping(file)


def test_a_review_comes_to_an_end_on_a_row_that_names_the_whole_record(tmp_path, ari):
    write_jsonl(
        tmp_path / "m.jsonl", [{"source": "$", "target": "$"}, pair("n", None, status="needs-review")]
    )
    assert '"$.n"' in ari("review", "m.jsonl", "--list-drops", timeout=60).stdout
