import pytest

import ari_cli
from tests.review.customers import accepted_in, rejected_in, row_of
from tests.review.terminal import ENTER, Terminal
from tests.support import object_schema, rows_of, write_json

PLAIN = {"email": "string", "city": "string", "phone": "string"}


@pytest.fixture
def files(tmp_path):
    """Three sources for one target. The last has a number for its phone, and no city."""
    target = write_json(tmp_path / "target.json", object_schema(**PLAIN, region="string"))
    sources = {"a": PLAIN, "b": PLAIN, "c": {"email": "string", "phone": "integer"}}
    (tmp_path / "maps").mkdir()
    for name, fields in sources.items():
        source = write_json(tmp_path / f"{name}.json", object_schema(**fields, zq="boolean"))
        ari_cli.map_schemas(source, target, tmp_path / "maps" / f"{name}.jsonl")
    return sorted((tmp_path / "maps").iterdir())


def test_an_option_goes_to_each_mapping_that_has_its_fields(ari, files):
    done = ari("review", "maps", "--match", "city=region", "--accept", "email", "--list")
    email, city = ("$.email", "$.email"), ("$.city", "$.region")
    assert list(map(accepted_in, files)) == [{email, city}, {email, city}, {email}]
    dropped = [row["mapping"] for row in rows_of(done.stdout) if row["source"] == "$.zq"]
    assert dropped == ["maps/a.jsonl", "maps/b.jsonl", "maps/c.jsonl"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--accept email --no-target ctiy", "--no-target ctiy: no mapping in maps has its fields"),
        ("--accept-confident -o x.jsonl", "need one mapping"),
        ("--compute region=city", "maps/c.jsonl: "),
        ("", "needs a terminal"),
    ],
)
def test_a_bad_call_saves_no_mapping(ari, files, options, message):
    before = [file.read_bytes() for file in files]
    assert message in ari("review", "maps", *options.split(), status=2).stderr
    assert [file.read_bytes() for file in files] == before


def test_answers_carry_but_overrule_nothing_and_accept_no_unseen_conversion(ari, tmp_path, files):
    _, second, third = files
    ari("review", third, "--no-target", "email")
    with Terminal(tmp_path, "review", "maps") as terminal:
        terminal.see("a.jsonl (1 of 3)", "$.city -> $.city")
        terminal.press("\x1b[B\t", "Source  $.city")
        terminal.press("/region" + ENTER, "1 answered", "$.zq: dropped")
        terminal.press(ENTER, "Enter next mapping")
        terminal.press(ENTER, "c.jsonl (3 of 3)", '{"cast":"string"}')
        assert terminal.finish() == 0
    assert accepted_in(second) == accepted_in(files[0]) >= {("$.city", "$.region"), ("$.zq", None)}
    assert rejected_in(second) == {("$.city", "$.city")}
    assert accepted_in(third) == {("$.email", None), ("$.zq", None)}
    assert row_of(third, "$.phone")["status"] != "accepted"


def test_a_drop_does_not_carry_to_another_target(tmp_path, files):
    other = write_json(tmp_path / "other.json", object_schema(**PLAIN, flag="boolean"))
    files[1].unlink()
    ari_cli.map_schemas(tmp_path / "a.json", other, files[1])
    with Terminal(tmp_path, "review", "maps") as terminal:
        terminal.see("$.zq: dropped")
        terminal.press(ENTER, "Enter next mapping")
        assert terminal.finish() == 0
    assert accepted_in(files[1]) == {(f"$.{name}",) * 2 for name in PLAIN}
