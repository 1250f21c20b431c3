"""From the files and folders that a user names to the examples of each layer."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
from ari_cli.training.data.sampled import with_samples
from ari_cli.training.data.synth import WRAPPERS

_SAMPLED = 0.15  # of the synthetic pairs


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
                examples += case_examples(case, layer, encoder)
                remembering += memory_examples(case, cases, layer, encoder, seed)
            refuse_other_encoder(
                examples[-1].features.header, examples[0].features.header, examples[0].family
            )
    return examples, remembering


def read_cases(folder: Path) -> list[Case]:
    crosswalks = [] if any(folder.glob("*/*/gold.jsonl")) else sorted(folder.glob("*.txt"))
    return [case for file in crosswalks for case in crosswalk_cases(file)] or read_corpus(folder)


def case_examples(
    case: Case, layer: Layer, encoder: Encoder, memory: Sequence[Sequence[PathPair]] = ()
) -> Iterator[Example]:
    """Gold seldom lists a field with no counterpart, so it is also used thinned."""
    if layer == "pre" and (random := Random(case.name)).random() < _SAMPLED:
        case = with_samples(case, random)
    variants = [case]
    if layer == "gold" and (thin := thinned(case)):
        variants.append(thin)
    for variant in variants:
        yield Example(variant.features(encoder, memory), layer, case.family, len(variant.gold.pairs))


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
    return list(case_examples(case, layer, encoder, mappings)) if mappings else []
