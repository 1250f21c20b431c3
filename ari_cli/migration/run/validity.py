"""Whether a migrated record is valid for the target, and what to do if it is not."""

from typing import Any

import jsonschema_rs

from ari_cli.schema.paths import format_path
from ari_cli.schema.validation import record_validator
from ari_cli.support.errors import AriError
from ari_cli.values.scalars import Rejection
from ari_cli.values.table import Column, Table

_MENDS = {"type": "cast"} | dict.fromkeys(("enum", "const", "oneOf", "anyOf"), "lookup")  # by failed keyword


class TargetValidator:
    def __init__(self, document: dict[str, Any], name: str) -> None:
        try:
            self._validator = record_validator(document)
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            cause = str(error).partition("\n")[0]
            raise AriError(
                f"{name}: records cannot be validated against this schema "
                f"({cause}); correct it, or pass --ref-dir for a missing file"
            ) from None

    def check(self, record: Any) -> None:
        if not self._validator.is_valid(record):
            raise _rejection(next(self._validator.iter_errors(record)))

    def note_invalid(self, records: Column, table: Table) -> None:
        """The records were made of this table, and the invalid ones are then amiss there."""
        verdicts = list(map(self._validator.is_valid, table.sound(records)))
        if not all(verdicts):
            positions = table.sound(range(table.count))
            table.amiss.update(at for at, is_valid in zip(positions, verdicts, strict=True) if not is_valid)


def _rejection(error: jsonschema_rs.ValidationError) -> Rejection:
    message = error.message
    if len(message) > 300:
        message = f"{message[:150]} ... {message[-140:]}"
    keyword = str(error.schema_path[-1]) if error.schema_path else ""
    advice, mend = "", _MENDS.get(keyword)
    if error.instance is None:
        advice = (
            '; "omit_null" on the row, or --omit-nulls, leaves it out, as compact() does in an expression'
        )
    elif mend and not isinstance(error.instance, dict | list):
        advice = f'; correct the record or the expression, or give the row a "{mend}"'
    return Rejection(f"not valid for the target: {message}{advice}", format_path(error.instance_path))
