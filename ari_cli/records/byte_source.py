"""An open file of records, read once from start to end, since it may be a pipe."""

import codecs
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import BinaryIO

from ari_cli.records.raw import BATCH_BYTES, MAX_RECORD_BYTES, Chunk, record_too_long
from ari_cli.records.signatures import refuse_other_content
from ari_cli.support.errors import AriError

_REJECTS_START = b'{"kind":"rejected-record"'  # ari writes these in UTF-8, whatever the records were in


class ByteSource:
    """A binary format reads `stream`. A text format reads `pieces` or `chunks`, which are UTF-8."""

    def __init__(self, stream: BinaryIO, name: str, encoding: str | None = None) -> None:
        self.stream, self.name, self.encoding = stream, name, encoding

    @cached_property
    def head(self) -> bytes:
        """The start of a text file. `pieces` and `chunks` give it again."""
        head = next(self._text, b"").removeprefix(codecs.BOM_UTF8)
        refuse_other_content(head, self.name)
        if head.lstrip().startswith(b"{"):  # whether that line is a whole record decides the format
            parts = [head.lstrip()]
            while b"\n" not in parts[-1] and len(parts) * BATCH_BYTES < MAX_RECORD_BYTES:
                if not (piece := next(self._text, b"")):
                    break
                parts.append(piece)
            head = b"".join([head, *parts[1:]])
        return head

    def start(self, size: int) -> bytes:
        """At least `size` bytes, if there are so many, whatever they hold."""
        content = bytearray()
        for piece in self._raw_pieces():
            content += piece
            if len(content) >= size:
                break
        return bytes(content)

    def unchecked_pieces(self) -> Iterator[bytes]:
        """For a format that states its own encoding. Only an --encoding turns them into UTF-8."""
        if "head" in vars(self):
            yield self.head
        yield from self._text

    def pieces(self) -> Iterator[bytes]:
        """Cut anywhere."""
        yield self.head
        yield from self._text

    def chunks(self) -> Iterator[Chunk]:
        """Cut at the ends of lines."""
        line, pending = 1, bytearray()
        for piece in self.pieces():
            # A last \r may be half of a \r\n.
            if end := (piece.rfind(b"\n") + 1) or (piece.rfind(b"\r", 0, -1) + 1):
                content = bytes(pending) + piece[:end]
                yield Chunk(line, content)
                line += content.count(b"\n") or content.count(b"\r")
                pending.clear()
            pending += piece[end:]
            if len(pending) > MAX_RECORD_BYTES:
                raise record_too_long(self.name, line)
        if pending:
            yield Chunk(line, bytes(pending))

    @cached_property
    def _text(self) -> Iterator[bytes]:
        if self.encoding is None:
            return self._raw_pieces()
        pieces = self._raw_pieces()
        first = next(pieces, b"")
        pieces = chain([first], pieces)
        return pieces if first.startswith(_REJECTS_START) else self._recoded(pieces, self.encoding)

    def _raw_pieces(self) -> Iterator[bytes]:
        try:
            while piece := self.stream.read(BATCH_BYTES):
                yield piece
        except Exception as error:  # each compression has errors of its own
            raise AriError(f"{self.name}: cannot be read ({error}); check that it is whole") from None

    def _recoded(self, pieces: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        line = 1
        try:
            for text in codecs.iterdecode(pieces, encoding):
                yield text.encode()
                line += text.count("\n")
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            raise AriError(
                f"{self.name}, line {line}: not {encoding} text; pass another --encoding"
            ) from None


def checked_encoding(name: str | None) -> str | None:
    """None for UTF-8, in which a bad byte spoils only its own record."""
    if name is None:
        return None
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise AriError(
            f"--encoding {name!r} is not known; try cp1252, latin-1, utf-16 or shift_jis"
        ) from None
    return None if codecs.lookup(name).name in ("utf-8", "utf-8-sig") else name
