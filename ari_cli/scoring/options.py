"""What a user may choose about models. Commands import this for their help, so it stays light."""

from typing import Literal

TOP_K = 8

UnaryKind = Literal["gbdt", "linear", "mlp"]
PairwiseKind = Literal["crf", "cross-encoder", "gnn", "none"]
