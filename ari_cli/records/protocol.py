"""What a format of records provides."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.raw import RawRecord


class ReadOptions(NamedTuple):
    delimiter: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    nulls: tuple[str, ...] = ()
    fragment: str = ""  # what follows the # of the file's name: a sheet, or an element
    # Gives the standalone JSON Schema of the records, where the user has named one.
    schema: Callable[[], dict[str, Any]] | None = None
    known_columns: frozenset[str] = frozenset()  # those that this schema has, folded


class Contents(NamedTuple):
    # An unreadable record comes with its `problem`. A fault that hides the rest raises AriError.
    records: Iterator[RawRecord]
    columns: Sequence[str] | None = None  # of a table, whose records are then cells of text by column
    warnings: Sequence[str] = ()
    schema: dict[str, Any] | None = None  # the file's own, as JSON Schema; otherwise it is inferred
    first_records: Sequence[RawRecord] = ()  # of a table; `records` gives them again


class RecordFormat(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[ByteSource, ReadOptions], Contents]
    has_parts: bool = False  # FILE#Name chooses one
