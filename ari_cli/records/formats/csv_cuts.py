"""Cutting a CSV file between rows, without reading them. A quoted cell may run over many lines."""

import re
from collections import deque
from collections.abc import Iterator

from ari_cli.records.formats.csv_rows import Dialect
from ari_cli.records.raw import MAX_RECORD_BYTES, Chunk

_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_is_closed = re.compile(_QUOTED).match
_LINE_END = re.compile(rb"[\r\n]|\Z")


class RowCutter:
    def __init__(self, chunks: Iterator[Chunk], dialect: Dialect) -> None:
        self._chunks, self._ahead = chunks, deque[Chunk]()
        mark = re.escape(dialect.delimiter.encode())
        after_mark = rb"(?<![^\r\n])|(?<=%b)" % mark + (rb"|(?<=%b )" % mark if dialect.is_padded else b"")
        # Text, then a well quoted cell or a quote in the middle of a cell, and so on.
        quote = rb'(?:%b)%b(?=%b|[\r\n]|\Z)|(?!%b)"' % (after_mark, _QUOTED, mark, after_mark)
        self._well_formed = re.compile(rb'[^"]*+(?:(?:%b)[^"]*+)*+' % quote)

    def __iter__(self) -> Iterator[Chunk]:
        while chunk := self._next():
            content = chunk.content
            position = content.find(b'"')
            while position >= 0 and (position := self._end_of_sound_text(content, position)) < len(content):
                if longer := self._with_rest_of_cell(content, position):
                    content = longer
                elif line_end := _LINE_END.search(content, position):  # a stray quote spoils its line
                    position = line_end.end()
            yield Chunk(chunk.first_line, content)

    def _next(self) -> Chunk | None:
        return self._ahead.popleft() if self._ahead else next(self._chunks, None)

    def _end_of_sound_text(self, content: bytes, start: int) -> int:
        found = self._well_formed.match(content, start)
        return found.end() if found else start

    def _with_rest_of_cell(self, content: bytes, opening: int) -> bytes | None:
        """The content with the chunks in which this cell goes on, if it is well closed there."""
        taken: list[Chunk] = []
        longer = content
        while not _is_closed(longer, opening) and len(longer) < MAX_RECORD_BYTES:
            # Twice as many each time, so that a long cell is searched only a few times.
            more = [chunk for _ in range(len(taken) or 1) if (chunk := self._next())]
            if not more:
                break
            taken += more
            longer += b"".join(chunk.content for chunk in more)
        if taken and self._end_of_sound_text(longer, opening) > opening:
            return longer
        self._ahead.extendleft(reversed(taken))
        return None
