"""Scores: the MAP problem, as `score` states it and `solve` reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ari_cli.artifacts.common import Constraints, Inputs
from ari_cli.artifacts.jsonl import Header, Record
from ari_cli.schema.fields import Field


class Penalties(Record, frozen=True):
    """Learned costs, in the units of the scores."""

    hierarchy: float = 1.5  # a match with no anchor above it
    fan_out: float = 2.0  # each further target of one source
    fan_in: float = 2.0  # each further source of one target


class Calibration(Record, frozen=True):
    """A logistic model from the evidence about a match in its solution to its confidence."""

    weights: dict[str, float] = {"score": 1.0}  # noqa: RUF012 - pydantic copies defaults
    bias: float = 0.0
    confident: float = 0.9  # the least confidence of a `confident` row


class ScoresHeader(Header, frozen=True):
    artifact: Literal["scores"]
    inputs: Inputs = Inputs()
    model: str | None = None  # digest
    top_k: int | None = None
    penalties: Penalties = Penalties()
    calibration: Calibration = Calibration()
    constraints: Constraints = Constraints()


@dataclass(frozen=True)
class Scores:
    header: ScoresHeader
    sources: Sequence[Field]
    targets: Sequence[Field]
    candidates: NDArray[np.intp]  # (n, 2) source and target positions, sorted and unique
    unary: NDArray[np.float64]  # (n,)
    edges: NDArray[np.intp]  # (m, 2) candidate positions; each unordered pair once
    pairwise: NDArray[np.float64]  # (m,)
    exclusions: NDArray[np.intp]  # (k, 2) candidate positions
