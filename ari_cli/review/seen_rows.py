"""Whether the rows that an answer is about still say what its reviewer saw."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Rejected, StatusRow
from ari_cli.mapping.decisions import Ends, ends

_STANDING = {"status", "stale"}
# These move whenever ari solves again or someone comments, and change no record.
_REMARKS = {"confidence", "alternatives", "examples", "note", "by", "proposed"}


def rows_by_ends(mapping: Mapping) -> dict[Ends, list[StatusRow]]:
    """One answer covers all rows of a pair, which may have one for each piece of a value."""
    grouped = defaultdict(list)
    for row in mapping.rows:
        if not isinstance(row, Rejected):
            grouped[ends(row)].append(row)
    return dict(grouped)


def are_accepted(rows: Sequence[StatusRow]) -> bool:
    return bool(rows) and all(row.status == "accepted" for row in rows)


def seen_digest(rows: Sequence[StatusRow]) -> str:
    """`CONTENT-STANDING`: the fields, their shapes and the way of the value; and whether that is decided."""
    standing = [f"{row.status == 'accepted'} {[change.message for change in row.stale]}" for row in rows]
    return f"{_content_digest(rows)}-{digest(standing)[:4]}"


def say_the_same(rows: Sequence[StatusRow], seen: str | None) -> bool:
    """Decided or not."""
    return seen is not None and seen.partition("-")[0] == _content_digest(rows)


def _content_digest(rows: Sequence[StatusRow]) -> str:
    return digest([row.line(without=_STANDING | _REMARKS) for row in rows])


def digest(lines: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]
