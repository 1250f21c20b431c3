"""The rows that the texts of `ari review`'s options stand for."""

import json
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.conversions import parse_number
from ari_cli.artifacts.jsonl import validate
from ari_cli.artifacts.lookup_tables import TableFolder
from ari_cli.artifacts.mapping import Mapping
from ari_cli.artifacts.mapping_rows import Computed, MappingRow, Match, Unmatched
from ari_cli.mapping.decisions import overlaid, subjects_of
from ari_cli.review.answers import find_subject, rows_about
from ari_cli.review.history import Review
from ari_cli.review.typed_rows import computed_row, typed_json, with_conversion
from ari_cli.schema.fields import SIDES, Field, own_types
from ari_cli.support.errors import AriError

# LEFT=RIGHT or LEFT->RIGHT, at the first such sign that is not inside a quoted name or a filter.
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_UNBRACKETED = rf"""[^'"\[\]]|{_QUOTED}"""
_BRACKETED = rf"\[(?:{_UNBRACKETED}|\[(?:{_UNBRACKETED})*\])*\]"
_TWO_PARTS = rf"(?s)((?:[^\[\]]|{_BRACKETED})*?)\s*(?:=|->)\s*(.*)"


def two_parts(text: str, option: str, advice: str) -> tuple[str, str]:
    if not (parts := re.match(_TWO_PARTS, text)):
        raise AriError(f"{option} {text}: {advice}")
    return parts[1], parts[2]


def pair_in(review: Review, text: str, option: str) -> PathPair:
    left, right = two_parts(text, option, "is no pair; write SOURCE=TARGET, as in '$.zip=$.postalCode'")
    _, source = find_subject(review.fields, left, "source", option)
    _, target = find_subject(review.fields, right, "target", option)
    return source, target


def constant_row(review: Review, text: str) -> Unmatched:
    left, right = two_parts(text, "--constant", "gives no value; write TARGET=VALUE, as in '$.currency=EUR'")
    _, path = find_subject(review.fields, left, "target", "--constant")
    constant = _value(right, review.fields["target"].get(path))
    facts = {"source": None, "target": path, "status": "accepted", "constant": constant}
    return validate(Unmatched, facts, f"--constant {text}")


def _value(text: str, target: Field | None) -> Any:
    """JSON, or else the text as typed. For a target of text, 1.10 is not the number 1.1."""
    try:
        value = json.loads(text, parse_float=parse_number, parse_constant=str)
    except (ValueError, RecursionError, ArithmeticError):
        return text
    is_text = target is not None and own_types(target) == {"string"} and not isinstance(value, str | None)
    return text if is_text or isinstance(value, Decimal) else value


def converted_row(
    review: Review, mapping: Mapping, decisions: Sequence[MappingRow], text: str, folder: TableFolder
) -> Match:
    """The field may be either end of a match, also of one that another option has just made."""
    advice = """gives no conversion; write FIELD=JSON, as in '$.total={"scale":100}'"""
    left, right = two_parts(text, "--convert", advice)
    find_subject(review.fields, left, None, "--convert")
    rows = [row for row in overlaid(decisions, mapping.matches) if isinstance(row, Match)]
    counts = []
    for side in SIDES:
        try:
            subject = find_subject(review.fields, left, side, "--convert")
        except AriError:
            continue
        matches = [row for row in rows if subject in subjects_of(row)]
        if len(matches) == 1:
            return with_conversion(matches[0], right, folder, f"--convert {left}")
        counts.append(len(matches))
    if any(counts):
        raise AriError(f"--convert {left}: has several matches; name the field at the other end of one")
    raise AriError(f"--convert {left}: has no match; give it one with --match")


def computed_rows(
    review: Review, texts: Sequence[str], inputs: Sequence[str], tables: Sequence[str], folder: TableFolder
) -> list[Computed]:
    paths = dict(_named_input(review, text) for text in inputs)
    files = dict(map(_named_table, tables))
    rows = []
    for text in texts:
        advice = "gives no expression; write TARGET=EXPRESSION, as in '$.total=price * qty'"
        left, right = two_parts(text, "--compute", advice)
        _, target = find_subject(review.fields, left, "target", "--compute")
        row = computed_row(
            target,
            right,
            inputs=paths,
            tables=files,
            earlier=rows_about(review.mapping, ("target", target)),
            sources=review.fields["source"],
            folder=folder,
            place=f"--compute {left}",
        )
        rows.append(row)
    used = {name for row in rows for name in (*row.inputs, *row.tables)}
    if unused := sorted({*paths, *files} - used):
        raise AriError(f"no --compute uses the name {unused[0]}; check its spelling")
    return rows


def _named_input(review: Review, text: str) -> tuple[str, str]:
    name, path = two_parts(text, "--input", "names no field; write NAME=SOURCE, as in 'net=$.price.net'")
    return name, find_subject(review.fields, path, "source", "--input")[1]


def _named_table(text: str) -> tuple[str, Any]:
    name, file = two_parts(text, "--table", "names no file; write NAME=FILE, as in rates=rates.csv")
    if file.startswith("{"):
        return name, typed_json(file, f"--table {name}", '{"file":"rates.csv","value":"rate"}')
    return name, file
