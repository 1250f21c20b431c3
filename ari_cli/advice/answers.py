"""From the text of an answer to rows. It is only data: what is no valid row is counted and dropped."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pydantic

from ari_cli.artifacts.advice import says_no_counterpart
from ari_cli.artifacts.advice_rows import Advised
from ari_cli.artifacts.conversions import parse_number
from ari_cli.schema.tree import FieldTree

_LONGEST_ANSWER, _MOST_BROKEN, _LONGEST_REASON = 2_000_000, 200, 300
_OBJECT_START = re.compile(r'\{\s*"')
_EMPTY_LIST = re.compile(r"\[\s*\]")


class Unusable(Exception):
    """There is no answer to this question, though there may be one to the next."""


@dataclass
class AnsweredRows:
    rows: list[Advised] = field(default_factory=list)
    unknown: int = 0  # rows with a path that the schemas lack
    invalid: list[tuple[str, str]] = field(default_factory=list)  # the target of each, and what is wrong


def read_answer(text: str, sources: FieldTree, targets: FieldTree) -> AnsweredRows:
    """Prose, fences and wrappers around the rows are passed over. Raises Unusable."""
    if len(text) > _LONGEST_ANSWER:
        raise Unusable(f"its answer has more than {_LONGEST_ANSWER:,} characters")
    text = text.rpartition("</think>")[2]  # some servers leave a model's drafts in its answer
    answer, objects = AnsweredRows(), _objects(text)
    written = [row for each in objects if each is not None for row in _rows_in(each)]
    if not written and (None in objects or not _EMPTY_LIST.search(text)):
        raise Unusable("its answer holds no rows")
    answer.invalid += [("", "not JSON")] * objects.count(None)
    for each in written:
        if says_no_counterpart(each):
            continue
        try:
            row = _validated(each).spelled_as_in(sources, targets)
        except pydantic.ValidationError as error:
            answer.invalid.append(
                (str(each["target"]), error.errors()[0]["msg"].removeprefix("Value error, "))
            )
        except ValueError:
            answer.invalid.append(("", "half of a surrogate pair"))
        else:
            if row is None:
                answer.unknown += 1
            else:
                answer.rows.append(row)
    return answer


def _objects(text: str) -> list[dict[str, Any] | None]:
    """None stands for a broken one."""
    decode, position = json.JSONDecoder(parse_float=parse_number).raw_decode, 0
    found: list[dict[str, Any] | None] = []
    is_in_list = False
    while start := _OBJECT_START.search(text, position):
        is_in_list = is_in_list or text[position : start.start()].rstrip().endswith("[")
        try:
            written, position = decode(text, start.start())
        except (ValueError, RecursionError, ArithmeticError):
            written, position = None, start.end()
        found.append(written)
        if written is None and found.count(None) > _MOST_BROKEN:
            raise Unusable("its answer is not JSON")
    rest = text[position:]
    if (is_in_list and "]" not in rest) or (found[-1:] == [None] and "}" not in rest):
        raise Unusable("its answer is cut off")
    return found


def _rows_in(written: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Itself, or the rows of a wrapper such as {"matches": [...]}."""
    if "target" in written:
        yield written
        return
    for rows in written.values():
        if isinstance(rows, list):
            yield from (row for row in rows if isinstance(row, dict) and "target" in row)


def _validated(written: dict[str, Any]) -> Advised:
    reason = written.get("reason")
    reason = " ".join(reason.split())[:_LONGEST_REASON] if isinstance(reason, str) else None
    stated = {key: value for key, value in written.items() if value is not None and key != "kind"}
    row = Advised.model_validate(stated | {"reason": reason or None})
    row.model_dump_json()  # a row that cannot be written must not end the run later
    return row
