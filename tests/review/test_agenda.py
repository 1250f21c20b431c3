"""What the terminal asks, and what Enter may decide."""

import random

import pytest

from ari_cli.api.reviewing import ReviewFile
from ari_cli.api.saved_mapping import PlanOptions
from ari_cli.artifacts.gold import read_gold
from ari_cli.cli.terminal import showing_progress
from ari_cli.cli.views.review_body import body
from ari_cli.mapping.decisions import ends, subjects_of
from ari_cli.review.answers import open_rows
from ari_cli.review.entries import Room
from ari_cli.review.subtrees import is_below
from tests.mapping.project import GOLD, ORDERS, Project, pair
from tests.review.simulated import Reviewer
from tests.support import object_schema, write_jsonl

PLAIN = dict.fromkeys(["email", "city", "phone"], "string")


def session_of(file):
    return ReviewFile(str(file), None, PlanOptions(), None, print, showing_progress).session()


def screen(session):
    return "\n".join(text for _, text in body(session))


def switches(prefix, count):
    return {f"{prefix}{number}": "boolean" for number in range(count)}


def test_the_smaller_side_is_asked_and_a_subtree_of_the_other_is_one_line(tmp_path):
    project = Project(
        tmp_path, PLAIN | {"zq": object_schema(**switches("k", 60)), "wx": "boolean"}, PLAIN
    ).map()
    session = session_of(project.file)
    assert [entry.subject for entry in session.question.entries] == [
        ("target", f"$.{name}") for name in PLAIN
    ]
    session.accept(session.question)
    assert "$.zq with 60 fields: dropped  (k0, k1," in screen(session)
    session.turn(session.question)
    assert "$.zq.k0: dropped" in screen(session)
    while session.question:
        session.accept(session.question)
    assert session.review.answers == 3 and {row["status"] for row in project.rows} == {"accepted"}


def test_enter_takes_a_plausible_counterpart_and_no_list_drops_its_field(tmp_path):
    source = PLAIN | {"zq": object_schema(wx="boolean", kj="boolean")}
    project = Project(
        tmp_path, source, PLAIN | {"vy": object_schema(wx={"type": "string", "format": "date"})}
    )
    assert (
        "$.zq.wx"
        not in project.map({"forbid": [{"source": "$.zq", "target": "$.vy"}]}, hierarchy="strict").pairs
    )
    session = session_of(project.file)
    asked = session.question
    session.show_drops(asked)
    assert "$.zq.kj" in screen(session) and "$.zq.wx" not in screen(session)
    assert asked.choices[:2] == [("$.zq.wx", "$.vy.wx"), None] and asked.selected == 0


@pytest.mark.parametrize("seed", range(3))
def test_enter_decides_only_what_the_screen_shows(ari, tmp_path, seed):
    ari("map", *ORDERS, "-o", "m.jsonl")
    chance, session = random.Random(seed), session_of(tmp_path / "m.jsonl")
    room = Room(lines=chance.randint(4, 12), columns=60)
    session.resize(room)
    while question := session.question:
        if chance.random() < 0.2:
            session.select(chance.randrange(len(question.entries) or 1))
            session.nothing_below(question)
            continue
        shown, before = screen(session), set(map(ends, open_rows(session.review.mapping)))
        assert (
            len(question.entries) < 2
            or sum(room.height(each.text) for each in question.entries) <= room.lines
        )
        folded = [entry.subject for entry in question.entries if entry.is_folded]
        session.accept(question)
        for row in session.review.decisions:
            for side, path in subjects_of(row) if ends(row) in before and row.kind != "rejected" else ():
                is_folded = any(on == side and is_below(path, top) for on, top in folded)
                assert path in shown or (is_folded and row.kind == "unmatched")


def test_a_long_review_opens_with_its_subtrees_and_enter_decides_none(tmp_path):
    groups = {name: object_schema(**PLAIN) for name in ("home", "work")}
    project = Project(tmp_path, groups | switches("k", 700), groups).map()
    session = session_of(project.file)
    assert "Source $.home: 3 open rows, 3 proposed matches" in screen(session)
    session.select([entry.subject for entry in session.question.entries].index(("source", "$.home")))
    session.nothing_below(session.question)
    session.accept(session.question)
    assert not session.question.is_overview
    decided = {row["source"] for row in project.rows if row.get("status") == "accepted"}
    assert decided == {"$.home", *(f"$.home.{name}" for name in PLAIN)}


def test_a_reviewer_reaches_the_gold_with_far_fewer_answers_than_rows(ari, tmp_path):
    ari("map", *ORDERS, "-o", "m.jsonl")
    reviewer = Reviewer(session := session_of(tmp_path / "m.jsonl"), read_gold(GOLD))
    rows = session.left
    reviewer.finish()
    assert reviewer.errors() == 0 and reviewer.answers <= rows / 2


def test_a_match_that_an_adviser_disputes_is_asked_first_and_alone(tmp_path):
    advised = [pair("email", "email"), pair("city", "city"), pair("phone", "zq", confidence=0.3)]
    advice = write_jsonl(tmp_path / "advice.jsonl", advised)
    project = Project(tmp_path, PLAIN, PLAIN | {"zq": "string"}).map(advice=[advice])
    assert "adviser" in project.row("$.phone")["note"]
    question = session_of(project.file).question
    assert question.subject == ("source", "$.phone") and not question.entries
