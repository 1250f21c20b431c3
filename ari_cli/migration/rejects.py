"""The rows of a rejects file, which `apply` can read again as records."""

from typing import Any, NamedTuple

from ari_cli.migration.values import encoder
from ari_cli.schema.records import Chunk, RawRecord, decode_chunk

KIND = "rejected-record"


class Reject(NamedTuple):
    line: int
    path: str
    reason: str
    raw: RawRecord

    def row(self) -> bytes:
        """A record that cannot be read is kept as text."""
        facts = {"kind": KIND, "line": self.line, "path": self.path, "reason": self.reason}
        try:
            if self.raw.problem is None:
                return encoder.encode(facts | {"record": self.raw.value}) + b"\n"
        except RecursionError:
            pass
        text = self.raw.text.encode(errors="backslashreplace").decode()
        return encoder.encode(facts | {"text": text}) + b"\n"


def replayed(raw: RawRecord) -> RawRecord:
    """The record that a row of a rejects file holds. Any other record stays as it is."""
    row: Any = raw.value
    if type(row) is not dict or row.get("kind") != KIND:
        return raw
    if "record" in row:
        return raw._replace(value=row["record"])
    if type(text := row.get("text")) is not str:
        return raw
    found = list(decode_chunk(Chunk(raw.line, text.encode())))
    return found[0] if len(found) == 1 else RawRecord(raw.line, text, None, "not one line of JSON")
