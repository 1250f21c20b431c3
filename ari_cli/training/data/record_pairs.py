"""Cases from records before and after a transformation: `FAMILY/CASE/` holds before.jsonl and after.jsonl.

Two fields correspond where one is a copy of the other. Only the targets that have such a source are judged.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.gold import gold_of_pairs
from ari_cli.schema.paths import ROOT
from ari_cli.schema.reader import Schema, read_schema
from ari_cli.schema.sampled_values import ValueSorter
from ari_cli.training.data.corpus import Case

_COPIED = 0.8  # of the records in which the target has a value
_MOST_VALUES = 100
_FEWEST_LETTERS = 4  # of a value that never varies; a shorter one may be equal by chance

_Values = list[frozenset[str]]  # of one field, by record


def record_cases(folder: Path) -> Iterator[Case]:
    for case in sorted(before.parent for before in folder.glob("*/*/before.jsonl")):
        source, target = read_schema(case / "before.jsonl"), read_schema(case / "after.jsonl")
        befores, afters = source.sampled_records(), target.sampled_records()
        pairs = _copies(_values(source, befores), _values(target, afters))
        if pairs and len(befores) == len(afters) > 1:
            # Users' two samples are seldom of the same records.
            source = read_schema(case / "before.jsonl", samples=befores[::2])
            target = read_schema(case / "after.jsonl", samples=afters[1::2])
            name = f"{case.parent.name}/{case.name}"
            yield Case(case.parent.name, name, source, target, gold_of_pairs(pairs, "targets"))


def _values(schema: Schema, records: Sequence[Any]) -> dict[str, _Values]:
    found: dict[str, _Values] = {field.path: [] for field in schema.fields if field.samples}
    for record in records:
        sorter = ValueSorter(((field.path, field.parent) for field in schema.fields), _MOST_VALUES)
        sorter.add(record, ROOT)
        for path, values in found.items():
            values.append(frozenset(str(value).strip().casefold() for value in sorter.at(path)) - {""})
    return found


def _copies(sources: dict[str, _Values], targets: dict[str, _Values]) -> list[PathPair]:
    pairs = []
    for target, values in targets.items():
        filled = {number: each for number, each in enumerate(values) if each}
        distinct = frozenset().union(*values) - {"true", "false"}
        if len(distinct) < 2 and sum(map(len, distinct)) < _FEWEST_LETTERS:
            continue
        equal = {
            source: sum(each == other for each, other in zip(values, others, strict=False) if each)
            for source, others in sources.items()
        }
        enough = max(_COPIED * len(filled), *equal.values(), 2)
        pairs += [(source, target) for source, count in equal.items() if count >= enough]
    return pairs
