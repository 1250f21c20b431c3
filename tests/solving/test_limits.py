"""A search that is cut short, by a limit, a signal or a broken CBC."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from ari_cli.artifacts.scores import write_scores
from ari_cli.solving import cbc
from ari_cli.solving.options import SolveOptions
from ari_cli.solving.solver import solve_problem
from tests.solving.generated import tangle
from tests.solving.instances import matched_paths
from tests.solving.processes import wait_for
from tests.support import rows_of

ENDLESS = "--node-limit", "1000000000"


@pytest.fixture
def hard(tmp_path):
    write_scores(tangle(12), tmp_path / "hard.jsonl")
    return tmp_path / "hard.jsonl"


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    folder = tmp_path / "temp files é"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder


def value_of(scores, matches):
    assert len({source for source, _ in matches}) == len({target for _, target in matches}) == len(matches)
    pairs = [
        (scores.sources[source].path, scores.targets[target].path) for source, target in scores.candidates
    ]
    chosen = [pair in matches for pair in pairs]
    terms = zip(scores.edges, scores.pairwise, strict=True)
    return scores.unary[chosen].sum() + sum(
        term for (one, other), term in terms if chosen[one] and chosen[other]
    )


@pytest.mark.parametrize(
    ("stop", "limits"),
    [
        ("node-limit", ["--node-limit", 0]),
        ("time-limit", ["--time-limit", 0, *ENDLESS]),
        ("time-limit", ["--time-limit", 0.5, *ENDLESS]),
    ],
)
def test_a_limit_gives_a_feasible_mapping_marked_as_unproven(ari, hard, stop, limits):
    done = ari("solve", hard, *limits)
    header, *rows = rows_of(done.stdout)
    matches = {(row["source"], row["target"]) for row in rows if row["kind"] == "match"}
    assert (header["solver"]["optimal"], header["solver"]["stopped_by"]) == (False, stop)
    assert header["solver"]["objective"] == pytest.approx(value_of(tangle(12), matches))
    assert header["solver"]["objective"] > 10
    assert "not proven optimal" in done.stderr
    assert f"raise --{stop}" in done.stderr


def test_a_node_limit_stops_at_the_same_place_and_its_gap_covers_the_optimum():
    scores = tangle(7)
    best = solve_problem(scores, SolveOptions()).report
    first, second = (solve_problem(scores, SolveOptions(node_limit=0)) for _ in range(2))
    assert (best.optimal, best.gap, first.report.optimal) == (True, 0, False)
    assert (first.report, first.pairs.tolist()) == (second.report, second.pairs.tolist())
    assert first.report.objective <= best.objective <= first.report.objective * (1 + first.report.gap)


@pytest.mark.parametrize(
    ("script", "stop"),
    [
        ("exec sleep 600", "time-limit"),
        ("kill -SEGV $$", "solver-failure"),
        ("printf 'Result - Optimal solution found\\nObjective value: -99\\n'", "solver-failure"),
    ],
    ids=["overruns", "crashes", "claims-too-much"],
)
def test_cbc_is_not_taken_at_its_word(tmp_path, monkeypatch, script, stop):
    stand_in = tmp_path / "cbc"
    stand_in.write_text(f"#!/bin/sh\n{script}\n")
    stand_in.chmod(0o755)
    monkeypatch.setattr(cbc, "_executable", lambda: str(stand_in))
    scores = tangle(5)
    solution = solve_problem(scores, SolveOptions(time_limit=0))
    assert (solution.report.optimal, solution.report.stopped_by) == (False, stop)
    assert solution.report.objective == pytest.approx(value_of(scores, matched_paths(scores, solution)))
    assert solution.report.objective > 0


def test_a_node_limit_of_zero_is_not_passed_on_since_cbcbox_reads_it_as_none(monkeypatch):
    run, commands = cbc._output_of, []

    def recording(command, *rest):
        commands.append(command)
        return run(command, *rest)

    monkeypatch.setattr(cbc, "_output_of", recording)
    assert solve_problem(tangle(7), SolveOptions(node_limit=0)).report.stopped_by == "node-limit"
    (command,) = commands
    assert command[command.index("-maxNodes") + 1] == "1"


def test_a_space_in_the_temporary_path_changes_nothing(ari, tmp_path, scratch):
    write_scores(tangle(5), tmp_path / "scores.jsonl")
    output = ari("solve", "scores.jsonl").stdout
    assert rows_of(output)[0]["solver"]["optimal"]
    assert output == ari("solve", "scores.jsonl", env=os.environ | {"TMPDIR": str(tmp_path)}).stdout
    assert not list(scratch.iterdir())


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGINT), (os.kill, signal.SIGTERM)]
)
def test_a_signal_leaves_no_cbc_and_no_files(hard, tmp_path, scratch, number, send):
    command = [
        sys.executable,
        "-m",
        "ari_cli",
        "solve",
        hard,
        *ENDLESS,
        "-o",
        tmp_path / "out" / "mapping.jsonl",
    ]
    with psutil.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        (solver,) = wait_for(lambda: [child for child in process.children() if child.name() == "cbc"])
        wait_for(lambda: solver.cpu_times().user > 0.05)
        send(process.pid, number)
        messages = process.communicate(timeout=60)[1]
    assert process.returncode == 128 + number
    assert messages == ("ari: interrupted\n" if number == signal.SIGINT else "")
    assert not solver.is_running()
    assert not [*scratch.iterdir(), *tmp_path.glob("out/*")]
