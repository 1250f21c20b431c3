import json

import pytest

from ari_cli import PlanOptions, advise, compile_mapping, map_schemas
from tests.support import write_jsonl

WORDS = "amber", "basil", "cedar", "dune", "ember", "fjord"
BEFORE = [{"id": f"k{number}7", "word": word} for number, word in enumerate(WORDS)]
AFTER = [
    {"key": each["id"], "code": each["word"][-1] + each["word"][:-1] + each["word"][1]} for each in BEFORE
]
WRONG = {"target": "$.code", "from": {"w": "$.word"}, "compute": "w[-1] + w[:-1]"}
RIGHT = WRONG | {"compute": "w[-1] + w[:-1] + w[1]"}
FILES = "before.jsonl", "after.jsonl"

pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.fixture(autouse=True)
def _examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_jsonl(tmp_path / "before.jsonl", BEFORE)
    write_jsonl(tmp_path / "after.jsonl", AFTER)


def exchange(folder, row, **options):
    """The open question, and what is left after this answer to it."""
    options = {"examples": FILES} | options
    (question,) = advise(*FILES, "advice.jsonl", questions="q.jsonl", **options).open_questions
    write_jsonl(folder / "a.jsonl", [{"id": question.id, "answer": json.dumps([row])}])
    return question, advise(*FILES, "advice.jsonl", answers="a.jsonl", **options)


def test_a_failing_rule_is_shown_its_fault_and_only_the_mended_one_is_kept(tmp_path):
    first, result = exchange(tmp_path, WRONG, send_values=True)
    assert first.paths == ("$.code",)
    assert '#1:"rambem"' in first.prompt
    assert (result.advice.rows, result.dropped.failing) == ((), 1)
    assert "amber" not in (tmp_path / "advice.jsonl").read_text()

    second, result = exchange(tmp_path, RIGHT, send_values=True)
    assert 'From $.word = "amber" it must give "rambem", and gives "rambe".' in second.prompt
    assert ([row.compute for row in result.advice.rows], result.open_questions) == ([RIGHT["compute"]], [])

    map_schemas(*FILES, "m.jsonl", examples=FILES, advice="advice.jsonl")
    migrate = compile_mapping("m.jsonl", options=PlanOptions(trust="all"))
    assert migrate({"id": "z", "word": "grove"}) == {"key": "z", "code": "egrovr"}


def test_an_invalid_expression_is_shown_its_error(tmp_path):
    _, result = exchange(tmp_path, WRONG | {"compute": "w.upper()"})
    assert "! Your row for it was not valid: compute" in result.open_questions[0].prompt


def test_it_asks_a_bounded_number_of_times_and_sends_no_value_unasked(tmp_path):
    exchange(tmp_path, WRONG, rounds=2)
    second, result = exchange(tmp_path, WRONG, rounds=2)
    assert "fails on 6 of 6 examples" in second.prompt
    assert not any(value in second.prompt for each in (*BEFORE, *AFTER) for value in each.values())
    assert result.open_questions == []


def test_a_failure_is_shown_with_its_own_input_where_one_line_holds_all_examples(tmp_path):
    (tmp_path / "after.json").write_text(json.dumps(AFTER))
    _, result = exchange(tmp_path, WRONG, send_values=True, examples=("before.jsonl", "after.json"))
    assert 'From $.word = "amber" it must give "rambem"' in result.open_questions[0].prompt
