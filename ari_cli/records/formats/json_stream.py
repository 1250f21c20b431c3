"""The elements of a JSON array, or a row of JSON documents, one at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import msgspec

from ari_cli.records.byte_source import ByteSource
from ari_cli.records.protocol import Batch, Contents, ReadOptions, RecordFormat, in_batches
from ari_cli.records.raw import MAX_RECORD_BYTES, Chunk, RawRecord, decode_record, record_too_long
from ari_cli.records.utf8 import decoded, decoded_pieces, original_bytes
from ari_cli.support.errors import AriError

_SPACE = re.compile(r"[ \t\r\n]*")
_FIRST_ELEMENT = re.compile(rb'\s*\[(?P<start>\s*\{\s*"[^"]*")')
_MOST_TRIES = 8
_LONGEST_UNCUT = 4 << 20
_split_elements = msgspec.json.Decoder(list[msgspec.Raw]).decode
_find_end = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode


class JsonStream:
    def __init__(self, pieces: Iterator[str], name: str, line: int = 1) -> None:
        self._pieces, self._name = pieces, name
        self._text, self._position, self._line = "", 0, line

    def records(self) -> Iterator[RawRecord]:
        while mark := self._next_mark():
            if mark == "[":
                yield from self._elements()
            else:
                yield self._value()

    def _elements(self) -> Iterator[RawRecord]:
        self._position += 1
        while self._next_mark() != "]":
            yield self._value()
            if (mark := self._next_mark()) == ",":
                self._position += 1
            elif mark != "]":
                raise self._fault("a comma is missing" if mark else "the array is not closed")
        self._position += 1

    def _value(self) -> RawRecord:
        while True:
            try:
                end = _find_end(self._text, self._position)[1]
                # A number may go on in the next piece, after a `.` or an `e+`.
                if end + 2 < len(self._text) or not self._read_more():
                    break
            except json.JSONDecodeError as error:
                # A string that the piece cuts is reported at its start, and json tells that only in words.
                cut_off = error.msg.startswith("Unterminated") or error.pos + 12 > len(self._text)
                if not (cut_off and self._read_more()):
                    self._advance(error.pos)
                    raise self._fault(error.msg) from None
            except RecursionError:
                raise self._fault("a value is nested too deep") from None
        record = decode_record(self._line, original_bytes(self._text[self._position : end]))
        self._advance(end)
        return record

    def _next_mark(self) -> str:
        """The next character that is not white space; empty at the end."""
        while True:
            if space := _SPACE.match(self._text, self._position):
                self._advance(space.end())
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def _advance(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _read_more(self) -> bool:
        """Doubles what is pending, so that a long record is parsed only a few times."""
        pending, more, size = self._text[self._position :], [], 0
        if len(pending) > MAX_RECORD_BYTES:
            raise record_too_long(self._name, self._line)
        for piece in self._pieces:
            more.append(piece)
            size += len(piece)
            if size > len(pending):
                break
        if size:
            self._text, self._position = "".join([pending, *more]), 0
        return bool(size)

    def _fault(self, cause: str) -> AriError:
        return AriError(f"{self._name}, line {self._line}: not JSON ({cause}); correct it and run again")


@dataclass(frozen=True)
class JsonElements(Batch):
    """Some elements of a long array, in brackets of their own. They are known to be JSON."""

    chunk: Chunk

    def records(self) -> Iterator[RawRecord]:
        return JsonStream(iter([decoded(self.chunk.content)]), "", self.chunk.first_line).records()

    def texts(self) -> list[bytes]:
        return list(map(bytes, _split_elements(self.chunk.content)))


def _batches(source: ByteSource) -> Iterator[Batch]:
    """An array of like objects is cut where one seems to start. The cut holds if all before it is JSON."""
    pieces, line = source.pieces(), 1
    pending = next(pieces)
    if first := _FIRST_ELEMENT.match(pending):
        for piece in pieces:
            pending += piece
            if cut := _cut(pending, first["start"]):
                yield JsonElements(Chunk(line, pending[:cut] + b"]"))
                line += pending.count(b"\n", 0, cut)
                pending = b"[" + pending[cut + 1 :]
            elif len(pending) > _LONGEST_UNCUT:
                break
    yield from in_batches(JsonStream(decoded_pieces(chain([pending], pieces)), source.name, line).records())


def _cut(pending: bytes, element_start: bytes) -> int | None:
    """The position of a late comma between two elements."""
    end = len(pending)
    for _ in range(_MOST_TRIES):
        if (end := pending.rfind(element_start, 0, end)) < 0:
            return None
        comma = pending.rfind(b",", 0, end)
        if comma > 0 and not pending[comma + 1 : end].strip():
            with suppress(ValueError, RecursionError):
                _split_elements(pending[:comma] + b"]")
                return comma
    return None


def _read(source: ByteSource, options: ReadOptions) -> Contents:
    records = JsonStream(decoded_pieces(source.pieces()), source.name).records()
    return Contents(records, batches=_batches(source))


JSON = RecordFormat("json", (".json",), _read)
