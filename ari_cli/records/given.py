"""Records that a Python caller gives as values."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import msgspec
from typing_extensions import TypeIs

from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import RawRecord, decode_record
from ari_cli.support.files import FileName

NAME = "the records"


def _as_builtin(value: Any) -> Any:
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is no JSON value")


_encode = msgspec.json.Encoder(decimal_format="number", enc_hook=_as_builtin).encode


class GivenRecords(NamedTuple):
    """Stands for an open file."""

    contents: Contents
    options: ReadOptions
    name: str = NAME


def is_file_name(argument: object) -> TypeIs[FileName]:
    return isinstance(argument, str | os.PathLike)


def given_records(records: Iterable[Any], options: ReadOptions) -> GivenRecords:
    return GivenRecords(Contents(raw_record(record, line) for line, record in enumerate(records, 1)), options)


def raw_record(record: Any, line: int = 1) -> RawRecord:
    """A record is JSON text, or a value. A float stands for its shortest spelling, a date for ISO text."""
    try:
        if isinstance(record, bytes | str):
            return decode_record(line, record if isinstance(record, bytes) else record.encode())
        content = _encode(record)
        if b"null" in content and not _is_finite(record):  # which would become null
            raise ValueError("it holds NaN or an infinity; give None for a missing value")
    except (TypeError, ValueError, RecursionError) as error:
        return RawRecord(line, ascii(record), None, f"not JSON ({error})")
    return decode_record(line, content)


def _is_finite(value: Any) -> bool:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return all(map(_is_finite, value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_finite, value))
    return not isinstance(value, float) or math.isfinite(value)
