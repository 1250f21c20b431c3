"""Workers on a Dask cluster."""

import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

from ari_cli.batch.jobs import PairJob, PairOutcome, run_job
from ari_cli.batch.packing import Packed
from ari_cli.support.errors import AriError
from ari_cli.support.extras import missing_extra

_CONNECT_SECONDS = 10
_DESERTED_SECONDS = 120  # time for a cluster to start or replace its workers
_FEWEST_LANES = 8
_LARGE_PARCEL = 200_000  # bytes; larger ones are sent once, and stay on the cluster


class ClusterWorkers:
    """Dask places the jobs, so a lane only stands for one job at work."""

    def __init__(self, client: Any, address: str, count: int | None) -> None:
        self._client, self._address = client, address
        self.lanes: int = count or max(sum(client.nthreads().values()), _FEWEST_LANES)
        self._executor = client.get_executor(pure=False)
        # A task, since scattered data would be lost with its worker.
        self._stored = lru_cache(32)(partial(client.submit, bytes, pure=False))
        self._deserted_since: float | None = None

    def submit(self, lane: int, packed: Packed) -> Future[PairOutcome]:
        self._refuse_disconnected()
        contents = (
            part if len(part) < _LARGE_PARCEL else self._stored(part) for part in packed.parcels.values()
        )
        future: Future[PairOutcome] = self._executor.submit(_run, packed.job, [*packed.parcels], *contents)
        return future

    def outcome(self, future: Future[PairOutcome]) -> PairOutcome | None:
        from distributed import KilledWorker

        if future.cancelled():
            raise self._disconnected()
        try:
            return future.result()
        except KilledWorker:
            return None
        except Exception as error:  # a job reports its own faults, so this is the cluster's
            raise AriError(
                f"{self._address}: the cluster cannot run ari ({type(error).__name__}: {error}); "
                "install the same ari and Python on the scheduler and on every worker"
            ) from None

    def check(self) -> None:
        self._refuse_disconnected()
        try:
            threads = self._client.nthreads()
        except OSError:
            raise self._disconnected() from None
        if threads:
            self._deserted_since = None
        elif self._deserted_since is None:
            self._deserted_since = time.monotonic()
        elif time.monotonic() - self._deserted_since > _DESERTED_SECONDS:
            raise AriError(f"{self._address}: has no workers; start some with `dask worker`, and run again")

    def _refuse_disconnected(self) -> None:
        if self._client.status != "running":
            raise self._disconnected()

    def _disconnected(self) -> AriError:
        return AriError(f"{self._address}: the scheduler went away; run again to do the pairs that are left")


def _run(job: PairJob, names: list[str], *contents: bytes) -> PairOutcome:
    return run_job(job, dict(zip(names, contents, strict=True)))


@contextmanager
def cluster_workers(address: str, count: int | None) -> Iterator[ClusterWorkers]:
    try:
        import dask
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise missing_extra("cluster", "--scheduler") from None
    try:
        get_address_host_port(address)  # a Client hangs on some malformed ones
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise AriError(
            f"{address}: no Dask scheduler answers ({error}); give the address that "
            "`dask scheduler` prints, as in tcp://HOST:8786"
        ) from None
    with client, dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        yield ClusterWorkers(client, address, count)
