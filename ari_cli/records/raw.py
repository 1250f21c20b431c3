"""One record from its JSON text, with exact numbers."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec

from ari_cli.values.scalars import decode_exactly

MAX_RECORD_BYTES = 64 << 20
_encode = msgspec.json.Encoder().encode


class RawRecord(NamedTuple):
    line: int
    text: str
    value: Any = None
    problem: str | None = None  # why it is unreadable; then `value` means nothing


class Chunk(NamedTuple):
    """Whole lines of a JSONL file."""

    first_line: int
    content: bytes


def decode_chunk(chunk: Chunk) -> Iterator[RawRecord]:
    for number, line in enumerate(chunk.content.split(b"\n"), chunk.first_line):
        if line := line.strip():
            yield decode_record(number, line)


def decode_record(line: int, content: bytes) -> RawRecord:
    try:
        text, value = content.decode(), decode_exactly(content)
        # A decoder keeps only the last of two equal keys; the colon of the other is then missing.
        if content.count(b":") != _encode(value).count(b":"):
            json.loads(text, object_pairs_hook=_refuse_repeated_keys, parse_int=str)
        return RawRecord(line, text, value)
    except UnicodeDecodeError:
        problem = "not UTF-8 text; save the file as UTF-8"
    except RepeatedKey as error:
        problem = str(error)
    except ValueError as error:
        problem = f"not JSON ({error})"
    except (RecursionError, ArithmeticError):
        problem = "a value is too deep or too large to read"
    return RawRecord(line, content.decode(errors="backslashreplace"), None, problem)


class RepeatedKey(ValueError):
    def __str__(self) -> str:
        return f"the key {self.args[0]!r} appears twice in one object; keep one"


def _refuse_repeated_keys(pairs: list[tuple[str, Any]]) -> None:
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise RepeatedKey(key)
