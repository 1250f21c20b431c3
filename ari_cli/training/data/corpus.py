"""A folder of labelled schema pairs: `FAMILY/CASE/` holds gold.jsonl, case.json and two schemas."""

import json
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ari_cli.artifacts.advice import Advice
from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.features import Features
from ari_cli.artifacts.gold import Gold, Judged, read_gold
from ari_cli.artifacts.jsonl import Record, validate
from ari_cli.artifacts.kept_rows import KeptRows
from ari_cli.features.featurize import describe_pairs
from ari_cli.language.encoder import Encoder
from ari_cli.language.lexicon import built_in_lexicon
from ari_cli.schema.cache import schema_cache
from ari_cli.schema.reader import Schema
from ari_cli.schema.tree import FieldTree
from ari_cli.support.errors import AriError
from ari_cli.support.files import open_output, read_text
from ari_cli.training.data.outline import Outline, corresponding

_SHARED_SCHEMAS = 1024  # the cases of a family often share one, and every case is kept anyway


class _About(Record, frozen=True, extra="ignore"):
    judged: Judged = "all"
    source: str = "source.schema.json"
    target: str = "target.schema.json"
    source_samples: str | None = None
    target_samples: str | None = None


@dataclass(frozen=True)
class Case:
    family: str
    name: str  # FAMILY/CASE
    source: Schema
    target: Schema
    gold: Gold
    memories: Sequence[Sequence[Sequence[PathPair]]] = ()  # earlier mappings that one might bring to it

    def features(
        self, encoder: Encoder, memory: Sequence[Sequence[PathPair]] = (), advice: Sequence[Advice] = ()
    ) -> Features:
        """Labelled, but with the candidates that `map` would find: the gold adds none."""
        opinions = tuple(each.opinion(self.source.fields, self.target.fields) for each in advice)
        advised = [pair for opinion in opinions for pair in opinion.pairs]
        features = describe_pairs(self.source, self.target, encoder, built_in_lexicon(), advised, memory)
        return replace(
            features,
            header=features.header.model_copy(update={"carried": KeptRows(advice=opinions)}),
            labels=self.gold.labels(features.sources, features.targets, features.candidates),
        )


def read_corpus(folder: Path) -> list[Case]:
    read = schema_cache(_SHARED_SCHEMAS).read
    cases = []
    for case in sorted(gold.parent for gold in folder.glob("*/*/gold.jsonl")):
        try:
            about = validate(_About, json.loads(read_text(case / "case.json")), str(case / "case.json"))
        except json.JSONDecodeError as error:
            raise AriError(f"{case / 'case.json'}: not JSON ({error}); correct it and run again") from None
        source_samples = case / about.source_samples if about.source_samples else None
        target_samples = case / about.target_samples if about.target_samples else None
        source = read((case / about.source).resolve(), samples=source_samples)
        target = read((case / about.target).resolve(), samples=target_samples)
        gold = read_gold(case / "gold.jsonl", about.judged)
        cases.append(Case(case.parent.name, f"{case.parent.name}/{case.name}", source, target, gold))
    if not cases:
        raise AriError(f"{folder}: holds no FAMILY/CASE/gold.jsonl; name a folder like those of `ari synth`")
    return cases


def write_case(folder: Path, source: Outline, target: Outline) -> None:
    rows = [{"source": one, "target": other} for one, other in corresponding(source, target)]
    about = _About()
    texts = {
        about.source: json.dumps(source.document(), indent=1) + "\n",
        about.target: json.dumps(target.document(), indent=1) + "\n",
        "case.json": json.dumps({"judged": about.judged}) + "\n",
        "gold.jsonl": "".join(json.dumps(row) + "\n" for row in rows),  # last, since it marks a whole case
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        with open_output(folder / name) as stream:
            stream.write(text.encode())


def thinned(case: Case) -> Case | None:
    """The case with half of its counterparts removed, so that "none" is right for their partners."""
    gold, thins_source = case.gold, case.gold.judged == "targets"
    schema, listed = (case.source, gold.sources) if thins_source else (case.target, gold.targets)
    leaves = {path for path in listed if not schema.fields.children(path)}
    gone = {path for path in leaves if zlib.crc32(f"{case.name}{path}".encode()) % 2}
    pairs = frozenset(
        (one, other) for one, other in gold.pairs if (one if thins_source else other) not in gone
    )
    if not pairs:
        return None
    schema = replace(schema, fields=FieldTree(field for field in schema.fields if field.path not in gone))
    places = gold.source_places if thins_source else gold.target_places
    places = {path: place for path, place in places.items() if path not in gone}
    if thins_source:
        gold = replace(gold, pairs=pairs, sources=listed - gone, source_places=places)
        return replace(case, source=schema, gold=gold)
    return replace(
        case, target=schema, gold=replace(gold, pairs=pairs, targets=listed - gone, target_places=places)
    )
