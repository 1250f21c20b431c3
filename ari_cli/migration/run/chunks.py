"""The records of a chunk of JSONL, decoded many lines at a sweep."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Any

from ari_cli.migration.run.rejects import KIND, replayed
from ari_cli.records.raw import Chunk, RawRecord, decode_record
from ari_cli.values.scalars import Rejection, decode_exactly, encoder

_SWEEP_BYTES = 1 << 14  # what is decoded from this much stays in the processor's cache


def value_of(raw: RawRecord) -> Any:
    """A Rejection stands for a record that cannot be read."""
    return raw.value if raw.problem is None else Rejection(raw.problem)


class ChunkRecords:
    def __init__(self, chunk: Chunk) -> None:
        self._chunk = chunk
        self._lines = list(filter(None, map(bytes.strip, chunk.content.split(b"\n"))))

    def values(self) -> Iterator[Any]:
        step = 1 + len(self._lines) * _SWEEP_BYTES // len(self._chunk.content)
        sweeps = (self._lines[start : start + step] for start in range(0, len(self._lines), step))
        return chain.from_iterable(map(_sweep, sweeps))

    def raw(self, position: int) -> RawRecord:
        return replayed(decode_record(self._numbers[position], self._lines[position]))

    @cached_property
    def _numbers(self) -> list[int]:
        first, content = self._chunk
        return [number for number, line in enumerate(content.split(b"\n"), first) if line.strip()]


def _sweep(lines: list[bytes]) -> list[Any]:
    """Lines are read one by one only if some are broken, repeat a key, or come from a rejects file."""
    content = b"".join(lines)
    try:
        values = list(map(decode_exactly, lines))
        if encoder.encode(values).count(b":") == content.count(b":") and KIND.encode() not in content:
            return values
    except (ValueError, RecursionError, ArithmeticError):
        pass
    return [value_of(replayed(decode_record(0, line))) for line in lines]
