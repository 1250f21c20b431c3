"""Values as a question shows them. Those of records are shown only if the user allows it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import msgspec

from ari_cli.schema.paths import Steps, Wildcard, parse_path
from ari_cli.schema.tree import FieldTree

_SAMPLES, _LONGEST_SAMPLE = 3, 60
_LONGEST_FIRST, _LONGEST_OTHER, _LONGEST_LINE = 1200, 300, 1800
_ENCODER = msgspec.json.Encoder(decimal_format="number")


def as_json(value: Any, longest: int) -> str:
    """Of a long value, its two ends."""
    text = _ENCODER.encode(value).decode()
    if len(text) <= longest + len('""'):
        return text
    return f"{text[: 2 * longest // 3]}…{text[-longest // 3 :]}"


def sample_values(fields: FieldTree) -> dict[str, str]:
    return {
        field.path: ", ".join(as_json(value, _LONGEST_SAMPLE) for value in field.samples[:_SAMPLES])
        for field in fields
    }


def example_values(fields: FieldTree, records: Sequence[Any]) -> dict[str, str]:
    """For each plain field its values, each after the numbers of the examples that have it."""
    leaves = (field.path for field in fields if not fields.children(field.path))
    return {path: _numbered([value_at(record, parse_path(path)) for record in records]) for path in leaves}


def _numbered(values: Sequence[Any]) -> str:
    numbers = defaultdict(list)
    for number, value in enumerate(values, 1):
        if value is not None:
            numbers[_ENCODER.encode(value)].append(number)
    shown: list[str] = []
    for having in numbers.values():
        if sum(map(len, shown)) > _LONGEST_LINE:
            return " ".join([*shown, "…"])
        label = "all" if len(having) == len(values) else ",".join(map(str, having))
        # One value in full shows how a long text is put together.
        shown.append(
            f"#{label}:{as_json(values[having[0] - 1], _LONGEST_OTHER if shown else _LONGEST_FIRST)}"
        )
    return " ".join(shown)


def value_at(value: Any, steps: Steps) -> Any:
    """Below a list or a map, it has the same form as that, with one value for each element."""
    if not steps:
        return value
    step, rest = steps[0], steps[1:]
    if isinstance(value, list) and step is Wildcard.ITEMS:
        return [value_at(item, rest) for item in value]
    if isinstance(value, list) and isinstance(step, str):  # the records of a group
        return [value_at(item, steps) for item in value]
    if isinstance(value, dict) and step is Wildcard.VALUES:
        return {key: value_at(item, rest) for key, item in value.items()}
    return value_at(value.get(step), rest) if isinstance(value, dict) else None
