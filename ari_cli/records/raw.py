"""One record from its JSON text, with exact numbers."""

from typing import Any, NamedTuple

from ari_cli.records.utf8 import NOT_UTF8, decoded, is_damaged, printable
from ari_cli.support.errors import AriError
from ari_cli.values.repeated_keys import RepeatedKey, decode_all

MAX_RECORD_BYTES = 64 << 20
BATCH_BYTES = 1 << 18
SAMPLED_RECORDS = 1000
SAMPLED_CHARACTERS = 4 << 20


class RawRecord(NamedTuple):
    line: int
    text: str
    value: Any = None
    problem: str | None = None  # why it is unreadable; then `value` means nothing


class Chunk(NamedTuple):
    """Whole lines of a text file."""

    first_line: int
    content: bytes


def decode_record(line: int, content: bytes) -> RawRecord:
    text = decoded(content)
    if is_damaged(text):
        return RawRecord(line, printable(text), None, NOT_UTF8)
    try:
        return RawRecord(line, text, decode_all([content])[0])
    except RepeatedKey as error:
        problem = str(error)
    except ValueError as error:
        problem = f"not JSON ({error})"
    except (RecursionError, ArithmeticError):
        problem = "a value is too deep or too large to read"
    return RawRecord(line, text, None, problem)


def record_too_long(name: str, line: int) -> AriError:
    return AriError(
        f"{name}, line {line}: a record is longer than {MAX_RECORD_BYTES >> 20} MB; "
        "give the records as JSONL or as one JSON array"
    )
