"""What a user may choose about training. Commands import this for their help, so it stays light."""

from dataclasses import dataclass, fields
from math import inf
from typing import get_args

from ari_cli.scoring.options import PairwiseKind, UnaryKind
from ari_cli.support.errors import AriError

PAIRS_A_FILE = 10
FEWEST_FIELDS, MOST_FIELDS = 15, 300  # of a schema that makes a good synthetic pair


@dataclass(frozen=True)
class TrainOptions:
    unary: UnaryKind = "gbdt"
    pairwise: PairwiseKind = "crf"
    # The data layers: synthetic, gold, feedback and negatives.
    alpha: float = 0.75
    beta: float = 1.0
    gamma: float = 1.0
    delta: float = 0.25
    # The losses.
    contrastive: float = 0.3
    hard_negative: float = 0.7
    ranking: float = 0.1
    seed: int = 0

    def __post_init__(self) -> None:
        for name, choices in ("unary", get_args(UnaryKind)), ("pairwise", get_args(PairwiseKind)):
            if getattr(self, name) not in choices:
                raise AriError(
                    f"unknown {name} model {getattr(self, name)!r}; use one of {', '.join(choices)}"
                )
        for field in fields(self):
            if field.type in (float, int) and not 0 <= getattr(self, field.name) < inf:
                raise AriError(
                    f"{field.name.replace('_', '-')} is {getattr(self, field.name)}; give 0 or more"
                )
        if not self.contrastive and not self.hard_negative:
            raise AriError(
                'ranking alone cannot learn "no counterpart"; give one of the other losses a weight'
            )
