"""What `train`, `train-encoder` and `synth` do, for the commands and for Python."""

import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from random import Random

from ari_cli import pipeline
from ari_cli.api.guard import OutputGuard
from ari_cli.artifacts.features import Features, read_features
from ari_cli.artifacts.folders import artifact_of, holds_mapping
from ari_cli.artifacts.gold import UNJUDGED, gold_of
from ari_cli.artifacts.mapping import read_mapping
from ari_cli.artifacts.model import write_model
from ari_cli.artifacts.word_table import write_word_table
from ari_cli.language.encoder import StaticEncoder, load_encoder
from ari_cli.mapping.reruns import inputs_behind
from ari_cli.schema.reader import read_roots
from ari_cli.schema.tree import FieldTree
from ari_cli.scoring.model_choice import load_model
from ari_cli.support.errors import AriError, Warn
from ari_cli.support.files import FileName, display_name
from ari_cli.support.progress import Progress, no_progress
from ari_cli.training.data.advised import advised_examples, with_advice
from ari_cli.training.data.corpus import write_case
from ari_cli.training.data.gathering import read_cases, read_examples
from ari_cli.training.data.layers import Layer
from ari_cli.training.data.outline import corresponding, outline_of
from ari_cli.training.data.synth import synthetic_pair
from ari_cli.training.encoder.contrastive import sibling_texts, train_word_table
from ari_cli.training.options import FEWEST_FIELDS, MOST_FIELDS, PAIRS_A_FILE, TrainOptions
from ari_cli.training.train import Trained, adapt, train

_DEFAULT_TRAINING = TrainOptions()


def train_model(
    output: FileName | None,
    *,
    pre: Sequence[FileName] = (),
    gold: Sequence[FileName] = (),
    feedback: Sequence[FileName] = (),
    negatives: Sequence[FileName] = (),
    advice: FileName | None = None,
    options: TrainOptions = _DEFAULT_TRAINING,
    base: FileName | None = None,
    encoder: str | None = None,
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> Trained:
    """`ari train`. Feedback alone is too little to start from, so it adapts the bundled model or `base`."""
    layers: dict[Layer, Sequence[FileName]] = {
        "pre": pre,
        "gold": gold,
        "feedback": feedback,
        "negatives": negatives,
    }
    if not any(layers.values()):
        raise AriError("nothing to train on; pass --gold, --pre or --feedback")
    guard = OutputGuard(output, reads=[base])
    guard.protect_whole(*pre, *gold, *feedback, *negatives, advice, encoder)
    start = load_model(base) if base is not None or not (pre or gold) else None
    advised = None
    if advice is not None:
        if start:
            raise AriError("--advice is learned with a whole model; give --gold, and leave out --base")
        cases = [case for name in gold if Path(name).is_dir() for case in read_cases(Path(name))]
        advised = advised_examples(with_advice(cases, Path(advice)), load_encoder(encoder))
    examples, remembering = read_examples(
        layers, load_encoder(encoder), lambda name: _labelled(name, warn, guard), options.seed, progress
    )
    trained = (
        adapt(start, examples, options) if start else train(examples, options, remembering, progress, advised)
    )
    guard.confirm()
    write_model(trained.model, output)
    return trained


def _labelled(file: FileName, warn: Warn, guard: OutputGuard) -> Features:
    """A features file, or a reviewed mapping, which is featurized as its header says."""
    if holds_mapping(file):
        mapping = read_mapping(file)
        header = mapping.header
        if None in (header.source_schema, header.target_schema):
            raise AriError(f"{file}: names no schemas; run `ari featurize SOURCE TARGET --gold {file}` first")
        guard.protect_named(mapping.header)
        # Kept, so that the pairs which a person had to search for are candidates too.
        inputs = inputs_behind(header).model_copy(update={"memory": ()})
        schemas = pipeline.read_schemas(inputs, guard.schemas.read, warn)
        features = pipeline.featurize(inputs, schemas=schemas, keep=mapping, gold=gold_of(mapping), warn=warn)
    else:
        features = read_features(file)
        guard.protect_origins(features.header.inputs)
    if (features.labels == UNJUDGED).all():
        raise AriError(f"{display_name(file)}: holds no labels; review it, or featurize with --gold")
    return features


def train_encoder(
    inputs: Sequence[FileName],
    output: FileName | None,
    *,
    base: str | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: Progress = no_progress,
) -> None:
    """`ari train-encoder`. Each input is a features file or a schema."""
    guard = OutputGuard(output, reads=[*inputs, base])
    start = load_encoder(base)
    if not isinstance(start, StaticEncoder):
        raise AriError(f"{base}: a transformer cannot be trained here; give an encoder file as --base")
    schemas: list[FieldTree] = []
    for name in inputs:
        if artifact_of(name) == "features":
            features = read_features(name)
            guard.protect_origins(features.header.inputs)
            schemas += features.sources, features.targets
        else:
            for schema in read_roots(name, max_fields=10 * MOST_FIELDS):
                guard.protect(*schema.files)
                schemas.append(schema.fields)
    table = train_word_table(start.table, sibling_texts(schemas, start), steps, seed, progress)
    guard.confirm()
    write_word_table(table, output)


def synthesize(
    schemas: Sequence[FileName],
    folder: FileName,
    *,
    pairs: int = PAIRS_A_FILE,
    seed: int = 0,
    ref_dirs: Sequence[FileName] = (),
    warn: Warn = warnings.warn,
    progress: Progress = no_progress,
) -> int:
    """`ari synth`. Each schema's pairs form a family. Returns how many pairs were written."""
    written, families = 0, set()
    for number, name in enumerate(schemas):
        progress("Making pairs", number, len(schemas))
        try:
            roots = list(read_roots(name, ref_dirs=ref_dirs, max_fields=MOST_FIELDS))
        except AriError as error:
            if len(schemas) == 1:
                raise
            warn(f"skipped {error}")
            continue
        family = re.sub(r"\W+", "-", Path(name).name.partition(".")[0]).strip("-") or "schema"
        if family.casefold() in families:
            family += f"-{number}"
        families.add(family.casefold())
        random = Random(f"{seed}{family}")
        large = [root for root in roots if len(root.fields) >= FEWEST_FIELDS] or roots
        for case, root in enumerate(random.choices(large, k=pairs) if large else (), 1):
            source, target = synthetic_pair(outline_of(root.fields, root.name), random)
            if corresponding(source, target):
                case_folder = Path(folder, family, str(case))
                _guard_case(case_folder, [*schemas, *root.files])
                write_case(case_folder, source, target)
                written += 1
    if not written:
        raise AriError("no pair could be made; give schemas that declare fields")
    return written


def _guard_case(folder: Path, inputs: Sequence[FileName]) -> None:
    """The bare rows in gold.jsonl are an earlier run's, but a header there means that someone has mapped."""
    gold = folder / "gold.jsonl"
    OutputGuard(*folder.glob("*.json"), reads=inputs)
    OutputGuard(gold, reads=inputs, writes_mapping=artifact_of(gold) is None)
