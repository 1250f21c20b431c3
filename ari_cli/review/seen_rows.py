"""Whether the rows that an answer is about still say what its reviewer saw."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Rejected, StatusRow
from ari_cli.mapping.decisions import Ends, ends

_STANDING = {"status", "stale"}
_SHAPES = {"shape", "source_shape", "target_shape", "input_shapes", "known"}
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
    """`VALUES-SHAPES-STANDING`: what the rows do, to fields of which shapes, and whether that is decided."""
    bare = [row.line(without=_REMARKS | _STANDING | _SHAPES) for row in rows]
    shaped = [row.line(without=_REMARKS | _STANDING) for row in rows]
    standing = [f"{row.status == 'accepted'} {[change.message for change in row.stale]}" for row in rows]
    return "-".join([digest(bare), "" if shaped == bare else digest(shaped), digest(standing)])


def say_the_same(rows: Sequence[StatusRow], seen: str) -> bool:
    """Decided or not. A row that was written by hand gets its shapes later, which is no change."""
    values, shapes, _ = seen_digest(rows).split("-")
    return seen.startswith((f"{values}-{shapes}-", f"{values}--"))


def are_unchanged(rows: Sequence[StatusRow], seen: str) -> bool:
    _, _, standing = seen_digest(rows).split("-")
    return say_the_same(rows, seen) and seen.endswith(f"-{standing}")


def digest(lines: Sequence[str]) -> str:
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]
