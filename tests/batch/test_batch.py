import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import Future
from contextlib import contextmanager, nullcontext
from dataclasses import replace

import psutil
import pytest

from ari_cli.api import batching
from ari_cli.api.batching import run_batch
from ari_cli.artifacts.model import read_model, write_model
from ari_cli.batch import packing
from ari_cli.batch.jobs import run_job
from ari_cli.schema import cache
from ari_cli.scoring.model_choice import BUNDLED_MODEL
from ari_cli.solving.options import SolveOptions
from tests.batch.project import GUIDED, PLAIN, append_row, contents, statuses, write_manifest, write_project
from tests.solving.processes import wait_for
from tests.support import object_schema, rows_of, write_json

BATCH = "batch", "in/pairs.jsonl", "--out-dir", "out"
WORKER = "ari_cli.support.worker_process"


@pytest.fixture
def project(tmp_path):
    return write_project(tmp_path / "in")


class Inline:
    """Workers without the cost of starting processes."""

    lanes = 1

    def submit(self, lane, packed):
        future = Future()
        future.set_result(run_job(packed.job, packed.parcels))
        return future

    def outcome(self, future):
        return future.result()


@pytest.fixture
def batch(project, tmp_path, monkeypatch):
    """Runs a manifest in this process, and gives the summaries by id."""
    monkeypatch.setattr(batching, "local_workers", lambda _: nullcontext(Inline()))

    def summaries(pairs, **options):
        return {row.id: row for row in run_batch(write_manifest(project, pairs), tmp_path / "out", **options)}

    return summaries


def redone(summaries):
    assert [row.error for row in summaries.values() if row.error] == []
    return [name for name, row in summaries.items() if row.status == "mapped"]


@contextmanager
def started(folder, *options):
    with psutil.Popen(
        [sys.executable, "-m", "ari_cli", *BATCH, *options],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        yield (
            process,
            wait_for(lambda: [p for p in process.children() if WORKER in p.cmdline()])[0],
        )


def test_a_batch_writes_what_map_writes_and_a_bad_pair_costs_only_itself(ari, project, tmp_path):
    write_manifest(project, {"gone": PLAIN | {"source": "gone.json"}, "crm/guided": GUIDED, "plain": PLAIN})
    done = ari(*BATCH, "--jobs", 2, "--node-limit", 77, status=1)
    gone, guided, _ = rows_of(done.stdout)
    assert statuses(done) == {"gone": "failed", "crm/guided": "mapped", "plain": "mapped"}
    assert gone["error"].startswith("in/gone.json: cannot be read")
    assert done.stderr.splitlines() == [
        f"ari: gone failed: {gone['error']}",
        "2 mapped, 0 unchanged, 1 failed",
    ]

    options = (
        "--source-samples in/people.jsonl --hints in/hints.yaml --memory in/remembered --keep in/kept.jsonl"
    )
    options += " --top-k 3 --cardinality one-to-many --node-limit 77 -o out/crm/single.jsonl"
    ari("map", "in/people.json", "in/clients.json", *options.split())
    written = (tmp_path / "out/crm/guided.jsonl").read_text("utf-8")
    assert written == (tmp_path / "out/crm/single.jsonl").read_text("utf-8")
    assert guided["matches"] == sum(row["kind"] == "match" for row in rows_of(written))
    assert guided["accepted"] == 1

    again = ari(*BATCH, "--node-limit", 77, status=1)
    assert statuses(again) == {"gone": "failed", "crm/guided": "unchanged", "plain": "unchanged"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--model", "gone"], "gone: cannot be read"), (["-o", "in/kept.jsonl"], "is a mapping")],
)
def test_what_would_spoil_every_pair_stops_the_batch(ari, project, tmp_path, options, cause):
    write_manifest(project, {"a": PLAIN})
    assert cause in ari(*BATCH, *options, status=2).stderr
    assert not (tmp_path / "out").exists()


def test_a_killed_worker_costs_one_pair(project, tmp_path):
    write_manifest(project, dict.fromkeys("abc", PLAIN))
    with started(tmp_path, "--jobs", "1") as (process, worker):
        worker.kill()
        rows = rows_of(process.communicate(timeout=120)[0])
    assert process.returncode == 1
    assert [row["status"] for row in rows] == ["failed", "mapped", "mapped"]
    assert "its worker died" in rows[0]["error"]
    assert sorted(file.name for file in tmp_path.glob("out/*.jsonl")) == ["b.jsonl", "c.jsonl"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_no_worker_and_no_scratch_files(project, tmp_path, monkeypatch, number):
    write_manifest(project, dict.fromkeys("abc", PLAIN))
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    with started(tmp_path, "--jobs", "1") as (process, worker):
        assert worker.environ()["OMP_NUM_THREADS"] == worker.environ()["OPENBLAS_NUM_THREADS"] == "1"
        process.send_signal(number)
        messages = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in messages) == (128 + number, False)
    assert not worker.is_running()
    assert not list((tmp_path / "scratch").iterdir())


def test_a_second_run_redoes_only_what_is_missing_or_changed(batch, project, tmp_path):
    pairs = {"guided": GUIDED, "plain": PLAIN, "other": {"source": "clients.json", "target": "clients.json"}}
    assert redone(batch(pairs)) == [*pairs]
    os.utime(project / "people.json", (0, 0))
    assert redone(batch(pairs)) == []
    (tmp_path / "out/plain.jsonl").unlink()
    assert redone(batch(pairs)) == ["plain"]
    write_json(project / "place.json", object_schema(town="string"))  # only reached by $ref
    assert redone(batch(pairs)) == ["guided", "plain"]
    append_row(project / "people.jsonl", {"name": "Bo"})
    assert redone(batch(pairs)) == ["guided"]
    (project / "hints.yaml").write_text("synonyms: [[f1, tier]]")
    assert redone(batch(pairs)) == ["guided"]
    for file in "remembered/old.jsonl", "kept.jsonl":
        append_row(project / file, {"source": "$.name", "target": "$.fullName"})
        assert redone(batch(pairs)) == ["guided"]
    shutil.copy(project / "clients.json", project / "moved.json")
    pairs["other"] = {"source": "moved.json", "target": "clients.json"}
    assert redone(batch(pairs)) == ["other"]
    assert redone(batch(pairs, top_k=3)) == ["plain", "other"]
    assert redone(batch(pairs, top_k=3, options=SolveOptions("off"))) == [*pairs]


def test_another_model_redoes_a_pair(batch, project, tmp_path, monkeypatch):
    model, file = read_model(BUNDLED_MODEL), project / "model.jsonl"
    write_model(model, file)
    assert [redone(batch({"a": PLAIN}, model=file)) for _ in range(2)] == [["a"], []]
    write_model(replace(model, header=model.header.model_copy(update={"offset": {"constant": -99}})), file)
    assert batch({"a": PLAIN}, model=file)["a"].matches == 0
    monkeypatch.setattr(packing, "installation", lambda: "99.0")
    assert "not 99.0; install the same" in batch({"a": PLAIN}, model=file)["a"].error


def test_decisions_outlive_every_rerun(batch, project, tmp_path):
    mapping = tmp_path / "out/a.jsonl"
    batch({"a": PLAIN})
    append_row(mapping, {"source": "$.f1", "target": "$.region", "note": "agreed"})
    append_row(mapping, {"kind": "rejected", "pair": ["$.email", "$.emailAddress"]})
    edited = mapping.read_bytes()
    assert (batch({"a": PLAIN})["a"].accepted, mapping.read_bytes()) == (1, edited)
    for row in PLAIN | {"top_k": 2}, PLAIN | {"keep": "kept.jsonl"}, PLAIN | {"keep": "../out/a.jsonl"}:
        assert redone(batch({"a": row})) == ["a"]
        rows = rows_of(mapping.read_text("utf-8"))
        matches = {(row["source"], row["target"]): row for row in rows if row["kind"] == "match"}
        assert matches["$.f1", "$.region"]["note"] == "agreed"
        assert ("$.email", "$.emailAddress") not in matches
        assert rows[-1]["kind"] == "rejected"


def test_nothing_that_may_hold_work_is_written_over(batch, project, tmp_path):
    out = tmp_path / "out"
    out.mkdir()
    (out / "conflict.jsonl").write_text('<<<<<<< HEAD\n{"source":"$.f1","target":"$.tier"}\n')
    (out / "records.jsonl").write_text('{"name":"Ada"}\n')
    (out / "foreign.jsonl").write_text('{"source":"$.isbn","target":"$.book.code"}\n')
    (out / "link").symlink_to(project)
    before = contents(out), contents(project)
    summaries = batch(dict.fromkeys(["conflict", "records", "foreign", "link/kept", "link/new"], PLAIN))
    assert [row.error.startswith(f"{out}/{name}.jsonl") for name, row in summaries.items()] == [True] * 5
    for file in out / ".ari-batch", project / "pairs.jsonl":
        file.unlink()
    assert (contents(out), contents(project)) == before


def test_an_edit_made_during_the_run_is_not_lost(batch, tmp_path, monkeypatch):
    mapping = tmp_path / "out/a.jsonl"
    batch({"a": PLAIN})

    def edit_then_finish(_, future):
        append_row(mapping, {"source": "$.f1", "target": "$.tier", "note": "just now"})
        return future.result()

    monkeypatch.setattr(Inline, "outcome", edit_then_finish)
    assert "was edited" in batch({"a": PLAIN}, top_k=2)["a"].error
    assert "just now" in mapping.read_text("utf-8")


def test_a_decision_saved_during_the_run_is_taken_in(batch, tmp_path, monkeypatch):
    mapping, finish = tmp_path / "out/a.jsonl", Inline.outcome
    batch({"a": PLAIN})

    def edit_then_finish(workers, future):
        append_row(mapping, {"source": "$.f1", "target": "$.tier", "note": "just now"})
        monkeypatch.setattr(Inline, "outcome", finish)
        return finish(workers, future)

    monkeypatch.setattr(Inline, "outcome", edit_then_finish)
    summary = batch({"a": PLAIN}, top_k=2)["a"]
    assert (summary.status, summary.accepted) == ("mapped", 1)
    header, *rows = rows_of(mapping.read_text("utf-8"))
    assert header["options"]["top_k"] == 2
    assert [row["target"] for row in rows if row.get("note") == "just now"] == ["$.tier"]


def test_a_journal_that_was_cut_off_costs_only_its_last_pair(batch, tmp_path):
    pairs, journal = dict.fromkeys("ab", PLAIN), tmp_path / "out/.ari-batch"
    batch(pairs)
    journal.write_bytes(journal.read_bytes()[:-9])
    assert [redone(batch(pairs)) for _ in range(2)] == [["b"], []]


def test_a_shared_schema_is_read_once_and_progress_counts_pairs(batch, monkeypatch):
    read, arguments, steps = cache.read_schema, [], []
    monkeypatch.setattr(
        cache, "read_schema", lambda name, **rest: arguments.append(name) or read(name, **rest)
    )
    batch(dict.fromkeys("abc", PLAIN), progress=lambda _, *step: steps.append(step))
    assert len(arguments) == 2
    assert steps == [(0, 3), (1, 3), (2, 3), (3, 3)]
