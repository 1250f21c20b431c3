"""A real Dask scheduler with two workers, all on loopback."""

import json
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from ari_cli.batch.dispatch import LOST, outcomes
from ari_cli.batch.jobs import PairOutcome
from ari_cli.scoring.model_choice import BUNDLED_MODEL
from tests.batch.project import GUIDED, contents, statuses, write_manifest, write_project
from tests.solving.processes import wait_for

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"


@pytest.fixture
def cluster(tmp_path):
    """Its address and workers. They run in another folder, where the client's file names mean nothing."""
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    elsewhere = tmp_path / "cluster" / "home"
    elsewhere.mkdir(parents=True)
    card = elsewhere / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=elsewhere, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0", "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().rstrip().endswith("}"))
        address = json.loads(card.read_text())["address"]
        options = "--nthreads", "1", "--no-nanny", "--local-directory", "."
        workers = [start("worker", address, *options) for _ in range(2)]
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_a_cluster_that_loses_a_worker_writes_the_same_bytes(ari, tmp_path, cluster):
    address, workers = cluster
    pairs = {f"pair/{number}": GUIDED | {"node_limit": 100 + number} for number in range(14)}
    write_manifest(write_project(tmp_path / "in"), pairs)
    (tmp_path / "model.jsonl").write_bytes(BUNDLED_MODEL.read_bytes())
    command = "batch", "in/pairs.jsonl", "--model", "model.jsonl", "--out-dir"
    with ThreadPoolExecutor(1) as background:
        running = background.submit(ari, *command, "remote", "--scheduler", address, timeout=300)
        wait_for(lambda: running.done() or any(tmp_path.glob("remote/pair/*.jsonl")))
        workers[0].kill()
        done_by_then = len(list(tmp_path.glob("remote/pair/*.jsonl")))
    remote, local = running.result(), ari(*command, "local", "--jobs", 1)
    assert 0 < done_by_then < len(pairs)
    assert statuses(remote) == dict.fromkeys(pairs, "mapped")
    assert (remote.stdout, remote.stderr) == (local.stdout, local.stderr)
    assert contents(tmp_path / "remote") == contents(tmp_path / "local")


def test_a_pair_that_kills_its_workers_does_not_take_its_neighbours_along():
    class Crowded:
        """Like Dask, it loses every job that was queued with the fatal one."""

        lanes, queue = 2, []

        def submit(self, lane, name):
            self.queue.append(name)
            future = Future()
            future.set_result(name)
            return future

        def outcome(self, future):
            self.queue.remove(name := future.result())
            return None if name == "fatal" or "fatal" in self.queue else PairOutcome(warnings=(name,))

    names = ["a", "b", "fatal", "c", "d", "e"]
    expected = {name: PairOutcome(warnings=(name,)) for name in names} | {"fatal": LOST}
    assert dict(outcomes(names, str, Crowded())) == expected


def test_a_malformed_address_gets_one_message(ari, tmp_path):
    write_manifest(write_project(tmp_path), {"a": GUIDED})
    done = ari("batch", "pairs.jsonl", "--out-dir", "out", "--scheduler", "tpc://127.0.0.1:0", status=2)
    assert len(done.stderr.splitlines()) == 1
