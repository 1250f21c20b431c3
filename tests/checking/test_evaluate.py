import pytest

from ari_cli.artifacts.gold import read_gold
from ari_cli.artifacts.mapping import read_mapping
from ari_cli.checking.evaluation import evaluate
from tests.support import FIXTURES, rows_of, write_jsonl

SCORES = FIXTURES / "solver" / "scores.jsonl"
GOLD = [("$.name", "$.contact"), ("$.ship.city", "$.delivery.town"), ("$.bill", "$.customer")]


def bare(file, pairs):
    return write_jsonl(file, [{"source": source, "target": target} for source, target in pairs])


def metrics_of(folder, predicted, gold, judged="all"):
    mapping = read_mapping(bare(folder / "mapping.jsonl", predicted))
    return evaluate(mapping, read_gold(bare(folder / "gold.jsonl", gold), judged)).metrics


@pytest.fixture
def solved(ari, tmp_path):
    ari("solve", SCORES, "-o", "mapping.jsonl")
    bare(tmp_path / "gold.jsonl", GOLD)
    return "mapping.jsonl", "gold.jsonl"


def test_figures_and_errors(ari, solved):
    metrics, *errors = rows_of(ari("evaluate", *solved).stdout)
    assert metrics.pop("recall_at") == pytest.approx({"1": 1 / 3, "3": 2 / 3, "5": 2 / 3})
    counts = {"kind": "metrics", "right": 1, "wrong": 1, "missed": 2, "unjudged": 1}
    assert metrics == pytest.approx(counts | {"precision": 1 / 2, "recall": 1 / 3, "f1": 0.4, "mrr": 0.5})
    assert [(row["error"], *row["pair"], row.get("rank")) for row in errors] == [
        ("wrong", "$.name", "$.customer", None),
        ("missed", "$.name", "$.contact", 2),
        ("missed", "$.bill", "$.customer", None),
    ]


def test_min_f1_sets_the_exit_status(ari, solved):
    ari("evaluate", *solved, "--min-f1", 0.4)
    done = ari("evaluate", *solved, "--min-f1", 0.41, status=1)
    assert "F1 is 0.4000, below --min-f1 0.41" in done.stderr
    assert rows_of(done.stdout)[0]["f1"] == 0.4
    assert "from 0 to 1" in ari("evaluate", *solved, "--min-f1", 90, status=2).stderr


def test_bad_gold_is_refused(ari, solved, tmp_path):
    bare(tmp_path / "typo.jsonl", [GOLD[0], ("$.ship.cty", "$.delivery.town")])
    assert "typo.jsonl, line 2: the source schema has no field $.ship.cty; did you mean $.ship.city?" in (
        ari("evaluate", "mapping.jsonl", "typo.jsonl", status=2).stderr
    )
    assert "no accepted pair" in ari("evaluate", *solved[::-1], status=2).stderr
    assert "also an input" in ari("evaluate", *solved, "-o", "gold.jsonl", status=2).stderr


@pytest.mark.parametrize(("judged", "wrong"), [("all", 4), ("sources", 1), ("targets", 2)])
def test_partial_gold_judges_only_what_it_lists(tmp_path, judged, wrong):
    gold = [("$.a", "$.x"), ("$.b", None), (None, "$.y"), (None, "$.z")]
    predicted = [("$.a", "$.x"), ("$.b", "$.u"), ("$.c", "$.y"), ("$.d", "$.z"), ("$.e", "$.v")]
    metrics = metrics_of(tmp_path, predicted, gold, judged)
    assert (metrics.right, metrics.wrong, metrics.unjudged) == (1, wrong, 4 - wrong)
    assert metrics.f1 == 2 / (2 + wrong)


def test_two_containers_count_only_once_the_gold_lists_one(tmp_path):
    leaves, containers = ("$.a[*].b", "$.x.y"), ("$.a", "$.x")
    assert metrics_of(tmp_path, [containers, leaves], [leaves]).f1 == 1
    assert metrics_of(tmp_path, [containers, leaves], [leaves, ("$.a", None)]).precision == 0.5


def test_spelling_and_repeated_rows_change_nothing(tmp_path):
    pair, respelled = ("$.a.*.b", "$.x"), ("$['a'][*].b", '$["x"]')
    metrics = metrics_of(tmp_path, [pair, pair], [respelled, respelled])
    assert (metrics.right, metrics.f1) == (1, 1)


def test_a_half_reviewed_mapping_judges_only_its_decisions(tmp_path):
    rows = [
        {"source": "$.a", "target": "$.x", "status": "accepted"},
        {"source": "$.b", "target": "$.y", "status": "confident"},
        {"kind": "rejected", "pair": ["$.c", "$.z"]},
    ]
    mapping = read_mapping(bare(tmp_path / "mapping.jsonl", [("$.a", "$.x"), ("$.b", "$.y"), ("$.c", "$.z")]))
    metrics = evaluate(mapping, read_gold(write_jsonl(tmp_path / "gold.jsonl", rows))).metrics
    assert (metrics.right, metrics.wrong, metrics.unjudged) == (1, 1, 1)
