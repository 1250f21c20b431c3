"""The rows of a rejects file, which `apply` can read again as records."""

from typing import Any, NamedTuple

from ari_cli.records.raw import RawRecord, decode_record
from ari_cli.values.scalars import encoder

KIND = "rejected-record"


class Reject(NamedTuple):
    line: int
    path: str
    reason: str
    row: bytes  # its line in the rejects file

    @classmethod
    def of(cls, raw: RawRecord, path: str, reason: str) -> "Reject":
        """A record that cannot be read is kept as text."""
        facts = {"kind": KIND, "line": raw.line, "path": path, "reason": reason}
        try:
            row = encoder.encode(facts | ({"text": raw.text} if raw.problem else {"record": raw.value}))
        except RecursionError:
            row = encoder.encode(facts | {"text": raw.text})
        return cls(raw.line, path, reason, row + b"\n")


def replayed(raw: RawRecord) -> RawRecord:
    """The record that a row of a rejects file holds. Any other record stays as it is."""
    row: Any = raw.value
    if type(row) is not dict or row.get("kind") != KIND:
        return raw
    if "record" in row:
        return raw._replace(value=row["record"])
    if type(text := row.get("text")) is not str:
        return raw
    return decode_record(raw.line, text.encode())
