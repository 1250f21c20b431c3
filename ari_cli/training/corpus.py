"""A folder of published mappings: `FAMILY/CASE/` holds gold.jsonl, case.json and two schemas."""

import json
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from ari_cli.artifacts.gold import Gold, read_gold
from ari_cli.errors import AriError
from ari_cli.files import read_text
from ari_cli.schema.reader import Schema, read_schema


@dataclass(frozen=True)
class Case:
    family: str
    name: str  # FAMILY/CASE
    source: Schema
    target: Schema
    gold: Gold


def read_corpus(folder: Path) -> list[Case]:
    cases = [_read_case(gold.parent) for gold in sorted(folder.glob("*/*/gold.jsonl"))]
    if not cases:
        raise AriError(f"{folder}: holds no FAMILY/CASE/gold.jsonl; name the folder of a corpus")
    return cases


def _read_case(folder: Path) -> Case:
    about = json.loads(read_text(folder / "case.json"))

    def schema(side: str) -> Schema:
        samples = about.get(f"{side}_samples")
        file = (folder / about.get(side, f"{side}.schema.json")).resolve()
        return read_schema(file, samples=samples and folder / samples)

    gold = read_gold(folder / "gold.jsonl", about["judged"])
    return Case(
        folder.parent.name, f"{folder.parent.name}/{folder.name}", schema("source"), schema("target"), gold
    )


def thinned(case: Case) -> Case | None:
    """The case with half of its counterparts removed, so that "none" is right for their partners."""
    gold, thins_source = case.gold, case.gold.judged == "targets"
    schema, listed = (case.source, gold.sources) if thins_source else (case.target, gold.targets)
    leaves = listed - {field.parent for field in schema.fields}
    gone = {path for path in leaves if zlib.crc32(f"{case.name}{path}".encode()) % 2}
    pairs = frozenset(pair for pair in gold.pairs if pair[0 if thins_source else 1] not in gone)
    if not pairs:
        return None
    schema = replace(schema, fields=tuple(field for field in schema.fields if field.path not in gone))
    places = gold.source_places if thins_source else gold.target_places
    places = {path: place for path, place in places.items() if path not in gone}
    if thins_source:
        gold = replace(gold, pairs=pairs, sources=listed - gone, source_places=places)
        return replace(case, source=schema, gold=gold)
    return replace(
        case, target=schema, gold=replace(gold, pairs=pairs, targets=listed - gone, target_places=places)
    )
