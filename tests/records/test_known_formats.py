from typing import get_args

from ari_cli.records.known_formats import FORMATS, FormatName
from ari_cli.records.protocol import Contents, RecordFormat
from ari_cli.records.raw import RawRecord
from ari_cli.records.record_files import read_records
from ari_cli.schema.reader import read_schema
from tests.schema.reading import paths, write


def test_each_format_can_be_named_and_no_suffix_has_two():
    assert tuple(FORMATS) == get_args(FormatName)
    suffixes = [suffix for known in FORMATS.values() for suffix in known.suffixes]
    assert len(suffixes) == len(set(suffixes))


def test_a_row_of_the_table_is_all_that_a_binary_format_needs(tmp_path, monkeypatch):
    def read(source, options):
        return Contents(RawRecord(1, "", {"byte": byte}) for byte in source.stream.read())

    monkeypatch.setitem(FORMATS, "bytes", RecordFormat("bytes", (".bin",), read))
    file = write(tmp_path / "a.bin", b"\0\7")
    assert [raw.value for raw in read_records(file)] == [{"byte": 0}, {"byte": 7}]
    assert paths(read_schema(file)) == ["$.byte"]
