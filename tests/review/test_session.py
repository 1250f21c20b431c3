import json
import signal

import ari_cli
from tests.review.customers import RIGHT, accepted_in, edit_row, mapped, rejected_in, row_of
from tests.review.terminal import DOWN, ENTER, ESCAPE, Terminal
from tests.support import object_schema, write_json

ADDRESS = [source for source in RIGHT if source.startswith("$.address")]


def test_a_question_shows_both_fields_and_the_reasons_and_every_answer_can_be_undone(tmp_path):
    file = mapped(tmp_path, "$.tier")
    original = file.read_bytes()
    with Terminal(tmp_path, "review", "m.jsonl") as terminal:
        terminal.see(
            "Source  $.tier  string", '"basic", "gold"', "Target  $.loyaltyTier", '"lookup"', "  the "
        )
        terminal.press("u", "nothing to undo")
        terminal.press("n", "Every row is decided")
        assert ("$.tier", None) in accepted_in(file)
        assert rejected_in(file) == {("$.tier", "$.loyaltyTier")}
        terminal.press("u", "Undone", "> 1  $.loyaltyTier")
        assert file.read_bytes() == original
        terminal.press("r", "Rejected", "> 1  no counterpart")
        assert row_of(file, "$.tier")["status"] != "accepted"
        terminal.press("us", "Only skipped rows are left")
        assert terminal.finish() == 0
    assert file.read_bytes() == original


def test_choosing_searching_and_a_further_counterpart_are_saved_even_if_ari_is_killed(tmp_path):
    file = mapped(tmp_path, "$.email")
    with Terminal(tmp_path, "review", "m.jsonl") as terminal:
        terminal.see("> 1  $.emailAddress")
        terminal.press("2", "> 2")
        terminal.press(DOWN, "> 3")
        terminal.press("/qqzzx", "nothing found")
        terminal.press(ENTER + ESCAPE, "> 1  $.emailAddress", "0 answered")
        terminal.press("/account ownr", ">    $.accountOwner", "Already settled with $.rep")
        terminal.press(ENTER, "1 answered")
        terminal.press("+/telephone" + ENTER, "2 answered")
        terminal.process.kill(signal.SIGKILL)
    decided = {("$.email", "$.accountOwner"), ("$.email", "$.telephone"), ("$.rep", "$.accountOwner")}
    assert accepted_in(file) >= decided
    assert rejected_in(file) == {("$.email", "$.emailAddress")}


def test_a_group_is_listed_before_it_is_accepted_and_the_other_end_can_be_asked(tmp_path):
    file = mapped(tmp_path, *ADDRESS)
    with Terminal(tmp_path, "review", "m.jsonl", size=(24, 80)) as terminal:
        terminal.see("4 to review in about 1 question", "$.address.zip -> $.postalAddress.postalCode")
        terminal.press("\t", "> 1  $.postalAddress", "Below it: 3 open rows")
        terminal.press("\t", "> 1  $.address")
        terminal.press("g", "Accept these 4 rows?", "$.postalAddress.postalCode <- $.address.zip")
        assert len(accepted_in(file)) == len(RIGHT) - 4
        terminal.press(ENTER, "Every row is decided")
        assert terminal.finish("\x03") == 0
    assert accepted_in(file) == set(RIGHT.items())


def test_an_edit_made_elsewhere_is_never_written_over_and_a_stop_restores_the_terminal(tmp_path):
    file = mapped(tmp_path, "$.email")
    with Terminal(tmp_path, "review", "m.jsonl") as terminal:
        terminal.see("> 1  $.emailAddress")
        edit_row(file, "$.id", note="mine")
        edited = file.read_bytes()
        terminal.press(ENTER, "Not saved", "changed elsewhere", "0 answered")
        terminal.process.kill(signal.SIGTERM)
        assert terminal.finish("") == 128 + signal.SIGTERM
        assert "\x1b[?1049l" in terminal.raw  # the screen is given back
    assert file.read_bytes() == edited


def test_control_characters_in_a_schema_never_reach_the_terminal(tmp_path):
    title = "\x1b]0;owned\x07"
    schema = object_schema(
        **{f"name\x9b2J{title}": {"type": "string", "description": title, "enum": [title]}}
    )
    source, target = (write_json(tmp_path / name, schema) for name in ("s.json", "t.json"))
    ari_cli.map_schemas(source, target, tmp_path / "m.jsonl")
    with Terminal(tmp_path, "review", "m.jsonl") as terminal:
        terminal.see("\\x1b]0;owned", json.dumps(title))
        terminal.press(ENTER, "Every row is decided")
        assert terminal.finish() == 0
        assert title not in terminal.raw and "\x9b" not in terminal.raw
