from random import Random

import pytest

from ari_cli.artifacts.scores import read_scores, write_scores
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.proposal import solve
from ari_cli.support.errors import AriError
from tests.solving.instances import RandomProblem
from tests.support import FIXTURES, rows_of, write_jsonl

SCORES = FIXTURES / "solver" / "scores.jsonl"
HEADER, *BODY, END = rows_of(SCORES.read_text("utf-8"))
CITY, NAME, LOOSE = ["$.ship.city", "$.delivery.town"], ["$.name", "$.customer"], ["$.name", "$.delivery"]
BEST = [("$.name", "$.customer"), ("$.ship", "$.delivery"), ("$.ship.city", "$.delivery.town")]


def matches_in(output):
    return [(row["source"], row["target"]) for row in rows_of(output) if row["kind"] == "match"]


def field(path, parent="$"):
    return {"kind": "field", "side": "source", "path": path, "parent": parent}


def candidate(pair, score=1):
    return {"kind": "candidate", "source": pair[0], "target": pair[1], "score": score}


def test_a_scores_file_that_a_person_wrote_is_solved(ari):
    output = ari("solve", stdin=SCORES.read_text("utf-8")).stdout
    header, *rows = rows_of(output)
    assert matches_in(output) == BEST
    assert header["solver"] == {"optimal": True, "objective": 7.0, "gap": 0.0}
    assert [row["source"] or row["target"] for row in rows if row["kind"] == "unmatched"] == [
        "$.bill",
        "$.bill.city",
        "$.contact",
    ]
    assert rows[0]["alternatives"] == [{"path": "$.contact", "confidence": 0.92}]


def test_a_further_match_must_pay_its_cost(ari):
    output = ari("solve", SCORES, "--cardinality", "many-to-many").stdout
    assert sorted(matches_in(output)) == sorted([*BEST, ("$.name", "$.contact")])
    assert rows_of(output)[0]["solver"]["objective"] == 7.5


def test_row_order_path_spelling_and_line_ends_change_nothing(ari, tmp_path):
    text = write_jsonl(tmp_path / "saved.jsonl", [HEADER, *BODY[::-1], END]).read_text("utf-8")
    text = text.replace('"target": "$.customer"', '"target": "$[\'customer\']"').replace("\n", "\r\n\r\n")
    (tmp_path / "saved.jsonl").write_text(text, "utf-8-sig")
    assert sorted(matches_in(ari("solve", "saved.jsonl").stdout)) == BEST


def test_no_candidates_leave_every_field_unmatched(tmp_path):
    fields = [row for row in BODY if row["kind"] == "field"]
    for rows in fields, fields[:1], []:
        mapping = solve(read_scores(write_jsonl(tmp_path / "s.jsonl", [HEADER, *rows, END])), SolveOptions())
        assert [row.kind for row in mapping.rows] == ["unmatched"] * len(rows)


@pytest.mark.parametrize("seed", range(10))
def test_scores_survive_their_file(tmp_path, seed):
    scores = RandomProblem(Random(seed)).scores
    write_scores(scores, tmp_path / "scores.jsonl")
    read = read_scores(tmp_path / "scores.jsonl")
    assert read.header == scores.header
    assert [(f.path, f.parent) for f in read.targets] == [(f.path, f.parent) for f in scores.targets]
    for name in "candidates", "unary", "edges", "pairwise", "exclusions":
        assert getattr(read, name).tolist() == getattr(scores, name).tolist()


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (candidate(["$.nmae", "$.customer"]), "no field $.nmae; did you mean $.name?"),
        (candidate(NAME), "a candidate twice"),
        (candidate(LOOSE, "1.5"), "score"),
        (candidate(LOOSE, True), "score"),
        (candidate(LOOSE, float("nan")), "score"),
        (candidate(LOOSE, 1e30), "score"),
        (candidate(LOOSE) | {"scroe": 1}, "scroe"),
        ({"kind": "candidate", "source": "$.name", "score": 1}, "target"),
        ({"kind": "pairwise", "first": LOOSE, "second": CITY, "score": 1}, "is no candidate"),
        ({"kind": "pairwise", "first": CITY, "second": CITY, "score": 1}, "the same candidate"),
        ({"kind": "pairwise", "first": CITY, "second": ["$.ship", "$.delivery"], "score": 1}, "already have"),
        ({"kind": "exclusion", "first": CITY, "second": ["$.name"]}, "second"),
        ({"kind": "match"}, "unexpected kind"),
        (field("$.name"), "listed twice"),
        (field("$"), "the whole record"),
        (field("name"), "not a field path"),
        (field("$.a.b", "$.a"), "the parent $.a is no source field"),
        (field("$.a", "$.a"), "its own ancestor"),
        ([1], "not a JSON object"),
    ],
)
def test_a_bad_row_is_named_with_its_line(tmp_path, row, cause):
    with pytest.raises(AriError) as raised:
        read_scores(write_jsonl(tmp_path / "scores.jsonl", [HEADER, *BODY, row, END]))
    assert f"scores.jsonl, line {len(BODY) + 2}: " in str(raised.value)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        ([], [], "is empty"),
        ([HEADER, *BODY], [], "cut off"),
        ([HEADER | {"artifact": "features"}, END], [], "found a features file"),
        ([HEADER | {"version": 2}, END], [], "upgrade ari"),
        ([HEADER | {"penalties": {"hierarchy": -1}}, END], [], "penalties.hierarchy"),
        ([HEADER | {"constraints": {"pins": [NAME], "bans": [NAME]}}, *BODY, END], [], "contradictory"),
        ([HEADER, END], ["--time-limit", "nan"], "no time limit"),
        ([HEADER, END], ["--node-limit", "-1"], "no node limit"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_the_output_alone(ari, tmp_path, rows, options, cause):
    write_jsonl(tmp_path / "scores.jsonl", rows)
    (tmp_path / "mapping.jsonl").write_text("earlier")
    (message,) = ari("solve", "scores.jsonl", *options, "-o", "mapping.jsonl", status=2).stderr.splitlines()
    assert cause in message
    assert (tmp_path / "mapping.jsonl").read_text() == "earlier"
