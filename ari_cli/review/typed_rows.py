"""Rows from a conversion or an expression that a reviewer typed."""

import json
import keyword
import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from ari_cli.artifacts.conversions import NO_CONVERSION, Conversion, parse_number
from ari_cli.artifacts.jsonl import validate
from ari_cli.artifacts.lookup_tables import TableFolder
from ari_cli.artifacts.mapping_rows import Computed, Match, StatusRow
from ari_cli.compute.expression import ExpressionError
from ari_cli.mapping.decisions import is_decision
from ari_cli.mapping.staleness import accepted
from ari_cli.schema.fields import Field
from ari_cli.schema.paths import ROOT
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.wording import some
from ari_cli.values.folding import folded


def typed_json(text: str, place: str, example: str) -> Any:
    try:
        return json.loads(text, parse_float=parse_number)
    except (ValueError, RecursionError, ArithmeticError):
        raise AriError(f"{place}: not JSON; write it as in {example}") from None


def with_conversion(row: Match, text: str, folder: TableFolder, place: str) -> Match:
    """Accepted. No text, or `{}`, takes the conversion off."""
    written = typed_json(text.strip() or "{}", place, '{"scale":100}')
    convert = validate(Conversion, folder.with_cells({"convert": written}, place)["convert"], place)
    changes = {"convert": None if convert == NO_CONVERSION else convert, "note": _own_note(row), "by": None}
    return row.model_copy(update=changes | {"status": "accepted", "stale": (), "proposed": None})


def computed_row(
    target: str,
    text: str,
    *,
    inputs: dict[str, str],
    tables: dict[str, Any],
    earlier: Sequence[StatusRow],
    sources: FieldTree,
    folder: TableFolder,
    place: str,
) -> Computed:
    """A name is one of `inputs` or `tables`, else as on the target's `earlier` rows, else a source's name."""
    from ari_cli.compute.compiler import checked  # most reviews have no use for the language
    from ari_cli.compute.syntax import free_names

    note = None
    for row in earlier:
        if isinstance(row, Computed):
            still_there = {name: path for name, path in row.inputs.items() if sources.get(path)}
            inputs, tables, note = still_there | inputs, row.tables | tables, _own_note(row)
        elif isinstance(row, Match) and (field := sources.get(row.source)):
            inputs = {input_name(field): row.source} | inputs
    try:
        names = free_names(text)
        used_tables = {name: tables[name] for name in names if name in tables}
        paths = {
            name: inputs.get(name) or _named(name, sources, place) for name in names if name not in tables
        }
        checked(text, [name for name, path in paths.items() if path], {name: {} for name in used_tables})
    except ExpressionError as error:
        raise AriError(f"{place}: {error}") from None
    written = {
        "target": target,
        "from": {name: path for name, path in paths.items() if path},
        "tables": used_tables,
        "compute": text,
        "status": "accepted",
        "note": note,
    }
    return validate(Computed, folder.with_cells(written, place), place)


def input_name(field: Field) -> str:
    """The field's name, as an expression can hold it."""
    name = re.sub(r"\W+", "_", field.name).strip("_")
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"_{name}"


def _named(name: str, sources: FieldTree, place: str) -> str | None:
    """None for a word such as `null`, about which the checker has more to say."""
    from ari_cli.compute.corrections import is_misspelled_word

    namesakes = [field for field in sources if input_name(field) == name]
    if not namesakes and is_misspelled_word(name):
        return None
    namesakes = namesakes or [field for field in sources if folded(input_name(field)) == folded(name)]
    paths = [field.path for field in namesakes if field.parent == ROOT] or [field.path for field in namesakes]
    if len(paths) > 1:
        raise AriError(f"{place}: {name} may be {some(paths)}; choose with --input {name}=PATH")
    if not paths:
        close = get_close_matches(name, list(map(input_name, sources)), 1)
        advice = f"did you mean {close[0]}?" if close else f"if it is text, write {name!r}"
        raise AriError(f"{place}: no source field is called {name}; {advice}")
    return paths[0]


def _own_note(row: StatusRow) -> str | None:
    """ari's doubt was about what the row did before."""
    return accepted(row).note if is_decision(row) else None
