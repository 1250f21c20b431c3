"""The rows of a rejects file, which `apply` can read again as records."""

import zlib
from typing import Any, NamedTuple

from ari_cli.records.raw import RawRecord
from ari_cli.support.errors import AriError
from ari_cli.values.cells import ExactCell
from ari_cli.values.scalars import encoder

KIND = "rejected-record"


class Reject(NamedTuple):
    line: int
    path: str
    reason: str
    row: bytes  # its line in the rejects file

    @classmethod
    def of(cls, raw: RawRecord, path: str, reason: str, table: dict[str, Any] | None = None) -> "Reject":
        """A record that cannot be read is kept as text. `table` says how to read its cells again."""
        facts = {"kind": KIND, "line": raw.line, "path": path, "reason": reason}
        record, reading = raw.value, {}
        if table is not None and raw.problem:
            reading = {"table": table | {"checksum": checksum(raw.text)}}
        elif table is not None:
            exact = [column for column, cell in record.items() if type(cell) is ExactCell]
            record = record | {column: str(record[column]) for column in exact}
            of_cells = {key: table[key] for key in ("spellings", "nulls") if key in table}
            reading = {"table": of_cells | ({"exact": exact} if exact else {})}
        content = {"text": raw.text} if raw.problem else {"record": record}
        try:
            row = encoder.encode(facts | content | reading)
        except RecursionError:
            row = encoder.encode(facts | {"text": raw.text})
        return cls(raw.line, path, reason, row + b"\n")


def checksum(text: str) -> int:
    """Tells whether someone has corrected the text of a row."""
    return zlib.crc32(text.encode())


class RecordRejected(AriError):
    """A record was rejected, and there was no place to put it."""

    def __init__(self, name: str, reject: Reject) -> None:
        super().__init__(f"{name}, line {reject.line}: {reject.path}: {reject.reason}")
        self.name, self.reject = name, reject

    def __reduce__(self) -> tuple[Any, ...]:
        return RecordRejected, (self.name, self.reject)
