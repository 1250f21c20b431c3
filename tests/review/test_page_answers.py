"""The answers file, written here as the page writes it."""

import pytest

import ari_cli
from ari_cli import pipeline
from ari_cli.api.rescoring import Rescorer
from ari_cli.review.page_answers import take_answers
from ari_cli.review.seen_rows import rows_by_ends, seen_digest
from tests.mapping.project import Project, choice, pair
from tests.review.customers import accepted_in, edit_row, mapped, rejected_in, row_of
from tests.support import write_jsonl

HEADER = {"kind": "header", "artifact": "answers", "version": 1}
EMAIL, PHONE, TIER = ("$.email", "$.emailAddress"), ("$.phone", "$.telephone"), ("$.tier", "$.loyaltyTier")
ACCEPT, NONE = {"decision": "accept"}, {"decision": "no-counterpart"}


@pytest.fixture
def file(tmp_path):
    return mapped(tmp_path, "$.email", "$.phone", "$.tier")


def chosen(source, target):
    return {"decision": "choose", "pair": [source, target]}


def answers_to(file, said):
    rows = rows_by_ends(ari_cli.read_mapping(file))
    lines = [
        {"source": source, "target": target, **answer}
        | ({"seen": seen_digest(rows[source, target])} if (source, target) in rows else {})
        for (source, target), answer in said.items()
    ]
    return write_jsonl(file.with_name("answers.jsonl"), [HEADER, *lines])


def take(file, answers, warn=print):
    def start(mapping):
        return Rescorer(pipeline.reopen(mapping)).review(mapping)

    taken = take_answers(ari_cli.read_mapping(file), answers, start, warn)
    ari_cli.write_mapping(taken.mapping, file)
    return taken


def test_the_command_refuses_answers_whose_rows_have_changed_and_takes_the_others(ari, file):
    answers = answers_to(file, {EMAIL: ACCEPT, PHONE: ACCEPT | {"comment": "from the desk"}, TIER: ACCEPT})
    edit_row(file, "$.phone", convert={"default": ""})
    edit_row(file, "$.tier", confidence=0.51, alternatives=[])  # as after any rerun
    done = ari("review", file, "--answers", answers, status=1)
    assert "line 3: $.phone -> $.telephone: the row has changed since" in done.stderr
    assert "from the desk" in done.stderr
    assert {EMAIL, TIER} <= accepted_in(file) and PHONE not in accepted_in(file)


def test_a_change_of_the_schema_changes_the_row(tmp_path):
    project = Project(tmp_path, {"email": "string"}, {"email": "string"}).map()
    answers = answers_to(project.file, {("$.email", "$.email"): ACCEPT})
    project.write(target={"email": {"type": "string", "maxLength": 5}})
    (refusal,) = take(project.map().file, answers).refused
    assert "the row has changed since" in refusal and accepted_in(project.file) == set()


def test_the_same_answers_again_change_nothing(file):
    said = {EMAIL: ACCEPT | {"comment": "a"}, TIER: NONE | {"comment": "b"}}
    answers = answers_to(file, said | {PHONE: chosen("$.phone", "$.loyaltyTier") | {"comment": "c"}})
    assert take(file, answers).refused == []
    once = file.read_bytes()
    again = take(file, answers)
    assert (again.count, again.refused, file.read_bytes()) == (3, [], once)
    notes = [row_of(file, source)["note"] for source in ("$.email", "$.tier", "$.phone")]
    assert [note.rpartition("comment: ")[2] for note in notes] == ["a", "b", "c"]


def test_a_comment_on_a_replaced_row_goes_to_the_chosen_pair(file):
    answers = answers_to(file, {EMAIL: {"comment": "never used"}, PHONE: chosen("$.phone", "$.emailAddress")})
    assert take(file, answers).refused == take(file, answers).refused == []
    assert row_of(file, "$.phone")["note"].endswith("comment: never used")


def test_two_sources_can_swap_their_targets(file):
    swapped = ("$.email", "$.telephone"), ("$.phone", "$.emailAddress")
    take(file, answers_to(file, {EMAIL: chosen(*swapped[0]), PHONE: chosen(*swapped[1])}))
    assert {(source, row_of(file, source)["target"]) for source, _ in swapped} == set(swapped)
    assert rejected_in(file) == {EMAIL, PHONE}


def test_a_row_written_by_hand_is_not_changed_by_getting_its_shapes(tmp_path):
    project = Project(tmp_path, {"email": "string"}, {"email": "string"})
    write_jsonl(project.file, [pair("email", "email")])
    answers = answers_to(project.file, {("$.email", "$.email"): NONE})
    assert take(project.map().file, answers).refused == [] and project.pairs == {}


def test_no_answer_overrules_a_decision_that_its_reviewer_did_not_see(file):
    answers = answers_to(file, {EMAIL: NONE, TIER: chosen("$.tier", "$.telephone")})
    edit_row(file, "$.email", status="accepted")
    edit_row(file, "$.phone", status="accepted")
    first, second = take(file, answers).refused
    assert "was accepted since" in first and "another decision fills $.telephone" in second
    assert {EMAIL, PHONE} <= accepted_in(file)


def test_a_decision_that_the_reviewer_saw_is_replaced(file):
    seen = seen_digest(rows_by_ends(ari_cli.read_mapping(file))["$.rep", "$.accountOwner"])
    take(file, answers_to(file, {PHONE: chosen("$.phone", "$.accountOwner") | {"replaces": [seen]}}))
    assert ("$.phone", "$.accountOwner") in accepted_in(file) and ("$.rep", "$.accountOwner") in rejected_in(
        file
    )


def test_a_comment_alone_keeps_its_row_open_through_a_rerun(file, tmp_path):
    take(file, answers_to(file, {EMAIL: {"comment": "work or private?"}}))
    ari_cli.map_schemas(tmp_path / "shop.json", tmp_path / "crm.json", file)
    row = row_of(file, "$.email")
    assert (row["status"], row["note"]) == ("needs-review", "comment: work or private?")


def test_a_chosen_pair_whose_conversion_is_a_guess_stays_open(tmp_path):
    project = Project(tmp_path, {"state": choice("A", "Q")}, {"phase": choice("active", "closed")})
    project.decide(pair("state", None), pair(None, "phase"))
    warnings = []
    take(
        project.file,
        answers_to(project.file, {("$.state", None): chosen("$.state", "$.phase")}),
        warnings.append,
    )
    assert "its conversion needs review" in warnings[0]
    assert (
        project.map().pairs == {"$.state": "$.phase"} and project.row("$.state")["status"] == "needs-review"
    )


def test_a_constant_can_be_turned_down_and_a_copied_field_dropped(tmp_path):
    project = Project(
        tmp_path, {"id": "string", "pin": "string"}, {"id": "string", "pin": "string", "v": "integer"}
    )
    project.decide({"kind": "same"}, pair(None, "v", constant=2))
    take(project.file, answers_to(project.file, {(None, "$.v"): NONE, ("$.pin", "$.pin"): NONE}))
    assert ari_cli.compile_mapping(project.file)({"id": "a", "pin": "1"}) == {"id": "a"}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([pair("email", "emailAddress")], "line 1: not an answers file"),
        ([HEADER, pair("email", "emailAddress", decision="maybe")], "line 2: decision"),
        ([HEADER, pair("email", "emailAddress", decision="choose")], 'and a "pair" go together'),
        ([HEADER, pair(None, None, decision="accept")], 'needs the "seen"'),
    ],
)
def test_a_bad_file_gets_one_message(tmp_path, lines, message):
    mapping = write_jsonl(tmp_path / "m.jsonl", [pair("email", "emailAddress")])
    with pytest.raises(ari_cli.AriError, match=message):
        take(mapping, write_jsonl(tmp_path / "answers.jsonl", lines))
