import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from ari_cli.api.applying import ApplyOptions, apply_mapping
from ari_cli.support.process_pool import WorkerDied, process_pool
from tests.migration.harness import Migration, row
from tests.solving.processes import wait_for
from tests.support import object_schema, rows_of, write_jsonl


class Fatal:
    """Its worker dies while pickling it, when what stands before it has been sent."""

    def __reduce__(self):
        os.kill(os.getpid(), signal.SIGKILL)


def half_an_answer_for_zero(number):
    return [bytes(2_000_000), Fatal()] if number == 0 else number


def start_a_child():
    return subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"]).pid


@pytest.mark.parametrize("may_fork", [False, True])
def test_a_death_in_the_middle_of_an_answer_costs_only_that_task(may_fork):
    with process_pool(half_an_answer_for_zero, 1, may_fork=may_fork) as pool:
        lost, *others = (pool.submit(0, number) for number in range(3))
        with pytest.raises(WorkerDied):
            lost.result(timeout=120)
        assert [other.result(timeout=120) for other in others] == [1, 2]


@pytest.mark.parametrize("may_fork", [False, True])
def test_what_a_worker_started_ends_with_the_pool(may_fork):
    with process_pool(start_a_child, 1, may_fork=may_fork) as pool:
        child = psutil.Process(pool.submit(0).result(timeout=120))

    def has_ended():
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    assert wait_for(has_ended)


def test_apply_keeps_its_order_where_it_cannot_fork(tmp_path, monkeypatch):
    migration = Migration(tmp_path, object_schema(a="string"), object_schema(b="string"), [row("$.a", "$.b")])
    texts = [f"{number:0200}" for number in range(12_000)]
    records = write_jsonl(tmp_path / "in.jsonl", [{"a": text} for text in texts])
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    options = ApplyOptions(tmp_path / "source.json", tmp_path / "target.json", jobs=2)
    apply_mapping(migration.mapping, records, tmp_path / "out.jsonl", options=options)
    assert rows_of((tmp_path / "out.jsonl").read_text()) == [{"b": text} for text in texts]
