"""Opening a file of records, whatever its format."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import BinaryIO

from ari_cli.records.byte_source import ByteSource, checked_encoding
from ari_cli.records.compression import split_suffixes, through
from ari_cli.records.known_formats import FORMATS, FormatName, format_of
from ari_cli.records.protocol import Contents, ReadOptions
from ari_cli.records.raw import RawRecord
from ari_cli.support.errors import AriError
from ari_cli.support.files import FileName, display_name, open_input, split_argument

_PLAIN = ReadOptions()


class RecordFile:
    """Its `contents` can be read once."""

    def __init__(
        self,
        stream: BinaryIO,
        file: FileName,
        format: FormatName | None = None,
        options: ReadOptions = _PLAIN,
    ) -> None:
        self.name, self.options = display_name(file), options
        self._source = ByteSource(stream, self.name, checked_encoding(options.encoding))
        self._format = FORMATS[format] if format else format_of(self._source, split_suffixes(file)[0])
        self.format = self._format.name
        if options.fragment and not self._format.has_parts:
            raise AriError(f"{self.name}: holds records, not definitions; leave out #{options.fragment}")

    @cached_property
    def contents(self) -> Contents:
        return self._format.read(self._source, self.options)


@contextmanager
def open_records(
    argument: FileName, *, format: FormatName | None = None, options: ReadOptions = _PLAIN
) -> Iterator[RecordFile]:
    """`argument` is FILE, or FILE#Name for a sheet or an element."""
    file, fragment = split_argument(argument)
    with open_input(file) as stream, through(split_suffixes(file)[1], stream, "rb") as unpacked:
        yield RecordFile(unpacked, file, format, options._replace(fragment=fragment))


def read_records(
    argument: FileName, *, format: FormatName | None = None, delimiter: str | None = None
) -> Iterator[RawRecord]:
    with open_records(argument, format=format, options=ReadOptions(delimiter)) as opened:
        yield from opened.contents.records
