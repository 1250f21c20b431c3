"""Before the first row of a table: are the mapped columns there, and how are their numbers spelled?"""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ari_cli.records.protocol import Opened
from ari_cli.schema.cells import Need, declared_kind
from ari_cli.schema.column_spellings import ColumnNumbers, column_numbers
from ari_cli.schema.paths import ROOT
from ari_cli.schema.samples import values_by_name
from ari_cli.schema.table_columns import CellRules, fields_by_column
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.values.spellings import Spelling

_MOST_NAMED = 10


def refuse_missing_columns(
    name: str, columns: Sequence[str], fields: FieldTree, mapped: Collection[str]
) -> None:
    """A column for an object or a list serves all fields inside it."""
    unnamed = [f"(column {number})" for number, column in enumerate(columns, 1) if not column]
    columns = [*columns, *unnamed]
    present = {place.field.path for place in fields_by_column(fields, columns).values()}
    served = present | fields.above(present)
    missing = [
        path
        for path in mapped
        if path not in served and present.isdisjoint(above.path for above in fields.ancestors(path))
    ]
    _refuse(name, missing, fields)


def refuse_missing_fields(name: str, own: FieldTree, fields: FieldTree, mapped: Collection[str]) -> None:
    """For a file that has its `own` schema. A field with nothing declared below it may hold anything."""

    def is_present(path: str) -> bool:
        nearest = next((above.path for above in fields.ancestors(path) if own.get(above.path)), None)
        return own.get(path) is not None or (nearest is not None and not own.children(nearest))

    if not fields.is_list:
        _refuse(name, [path for path in mapped if not is_present(path)], fields)


def _refuse(name: str, missing: list[str], fields: FieldTree) -> None:
    outermost = [path for path in missing if (field := fields.get(path)) and field.parent not in missing]
    if outermost:
        named = ", ".join(path.removeprefix(f"{ROOT}.") for path in outermost[:_MOST_NAMED])
        more = f" and {len(outermost) - _MOST_NAMED:,} more" if len(outermost) > _MOST_NAMED else ""
        raise AriError(
            f"{name}: has no column for {named}{more}, which the mapping carries; "
            "restore it, map this file again, or pass --allow-missing-columns"
        )


def with_spellings(
    rules: CellRules, opened: Opened, fields: FieldTree, recorded: dict[str, Spelling], *, is_chosen: bool
) -> CellRules:
    """The `recorded` ones hold, unless --decimal `is_chosen`. This file's first rows tell the rest."""
    contents = opened.contents
    cells = values_by_name([raw.value for raw in contents.first_records if not raw.problem])
    found = column_numbers(cells, contents.delimiter, opened.options)
    spellings = {}
    for column, (_, field) in fields_by_column(fields, contents.columns or ()).items():
        need: Need | None = (rules.needs or {}).get(field.path)
        if need is None or (need.kind or declared_kind(field)) not in ("integer", "number"):
            continue
        before = recorded.get(field.path, Spelling())
        if is_chosen:
            before = Spelling(symbol=before.symbol)
        subject = f"{opened.name}: the column {column!r}"
        spellings[column] = _settled(before, found[column], subject, opened) if column in found else before
    return replace(rules, spellings=spellings)


def _settled(before: Spelling, now: ColumnNumbers, subject: str, opened: Opened) -> Spelling:
    mark = now.spelling.decimal
    if before.decimal is None and now.is_ambiguous:
        raise AriError(
            f"{subject} does not tell its decimal mark: a number such as 1.250 or 1,250 may have a fraction, "
            "or a thousand; pass --decimal . or --decimal ,"
        )
    if before.decimal and now.is_shown and mark != before.decimal and opened.options.decimal is None:
        raise AriError(
            f"{subject} has the decimal mark {mark!r}, but had {before.decimal!r} when it was mapped; "
            f"if that is right, pass --decimal {mark}"
        )
    return Spelling(decimal=before.decimal or mark, symbol=before.symbol or now.spelling.symbol)
