import json
import os

import pytest

from ari_cli import AriError, advise, map_schemas
from ari_cli.artifacts.advice import read_advice
from tests.support import object_schema, write_json
from tests.support.advisers import ROWS, completion, mock_server, write_schemas

pytest.importorskip("openai")

KEY = "sk-test-0123456789"
GOOD = completion(json.dumps(ROWS))


@pytest.fixture(autouse=True)
def _own_key(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1,localhost")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)


def consult(folder, url, **options):
    return advise(*write_schemas(folder), folder / "advice.jsonl", llm="m", llm_url=url, **options)


def test_the_command_asks_once_counts_tokens_and_keeps_the_key_to_itself(ari, tmp_path):
    echoing = completion(json.dumps([row | {"reason": f"your key is {KEY}"} for row in ROWS]))
    with mock_server(echoing) as (url, requests):
        arguments = "advise", *write_schemas(tmp_path), "--llm", "m", "--llm-url", url, "-o", "advice.jsonl"
        done = ari(*arguments)
        written = (tmp_path / "advice.jsonl").read_text()
        assert consult(tmp_path, url).tally.questions == 0
    assert [(each["path"], each["model"], each["key"]) for each in requests] == [
        ("/v1/chat/completions", "m", f"Bearer {KEY}")
    ]
    assert "1 answer, 700 tokens in and 50 out; 9 rows of advice" in done.stderr
    assert KEY not in written + done.stderr
    assert (tmp_path / "advice.jsonl").read_text() == written
    assert sorted(file.name for file in tmp_path.iterdir()) == ["advice.jsonl", "source.json", "target.json"]


@pytest.mark.parametrize(
    "fault",
    [
        (429, {"error": {"message": "slow down"}}),
        (503, "busy"),
        (200, "<html>"),
        (200, {"choices": []}),
        completion(None),
        completion("I cannot help with that."),
        completion(json.dumps(ROWS[:2]), finish_reason="length"),
    ],
)
def test_a_passing_fault_is_retried(tmp_path, fault):
    with mock_server(fault, GOOD) as (url, _):
        result = consult(tmp_path, url)
    assert (len(result.advice.rows), result.tally.failures, result.open_questions) == (9, [], [])


def test_a_timeout_is_retried(tmp_path):
    with mock_server(None, GOOD) as (url, _):
        assert len(consult(tmp_path, url, timeout=1).advice.rows) == 9


def test_a_question_whose_answer_is_cut_off_comes_back_in_halves(tmp_path):
    with mock_server(completion("[", finish_reason="length"), GOOD) as (url, requests):
        consult(tmp_path, url)
    assert ["$.industry" in each["messages"][0]["content"] for each in requests] == [True, False, True]


@pytest.mark.parametrize(
    ("status", "tries", "step"),
    [(401, 1, "check OPENAI_API_KEY"), (404, 1, "check --llm"), (400, 1, "--budget"), (429, 4, "later")],
)
def test_a_lasting_fault_is_reported_without_the_key(tmp_path, status, tries, step):
    refusal = status, {"error": {"message": f"not with {KEY}"}}
    with mock_server(refusal) as (url, requests), pytest.raises(AriError, match=f"{status}.*{step}") as error:
        consult(tmp_path, url)
    assert KEY not in str(error.value)
    assert len(requests) == tries
    assert sorted(file.name for file in tmp_path.iterdir()) == ["source.json", "target.json"]


def test_a_run_that_was_stopped_pays_for_no_answer_twice(tmp_path):
    schema = write_json(tmp_path / "wide.json", object_schema(**{f"f{n}": "string" for n in range(300)}))
    output, nothing = tmp_path / "advice.jsonl", completion("[]")
    with mock_server(nothing, (401, {}), nothing) as (url, requests):
        with pytest.raises(AriError):
            advise(schema, schema, output, llm="m", llm_url=url)
        assert not output.exists()
        advise(schema, schema, output, llm="m", llm_url=url)
    first, refused, *rest = (each["messages"][0]["content"] for each in requests)
    assert (len(rest), rest[0], first in rest) == (2, refused, False)
    assert len(read_advice(output).asked) == 600


@pytest.mark.parametrize("url", ["", "127.0.0.1:1/v1", "http://127.0.0.1:x/v1", "http://127.0.0.1:1/\n"])
def test_a_malformed_url_is_refused(tmp_path, url):
    with pytest.raises(AriError, match="URL is not valid"):
        consult(tmp_path, url)


def test_the_advice_of_another_model_is_not_mixed_in(tmp_path):
    with mock_server(GOOD) as (url, _):
        consult(tmp_path, url)
        with pytest.raises(AriError, match="holds the advice of m;"):
            advise(*write_schemas(tmp_path), tmp_path / "advice.jsonl", llm="other", llm_url=url)


@pytest.mark.skipif("ARI_TEST_LLM_URL" not in os.environ, reason="needs a local server; see docs/advice.md")
def test_a_real_local_server_answers_and_its_small_model_does_no_harm(tmp_path):
    schemas, advice = write_schemas(tmp_path), tmp_path / "advice.jsonl"
    model = os.environ.get("ARI_TEST_LLM", "HuggingFaceTB/SmolLM2-135M-Instruct")
    tally = advise(*schemas, advice, llm=model, llm_url=os.environ["ARI_TEST_LLM_URL"], rounds=1).tally
    assert (tally.questions, tally.is_estimate) == (1, False)
    assert min(tally.tokens_in, tally.tokens_out) > 0
    matches = map_schemas(*schemas, advice=advice, warn=print).matches
    assert {("$.email", "$.email"), ("$.city", "$.city")} <= {(row.source, row.target) for row in matches}
