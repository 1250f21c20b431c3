"""What ari would put on a row."""

from dataclasses import dataclass
from typing import TypeVar, cast

from ari_cli.artifacts.conversions import Conversion
from ari_cli.artifacts.mapping_rows import StatusRow

_Row = TypeVar("_Row", bound=StatusRow)


@dataclass(frozen=True)
class Suggestion:
    conversion: Conversion | None = None
    doubt: str | None = None  # what a person should check
    is_guess: bool = False  # the conversion may be wrong, so it only counts once it stands on a row
    rejects_values: bool = False  # the doubt is that some values will have no conversion
    forbids_copy: bool = False  # a plain copy is known to be wrong, and there is no certain conversion


def doubted(row: _Row, doubt: str) -> _Row:
    """The same thing is not said twice."""
    if row.note is None or row.note in doubt:
        note = doubt
    elif doubt in row.note:
        note = row.note
    else:
        note = f"{row.note}; {doubt}"
    return cast(_Row, row.model_copy(update={"status": "needs-review", "note": note}))
