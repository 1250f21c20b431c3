"""The order of questions and the solving again, on scores that the tests state."""

import random
from types import SimpleNamespace

import pytest

from ari_cli import pipeline
from ari_cli.artifacts.mapping_rows import Match, Rejected
from ari_cli.artifacts.scores import read_scores
from ari_cli.mapping.decisions import ends
from ari_cli.review.answers import instead, no_counterpart, open_rows, rows_about
from ari_cli.review.history import Review
from ari_cli.review.priorities import subject_of
from tests.support import write_jsonl


def review_of(folder, scores, pairwise=(), decisions=()):
    sides = {"source": {pair[0] for pair in scores}, "target": {pair[1] for pair in scores}}
    rows = [{"kind": "header", "artifact": "scores", "version": 1}]
    rows += [
        {"kind": "field", "side": s, "path": f"$.{n}"} for s, names in sides.items() for n in sorted(names)
    ]
    rows += [
        {"kind": "candidate", "source": f"$.{s}", "target": f"$.{t}", "score": v}
        for (s, t), v in scores.items()
    ]
    rows += [
        {
            "kind": "pairwise",
            "first": [f"$.{n}" for n in one],
            "second": [f"$.{n}" for n in other],
            "score": 1.0,
        }
        for one, other in pairwise
    ]
    stated = read_scores(write_jsonl(folder / "scores.jsonl", [*rows, {"kind": "end"}]))

    def solve(mapping):
        return pipeline.solve(stated, decisions=mapping.rows)

    return Review(
        pipeline.solve(stated), decisions, SimpleNamespace(scores=stated, rescores=False, solve=solve)
    )


def pairs(review):
    return {row.source[2:] + row.target[2:] for row in review.mapping.matches}


def choose(review, source, target):
    chosen = Match(source=source, target=target, status="confident")
    review.answer(instead(rows_about(review.mapping, ("source", source)), [chosen]))


def test_one_answer_corrects_its_rival_and_its_neighbours(tmp_path):
    scores = {"ax": 2.1, "by": 2.1, "ay": 2.0, "bx": 2.0, "cv": 2.1, "dw": 2.1, "cw": 2.0, "dv": 2.0}
    review = review_of(tmp_path, scores, pairwise=[("ax", "cv"), ("ay", "cw")])
    assert pairs(review) == {"ax", "by", "cv", "dw"}
    choose(review, "$.a", "$.y")
    assert pairs(review) == {"ay", "bx", "cw", "dv"}
    review.undo()
    assert pairs(review) == {"ax", "by", "cv", "dw"}


def test_changed_decisions_come_first_then_contested_then_doubtful_rows(tmp_path):
    scores = {"av": 9.0, "bw": 0.5, "cx": 0.5, "cy": 0.4, "dy": 8.0, "ez": 9.0}
    held = Match(
        source="$.e", target="$.z", status="needs-review", stale=[{"id": "field-moved", "message": "was $.f"}]
    )
    questions = review_of(tmp_path, scores, decisions=(held,)).questions()
    assert [row.source for row in questions[:3]] == ["$.e", "$.c", "$.b"]


@pytest.mark.parametrize("seed", range(5))
def test_any_answers_end_the_review_with_every_field_decided_and_all_can_be_undone(tmp_path, seed):
    chance = random.Random(seed)
    review = review_of(tmp_path, {s + t: chance.uniform(-3, 3) for s in "abcd" for t in "wxyz"})
    states = [(review.decisions, pairs(review))]
    while questions := review.questions():
        row, (side, path) = questions[0], subject_of(questions[0])
        move = chance.choice(["accept", "none", "reject", "choose"])
        if move == "choose" and side == "source":
            choose(review, path, f"$.{chance.choice('wxyz')}")
        elif move == "reject" and isinstance(row, Match):
            review.answer([Rejected(pair=ends(row))])
        else:
            review.answer(
                no_counterpart(review.mapping, (side, path)) if move == "none" else instead([], [row])
            )
        states.append((review.decisions, pairs(review)))
        said = [ends(row) for row in review.mapping.rows]
        assert len(said) == len(set(said)) and set(map(ends, review.decisions)) <= set(said)
        assert len(states) < 40
    assert not open_rows(review.mapping)
    assert len({path for row in review.decisions for path in ends(row)} - {None}) == 8
    for state in states[-2::-1]:
        review.undo()
        assert (review.decisions, pairs(review)) == state


@pytest.mark.parametrize(("verdict", "asked_next"), [("right", "$.z"), ("wrong", "$.m")])
def test_answers_teach_how_far_to_trust_doubtful_proposals(tmp_path, verdict, asked_next):
    review = review_of(tmp_path, dict.fromkeys(["aA", "bB", "cC", "dD", "eE", "mM"], 0.5) | {"zZ": -9.0})
    for row in review.mapping.matches[:5]:
        review.answer(instead([], [row]) if verdict == "right" else [Rejected(pair=ends(row))])
    assert review.questions()[0].source == asked_next
