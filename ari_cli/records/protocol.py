"""What a format of records provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.raw import BATCH_BYTES, RawRecord
from ari_cli.values.table import Column

_USUAL_RECORD_BYTES = 128  # stands for the size of a record that has no text


class ReadOptions(NamedTuple):
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    nulls: tuple[str, ...] = ()
    fragment: str = ""  # what follows the # of the file's name: a sheet, or an element
    # Gives the standalone JSON Schema of the records, where the user has named one.
    schema: Callable[[], dict[str, Any]] | None = None
    known_columns: frozenset[str] = frozenset()  # those that this schema has, folded


class Batch(ABC):
    """Some records that are not yet read, and can be pickled.

    A format may also give them in one quicker form: `texts`, `columns` or `by_key`.
    """

    @abstractmethod
    def records(self) -> Iterator[RawRecord]: ...

    @cached_property
    def listed(self) -> list[RawRecord]:
        return list(self.records())

    def record_at(self, position: int) -> RawRecord:
        return self.listed[position]

    def texts(self) -> list[bytes] | None:
        """The JSON text of each record."""
        return None

    @cached_property
    def columns(self) -> list[Sequence[str]] | None:
        """The cells of a table, where every row is an ordinary one."""
        return None

    def by_key(self) -> dict[str, Column] | None:
        """The values of a typed file, where every record is readable."""
        return None


@dataclass(frozen=True)
class ReadRecords(Batch):
    """A batch of a format that only one process can read."""

    read: list[RawRecord]

    def records(self) -> Iterator[RawRecord]:
        return iter(self.read)


def records_of(batches: Iterable[Batch]) -> Iterator[RawRecord]:
    for batch in batches:
        yield from batch.records()


def in_batches(records: Iterator[RawRecord]) -> Iterator[ReadRecords]:
    group, size = [], 0
    for raw in records:
        group.append(raw)
        size += len(raw.text) or _USUAL_RECORD_BYTES
        if size >= BATCH_BYTES:
            yield ReadRecords(group)
            group, size = [], 0
    yield ReadRecords(group)


class Contents(NamedTuple):
    # An unreadable record comes with its `problem`. A fault that hides the rest raises AriError.
    records: Iterator[RawRecord]
    columns: Sequence[str] | None = None  # of a table, whose records are then cells of text by column
    warnings: Sequence[str] = ()
    schema: dict[str, Any] | None = None  # the file's own, as JSON Schema; otherwise it is inferred
    first_records: Sequence[RawRecord] = ()  # of a table; `records` gives them again
    delimiter: str | None = None  # of a CSV file
    # The same records in parts that worker processes can read. Use these or `records`, not both.
    batches: Iterator[Batch] | None = None


class Opened(Protocol):
    """A file of records, or the values that stand for one."""

    @property
    def name(self) -> str: ...
    @property
    def options(self) -> ReadOptions: ...
    @property
    def contents(self) -> Contents: ...


class RecordFormat(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[ByteSource, ReadOptions], Contents]
    has_parts: bool = False  # FILE#Name chooses one
