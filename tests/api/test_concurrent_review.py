"""Decisions that a review saves while a run is at work on the same file."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

import ari_cli
from ari_cli import pipeline
from ari_cli.api import mapping_file
from ari_cli.api.stages import solve_file
from ari_cli.solving.options import SolveOptions
from ari_cli.support import locks
from tests.batch.project import append_row
from tests.support import object_schema, write_json

UNLIKELY = "$.name", "$.city"


@pytest.fixture
def mapping(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "s.json", "t.json":
        write_json(tmp_path / name, object_schema(name="string", city="string", email="string"))
    ari_cli.map_schemas("s.json", "t.json", "m.jsonl")
    return tmp_path / "m.jsonl"


def accepted(file):
    return [
        (row.source, row.target) for row in ari_cli.read_mapping(file).matches if row.status == "accepted"
    ]


def when_solving(action):
    """A progress function that acts once, after the run has read the decisions in its output."""
    waiting = [action]

    def progress(step, done, total):
        if step == "Solving" and waiting:
            waiting.pop()()

    return progress


def test_map_takes_in_a_review_although_its_inputs_came_through_pipes(ari, mapping, tmp_path):
    os.mkfifo("memory")
    command = "map", "-", "t.json", "--memory", "memory", "-o", "m.jsonl"
    with subprocess.Popen([sys.executable, "-m", "ari_cli", *command], stdin=subprocess.PIPE) as process:
        process.stdin.write((tmp_path / "s.json").read_bytes())
        process.stdin.close()
        with (tmp_path / "memory").open("w") as pipe:  # `map` opens it after it has read its output
            ari("review", "m.jsonl", "--match", "=".join(UNLIKELY))
            pipe.write(json.dumps({"source": "$.mail", "target": "$.email"}))
    assert process.returncode == 0
    assert accepted(mapping) == [UNLIKELY]
    assert ari_cli.read_mapping(mapping).header.memory == ("memory",)


def test_the_result_is_that_of_a_run_after_the_review(ari, mapping):
    ari("review", "m.jsonl", "--accept", "$.email")
    progress = when_solving(lambda: ari("review", "m.jsonl", "--reopen", "$.email", "--match", "name=city"))
    ari_cli.map_schemas("s.json", "t.json", "m.jsonl", keep="m.jsonl", progress=progress)
    assert accepted(mapping) == [UNLIKELY]
    during = mapping.read_bytes()
    ari_cli.map_schemas("s.json", "t.json", "m.jsonl", keep="m.jsonl")
    assert mapping.read_bytes() == during


def test_a_mapping_that_appears_during_the_run_is_taken_in(mapping, tmp_path):
    row = json.dumps(dict(zip(("source", "target"), UNLIKELY, strict=True)))
    progress = when_solving(lambda: (tmp_path / "new.jsonl").write_text(row))
    ari_cli.map_schemas("s.json", "t.json", "new.jsonl", progress=progress)
    assert accepted("new.jsonl") == [UNLIKELY]


def test_solve_takes_in_a_review(ari, mapping, monkeypatch):
    ari("score", "-o", "scores.jsonl", stdin=ari("featurize", "s.json", "t.json").stdout)
    solve = pipeline.solve

    def solve_then_review(*arguments, **options):
        solved = solve(*arguments, **options)
        monkeypatch.setattr(pipeline, "solve", solve)
        ari("review", "m.jsonl", "--match", "=".join(UNLIKELY))
        return solved

    monkeypatch.setattr(pipeline, "solve", solve_then_review)
    solve_file("scores.jsonl", "m.jsonl", SolveOptions())
    assert accepted(mapping) == [UNLIKELY]


def test_a_file_that_keeps_changing_is_left_to_its_reviewer(mapping):
    saved = []

    def review(step, done, total):
        append_row(mapping, {"kind": "rejected", "pair": UNLIKELY})
        saved.append(mapping.read_bytes())

    with pytest.raises(ari_cli.AriError, match=r"m\.jsonl: was edited again and again"):
        ari_cli.map_schemas("s.json", "t.json", "m.jsonl", progress=review)
    assert mapping.read_bytes() == saved[-1]


def test_no_save_comes_between_the_check_and_the_write(mapping, monkeypatch):
    """Two writers that saw the same file: the second finds the folder locked, waits, and sees the change."""
    first, second = (mapping_file.WatchedFile(mapping) for _ in range(2))
    unreviewed, try_lock = ari_cli.read_mapping(mapping), locks.try_lock
    answers = SimpleQueue()

    def telling(descriptor):
        answers.put(answer := try_lock(descriptor))
        return answer

    with ThreadPoolExecutor(1) as background, first.locked():
        monkeypatch.setattr(locks, "try_lock", telling)
        replaced = background.submit(second.replace_unless_written, unreviewed)
        assert answers.get(timeout=60) == "taken"
        append_row(mapping, {"kind": "rejected", "pair": UNLIKELY})
    assert replaced.result() is False
    assert ari_cli.read_mapping(mapping).rows[-1].kind == "rejected"
