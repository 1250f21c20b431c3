"""An open file of records, read once from start to end, since it may be a pipe."""

import codecs
from collections.abc import Iterator
from functools import cached_property, partial
from typing import BinaryIO

from ari_cli.records.raw import MAX_RECORD_BYTES, Chunk, record_too_long
from ari_cli.support.files import refuse_binary

_PIECE_BYTES = 1 << 18


class ByteSource:
    def __init__(self, stream: BinaryIO, name: str) -> None:
        self.stream, self.name = stream, name

    @cached_property
    def head(self) -> bytes:
        """The start of a text file. `pieces` and `chunks` give it again."""
        head = self.stream.read(_PIECE_BYTES).removeprefix(codecs.BOM_UTF8)
        refuse_binary(head, self.name)
        if head.lstrip().startswith(b"{"):  # whether that line is a whole record decides the format
            head += self.stream.readline(MAX_RECORD_BYTES)
        return head

    def pieces(self) -> Iterator[bytes]:
        """Cut anywhere."""
        yield self.head
        yield from iter(partial(self.stream.read, _PIECE_BYTES), b"")

    def chunks(self, size: int = _PIECE_BYTES) -> Iterator[Chunk]:
        """Cut at the ends of lines."""
        line, content = 1, self.head
        while content:
            rest = self.stream.readline(MAX_RECORD_BYTES)
            if len(rest) == MAX_RECORD_BYTES or len(content) - content.rfind(b"\n") > MAX_RECORD_BYTES:
                raise record_too_long(self.name, line + content.count(b"\n"))
            content += rest
            yield Chunk(line, content)
            line += content.count(b"\n")
            content = self.stream.read(size)
