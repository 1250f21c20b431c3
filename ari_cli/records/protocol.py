"""What a format of records provides."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, BinaryIO, NamedTuple

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.raw import RawRecord


class ReadOptions(NamedTuple):
    delimiter: str | None = None


class Contents(NamedTuple):
    # An unreadable record comes with its `problem`. A fault that hides the rest raises AriError.
    records: Iterator[RawRecord]
    columns: Sequence[str] | None = None  # of a table, whose records are then cells of text by column
    warnings: Sequence[str] = ()


# Takes valid records as lines of JSON, which is how they leave a worker process.
WriteBatch = Callable[[bytes], None]
# Takes the output and the target schema. Leaving the context completes the file.
Writer = Callable[[BinaryIO, dict[str, Any]], AbstractContextManager[WriteBatch]]


class RecordFormat(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[ByteSource, ReadOptions], Contents]
    writer: Writer | None = None  # None: it is only read
