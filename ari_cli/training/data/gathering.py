"""From the files and folders that a user names to the examples of each layer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from ari_cli.artifacts.common import PathPair
from ari_cli.artifacts.features import Features
from ari_cli.language.encoder import Encoder
from ari_cli.scoring.model_choice import refuse_other_encoder
from ari_cli.support.files import FileName
from ari_cli.support.progress import Progress, no_progress
from ari_cli.training.data.corpus import Case, read_corpus, thinned
from ari_cli.training.data.crosswalks import crosswalk_cases
from ari_cli.training.data.layers import Example, Layer
from ari_cli.training.data.record_pairs import record_cases
from ari_cli.training.data.sampled import with_samples
from ari_cli.training.data.synth import WRAPPERS
from ari_cli.training.data.variants import against_itself, excerpt, shuffled, unrelated, with_foreign_subtree

# The shares of the synthetic pairs that are changed in each way.
_SAMPLED, _SHUFFLED, _GRAFTED = 0.25, 0.35, 0.15
_SAMPLED_EXCERPTS, _COPIED_EXCERPTS = 0.4, 0.1
_UNRELATED_PAIRS = 4  # for each family of gold


def read_examples(
    named: Mapping[Layer, Sequence[FileName]],
    encoder: Encoder,
    read_file: Callable[[FileName], Features],
    seed: int = 0,
    progress: Progress = no_progress,
) -> tuple[list[Example], list[Example]]:
    """The examples, and those with memory that folders also give."""
    examples: list[Example] = []
    remembering: list[Example] = []
    for layer, names in named.items():
        for name in names:
            if not Path(name).is_dir():
                features = read_file(name)
                examples.append(Example(features, layer, features.header.family or str(name)))
                refuse_other_encoder(
                    features.header, examples[0].features.header, f"{examples[0].family}, unlike {name},"
                )
                continue
            cases = read_cases(Path(name))
            for number, case in enumerate(cases):
                progress(f"Featurizing {name}", number, len(cases))
                examples += case_examples(case, cases, layer, encoder)
                remembering += memory_examples(case, cases, layer, encoder, seed)
            if layer == "gold":
                examples += unrelated_examples(cases, encoder, seed)
            refuse_other_encoder(
                examples[-1].features.header, examples[0].features.header, examples[0].family
            )
    return examples, remembering


def read_cases(folder: Path) -> list[Case]:
    if any(folder.glob("*/*/gold.jsonl")):
        return read_corpus(folder)
    crosswalks = [case for file in sorted(folder.glob("*.txt")) for case in crosswalk_cases(file)]
    return crosswalks or list(record_cases(folder)) or read_corpus(folder)


def case_examples(case: Case, cases: Sequence[Case], layer: Layer, encoder: Encoder) -> list[Example]:
    variants = [case]
    if layer == "pre":
        variants = _varied(case, _strangers(case, cases))
    elif layer == "gold" and (thin := thinned(case)):  # gold seldom lists a field with no counterpart
        variants.append(thin)
    return [_example(variant, layer, encoder) for variant in variants]


def _example(
    case: Case, layer: Layer, encoder: Encoder, memory: Sequence[Sequence[PathPair]] = ()
) -> Example:
    return Example(case.features(encoder, memory), layer, case.family, len(case.gold.pairs))


def _strangers(case: Case, cases: Sequence[Case]) -> list[Case]:
    return [other for other in cases if other.family != case.family]


def _varied(case: Case, strangers: Sequence[Case]) -> list[Case]:
    """A synthetic pair, changed in some ways, and an excerpt of it."""
    random = Random(case.name)
    if random.random() < _SHUFFLED:
        case = shuffled(case, random)
    small = excerpt(case, random)
    if random.random() < _COPIED_EXCERPTS:
        small = against_itself(small, random)
    elif random.random() < _SAMPLED_EXCERPTS:
        small = with_samples(small, random)
    if random.random() < _SAMPLED:
        case = with_samples(case, random)
    if strangers and random.random() < _GRAFTED:
        stranger = random.choice(strangers)
        case = with_foreign_subtree(case, stranger.source, stranger.family)
    return [case, small]


def unrelated_examples(cases: Sequence[Case], encoder: Encoder, seed: int) -> Iterator[Example]:
    """Schemas of each family against those of others."""
    for family in sorted({case.family for case in cases}):
        random, own = Random(f"{seed}{family}"), [case for case in cases if case.family == family]
        strangers = _strangers(own[0], cases)
        for stranger in random.sample(strangers, min(len(strangers), _UNRELATED_PAIRS)):
            pair = unrelated(random.choice(own), stranger, random)
            yield replace(_example(pair, "gold", encoder), stranger=stranger.family)


def memory_examples(
    case: Case, cases: Sequence[Case], layer: Layer, encoder: Encoder, seed: int
) -> list[Example]:
    """With one of the memories that users bring: related pairs, many or few, or this one as it once was."""
    random = Random(f"{seed}{case.name}")
    if case.memories:
        memory = random.choice([*case.memories, (), ()])  # some get none
    elif layer == "gold":
        related = [
            sorted(other.gold.pairs) for other in cases if other.family == case.family and other is not case
        ]
        part = [pair for pair in sorted(case.gold.pairs) if random.random() < 0.7]
        moved = [(f"$.{random.choice(WRAPPERS)}{source[1:]}", target) for source, target in part]
        few = random.sample(related, min(2, len(related)))
        memory = random.choices([related, few, [part], [moved]], [14, 2, 2, 2])[0]
    else:
        return []
    mappings = [mapping for mapping in memory if mapping]
    if layer == "gold" and random.random() < 0.5:
        case = thinned(case) or case
    return [_example(case, layer, encoder, mappings)] if mappings else []
