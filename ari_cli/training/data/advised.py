"""Labelled pairs with a language model's advice, which a folder holds as FAMILY/CASE.jsonl."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from ari_cli.artifacts.advice import Advice, read_advice
from ari_cli.language.encoder import Encoder
from ari_cli.support.errors import AriError
from ari_cli.training.data.corpus import Case
from ari_cli.training.data.layers import Example


@dataclass(frozen=True)
class AdvisedExamples:
    capable: Sequence[Example]
    middling: Sequence[Example]  # the same, with half of the advice spoiled


def with_advice(cases: Sequence[Case], folder: Path) -> list[tuple[Case, Advice]]:
    files = ((case, folder / f"{case.name}.jsonl") for case in cases)
    advised = [(case, read_advice(file)) for case, file in files if file.exists()]
    if not advised:
        raise AriError(f"{folder}: has no FAMILY/CASE.jsonl for a pair in a --gold folder; check both names")
    return advised


def advised_examples(advised: Sequence[tuple[Case, Advice]], encoder: Encoder) -> AdvisedExamples:
    def example(case: Case, advice: Advice) -> Example:
        return Example(case.features(encoder, advice=[advice]), "gold", case.family, len(case.gold.pairs))

    return AdvisedExamples(
        capable=[example(case, advice) for case, advice in advised],
        middling=[example(case, shuffled(advice, 0.5, Random(case.name))) for case, advice in advised],
    )


def shuffled(advice: Advice, share: float, random: Random) -> Advice:
    """With the targets of that share of its rows dealt out again among them."""
    rows = list(advice.rows)
    places = random.sample(range(len(rows)), round(share * len(rows)))
    targets = random.sample([rows[place].target for place in places], len(places))
    for place, target in zip(places, targets, strict=True):
        rows[place] = rows[place].model_copy(update={"target": target})
    return replace(advice, rows=tuple(rows))
