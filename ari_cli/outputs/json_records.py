"""JSONL, and a JSON array with one record a line."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO

from ari_cli.outputs.writer import RecordWriter, WriteBatch
from ari_cli.values.scalars import encoder


class JsonLinesWriter(RecordWriter):
    encode = encoder.encode  # type: ignore[assignment] # itself, since a method around it costs a call a record

    def pack(self, encoded: list[bytes]) -> bytes:
        return b"\n".join([*encoded, b""])

    def pack_all(self, records: Sequence[Any]) -> bytes:
        return encoder.encode_lines(records)

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        def write(lines: bytes) -> None:
            stream.write(lines)

        yield write


class JsonArrayWriter(JsonLinesWriter):
    def pack(self, encoded: list[bytes]) -> bytes:
        return b",\n".join(encoded)

    def pack_all(self, records: Sequence[Any]) -> bytes:
        return super().pack_all(records).replace(b"\n", b",\n").removesuffix(b",\n")

    @contextmanager
    def open(self, stream: BinaryIO) -> Iterator[WriteBatch]:
        is_empty = True

        def write(elements: bytes) -> None:
            nonlocal is_empty
            if elements:
                stream.write(b"[\n" if is_empty else b",\n")
                stream.write(elements)
                is_empty = False

        yield write
        stream.write(b"[]\n" if is_empty else b"\n]\n")
