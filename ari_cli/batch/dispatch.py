"""Keeping workers busy, each with a run of pairs that share a schema."""

from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from ari_cli.batch.jobs import PairOutcome
from ari_cli.batch.manifest import Request
from ari_cli.batch.packing import Packed

_QUEUED = 2  # jobs a lane, so that a worker has its next one while the client reads and writes
_PATIENCE = 2.0  # seconds


class Workers(Protocol):
    @property
    def lanes(self) -> int: ...

    def submit(self, lane: int, packed: Packed) -> Future[PairOutcome]: ...

    def outcome(self, future: Future[PairOutcome]) -> PairOutcome | None:
        """None if the job was lost with its worker, perhaps for another job's fault."""

    def check(self) -> None:
        """Raises if there is nothing left to wait for."""


LOST = PairOutcome(
    error="its worker died, perhaps for lack of memory; run again, with fewer --jobs if it recurs"
)


def by_shared_schema(requests: dict[str, Request]) -> list[str]:
    """The ids, with the pairs of the most used schema together."""
    schemas = {
        name: (str(request.inputs.source_schema), str(request.inputs.target_schema))
        for name, request in requests.items()
    }
    uses = Counter(schema for pair in schemas.values() for schema in pair)
    return sorted(schemas, key=lambda name: sorted((-uses[schema], schema) for schema in schemas[name]))


def outcomes(
    names: list[str], prepare: Callable[[str], Packed | None], workers: Workers
) -> Iterator[tuple[str, PairOutcome]]:
    """As they finish. A pair that `prepare` has settled itself gets no job."""
    suspects = []
    for name, outcome in _dispatch(names, prepare, workers):
        if outcome is None:
            suspects.append(name)
        else:
            yield name, outcome
    if len(suspects) == 1:
        yield suspects[0], LOST
        return
    for suspect in suspects:  # run alone, only the pair that kills its workers is lost again
        for name, outcome in _dispatch([suspect], prepare, workers):
            yield name, outcome or LOST


def _dispatch(
    names: list[str], prepare: Callable[[str], Packed | None], workers: Workers
) -> Iterator[tuple[str, PairOutcome | None]]:
    count = min(workers.lanes, len(names))
    lanes = [_share_of(names, lane, count) for lane in range(count)]
    running: dict[Future[PairOutcome], tuple[int, str]] = {}

    def feed(lane: int) -> None:
        while any(lanes):
            # A lane that has run dry takes from the far end of the longest one.
            name = lanes[lane].popleft() if lanes[lane] else max(lanes, key=len).pop()
            if packed := prepare(name):
                running[workers.submit(lane, packed)] = lane, name
                return

    for _ in range(_QUEUED):
        for lane in range(count):
            feed(lane)
    while running:
        if not (finished := wait(running, _PATIENCE, FIRST_COMPLETED).done):
            workers.check()
        for future in finished:
            lane, name = running.pop(future)
            yield name, workers.outcome(future)
            feed(lane)


def _share_of(names: list[str], lane: int, count: int) -> deque[str]:
    """Neighbours stay together, since they share schemas."""
    start, end = len(names) * lane // count, len(names) * (lane + 1) // count
    return deque(names[start:end])
